"""Run in an export on which train.py has just trained the base model that is named."""

import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import torch
import train

base, tokenizer = train.load(sys.argv[1], "cpu")
base = base.float().requires_grad_(False)
examples = train.read("train.jsonl")
made = train.sequences(tokenizer, examples)


def learned(tokens, flags):
    return tokenizer.decode([token for token, flag in zip(tokens, flags, strict=True) if flag])


# Every reply is labelled once, and nothing else is.
labelled = [learned(own.tokens, (label != train.IGNORED for label in own.labels)) for own in made]
assert "".join(labelled) == "".join(messages[-1]["content"] + tokenizer.eos_token for messages in examples)
assert max(len(own.tokens) for own in made) <= train.MOST_TOKENS

# A reply may be spelled like a part of the mark that ends it.
brief = train.encode(tokenizer, [*examples[0][:-1], {"role": "assistant", "content": "end"}])
assert tokenizer.decode(brief.labels[-brief.learned :]) == "end" + tokenizer.eos_token

# A token carries loss if the loss depends on what the model put out just before it. The batch is padded, as on a GPU.
joined = min((own for own in made if own.replies > 1), key=lambda own: len(own.tokens))
batch, states = [made[0], joined], []
hook = base.model.norm.register_forward_hook(lambda _, __, put_out: states.append(put_out.requires_grad_()))
together = train.summed_loss(base, batch)
(slopes,) = torch.autograd.grad(together, states)
hook.remove()
for own, slope in zip(batch, slopes, strict=True):
    found = learned(own.tokens[1:], slope[: len(own.tokens) - 1].abs().sum(1) > 0)
    assert found == labelled[made.index(own)], f"Loss falls on {found!r}"
apart = [base(torch.tensor([own.tokens]), labels=torch.tensor([own.labels])).loss * own.learned for own in batch]
torch.testing.assert_close(together.detach(), sum(apart), rtol=1e-3, atol=0)

held_out = train.sequences(tokenizer, train.read("valid.jsonl")[:4])
before, after = train.mean_loss(base, held_out), train.mean_loss(train.load(train.TUNED, "cpu")[0], held_out)
assert after < before - 0.05, f"The saved model has learned nothing: {before:.2f} before, {after:.2f} after"
assert "rope_theta" in json.loads(Path("tuned/config.json").read_text()), "Ollama would misread the model"

torch.manual_seed(0)
train.REPLY_TOKENS, sys.stdin = 20, io.StringIO("How was your weekend?\n")
with redirect_stdout(io.StringIO()) as shown:
    train.chat()
reply = shown.getvalue().split("> ")[1].strip()
assert len(reply.split()) >= 2, f"The model gave no answer: {reply!r}"
print(f"Only the replies carry loss, which fell from {before:.2f} to {after:.2f}. The model says: {reply}")
