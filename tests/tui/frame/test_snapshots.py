"""Each pane and dialog of the frame, empty and full, at both sizes."""

import pytest
from pytest_textual_snapshot import SVGImageExtension

from likeness.core.base.library import create_dataset
from likeness.core.facts.fact import PERSONA_MARK, Party, Statement, cited, fact_of, role_tie
from likeness.core.facts.store import Store
from likeness.core.graph.upkeep import recount
from likeness.core.privacy.catalog import Catalog
from likeness.core.research.scaffold import new_wiki
from likeness.core.usecases.update_stores import update_stats
from likeness.tui.memory import Memory
from support.album import at_both_sizes
from support.app import doing, drive, looks_right, pose, typing

pytestmark = at_both_sizes


@pytest.fixture
def changed_screens(snapshot, size):
    """Walk one app through several screens, which is much quicker than starting one for each."""
    pictures = snapshot.use_extension(SVGImageExtension)

    async def picture(pilot, steps):
        await pose(pilot, *steps)
        return pilot.app.export_screenshot(simplify=True)

    def walk(dataset, **screens):
        async def script(pilot):
            return {name: await picture(pilot, steps) for name, steps in screens.items()}

        return [name for name, svg in drive(script, dataset, size).items() if pictures(name=name) != svg]

    return walk


@pytest.fixture
def steady_ada(ada, no_embedding):
    """One fact in place of the selector's, whose close calls differ between processors."""
    with Catalog(ada) as catalog, ada.writing():
        message = next(message for message in catalog.messages() if "Folio" in message.content)
        tie = role_tie(Party(name="Folio"), "greyhound", Party(name=PERSONA_MARK))
        Store(ada).selected.clear()
        Store(ada).kept.add([fact_of(ada, Statement(**dict(cited(message, message.content)), tie=tie, confidence=0.9))])
        recount(catalog)
        update_stats(catalog)
    return ada


def test_no_dataset(changed_screens):
    assert not changed_screens(
        None, datasets=[], new=["n"], new_wiki=["escape", "w"], settings=["escape", "comma"], ingest=["escape", "2"]
    )


@pytest.mark.usefixtures("no_embedding", "export")
def test_empty_dataset(changed_screens):
    assert not changed_screens(
        create_dataset("ada", "Ada"),
        datasets=[],
        search=["slash"],
        ingest=["escape", "2"],
        review=["f3"],
        picker=["f2", "ctrl+o"],
        preview=[typing("chat"), "enter"],
        options=["o"],
        report=["escape", "enter"],
    )


def test_full_dataset(changed_screens, steady_ada):
    assert not changed_screens(
        steady_ada,
        datasets=[],
        help=["question_mark"],
        delete=["escape", "d"],
        doctor=["escape", "c"],
        forget_what=["escape", "f"],
        forget=["enter", typing("canal"), "enter"],
        conversation=["escape", "tab", "enter"],
        persona=["escape", "p"],
        wake_up=["escape", doing("open('wake_up')")],
        search=["escape", "slash", typing('"greyhound"'), "enter"],
        answer=["ctrl+g"],
        review=["escape", "2", "f3", "r"],
        filter=["f"],
    )


def test_research_wiki_in_the_light_theme(snap_compare, home, size):
    Memory(research=str(new_wiki(home / "tides", "Tides").base), theme="likeness-light").save()
    assert looks_right(snap_compare, None, size)
