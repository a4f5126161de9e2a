"""Turn what a model wrote into text or a validated object."""

import json
import re
from dataclasses import dataclass
from typing import Generic, TypeVar, get_origin

from pydantic import BaseModel, ValidationError

from likeness.core.base.progress import Result
from likeness.core.llm.errors import CutOff, UnusableReply

Shape = TypeVar("Shape", bound=BaseModel)

OPENINGS = ("<think>", "<thinking>", "<thought>", "[THINK]")
THINKING = re.compile(
    r"\A\s*(?:<(think|thinking|thought)>.*?(?:</\1>|\Z)|\[THINK\].*?(?:\[/THINK\]|\Z))",
    re.DOTALL,
)
CLOSING = r"(?:</(?:think|thinking|thought)>|\[/THINK\])"
UNOPENED_THINKING = re.compile(
    rf'\A.*?(?:^{CLOSING}|{CLOSING}(?=[ \t\r]*+\n\s*+\S|\s*+(?:```\w*\s*)?\{{\s*"\w))', re.DOTALL | re.MULTILINE
)
"""Some chat templates write the opening tag themselves. No JSON string can hold a tag that is placed like these."""
STRING_OR_CLOSING = re.compile(rf'"(?:[^"\\\n]|\\.)*+"?|({CLOSING})')
OBJECT_START = re.compile(r'\{\s*["}]')
JSON_MARKS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{},]', re.DOTALL)
MOST_OBJECTS = 5
STRONGER_MODEL = "If this happens often, choose a stronger model."


@dataclass(frozen=True, slots=True)
class Reply:
    """`fault` says why a reply that was paid for cannot be used.

    With `may_do_better`, it showed how this model is to be called, and the same prompt is worth another call.
    """

    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    is_cut: bool = False
    fault: UnusableReply | None = None
    may_do_better: bool = False


@dataclass(frozen=True)
class Answer(Generic[Result]):
    value: Result
    is_cut: bool = False


def without_thinking(reply: str) -> str:
    text, found = THINKING.subn("", reply)
    return (text if found else UNOPENED_THINKING.sub("", reply)).strip()


def visible_so_far(reply: str) -> str:
    """Of a reply that is still arriving: what is sure not to be the model's thinking."""
    return "" if any(tag.startswith(reply.lstrip()) for tag in OPENINGS) else THINKING.sub("", reply).lstrip()


def read_words(reply: str, is_cut: bool = False, *, partial: bool = False) -> Answer[str]:
    text = without_thinking(reply)
    if is_cut and not (partial and text):
        raise _cut_off()
    if not text:
        raise UnusableReply("The model's reply was empty.", hint=STRONGER_MODEL)
    return Answer(text, is_cut)


def read_object(reply: str, schema: type[Shape], is_cut: bool = False) -> Answer[Shape]:
    """Models wrap JSON in code fences and pleasantries; those are passed over, and nothing is repaired."""
    if (answer := read_items(reply, schema, is_cut)).is_cut:
        raise _cut_off()
    return answer


def read_items(reply: str, schema: type[Shape], is_cut: bool = False) -> Answer[Shape]:
    """The same, but an object that breaks off gives what was finished."""
    text, position = without_thinking(reply), 0
    if closing := next((mark for mark in STRING_OR_CLOSING.finditer(text) if mark[1]), None):
        text = text[closing.end() :]  # Where JSON is due, a tag outside its strings is no quotation.
    problem = "it held no JSON object" if text else "it was empty"
    for _ in range(MOST_OBJECTS):
        if not (start := OBJECT_START.search(text, position)):
            break
        try:
            _, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            if finished := _finished_part(text[start.start() :], schema):
                return Answer(finished, is_cut=True)
            problem = "its JSON was broken"
            break  # An object further on would be a part of this one.
        try:
            return Answer(schema.model_validate_json(text[start.start() : position]))
        except ValidationError as error:
            # The place and the message of a problem can both quote the reply; its type cannot.
            problem = f"it did not fit the schema ({error.errors()[0]['type'].replace('_', ' ')})"
    raise _cut_off() if is_cut else UnusableReply(f"The model's reply was malformed: {problem}.", hint=STRONGER_MODEL)


def _finished_part(text: str, schema: type[Shape]) -> Shape | None:
    """An item that was begun is left out, though it might pass the schema: its last fields could change its sense."""
    opened: list[str] = []
    end, closing = 0, ""
    for mark in JSON_MARKS.finditer(text):
        if mark[0] in ("{", "["):
            opened.append(mark[0])
        elif mark[0] in ("}", "]"):
            opened.pop()
        if not opened:
            return None  # It is whole, and broken in some other way.
        if mark[0] in (",", "[", "}", "]") and opened in (["{"], ["{", "["]):
            end, closing = mark.start() if mark[0] == "," else mark.end(), "]}"[-len(opened) :]
    try:
        fields = json.loads(text[:end] + closing)
        if not any(isinstance(value, list) and value for value in fields.values()):
            return None
        # Lists that were not begun come last, and only if they must be there, so that a caller can tell them.
        required = {name: field for name, field in schema.model_fields.items() if field.is_required()}
        lists = [name for name, field in required.items() if get_origin(field.annotation) is list]
        return schema.model_validate_json(json.dumps(fields | {name: [] for name in lists if name not in fields}))
    except (ValueError, RecursionError):
        return None


def _cut_off() -> CutOff:
    return CutOff("The model's reply was cut off.", hint=STRONGER_MODEL)
