"""How the GM's characters play: by the exact odds, and with every power that they have."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ..cast import Character, is_player
from ..command import Command
from ..events import TRACK_LENGTH
from ..play import Play
from ..state import State
from . import combat
from .attempts import Attempt
from .bonds import masters
from .checks import DuelCheck
from .circles import PrepareCircle, StepInCircle
from .entries import Bond, Brood, Combat, Fighter, Inside, Subdued
from .fight import Concede, Truce, wants_truce
from .mastery import Order, Release
from .methods import circle_to_fill, contest, own_circles, track
from .odds import racer, side_chance, wins, wins_by
from .parasites import Infect
from .sheet import Duellist, rank
from .suggestion import STAND_STILL, MassSuggestion

HOPELESS = 0.02
DESPERATE = 0.25
USUAL_ORDER = "Stay close to me, do as I say, and raise no alarm."


def choose(play: Play) -> Command | None:
    wishes = _in_combat(play) if play.state.get(Combat) else _at_leisure(play)
    return next((wish for wish in wishes if play.refusal(wish) is None), None)


def _in_combat(play: Play) -> Iterator[Command]:
    state, fight = play.state, play.state.need(Combat)
    undecided = combat.undecided(state)
    if fight.truce and all(wants_truce(play, name) for name in undecided):
        yield from (Truce(actor=name) for name in undecided if not is_player(state, name))
    actor = fight.turn
    if is_player(state, actor):
        return
    foes = combat.foes(state, actor)
    target = min(foes, key=lambda foe: racer(state, actor, foe).turns_needed)
    alone = len(combat.still_in(state)) == len(foes) + 1
    prospects = side_chance(state, actor) if alone else 1
    suffered = [track(state, foe, actor) for foe in foes]
    battered = any(one.physical == TRACK_LENGTH - 1 for one in suffered)
    if prospects < HOPELESS and battered and not any(one.control for one in suffered):
        yield Concede(actor=actor)
    cornered = len(foes) > 1 and prospects < DESPERATE
    if cornered and track(state, actor, target).physical == TRACK_LENGTH - 1:
        yield Attempt(actor=actor, move="flee", target=target)
    if rank(state, actor, "hypnotist") >= 3 and _turns_gained(state, actor) > 1:
        yield MassSuggestion(actor=actor, suggestion=STAND_STILL)
    values = wins_by(racer(state, actor, target), racer(state, target, actor))
    could_lure = circle_to_fill(state, actor, target)
    if could_lure and _worth_of_luring(play, actor, target) > max(values.values()):
        yield into_circle(state, actor, target)
    for move in sorted(values, key=values.__getitem__, reverse=True):
        yield Attempt(actor=actor, move=move, target=target)


def _worth_of_luring(play: Play, actor: str, target: str) -> Fraction:
    """The chance of winning by spending this turn on getting the target into the circle."""
    state = play.state
    mine, theirs = racer(state, actor, target), racer(state, target, actor)
    p = into_circle(state, actor, target).odds(play)[0].low
    ritual = contest(state, actor, target, "control", "ritual").chance().low
    return 1 - p * wins(theirs, replace(mine, control=ritual)) - (1 - p) * wins(theirs, mine)


def into_circle(state: State, actor: str, target: str) -> DuelCheck:
    return DuelCheck(
        actor=actor,
        ability=state.need(Duellist, actor).proficiency or "charm",
        opponent=target,
        effect="into_circle",
        stakes="to gain ground",
    )


def _turns_gained(state: State, actor: str) -> float:
    """The turns that a suggestion should cost the other side, less those it costs the actor's."""
    suggestion = MassSuggestion(actor=actor, suggestion=STAND_STILL)
    side, spared = state.need(Fighter, actor).side, (actor, *masters(state, actor))
    return sum(
        float(suggestion.chance(state, one.name, "").low) * (-1 if one.side == side else 1)
        for one in combat.still_in(state)
        if one.name not in spared and not one.loses_turn
    )


def _at_leisure(play: Play) -> Iterator[Command]:
    state = play.state
    for loser in state.all(Subdued):
        # Where a player leads among the victors, what becomes of the losers is theirs to say.
        leaders = [v for v in loser.victors if not set(masters(state, v)) & set(loser.victors)]
        if not any(play.rules.follows_a_player(state, name) for name in leaders):
            for victor in leaders + [name for name in loser.victors if name not in leaders]:
                if not play.rules.follows_a_player(state, victor):
                    yield from _spoils(state, victor, loser)
    for bond in state.all(Bond):
        if is_player(state, bond.thrall) and not is_player(state, bond.master) and not bond.order:
            member = play.scenario.member(bond.master)
            order = member.orders if member and member.orders else USUAL_ORDER
            yield Order(actor=bond.master, target=bond.thrall, order=order)
    for sheet in state.all(Duellist):
        if sheet.classes.get("arcanist") == 3 and not is_player(state, sheet.name):
            yield PrepareCircle(actor=sheet.name, hidden=True)


def _spoils(state: State, victor: str, loser: Subdued) -> Iterator[Command]:
    for bond in state.all(Bond):
        if bond.master == loser.name and _allies(state, victor, bond.thrall):
            yield Release(actor=victor, target=bond.thrall)
    for eggs in state.all(Brood):
        if (
            eggs.master == loser.name
            and eggs.known_to is None
            and _allies(state, victor, eggs.host)
        ):
            yield Release(actor=victor, target=eggs.host)
    if (brood := state.get(Brood, loser.name)) and brood.master in loser.victors:
        return
    yield Attempt(actor=victor, move="control", target=loser.name)
    if not state.get(Inside, loser.name):
        for circle in own_circles(state, victor):
            yield StepInCircle(character=loser.name, owner=circle.owner)
    yield Infect(actor=victor, target=loser.name, way="implant")


def _allies(state: State, one: str, other: str) -> bool:
    side = state.need(Character, one).side
    return one == other or (bool(side) and side == state.need(Character, other).side)
