"""The matcher, and what it is shown."""

import numpy as np
import pytest

from likeness.core.base.progress import finish
from likeness.core.embedding.matcher import open_matcher
from likeness.core.privacy.cleared import compose
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.matching import LONGEST_PART, Turn, in_context, readings
from likeness.core.wiki.answers.question import read_question

SAID = {
    "What does X do for a living?": "nine years behind the counter at the post office now",
    "Does X have any siblings?": "my little brother borrowed the tent again",
    "Welches Haustier hat X?": "unser hamster ist schon wieder ausgebüxt",
}


@pytest.fixture(scope="module")
def odds():
    texts = [in_context([], Turn(is_subjects, text), []) for is_subjects in (True, False) for text in SAID.values()]
    return np.array([finish(open_matcher()).log_odds(question, texts) for question in SAID])


def test_each_question_is_matched_to_its_own_answer_and_only_from_its_subject(odds):
    assert list(odds.argmax(axis=1)) == [0, 1, 2]
    assert odds.diagonal().min() > 0 > odds[:, 3:].max()


@pytest.mark.xfail(reason="Asked in English after siblings, it takes a German line on a household's pet for a yes.")
def test_no_other_answer_gets_a_yes(odds):
    assert ((odds > 0) == np.eye(3, 6, dtype=bool)).all()


def test_a_long_passage_is_read_in_runs_of_whole_sentences():
    text = "The walk was long and it rained all the way there. " * 9 + "I keep bees."
    first, last = readings(Evidence("message", text, ()), read_question(compose("Any pets?"), None), frozenset())
    assert first.endswith("there. «")
    assert len(first) < LONGEST_PART
    assert last.endswith("I keep bees. «")
