"""What a program sees when it uses Likeness on a small dataset: fields, exit codes and files, as lines of text."""

import json
import os
import re
from collections import defaultdict
from unittest import mock

from likeness.core import api
from likeness.core.base.settings import load_settings
from support.agents import claude_session, over_stdio
from support.command import likeness
from support.journeys import LIFE, whatsapp
from support.model_server import OLLAMA, ModelServer
from support.strong_model import StrongModel, fact

CHAT = (
    *LIFE,
    "Ben: That sounds like you.",
    "Ada: My favourite food is mushroom risotto, and I have always hated coriander.",
    "Ada: I am a Quaker and a pacifist, and I believe that war is always wrong.",
    "Ada: My dream is to open a bindery of my own within five years.",
    "Ben: How do I reach you?",
    "Ada: Write to ada.quill@example.org, or ring +44 7911 123456.",
    "Ben: The code word is marzipan.",
    "Ben: <Media omitted>",
)
LATER = (
    "Ben: What do you do at weekends?",
    "Ada: I love baking sourdough bread on Sunday mornings.",
    "Ben: And who do you bake with?",
    "Ada: My friend Tomas lives in York and I bake with him.",
)
QUESTIONS = ("Where does Ada work?", "Who is Ines?")
ARTICLE = (
    "# Bookbinding\n\nBookbinding is the craft of sewing folded sheets into a book. Coptic binding is a method that "
    "leaves the spine open. Coptic binding was first used in Egypt. Wheat paste is a glue that binders can undo.\n"
)
DISPUTE = "\n## Home\n\n- Ada lives in Leeds.\n- Ada lives in York.\n- Status: unresolved\n"
KEYED_BY_DATA = ("left_out", "months", "source_snapshot", "files", "evidence", "confidence_distribution")
"""Objects whose keys are words of the data, and no fields."""
KINDS = {bool: "boolean", int: "number", float: "number", str: "text", list: "list", dict: "object"}


def fields(value, path=""):
    """A field that is null may come to hold anything."""
    yield path or "."
    if value is not None:
        yield f"{path or '.'}: {KINDS[type(value)]}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{'*' if path.rpartition('.')[2] in KEYED_BY_DATA else key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")


class Journey:
    """`seen` holds the lines, under the name of the step that gave them."""

    def __init__(self, home):
        self.home, self.dataset, self.seen = home, home / "knowledge" / "ada", defaultdict(set)

    def run(self, words, *values, code=0, as_json=True):
        """Each `_` stands for a value."""
        given = iter(values)
        arguments = [next(given) if word == "_" else word for word in words.split()]
        outcome = likeness(*arguments, *["--json"] * as_json, code=code)
        self.seen[f"likeness {words}"].add(f"exits {code}")
        if as_json and outcome.out:
            try:
                return self.note(f"likeness {words}", outcome.json)
            except json.JSONDecodeError:
                return self.note(f"likeness {words}, by lines", outcome.json_lines)
        return None

    def note(self, step, value):
        self.seen[step].update(fields(value))
        return value

    def files(self, step, folder, patterns=("**/*",)):
        for path in (path for pattern in patterns for path in folder.glob(pattern) if path.is_file()):
            name = re.sub(r"\d{4}-\d\d-\d\d|\d{8}(T\d+Z?)?|\b[0-9a-f]{8,}\b", "*", path.relative_to(folder).as_posix())
            self.seen[step].add(name)
            if path.suffix in (".json", ".jsonl"):
                text = path.read_text(encoding="utf-8")
                for record in [text] if path.suffix == ".json" else text.splitlines():
                    self.seen[step].update(f"{name} {field}" for field in fields(json.loads(record)))


def observe(home):
    journey = Journey(home)
    steps = (importing, reviewing, reading, exporting, researching, serving, curating, correcting, scheduling)
    for step in (*steps, forgetting, with_a_model, failing, from_python, from_variables):
        step(journey)
    return journey.seen


def importing(journey):
    run, chat = journey.run, whatsapp(journey.home / "chat.txt", CHAT)
    run("init --slug ada --name Ada")
    run("parse _ --persona-name Ada", chat)
    run("parse _ --persona-name Ada --preview", chat)
    (lines := journey.home / "chat.jsonl").write_text(json.dumps({"content": CHAT[-3]}), encoding="utf-8")
    run("pii scan _", lines)
    run("ingest --source _ --dry-run", chat)
    run("ingest --source _", chat)
    run("wiki build --estimate")
    run("wiki build")
    run("ingest --source _ --build", whatsapp(journey.home / "later.txt", LATER, "2024-06-21T08:00:00"))
    for words in ("list", "stats", "init --slug ada --stats", "embed", "doctor"):
        run(words)
    label = run("source list")["sources"][0]["label"]
    run("source show _", label)
    run("source persona _ --persona-name Ada", label, as_json=False)
    run("rename --name Ada", as_json=False)
    journey.files("dataset", journey.dataset, ("dataset.json", "sources/*", "review/key", "wiki/*.md"))


