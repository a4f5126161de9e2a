"""The archive of an X (Twitter) account: posts and direct messages."""

import re
from collections.abc import Iterator
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any
from xml.sax.saxutils import unescape

from likeness.core.base.message import OWNER
from likeness.core.language.words import words
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import at, list_at, load, text_at, values, walk
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import REACTION, SYSTEM, Companion, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.times import iso, timestamp

SECTION = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+\s*=")
POSTS = frozenset({"tweets", "tweet", "community_tweet"})
DIRECT = frozenset({"direct_messages", "direct_message", "direct_messages_group", "direct_message_group"})
TWEET_FILE = re.compile(r"tweets?(?:-part\d+)?\.js")
NOTES = "note-tweet.js"
CHAT_ID, CHAT_EVENT = "item.dmConversation.conversationId", "item.dmConversation.messages.item"
NOT_OPENING_WORDS = re.compile(r"^(?:@\w+\s+)+|https?://\S+|\S*…")
SAME_MOMENT_SECONDS = 120


def _section(file: ExportFile) -> str:
    return found[1] if (found := SECTION.match(file.head)) else ""


def recognises(file: ExportFile) -> bool:
    return _section(file) in {*POSTS, *DIRECT, "note_tweet"}


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if file.trail[-1] == "data":
        yield from (Companion(file.beside(name)) for name in (".", "../assets"))
    if _section(file) in DIRECT:
        yield from _direct_messages(file)
        return
    source = file if _section(file) == "note_tweet" else file.neighbour(NOTES)
    notes = file.export.once(("x notes", source and source.name), lambda: _notes(source))
    if file is not source:
        yield from (_post(at(item, "tweet") or item, notes) for item in values(file, "item", script=True))
    parts = [f for f in file.export.files.values() if f.folder == file.folder and TWEET_FILE.fullmatch(f.basename)]
    if source and source.name in file.export.files and file is (parts or [source])[-1]:
        yield from notes  # Those that no post has claimed.


def _own(text: str, time: str | None) -> Entry:
    return Entry(OWNER, text, time, "x-posts", "Posts on X", owner=True, source_type="twitter")


def _notes(file: ExportFile | None) -> list[Entry]:
    notes = [at(item, "noteTweet") for item in list_at(load(file, script=True))]
    texts = [_linked(text_at(note, "core", "text"), list_at(note, "core", "urls")) for note in notes]
    return [_own(text, timestamp(at(note, "createdAt"))) for note, text in zip(notes, texts, strict=True)]


def _post(tweet: Any, notes: list[Entry]) -> Item:
    text, number = text_at(tweet, "full_text") or text_at(tweet, "text"), text_at(tweet, "id_str")
    if text.startswith("RT @"):
        return Skip("retweet")
    versions = list_at(tweet, "edit_info", "initial", "editTweetIds")
    versions = versions or list_at(tweet, "edit_info", "edit", "editControlInitial", "editTweetIds")
    if number in versions[:-1]:
        return Skip("earlier version of an edited post")
    for medium in list_at(tweet, "entities", "media") + list_at(tweet, "extended_entities", "media"):
        text = text.replace(text_at(medium, "url"), "")
    post = _own(_linked(text, list_at(tweet, "entities", "urls")), _time(text_at(tweet, "created_at")))
    if "…" in text and (note := next((note for note in notes if _is_whole_of(note, post)), None)):
        notes.remove(note)
        post.text = note.text
    post.metadata = {"is_reply": True} if at(tweet, "in_reply_to_status_id_str") else None
    return post


def _is_whole_of(note: Entry, post: Entry) -> bool:
    if not note.time or not post.time:
        return False
    gap = datetime.fromisoformat(note.time[:19]) - datetime.fromisoformat(post.time[:19])
    if abs(gap.total_seconds()) > SAME_MOMENT_SECONDS:
        return False
    short, long = (
        "".join(words(NOT_OPENING_WORDS.sub("", text))) for text in (post.text.replace("…", " …"), note.text)
    )
    return long.startswith(short[:30])


def _linked(text: str, links: list[Any]) -> str:
    text = unescape(text)
    for link in links:
        short = text_at(link, "url") or text_at(link, "shortUrl")
        long = text_at(link, "expanded_url") or text_at(link, "expandedUrl") or text_at(link, "expanded")
        if short and long:
            text = re.sub(
                rf"{re.escape(short)}(?![A-Za-z0-9])",
                "" if "/messages/media/" in long else long.replace("\\", "%5C"),
                text,
            )
    return text


def _time(text: str) -> str | None:
    try:
        return iso(parsedate_to_datetime(text))
    except ValueError:
        return timestamp(text)


def _direct_messages(file: ExportFile) -> Iterator[Item]:
    account = text_at(load(file.neighbour("account.js"), script=True), 0, "account", "accountId") or _in_every_chat(
        file
    )
    chat = ""
    for path, value in walk(file, {CHAT_ID, CHAT_EVENT}, script=True):
        if path == CHAT_ID:
            chat = text_at(value)
        elif message := at(value, "messageCreate"):
            sender = text_at(message, "senderId")
            yield Entry(
                speaker=OWNER if sender and sender == account else sender,
                text=_linked(text_at(message, "text"), list_at(message, "urls")),
                time=timestamp(at(message, "createdAt")),
                conversation=conversation_id("x", chat),
                title="Direct messages",
                owner=sender == account if account else None,
                source_type="twitter-dm",
            )
        else:
            yield Skip(REACTION if at(value, "reactionCreate") else SYSTEM)


def _in_every_chat(file: ExportFile) -> str:
    """A chat's id joins the ids of its two members, so without `account.js` two chats still show the owner."""
    chats = [set(text_at(chat).split("-")) for chat in values(file, CHAT_ID, script=True) if "-" in text_at(chat)]
    shared = set.intersection(*chats) if chats else set()
    return shared.pop() if len(shared) == 1 else ""


reader = Reader(name="x", recognises=recognises, read=read, family="social")
