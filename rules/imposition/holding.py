"""A spell while it is held: dropping out, links, resisting struggles, and its end."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from ..cast import is_player, need_together, place_of
from ..clock import Deadline
from ..command import Command
from ..durations import DAY
from ..errors import Refusal
from ..fields import KEYWORD, Line, Who
from ..play import Play
from ..state import State
from ..text import listed
from . import residue
from .aptitudes import casting, need_able, resisting, spells_by
from .entries import Link, Spell, SpellName
from .pool import STRUGGLE_DN
from .trial import Trial, side


def in_reach(state: State, caster: str, target: str) -> bool:
    linked = state.get(Link, caster, target) or state.get(Link, target, caster)
    return bool(linked) or place_of(state, caster) == place_of(state, target)


def held_by(state: State, caster: str, name: SpellName, target: str | None = None) -> Spell:
    """Of several castings of one spell, the latest."""
    own = spells_by(state, caster)
    for spell in reversed(own):
        if spell.spell == name and target in (None, *spell.targets):
            return spell
    holding = listed(f"{one.spell} on {listed(one.targets)}" for one in own) or "no spell"
    on = f" on {target}" if target else ""
    raise Refusal("not_held", f"{caster} is not holding {name}{on}. They hold {holding}.")


def let_go(play: Play, spell: Spell, targets: Sequence[str], text: str, kind: str) -> None:
    holds = tuple(hold for hold in spell.holds if hold.target not in targets)
    shaken = tuple(name for name in spell.shaken if name not in targets)
    if spell.spell == "forget" and kind != "forgotten":
        text += ", and the memory returns"
    play.emit(
        kind,
        text,
        actor=listed(spell.casters),
        target=listed(targets),
        lasting=True,
        put=[spell.but(holds=holds, shaken=shaken)] if holds else [],
        drop=[] if holds else [spell],
    )
    residue.start_fading(play, spell.id, targets)


def shaken(spell: Spell) -> Spell:
    return spell.but(shaken=tuple(hold.target for hold in spell.holds if not hold.willing))


def drop_out(play: Play, spell: Spell, caster: str, why: str = "") -> None:
    name, rest = spell.spell.capitalize(), tuple(one for one in spell.casters if one != caster)
    if rest:
        text = f"{caster} drops out of {name}{why}"
        play.emit("drop_out", text, actor=caster, put=[shaken(spell).but(casters=rest)])
    else:
        text = f"{caster}'s {name} on {listed(spell.targets)} ends{why}"
        let_go(play, spell, spell.targets, text, "spell_ends")


class EndSpell(Command):
    """A caster stops holding a spell, or it is fulfilled; on one target, or on all."""

    tool = "end_spell"
    phrases = "release drop stop free dismiss lift"
    caster: Who
    spell: Annotated[SpellName, KEYWORD]
    target: Who | None = None

    def run(self, play: Play) -> None:
        spell = held_by(play.state, self.caster, self.spell, self.target)
        name = self.spell.capitalize()
        on_player = any(is_player(play.state, h.target) and not h.willing for h in spell.holds)
        fulfilled = not on_player or self.spell in ("command", "agree")
        if is_player(play.state, self.caster) or not (play.by_model and fulfilled):
            play.decide_for(self.caster, f"Does {self.caster} end {name}?")
        if self.target and len(spell.holds) > 1:
            text = f"{self.caster}'s {name} on {self.target} ends"
            let_go(play, spell, [self.target], text, "spell_ends")
        elif self.target:
            let_go(play, spell, spell.targets, f"{name} on {self.target} ends", "spell_ends")
        else:
            drop_out(play, spell, self.caster)

    def label(self, play: Play) -> str:
        spell = held_by(play.state, self.caster, self.spell, self.target)
        return f"End {self.spell.capitalize()} on {self.target or listed(spell.targets)}"


class MakeLink(Command):
    """Record a token, such as a lock of hair, that carries spells between two people apart."""

    tool = "link"
    phrases = "token hair keepsake"
    caster: Who
    target: Who
    token: Line = ""
    broken: Annotated[bool, Field(description="The link is lost or destroyed.")] = False

    def run(self, play: Play) -> None:
        state, caster, target = play.state, self.caster, self.target
        play.act_for(caster)
        if caster == target:
            raise Refusal("self_target", "A link joins two different people.")
        old = state.get(Link, caster, target) or state.get(Link, target, caster)
        if self.broken:
            if old is None:
                raise Refusal("no_link", f"There is no link between {caster} and {target}.")
            text = f"The link between {caster} and {target} is broken"
            play.emit("unlink", text, actor=caster, target=target, lasting=True, drop=[old])
            return
        if old:
            raise Refusal("has_link", f"{caster} and {target} are linked already.")
        if play.source == "player":
            need_able(state, caster)
            need_together(state, caster, target)
        link = Link(caster=caster, target=target, token=self.token or "a token")
        text = f"{caster} is linked to {target} by {link.token}"
        play.emit("link", text, actor=caster, target=target, lasting=True, put=[link])

    def label(self, play: Play) -> str:
        return f"Take a token from {self.target}, to hold spells from afar"


class Resist(Command):
    """The struggle of those already held, when a spell is shaken."""

    tool = "resist"
    reach = "rules"
    spell: int

    def run(self, play: Play) -> None:
        state = play.state
        spell = state.need(Spell, str(self.spell))
        name, targets = spell.spell.capitalize(), spell.shaken
        weakest = min(spell.casters, key=partial(casting, state))
        best = max(targets, key=partial(resisting, state))
        trial = Trial(
            side(play, best, resisting(state, best), STRUGGLE_DN, f"{best} struggles free"),
            side(play, weakest, casting(state, weakest), STRUGGLE_DN, f"{weakest} holds {name}"),
            defender_first=True,
        )
        won, _ = trial.roll(play, f"struggle against {spell.spell}")
        if won:
            let_go(play, spell, targets, f"{name} loses its hold on {listed(targets)}", "freed")
        else:
            text = f"{name} keeps its hold on {listed(targets)}"
            play.emit("still_held", text, target=listed(targets), put=[spell.but(shaken=())])


def settle(play: Play) -> bool:
    for spell in play.state.all(Spell):
        for caster in spell.casters:
            if not all(in_reach(play.state, caster, target) for target in spell.targets):
                drop_out(play, spell, caster, ", out of reach")
                return True
        if spell.shaken:
            play.perform(Resist(spell=spell.id).call, "rules")
            return True
    return False


def forgettings(state: State) -> Iterator[Deadline]:
    for spell in state.all(Spell):
        for hold in spell.holds if spell.spell == "forget" else ():
            text = f"{hold.target} forgets for good"
            fire = partial(_forget, spell, hold.target)
            yield Deadline(hold.since + DAY, fire, text, (*spell.casters, hold.target))


def _forget(spell: Spell, target: str, play: Play) -> str:
    let_go(play, spell, [target], f"{target} forgets for good ({spell.intent})", "forgotten")
    return target
