"""Tune a chat model on the examples in this folder, and talk to it.

    python train.py           train, and write the model to tuned/
    python train.py --chat    talk to that model

Only the person's replies are learned. The base model is downloaded, and nothing is sent anywhere.
"""

import argparse
import json
import os
import random
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

try:
    import torch
    from peft import LoraConfig, get_peft_model
    from tqdm import tqdm
    from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer, get_cosine_schedule_with_warmup
    from transformers.utils import cached_file
except ImportError as missing:
    sys.exit(f"{missing.name} is not installed. Run `pip install -r requirements.txt` in this script's folder.")

HERE = Path(__file__).resolve().parent
TUNED = HERE / "tuned"
BASES = ((22, "Qwen/Qwen2.5-7B-Instruct"), (7, "Qwen/Qwen2.5-1.5B-Instruct"), (0, "Qwen/Qwen2.5-0.5B-Instruct"))
"""By the gigabytes that the GPU has. All are multilingual, need no account, and are of a kind that Ollama imports."""
MOST_TOKENS = 1024
MOST_HELD_OUT = 200
BATCH = 4
"""Replies in a step."""
IGNORED = -100
SAMPLING = {"do_sample": True, "temperature": 0.7, "top_p": 0.9, "top_k": 40, "repetition_penalty": 1.0}
"""As in the Modelfile."""
REPLY_TOKENS = 300
KEPT_TURNS = 8
BASE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "tokenizer.model")

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Sequence:
    """A label is the token itself where it is to be learned, and otherwise `IGNORED`."""

    tokens: list[int]
    labels: list[int]
    replies: int = 1

    @property
    def learned(self) -> int:
        return len(self.labels) - self.labels.count(IGNORED)


def read(name: str) -> list[Messages]:
    if not (HERE / name).exists():
        return []
    with (HERE / name).open(encoding="utf-8-sig") as lines:
        try:
            return [json.loads(line)["messages"] for line in lines if line.strip()]
        except (ValueError, KeyError, TypeError):
            sys.exit(f'{name} is damaged: each line must be {{"messages": [...]}}. Copy the export again.')


def prompt_text(tokenizer: Any, messages: Messages) -> str:
    return str(
        tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False, enable_thinking=False)
    )


def encode(tokenizer: Any, messages: Messages) -> Sequence:
    """The last reply is learned, with the mark that ends it."""
    *before, last = messages
    sample = [before[-1], {"role": "assistant", "content": "REPLY"}]
    end_of_turn = tokenizer.apply_chat_template(sample, tokenize=False).rpartition("REPLY")[2].strip()
    prompt = tokenizer.encode(prompt_text(tokenizer, before), add_special_tokens=False)
    reply = tokenizer.encode(last["content"] + end_of_turn, add_special_tokens=False)
    return Sequence(prompt + reply, [IGNORED] * len(prompt) + reply)


def sequences(tokenizer: Any, examples: list[Messages]) -> list[Sequence]:
    """Examples that follow on share a sequence. Each reply is still learned once, in under half the time."""
    made: list[Sequence] = []
    talk: Messages = []
    for messages in examples:
        follows_on = messages[-4:-2] == talk[-2:] and bool(made)
        if follows_on and (last := made[-1]).replies < BATCH:
            talk = [*talk, *messages[-2:]]
            longer = encode(tokenizer, talk)
            if len(longer.tokens) <= MOST_TOKENS and longer.tokens[: len(last.tokens)] == last.tokens:
                made[-1] = Sequence(longer.tokens, last.labels + longer.labels[len(last.labels) :], last.replies + 1)
                continue
        talk = [messages[0], *messages[-2:]] if follows_on else messages
        made.append(encode(tokenizer, talk))
    return made


