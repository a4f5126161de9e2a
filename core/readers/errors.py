"""Why an export cannot be read."""

from collections.abc import Sequence

from likeness.core.base.errors import BadInput


class UnreadableExport(BadInput):
    """The file is damaged, or of no known format. In a folder, the other files are still read."""


class NoMessages(UnreadableExport):
    """Nothing is damaged, and nothing is a message."""


class PastLimit(UnreadableExport):
    """The export is larger or deeper than `limits` allows. Nothing of it is read."""


class UnreadConversation(UnreadableExport):
    """A text looks like a conversation that no reader knows; `ReadOptions.as_document` takes it all the same."""


class UnclearSpeakers(UnreadableExport):
    """Rows seem to be by several people; `ReadOptions.speaker_column` settles it. It could be any of `columns`."""

    def __init__(self, message: str, *, hint: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message, hint=hint)
        self.columns = columns


class SkippedData(UnreadableExport):
    """Only the files beside an export's data can be read; `ReadOptions.partial` takes those all the same."""


class AmbiguousDates(BadInput):
    """Day and month cannot be told apart; `ReadOptions.date_order` settles it."""


class UnknownPersona(BadInput):
    """It is not clear which speakers are the persona."""
