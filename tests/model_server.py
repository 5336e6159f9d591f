"""A chat-completions server on loopback, whose answers a test scripts.

    with ModelServer() as server:
        Memory.open(model="merger", model_url=server.url)
        server.behaviour = down()

A behaviour takes a `Request` and gives a plan (a dict), text, or a whole `Response`. The server runs in threads of
its own, so it serves other processes and blocking code too.
"""

import json
import re
import select
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from privmem.merge.decide import Relation
from privmem.merge.judges import rules

PATIENCE_SECONDS = 20


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    raw: str
    closing: threading.Event
    connection: socket.socket

    def has_hung_up(self):
        return bool(select.select([self.connection], [], [], 0)[0]) and not self.connection.recv(1, socket.MSG_PEEK)

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def text(self):
        """All that was sent, with JSON's escapes undone."""
        return json.dumps(self.body, ensure_ascii=False)

    @property
    def mode(self):
        if self.body.get("tools"):
            return "tool"
        return "native" if self.body.get("response_format", {}).get("type") == "json_schema" else "prompted"

    @property
    def statement(self):
        return json.loads(re.search(r"^Statement: (.*)$", self._prompt, re.MULTILINE)[1])["text"]

    @property
    def facts(self):
        """The facts that were shown, by number."""
        return {int(n): text for n, text in re.findall(r"^(\d+)\. (.*)$", self._prompt, re.MULTILINE)}

    def number_of(self, words):
        return next(number for number, text in self.facts.items() if words in text)

    @property
    def _prompt(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Response:
    status: int
    body: str
    headers: dict[str, str] = field(default_factory=dict)


def fact(text, kind="background", *, repeats=(), replaces=(), unsure=()):
    """One fact of a plan. `replaces` holds numbers, or pairs of a number and what is still true."""
    pairs = [old if isinstance(old, tuple) else (old, "") for old in replaces]
    outdated = [{"number": number, "still_true": kept} for number, kept in pairs]
    return {"text": text, "kind": kind, "repeats": list(repeats), "replaces": outdated, "unsure": list(unsure)}


def plan(*facts):
    return {"facts": list(facts)}


def sensible(request):
    """Answer as a good model would, as far as the rules can tell."""
    return plan(*(_judged(new, request.facts) for new in rules.split(request.statement)))


def _judged(new, held):
    verdicts = {number: rules.compare(rules.read(old), new) for number, old in held.items()}
    return fact(
        new.text,
        new.kind,
        repeats=[n for n, verdict in verdicts.items() if verdict.relation is Relation.REPEATS],
        replaces=[(n, v.remainder or "") for n, v in verdicts.items() if v.relation is Relation.REPLACES],
        unsure=[n for n, verdict in verdicts.items() if verdict.relation is Relation.UNSURE],
    )


def nonsense(request):
    return "Certainly! Bananas are an excellent source of potassium."


def down(status=500):
    """Fail, and echo the request in the error as real servers may."""
    return lambda request: Response(status, json.dumps({"error": {"message": request.text}}))


def slow(seconds=PATIENCE_SECONDS, then=sensible):
    def behaviour(request):
        request.closing.wait(seconds)
        return then(request)

    return behaviour


class Held:
    """A behaviour that answers only once the test sets `release`. `arrived` is set when a request is waiting."""

    def __init__(self, then=sensible):
        self.arrived = threading.Event()
        self.release = threading.Event()
        self._then = then

    def __call__(self, request):
        self.arrived.set()
        self.release.wait(PATIENCE_SECONDS)
        return self._then(request)


def _completion(request, answer):
    message = {"role": "assistant", "content": answer if isinstance(answer, str) else json.dumps(answer)}
    if request.mode == "tool" and not isinstance(answer, str):
        call = {"name": request.body["tools"][0]["function"]["name"], "arguments": message["content"]}
        message |= {"content": None, "tool_calls": [{"id": "call-1", "type": "function", "function": call}]}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": "reply-1", "object": "chat.completion", "created": 1, "model": request.body["model"]}
    return Response(200, json.dumps(head | {"choices": [choice], "usage": usage}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"])).decode()
        request = Request(
            self.path, {k.lower(): v for k, v in self.headers.items()}, raw, self.server.closing, self.connection
        )
        self.server.requests.append(request)
        answer = self.server.behaviour(request)
        response = answer if isinstance(answer, Response) else _completion(request, answer)
        try:
            self._send(response)
        except ConnectionError:
            self.close_connection = True  # The client gave up, as tests of deadlines and size limits want.

    def _send(self, response):
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body.encode())

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, behaviour=sensible):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.behaviour = behaviour
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
