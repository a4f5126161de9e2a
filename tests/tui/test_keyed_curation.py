"""A portrait is curated in under 50 keys, and all of it outlasts a build and reaches the export.

The same keys run on a WhatsApp export of your own, and `-s` shows them:

    LIKENESS_KEYED_CHAT=path/_chat.txt LIKENESS_KEYED_PERSONA="Their Name" pytest -s tests/tui/test_keyed_curation.py
"""

import os

from likeness.core.base.library import open_dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.graph_additions import list_added
from likeness.core.usecases.people import list_people
from likeness.core.usecases.wiki_claims import list_claims, matching
from likeness.tui.actions import search
from support.app import press, type_in
from support.command import likeness
from support.portrait import relations_of
from support.wiki_pane import in_pane

GIVEN_CHAT, GIVEN_PERSONA = os.environ.get("LIKENESS_KEYED_CHAT"), os.environ.get("LIKENESS_KEYED_PERSONA")
CHAT = (
    "Ben: what do you do these days",
    "Ada Quill: I work at Harbour Maps as a cartographer",
    "Ada Quill: I used to work as a baker in a small shop",
    "Ada Quill: I live in Hexham, above the post office",
    "Ben: and the family?",
    "Ada Quill: My sister Mia teaches the cello",
    "Ada Quill: My brother Tom restores old clocks",
    "Ada Quill: My dog Pickle is nine years old",
    "Addie: this is my other phone",
    "Ada Quill: the spare key is under the green heron by the gate, if anybody needs it",
)
MOST_KEYS = 50
TO_MOVE, RELATIVE = "page:relationships -is:withheld", "Philippa"


class Words(str):
    """Typed, and so not counted."""


def ingested(folder):
    (own := folder / "_chat.txt").write_text(
        "".join(f"[14/03/2024, 08:{n:02}:00] {line}\n" for n, line in enumerate(CHAT))
    )
    persona = GIVEN_PERSONA or "Ada Quill"
    likeness("init", "--slug", "keyed", "--name", persona)
    likeness("ingest", "--source", GIVEN_CHAT or own, "--persona-name", persona, "--build")
    return open_dataset("keyed"), persona


def words_of(claim):
    return claim.citations[0].quote.casefold()[1:40]


def test_a_portrait_is_curated_in_under_fifty_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "PAUSE_BEFORE_SEARCHING", 600)  # So that it is always Enter that searches.
    dataset, persona = ingested(tmp_path)
    claims = list_claims(dataset)
    rejected, moved = matching(claims, "page:identity under:work"), matching(claims, TO_MOVE)[:3]
    unrelated = (person for person in list_people(dataset).everyone if not (person.is_persona or person.standing))
    twin = min(unrelated, key=lambda person: person.written.total()).name
    with Catalog(dataset) as catalog:
        used = {cited.id for claim in claims if claim.page != "voice" for cited in claim.citations} | {
            *catalog.topics.withheld
        }
        free = (m.content for m in catalog.messages(role="assistant") if m.id not in used and "[" not in m.content)
        sought = max((text for text in free if "\n" not in text and '"' not in text), key=len)
    assert (len(rejected) > 1, len(moved)) == (True, 3)
    steps = {
        "reject a section": ["3", "g", Words("identity"), "enter", "o", Words("Work"), "enter", "S", "r"],
        "move three claims": ["f", Words(TO_MOVE), "down", "J", "J", "m", Words("values > Beliefs"), "enter", "escape"],
        "merge two names": ["P", "f", Words(twin), "enter", "m", Words(persona), "enter"],
        "add a relative": ["home", "a", Words(RELATIVE), "enter", Words("aunt"), "enter", "escape"],
        "make a fact": ["slash", Words(f'"{sought}"'), "enter", "ctrl+n", "enter", "escape"],
    }

    async def script(pilot):
        for step in (step for some in steps.values() for step in some):
            if not (step == "escape" and len(pilot.app.screen_stack) == 1):  # A list closes once it is all decided.
                await (type_in(pilot, step) if isinstance(step, Words) else press(pilot, step))

    in_pane(script, dataset, pane="datasets")
    keys = {name: [step for step in some if not isinstance(step, Words)] for name, some in steps.items()}
    print(*(f"\n{len(some)} to {name}: {' '.join(some)}" for name, some in keys.items()))
    assert sum(map(len, keys.values())) < MOST_KEYS

    likeness("wiki", "build")
    likeness("export", "--yes", "--output", tmp_path / "out")
    claims, profile = list_claims(dataset), (tmp_path / "out" / "profile.md").read_text(encoding="utf-8").casefold()

    assert not matching(claims, "page:identity under:work")
    assert not [claim for claim in rejected if words_of(claim) in profile]
    assert [claim.text for claim in matching(claims, "page:values under:beliefs")][-3:] == [c.text for c in moved]
    assert not {claim.text for claim in moved} & {claim.text for claim in matching(claims, "page:relationships")}
    values = profile.partition("## values")[2].partition("\n## ")[0]
    assert all(words_of(claim) in values for claim in moved)
    [own] = [person for person in list_people(dataset).everyone if person.is_persona]
    assert twin in own.other_names
    assert f"{RELATIVE} is {persona}'s aunt" in relations_of(dataset)
    assert f"{RELATIVE} is my aunt".casefold() in profile
    [fact] = [added.fact for added in list_added(dataset) if added.fact.citations]
    assert fact.citations[0].quote in sought
    assert fact.said.casefold()[1:40] in profile
