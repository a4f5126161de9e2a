"""When a relation held, worked out from all that was said about it and about its rivals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from likeness.core.facts.fact import USER, Phase, Statement
from likeness.core.facts.relations import Span
from likeness.core.graph.elements import Period
from likeness.core.language.dates import day_of, days_between

ORDER: dict[Phase, int] = {"begins": 0, "holds": 1, "held": 2, "ends": 3}
SAME_MOVE_DAYS = 400
ECHO_DAYS = 90


@dataclass(frozen=True, slots=True)
class Moment:
    date: str
    phase: Phase
    is_stated: bool
    is_users: bool = False


def moments(statements: Iterable[Statement]) -> list[Moment]:
    """In time order. The date of one that is wholly undated is empty."""
    found = {
        Moment(
            s.date or (told.isoformat() if (told := day_of(s.timestamp)) else ""),
            s.phase,
            bool(s.date),
            s.author == USER,
        )
        for s in statements
    }
    return sorted(found, key=lambda moment: (moment.date, ORDER[moment.phase], not moment.is_stated))


def periods_of(span: Span, own: Sequence[Moment], rivals: Sequence[Moment] = ()) -> tuple[Period, ...]:
    """`rivals` are the times at which another home or job took the place of this one."""
    if span == "always":
        return (Period(),)
    dated = [moment for moment in own if moment.date]
    if span == "moment":
        dates = dict.fromkeys(m.date for m in dated if m.is_stated)
        return tuple(Period(date, None, True) for date in dates) or (Period(dated[0].date if dated else None),)
    if not dated:
        return (Period(is_over=all(moment.phase in ("held", "ends") for moment in own) or own[-1].phase == "ends"),)
    timeline = [*dated, *(Moment(m.date, "ends", m.is_stated) for m in rivals if m.date > dated[0].date)]
    periods: list[Period] = []
    for moment in sorted(timeline, key=lambda moment: (moment.date, ORDER[moment.phase])):
        _advance(periods, moment)
    return tuple(periods)


def _advance(periods: list[Period], moment: Moment) -> None:
    last = periods[-1] if periods else None
    date, is_stated = moment.date, moment.is_stated
    if moment.phase in ("begins", "holds"):
        if last is None or (last.is_over and (last.end_is_stated or last.start or moment.phase == "begins")):
            if last and moment.phase == "holds" and not moment.is_users and _is_an_echo(last, date):
                return
            if last and not is_stated and moment.phase == "begins" and last.start:
                return  # "When I moved to Leeds", told long after leaving it.
            periods.append(Period(date, None, is_stated))
        elif last.is_over:
            periods[-1] = Period(last.end)  # The past tense told of one day's work, not of its end.
        elif moment.phase == "begins" and is_stated and _is_soon_after(last.start, date):
            periods[-1] = Period(date, None, True)  # It was announced first, and this is when it came about.
    elif last is None:
        was_then = moment.phase == "held" and is_stated
        periods.append(Period(date if was_then else None, date, was_then, is_stated, is_over=True))
    elif moment.phase == "ends" and not last.is_over:
        periods[-1] = replace(last, end=date, end_is_stated=is_stated, is_over=True)


def _is_an_echo(ended: Period, date: str) -> bool:
    """People go on saying "my manager" or "my flat" for weeks after they have left."""
    return ended.end_is_stated and (days_between(ended.end, date) or 0) <= ECHO_DAYS


def _is_soon_after(earlier: str | None, later: str) -> bool:
    first, second = day_of(f"{earlier}-01-01"), day_of(f"{later}-01-01")
    return bool(first and second and (second - first).days < SAME_MOVE_DAYS)


def ended_on(periods: tuple[Period, ...], date: str) -> tuple[Period, ...]:
    """As the user says: nothing after this date."""
    kept = [period for period in periods if not period.start or period.start[: len(date)] <= date] or [Period()]
    return (*kept[:-1], replace(kept[-1], end=date, end_is_stated=True, is_over=True))
