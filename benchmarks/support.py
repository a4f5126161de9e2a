"""Measure the entailment check: true claims accepted and false ones refused, on model-labelled cases.

python benchmarks/support.py [FILE ...] [--mistakes]
"""

import argparse
from collections import Counter
from pathlib import Path

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.entailment import Claimed, supported
from likeness.core.privacy.cleared import compose

DATA = Path(__file__).parent / "data"


def measure(path: Path, *, show_mistakes: bool) -> None:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
    cases = [[part.strip() for part in line.split("|")] for line in lines]
    claims = [Claimed(claim, compose(evidence), speaker) for _, speaker, evidence, claim in cases]
    total, right = Counter[str](), Counter[str]()
    for line, (kind, *_), accepted in zip(lines, cases, finish(supported(claims, Settings())), strict=True):
        total[kind] += 1
        if accepted == (kind == "true"):
            right[kind] += 1
        elif show_mistakes:
            print(f"  wrong: {line}")
    true, true_total = right.pop("true", 0), total.pop("true", 0)
    print(f"{path.name}: {true} of {true_total} true accepted, {right.total()} of {total.total()} false refused")
    print("  " + ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in total.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(DATA.glob("support-*.txt")))
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.files:
        measure(path, show_mistakes=arguments.mistakes)


if __name__ == "__main__":
    main()
