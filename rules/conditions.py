"""A scenario's conditions, such as `done:vault`, `not at:Cellar` or `beaten:Ada | thrall:Ada`."""

from collections.abc import Iterable, Iterator

from .cast import named, place_of, players
from .scenario import Scenario
from .scene import now
from .state import Entry, State
from .text import fold


class Mark(Entry):
    """Something that has happened, and that a scenario may ask about."""

    table = "mark"
    keyed_by = ("id",)
    id: str
    value: str = ""


def clauses(condition: str) -> Iterator[tuple[bool, str, str]]:
    """Each alternative, as whether it should hold, its kind and its subject."""
    for clause in condition.split("|"):
        text = fold(clause)
        kind, _, subject = text.removeprefix("not ").partition(":")
        yield not text.startswith("not "), kind.strip(), subject.strip()


def all_hold(scenario: Scenario, state: State, conditions: Iterable[str]) -> bool:
    return all(
        any(_holds(scenario, state, kind, what) == want for want, kind, what in clauses(condition))
        for condition in conditions
    )


def _holds(scenario: Scenario, state: State, kind: str, subject: str) -> bool:
    if kind in ("done", "failed", "event"):
        return state.get(Mark, f"{kind}:{subject}") is not None
    if kind == "after":
        return now(state) >= int(subject)
    if kind in ("at", "with"):
        place = subject if kind == "at" else fold(place_of(state, named(state, subject)))
        return any(fold(place_of(state, name)) == place for name in players(state))
    return scenario.rules.conditions[kind](state, named(state, subject))
