"""Branching a game at a turn. The parent's records are kept, so its hashes hold in the fork."""

from pathlib import Path

from ..rules.errors import WillboundError
from ..rules.text import one_line
from .game import Game, new_seed
from .history import History
from .records import Fork, Record, TranscriptError
from .store import Store


def fork(parent: Path, path: Path, turn: int | None = None, *, same_dice: bool = False) -> Game:
    """At the last turn unless one is given. A damaged game forks at any turn above the damage."""
    records: list[Record] = []
    history, seed, kept = None, "", 0
    for line in Store(parent).scan():
        if line.problem or line.record is None:
            break
        try:
            if history:
                history.add(line.record)
            history = history or History.opened_by(line.record)
        except TranscriptError:
            break
        records.append(line.record)
        if turn is None or len(history.turns) == turn + 1:
            seed, kept = history.seed, len(records)
    last = len(history.turns) - 1 if history else -1
    if last < 0:
        raise TranscriptError(f"{parent} is damaged before its first turn, so it can't be forked.")
    turn = last if turn is None else turn
    if not 0 <= turn <= last:
        raise WillboundError(f"There is no turn {turn} to fork at. Choose from 0 to {last}.")
    seed = seed if same_dice else new_seed()
    mark = Fork(type="fork", turn=turn, parent=one_line(parent.stem), seed=seed)
    Store(path).append([*records[:kept], mark])
    return Game.open(path)
