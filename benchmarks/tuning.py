"""Export one chat, train on it with train.py as exported, and score the result on the replies that were held out.

    pip install -r core/export/tuning_files/requirements.txt
    python benchmarks/tuning.py FOLDER (--chat FILE PERSONA_NAME | --slug SLUG) [--base MODEL] [train.py's own flags]

A chat is read with no model. A dataset of yours, which a model may have read, gains an export version.
The export, the model and every generated reply (replies.json) are left in FOLDER; run it again to score them again.
The base is SmolLM2-135M-Instruct, or with a GPU the one that train.py chooses. train.py keeps its last step, so the
held-out replies have chosen nothing. Settle any other setting on another chat than the one that is reported.
"""

import argparse
import importlib.util
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, stdev
from types import ModuleType
from typing import Any

import torch

from likeness.cli.opening import opened
from likeness.cli.output import run, say
from likeness.core.base.dataset import Dataset
from likeness.core.base.settings import Settings
from likeness.core.export.options import ExportOptions
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Chat as Messages
from likeness.core.llm.prompt import Turn
from likeness.core.persona import scores
from likeness.core.persona.chat import Chat
from likeness.core.persona.prompts import PLAIN
from likeness.core.persona.tuned import shared_probes
from likeness.core.persona.withheld import Withheld
from likeness.core.readers.options import ReadOptions
from likeness.core.search.embedding import embed_pending
from likeness.core.usecases.exporting import apply_export
from likeness.core.usecases.from_folder import import_folder, throwaway_dataset
from likeness.core.usecases.persona_chat import open_persona

SMALL_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE, PROMPTED, TUNED = "Base model", "Base with the persona prompt", "Tuned"
REPLY_TOKENS, AT_ONCE, RESAMPLES = 100, 16, 100


