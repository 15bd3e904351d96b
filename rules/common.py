"""The commands that every ruleset shares, or builds on: talk, facts, answers and checks."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from .cast import (
    MOST_CHARACTERS,
    Character,
    Kind,
    matching,
    need_together,
    place_of,
    present,
    same_person,
)
from .command import Command
from .conditions import Mark, all_hold
from .errors import Refusal
from .fields import KEYWORD, PEOPLE_ONLY, Group, Line, Name, Said, Title, Who
from .play import YES_OR_NO, Play, Question, Suspended
from .scene import Bar, here, now
from .text import fold, listed
from .travel import place_meant
from .views import View

_YES_OR_NO = {
    **dict.fromkeys(("y", "yeah", "yep", "sure", "ok", "okay", "true", "do it"), "yes"),
    **dict.fromkeys(("n", "nope", "nah", "false", "cancel", "never"), "no"),
}


class Talk(Command):
    """Nothing is uncertain: speech, looking about, an action that just works or just can't."""

    tool = "talk"
    phrases = "speak ask say tell greet chat question hello"
    to: Annotated[Title | None, Field(description="Who is addressed.")] = None

    def run(self, play: Play) -> None:
        found = matching(self.to or "", present(play.state, here(play.state)))
        if len(found) != 1:
            return
        name = found[0]
        member = play.scenario.member(name)
        lines = [
            (Mark(id=f"said:{number}:{name}"), speech.text)
            for number, speech in enumerate(member.says if member else ())
            if all_hold(play.scenario, play.state, speech.needs)
        ]
        unheard = [line for line in lines if not play.state.get(Mark, line[0].id)]
        # A model has its own words for a second conversation; the built-in narrator repeats.
        said = unheard[:1] or ([] if play.by_model else lines[-1:])
        if said or not play.by_model:
            story = "".join(text for _, text in said)
            marks = [mark for mark, _ in said]
            play.emit("talk", f"A word with {name}", target=name, story=story, put=marks)

    def label(self, play: Play) -> str:
        return f"Talk to {self.to}" if self.to else "Look around"

    def cues(self) -> str:
        return self.phrases if self.to else "examine survey where around"


class Remember(Command):
    """Record a new lasting fact: a promise, a discovery, who someone is."""

    tool = "remember"
    during_question = True
    fact: Said
    secret: Annotated[bool, Field(description="The player doesn't know it.")] = False
    known_to: Annotated[Group, PEOPLE_ONLY, Field(description="Who shares the secret.")] = ()

    def run(self, play: Play) -> None:
        known_to = self.known_to if self.secret or self.known_to else None
        play.emit("fact", self.fact, known_to=known_to)


class Fix(Command):
    """Correct the story. It overrides earlier facts and prose, and changes no roll or track."""

    tool = "fix"
    reach = "people"
    during_question = True
    text: Said

    def run(self, play: Play) -> None:
        play.emit("correction", self.text)


class Answer(Command):
    """Give a player's answer to the pending question."""

    tool = "answer"
    reach = "people"
    during_question = True
    value: Said

    def run(self, play: Play) -> None:
        question = play.state.get(Question)
        if question is None:
            raise Refusal("no_question", "No question is waiting for an answer.")
        value = self.value
        if question.options:
            value = fold(value).strip(".! ")
            value = _YES_OR_NO.get(value, value) if question.options == YES_OR_NO else value
            if value not in question.options:
                options = listed(question.options, "or")
                raise Refusal("bad_answer", f"{question.text} Answer {options}.")
        play.emit("answer", f"{question.who} answers: {value}", actor=question.who, drop=[question])
        waiting = play.state.need(Suspended)
        play.keep(drop=[waiting])
        play.resume(waiting.but(answers=(*waiting.answers, value)))

    def label(self, play: Play) -> str:
        return self.value[0].upper() + self.value[1:]


