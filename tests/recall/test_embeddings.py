import asyncio
import os
import subprocess
import sys
import threading

import pytest

from privmem.errors import SetupError, StoreUnavailable
from privmem.recall.embeddings import DEFAULT_MODEL, Embedder
from privmem.recall.ranking import best_first, on_topic
from privmem.recall.words import Query, terms

FACTS = [
    "I'm vegetarian",
    "I live in Berlin",
    "I have two cats",
    "My dog is called Rex",
    "I work as a nurse",
    "I play the guitar",
    "我喜歡喝咖啡",
    "我住在台北",
]


@pytest.fixture(scope="module")
def embedder():
    try:
        embedder = Embedder(True)
    except SetupError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    yield embedder
    embedder.close()


@pytest.fixture
def folder(embedder, tmp_path):
    from privmem.reader.exported import locate

    files = locate(DEFAULT_MODEL)
    (tmp_path / "model.onnx").symlink_to(files.weights)
    (tmp_path / "tokenizer.json").symlink_to(files.tokenizer)
    return tmp_path


async def similarities(embedder, query, facts=FACTS):
    return embedder.similarities(await embedder.embed_query(query), await embedder.embed_facts(facts))


async def ranked(embedder, query, facts=FACTS, rank=best_first):
    word_scores = Query(query).scores([terms(fact) for fact in facts])
    return [facts[at] for at in rank(word_scores, await similarities(embedder, query, facts))]


@pytest.mark.parametrize(
    ("query", "fact"),
    [("what should I cook?", "I'm vegetarian"), ("my job", "I work as a nurse"), ("music", "I play the guitar")],
)
async def test_meaning_finds_a_fact_that_shares_no_word(embedder, query, fact):
    assert (await ranked(embedder, query))[0] == fact
    assert await ranked(embedder, query, [fact]) == [fact]


async def test_a_topic_offers_its_own_facts_and_no_others(embedder):
    assert set(await ranked(embedder, "pets", rank=on_topic)) == {"I have two cats", "My dog is called Rex"}
    assert await ranked(embedder, "quantum physics", rank=on_topic) == []


async def test_meaning_is_found_among_more_facts_than_are_compared_word_by_word(embedder):
    facts = ["I'm vegetarian", *(f"My locker is number {number}" for number in range(100))]
    assert (await ranked(embedder, "what should I cook?", facts))[0] == "I'm vegetarian"


async def test_an_english_model_leaves_other_scripts_to_the_words(embedder):
    assert await similarities(embedder, "咖啡") == [0.0] * len(FACTS)
    assert (await similarities(embedder, "a drink"))[-2:] == [0.0, 0.0]
    assert await ranked(embedder, "咖啡") == ["我喜歡喝咖啡"]


@pytest.mark.parametrize("text", ["", "?!", "the", "\ud800 tea", "\x00", "tea " * 1_000_000], ids=len)
async def test_any_text_gives_a_small_vector_and_finite_similarities(embedder, text):
    assert len((await embedder.embed_facts([text]))[0]) < 1600
    assert all(-1 < value < 3 for value in await similarities(embedder, text, [text, "I ski"]))
    assert await similarities(embedder, text, []) == []


async def test_a_vector_does_not_depend_on_its_batch(embedder):
    assert await embedder.embed_facts(FACTS * 2) == [(await embedder.embed_facts([fact]))[0] for fact in FACTS] * 2


async def test_a_query_does_not_wait_for_a_large_batch(embedder):
    batch = asyncio.create_task(embedder.embed_facts(FACTS * 10_000))
    await asyncio.sleep(0)
    assert await embedder.embed_query("tea")
    assert await embedder.embed_facts(["I ski"])
    assert batch.cancel()


async def test_a_folder_with_the_same_files_is_the_same_model_and_closing_ends_its_threads(embedder, folder):
    expected = await embedder.embed_facts(FACTS)
    before = set(threading.enumerate())
    local = Embedder(str(folder))
    assert (local.name, await local.embed_facts(FACTS)) == (embedder.name, expected)
    (thread,) = set(threading.enumerate()) - before
    local.close()
    thread.join(10)
    assert not thread.is_alive()
    with pytest.raises(StoreUnavailable):
        await local.embed_query("tea")


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}'),
        ("1_Pooling/config.json", '{"pooling_mode": "cls"}'),
        ("config_sentence_transformers.json", '{"prompts": {"query": "query: ", "passage": "passage: "}}'),
    ],
)
async def test_a_models_settings_change_its_vectors_and_so_its_name(embedder, folder, file, settings):
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(settings)
    local = Embedder(folder)
    assert local.name != embedder.name
    assert await local.embed_facts(["I ski"]) != await embedder.embed_facts(["I ski"])
    local.close()


def run(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment, check=False
    )


def test_a_cached_model_loads_silently_and_without_the_network(embedder):
    result = run(
        "import sys; from privmem.recall.embeddings import Embedder;"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and sys.exit(event));"
        "print(Embedder(True).name)"
    )
    assert (result.stdout.strip(), result.stderr) == (embedder.name, "")


def test_a_model_that_cannot_be_downloaded_is_named(embedder, tmp_path):
    code = "from privmem.recall.embeddings import Embedder; Embedder(True)"
    result = run(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert f"SetupError: The embedding model {DEFAULT_MODEL} could not be downloaded" in result.stderr


def test_a_missing_extra_is_named():
    result = run("import sys, privmem.recall.embeddings as e; sys.modules['onnxruntime'] = None; e.Embedder(True)")
    assert "SetupError: The local models need privmem's `reader` extra" in result.stderr


def test_a_wrong_name_or_folder_gets_a_clear_error(folder):
    with pytest.raises(SetupError, match="does not exist"):
        Embedder(str(folder / "missing"))
    with pytest.raises(SetupError, match="neither a folder nor a Hugging Face name"):
        Embedder("models/of mine/small")
    (folder / "model.onnx").unlink()
    with pytest.raises(SetupError, match="choose an ONNX export"):
        Embedder(folder)
    (folder / "model.onnx").write_text("cut short")
    with pytest.raises(SetupError, match="does not run"):
        Embedder(folder)