def summed_loss(model: Any, batch: list[Sequence]) -> Any:
    """Padding comes last, where no token looks. Logits are computed only where something is learned."""
    width = max(len(own.tokens) for own in batch)
    tokens = torch.tensor([own.tokens + [0] * (width - len(own.tokens)) for own in batch], device=model.device)
    labels = torch.tensor(
        [own.labels[1:] + [IGNORED] * (width - len(own.labels)) for own in batch], device=model.device
    )
    places = (labels != IGNORED).any(0).nonzero().flatten()
    logits = model(input_ids=tokens[:, :-1], logits_to_keep=places, use_cache=False).logits
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels[:, places].flatten(), reduction="sum")


def passes(model: Any, batch: list[Sequence]) -> list[list[Sequence]]:
    """A CPU gains nothing from taking several at once, and would pay for the padding. A GPU's memory sets a limit."""
    padded = len(batch) * max(len(own.tokens) for own in batch)
    return [batch] if model.device.type != "cpu" and padded <= MOST_TOKENS else [[own] for own in batch]


def mean_loss(model: Any, held_out: list[Sequence]) -> float:
    model.eval()
    with torch.no_grad():
        return sum(float(summed_loss(model, [own])) for own in held_out) / sum(own.learned for own in held_out)


def batches(train: list[Sequence]) -> Iterator[list[Sequence]]:
    """One epoch, in a new order."""
    batch: list[Sequence] = []
    for own in random.sample(train, len(train)):
        batch.append(own)
        if sum(each.replies for each in batch) >= BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def find_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def has_bfloat16(device: str) -> bool:
    """Where the hardware lacks it, it is emulated, and far slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def default_base(device: str) -> str:
    memory = 0
    if device != "cpu":
        memory = torch.cuda.mem_get_info()[1] if device == "cuda" else torch.mps.recommended_max_memory()
    gigabytes = memory / 2**30 / (1 if has_bfloat16(device) else 2)
    return next(name for least, name in BASES if gigabytes >= least)


def load(name: str | Path, device: str) -> tuple[Any, Any]:
    precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForCausalLM.from_pretrained(name, dtype=precision)
    except (OSError, ValueError) as error:
        sys.exit(f"{error}\n\n{name} cannot be loaded. Check the connection, or give --base another model or a folder.")
    if not tokenizer.chat_template:
        sys.exit(f"{name} is not a chat model. Give --base one that is, such as {BASES[-1][1]}.")
    return model.to(device), tokenizer


def fit(model: Any, epochs: list[list[list[Sequence]]], valid: list[Sequence], rate: float) -> None:
    """The held-out loss is only shown, and chooses nothing: so those replies stay fit for a test."""
    weights, steps = [weight for weight in model.parameters() if weight.requires_grad], sum(map(len, epochs))
    optimizer = torch.optim.AdamW(weights, lr=rate, weight_decay=0)
    schedule = get_cosine_schedule_with_warmup(optimizer, steps // 20, steps)
    with tqdm(total=steps, desc="Training", unit="step", mininterval=1) as bar:
        for number, epoch in enumerate(epochs, 1):
            model.train()
            for batch in epoch:
                for part in passes(model, batch):
                    (summed_loss(model, part) / sum(own.learned for own in batch)).backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                bar.update()
            if valid:
                bar.write(f"Held-out loss after epoch {number}: {mean_loss(model, valid):.3f}")


def save(model: Any, tokenizer: Any, base: str) -> None:
    """A whole model, which every server takes. An earlier one is replaced only once this is written."""
    draft = TUNED.with_name("tuned.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    model.merge_and_unload().to(torch.bfloat16).save_pretrained(draft)
    tokenizer.save_pretrained(draft)
    # transformers 5 renames settings as it saves them, rope_theta among them, and Ollama then takes wrong defaults.
    for name in BASE_FILES:
        if original := cached_file(base, name, _raise_exceptions_for_missing_entries=False):
            shutil.copyfile(original, draft / name)
    shutil.rmtree(TUNED, ignore_errors=True)
    draft.rename(TUNED)


def tune(arguments: argparse.Namespace) -> None:
    device = find_device()
    base = arguments.base or default_base(device)
    print(f"Tuning {base} on the {'CPU' if device == 'cpu' else 'GPU'}.", flush=True)
    random.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    model, tokenizer = load(base, device)
    examples = read("train.jsonl")
    if not examples:
        sys.exit("train.jsonl has no example to learn from. Copy the export again.")
    train, valid = sequences(tokenizer, examples), sequences(tokenizer, read("valid.jsonl")[-MOST_HELD_OUT:])
    epochs = [list(batches(train))[: arguments.steps] for _ in range(1 if arguments.steps else arguments.epochs)]
    if valid:
        print(f"Held-out loss before training: {mean_loss(model, valid):.3f}", flush=True)
    rate = arguments.rate or (2e-4 if model.num_parameters() > 1e9 else 5e-4)
    if device != "cpu":
        model.activation_checkpointing_enable({"use_reentrant": False})
    lora = LoraConfig(r=arguments.rank, lora_alpha=2 * arguments.rank, target_modules="all-linear")
    model = get_peft_model(model, lora)
    try:
        fit(model, epochs, valid, rate)
    except KeyboardInterrupt:
        if TUNED.exists():
            sys.exit("Stopped. The earlier model in tuned/ is unchanged.")
        print("Stopped. Saving what has been learned so far.")
    save(model, tokenizer, base)
    print(f"The model is in {TUNED}. Talk to it with `python train.py --chat`; README.md has the way to Ollama.")
    if not prompt_text(tokenizer, examples[0][:-1]).endswith("<|im_start|>assistant\n"):
        print("For Ollama, first put this base model's own TEMPLATE and stop word in the Modelfile.")


def answer(model: Any, tokenizer: Any, messages: Messages, streamer: Any) -> str:
    asked = tokenizer(prompt_text(tokenizer, messages), add_special_tokens=False, return_tensors="pt").to(model.device)
    said = model.generate(**asked, max_new_tokens=REPLY_TOKENS, streamer=streamer, **SAMPLING)
    return str(tokenizer.decode(said[0, asked["input_ids"].shape[1] :], skip_special_tokens=True)).strip()


def chat() -> None:
    if not TUNED.is_dir():
        sys.exit("There is no model in tuned/ yet. Run `python train.py` first.")
    model, tokenizer = load(TUNED, find_device())
    system = [messages[0] for messages in read("train.jsonl")[:1]]
    streamer, turns = TextStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True), Messages()
    print("This is an echo, not the person. An empty line leaves.")
    try:
        while line := input("> ").strip():
            turns = [*turns[-KEPT_TURNS:], {"role": "user", "content": line}]
            turns.append({"role": "assistant", "content": answer(model, tokenizer, system + turns, streamer)})
    except (EOFError, KeyboardInterrupt):
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chat", action="store_true", help="talk to the model in tuned/")
    parser.add_argument("--base", help="a chat model's name on Hugging Face, or its folder; by default by the hardware")
    parser.add_argument("--epochs", type=int, default=3, help="times through the examples (3)")
    parser.add_argument("--steps", type=int, help="stop after so many steps of the first epoch, for a trial")
    parser.add_argument("--rate", type=float, help="the learning rate (2e-4, or 5e-4 under a billion parameters)")
    parser.add_argument("--rank", type=int, default=16, help="of the LoRA (16)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if any(n is not None and not n > 0 for n in (arguments.epochs, arguments.steps, arguments.rate, arguments.rank)):
        parser.error("--epochs, --steps, --rate and --rank must be above 0")
    if HERE.parent.name == "exports" and (HERE.parent.parent / "dataset.json").exists():
        sys.exit(f"A stored export never changes. Train in a copy: `likeness export copy {HERE.name} --output FOLDER`.")
    try:
        chat() if arguments.chat else tune(arguments)
    except torch.OutOfMemoryError:
        sys.exit(f"The GPU ran out of memory. Give --base a smaller model, such as {BASES[-1][1]}.")


if __name__ == "__main__":
    main()
