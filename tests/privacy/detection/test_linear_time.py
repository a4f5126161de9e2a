"""A hostile message must not stall an import. These tests count steps and read patterns; they time nothing."""

import gc
import re._constants as ops
import re._parser
import sys
from pathlib import Path

import pytest

from likeness.core.privacy.detection import scan as scanning
from likeness.core.privacy.detection.patterns import Pattern

REPEATS = (ops.MAX_REPEAT, ops.MIN_REPEAT, ops.POSSESSIVE_REPEAT)


def can_rescan(sequence, last=True):
    """Whether an endless repeat is followed by something that may fail, or sits where its match is thrown away."""
    for index, (op, argument) in enumerate(sequence):
        is_last = last and index == len(sequence) - 1
        if op in REPEATS:
            _, most, body = argument
            inner = [(body, False)]
            if most == ops.MAXREPEAT and not is_last:
                return True
        elif op == ops.SUBPATTERN:
            inner = [(argument[-1], is_last)]
        elif op == ops.BRANCH:
            inner = [(branch, is_last) for branch in argument[1]]
        elif op in (ops.ASSERT, ops.ASSERT_NOT):
            inner = [(argument[1], False)]
        elif op == ops.GROUPREF_EXISTS:
            inner = [(branch, False) for branch in argument[1:] if branch]
        else:
            inner = [(argument, False)] if op == ops.ATOMIC_GROUP else []
        if any(can_rescan(*each) for each in inner):
            return True
    return False


@pytest.mark.parametrize(("source", "slow"), [(r"\w+@", True), ("(a+)+", True), ("(?=a*)b", True), ("a{1,9}b+", False)])
def test_the_check_knows_a_slow_pattern(source, slow):
    assert can_rescan(re._parser.parse(source)) is slow


def test_every_repeat_is_bounded_or_ends_its_pattern():
    gc.unfreeze()  # A command in an earlier test may have put them out of sight.
    patterns = [each for each in gc.get_objects() if type(each) is Pattern]
    assert len(patterns) > 100
    assert [each.source for each in patterns if can_rescan(re._parser.parse(each.compiled.pattern))] == []


def test_no_detector_makes_a_pattern_that_the_check_cannot_see():
    modules = Path(scanning.__file__).parent.glob("*.py")
    direct = re.compile(r"\bre\.(?:compile|search|match|fullmatch|findall|finditer|sub|split)\(")
    assert [path.name for path in modules if direct.search(path.read_text(encoding="utf-8"))] == ["patterns.py"]


def calls(text):
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        scanning.scan(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        *("1 ", "1-", "+1 ", "a@b.co ", "aB3", "密1", "é\u200b", "[EMAIL]", "password is ", "pin 1234 ", "one "),
        *("a at b dot ", "12 Oak Road, ", "de89 ", "4111 ", "07700 900461 ", "born 1/1/1990 ", "passport 123456 "),
        *("%40a", "1[.]", "use Ab1!cdef to log in ", "tel07700900461ok ", "b. 1/1/1990 "),
        "-----BEGIN PRIVATE" + " KEY-----",
    ],
)
def test_steps_grow_in_line_with_the_text(piece):
    scanning.scan(piece * 100)
    assert calls(piece * 400) <= 4.5 * calls(piece * 100)