def lines_of(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@contextmanager
def dataset_of(chat: list[str] | None, slug: str | None) -> Iterator[Dataset]:
    if not chat:
        yield opened(slug)
        return
    with throwaway_dataset() as dataset:
        run(import_folder(dataset, Path(chat[0]), ReadOptions(), chat[1:]))
        run(embed_pending(dataset, Settings()))
        yield dataset


def prepare(dataset: Dataset, export: Path) -> dict[str, list[Messages]]:
    """Exports, and gives each arm's prompts: one for each held-out reply, then one for each probe."""
    run(apply_export(dataset, ExportOptions(format="tuning", output=export), None))
    held = [line["messages"] for line in lines_of(export / "valid.jsonl")]
    asked = [messages[:-1] for messages in held]
    asked += [[held[0][0], {"role": "user", "content": probe.question}] for probe in shared_probes([export])]
    pairs = lines_of(export / "provenance.jsonl")
    ids = [id_ for pair in pairs if pair["split"] == "eval" for id_ in pair["message_ids"]]
    small = Model(Settings(model="agent", model_size="small"), None)  # It is only asked how much fits.
    with run(open_persona(dataset, Settings())) as persona:
        chat, prompted = Chat(persona, small, Withheld([messages[-1]["content"] for messages in held], ids)), []
        for _, *earlier, question in asked:
            chat.turns = [Turn(turn["role"], turn["content"]) for turn in earlier]
            prompted.append(chat.prompt(chat.look_up(question["content"]), small).as_chat())
    plain = [[{"role": "system", "content": PLAIN}, *messages[1:]] for messages in asked]
    return {BASE: plain, PROMPTED: prompted, TUNED: asked}


def exported_script(export: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("train", export / "train.py")
    script = sys.modules["train"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    return script


def generate(script: ModuleType, model: Any, tokenizer: Any, prompts: list[Messages], **how: Any) -> list[str]:
    torch.manual_seed(0)
    texts, replies = [script.prompt_text(tokenizer, messages) for messages in prompts], {}
    order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    for start in range(0, len(order), AT_ONCE):
        places = order[start : start + AT_ONCE]
        asked = tokenizer(
            [texts[n] for n in places], add_special_tokens=False, padding=True, padding_side="left", return_tensors="pt"
        ).to(model.device)
        said = model.generate(**asked, max_new_tokens=REPLY_TOKENS, **how)[:, asked["input_ids"].shape[1] :]
        replies |= dict(zip(places, tokenizer.batch_decode(said, skip_special_tokens=True), strict=True))
    return [replies[place].strip() for place in range(len(texts))]


def sit(script: ModuleType, name: str | Path, prompts: list[Messages], real: list[str]) -> dict[str, Any]:
    """Every arm's loss is over the same tokens: those of the real replies. Probes get the likeliest words."""
    model, tokenizer = script.load(name, script.find_device())
    whole = [[*asked, {"role": "assistant", "content": reply}] for asked, reply in zip(prompts, real, strict=False)]
    loss = script.mean_loss(model, [script.encode(tokenizer, messages) for messages in whole])
    return {
        "loss": loss,
        "replies": generate(script, model, tokenizer, prompts[: len(real)], **script.SAMPLING),
        "probed": generate(script, model, tokenizer, prompts[len(real) :], do_sample=False),
    }


def style(replies: list[str], real: list[str]) -> str:
    """With its spread over resamples. From a larger pool, as many are drawn as an arm has: more would score higher."""
    chance, size = random.Random(0), len(real)
    drawn = [chance.sample(replies, size) for _ in range(RESAMPLES)]
    resampled = [scores.style(chance.choices(own, k=size), chance.choices(real, k=size)) for own in drawn]
    return f"{fmean(scores.style(own, real) for own in drawn):.2f} ± {stdev(resampled):.2f}"


def report(export: Path, results: dict[str, dict[str, Any]], real: list[str]) -> None:
    probes = shared_probes([export])
    trained = [pair for pair in lines_of(export / "provenance.jsonl") if pair["split"] == "train"]
    say(f"{len(trained)} training examples, {len(real)} held-out replies, {len(probes)} probes\n")
    say("| | Held-out loss | Style | Probes answered |\n|---|---|---|---|")
    for arm, result in results.items():
        replies, probed = result["replies"], result["probed"]
        answered = sum(probe.is_answered_by(reply) for probe, reply in zip(probes, probed, strict=True))
        say(f"| {arm} | {result['loss']:.2f} | {style(replies, real)} | {answered} of {len(probes)} |")
    for label, side in (("The person's earlier replies", "answer"), ("The other person's messages", "question")):
        say(f"| {label} | | {style([pair[side] for pair in trained if pair['kind'] == 'reply'], real)} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train on a chat's export, and score the model.")
    parser.add_argument("folder", type=Path)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--chat", nargs=2, metavar=("FILE", "PERSONA_NAME"))
    source.add_argument("--slug")
    parser.add_argument("--base")
    arguments, flags = parser.parse_known_args()
    export, kept = arguments.folder / "export", arguments.folder / "prompts.json"
    if not kept.exists():
        with dataset_of(arguments.chat, arguments.slug) as dataset:
            kept.write_text(json.dumps(prepare(dataset, export)), encoding="utf-8")
    prompts, script = json.loads(kept.read_text(encoding="utf-8")), exported_script(export)
    device = script.find_device()
    base = arguments.base or (SMALL_BASE if device == "cpu" else script.default_base(device))
    if not script.TUNED.exists():
        started = time.monotonic()
        subprocess.run([sys.executable, export / "train.py", "--base", base, *flags], check=True, stdout=sys.stderr)
        say(f"Trained in {(time.monotonic() - started) / 60:.1f} minutes")
    real = [line["messages"][-1]["content"] for line in lines_of(export / "valid.jsonl")]
    results = {arm: sit(script, script.TUNED if arm == TUNED else base, own, real) for arm, own in prompts.items()}
    (arguments.folder / "replies.json").write_text(json.dumps(results, indent=1, ensure_ascii=False), encoding="utf-8")
    say(f"{base} on the {device}")
    report(export, results, real)


if __name__ == "__main__":
    main()
