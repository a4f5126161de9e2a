"""A wiki file from before an erasure comes back, from a backup or a sync tool. Nothing erased leaves with it."""

import re
import shutil

import pytest

from likeness.core.base.progress import finish
from likeness.core.export.formats import FORMATS
from likeness.core.export.knowledge import read_knowledge
from likeness.core.export.options import ExportOptions
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.privacy.past_erasures import erasures_path
from likeness.core.site.contents import SiteOptions
from likeness.core.site.publishing import publish
from likeness.core.wiki.outgoing import SharedWiki, outgoing
from likeness.core.wiki.wiki import persona_wiki
from support.agents import in_process
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.exports import everything_in, export
from support.topics import judge

SAID = (
    "Ada: I work at Harbour Maps as a cartographer, mostly on coastal charts",
    "Ada: My sister Zebedee lives in Leeds and teaches the cello to small children",
    "Ada: I adopted a greyhound called Quixote last week and she sleeps in the bath",
    "Ada: My favourite book is Middlemarch, so write to ada@example.org about it",
    "Ada: I believe in long walks along Wuthering Ridge and in turning up on time",
    "Ada: I was diagnosed with diabetes last year and I take insulin every day.",
)
ERASED = ("zebedee", "cello", "quixote", "greyhound", "middlemarch", "wuthering", "ada@", "marzipan")
OWN_PAGE = """---
tags: [zebedee]
summary: All about Zebedee
---
# Zebedee and I

- I ring **Zeb**edee on Sundays.
- I taught ZEBEDEE to sail.
- I adopted a greyhound called Quixote last week and she sleeps in the bath
- A teacher of the cello, she says.[^{label}]
- I hum while I draw.
"""


def message_holding(dataset, words):
    with Catalog(dataset) as catalog:
        return next(message.id for message in catalog.messages() if words in message.content)


def erased_after_a_backup(backup):
    """Each way of erasing: by text, by message, by paragraph, by dropping and by masking."""
    dataset = make_dataset(chat(*SAID))
    text = "I sort every decision into small and large before I answer.\n\nI love marzipan more than any other sweet."
    add_source(dataset, [note(text)], "notes")
    likeness("wiki", "build")
    own = OWN_PAGE.format(label=message_holding(dataset, "Zebedee")[:8])
    (dataset.wiki / "zebedee-and-i.md").write_text(own, encoding="utf-8")
    shutil.copytree(dataset.wiki, backup)
    # `forget` leaves the user's own words standing, so here the paraphrase is in the older file alone.
    (dataset.wiki / "zebedee-and-i.md").write_text(re.sub("- A teacher.*\n", "", own), encoding="utf-8")
    assert [word for word in ERASED if word not in everything_in(backup).lower()] == ["ada@"]
    likeness("forget", "--text", "Zebedee", "--yes")
    likeness("forget", "--text", "marzipan", "--yes")
    likeness("forget", "--message", message_holding(dataset, "Quixote"), "--yes")
    likeness("pii", "rule", "--word", "Wuthering Ridge", "--yes")
    likeness("pii", "decide", "drop", "--kind", "email", "--yes")
    return dataset


def put_beside(backup, wiki):
    for page in backup.rglob("*.md"):
        if ".likeness" not in page.parts:
            copy = (wiki / page.relative_to(backup)).with_stem(f"{page.stem} (Ada's conflicted copy 2024-06-01)")
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(page, copy)
    shutil.copy(backup / "private.md", wiki / "private 2.md")


def restore_pages(backup, wiki):
    shutil.copytree(backup, wiki, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".likeness"))


def restore_all(backup, wiki):
    shutil.copytree(backup, wiki, dirs_exist_ok=True)


def erased_in(text, more=()):
    return [text[max(0, m.start() - 50) : m.end() + 50] for m in re.finditer("|".join([*ERASED, *more]), text.lower())]


