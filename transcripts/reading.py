"""A game as one reader may see it, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..rules.events import Event
from ..rules.text import printable
from ..rules.views import View
from .game import Game
from .history import Turn


@dataclass(frozen=True)
class Seen:
    number: int
    who: str
    line: str
    events: tuple[Event, ...]
    """Those that get a line."""
    prose: str
    by: str
    private: bool


def _harmless(event: Event) -> Event:
    """The rules write nothing that a terminal obeys, but a stranger's file may hold anything."""
    texts = {key: value for key, value in vars(event).items() if isinstance(value, str)}
    if (joined := " ".join(texts.values())) == printable(joined):
        return event
    return event.model_copy(update={key: printable(text) for key, text in texts.items()})


def seen(game: Game, turn: Turn, view: View) -> Seen:
    events = [_harmless(event) for event in view.events(turn.events)]
    prose = turn.prose if view.knows(turn.known_to) else ""
    if not (prose or turn.struck):
        prose = "\n\n".join(event.story for event in events if event.story)
    if not turn.number:
        prose = f"{game.scenario.opening}\n\n{prose}"
    return Seen(
        turn.number,
        printable(turn.line.who) if turn.line else "",
        printable(turn.line.text) if turn.line else "",
        tuple(event for event in events if not event.is_prose),
        printable(prose).strip(),
        printable(turn.by),
        turn.known_to is not None,
    )


def read(game: Game, view: View, first: int = 0) -> Iterator[Seen]:
    """The turns that hold anything for this reader."""
    for turn in game.turns[first:]:
        one = seen(game, turn, view)
        if one.line or one.events or one.prose:
            yield one
