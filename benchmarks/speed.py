"""The speed table of docs/figures.md: whole processes, timed side by side with a plain baseline. Linux and macOS.

    python benchmarks/speed.py                     everything, at full size
    python benchmarks/speed.py indexed cold        some rows
    python benchmarks/speed.py --scale 0.02        a quick trial, with a fiftieth of the messages

The baseline is what one would write instead: sentence-transformers with all-MiniLM-L6-v2, and batched Chroma adds.
"""

import argparse
import json
import os
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice, product
from pathlib import Path

from likeness.core import demo
from likeness.core.language.sentences import sentences

LIKENESS = [sys.executable, "-c", "from likeness.cli.main import main; main()"]
WITHOUT_TOPICS = """
from likeness.cli.main import main
from likeness.core.usecases import topic_judging

topic_judging.judge_pending = lambda *arguments, **options: (progress for progress in ())
main()
"""
PERSONA = "Ada"
REPEATS = 3
WARM_QUERIES = 200
MEMORY_LIMIT, BUILD_MEMORY_LIMIT = 1.5e9, 1e9
HEAVY = {
    "chromadb",
    "litellm",
    "onnxruntime",
    "sentence_transformers",
    "textual",
    "tokenizers",
    "torch",
    "transformers",
}

BASELINE = """
import sys
import chromadb
from sentence_transformers import SentenceTransformer

step, folder, argument = sys.argv[1:]
model = SentenceTransformer("all-MiniLM-L6-v2", device="cpu", local_files_only=step != "download")
client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
collection = client.get_or_create_collection("messages", embedding_function=None)
if step == "index":
    texts = [line.rstrip().split(": ", 1)[1] for line in open(argument, encoding="utf-8")]
    vectors = model.encode(texts, batch_size=64, normalize_embeddings=True)
    for n in range(0, len(texts), 5000):
        part = slice(n, n + 5000)
        collection.add([str(i) for i in range(len(texts))[part]], vectors[part], documents=texts[part])
elif step == "search":
    print(collection.query(model.encode([argument], normalize_embeddings=True), n_results=10)["documents"])
"""
WARM = """
import json, sys, time
from likeness.core.base.library import open_dataset
from likeness.core.base.settings import load_settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.search_keys import keyed_searcher

with Catalog(open_dataset(sys.argv[1])) as catalog, keyed_searcher(catalog, load_settings()) as searcher:
    assert searcher.candidates(json.loads(sys.argv[2])[0]).signals["fact_words"].any(), "No fact is a key."
    times = []
    for query in json.loads(sys.argv[2]):
        started = time.perf_counter()
        assert searcher.search(query)
        times.append(time.perf_counter() - started)
    assert not searcher.notice, searcher.notice
print(json.dumps(times))
"""
AS_IF_READ = """
import sys
from itertools import islice
from likeness.core.base.library import open_dataset
from likeness.core.facts.fact import Fact, cited
from likeness.core.facts.store import Store
from likeness.core.privacy.catalog import Catalog

def fact(message):
    words = message.content.split()
    told = {"text": f"Ada says {' '.join(words[1:])}", "questions": (f"What about {' '.join(words[:6])}?",)}
    return Fact(id=message.id[:12], kind="taste", citations=(cited(message, message.content),), author="model", **told)

with Catalog(dataset := open_dataset(sys.argv[1])) as catalog, dataset.writing():
    Store(dataset).kept.add(map(fact, islice(catalog.messages(), 0, None, 16)))
"""
"""A strong model finds a fact in about one message of sixteen, and writes a question for it."""
UNJUDGED = """
import sys
from likeness.core.base.library import open_dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import count_unjudged

print(count_unjudged(Catalog(open_dataset(sys.argv[1]))))
"""
Row = tuple[str, str, str, bool]
"""The measure, the target, the result, and whether the target is met."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    out: str
    err: str


def timed(*command: object) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        run = Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), out.read(), err.read())
    if child.returncode:
        sys.exit(f"A step failed:\n{run.err[-2000:]}")
    return run


def generated_lines() -> Iterator[str]:
    """A WhatsApp export without end. Each message joins thirds of three of the demo's sentences, and none repeats."""
    files = sorted(path for path in (Path(demo.__path__[0]) / "data").rglob("*") if path.suffix in {".txt", ".md"})
    text = re.sub(r"(?m)^\W?\[?\d[^\n]*?: ", "", "\n".join(path.read_text(encoding="utf-8") for path in files))
    plain = (s.split() for s in sentences(text) if not re.search(r"[\d@:<\[#]|pass|\bpin\b|code", s, re.IGNORECASE))
    pool = [words for words in plain if 7 <= len(words) <= 25]
    chance, when, seen = random.Random(0), datetime(2005, 1, 13), set()
    while True:
        thirds = (w[len(w) * n // 3 : len(w) * (n + 1) // 3] for n, w in enumerate(chance.sample(pool, 3)))
        message = " ".join(word for third in thirds for word in third)
        if (key := hash(message)) not in seen:
            seen.add(key)
            when += timedelta(seconds=20_000 if chance.random() < 0.025 else 20)
            yield f"[{when:%d/%m/%Y, %H:%M:%S}] {chance.choice([PERSONA, 'Ben'])}: {message}\n"


class Bench:
    """Each dataset is built once, and shared by the rows that need it."""

    def __init__(self, work: Path, scale: float, corpus: Path | None) -> None:
        self.work, self.corpus = work, corpus
        self.small, self.medium, self.large = (max(20, int(size * scale)) for size in (10_000, 100_000, 1_000_000))
        self._imports: dict[str, Run] = {}

    def likeness(self, slug: str, *arguments: object) -> Run:
        run = timed(*LIKENESS, *arguments, "--slug", slug)
        print(f"  {slug}: {arguments[0]}, {run.seconds:.1f} s, {run.peak_bytes / 1e6:.0f} MB", file=sys.stderr)
        return run

    def baseline(self, step: str, argument: object) -> Run:
        run = timed(sys.executable, "-c", BASELINE, step, self.work / "baseline", argument)
        print(f"  baseline: {step}, {run.seconds:.1f} s", file=sys.stderr)
        return run

    def export(self, size: int) -> Path:
        """Written by another process, since a child's peak memory starts from its parent's."""
        path = self.work / f"chat-{size}.txt"
        if not path.exists():
            corpus = ["--corpus", self.corpus] if self.corpus else []
            timed(sys.executable, __file__, "--write", size, path, *corpus)
        return path

    def imported(self, size: int, *, embed: bool = False) -> tuple[str, Run]:
        slug = f"{'embedded' if embed else 'keyword'}-{size}"
        if slug not in self._imports:
            timed(*LIKENESS, "init", "--slug", slug, "--name", PERSONA)
            options = ["--persona-name", PERSONA, *([] if embed else ["--no-embed"])]
            self._imports[slug] = self.likeness(slug, "ingest", "--source", self.export(size), *options)
            stats = json.loads(timed(*LIKENESS, "stats", "--slug", slug, "--json").out)
            if (stats["total_messages"], stats["embedded_messages"]) != (size, size * embed):
                sys.exit(f"{slug} does not hold the {size:,} messages that it should.")
        return slug, self._imports[slug]

    @cached_property
    def baseline_seconds(self) -> float:
        """Models are downloaded, and libraries read from disk once, before either side is timed."""
        self.baseline("download", "")
        self.imported(10, embed=True)
        return self.baseline("index", self.export(self.small)).seconds

    def indexed(self) -> Iterator[Row]:
        theirs = self.baseline_seconds
        yield faster(
            f"{self.small:,} messages fully indexed", 2.5, self.imported(self.small, embed=True)[1].seconds, theirs
        )

    def keyword(self) -> Iterator[Row]:
        theirs = self.baseline_seconds
        yield faster(f"{self.small:,} messages searchable by keyword", 15, self.imported(self.small)[1].seconds, theirs)

    def topics(self) -> Iterator[Row]:
        """The same import with the judge and without it, in turns. One run strays by more than the target."""
        self.imported(10, embed=True)
        sides = {"judged": LIKENESS, "unjudged": [sys.executable, "-c", WITHOUT_TOPICS]}
        times: dict[str, list[float]] = {side: [] for side in sides}
        for n, (side, command) in product(range(2 * REPEATS), sides.items()):
            timed(*LIKENESS, "init", "--slug", slug := f"{side}-{n}", "--name", PERSONA)
            options = ["--slug", slug, "--source", self.export(self.small), "--persona-name", PERSONA]
            times[side].append(timed(*command, "ingest", *options).seconds)
            if (left := int(timed(sys.executable, "-c", UNJUDGED, slug).out)) != self.small * (side == "unjudged"):
                sys.exit(f"{slug} has {left:,} messages that are not judged.")
        print(f"  seconds: {times}", file=sys.stderr)
        more, less = map(statistics.median, times.values())
        result = f"{more / less - 1:.0%} ({more:.1f} s against {less:.1f} s)"
        yield f"What sensitive topics add to an import of {self.small:,}", "at most 10%", result, more <= 1.1 * less

    def cold(self) -> Iterator[Row]:
        _, (slug, _) = self.baseline_seconds, self.imported(self.small, embed=True)
        runs = [(self.likeness(slug, "search", q), self.baseline("search", q)) for q in self.queries(REPEATS)]
        ours, theirs = (statistics.median(run.seconds for run in side) for side in zip(*runs, strict=True))
        yield faster("One search from a cold start", 4, ours, theirs)

    def imports(self) -> Iterator[Row]:
        slug, _ = self.imported(10, embed=True)
        commands = (["--help"], ["list"], ["stats", "--slug", slug])
        traces = "".join(timed(sys.executable, "-X", "importtime", *LIKENESS[1:], *command).err for command in commands)
        heavy = sorted(HEAVY & set(re.findall(r"\| +(\w+)", traces)))
        result = ", ".join(heavy) or "none"
        yield "`likeness --help`, `list`, `stats`", "no model library, Chroma or Textual", result, not heavy

    def scale(self) -> Iterator[Row]:
        less, more = (self.imported(size)[1] for size in (self.medium, self.large))
        yield growth(f"From {self.medium:,} to {self.large:,} messages: ingest", less, more, MEMORY_LIMIT)

    def build(self) -> Iterator[Row]:
        """Each build starts from an import with no vectors, so it has every message still to read."""
        self.imported(10, embed=True)
        slugs = [self.imported(size)[0] for size in (self.small, self.medium)]
        less, more = (self.likeness(slug, "wiki", "build") for slug in slugs)
        sizes = f"From {self.small:,} to {self.medium:,} messages"
        yield growth(f"{sizes}: wiki build", less, more, BUILD_MEMORY_LIMIT)
        yield growth(f"{sizes}: export", *(self.likeness(slug, "export") for slug in slugs), MEMORY_LIMIT)
        embedding = self.likeness(slugs[1], "embed").seconds
        yield (
            f"Building on {self.medium:,} messages with no model",
            "at most 1.5 times the time of embedding them",
            f"{more.seconds / embedding:.2f} times ({more.seconds:.0f} s against {embedding:.0f} s)",
            more.seconds <= 1.5 * embedding,
        )

    def add(self) -> Iterator[Row]:
        texts = [line.split("] ", 1)[1] for line in islice(generated_lines(), 100 * REPEATS)]
        times: dict[int, list[float]] = {self.small: [], self.large: []}
        for n in range(REPEATS):
            start, path = datetime(2030, 1 + n, 13), self.work / f"more-{n}.txt"
            lines = (
                f"[{start + timedelta(minutes=m):%d/%m/%Y, %H:%M:%S}] {t}" for m, t in enumerate(texts[n::REPEATS])
            )
            path.write_text("".join(lines), encoding="utf-8")
            for size, seconds in times.items():
                options = ["--source", path, "--persona-name", PERSONA, "--no-embed"]
                seconds.append(self.likeness(self.imported(size)[0], "ingest", *options).seconds)
        less, more = map(statistics.median, times.values())
        yield (
            f"Adding 100 messages to {self.large:,}",
            f"at most twice the time of adding them to {self.small:,}",
            f"{more / less:.2f} times ({less:.2f} s, {more:.2f} s)",
            more <= 2 * less,
        )

    def warm(self) -> Iterator[Row]:
        """With the facts of a build, and as many more as a model would write."""
        slug, _ = self.imported(self.medium)
        self.likeness(slug, "embed")
        self.likeness(slug, "wiki", "build")
        timed(sys.executable, "-c", AS_IF_READ, slug)
        for query in self.queries(2):  # The first makes the keys, and the second is a search from a cold start.
            self.likeness(slug, "search", query)
        times = json.loads(timed(sys.executable, "-c", WARM, slug, json.dumps(self.queries(WARM_QUERIES))).out)
        median, slow = statistics.median(times) * 1000, statistics.quantiles(times, n=20)[-1] * 1000
        result = f"{median:.0f} ms (95th percentile {slow:.0f} ms)"
        yield f"Warm search, {self.medium:,} messages with their facts", "50 ms at the median", result, median <= 50

    def queries(self, count: int) -> list[str]:
        """Questions, all different, about runs of words from the messages."""
        chance = random.Random(1)
        texts = [line.split(": ", 1)[1].split() for line in self.export(self.small).read_text("utf-8").splitlines()]
        openings = ("What did Ada say about", "When did Ben mention", "Who spoke of")
        chosen = chance.sample(texts, min(count, len(texts)))
        return [f"{chance.choice(openings)} {' '.join(words[1:8])}?" for words in chosen]


def faster(measure: str, times: float, ours: float, theirs: float) -> Row:
    result = f"{theirs / ours:.1f} times ({ours:.1f} s against {theirs:.1f} s)"
    return measure, f"{times} times faster", result, theirs / ours >= times


def growth(measure: str, less: Run, more: Run, memory: float) -> Row:
    ratio = more.seconds / less.seconds
    result = f"{ratio:.1f} times ({less.seconds:.1f} s, {more.seconds:.1f} s), {more.peak_bytes / 1e9:.2f} GB"
    return (
        measure,
        f"at most 12 times the time, under {memory / 1e9:g} GB",
        result,
        ratio <= 12 and more.peak_bytes < memory,
    )


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.machine()


def write_export(size: int, path: Path, corpus: Path | None) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(islice(corpus.open(encoding="utf-8-sig") if corpus else generated_lines(), size))


def main() -> None:
    # `build` and `warm` come last because they embed a dataset that the others need without vectors.
    rows = ["indexed", "keyword", "topics", "cold", "imports", "scale", "add", "build", "warm"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", help=", ".join(rows))
    parser.add_argument("--scale", type=float, default=1.0, help="multiply the numbers of messages")
    parser.add_argument(
        "--corpus", type=Path, help="a WhatsApp export of Ada and Ben, one line a message, to use instead"
    )
    parser.add_argument("--write", nargs=2, metavar=("N", "FILE"), help="only write the corpus")
    options = parser.parse_args()
    if options.write:
        write_export(int(options.write[0]), Path(options.write[1]), options.corpus)
        return
    if unknown := set(options.rows) - set(rows):
        parser.error(f"there is no row {unknown.pop()}")
    print(f"{processor()}, {os.cpu_count()} logical cores, {platform.system()}, Python {platform.python_version()}\n")
    print("| Measure | Target | Result | Met |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as work:
        for name in [name for name in os.environ if name.startswith("LIKENESS_")]:
            del os.environ[name]
        os.environ.update(OPENPERSONA_KNOWLEDGE=f"{work}/knowledge", LIKENESS_CONFIG=f"{work}/config.toml")
        os.environ["LIKENESS_EMBEDDING_DEVICE"] = "cpu"
        bench = Bench(Path(work), options.scale, options.corpus)
        for row in (row for row in rows if row in (options.rows or rows)):
            for measure, target, result, met in getattr(bench, row)():
                print(f"| {measure} | {target} | {result} | {'yes' if met else 'no'} |", flush=True)


if __name__ == "__main__":
    main()