def test_the_site_and_every_export_withhold_it_even_before_the_wiki_is_scrubbed_again(tmp_path):
    """No command runs here, so nothing scrubs the files first, as when another process holds the lock."""
    dataset, site = erased_after_a_backup(backup := tmp_path / "backup"), tmp_path / "site"
    for bring_back in (put_beside, restore_pages, restore_all):
        bring_back(backup, dataset.wiki)
        with OutgoingCatalog(judge(dataset)) as catalog:
            report = finish(publish(SharedWiki(catalog), site, SiteOptions(offline=True)))
            answers = read_knowledge(catalog, ExportOptions()).answers
        known = " ".join(f"{answer.said} {answer.fact.all_text()}" for answer in answers)
        assert erased_in(everything_in(site), ["diabetes"]) == erased_in(known) == []
        assert report.notes[0].startswith("Withheld")
        assert all(kept in text for kept in ("Harbour Maps", "I hum while") for text in (everything_in(site), known))
    for name in FORMATS:
        exported = everything_in(export(dataset, format=name).path)
        assert (name, erased_in(exported)) == (name, [])
        assert "Harbour Maps" in exported
    assert erased_in(everything_in(dataset.wiki)), "The files were scrubbed, so the gate was not put to the test."


def test_an_agent_and_the_site_command_get_none_of_it(tmp_path):
    dataset = erased_after_a_backup(backup := tmp_path / "backup")
    with in_process(dataset) as agent:
        for bring_back in (put_beside, restore_all):
            bring_back(backup, dataset.wiki)
            pages = [page["page"] for page in agent.call("list_pages", include_candidates=True)["pages"]]
            assert not [page for page in pages if "copy" in page or page == "private 2"]
            for page in (*pages, "_changelog", "_evidence"):
                agent.call("read_page", page=page, include_candidates=True)
            agent.call("wake_up")
            agent.call("lint")
            agent.call("search", query="sister, dog, book, walks and sweets", limit=50)
            agent.call("ask", question="Who is her sister?")
    put_beside(backup, dataset.wiki)
    likeness("site", "--output", tmp_path / "site", "--offline")
    assert erased_in(agent.heard) == erased_in(everything_in(tmp_path / "site"), ["diabetes"]) == []
    assert "Harbour Maps" in agent.heard


@pytest.mark.parametrize(
    ("line", "is_shown"),
    [
        ('- "I work at Harbour Maps" [L1:chat][^{chat}]', True),
        ('- "I wrok at Harbour Maps" [L1:chat][^{chat}]', True),
        ('- "write to ada@example.org about it" [L1:chat][^{masked}]', True),
        ('- "write to Orla about it" [L1:chat][^{masked}]', False),
        ('- "I sort every decision" [L1:notes][^{note}]', True),
        ('- "A paragraph that has gone" [L1:notes][^{note}]', False),
        ("- A paraphrase of two messages [L2][^{chat}][^0123abcd]", False),
        ("A wrapped paragraph that\nrests on what has gone [^0123abcd]", False),
        ("### A heading\n\n- Its only line [^0123abcd]", False),
        ("- [[people/someone-who-has-gone]]", False),
        ("[^0123abcd]: chat, 2024-03-14 08:05, Orla", False),
    ],
)
def test_with_no_record_of_the_erasure_a_line_is_judged_by_what_it_cites(line, is_shown):
    """An earlier release kept no such record."""
    dataset = make_dataset([*chat(*SAID), note("I sort every decision into small and large.")])
    cited = {"chat": "Harbour", "masked": "Middlemarch", "note": "decision"}
    line = line.format(**{name: message_holding(dataset, words)[:8] for name, words in cited.items()})
    with Catalog(dataset) as catalog:
        persona_wiki(catalog).save("values", f"# Values\n\n- I hum.\n\n{line}\n")
        shown = outgoing(persona_wiki(catalog)).read("values").text
    assert not erasures_path(dataset).exists()
    assert shown.split() == ["#", "Values", "-", "I", "hum.", *line.split() * is_shown]
