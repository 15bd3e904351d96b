"""With no model: finding the move that a plain phrase means."""

import re
from collections.abc import Sequence

from ..rules.menu import Move
from ..rules.text import fold
from .recall import COMMON

MOST_OFFERED = 6

_DOUBT = re.compile(r"\b(?:not|don'?t|never|won'?t|no|if|should|unless)\b|\?\s*$", re.I)
_IGNORED = COMMON - {"ask", "back", "go", "look", "say", "tell", "let", "still", "all", "out"}


def _stems(text: str) -> set[str]:
    words = (word for word in re.findall(r"\w+", fold(text)) if word not in _IGNORED)
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:7] for word in words}


def match(line: str, moves: Sequence[Move], cast: Sequence[str]) -> tuple[list[Move], bool]:
    """The moves that the line may mean, best first, and whether the first is sure."""
    said, names = _stems(line), _stems(" ".join(cast))
    scored: list[tuple[float, bool, Move]] = []
    for move in moves:
        label, cues = _stems(move.label), _stems(move.command.cues())
        action, people = label - names, label & names
        if people and said & names and not people & said:
            continue
        meant = 2 * len(said & action) + len(said & cues - action)
        # A stray word of a long label ("door") is a hint, and no order.
        clear = bool(said & cues or said & _stems(move.label.split()[0]) - names)
        clear |= 2 * len(said & action) > len(action)
        if score := meant + 0.5 * len(said & people):
            scored.append((score, clear, move))
    scored.sort(key=lambda item: -item[0])
    best = [item for item in scored if item[0] == scored[0][0]]
    talking = len(best) == 1 and best[0][2].call.tool == "talk"
    sure = len(best) == 1 and best[0][1] and (talking or not _DOUBT.search(line))
    return [move for _, _, move in scored[:MOST_OFFERED]], sure
