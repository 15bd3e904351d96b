"""The GM's sorcerers fight off what holds them, and answer a casting that failed on them."""

from collections.abc import Iterator

from ..cast import is_player
from ..command import Command
from ..play import Play
from .aptitudes import spells_on
from .casting import Cast
from .entries import Grudge, Sorcerer, SpellName
from .saves import Save, imposed

# The most crippling first. Against one target they all have the same odds.
RETORTS: tuple[SpellName, ...] = ("command", "bestill", "forbid", "frighten", "confuse", "forget")
RETORT_COMPLEXITY = 2
WORTH_TRYING = 0.1


def choose(play: Play) -> Command | None:
    for wish in _wishes(play):
        worthwhile = isinstance(wish, Save)
        if play.refusal(wish) is None and (worthwhile or wish.odds(play)[0].low >= WORTH_TRYING):
            return wish
    return None


def _wishes(play: Play) -> Iterator[Command]:
    state = play.state
    for spell, hold in imposed(state):
        if not is_player(state, hold.target):
            yield Save(actor=hold.target, spell=spell.spell)
    for grudge in state.all(Grudge):
        actor, target = grudge.actor, grudge.target
        swayed = any(target in spell.casters for spell in spells_on(state, actor))
        if is_player(state, actor) or swayed:
            continue
        member = play.scenario.member(actor)
        for name in RETORTS:
            if name in state.need(Sorcerer, actor).spells:
                yield Cast(
                    casters=(actor,),
                    spell=name,
                    targets=(target,),
                    intent=member.orders if member and name == "command" else "",
                    complexity=RETORT_COMPLEXITY,
                )
