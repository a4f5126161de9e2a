"""What the app asks where the command line names a flag."""

from dataclasses import dataclass, replace

from likeness.core.readers.errors import AmbiguousDates, SkippedData, UnclearSpeakers, UnreadConversation
from likeness.core.readers.options import NO_COLUMN, DateOrder, ReadOptions

DATE_ORDERS: dict[DateOrder, str] = {
    "dmy": "Day first: 04/06/24 is 4 June 2024",
    "mdy": "Month first: 04/06/24 is April 6, 2024",
    "ymd": "Year first: 04/06/24 is 24 June 2004",
}
LEAVE = "Do not import it"


@dataclass(frozen=True)
class Question:
    """Each answer gives the options to read with again, or None to leave it."""

    heading: str
    cause: str
    answers: dict[str, ReadOptions | None]


def question_for(error: Exception, options: ReadOptions) -> Question | None:
    """An answer that may put other people's words in the persona's mouth never comes first."""
    answers: dict[str, ReadOptions | None]
    if isinstance(error, AmbiguousDates):
        answers = {label: replace(options, date_order=order) for order, label in DATE_ORDERS.items()}
        return Question("Which comes first in these dates?", error.message, answers)
    if isinstance(error, UnreadConversation):
        answers = {
            LEAVE: None,
            "The persona wrote all of it: import it as a document": replace(options, as_document=True),
        }
        return Question("Is this one person's writing?", error.message, answers)
    if isinstance(error, UnclearSpeakers):
        answers = {f"Column {column}": replace(options, speaker_column=column) for column in error.columns}
        answers |= {LEAVE: None, "None: the persona wrote every row": replace(options, speaker_column=NO_COLUMN)}
        return Question("Which column says who wrote a row?", error.message, answers)
    if isinstance(error, SkippedData):
        answers = {LEAVE: None, "Import what can be read": replace(options, partial=True)}
        return Question("Go on without its data?", error.message, answers)
    return None
