"""Ask a chat some questions, and write each answer beside the expected one, for a labeller.

    python benchmarks/answers.py CHAT PERSONA QUESTIONS.json --work FOLDER [--model NAME] [--output FILE]

QUESTIONS.json is a list of {"question", "answer"}, or holds one under "questions". `answer` is null if the chat cannot
tell. The dataset is built in FOLDER, with the same model, and kept for the next run. `--dataset` names one that is
built already, which is copied there.

With `--model agent` a run ends by naming a folder of prompts, which hold no expected answer. Have an agent answer
them all, and run the same command again. `ask` takes two such rounds: one to answer, and one to check.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

LIKENESS = [sys.executable, "-c", "from likeness.cli.main import main; main()"]


class Library:
    def __init__(self, folder: Path, slug: str, model_flags: list[str]) -> None:
        self.folder, self.slug, self.model_flags = folder, slug, model_flags
        self.dataset = folder / slug

    def run(self, *arguments: object, with_model: bool = False) -> str:
        command = [*LIKENESS, *map(str, arguments), "--slug", self.slug, *self.model_flags * with_model]
        environment = os.environ | {"OPENPERSONA_KNOWLEDGE": str(self.folder), "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
        if prompts := list((self.dataset / "cache" / "agent").glob("*.prompt.json")) * with_model:
            print(f"{len(prompts)} prompts wait in {prompts[0].parent}. Have them answered, then run this again.")
            raise SystemExit(3)
        if done.returncode:
            raise SystemExit(done.stderr)
        return done.stdout


def prepared(options: argparse.Namespace) -> Library:
    flags = ["--model", options.model, *(["--api-base", options.api_base] if options.api_base else [])]
    slug = options.dataset.resolve().name if options.dataset else "asked"
    library = Library(options.work.resolve(), slug, flags + ["--yes"] * options.yes)
    built = library.folder / "built"
    if options.dataset and not library.dataset.exists():
        shutil.copytree(options.dataset, library.dataset)
    if not options.dataset and not built.exists():
        if not library.dataset.exists():
            library.run("init", "--name", options.persona)
        library.run("ingest", "--source", options.chat, "--persona-name", options.persona)
        library.run("wiki", "build", with_model=True)
        built.touch()
    return library


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chat", type=Path)
    parser.add_argument("persona")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="where the dataset is kept between runs")
    parser.add_argument("--dataset", type=Path, help="one that is built already from this chat")
    parser.add_argument("--model", default="none")
    parser.add_argument("--api-base")
    parser.add_argument("--yes", action="store_true", help="agree to calls that leave this machine")
    parser.add_argument("--output", type=Path, help="by default, answers.json in the work folder")
    options = parser.parse_args()
    listed = json.loads(options.questions.read_text(encoding="utf-8-sig"))
    expected = listed["questions"] if isinstance(listed, dict) else listed
    library, texts = prepared(options), [" ".join(own["question"].split()) for own in expected]
    asked = library.folder / "questions.txt"
    asked.write_text("\n".join(texts), encoding="utf-8")

    def ask(*flags: str) -> str:
        return library.run("ask", "--questions", asked, "--for-me", *flags, with_model=True)

    records = [json.loads(line) for line in ask("--json").split("\n") if line]
    printed = f"\n{ask()}".split("\n# ")[1:]  # A model's replies come from the cache this time.
    rows = [
        {
            "question": own["question"],
            "expected": own.get("answer"),
            "answer": record["answer"],
            "printed": whole.partition("\n")[2].strip(),
            "declined": not record["has_evidence"],
            "author": record["author"],
            "rejected": record["rejected"],
        }
        for own, record, whole in zip(expected, records, printed, strict=True)
    ]
    output = options.output or library.folder / "answers.json"
    output.write_text(json.dumps(rows, ensure_ascii=False, indent=1), encoding="utf-8")
    for label, is_untold in (("answerable", False), ("unanswerable", True)):
        part = [row for row in rows if (row["expected"] is None) == is_untold]
        print(f"{sum(row['declined'] for row in part)} of {len(part)} {label} questions declined")
    print(f"`answer` is the first line of each answer, and `printed` all of it, with its evidence: {output}")


if __name__ == "__main__":
    main()
