"""privmem's default sentence model as a peer would use it: the same files, one thread, and mean pooling."""

import numpy as np
import onnxruntime
from tokenizers import Tokenizer


class SentenceModel:
    remembered = None
    """Vectors by text, kept only while a store is being filled."""

    def __init__(self, weights, tokenizer):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()

    def __call__(self, texts):
        vectors = {} if self.remembered is None else self.remembered
        for text in texts:
            if text not in vectors:
                vectors[text] = self._vector(text)
        return [vectors[text] for text in texts]

    def _vector(self, text):
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()
