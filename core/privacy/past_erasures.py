"""What has been erased, as keyed hashes. It gives away a file that comes back from a backup or a sync tool."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.library import slugify
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.losses import MOST_TEXTS, visible_nowhere
from likeness.core.privacy.palace import read_state

LABEL_SIZE = 8
"""As much of a message's id as a footnote has."""
MESSAGE_ID = re.compile(r"\b(?:[0-9a-f]{32}|[0-9a-f]{16}|[0-9a-f]{8})\b")
LETTER = r"[^\W_\u0e00-\u1dff\u2e80-\uffff]"
WORD = re.compile(rf"{LETTER}+|[^\x00-\x7f\s]")
"""In a script without spaces, each character counts as one."""
ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\+[nrt]|\\+(?=\W|_)")
GAP = re.compile(r"\s+|(?<=[^\s_-])[_-](?=[^\s_-])")


class Outline(NamedTuple):
    """A text that starts so many characters `before` its longest word."""

    before: int
    length: int
    digest: str
    inside_words: bool


class PastErasures(BaseModel):
    """`gone` and `masked` are the labels of messages. `texts` are filed under a short hash of their longest word.

    `inner_sizes` are the lengths of those words that were erased inside longer ones too.
    """

    count: int = 0
    gone: set[str] = set()
    masked: set[str] = set()
    texts: dict[str, set[Outline]] = {}
    inner_sizes: set[int] = set()


def erasures_path(dataset: Dataset) -> Path:
    return dataset.review / "erased.json"


def load_erasures(dataset: Dataset) -> PastErasures:
    return read_json(erasures_path(dataset), PastErasures)


def erasures_applied(catalog: Catalog) -> int:
    """The record's `count` as of the last update. A database that has been scrubbed of fewer is an older copy."""
    return int(read_state(catalog.database, "erasures") or 0)


def remember(catalog: Catalog, erasure: Erasure, *, is_new: bool = True) -> None:
    """Call it after the catalog has changed. Without `is_new`, it adds to the erasure that is under way."""
    dataset, past = catalog.dataset, load_erasures(catalog.dataset)
    visible = catalog.by_id(catalog.stored(erasure.message_ids))
    past.count += is_new
    past.masked |= {message_id[:LABEL_SIZE] for message_id in visible}
    past.gone |= {message_id[:LABEL_SIZE] for message_id in erasure.message_ids - visible.keys()}
    slugs = [slug for text in erasure.texts if len(text) < 60 and len(slug := slugify(text)) > 2]
    for text in {_plain(text).strip() for text in (*erasure.texts, *slugs)}:
        if word := max(WORD.finditer(text), key=lambda found: len(found[0]), default=None):
            outline = Outline(word.start(), len(text), _digest(dataset, text), erasure.inside_words)
            past.texts.setdefault(_word_key(dataset, word[0]), set()).add(outline)
            past.inner_sizes |= {len(word[0])} if erasure.inside_words else set()
    _save(dataset, past)


def recognise(catalog: Catalog, text: str, *, tidy: bool = False) -> Erasure:
    """The erased texts that stand in this one, and the messages that it cites and that are gone.

    What a message shows again, as after a decision to keep it, is no longer erased. `tidy` takes it off the record.
    """
    dataset, past = catalog.dataset, load_erasures(catalog.dataset)
    cited = {label for label in MESSAGE_ID.findall(text) if label[:LABEL_SIZE] in past.gone} if past.gone else set()
    gone = {label for label in cited if not catalog.starting_with(label)}
    found = dict(sorted(set(_found(dataset, past, text)), key=lambda pair: len(pair[0]))[:MOST_TEXTS])
    own = f"{dataset.slug} {dataset.manifest().name}" if found else ""
    texts = [text for text in visible_nowhere(catalog.database, found) if not Erasure(texts=(text,)).found_in(own)]
    shown = set(found.values()) - {found[text] for text in texts}
    if tidy and (shown or gone != cited):
        past.gone -= {label[:LABEL_SIZE] for label in cited - gone}
        _strike(dataset, past, shown)
    return Erasure(frozenset(gone), tuple(texts))


def allow_again(dataset: Dataset, text: str, before: str = "") -> None:
    """What is written in Likeness after an erasure is meant, and stays. What stood there `before` is not new."""
    past = load_erasures(dataset)
    now, earlier = ({outline for _, outline in _found(dataset, past, side)} for side in (text, before))
    if now - earlier:
        _strike(dataset, past, now - earlier)


def allow_names(dataset: Dataset, names: Iterable[str]) -> None:
    """A source that was removed and is imported again has its old label and file name, and they are meant."""
    past = load_erasures(dataset)
    digests = {_digest(dataset, _plain(name).strip()) for name in names}
    if back := {outline for filed in past.texts.values() for outline in filed if outline.digest in digests}:
        _strike(dataset, past, back)


def _found(dataset: Dataset, past: PastErasures, text: str) -> Iterator[tuple[str, Outline]]:
    """Each as whole words."""
    text = _plain(text) if past.texts else ""
    words = set(WORD.findall(text))
    words |= {word[n : n + size] for size in past.inner_sizes for word in words for n in range(len(word) - size + 1)}
    for word in words:
        outlines = past.texts.get(_word_key(dataset, word), ())
        for place in [hit.start() for hit in re.finditer(re.escape(word), text)] if outlines else ():
            for outline in outlines:
                start, end = place - outline.before, place - outline.before + outline.length
                if start >= 0 and _digest(dataset, text[start:end]) == outline.digest:
                    whole = _whole_words(text, start, end)
                    if outline.inside_words or len(whole) == outline.length:
                        yield whole, outline


def _whole_words(text: str, start: int, end: int) -> str:
    joined = re.compile(f"{LETTER}{{2}}")
    while start and joined.match(text, start - 1):
        start -= 1
    while joined.match(text, end - 1):
        end += 1
    return text[start:end]


def _plain(text: str) -> str:
    """One form for all the spellings that an `Erasure` matches."""

    def unescaped(found: re.Match[str]) -> str:
        return str(json.loads(f'"{found[0]}"')) if "u" in found[0] else " " * found[0][-1].isalpha()

    return GAP.sub(" ", ESCAPE.sub(unescaped, text).replace("İ", "i").replace("’", "'").lower())


def _digest(dataset: Dataset, text: str) -> str:
    return dataset.keyed_hash("erased", text)[:16]


def _word_key(dataset: Dataset, word: str) -> str:
    """So short that a great many words share it."""
    return dataset.keyed_hash("erased word", word)[:4]


def _strike(dataset: Dataset, past: PastErasures, outlines: Collection[Outline]) -> None:
    past.texts = {key: left for key, filed in past.texts.items() if (left := filed.difference(outlines))}
    _save(dataset, past)


def _save(dataset: Dataset, past: PastErasures) -> None:
    save_listed(dataset, erasures_path(dataset), past)
