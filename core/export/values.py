"""What may be written to an export. A plain string may not, so mypy finds text that has gone round the gate."""

from collections.abc import Iterator, Mapping
from typing import NewType, Protocol

from likeness.core.privacy.cleared import Cleared

Identifier = NewType("Identifier", str)
"""Nobody's words: an id, a hash, a time, or a name that the code gives, such as a role."""


class Values(Protocol):
    """A list or a tuple. `Sequence` would admit a string, whose `__contains__` is narrower than this."""

    def __iter__(self) -> Iterator["Value"]: ...
    def __contains__(self, item: object, /) -> bool: ...
    def __getitem__(self, index: int, /) -> "Value": ...


Value = Cleared | Identifier | float | None | Values | Mapping[str, "Value"]
Record = Mapping[str, Value]
