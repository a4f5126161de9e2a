"""Measure PII detection: recall and precision, false flags and speed on ordinary text, and time on hostile text.

python benchmarks/pii.py labelled [FILE ...] [--mistakes]
python benchmarks/pii.py ordinary FOLDER
python benchmarks/pii.py hostile [--size CHARACTERS]
"""

import argparse
import base64
import json
import random
import re
import string
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.detection.scan import scan

DATA = Path(__file__).parent / "data"
MARK = re.compile(r"<<(\w+)\|(.*?)>>", re.DOTALL)
CHAT_PREFIX = re.compile(r"^\W?\[?\d[^\]]{8,30}(?:\]| -) [^:]+: ")
HOSTILE = (
    *(
        "a",
        "1",
        " ",
        "1 ",
        "1.",
        "1-",
        "a.",
        "a@",
        "a@b.",
        "+1 ",
        "(1",
        "[A",
        "a:",
        "eyJ",
        "://a:",
        "aB3",
        "é\u200b",
        "密1",
    ),
    *("password ", "password is ", "pin 1234 ", "one ", "a at b dot ", "1 Ab ", "12 Oak Road, ", "de89 ", "4111 "),
    *(
        "07700 900461 ",
        "born 1/1/1990 ",
        "-----BEGIN PRIVATE" + " KEY-----",
        "curl -u ",
        "seed abc ",
        "passport 123456 ",
    ),
)


@dataclass
class Example:
    content: str
    spans: list[tuple[str, int, int]]
    previous: str = ""


@dataclass
class Score:
    wanted: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    right: int = 0
    raised: int = 0
    mistakes: list[str] = field(default_factory=list)

    @property
    def recall(self) -> float:
        return sum(self.found[kind] / count for kind, count in self.wanted.items()) / len(self.wanted)

    @property
    def precision(self) -> float:
        return self.right / max(self.raised, 1)