def reviewing(journey):
    run = journey.run
    run("pii list")
    run("pii list --each")
    run("pii decide keep --kind phone --yes")
    run("pii rule --word marzipan --yes")
    run("pii flag _ --text canal --yes", run("search canal --limit 1")["results"][0]["id"])


def reading(journey):
    (queries := journey.home / "queries.txt").write_text("greyhound\ncello\n", encoding="utf-8")
    journey.run("search --queries _", queries)
    for question in QUESTIONS:
        journey.run("ask _ --no-rerank", question)
    journey.run("ask _ --no-rerank --file page", "Where does Ines live?")
    for words in (
        *("search Leeds --context 1", "search Leeds --wiki", "wiki search Leeds", "wake-up", "wiki pages --all"),
        *("wiki show identity", "lint", "lint --rules", "kg --stats", "kg --list", "kg --events", "kg --entity Leeds"),
        *("kg --path Ines Ada", "kg --as-of 2024-05-01", "kg", "analyze --slug ada"),
    ):
        journey.run(words)


def exporting(journey):
    run, home = journey.run, journey.home
    for name in ("training", "openai", "sharegpt", "alpaca", "persona"):
        run(f"export --format {name} --output _", home / name)
        journey.files(f"export as {name}", home / name)
    for words in ("export --list", "export verify v1", "export diff v1 v2", "export --wiki-only"):
        run(words)
    pair = run("export pairs v1")[0]["id"]
    run("export edit _ --question Why?", pair, as_json=False)
    run("export strike _", pair, as_json=False)
    run("export restore _", pair, as_json=False)
    run("export copy v1 --output _", home / "copy", as_json=False)
    run("export withdraw v2 --yes", as_json=False)
    run("generate --slug ada --output _", home / "kit")
    journey.files("kit", home / "kit")
    run("site --offline --sources --base-url https://example.org --output _", home / "site")
    journey.files("site", home / "site", ("*.*", "pages/identity.*", "sources/*"))


def with_a_model(journey):
    run, kit, test_set = journey.run, journey.home / "new kit", journey.home / "test.jsonl"
    likeness("generate", "--slug", "ada", "--output", kit)
    test_set.write_text(json.dumps({"question": "Any pets?", "answer": "A greyhound."}), encoding="utf-8")
    with ModelServer(lambda request: "A greyhound.") as server:
        run("model list --api-base _", server.url)
        run("model set _ --api-base _ --size large", OLLAMA, server.url)
        run("model show")
        run("chat _ --message Pets?", kit)
        run("evaluate _ --test-set _", kit, test_set)
        server.respond = lambda request: _emptiest(request.schema)
        run("model test")
        # A model that finds nothing at all in this chat would be an error.
        server.respond = StrongModel([fact("mushroom risotto", "Ada loves mushroom risotto.", "taste")])
        run("kg extend")
        run("model set none")


def researching(journey):
    run, wiki = journey.run, journey.home / "notes"
    (article := journey.home / "bookbinding.md").write_text(ARTICLE, encoding="utf-8")
    run("wiki new --domain Bookbinding --wiki _", wiki)
    journey.files("research wiki", wiki, ("*.md",))
    run("wiki add _ --dry-run --wiki _", article, wiki)
    run("wiki add _ --promote --wiki _", article, wiki)
    for words in (
        "wiki pages",
        "wiki search spine",
        "ask Coptic --no-rerank",
        "wiki repair",
        "wiki compile --yes",
        "lint",
    ):
        run(f"{words} --wiki _", wiki)
    for variable in ("LLM_WIKI_PATH", "WIKI_PATH"):
        with mock.patch.dict(os.environ, {variable: str(wiki)}):
            journey.seen["variables in use"].add(f"{variable} chooses: {'ookbinding' in likeness('wiki', 'pages').out}")
    run("wiki list")


def serving(journey):
    with over_stdio("--slug", "ada", "--allow-proposals") as agent:
        for name, tool in agent.tools().items():
            journey.seen[f"mcp {name} arguments"].update(_schema(tool.input_schema))
            journey.seen[f"mcp {name} arguments"].add(f"read only: {tool.annotations.read_only_hint}")

        def call(tool, **arguments):
            return journey.note(f"mcp {tool}", agent.call(tool, **arguments))

        for tool in ("wake_up", "list_pages", "query_graph", "list_events", "lint"):
            call(tool)
        passage = call("search", query="bookbinder at Marlow Press")["passages"][0]
        for question in QUESTIONS:
            call("ask", question=question)
        call("read_page", page="identity")
        call("read_source", source=call("list_sources")["sources"][0]["source"])
        call("read_citation", id=passage["id"], context=1)
        call("query_graph", entity="Ines")
        call("find_path", start="Ines", end="Ada")
        claims = [{"text": text, "citations": [passage["id"]]} for text in (passage["text"], "Ada was born in 1802.")]
        for page in ("craft", "trade", "press"):
            call("propose_claims", page=page, claims=claims)


