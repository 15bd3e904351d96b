"""What a player who gives commands directly may know, and may do out of turn."""

from ..cast import is_player
from ..play import Play
from ..state import Entry


def knows(play: Play, entry: Entry) -> bool:
    """A player's command acts as if others' secrets weren't there, or it could probe for them."""
    if play.source != "player" or entry.known_to is None:
        return True
    return any(is_player(play.state, name) for name in entry.known_to)


def act_freely(play: Play, name: str, question: str = "") -> None:
    """A free action needs no turn. `question` marks one that gives something up."""
    if play.source == "player" and is_player(play.state, name):
        return
    if question:
        play.decide_for(name, question)
    else:
        play.act_for(name)
