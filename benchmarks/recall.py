"""Evidence recall of search, on conversations as they are and on harder variants of them.

    python benchmarks/recall.py FOLDER [--rerank] [--keyword-only]

FOLDER holds a folder for each conversation, with a WhatsApp export `_chat.txt` whose lines start with
`[dd/mm/yyyy, hh:mm:ss] Name: `, and a `gold.json`:
{"persona": NAME, "questions": [{"question": ..., "answer": ..., "evidence": [ISO time of a message, ...]}]}
"""

import argparse
import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from likeness.core.base.library import library_path, open_dataset
from likeness.core.base.settings import load_settings
from likeness.core.language.words import content_words
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.searcher import Searcher
from likeness.core.wiki.search_keys import keyed_searcher

LIKENESS = [sys.executable, "-c", "from likeness.cli.main import main; main()"]
LINE = re.compile(r"^\[(\d\d/\d\d/\d{4}, \d\d:\d\d:\d\d)\] ([^:\n]+): ", re.MULTILINE)
STAMP = "%d/%m/%Y, %H:%M:%S"
CLAUSE_END = re.compile(r"(?<=[.!?,;])\s+|\s+[-–—]\s+|\s+(?=(?:and|but|so|because)\s)")
SHORTHAND = {"you": "u", "your": "ur", "are": "r", "really": "rly", "because": "cuz", "thanks": "thx", "with": "w"}
TYPO_RATE = 0.08


@dataclass(frozen=True)
class Question:
    """Each piece of evidence is found if a result has one of its times."""

    text: str
    answer: str
    evidence: list[frozenset[str]]


@dataclass(frozen=True)
class Chat:
    slug: str
    persona: str
    messages: list[tuple[datetime, str, str]]
    questions: list[Question]

    @property
    def speakers(self) -> str:
        return "|".join(sorted({re.escape(speaker) for _, speaker, _ in self.messages}))


def read_chat(folder: Path) -> Chat:
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8-sig"))
    parts = LINE.split((folder / "_chat.txt").read_text(encoding="utf-8-sig"))[1:]
    rows = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    questions = [
        Question(q["question"], str(q.get("answer", "")), [frozenset([time]) for time in q["evidence"]])
        for q in gold["questions"]
    ]
    messages = [(datetime.strptime(time, STAMP), speaker, text.strip()) for time, speaker, text in rows]
    return Chat(folder.name, gold["persona"], messages, questions)


def in_bursts(chat: Chat) -> Chat:
    """Cut messages into clauses, typed carelessly. Only the pieces that share most with the answer are evidence."""
    chance, messages, pieces = random.Random(chat.slug), [], {}
    clock = datetime.min
    for time, speaker, text in chat.messages:
        pieces[time.isoformat()] = own = {}
        for clause in clauses(text):
            clock = max(time, clock + timedelta(seconds=1))
            own[clock.isoformat()] = set(content_words(clause))
            clause = clause.rstrip("?!") or clause if chance.random() < 0.5 else clause
            messages.append((clock, speaker, " ".join(mistyped(word, chance) for word in clause.lower().split())))

    def telling(times: frozenset[str], answer: str) -> frozenset[str]:
        shared = {t: len(words & set(content_words(answer))) for old in times for t, words in pieces[old].items()}
        return frozenset(time for time, count in shared.items() if count == max(shared.values()))

    questions = [replace(q, evidence=[telling(times, q.answer) for times in q.evidence]) for q in chat.questions]
    return Chat(f"{chat.slug}-bursts", chat.persona, messages, questions)


def clauses(text: str) -> list[str]:
    found: list[str] = []
    for clause in CLAUSE_END.split(text):
        if found and len(clause.split()) < 3 and found[-1][-1:] not in ".!?":
            clause = f"{found.pop()} {clause}"
        found.append(clause)
    return [clause.rstrip(".,;") or clause for clause in found if clause]


def mistyped(word: str, chance: random.Random) -> str:
    word = word.replace("'", "")
    if word in SHORTHAND and chance.random() < 0.5:
        return SHORTHAND[word]
    if len(word) < 4 or not word.isalpha() or chance.random() > TYPO_RATE:
        return word
    n = chance.randrange(1, len(word) - 1)
    middle = [
        word[n + 1],
        word[n + 1] + word[n],
        word[n] * 2 + word[n + 1],
        chance.choice(string.ascii_lowercase) + word[n + 1],
    ]
    return word[:n] + chance.choice(middle) + word[n + 2 :]


