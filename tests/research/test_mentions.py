import pytest

from likeness.core.facts.selector import labels
from likeness.core.facts.selector.judging import Marked
from likeness.core.research.mentions import subjects_of
from likeness.core.research.selected import Sentence


def marked(line):
    """From "{person:Ada} wrote", the sentence as the selector would give it."""
    text, marks = "", []
    for piece in line.split("}"):
        plain, _, mark = piece.partition("{")
        kind, _, name = mark.partition(":")
        text += plain + name
        if name:
            marks.append(Marked(len(text) - len(name), len(text), {c: c == kind for c in labels.CLASSES}, {}))
    return Sentence(None, text, 1, marks)


@pytest.mark.parametrize(
    ("lines", "subjects"),
    [
        (["{person:Ida Brandt} kam.", "Dann ging {person:Brandt}.", "Brandt schlief."], {"Ida Brandt": 3}),
        (["{person:唐英}主持官窑。", "后来唐英写了书。"], {"唐英": 2}),
        (["{place:New England} is cold.", "{place:England} is wet."], {"New England": 1, "England": 1}),
        (["Mr. {person:Voss} left.", "Miss {person:Voss} stayed."], {"Mr. Voss": 1, "Miss Voss": 1}),
        (["{concept:Enzymes} fold.", "An {concept:enzyme} binds.", "No enzyme lasts."], {"Enzymes": 3}),
        (["The {concept:trade} grew.", "{person:John} saw the {place:wharf}."], {}),
    ],
)
def test_marks_add_up_to_subjects_and_their_mentions(lines, subjects):
    sentences = list(map(marked, lines))
    assert {found.title: len(found.mentions(sentences)) for found in subjects_of(sentences)} == subjects
