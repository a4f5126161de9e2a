"""A whole `wiki build` with a large model, against a server on loopback that takes a second a call. Linux and macOS.

    python benchmarks/model_reading.py                    100,000 messages; about half an hour
    python benchmarks/model_reading.py --messages 5000    a quick trial; few calls gain less from running at once

The server is no model. It turns one in eighteen messages into a fact, as a strong model did with a real chat, and
writes replies of the same shape. So the last row shows that the estimate counts the right calls and prompts, and not
how well it foresees a real model. The selector reads first, untimed, as in the app's background.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from typing import Any

from speed import LIKENESS, PERSONA, Row, Run, generated_lines, timed

AT_ONCE, LEAST_GAIN = 8, 6
CALLS_A_MESSAGE, MEMORY_LIMIT, LARGEST_ERROR = 0.03, 1e9, 0.25
KINDS = ("work", "home", "people", "interest", "taste", "habit", "belief", "event")
Json = dict[str, Any]


def lot(text: str) -> int:
    return zlib.crc32(text.encode())


def read(material: str) -> Json:
    facts, disclosures = [], []
    for number, text in re.findall(rf"(?m)^(\d+)\* {PERSONA}: (.*)", material):
        words = re.findall(r"[^\W\d]+", text)
        if lot(text) % 9 == 0:
            said, name = " ".join(words[:14]), max(words, key=len).capitalize()
            facts.append(
                {
                    "text": f"{PERSONA} says that {said}.",
                    "lines": [int(number)],
                    "quote": " ".join(text.split()[:8]),
                    "level": 2,
                    "kind": KINDS[lot(said) % len(KINDS)],
                    "importance": 1 + lot(said) % 3,
                    "names": [{"name": name, "type": "interest"}],
                    "questions": [f"What can you tell me about {name}?", "What has been on your mind lately?"],
                    "answer": f"Well, {said}.",
                }
            )
        elif lot(text) % 101 == 0:
            disclosures.append({"topic": "health", "about": "persona", "lines": [int(number)]})
    return {"disclosures": disclosures, "others": [], "facts": facts}


def check(material: str) -> Json:
    return {"supported": [int(number) for number in re.findall(r"(?m)^Claim (\d+) ", material)], "repairs": []}


def sentences(material: str, every: int, key: str) -> list[Json]:
    """Each from two neighbouring facts."""
    rows = re.findall(r"(?m)^(\d+) \(.*?\) (.*)", material)[:-1:every]
    return [{"text": text, key: [int(n), int(n) + 1], "answer": text.removeprefix(PERSONA)} for n, text in rows]


def consolidate(material: str) -> Json:
    more = {"importance": 2, "questions": ["What has been on your mind lately?"]}
    return {"facts": [fact | more for fact in sentences(material, 10, "from")], "contradictions": []}


def write(material: str) -> Json:
    written = sentences(material, 5, "facts")
    return {"overview": written[:6], "pages": [sentence | {"name": "Harbour"} for sentence in written[6:]]}


STEPS = {"WrittenFacts": read, "Checked": check, "Consolidated": consolidate, "Portrait": write}


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, seconds: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.seconds = seconds
        self.calls: list[tuple[str, str, str]] = []
        """The step, the prompt and the reply."""


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        due = time.monotonic() + self.server.seconds
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body:
            self.send_error(404)
            return
        schema = body["response_format"]["json_schema"]["schema"]
        asked = "\n".join(message["content"] for message in body["messages"])
        reply = json.dumps(STEPS[schema["title"]](body["messages"][-1]["content"]))
        self.server.calls.append((schema["title"], asked, reply))
        usage = {"prompt_tokens": len(asked) // 4, "completion_tokens": len(reply) // 4}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        data = json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}).encode()
        time.sleep(max(0, due - time.monotonic()))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *_: object) -> None:
        pass


def likeness(home: Path, *arguments: object) -> Run:
    os.environ["OPENPERSONA_KNOWLEDGE"] = str(home)
    run = timed(*LIKENESS, *arguments, "--slug", "ada")
    print(f"  {home.name}: {arguments[0]}, {run.seconds:.1f} s, {run.peak_bytes / 1e6:.0f} MB", file=sys.stderr)
    return run


def measure(work: Path, messages: int, server: Server) -> list[Row]:
    source, together, serial = work / "chat.txt", work / "together", work / "serial"
    source.write_text("".join(islice(generated_lines(), messages)), encoding="utf-8")
    likeness(together, "init", "--name", PERSONA)
    likeness(together, "ingest", "--source", source, "--persona-name", PERSONA, "--no-embed")
    likeness(together, "wiki", "build")
    shutil.copytree(together, serial)

    build = ("wiki", "build", "--model", "openai/benchmark-70b", "--json", "--yes")
    build += ("--api-base", f"http://127.0.0.1:{server.server_port}/v1")
    expected = json.loads(likeness(together, *build, "--estimate").out)["estimate"]
    fast = likeness(together, *build, "--parallel-calls", AT_ONCE)
    calls, server.calls = server.calls, []
    slow = likeness(serial, *build, "--parallel-calls", 1)
    claims = [json.loads(likeness(home, "wiki", "claims", "--json").out)["claims"] for home in (together, serial)]
    is_same = sorted(calls) == sorted(server.calls) and claims[0] == claims[1]

    sent = {
        line for step, asked, _ in calls if step == "WrittenFacts" for line in re.findall(r"(?m)^\d+\*? (.*)", asked)
    }
    seen = sum(line.split("] ", 1)[1] in sent for line in source.read_text(encoding="utf-8").splitlines())
    reported = json.loads(fast.out)["reading"]["read"]
    used = tokens_in([text for _, *texts in calls for text in texts])
    foreseen = expected["input_tokens"] + expected["output_tokens"]
    gain, most = slow.seconds / fast.seconds, CALLS_A_MESSAGE * messages
    return [
        (
            f"{AT_ONCE} calls at once, against one",
            f"{LEAST_GAIN} times faster",
            f"{gain:.1f} times ({fast.seconds:.0f} s against {slow.seconds:.0f} s)",
            gain >= LEAST_GAIN,
        ),
        ("Their prompts and claims", "the same", "the same" if is_same else "not the same", is_same),
        (
            f"Reading {messages:,} messages",
            f"all, in at most {most:,.0f} calls, under {MEMORY_LIMIT / 1e9:g} GB",
            f"{seen:,} sent, {reported:,} reported, in {len(calls):,} calls, {fast.peak_bytes / 1e9:.2f} GB",
            seen == reported == messages and len(calls) <= most and fast.peak_bytes < MEMORY_LIMIT,
        ),
        (
            "The estimate",
            f"within {LARGEST_ERROR:.0%} of the tokens used",
            f"{foreseen / used - 1:+.0%} ({foreseen:,} for {used:,}; {expected['calls']:,} calls)",
            abs(foreseen / used - 1) <= LARGEST_ERROR,
        ),
    ]


def tokens_in(texts: list[str]) -> int:
    """Loaded last, since a child's peak memory starts from its parent's."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    import litellm

    return sum(litellm.token_counter(text=text) for text in texts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=1.0, help="how long a call takes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(options.seconds) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ |= {"LIKENESS_CONFIG": str(Path(folder, "config.toml")), "LIKENESS_MODEL": "none"}
        rows = measure(Path(folder), options.messages, server)
        server.shutdown()
    print("| Measure | Target | Result |\n|---|---|---|")
    for what, target, result, is_met in rows:
        print(f"| {what} | {target} | {result}{'' if is_met else ' (missed)'} |")
    return int(not all(row[-1] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
