import re
import shutil
from datetime import date

import pytest

from likeness.core.base.library import open_dataset
from likeness.core.wiki.contradictions import Conflict, add_contradictions
from likeness.core.wiki.layout import LAYOUT_A, PERSONA
from likeness.core.wiki.lint.linting import lint, rules
from likeness.core.wiki.research_wiki import open_wiki
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.model_server import ModelServer
from support.wikis import (
    FERRY,
    LIGHTHOUSE,
    PILOTS,
    build,
    change_on_disk,
    message_with,
    quoting,
    research_wiki,
    snapshot,
    wiki_of,
    write_files,
)

PAGE = "entities/vardby"
TODAY = str(date.today())


def edit(old, new, page=PAGE):
    return lambda wiki: change_on_disk(wiki, page, old, new)


def add_line(line, page=PAGE):
    return edit("## See also", f"## Notes\n\n{line}\n\n## See also", page)


def copy_to(name, old="", new=""):
    return lambda wiki: write_files(wiki.root, {f"{name}.md": wiki.read(PAGE).text.replace(old, new)})


def cut(pattern, page=PAGE):
    return lambda wiki: wiki.path(page).write_text(re.sub(pattern, "", wiki.read(page).text), encoding="utf-8")


def steps(*faults):
    return lambda wiki: [fault(wiki) for fault in faults]


def contradict(wiki):
    add_contradictions(wiki, [Conflict("Lamp", quoting(wiki, "The lamp burned", PAGE), quoting(wiki, "a storm", PAGE))])


