"""Keep a stream of words cancellable while its server is silent, thinking or being waited for."""

import threading
from collections.abc import Generator
from concurrent.futures import Future, wait

from likeness.core.llm.backoff import GLANCE_SECONDS


def with_heartbeat(pieces: Generator[str, None, None], stop: threading.Event) -> Generator[str, None, None]:
    """The same pieces, with empty ones between them if they are slow. Closing it sets `stop`, and does not wait."""

    def draw(into: "Future[str | None]") -> None:
        try:
            into.set_result(next(pieces, None))
        except Exception as error:
            into.set_exception(error)

    while True:
        drawn: Future[str | None] = Future()
        try:
            threading.Thread(target=draw, args=(drawn,), name="model stream", daemon=True).start()
            while not wait([drawn], GLANCE_SECONDS).done:
                yield ""
            if (piece := drawn.result()) is None:
                return
            yield piece
        except BaseException:
            stop.set()
            drawn.add_done_callback(lambda _: pieces.close())
            raise
