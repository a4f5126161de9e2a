"""The three pages that explain a kit to someone who has never heard of Likeness."""

import json

from likeness.core.base.text import counted, one_line
from likeness.core.embedding.models import REVISIONS
from likeness.core.persona.analysis import Analysis

KIT = """\
# {name}: a persona kit

This folder lets a language model speak in the voice of {name}, with no fine-tuning. What speaks is an echo and not
the person. The folder holds personal data, and some of what other people wrote to {name}: share it with care.

Made from {sources}, as imported up to {day}.

## Quick start

1. Give a model `system-prompt.txt` as its system prompt.
2. Add a few lines of `voice-samples.jsonl` as example turns.
3. Before each question, look up passages as `rag/README.md` shows, and put them in the prompt.

With Likeness, `likeness chat .` talks to this kit and `likeness evaluate .` scores it.

## Contents

| Path | Holds |
|---|---|
| `system-prompt.txt` | identity, voice, values and boundaries |
| `rag/` | {chunks} and their FAISS index |
| `voice-samples.jsonl` | {samples} answered in {name}'s own words |
| `fine-tune/` | {pairs} in the OpenAI and Alpaca formats |
| `test-set.jsonl` | {held} kept out of `fine-tune/` and the samples |
| `analysis.json` | the voice, in figures and quotes |
| `profile.md`, `probes.json` | a self-description, and questions that a tuned model should get right |
| `DATA_CARD.md` | counts, and what was masked or left out |
| `provenance.jsonl`, `system-prompt-sources.jsonl` | the messages behind each pair and each line of the prompt |
| `metadata.json`, `manifest.json` | the options, and a hash of every file |

## Voice characteristics

{voice}
"""

RAG = """\
# Retrieval

Row i of `index.faiss` is line i of `chunks.jsonl`. The vectors are those of `{model}`: {dimension} dimensions, of
length 1, so the index's inner product is the cosine. The default model is run with 8-bit weights, which moves a
vector very slightly.

| Field of a chunk | Holds |
|---|---|
| `id`, `text`, `embedding` | a group of chat messages or a paragraph, and its vector |
| `source`, `title`, `date` | where and when it was written; `date` may be null |
| `own` | the start and end in `text` of each stretch that the person wrote; the rest was said to them |
| `message_ids` | the messages behind it |

## Example

Run `pip install faiss-cpu sentence-transformers`, then this, in the kit's folder or in this one:

```python
import json
from pathlib import Path

from sentence_transformers import SentenceTransformer
import faiss

rag = Path("rag") if Path("rag").is_dir() else Path(".")
model = SentenceTransformer({quoted}, revision={revision!r})
index = faiss.read_index(str(rag / "index.faiss"))

question = "What matters most to you?"
scores, rows = index.search(model.encode([question], normalize_embeddings=True), min(3, index.ntotal))

wanted = set(rows[0].tolist())
with open(rag / "chunks.jsonl", encoding="utf-8") as lines:
    chunks = {{row: json.loads(line) for row, line in enumerate(lines) if row in wanted}}
for score, row in zip(scores[0], rows[0]):
    print(f"{{score:.2f}}  {{chunks[row]['source']}}\\n{{chunks[row]['text']}}\\n")
```
"""

TUNING = """\
# Fine-tuning

The kit works without this. Both files hold the same {pairs}, with the person as the one who answers.

| File | Shape | Read by |
|---|---|---|
| `openai-format.jsonl` | a `{{"messages": [...]}}` conversation on each line | OpenAI's fine-tuning, TRL, Axolotl |
| `alpaca-format.json` | an array of `{{"instruction", "input", "output"}}` | Alpaca's scripts, LLaMA-Factory |

Score a tuned model on `../test-set.jsonl`, whose answers are in neither file.
"""


def kit_readme(analysis: Analysis, day: str, sources: dict[str, int], counts: dict[str, int]) -> str:
    """Both dictionaries count things by their name in the singular."""
    voice = [f"- **{label}:** {one_line(text)}" for label, text in analysis.summary()]
    return KIT.format(
        name=analysis.name,
        day=day,
        sources=", ".join(counted(number, noun) for noun, number in sources.items()),
        chunks=counted(counts["chunk"], "passage"),
        samples=counted(counts["sample"], "question"),
        pairs=counted(counts["pair"], "pair"),
        held=counted(counts["test"], "real answer"),
        voice="\n".join([*voice, *(f"- {one_line(trait.about)}" for trait in analysis.traits)]),
    )


def rag_readme(model: str, dimension: int) -> str:
    quoted = json.dumps(model, ensure_ascii=False)
    return RAG.format(model=model, quoted=quoted, revision=REVISIONS.get(model), dimension=dimension)


def tuning_readme(pairs: int) -> str:
    return TUNING.format(pairs=counted(pairs, "pair"))