def made_up(value: str, rng: random.Random) -> str:
    """Key-shaped strings are built here, so that none is ever committed."""

    def noise(length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
        return "".join(rng.choices(alphabet, k=length))

    def segment(claims: dict[str, str]) -> str:
        return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")

    if not value.startswith("@"):
        return value
    label = "RSA PRIVATE" + " KEY-----"
    return {
        "@sk": "sk-" + noise(48),
        "@github": "ghp_" + noise(36),
        "@aws": "AKIA" + noise(16, string.ascii_uppercase + "234567"),
        "@slack": f"xoxb-{noise(12, string.digits)}-{noise(24)}",
        "@stripe": "sk_live_" + noise(24),
        "@google": "AIza" + noise(35),
        "@jwt": ".".join([segment({"alg": "HS256"}), segment({"sub": noise(8)}), noise(43)]),
        "@hex": noise(32, "0123456789abcdef"),
        "@random": noise(28),
        "@base64": f"{noise(13)}/{noise(9)}+{noise(16)}",
        "@pem": f"-----BEGIN {label}\n{noise(64)}\n{noise(64)}\n{noise(10)}==\n-----END {label}",
        "@words": " ".join(noise(5, string.ascii_lowercase) for _ in range(12)),
    }[value]


def read_examples(path: Path) -> list[Example]:
    """Marked lines as in data/, or JSON Lines of {content, spans: [{kind, start, end}]}."""
    lines = [line for line in path.read_text(encoding="utf-8").split("\n") if line and not line.startswith("# ")]
    if path.suffix == ".jsonl":
        records = map(json.loads, lines)
        return [Example(r["content"], [(s["kind"], s["start"], s["end"]) for s in r["spans"]]) for r in records]
    rng, examples = random.Random(0), []
    for line in lines:
        previous, _, content = line.replace(" ⏎ ", "\n").rpartition(" ⇒ ")
        spans = []
        while mark := MARK.search(content):
            value = made_up(mark[2], rng)
            content = content[: mark.start()] + value + content[mark.end() :]
            spans.append((mark[1], mark.start(), mark.start() + len(value)))
        examples.append(Example(content, spans, previous))
    return examples


def score(examples: list[Example]) -> Score:
    """A span is found when flags cover 90% of its letters and digits. A flag is right when half of it is in spans."""
    result = Score()
    for example in examples:
        text, flags = example.content, scan(example.content, example.previous)
        covered = {place for flag in flags for place in range(flag.start, flag.end)}
        allowed = {place for _, start, end in example.spans for place in range(start, end)}
        needed: set[int] = set()
        for kind, start, end in (span for span in example.spans if span[0] != "optional"):
            needed.update(range(start, end))
            telling = [place for place in range(start, end) if text[place].isalnum()]
            found = sum(place in covered for place in telling) >= 0.9 * len(telling)
            result.wanted[kind] += 1
            result.found[kind] += found
            if not found:
                result.mistakes.append(f"missed {kind} {text[start:end]!r} in {text!r}")
        for flag in flags:
            places = set(range(flag.start, flag.end))
            if len(places & needed) >= len(places) / 2:
                result.right += 1
                result.raised += 1
            elif not places <= allowed:
                result.raised += 1
                result.mistakes.append(f"false {flag.kind} {text[flag.start : flag.end]!r} in {text!r}")
    return result


def report_labelled(paths: list[Path], *, mistakes: bool) -> None:
    for path in paths:
        examples = read_examples(path)
        result = score(examples)
        print(f"{path.name}: {len(examples)} lines, recall {result.recall:.3f}, precision {result.precision:.3f}")
        print("  " + ", ".join(f"{kind} {result.found[kind]}/{n}" for kind, n in sorted(result.wanted.items())))
        for mistake in result.mistakes if mistakes else ():
            print("  " + mistake)


def report_ordinary(folder: Path) -> None:
    """Lines of WhatsApp exports (.txt) and paragraphs of Markdown, in which nothing is private."""
    messages = []
    for path in sorted(folder.rglob("*.txt")):
        messages += [CHAT_PREFIX.sub("", line) for line in path.read_text(encoding="utf-8").splitlines()]
    for path in sorted(folder.rglob("*.md")):
        text = path.read_text(encoding="utf-8")
        messages += [text[start:end] for start, end in paragraph_spans(text)]
    if not messages:
        raise SystemExit(f"{folder} holds no .txt or .md file with text.")
    seconds = []
    for _ in range(5):
        started = time.process_time()
        flags = sum(map(len, map(scan, messages, ["", *messages])))
        seconds.append(time.process_time() - started)
    print(f"{len(messages):,} messages of {sum(map(len, messages)) // len(messages)} characters on average")
    print(f"{flags} flags, {1000 * flags / len(messages):.2f} per 1,000")
    print(f"{len(messages) / sorted(seconds)[2]:,.0f} messages per CPU-second (median of 5)")


def report_hostile(size: int) -> None:
    print(f"CPU-seconds for {size // 4:,} and {size:,} characters; linear time gives a ratio near 4")
    for piece in HOSTILE:
        scan(piece * 20)
        seconds = []
        for length in (size // 4, size):
            started = time.process_time()
            scan(piece * (length // len(piece)) + " 1")
            seconds.append(time.process_time() - started)
        print(f"{piece!r:32} {seconds[0]:6.2f} {seconds[1]:6.2f} {seconds[1] / max(seconds[0], 1e-6):5.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    labelled = commands.add_parser("labelled")
    labelled.add_argument("files", type=Path, nargs="*", default=sorted(DATA.glob("pii-*.txt")))
    labelled.add_argument("--mistakes", action="store_true")
    commands.add_parser("ordinary").add_argument("folder", type=Path)
    commands.add_parser("hostile").add_argument("--size", type=int, default=1_000_000)
    options = parser.parse_args()
    if options.command == "labelled":
        report_labelled(options.files, mistakes=options.mistakes)
    elif options.command == "ordinary":
        report_ordinary(options.folder)
    else:
        report_hostile(options.size)


if __name__ == "__main__":
    main()
