"""A scenario in play: its setting up, its challenges, its timed events and its endings."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from .cast import Character, is_player, named, pick, place_of, players
from .checks import Check
from .clock import advance, confirm_time
from .command import Call, Command, parse
from .conditions import Mark, all_hold
from .errors import Refusal
from .fields import Who, Word
from .odds import Chance
from .play import Play
from .scenario import Challenge, Ending, Happening, Member, Scenario
from .scene import Clock, Scene, here
from .state import Entry, State
from .text import fold
from .travel import due_event, open_exits, relocate, spelled


class Agenda(Entry):
    """What an event has still to do. It is kept in the state, as a question may interrupt it."""

    table = "agenda"
    calls: tuple[Call, ...]


def character_from(scenario: Scenario, member: Member) -> Character:
    return Character(
        name=member.name,
        kind=member.kind or ("pc" if member.player else "npc"),
        player=member.player,
        adult=member.adult,
        place=spelled(scenario, State(), member.place or scenario.place),
        about=member.about,
        side=fold(member.side),
    )


def as_call(deed: Mapping[str, Any]) -> Call:
    args = {key: value for key, value in deed.items() if key != "tool"}
    return Call(tool=str(deed.get("tool", "")), args=args)


def set_up(play: Play) -> None:
    scenario = play.scenario
    place = spelled(scenario, play.state, scenario.place)
    play.keep(Clock(minutes=0), Scene(place=place), Mark(id=f"seen:{fold(place)}"))
    for member in scenario.characters:
        character = character_from(scenario, member)
        place = spelled(scenario, play.state, character.place)
        play.rules.enrol(play, character.but(place=place), member.rest)
    play.rules.cast_assembled(play)


def ending(scenario: Scenario, state: State) -> Ending | None:
    mark = state.get(Mark, "ending")
    return next((one for one in scenario.endings if mark and one.title == mark.value), None)


def settle(play: Play) -> bool:
    """Do one thing that the scenario has due. Nothing of it interrupts a combat."""
    scenario, state = play.scenario, play.state
    if play.rules.turn(state):
        return False
    places = [place_of(state, name) for name in players(state)]
    if places and here(state) not in places:
        relocate(play, players(state)[:1], places[0], quiet=True)
    elif agenda := state.get(Agenda):
        first, *rest = agenda.calls
        play.keep(*([agenda.but(calls=tuple(rest))] if rest else []), drop=[agenda])
        if _possible(play, first):
            play.perform(first, "scenario")
    elif reached := _reached(scenario, state):
        play.emit(
            "ending",
            reached.headline,
            story=reached.text,
            lasting=True,
            put=[Mark(id="ending", value=reached.title)],
        )
    elif event := due_event(scenario, state):
        _happen(play, event)
    else:
        return False
    return True


def _reached(scenario: Scenario, state: State) -> Ending | None:
    if state.get(Mark, "ending"):
        return None
    return next((one for one in scenario.endings if all_hold(scenario, state, one.when)), None)


def _possible(play: Play, call: Call) -> bool:
    """Play may have overtaken what the author planned: the villain may be a thrall by now."""
    look = Play(play.scenario, play.state, "scenario")
    try:
        return look.refusal(look.parse(call)) is None
    except Refusal:
        return False


def _happen(play: Play, event: Happening) -> None:
    play.keep(Mark(id=f"event:{event.id}"))
    if event.text:
        known_to = () if event.secret else None
        play.emit("happening", "The story moves", story=event.text, lasting=True, known_to=known_to)
    for typed, place in event.moves.items():
        name = named(play.state, typed)
        where = spelled(play.scenario, play.state, place)
        relocate(play, [name], where, quiet=not is_player(play.state, name))
    if event.does:
        play.keep(Agenda(calls=tuple(map(as_call, event.does)), known_to=()))


def challenges_for(scenario: Scenario, state: State, actor: str) -> list[Challenge]:
    place = fold(place_of(state, actor))
    return state.derived((challenges_for, place), lambda: _challenges_at(scenario, state, place))


def challenges_nearby(scenario: Scenario, state: State) -> list[Challenge]:
    """Those one exit away from the scene, which a player may go to and try in one breath."""
    exits = [] if scenario.rules.turn(state) else open_exits(scenario, state, here(state))
    found = (one for exit in exits for one in _challenges_at(scenario, state, fold(exit.name)))
    return [challenge for challenge in found if challenge.place]


def _challenges_at(scenario: Scenario, state: State, place: str) -> list[Challenge]:
    return [
        challenge
        for challenge in scenario.challenges
        if fold(challenge.place or place) == place
        and not state.get(Mark, f"done:{challenge.id}")
        and not (challenge.once and state.get(Mark, f"failed:{challenge.id}"))
        and all_hold(scenario, state, challenge.needs)
    ]


class TryChallenge(Command):
    """Try a prepared challenge, when the action matches one in MOVES. Prefer it to check."""

    tool = "challenge"
    only_from_menu = True
    during_combat = False
    actor: Who
    id: Word

    def run(self, play: Play) -> None:
        play.act_for(self.actor)
        play.rules.need_able(play.state, self.actor)
        challenge = self._challenge(play)
        check = self._check(play, challenge)
        if check:
            check.vet(play)
        confirm_time(play, challenge.minutes)
        won = check is None or check.roll(play, f"challenge {challenge.id}")
        opened = [Mark(id=f"open:{fold(name)}") for name in challenge.opens if won]
        play.emit(
            "challenge",
            f"{'Done' if won else 'Setback'}: {challenge.title}",
            actor=self.actor,
            story=challenge.success if won else challenge.failure,
            lasting=won,
            put=[Mark(id=f"{'done' if won else 'failed'}:{challenge.id}"), *opened],
        )
        if won and challenge.reveals:
            play.emit("fact", challenge.reveals)
        advance(play, challenge.minutes, quiet=True)

    def label(self, play: Play) -> str:
        return self._challenge(play).title

    def odds(self, play: Play) -> Sequence[Chance]:
        check = self._check(play, self._challenge(play))
        return check.odds(play) if check else ()

    def _challenge(self, play: Play) -> Challenge:
        offered = {c.id: c for c in challenges_for(play.scenario, play.state, self.actor)}
        if self.id not in offered and any(c.id == self.id for c in play.scenario.challenges):
            raise Refusal("not_now", "That can't be tried here and now.")
        return offered[pick(self.id, list(offered), "challenge here")]

    def _check(self, play: Play, challenge: Challenge) -> Check | None:
        if challenge.check is None:
            return None
        args = {"stakes": challenge.title, **challenge.check, "actor": self.actor}
        call = Call(tool="check", args=args)
        return cast(Check, parse([play.rules.check], call, "scenario", play.state))