def curating(journey):
    run = journey.run
    run("wiki candidates")
    run("wiki promote craft")
    run("wiki merge candidates/trade --into craft")
    run("wiki discard candidates/press")
    first, second, third = [claim["id"] for claim in run("wiki claims --unreviewed")["claims"][:3]]
    run("wiki accept _", first)
    run("wiki reject _", second)
    run("wiki edit _ --text _", third, "Ada binds books.")
    run("wiki create hobbies --title Hobbies")
    for words in ("rename hobbies pastimes", "verify identity", "archive pastimes", "recover pastimes"):
        run(f"wiki {words}")
    for words in ("delete pastimes", "undo", "diff identity"):
        run(f"wiki {words}")
    run("wiki restore identity --revision _", run("wiki history identity")["revisions"][1]["revision"])
    with (journey.dataset / "wiki" / "_contradictions.md").open("a", encoding="utf-8") as page:
        page.write(DISPUTE)
    run("wiki contradictions")
    run("lint --strict", code=1)
    run("wiki resolve Home --why Moved.")


def correcting(journey):
    run = journey.run
    relations = {relation["type"]: relation["id"] for relation in run("kg")["relationships"]}
    run("kg end _ 2024-12-01", relations["works_at"])
    run("kg split Ines Inga --relation _", relations["sibling_of"])
    for words in ("merge Inga Ines", "rename Ines Inez", "retype Inez pet", "delete Inez", "corrections", "undo"):
        run(f"kg {words}")
    run("kg rebuild")


def scheduling(journey):
    run, project = journey.run, journey.home / "project"
    project.mkdir()
    run("agent install --project _", project)
    journey.files("agent install", project)
    run("agent remove --project _", project)
    claude_session(journey.home, "boats", "How do I caulk a boat?", "With cotton and pitch.")
    run("sync --dry-run")
    run("sync --yes --no-embed")
    if os.name != "nt":
        run("schedule --format cron")


def forgetting(journey):
    run = journey.run
    run("forget --text greyhound --dry-run")
    run("forget --text greyhound", code=1)
    run("forget --text greyhound --yes")
    label = run("source list")["sources"][1]["label"]
    run("source remove _ --dry-run", label)
    run("source remove _ --yes", label)
    run("reindex --no-embed")


def failing(journey):
    run = journey.run
    run("--version", as_json=False)
    run("stats --slug nobody", code=1)
    run("stats --no-such-flag", code=2)
    run("export --format nonsense", code=2)
    with mock.patch("builtins.print", side_effect=KeyboardInterrupt):
        run("list --json", code=130, as_json=False)
    run("delete --slug ada", code=1, as_json=False)
    run("delete --slug ada --yes", as_json=False)


def from_python(journey):
    ada = api.create("ada", "Ada")
    journey.note("api ingest", ada.ingest(journey.home / "chat.txt", persona_names=["Ada"]))
    journey.note("api build_wiki", ada.build_wiki())
    journey.note("api search", api.load().search("Leeds"))
    journey.note("api slugs", api.slugs())
    for method in ("claims", "export", "stats"):
        journey.note(f"api {method}", getattr(ada, method)())


def from_variables(journey):
    texts = ("model", "api_base", "model_size", "embedding_model", "embedding_device", "rerank_model", "chroma_url")
    values = dict.fromkeys((*texts, "theme"), "small") | {"context_tokens": 7, "timeout_seconds": 7}
    with mock.patch.dict(os.environ, {f"LIKENESS_{name.upper()}": str(value) for name, value in values.items()}):
        settings = load_settings()
    taken = (name for name, value in values.items() if getattr(settings, name) == value)
    journey.seen["variables in use"].update(f"LIKENESS_{name.upper()}" for name in taken)


def _schema(schema, path=""):
    if "properties" in schema:
        yield f"{path} requires {sorted(schema.get('required', []))}"
    yield from (f"{path} {key} {schema[key]!r}" for key in ("type", "default", "minimum", "maximum") if key in schema)
    yield from (f"{path} takes {choice}" for choice in schema.get("enum", []))
    for inner in schema.get("anyOf", []):
        yield from _schema(inner, path)
    for name, inner in schema.get("properties", {}).items():
        yield from _schema(inner, f"{path}.{name}")
    for inner in [*schema.get("$defs", {}).values(), *filter(None, [schema.get("items")])]:
        yield from _schema(inner, f"{path}[]")


def _emptiest(schema):
    empty = {"array": [], "string": "green", "boolean": True}
    return {name: empty.get(field.get("type")) for name, field in schema["properties"].items()} if schema else "Yes."
