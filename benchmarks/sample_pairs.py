"""Print a seeded sample of pairs as Markdown, with what a labeller needs to judge each.

python benchmarks/sample_pairs.py SLUG [SLUG ...] [--count 60] [--seed 1] [--kind fact]

It draws evenly from the training pairs of each dataset's latest export, all taken together, but for the pair that
gives the name. The sample holds messages.
"""

import argparse
import random
from collections.abc import Iterator

from likeness.core.base.library import open_dataset
from likeness.core.base.text import shorten
from likeness.core.export.history import read_pairs
from likeness.core.export.pairs import Pair
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage

SAMPLES_OF_A_VOICE, MOST_CITED, MOST_LATER = 10, 2, 3
WIDTH, CITED_WIDTH = 400, 2_000
TASK = """\
# Pairs to label

Each pair would teach a model to answer as a person. It is **worth training on** only if all five hold:

1. A friend might ask the question.
2. The answer answers it.
3. The answer is true of the person now, at the end of the chat. What is over must be told as past.
4. Question and answer can be understood with nothing else.
5. The answer sounds like the person.

Under each pair are the messages that it rests on (marked `>`) with their neighbours, and later messages of the person
on the same subject. Give `yes` or `no` for each number, and for a `no` the number of the test that it fails.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slugs", nargs="+")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kind", choices=["fact", "limit", "reply", "writing"], default="fact")
    options = parser.parse_args()
    pairs = [
        (slug, pair)
        for slug in options.slugs
        for pair in read_pairs(open_dataset(slug))
        if (pair.kind, pair.split) == (options.kind, "train") and (pair.claim_ids or pair.kind != "fact")
    ]
    chance = random.Random(options.seed)
    sample = sorted(chance.sample(pairs, min(options.count, len(pairs))), key=lambda row: row[0])
    print(f"{TASK}\nThese are {len(sample)} of {len(pairs)} pairs, with seed {options.seed}.")
    for slug in dict.fromkeys(slug for slug, _ in sample):
        with Catalog(open_dataset(slug)) as catalog:
            own = list(catalog.messages(role="assistant"))
            print(f"\n## {catalog.persona_name} ({slug})\n\nThe chat ends at {own[-1].when}. How they write:\n")
            print("\n".join(map(line, chance.sample(own, min(SAMPLES_OF_A_VOICE, len(own))))))
            for number, (_, pair) in (row for row in enumerate(sample, 1) if row[1][0] == slug):
                print(f"\n### {number}\n\n**Q:** {pair.question}\n\n**A:** {pair.answer}\n")
                print("\n".join(evidence(catalog, own, pair)))


def evidence(catalog: Catalog, own: list[ClearedMessage], pair: Pair) -> Iterator[str]:
    cited = list(catalog.by_id(pair.message_ids).values())
    shown = {near.id: near for message in cited[:MOST_CITED] for near in catalog.around(message, before=2, after=1)}
    for message in sorted((shown | {own.id: own for own in cited}).values(), key=lambda own: own.seq):
        yield line(message, ">" if message in cited else " ")
    subject = terms(f"{pair.question} {pair.answer}")
    later = [m for m in own if (m.timestamp or "") > pair.time and m.id not in shown and subject & terms(m.content)]
    later.sort(key=lambda message: (len(subject & terms(message.content)), message.seq), reverse=True)
    if cited and later:
        yield "\nLater:\n"
        yield from map(line, sorted(later[:MOST_LATER], key=lambda message: message.seq))


def line(message: ClearedMessage, mark: str = " ") -> str:
    text = shorten(message.content, CITED_WIDTH if mark == ">" else WIDTH)
    return f"    {mark} {message.when} {message.speaker}: {text}"


if __name__ == "__main__":
    main()
