"""Helpers for tests of either kind of wiki."""

from contextlib import contextmanager

from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.research.adding import commit, read_source
from likeness.core.research.material import pasted
from likeness.core.research.scaffold import new_wiki
from likeness.core.research.storing import stage
from likeness.core.wiki.changes import Proposal, apply, plan
from likeness.core.wiki.claims import cite
from likeness.core.wiki.research_wiki import open_wiki
from likeness.core.wiki.wiki import persona_wiki


@contextmanager
def wiki_of(dataset):
    with Catalog(dataset) as catalog:
        yield persona_wiki(catalog)


def message_with(wiki, words):
    return next(message for message in wiki.evidence.messages() if words in message.content)


def quoting(wiki, words, page="identity", **others):
    """A proposal that quotes these words from the message that holds them."""
    return Proposal(page=page, citations=[cite(message_with(wiki, words), words)], **others)


def build(wiki, proposals, **others):
    """As a build does: whatever it no longer proposes is retired."""
    return apply(wiki, plan(wiki, proposals, retire=lambda claim: True, pages=others.pop("pages", ())), **others)


def snapshot(folder, *, hidden=True):
    """Every file's bytes, by its path."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if hidden or ".likeness/" not in name}


def change_on_disk(wiki, page, old, new):
    """As another editor would."""
    data = wiki.path(page).read_bytes()
    assert old.encode() in data
    wiki.path(page).write_bytes(data.replace(old.encode(), new.encode()))


LIGHTHOUSE = """---
title: The Keeper of Skerry Light
---

Marta Lindqvist was the keeper of Skerry Light for thirty years, and she wrote down the weather every night.
The lamp burned whale oil until 1871, when the harbour board paid for a new lens from Paris.

In the winter of 1880 a storm took the roof, and Lindqvist kept the lamp burning under a sail for nine nights.
The town of Vardby gave Lindqvist a silver watch for it, which she never wore.

Ships bound for Vardby steered by the lamp, because the channel moved with every spring tide.
The pilots of Vardby said that Lindqvist knew the channel better than the charts did.
Nobody in Vardby remembers a wreck in her time, although there were four in the decade before.
"""
PILOTS = """---
title: Pilots of the Sound
---

The pilots of Vardby formed a guild in 1862, and fixed one price for bringing a ship through the sound.
Every pilot boat carried a red stripe on its sail, so that a captain could tell it from a fishing boat.

A pilot boat was rowed by four men in a calm, and the guild paid their widows if it was lost.
The last pilot boat was sold in 1931, when the state took over the service at Vardby.
Old pilots still told stories about Lindqvist, who signalled to them with a hand lantern.
"""
FERRY = """The ferry across the sound began as a single barge that was hauled along a chain by two horses.

It carried cattle in the morning and people in the afternoon, and the fare was the same for both.
"""


def research_wiki(folder, *texts):
    """A new wiki in a vault of its own, with these sources added one at a time."""
    wiki = new_wiki(folder / "vault" / "coast", "The coast and its people")
    for text in texts:
        add_text(wiki.base, text)
    return open_wiki(wiki.base)


def add_text(base, text, model=None, **options):
    wiki = open_wiki(base)
    return commit(wiki, finish(read_source(wiki, stage(wiki, pasted(text)), model, **options)))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
