"""A scripted strong model, which answers the read, check, consolidate and write prompts from tables.

    server.respond = StrongModel([fact("cold lakes", "Ada swims in cold lakes.", "interest")])
    report = build_with(dataset, server)  # Or `server.use(monkeypatch, model_size="large")` for the command line.

Lines and facts are named by some of their words, never by number. A row whose words are not in a prompt is left out.
"""

import re
from dataclasses import dataclass, field

from likeness.core.base.progress import finish
from likeness.core.llm.model import Budget, open_model
from likeness.core.wiki.build.builder import build_wiki

STEPS = {"WrittenFacts": "read", "Checked": "check", "Consolidated": "consolidate", "Portrait": "write"}


def fact(source, text, kind="self", *names, **fields):
    """`source` is words of the line that it cites, or a list of such. `fields` are those of `WrittenFact`."""
    sources = [source] if isinstance(source, str) else source
    return {"sources": sources, "text": text, "kind": kind, "names": list(names), "quote": sources[0]} | fields


def named(name, type="person", relation="", **fields):
    return {"name": name, "type": type, "relation": relation} | fields


def written(text, *sources, **fields):
    """A merged fact or a sentence, made from the facts that hold these words. `ended_by` is words too."""
    return {"sources": sources, "text": text} | fields


def disclosure(topic, about, *sources):
    return {"sources": sources, "topic": topic, "about": about}


@dataclass
class StrongModel:
    """The check passes every claim but those with words in `refuses`. `repairs` gives new text by words of the old."""

    facts: list = field(default_factory=list)
    others: list = field(default_factory=list)
    disclosures: list = field(default_factory=list)
    merges: list = field(default_factory=list)
    contradictions: list = field(default_factory=list)
    overview: list = field(default_factory=list)
    pages: list = field(default_factory=list)
    refuses: list = field(default_factory=list)
    repairs: dict = field(default_factory=dict)

    def __call__(self, request):
        return self.reply(request.schema["title"], request.material) if request.schema else "{}"

    def reply(self, title, material):
        """`title` is that of the reply's schema. Other prompts get an empty object."""
        return getattr(self, f"_{STEPS[title]}")(material) if title in STEPS else {}

    def _read(self, material):
        return {name: _rows(getattr(self, name), material, "lines") for name in ("disclosures", "others", "facts")}

    def _check(self, material):
        claims = {int(number): text for number, text in re.findall(r"(?m)^Claim (\d+) \(.*?\): (.*)", material)}
        repairs = {n: new for n, text in claims.items() for old, new in self.repairs.items() if old in text}
        failing = [*self.refuses, *self.repairs]
        return {
            "supported": [n for n, text in claims.items() if not any(words in text for words in failing)],
            "repairs": [{"claim": n, "text": text} for n, text in repairs.items()],
        }

    def _consolidate(self, material):
        merged = _rows(self.merges, material, "from")
        return {
            "facts": [row | {"ended_by": _number(row.get("ended_by"), material)} for row in merged],
            "contradictions": [[_number(words, material) for words in pair] for pair in self.contradictions],
        }

    def _write(self, material):
        return {"overview": _rows(self.overview, material, "facts"), "pages": _rows(self.pages, material, "facts")}


def steps(server):
    """The name of each step that was asked for, in order."""
    return [STEPS.get(request.schema["title"], "other") if request.schema else "say" for request in server.requests]


def build_with(dataset, server, size="large", *, max_calls=None, max_cost=None, reread=False, yes=False, **settings):
    settings = server.settings(model_size=size, **settings)
    model = open_model(settings, dataset, Budget(max_cost, max_calls))
    return finish(build_wiki(dataset, settings, model, reread=reread, yes=yes))


def _rows(table, material, key):
    numbered = ((row, [_number(words, material) for words in row["sources"]]) for row in table)
    return [
        {key: numbers} | {k: v for k, v in row.items() if k != "sources"} for row, numbers in numbered if all(numbers)
    ]


def _number(words, material):
    found = words and re.search(rf"(?m)^(\d+)\*? .*{re.escape(words)}", material)
    return int(found[1]) if found else 0