RESEARCH_FAULTS = {
    "broken_link": add_line("See [[nowhere]]."),
    "ambiguous_link": copy_to("concepts/vardby"),
    "link_case": add_line("See [[Marta-Lindqvist]]."),
    "few_links": cut(r"(?m)^- \[\[.*\n"),
    "orphan": copy_to("entities/alone", "Vardby", "Alone"),
    "not_in_index": cut(r"(?m)^- \[\[vardby.*\n", "index"),
    "index_drift": edit("## Entities\n\n", "## Entities\n\n- [[vardby]]\n", "index"),
    "missing_cross_link": steps(
        cut(r"(?m)^- \[\[marta.*\n"), add_line("- Marta Lindqvist came.\n- Marta Lindqvist went.")
    ),
    "missing_path": lambda wiki: (wiki.base / "queries").rmdir(),
    "missing_frontmatter": cut(r"type: entity\n"),
    "invalid_frontmatter": edit("type: entity", "type: [entity"),
    "invalid_field": edit(f"created: {TODAY}", "created: last spring"),
    "unknown_tag": edit("tags: [", "tags: [whaling, "),
    "missing_source_file": edit("sources: [", "sources: [raw/articles/lost.md, "),
    "empty_page": cut(r"(?s)## In.*"),
    "oversized_page": add_line("word " * 1300),
    "stale_page": edit(f"updated: {TODAY}", "updated: 2001-01-01"),
    "stale_candidate": copy_to("candidates/waiting", TODAY, "2001-01-01"),
    "duplicate_page": copy_to("entities/vardby-town"),
    "dead_citation": add_line("- It was windy. [L2][^0123abcd]"),
    "altered_quote": edit("Ships bound", "Whales bound"),
    "unmatched_quote": add_line('- "It was always sunny" [L1:pilots]'),
    "unused_source": lambda wiki: write_files(wiki.base, {"raw/articles/unread.md": "Nobody has read this."}),
    "unresolved_contradictions": contradict,
}
PERSONA_FAULTS = {
    "source_gone": add_line('- "I keep 0 bees" [L1:old-diary]', "voice"),
    "low_evidence": cut(r'(?m)^- "I keep 2 .*\n', "identity"),
    "low_source_coverage": lambda wiki: add_source(open_dataset(), chat("Ada: later", conversation="b"), "later"),
    "empty_changelog": cut(r"(?m)^\| \d.*\n", "_changelog"),
    "flagged_text": add_line("- Write to ben@example.org", "voice"),
    "altered_quote": lambda w: add_line(f'- "Write to" [L1:chat][^{message_with(w, "Write to").id[:8]}]', "voice")(w),
    "orphan": lambda wiki: wiki.create("alone"),
    "empty_page": lambda wiki: build(wiki, []),
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return research_wiki(tmp_path_factory.mktemp("sound"), LIGHTHOUSE, PILOTS, FERRY).base


@pytest.fixture
def research(sound, tmp_path):
    return open_wiki(shutil.copytree(sound, tmp_path / "coast"))


@pytest.fixture
def persona():
    said = [f"I keep {number} bees" for number in range(2 * len(PERSONA.core_pages))]
    with wiki_of(make_dataset(chat(*(f"Ada: {text}" for text in said), "Ben: Write to ben@example.org"))) as wiki:
        build(wiki, [quoting(wiki, text, list(PERSONA.core_pages)[n // 2]) for n, text in enumerate(said)])
        yield wiki


def test_every_rule_has_a_planted_fault():
    in_test_vault = {"broken_anchor", "unreadable_note"}
    assert {rule.name for rule in rules(LAYOUT_A) if rule.check} == set(RESEARCH_FAULTS)
    assert {rule.name for rule in rules() if rule.check} == {*RESEARCH_FAULTS, *PERSONA_FAULTS, *in_test_vault}
    assert len(likeness("lint", "--rules", "--json").json["rules"]) == len(rules())


@pytest.mark.parametrize("rule", RESEARCH_FAULTS)
def test_a_fault_in_a_research_wiki_is_reported(research, rule):
    assert lint(research).findings == []
    RESEARCH_FAULTS[rule](research)
    assert rule in {finding.type for finding in lint(open_wiki(research.base)).findings}


@pytest.mark.parametrize("rule", PERSONA_FAULTS)
def test_a_fault_in_a_personas_wiki_is_reported(persona, rule):
    assert lint(persona).findings == []
    PERSONA_FAULTS[rule](persona)
    findings = lint(persona).findings
    assert rule in {finding.type for finding in findings}
    assert "ben@" not in str(findings)


def test_a_mark_made_by_hand_is_reported_beside_a_resolved_contradiction(research):
    contradict(research)
    likeness("wiki", "resolve", "lamp", "--wiki", research.base)
    assert lint(research).findings == []
    [ferry] = [name for name in research.pages() if "ferry" in name]
    edit("type: summary", "type: summary\ncontradictions: [vardby]", ferry)(research)
    assert [(found.type, found.page) for found in lint(research).findings] == [("unresolved_contradictions", ferry)]


def test_the_json_and_the_exit_codes_are_those_of_persona_knowledge(persona):
    report = likeness("lint", "--strict", "--json").json
    assert (report["slug"], report["wiki_pages"], report["content_pages"]) == ("ada", 11, 7)
    assert report["evidence"]["identity"] == {"L1": 2, "L2": 0, "L3": 0, "L4": 0}
    assert report["source_coverage"] == {"total_sources": 1, "referenced": 1, "unreferenced": [], "gap_pct": 0}
    PERSONA_FAULTS["low_evidence"](persona)
    assert [found["type"] for found in likeness("lint", "--json").json["warnings"]] == ["low_evidence"]
    likeness("lint", "--strict", code=1)
    add_line("See [[bees]], [[Values]] and [[../outside]].", "voice")(persona)
    issue = likeness("lint", "--json", code=1).json["issues"][0]
    assert (issue["type"], issue["page"]) == ("broken_link", "voice")
    assert "[[bees]]" in persona.read("voice").lines[issue["line"] - 1]
    fixed = likeness("lint", "--fix-links", "--json", code=1).json
    assert (fixed["fixed"], len(fixed["issues"])) == (["voice", "bees"], 1)
    assert "[[bees]], [[values]]" in persona.read("voice").text


def test_lint_writes_its_log_only_when_asked(research):
    RESEARCH_FAULTS["stale_page"](research)
    before = snapshot(research.base)
    likeness("lint", "--wiki", research.base)
    assert snapshot(research.base) == before
    likeness("lint", "--wiki", research.base, "--log")
    assert "lint | 1 issue found\n\n- stale_page: 1" in research.read(f"log/{date.today():%Y%m%d}").text


def test_a_model_suggests_and_its_pointers_are_checked(persona, monkeypatch):
    add_line("- Write to ben@example.org", "timeline")(persona)
    reply = {
        "outdated": [{"first": 1, "second": 2}, {"first": 4, "second": 3}, {"first": 1, "second": 99}],
        "contradictions": [{"first": 5, "second": 6}],
        "subjects": ["bees", "wasps"],
        "gaps": ["Nothing on honey."],
        "questions": ["Why bees?"],
    }
    with ModelServer(lambda request: reply) as server:
        server.use(monkeypatch)
        found = likeness("lint", "--json").json["suggestions"]
    kinds = ["outdated_claim", "possible_contradiction", "missing_page", "gap", "question"]
    assert [finding["type"] for finding in found] == kinds
    assert set(kinds) == {rule.name for rule in rules() if not rule.check}
    assert (found[0]["page"], found[0]["line"]) == ("overview", persona.claims()[0].line)
    assert "[EMAIL]" in server.sent
    assert "ben@" not in server.sent
