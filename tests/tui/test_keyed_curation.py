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
from support.graphs import ME, says, tie, told_dataset
from support.portrait import relations_of
from support.topics import judge
from support.wiki_pane import in_pane

GIVEN_CHAT, GIVEN_PERSONA = os.environ.get("LIKENESS_KEYED_CHAT"), os.environ.get("LIKENESS_KEYED_PERSONA")
LIFE = (
    says("Ben: what do you do these days"),
    says("Ada: I draw charts at Harbour Maps", tie(ME, "works_at", "Harbour Maps"), kind="work"),
    says("Ada: I do the accounts of a small shop", kind="work"),
    says("Ada: I live in Hexham, above the post office", tie(ME, "lives_in", "Hexham"), kind="home"),
    says("Ben: and the family?"),
    says("Ada: my sister Mia teaches the cello", tie("Mia", "sister"), kind="people"),
    says("Ada: family comes before any job", kind="people"),
    says("Ada: a friend is someone who turns up", kind="people"),
    says("Ada: my dog Pickle is nine", tie("Pickle", "dog"), kind="pet"),
    says("Skipper: this is Ben, on my other phone"),
    says("Ada: I collect railway posters from the thirties, and hang them on the stairs"),
)
MOST_KEYS = 50
TO_MOVE, RELATIVE = "page:relationships -is:withheld", "Philippa"


class Words(str):
    """Typed, and so not counted."""


def portrait():
    """The facts of the small chat are given, to save the time of reading it."""
    if GIVEN_CHAT:
        likeness("init", "--slug", "ada", "--name", GIVEN_PERSONA)
        likeness("ingest", "--source", GIVEN_CHAT, "--persona-name", GIVEN_PERSONA)
    else:
        judge(told_dataset(*LIFE))
    likeness("wiki", "build")
    return open_dataset("ada"), GIVEN_PERSONA or "Ada"


def words_of(claim):
    return claim.citations[0].quote.casefold()[1:40]


def test_a_portrait_is_curated_in_under_fifty_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "PAUSE_BEFORE_SEARCHING", 600)  # So that it is always Enter that searches.
    dataset, persona = portrait()
    claims = list_claims(dataset)
    rejected, moved = matching(claims, "page:identity under:work"), matching(claims, TO_MOVE)[:3]
    unrelated = [person for person in list_people(dataset).everyone if not (person.is_persona or person.standing)]
    quietest = min(unrelated, key=lambda person: person.written.total())
    twin, same = quietest.name, unrelated[0].name if quietest.written else persona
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
        "merge two names": ["P", "f", Words(twin), "enter", "m", Words(same), "enter"],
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
    assert all(words_of(claim) in values or f"{claim.text.split()[0].casefold()} is my" in values for claim in moved)
    assert any({twin, same} <= {person.name, *person.aliases} for person in list_people(dataset).everyone)
    assert f"{RELATIVE} is {persona}'s aunt" in relations_of(dataset)
    assert f"{RELATIVE} is my aunt".casefold() in profile
    [fact] = [added.fact for added in list_added(dataset) if added.fact.citations]
    assert fact.citations[0].quote in sought
    assert fact.said.casefold()[1:40] in profile