def reworded(chat: Chat, name: str) -> Chat:
    """Put something else, a template for `re.sub`, in the place of the speakers' names in the questions."""
    pattern = re.compile(rf"\b(?=(\w{{1,3}}))(?:{chat.speakers})\b")
    return replace(chat, questions=[replace(q, text=pattern.sub(name, q.text)) for q in chat.questions])


def remembered_words(chat: Chat) -> Chat:
    """Queries of one to three words from a message. Any message that has them all will do."""
    chance, questions = random.Random(chat.slug), []
    names = set(content_words(chat.speakers))
    vocabulary = {time.isoformat(): set(content_words(text)) - names for time, _, text in chat.messages}
    for own in chance.choices([own for own in vocabulary.values() if len(own) >= 3], k=50):
        chosen = chance.sample(sorted(own), chance.randint(1, 3))
        holders = frozenset(time for time, others in vocabulary.items() if others.issuperset(chosen))
        questions.append(Question(" ".join(chosen), "", [holders]))
    return replace(chat, questions=questions)


def variants(chat: Chat) -> dict[str, Chat]:
    bursts = in_bursts(chat)
    return {
        "As written": chat,
        "Questions use nicknames": reworded(chat, r"\1"),
        "Questions name nobody": reworded(chat, "someone"),
        "Bursts with typos": bursts,
        "Bursts with typos, questions name nobody": reworded(bursts, "someone"),
        "A few remembered words": remembered_words(chat),
    }


@contextmanager
def searching(chat: Chat, *, embed: bool) -> Iterator[tuple[Catalog, Searcher]]:
    slug = chat.slug if embed else f"{chat.slug}-keyword"
    if not (library_path() / slug).exists():
        export = library_path().parent / f"{slug}.txt"
        lines = (f"[{time:{STAMP}}] {speaker}: {text}\n" for time, speaker, text in chat.messages)
        export.write_text("".join(lines), encoding="utf-8")
        ingest = ["ingest", "--source", str(export), "--persona-name", chat.persona]
        for command in (["init", "--name", chat.persona], [*ingest, *([] if embed else ["--no-embed"])]):
            subprocess.run([*LIKENESS, *command, "--slug", slug], check=True, stdout=subprocess.DEVNULL)
    with Catalog(open_dataset(slug)) as catalog, keyed_searcher(catalog, load_settings()) as searcher:
        yield catalog, searcher


def recall(question: Question, times: list[str]) -> float:
    return sum(not piece.isdisjoint(times) for piece in question.evidence) / len(question.evidence)


def measure(chats: list[Chat], *, embed: bool, rerank: bool) -> tuple[float, float]:
    """Recall at 5 and at 10, as a mean over all questions."""
    shares = []
    for chat in chats:
        with searching(chat, embed=embed) as (_, searcher):
            for question in chat.questions:
                hits = searcher.search(question.text, rerank=rerank, context=0)
                times = [(hit.message.timestamp or "")[:19] for hit in hits]
                shares.append((recall(question, times[:5]), recall(question, times)))
    at_5, at_10 = np.mean(shares, axis=0)
    return at_5, at_10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--variant", action="append", help="only the variants with exactly this title")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    parser.add_argument("--rerank", action="store_true", help="with the cross-encoder")
    parser.add_argument("--keyword-only", action="store_true", help="with no vectors")
    parser.add_argument("--keep", type=Path, help="build the datasets here, or use those of an earlier run")
    options = parser.parse_args()
    table: dict[str, list[Chat]] = {}
    for gold in sorted(options.folder.glob("*/gold.json")):
        for title, chat in variants(read_chat(gold.parent)).items():
            if title in (options.variant or [title]):
                table.setdefault(title, []).append(replace(chat, questions=chat.questions[:: options.every]))
    if not table:
        parser.error(f"{options.folder} holds no */gold.json, or there is no such variant")
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.keep or Path(temporary)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        os.environ.update(OPENPERSONA_KNOWLEDGE=str(work / "knowledge"), LIKENESS_CONFIG=str(work / "config.toml"))
        print("| Variant | Questions | Recall@5 | Recall@10 |\n|---|---|---|---|")
        for title, chats in table.items():
            at_5, at_10 = measure(chats, embed=not options.keyword_only, rerank=options.rerank)
            print(f"| {title} | {sum(len(chat.questions) for chat in chats)} | {at_5:.3f} | {at_10:.3f} |", flush=True)


if __name__ == "__main__":
    main()
