"""How a person and a suggested merge look in the list, and under it."""

from rich.text import Text

from likeness.core.base.text import counted
from likeness.core.usecases.people import Person, Suggestion
from likeness.tui.literal import literal, literal_line

HEADINGS = ("Name", "Messages", "Related", "Also known by")
CONTACTS = {"phone": "Phone", "email": "Email", "address": "Address"}
COUNT_WIDTH = 8


def heading_row(width: int) -> Text:
    return Text("  ") + _columns(HEADINGS, width)


def person_row(person: Person, width: int) -> Text:
    contacts = (contact.shown for contact in person.contacts.values() if contact.shown != person.name)
    related = "themselves" if person.is_persona else person.standing
    written = f"{person.messages:,}" if person.messages else "–"
    return _columns((person.name, written, related, ", ".join([*person.other_names, *contacts])), width)


def suggestion_row(suggestion: Suggestion, colour: str) -> Text:
    asked = literal_line(f"{suggestion.name} may be {suggestion.into}.", "bold")
    return Text.assemble(("≈ ", colour), asked, "  ", literal_line(suggestion.reason))


def about_person(person: Person) -> Text:
    days = sorted(person.days)
    when = "" if not days else f", on {days[0]}" if len(days) == 1 else f", {days[0]} to {days[-1]}"
    sources = ", ".join(source for source, _ in person.written.most_common())
    lines = [f"Wrote {counted(person.messages, 'message')} in {sources}{when}." if sources else "Only spoken of."]
    details = [f"Also called {', '.join(person.other_names)}"] * bool(person.other_names)
    details += [
        f"{CONTACTS[contact.kind]}: {contact.shown}"
        for contact in person.contacts.values()
        if contact.shown != person.name
    ]
    lines += [". ".join(details) + "."] * bool(details)
    lines += [" ".join(f"{relation.sentence}." for relation in person.relations) or "No relation is known."]
    return literal("\n".join(lines))


def about_both(first: Person, second: Person, reason: str) -> Text:
    sides = (
        Text.assemble(literal(f"{one.name}: ", "bold"), Text(" ").join(about_person(one).split()))
        for one in (first, second)
    )
    return Text("\n").join([literal(reason), *sides])


def _columns(cells: tuple[str, str, str, str], width: int) -> Text:
    name, count, related, rest = map(literal_line, cells)
    name.truncate(min(32, width // 4), overflow="ellipsis", pad=True)
    related.truncate(min(34, width * 3 // 10), overflow="ellipsis", pad=True)
    count.pad_left(COUNT_WIDTH - count.cell_len)
    return Text("  ").join([name, count, related, rest])
