"""Time in the Graph pane: the rows of the timeline, and where the picture stands among its dates."""

from bisect import bisect_left
from calendar import month_abbr
from collections.abc import Mapping, Sequence

from rich.text import Text

from likeness.core.graph.elements import Event
from likeness.tui.literal import literal_line

SLIDER = 12


def draw_event(events: Sequence[Event], index: int, colours: Mapping[str, str]) -> Text:
    """The year stands only at its first event."""
    event = events[index]
    year, month, day = event.date[:4], event.date[5:7], event.date[8:10]
    is_first = index == 0 or events[index - 1].date[:4] != year
    within = f"{day.lstrip('0'):>2} {month_abbr[int(month or 0)]:<3}"
    sign = ("○ " if event.planned else "● ", colours["text-accent"])
    return Text.assemble((year if is_first else "    ", "bold"), f" {within} ", sign, literal_line(event.quote))


def draw_slider(dates: Sequence[str], when: str | None, earlier: str, later: str) -> Text:
    """With the key that moves it at either end. The last stop is all times."""
    place = SLIDER * bisect_left(dates, when) // max(1, len(dates)) if when else SLIDER
    track = "━" * place + "●" + "─" * (SLIDER - place)
    keys = [(f" {key} ", "reverse") for key in (earlier, later)]
    return Text.assemble(f"as of {when} " if when else "all times ", keys[0], track, keys[1])