class Introduce(Command):
    """Add a new character who matters. Their sheet is then fixed."""

    tool = "introduce"
    name: Name
    about: Annotated[Line, Field(description="Look, role and want.")] = ""
    kind: Annotated[Kind, KEYWORD, Field(description="pc for a major rival.")] = "npc"
    player: Annotated[bool, PEOPLE_ONLY] = False
    adult: Annotated[bool, PEOPLE_ONLY] = False
    place: Annotated[Title | None, PEOPLE_ONLY] = None
    side: Annotated[Line, PEOPLE_ONLY] = ""

    def run(self, play: Play) -> None:
        cast = play.state.all(Character)
        if len(cast) >= MOST_CHARACTERS:
            raise Refusal("cast_full", f"A game holds at most {MOST_CHARACTERS} characters.")
        for one in cast:
            alike = play.by_model and same_person(one.name, self.name)
            if alike or fold(one.name) == fold(self.name):
                raise Refusal(
                    "duplicate_name",
                    f"{one.name} is already in the story. Use that name, or for someone "
                    "else a name that is clearly different.",
                )
        character = Character(
            name=self.name,
            kind="pc" if self.player else self.kind,
            player=self.player,
            adult=self.adult,
            place=place_meant(play.scenario, play.state, self.place or here(play.state)),
            about=self.about,
            side=fold(self.side),
        )
        keys = set(play.rules.sheet.model_fields)
        play.rules.enrol(play, character, self.model_dump(include=keys, exclude_unset=True))
        sheet = play.rules.sheet_line(View(()).state(play.state), self.name)
        play.emit("introduce", f"Enter {self.name}" + (sheet and f" ({sheet})"), actor=self.name)


def _difficulty(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValueError:
        raise ValueError("should be easy, fair, hard, daunting or a number up to 99") from None


Named = Literal["easy", "fair", "hard", "daunting"]


class Check(Command):
    """Roll for an uncertain action with something at stake. Give a difficulty or an opponent."""

    tool = "check"
    one_of = ("difficulty", "opponent")
    difficulties: ClassVar[Mapping[Named, int]]
    actor: Who
    ability: Any
    difficulty: Annotated[
        Named | Annotated[int, Field(ge=0, le=99)] | None, KEYWORD, WrapValidator(_difficulty)
    ] = None
    opponent: Who | None = None
    stakes: Annotated[Line, Field(description="What success wins, in a few words.")] = ""

    @model_validator(mode="after")
    def _against_one_thing(self) -> Self:
        if (self.difficulty is None) == (self.opponent is None):
            raise ValueError("give either a difficulty or an opponent")
        return self

    def run(self, play: Play) -> None:
        if play.by_model and isinstance(self.difficulty, int):
            raise Refusal("bad_arguments", "difficulty: should be easy, fair, hard or daunting.")
        self.vet(play)
        bar = Bar(
            what=f"check {self.ability}",
            actor=self.actor,
            target=self.opponent or "",
            until=now(play.state) + 1,
        )
        if play.by_model and play.state.get(Bar, bar.key):
            raise Refusal(
                "already_tried",
                f"{self.actor} has just failed at {self.ability} here. Try another approach "
                "or another place, or let some time pass.",
            )
        if not self.roll(play, f"check {self.ability} {self.opponent or self._where(play)}"):
            play.keep(bar)

    def vet(self, play: Play) -> None:
        play.act_for(self.actor)
        play.rules.need_able(play.state, self.actor)
        if self.opponent == self.actor:
            raise Refusal("self_target", f"{self.actor} needs someone else to oppose.")
        if self.opponent:
            need_together(play.state, self.actor, self.opponent)

    def roll(self, play: Play, purpose: str) -> bool:
        raise NotImplementedError

    @property
    def number(self) -> int:
        named = self.difficulty
        return self.difficulties[named] if isinstance(named, str) else named or 0

    @property
    def text(self) -> str:
        against = f" against {self.opponent}" if self.opponent else ""
        stakes = f" ({self.stakes.rstrip('.')})" if self.stakes else ""
        return f"{self.actor} tries {self.ability}{against}{stakes}"

    def _where(self, play: Play) -> str:
        return f"at {place_of(play.state, self.actor)}"
