"""Only `privacy` can make `Cleared`. mypy checks who takes it; these tests close the ways that mypy cannot see."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import pytest

from likeness.core.privacy.cleared import iso_day, spoken_day

ROOT = Path(__file__).parents[2]
GATE = "core/privacy/"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.Module)
PARSERS = {"BaseModel", "TypeAdapter", "RootModel"}
USES_THE_GATE = r"Cleared|privacy\.(?:cleared|gate)|import cleared"
SILENCED = re.compile(r"type: *ignore(?!\[(?:attr-defined|type-arg|import-[\w-]+|no-untyped-call)\])|^# mypy:")
MAY_PARSE = {
    "core/facts/fact.py": "facts, which passed the gate before they were stored",
    "core/graph/edits.py": "the user's corrections, which pass the gate as they are typed",
    "core/export/pairs.py": "an export's own pairs",
    "core/persona/analysis.py": "only ever written",
}
"""pydantic takes any string for a `Cleared` field, so only what Likeness itself stored may be parsed into one."""
RAW_MESSAGES = (
    *("core/readers/", "core/sources/", GATE),
    *(f"core/usecases/{name}" for name in ("ingest", "importing", "transcripts", "forg", "repairing_sources")),
    "core/usecases/known_chats.py",  # These two compare imports, and give out only masked labels and counts.
    "core/usecases/earlier_imports.py",
    # These compare an export with what is stored, and give out only ids, counts and masked names.
    *(f"core/usecases/{name}.py" for name in ("occurrences", "misreadings", "misread_files", "borrowed_words")),
    "core/usecases/rereading.py",
    "cli/reading.py",  # The preview shows the user lines of an export that is not stored yet.
    "core/usecases/flag_review.py",  # Review shows the user what is flagged.
    "core/usecases/topic_review.py",
    "tui/ingest/flag_context.py",
    "tui/ingest/topic_context.py",
)


@cache
def sources():
    paths = (path for folder in ("core", "cli", "tui") for path in sorted((ROOT / folder).rglob("*.py")))
    return {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def named(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


class Module:
    def __init__(self, text):
        self.text, self.tree = text, ast.parse(text)
        self.nodes = list(ast.walk(self.tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def around(self, node):
        while node := self.parents.get(node):
            yield node

    def is_annotation(self, node):
        chain = [node, *self.around(node)]
        return any(getattr(outer, part, None) in chain for outer in chain for part in ("annotation", "returns"))

    def is_fixed(self, node, seen=()):
        """Whether its text can only come from the code: literals, CONSTANTS and formatted numbers."""

        def fixed(*nodes):
            return all(self.is_fixed(part, seen) for part in nodes)

        match node:
            case ast.Constant():
                return True
            case ast.IfExp():
                return fixed(node.body, node.orelse)
            case ast.BinOp(op=ast.Mult()):
                return fixed(node.left)
            case ast.BinOp(op=ast.Add()):
                return fixed(node.left, node.right)
            case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts) | ast.Tuple(elts=parts):
                return fixed(*parts)
            case ast.FormattedValue(format_spec=ast.JoinedStr(values=[ast.Constant(value=spec)])) if spec[-1] in "df%,":
                return True
            case ast.FormattedValue(format_spec=None) | ast.Subscript() | ast.Attribute():
                return fixed(node.value)
            case ast.Call(func=ast.Attribute(attr="items" | "values" | "split")):
                return fixed(node.func.value)
            case ast.Name():
                return node.id.isupper() or node.id in seen or self._only_given_fixed(node, (*seen, node.id))
        return False

    def _only_given_fixed(self, name, seen):
        """A local variable that nothing else is ever assigned to."""
        scope = next(node for node in self.around(name) if isinstance(node, FUNCTIONS))
        values = []
        for node in ast.walk(scope):
            if isinstance(node, ast.arg) and node.arg == name.id:
                return False
            if isinstance(node, ast.Name) and node.id == name.id and isinstance(node.ctx, ast.Store):
                giver = next(outer for outer in self.around(node) if not isinstance(outer, ast.Tuple))
                value = getattr(giver, "value", None) or getattr(giver, "iter", None)
                is_paired = (
                    isinstance(giver, ast.Assign) and isinstance(value, ast.Tuple) and self.parents[node] is not giver
                )
                values.append(value.elts[self.parents[node].elts.index(node)] if is_paired else value)
        return bool(values) and all(self.is_fixed(value, seen) for value in values)

    def ways_round(self):
        for node in self.nodes:
            if isinstance(node, ast.alias) and node.name in ("Cleared", "compose", "join") and node.asname:
                yield node.lineno, "gives it another name"
            if not isinstance(node, ast.Name | ast.Attribute):
                continue
            call = parent if isinstance(parent := self.parents[node], ast.Call) and parent.func is node else None
            if named(node) == "Cleared" and not self.is_annotation(node) and not self._is_type_argument(node):
                yield node.lineno, "makes Cleared"
            if named(node) in ("ClearedMessage", "Gate") and call:
                yield node.lineno, f"makes a {named(node)}"
            if named(node) == "cast" and call and re.search("Cleared|Any", ast.unparse(call.args[0])):
                yield node.lineno, "casts to Cleared"
            is_ours = isinstance(node.ctx, ast.Load) and named(getattr(node, "value", None)) in (None, "cleared")
            is_ours = is_ours and (isinstance(node, ast.Name) or isinstance(node.value, ast.Name))
            if (
                named(node) in ("compose", "join")
                and is_ours
                and not (call and call.args and self.is_fixed(call.args[0]))
            ):
                yield node.lineno, f"gives {named(node)} a template that is not written in the code"

    def _is_type_argument(self, node):
        """As in `tuple[Cleared, bool]` and `Cleared | None`."""
        outer = next(outer for outer in self.around(node) if not isinstance(outer, ast.Tuple))
        return isinstance(outer, ast.Subscript | ast.BinOp)

    def parses_cleared(self):
        """Whether a pydantic model or adapter here has a `Cleared` field."""
        models = set(PARSERS)
        for node in self.nodes:
            if isinstance(node, ast.ClassDef) and models & set(map(named, node.bases)):
                models.add(node.name)
                if any("Cleared" in ast.unparse(x.annotation) for x in node.body if isinstance(x, ast.AnnAssign)):
                    return True
        return "TypeAdapter(" in self.text


def outside_privacy():
    return {name: text for name, text in sources().items() if not name.startswith(GATE)}


@cache
def using_cleared():
    return {name: Module(text) for name, text in outside_privacy().items() if re.search(USES_THE_GATE, text)}


def test_nothing_outside_privacy_makes_cleared_text():
    assert [f"{name}:{n} {fault}" for name, module in using_cleared().items() for n, fault in module.ways_round()] == []


@pytest.mark.parametrize(
    "planted",
    [
        "Cleared(raw)",
        "cleared.Cleared(raw)",
        "list(map(Cleared, [raw]))",
        "cast(Cleared, raw)",
        "cast('list[Cleared]', [raw])",
        "cast(Any, raw)",
        "from likeness.core.privacy.cleared import Cleared as Safe",
        "compose(raw)",
        "cleared.compose(raw)",
        "compose(template=raw)",
        "compose(f'Said {raw}')",
        "compose(f'Said {raw:s}')",
        "compose('Said ' + raw)",
        "compose('Said {}'.format(raw))",
        "compose(WORDS.get('a', raw))",
        "text = 'Said'; text += raw; compose(text)",
        "first, text = 'Said', raw; compose(text)",
        "texts = ['Said']; texts.append(raw); compose(texts[1])",
        "list(map(compose, [raw]))",
        "join(raw, parts)",
        "replace(ClearedMessage(*raw))",
        "Gate(raw, lambda value: True)",
    ],
)
def test_a_planted_way_round_is_found(planted):
    text = f"def leak(raw: str, parts: list[Cleared]) -> Cleared:\n    {planted}\n"
    assert re.search(USES_THE_GATE, text)
    assert {line for line, _ in Module(text).ways_round()} == {2}


def test_mypy_is_not_silenced_where_a_string_could_pass():
    assert SILENCED.search("folder.text(name, raw)  # type: ignore[arg-type]")
    lines = (line.strip() for text in outside_privacy().values() for line in text.splitlines() if SILENCED.search(line))
    assert [line for line in lines if not line.startswith(("CSS_PATH", "Format = StrEnum"))] == []
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert settings["tool"]["pydantic-mypy"]["init_typed"], "Otherwise a model's constructor takes any type."


def test_no_reply_or_foreign_file_is_parsed_into_cleared_text():
    assert Module("class Reply(BaseModel):\n    texts: list[Cleared]").parses_cleared()
    assert {name for name, module in using_cleared().items() if module.parses_cleared()} == MAY_PARSE.keys()


def test_only_these_handle_a_message_as_it_was_written():
    raw = re.compile(r"base\.message import [^\n(]*\bMessage\b|base\.message import \([^)]*\bMessage\b")
    handling = {name for name, text in sources().items() if raw.search(text)}
    assert {name for name in handling if not name.startswith(RAW_MESSAGES)} == set()
    assert "core/privacy/gate.py" in handling


@pytest.mark.parametrize("text", ["Zebedee 2024-03-14", "2024-03-14 Zebedee", None])
def test_only_a_date_passes_as_a_date(text):
    expected = ("2024-03-14", "14 March 2024") if text and text[0].isdigit() else ("", "")
    assert (iso_day(text), spoken_day(text)) == expected
