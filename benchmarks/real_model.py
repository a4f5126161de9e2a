"""Run `wiki build`, `ask` and the export's distillation against the model in the settings, on a slice of a chat.

    python benchmarks/real_model.py CHAT PERSONA --slice 0:660 --claims claims.md --question "Where does Jon work?"

It works in a temporary folder and prints calls, tokens and rejections. The file gets a sample of the model's claims
beside the messages that they cite, to be labelled: true or not, and about the right person or not.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings, load_settings
from likeness.core.base.text import one_line
from likeness.core.export.options import ExportOptions
from likeness.core.llm.model import Budget, Model
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases import asking
from likeness.core.usecases.exporting import apply_export
from likeness.core.wiki.authorship import COPY
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.wiki.wiki import persona_wiki

LIKENESS = [sys.executable, "-P", "-c", "from likeness.cli.main import main; main()"]
QUESTIONS = ("What work does {name} do?", "What does {name} love doing?", "Where has {name} been recently?")


def likeness(*arguments: object) -> str:
    command = [*LIKENESS, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def imported(options: argparse.Namespace, folder: Path) -> Dataset:
    first, last = (int(bound) if bound else None for bound in options.slice.split(":"))
    lines = likeness("parse", options.chat, "--persona-name", options.persona).split("\n")
    records = [json.loads(line) for line in lines if line][first:last]
    fields = ("role", "speaker", "content", "timestamp")
    path = folder / "slice.jsonl"
    path.write_text("".join(json.dumps({name: r[name] for name in fields}) + "\n" for r in records), encoding="utf-8")
    likeness("init", "--slug", "slice", "--name", options.persona)
    likeness("ingest", "--slug", "slice", "--source", path, "--persona-name", options.persona)
    print(f"{len(records)} messages, {sum(record['role'] == 'assistant' for record in records)} of them the persona's")
    return open_dataset("slice")


@contextmanager
def stage(name: str, dataset: Dataset, settings: Settings, max_calls: int | None, yes: bool) -> Iterator[Model]:
    model, started = Model(settings, dataset, Budget(max_calls=max_calls)), time.monotonic()
    if yes:
        model.allow()
    print(f"\n== {name}", flush=True)
    yield model
    usage, seconds = model.usage, time.monotonic() - started
    print(f"{usage}; {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out; {seconds:.0f} s", flush=True)


def report_rejections(rejected: Counter[str]) -> None:
    for reason, count in rejected.most_common():
        print(f"  rejected {count}: {reason}")


def write_claims(dataset: Dataset, author: str, options: argparse.Namespace) -> None:
    with Catalog(dataset) as catalog:
        claims = [c for c in persona_wiki(catalog).claims() if c.author == author and COPY not in c.extras]
        sample = random.Random(options.seed).sample(claims, min(options.sample, len(claims)))
        heading = f"{len(sample)} of the {len(claims)} claims of {author}, seed {options.seed}"
        lines = [f"# {heading}"]
        for number, claim in enumerate(sample, 1):
            cited = catalog.by_id(citation.id for citation in claim.citations).values()
            lines += ["", f"{number}. [{claim.level}, {claim.page}] {claim.text}"]
            lines += [f"   > {message.when} {message.speaker}: {one_line(message.content)}" for message in cited]
            lines += ["", "   True: ", f"   About {options.persona}: "]
    options.claims.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"{heading}, are in {options.claims}")


def measure(options: argparse.Namespace, folder: Path) -> None:
    settings = load_settings()
    if not settings.has_model:
        sys.exit("Set LIKENESS_MODEL, and LIKENESS_API_BASE if it needs one.")
    dataset = imported(options, folder)
    with stage("wiki build", dataset, settings, options.build_calls, options.yes) as model:
        built = finish(build_wiki(dataset, settings, model, yes=True))
        print(built, built.stopped or "")
        report_rejections(built.rejected)
    write_claims(dataset, model.name, options)
    with stage("ask", dataset, settings, None, options.yes) as model:
        for question in options.question or [question.format(name=options.persona) for question in QUESTIONS]:
            answer = finish(asking.answer(finish(asking.plan_answer(dataset, question, settings)), model))
            print(f"{question}\n  {answer.text} {answer.notice}")
            for number, item in answer.cited.items():
                print(f"  [{number}] {one_line(item.said)}")
            report_rejections(answer.rejected)
    with stage("distillation", dataset, settings, options.pair_calls, options.yes) as model:
        exported = finish(apply_export(dataset, ExportOptions(), model))
        print(f"{exported.pairs} pairs.", *exported.notes)
        report_rejections(Counter(exported.left_out))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("chat", type=Path)
    parser.add_argument("persona")
    parser.add_argument("--slice", default=":", help="messages FIRST:LAST, counted from 0")
    parser.add_argument("--question", action="append", help="for ask; may be repeated")
    parser.add_argument("--claims", type=Path, default=Path("claims.md"), help="where to write the sample")
    parser.add_argument("--sample", type=int, default=50, help="claims to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build-calls", type=int, help="stop the build after so many calls")
    parser.add_argument("--pair-calls", type=int, default=20, help="calls for the distillation")
    parser.add_argument("--yes", action="store_true", help="agree to calls that leave this machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OPENPERSONA_KNOWLEDGE"] = str(Path(folder, "knowledge"))
        measure(options, Path(folder))


if __name__ == "__main__":
    main()
