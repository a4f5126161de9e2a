import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from likeness.core.base.text import one_line
from likeness.core.wiki import markup
from likeness.core.wiki.changes import Proposal
from likeness.core.wiki.claims import Citation, cite, claim_line, claim_lines, quote_span
from likeness.core.wiki.page import Page
from support.command import likeness
from support.datasets import chat, make_dataset, note
from support.wikis import build, message_with, quoting, wiki_of

PIECES = [*"\\`*[]<>$~|#^&=%:\"'!().-+ ", "[[x]]", "[^a]", "[L1]", "[EMAIL]", "<b>", "&amp;", "](u)", "word", "1.", "é"]
tricky = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


def test_a_claim_is_written_as_the_design_shows():
    dataset = make_dataset(chat("Ada: Big news, I start at Harbour Maps in April"), label="whatsapp-2024")
    with wiki_of(dataset) as wiki:
        build(wiki, [quoting(wiki, "I start at Harbour Maps in April", text="Works as a cartographer")])
        message, lines = message_with(wiki, "Harbour"), wiki.read("identity").lines
    label = message.id[:8]
    assert f'- Works as a cartographer: "I start at Harbour Maps in April" [L1:whatsapp-2024][^{label}]' in lines
    assert f"[^{label}]: whatsapp-2024, 2024-03-14 08:00, Ada" in lines
    [claim] = likeness("wiki", "claims", "--json").json["claims"]
    assert claim["text"] == 'Works as a cartographer: "I start at Harbour Maps in April"'
    assert (claim["page"], claim["level"], claim["author"], claim["status"]) == ("identity", "L1", "rule", "unreviewed")
    cited = claim["citations"][0]
    assert (cited["id"], cited["timestamp"]) == (message.id, "2024-03-14T08:00:00")
    assert cited["quote"] == "I start at Harbour Maps in April"


def test_an_undated_citation_has_an_empty_timestamp():
    with wiki_of(make_dataset([note("I keep bees.", date=None)])) as wiki:
        build(wiki, [quoting(wiki, "I keep bees.")])
    assert likeness("wiki", "claims", "--json").json["claims"][0]["citations"][0]["timestamp"] == ""


def test_a_link_in_a_table_reads_as_its_label():
    assert markup.plain(r"| [[Rye\|the loaf]] | a \| b |") == "| the loaf | a | b |"


@given(lead=tricky, quote=tricky)
def test_text_that_looks_like_markup_stays_text(lead, quote):
    line = claim_line(f"{lead} x", quote, "L1", "chat", ["3fa9c2d1"], {}, "")
    said = f'{one_line(f"{lead} x")}: "{one_line(quote)}"'
    assert markup.tags_of(line) == ["L1"]
    assert markup.footnote_labels(line) == ["3fa9c2d1"]
    assert markup.quotes_of(line) == [one_line(quote)]
    assert markup.plain(line) == said
    assert not Page("page", line).links
    assert [found.source for found in claim_lines(Page("page", f"{line}\n{line}"))] == [line, line]
    rendered = MarkdownIt().enable("strikethrough").render(line)
    assert set(re.findall(r"<(\w+)", rendered)) == {"ul", "li"}


def test_proposals_are_checked_against_their_messages():
    with wiki_of(make_dataset(chat("Ada: I keep bees", "Ben: I keep goats"))) as wiki:
        bees = message_with(wiki, "bees")
        report = build(
            wiki,
            [
                quoting(wiki, "I keep goats"),
                Proposal(page="identity", citations=[cite(bees, "I keep wasps")]),
                Proposal(page="identity", text="Keeps bees", level="L2", citations=[Citation("f" * 32)]),
                Proposal(page="identity", text="Keeps bees", citations=[cite(bees)]),
                quoting(wiki, "I keep bees", page="../outside"),
                quoting(wiki, "I keep bees", page="_schema"),
            ],
        )
        assert (report.added, report.refused.total(), report.withheld) == (0, 4, 2)
        assert wiki.claims() == []


def test_the_ledger_keeps_the_quote_behind_a_paraphrase_and_its_extras():
    with wiki_of(make_dataset(chat("Ada: I keep bees on the roof"))) as wiki:
        about = {"text": "Ada is a beekeeper.", "level": "L2", "author": "some/model", "extras": {"topic": "bees"}}
        build(wiki, [quoting(wiki, "I keep bees", **about)])
        [claim] = wiki.claims()
        assert "I keep bees" not in wiki.read("identity").text
    assert (claim.text, claim.author, claim.extras) == ("Ada is a beekeeper.", "some/model", {"topic": "bees"})
    assert claim.citations[0].quote == "I keep bees"


def test_the_users_lines_are_claims_too_and_pass_the_gate():
    text = """# Identity

> The scope.

## Content

Ada is **bold**: "I start in April" [L1:whatsapp-2024].
See [[values|what Ada values]] and [a site](https://example.org) [L3:inferred].
A paragraph that was wrapped
by hand.

1. Write to ada@example.org

```mermaid
graph TD
```

## Sources

- chat.jsonl: job [L1]
"""
    with wiki_of(make_dataset(chat("Ada: hello"))) as wiki:
        wiki.save("identity", text)
        claims = wiki.claims()
    assert [(claim.text, claim.level, claim.line) for claim in claims] == [
        ('Ada is bold: "I start in April".', "L1", 7),
        ("See what Ada values and a site.", "L3", 8),
        ("A paragraph that was wrapped by hand.", None, 9),
        ("Write to [EMAIL]", None, 12),
    ]
    assert {(claim.author, claim.status) for claim in claims} == {("user", "accepted")}
    assert (claims[0].statement, claims[0].quote) == ("Ada is bold", "I start in April")


@pytest.mark.parametrize(
    ("quote", "found"),
    [("keep  bees", True), ("I keep … roof", True), ("roof … I keep", False), ("I keep wasps", False), ("…", False)],
)
def test_a_quote_may_leave_words_out_but_not_change_them(quote, found):
    assert bool(quote_span(quote, "I keep\nbees on the roof")) == found


def test_only_the_start_of_a_line_is_kept_from_opening_a_list():
    assert markup.with_links("1. Loves the sea.", {"sea": "sea"}) == r"1\. Loves the [[sea]]."
