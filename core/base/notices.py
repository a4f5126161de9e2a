"""Sentences for the user from where no progress can be yielded, as from work that is being cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str], object]

_listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """For a front end. The innermost listener is called, on whichever thread has something to say."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def announce(sentence: str) -> None:
    """It never holds a user's text."""
    for listener in _listeners[-1:]:
        listener(sentence)
