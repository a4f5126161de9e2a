"""Build sites in tests, and read them back. No library is fetched."""

import json
import re
from html import unescape
from html.parser import HTMLParser

from support.command import likeness
from support.graphs import ME, add_told, says, tie, told_dataset
from support.topics import judge
from support.wikis import snapshot, write_files

PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63646060f80f00010501010f4bd3c20000000049454e44ae426082"
)
MARKUP = r"I like _under_, __two__, *x*, `y`, ~~a~~ ==b== $c$ <i> &amp; [d](e) [[f]] \. http://g.example/h_~ ^i"
TWINS = "my sister Inés teaches the cello and my brother Tom builds boats"
EARLIER = (
    says("Ada: I live in Leeds, above a bakery", tie(ME, "lives_in", "Leeds"), kind="home"),
    says("Ada: I bind books at Marlow Press", tie(ME, "works_at", "Marlow Press"), kind="work"),
    says("Ada: my boss Gwen is a saint", tie("Gwen", "boss")),
    says(f"Ada: {TWINS}", tie("Inés", "sister"), tie("Tom", "brother")),
    says("Ada: I swim in cold lakes", kind="interest", names=({"text": "swim", "type": "interest"},)),
    says(f"Ada: {MARKUP}", kind="taste"),
)
HEARSAY = says("Be\x1bn\u202e: say hello to your friend Zoë from me", tie("Zoë", "friend"))
CHANGE = {"day": "2024-10-05", "is_change": True}
MOVE = says("Ada: keys in hand, I live in Hexham", tie(ME, "lives_in", "Hexham", phase="begins"), kind="home", **CHANGE)
NEW_JOB = says("Ada: first day at Ferrow", tie(ME, "works_at", "Ferrow", phase="begins"), kind="work", **CHANGE)


def portrait(*rows, name="Ada Quill", kept=()):
    """A dataset whose wiki is built from these lines and their facts. No model is loaded."""
    dataset = told_dataset(*rows, name=name, shelf="selected")
    judge(add_told(dataset, *kept, label="ben") if kept else dataset)
    likeness("wiki", "build")
    return dataset


def go_on(dataset, *rows, **topics):
    judge(add_told(dataset, *rows, shelf="selected"), **topics)
    likeness("wiki", "build")


def persona_site(folder, *options):
    likeness("site", "--output", folder / "site", *options)
    return folder / "site"


def wiki_with(folder, files):
    """A research wiki of the first layout, as someone might write it by hand."""
    return write_files(folder / "notes", {"SCHEMA.md": "# Schema\n", "index.md": "# Index\n"} | files)


def published(wiki, *options):
    output = wiki.parent / "out"
    likeness("site", "--wiki", wiki, "--output", output, "--offline", *options)
    return output


def text_of(site, address):
    return (site / address).read_text(encoding="utf-8-sig")


def record_of(site, stem):
    return json.loads(text_of(site, f"{stem}.json"))


def holding(site, words):
    """The files that have these words in their name or their text, in any case."""
    wanted = words.lower().encode()
    return [name for name, data in snapshot(site).items() if wanted in name.encode() or wanted in data.lower()]


def elements(html):
    """Each tag, with its attributes."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def article(site, stem):
    return text_of(site, f"{stem}.html").partition('<article dir="auto">')[2].partition("</article>")[0].strip()


def words_of(site, address):
    """The text of a page's main part, without its footer."""
    main = text_of(site, address).partition("<main")[2].partition(">")[2].partition("<footer")[0]
    return " ".join(unescape(re.sub("<[^>]*>", "", main)).split())
