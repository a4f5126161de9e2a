"""A model server on loopback that speaks the OpenAI and Ollama protocols, follows a script and records requests.

    with ModelServer() as server:
        server.script({"claims": []}, "plain text", Fail(429, retry_after=0))  # The next replies, in order.
        server.respond = lambda request: {"quote": request.material}  # Every reply after those.
        model = open_model(server.settings(model_size="large"), dataset)
        server.use(monkeypatch)  # Or point the command line and the app at it.
        assert "secret" not in server.sent

A reply is a string, anything that JSON can hold, a pydantic model, a `Say`, a `Fail` or a `Raw`.
The model counts as small unless `model_size="large"` is given. With `model=CLOUD` it needs consent, although
its calls still come here; with `model=PRICED` it needs consent too, and its calls have a cost and run in parallel.
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import BaseModel

from likeness.core.base.settings import Settings

OPENAI = "openai/scripted"
OLLAMA = "ollama_chat/scripted"
CLOUD = "ollama_chat/scripted:cloud"
PRICED = "openai/gpt-4o-mini"


@dataclass
class Say:
    """`finish="length"` is a cut-off reply, and None a stream that just ends. `delay` is in seconds."""

    content: object
    finish: str | None = "stop"
    prompt_tokens: int | None = None
    delay: float = 0
    completion_tokens: int | None = None


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"
    retry_after: object = None


@dataclass
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def instructions(self):
        return self.messages[0]["content"]

    @property
    def material(self):
        """The fenced text, without its fence."""
        fenced = re.match(r"<(material[-x]*)>\n(.*)\n</\1>", self.messages[-1]["content"], re.DOTALL)
        return fenced[2] if fenced else ""

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    @property
    def schema(self):
        """The JSON Schema that was asked for, if any. Its "title" is the name of the pydantic class."""
        return self.body.get("format") or self.body.get("response_format", {}).get("json_schema", {}).get("schema")


class ModelServer:
    """`requests` holds the chat requests, and `lookups` the paths of all others. `models` is what Ollama lists.

    `pages` holds other answers to lookups, by path.
    """

    def __init__(self, respond=None):
        self.respond = respond or (lambda request: "{}")
        self.requests = []
        self.lookups = []
        self.models = [{"name": "scripted", "size": 1_800_000_000, "details": {"parameter_size": "1.7B"}}]
        self.pages = {}
        self.stopping = threading.Event()
        self._script = deque()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        self._script.extend(replies)

    def api_base(self, model=OPENAI):
        return self.url if model.startswith("ollama") else f"{self.url}/v1"

    def settings(self, model=OPENAI, **others):
        return Settings(model=model, api_base=self.api_base(model), **others)

    def environment(self, model=OPENAI, **others):
        values = {"model": model, "api_base": self.api_base(model), **others}
        return {f"LIKENESS_{name.upper()}": str(value) for name, value in values.items()}

    def use(self, monkeypatch, model=OPENAI, **others):
        for name, value in self.environment(model, **others).items():
            monkeypatch.setenv(name, value)

    @property
    def sent(self):
        """All the text of all chat requests."""
        return "\n".join(request.text for request in self.requests)

    def reply_to(self, request):
        self.requests.append(request)
        reply = self._script.popleft() if self._script else self.respond(request)
        return reply if isinstance(reply, Say | Fail | Raw) else Say(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # For calls in parallel.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        self._look_up({"models": owner.models} if self.path == "/api/tags" else Fail(404))

    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith(
            ("/api/chat", "/chat/completions", "/v1/messages", "enerateContent")
        ):
            known = [model for model in owner.models if model["name"] == body.get("model")]
            self._look_up(known[0] if known and self.path == "/api/show" else Fail(404))
            return
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        with suppress(ConnectionError):  # The client may have stopped waiting.
            self._answer(request, owner.reply_to(request))

    def _look_up(self, usual):
        self.server.owner.lookups.append(self.path)
        page = self.server.owner.pages.get(self.path, usual)
        self._answer(Request(self.path, {}, {}), page if isinstance(page, Fail | Raw) else Raw(json.dumps(page)))

    def _answer(self, request, reply):
        is_ollama = request.path.endswith("/api/chat")
        if isinstance(reply, Raw):
            self._send(reply.status, reply.body, reply.headers)
        elif isinstance(reply, Fail):
            headers = {} if reply.retry_after is None else {"Retry-After": str(reply.retry_after)}
            self._send(reply.status, {"error": reply.message if is_ollama else {"message": reply.message}}, headers)
        elif not self.server.owner.stopping.wait(reply.delay):
            text = _as_text(reply.content)
            read, written = len(request.text) // 4 + 1, len(text or "") // 4 + 1
            tokens = (reply.prompt_tokens or read, reply.completion_tokens or written)
            (self._ollama if is_ollama else self._openai)(request, text, reply.finish, *tokens)

    def _openai(self, request, text, finish, read, written):
        head = {"id": "scripted", "created": 1, "model": request.body["model"]}
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        if not request.body.get("stream"):
            choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text}}
            self._send(200, head | {"object": "chat.completion", "choices": [choice], "usage": usage})
            return
        head["object"] = "chat.completion.chunk"
        chunks = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in _pieces(text)]
        if finish:
            chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}]
            chunks += [{"choices": [], "usage": usage}]
        events = [json.dumps(head | chunk) for chunk in chunks] + (["[DONE]"] if finish else [])
        self._stream("text/event-stream", [f"data: {event}\n\n" for event in events])

    def _ollama(self, request, text, finish, read, written):
        def line(content, **more):
            message = {"role": "assistant", "content": content}
            return {"model": request.body["model"], "message": message, "done": False} | more

        end = {"done": True, "done_reason": finish, "prompt_eval_count": read, "eval_count": written}
        if not request.body.get("stream"):
            self._send(200, line(text or "", **end))
            return
        lines = [line(piece) for piece in _pieces(text)] + ([line("", **end)] if finish else [])
        self._stream("application/x-ndjson", [json.dumps(each) + "\n" for each in lines])

    def _send(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, content_type, parts):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        for part in parts:
            self.wfile.write(part.encode())

    def log_message(self, *_):
        pass


def _as_text(content):
    if isinstance(content, BaseModel):
        return content.model_dump_json()
    return content if content is None or isinstance(content, str) else json.dumps(content)


def _pieces(text):
    return re.findall(r"\s*\S+|\s+", text or "")
