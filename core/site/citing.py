"""A page's citations: where each is from, and the words that support its claim."""

import re
from collections.abc import Sequence

from likeness.core.base.text import one_line
from likeness.core.graph.aliases import UsualNames
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join
from likeness.core.privacy.standalone import paragraph_id
from likeness.core.site.contents import NOTHING, Note
from likeness.core.site.naming import speaker_of
from likeness.core.site.places import Places
from likeness.core.site.preparing import Prepared
from likeness.core.site.reservations import Reservations
from likeness.core.wiki import markup
from likeness.core.wiki.claims import Claim, cited_message
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.wiki import Wiki

REPLACED = compose("An earlier version of a note.")


class Citations:
    """Of a message that tells something private, it shows no word that the claim does not have."""

    def __init__(
        self, wiki: Wiki, places: Places, persona: Cleared = NOTHING, reservations: Reservations | None = None
    ) -> None:
        self._wiki, self._places, self._persona, self._reservations = wiki, places, persona, reservations
        self._names = UsualNames(wiki.evidence) if isinstance(wiki.evidence, Catalog) else None

    def of(self, prepared: Prepared, claims: Sequence[Claim]) -> dict[int, Note]:
        """By number, those that open a message or a paragraph."""
        claim_on = {line: claim for claim in claims for line in range(claim.line, claim.last_line + 1)}
        notes = {}
        for line, source in enumerate(prepared.page.lines, 1):
            for number, label in prepared.notes_in(source).items():
                if message := cited_message(self._wiki, label):
                    claim = claim_on.get(line)
                    said = markup.plain(prepared.source_of(claim.line, claim.last_line) if claim else source)
                    notes[number] = self._note(number, message)
                    notes[number].quotes = self._support(said, claim, message)
                elif self._wiki.layout.is_persona and markup.MESSAGE_LABEL.fullmatch(label):
                    notes[number] = Note(number, REPLACED)
        return notes

    def _support(self, said: str, claim: Claim | None, message: ClearedMessage) -> list[Cleared]:
        recorded = (cited.quote for cited in (claim.citations if claim else ()) if cited.id == message.id)
        quote = one_line(next(recorded, "") or nearest_sentence(said, message.content))
        if self._reservations and self._reservations.is_private(message, quote) and quote not in said:
            quote = shared_words(said, quote)
        return [self._places.clear(quote)] if quote else []

    def _note(self, number: int, message: ClearedMessage) -> Note:
        places = self._places
        if not isinstance(self._wiki, ResearchWiki):
            speaker = places.clear(
                one_line(speaker_of(self._names.on(message) if self._names else message, self._persona))
            )
            return Note(number, join(", ", filter(None, (places.clear_name(message.source), message.when, speaker))))
        paragraph, home, raws = int(message.metadata["paragraph"]), self._wiki.raw.dataset, self._wiki.raw.texts
        paths = [message.source_file] if message.source_file in raws else raws  # Unless it is masked.
        path = next(path for path in paths if paragraph_id(home, path, paragraph) == message.id)
        place = places.sources.get(path)
        title = place.title if place else places.title_of(raws[path].page)
        text = compose("{title}, paragraph {paragraph}", title=title, paragraph=paragraph)
        return Note(number, text, address=f"{place.address}#p{paragraph}" if place else "")


def nearest_sentence(claim: str, message: str) -> str:
    """For a citation that names no words. Empty if there are several and none has a word of the claim."""
    wanted, own = terms(claim), sentences(message)
    best = max(own, key=lambda sentence: len(wanted & terms(sentence)), default="")
    return best if len(own) == 1 or wanted & terms(best) else ""


def shared_words(claim: str, quote: str) -> str:
    """The words of the quote that the claim has too, with `…` for the rest."""
    wanted = terms(claim)
    kept = (word if (own := terms(word)) and own <= wanted else "…" for word in quote.split())
    shown = re.sub(r"…(?: …)+", "…", " ".join(kept))
    return "" if shown == "…" else shown
