"""The tools that show what the pages rest on: a dataset's messages, or the paragraphs of raw files."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from likeness.core.agents.view import PART_CHARACTERS, Limit, Name, Offset, Part, Record, View, parts_of, share, window
from likeness.core.base.errors import NotFound
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases import wiki_citations

LONGEST_LISTED = 2_000


def list_sources(view: View, offset: Offset = 0, limit: Limit = 100) -> Record:
    """List what the wiki was made from: imports of chats and writings, or raw files."""
    sources, rest = window(view.wiki.evidence.sources(), offset, limit)
    records = [
        {
            "source": source.label,
            "file": source.file_name,
            "format": source.adapter,
            "passages": source.visible,
            "first_month": source.first_month or None,
            "last_month": source.last_month or None,
        }
        for source in sources
    ]
    return {"sources": records} | rest


def read_source(view: View, source: Name, offset: Offset = 0, limit: Limit = 50) -> Record:
    """Read the messages or paragraphs of one source, in order. Name it as list_sources does."""
    passages: list[Record] = []
    room, is_more = PART_CHARACTERS, False
    for message in islice(wiki_citations.read_source(view.wiki, source), offset, None):
        if is_more := len(passages) == limit or room <= 0:
            break
        passages.append(passage_record(view, message))
        room -= len(passages[-1]["text"])
    return {"passages": passages, "next_offset": offset + len(passages) if is_more else None}


def read_citation(
    view: View,
    id: Annotated[Name, Field(description="A citation's or a passage's id, or a footnote's label.")],
    context: Annotated[int, Field(ge=0, le=10, description="How many neighbours on either side.")] = 2,
    part: Part = 1,
) -> Record:
    """Open the message or paragraph that a citation points to, whole and among its neighbours."""
    if (found := wiki_citations.passage_in_context(view.wiki, id, context)) is None:
        raise NotFound("No passage has that id.", hint="Take one from search, ask or read_page.")
    before, message, after = found
    parts = parts_of(message.content)
    return passage_record(view, message) | {
        "text": message.content[share(len(message.content), part, parts)],
        "truncated": parts > 1,
        "part": part,
        "parts": parts,
        "before": [passage_record(view, other) for other in before],
        "after": [passage_record(view, other) for other in after],
    }


def passage_record(view: View, message: ClearedMessage, text: str | None = None) -> Record:
    """`text` is the piece of it to show; by default, its start."""
    text = message.content[:LONGEST_LISTED] if text is None else text
    return {
        "id": message.id,
        "text": text,
        "truncated": text != message.content,
        "speaker": message.speaker or None,
        "by_persona": view.is_persona and message.is_persona,
        "timestamp": message.timestamp,
        "source": message.source,
        "title": message.title or None,
    }
