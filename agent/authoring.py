"""A player's own character, and a scenario for them: a shipped one, or one that a model drafts."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import TypeAdapter, ValidationError

from .. import prompts
from ..rules.cast import matching, pick, same_person, words
from ..rules.errors import WillboundError, faults
from ..rules.fields import MOST_LINE, Name
from ..rules.ruleset import RULESETS, Pick, ruleset_named
from ..rules.scenario import Scenario
from ..rules.scenario_check import ScenarioError
from ..rules.text import counted, fold, listed, one_line
from . import scenarios
from .home import data_folder
from .models.protocol import Done, Model, Request, Text
from .outline import Outline, kit_for, outline_schema
from .plotting import HOURS, Plot
from .reasoning import answer_of
from .tokens import estimate, fit

MOST_BOUNDARIES = 10
MOST_ANSWER_TOKENS = 8_000
LEAST_ANSWER_TOKENS = 1_200
PROBLEM_TOKENS = 150
_HEADING = """\
# A Willbound scenario, drafted by a model and yours to edit. Reading on spoils its secrets.
# {player} stands for the first player's name. Play it with: willbound play --scenario FILE

"""


class NameTaken(WillboundError):
    """The scenario has someone of the hero's name already."""


@dataclass(frozen=True)
class Hero:
    """Its fields are tidied as it is made, and a wrong one raises `WillboundError`."""

    name: str
    ruleset: str
    picked: Mapping[str, Sequence[str]]
    premise: str = ""
    boundaries: Sequence[str] = ()

    def __post_init__(self) -> None:
        ruleset = pick(self.ruleset, RULESETS, "ruleset")
        picks = {one.key: one for one in ruleset_named(ruleset).picks}
        given = {fold(key): answers for key, answers in self.picked.items()}
        if unknown := [repr(key[:60]) for key in given if key not in picks]:
            raise WillboundError(f"A {ruleset} hero has {listed(picks)}, not {listed(unknown)}.")
        for field, value in {
            "name": hero_name(self.name),
            "ruleset": ruleset,
            "picked": {key: answers_to(one, given.get(key, ())) for key, one in picks.items()},
            "premise": premise_line(self.premise),
            "boundaries": boundary_list(self.boundaries),
        }.items():
            object.__setattr__(self, field, value)

    @property
    def member(self) -> dict[str, Any]:
        """The hero as a character in a scenario file."""
        sheet = ruleset_named(self.ruleset).make_sheet(self.picked)
        return {"name": self.name, "kind": "pc", "player": True, **sheet}


def hero_name(typed: str) -> str:
    try:
        name = TypeAdapter[str](Name).validate_python(typed)
    except ValidationError as error:
        raise WillboundError(f"That can't be a name: {faults(error)[0].lower()}.") from None
    if set(name) & set("|{}"):  # They mean something in a scenario's conditions and text.
        raise WillboundError("That can't be a name: a name can't hold |, { or }.")
    return name


def answers_to(question: Pick, typed: Sequence[str]) -> tuple[str, ...]:
    """The options meant, if they are a legal answer."""
    typed = [typed] if isinstance(typed, str) else typed
    if len(typed) != question.count:
        wanted, options = counted(question.count, "choice"), listed(question.options)
        raise WillboundError(f"Make {wanted} for {question.key}, from {options}.")
    answers = tuple(pick(one, list(question.options), f"{question.key} choice") for one in typed)
    if not question.repeats and len(set(answers)) < len(answers):
        raise WillboundError(f"Choose {question.count} different {question.key}.")
    return answers


def premise_line(typed: str) -> str:
    if len(premise := one_line(typed)) > MOST_LINE:
        raise WillboundError(f"A premise holds at most {MOST_LINE} characters.")
    return premise


def boundary_list(typed: Sequence[str]) -> tuple[str, ...]:
    lines = map(one_line, [typed] if isinstance(typed, str) else typed)
    kept = tuple(dict.fromkeys(line for line in lines if line))
    if len(kept) > MOST_BOUNDARIES or sum(map(len, kept)) > MOST_LINE:
        raise WillboundError(
            f"Give at most {MOST_BOUNDARIES} boundaries, in {MOST_LINE} characters in all."
        )
    return kept


def rulesets() -> dict[str, str]:
    """Each ruleset, explained in a line."""
    return {name: kit_for(name).blurb for name in RULESETS}


def with_lead(hero: Hero, scenario_name: str) -> Scenario:
    """A shipped scenario, with the hero in place of its first player."""
    shipped = scenarios.shipped()
    path = shipped[pick(scenario_name, list(shipped), "shipped scenario")]
    data = scenarios.read_data(path)
    original = scenarios.from_data(data, str(path))
    if original.ruleset != hero.ruleset:
        raise WillboundError(
            f"{original.title} uses the {original.ruleset} rules, "
            f"and {hero.name} was made for {hero.ruleset}."
        )
    lead = next(one for one in original.characters if one.player)
    for other in (one.name for one in original.characters if one is not lead):
        if same_person(other, hero.name) or matching(other, [hero.name]):
            raise NameTaken(
                f"{original.title} already has someone called {other}. Choose another name."
            )
    at = original.characters.index(lead)
    own = {"adult", *original.rules.sheet.model_fields}
    part = {key: value for key, value in data["characters"][at].items() if key not in own}
    data["characters"][at] = part | hero.member
    data["boundaries"] = list(dict.fromkeys((*original.boundaries, *hero.boundaries)))
    return scenarios.from_data(data, str(path))


def draft_scenario(hero: Hero, model: Model) -> Path:
    """The new scenario's file. The model has one chance to mend a draft that can't be used."""
    problems: list[str] = []
    for _ in ("draft", "repair"):
        try:
            data = _scenario_data(hero, _ask(hero, model, problems))
            scenarios.from_data(data, "The draft")
        except ScenarioError as error:
            problems = error.problems
        else:
            return _save(data)
    raise WillboundError(f"{model.label} couldn't draft a playable scenario ({problems[0]}).")


def _ask(hero: Hero, model: Model, problems: Sequence[str]) -> Outline:
    """A repair leaves out the failed answer: a small context has no room for two."""
    kit = kit_for(hero.ruleset)
    traits = dict.fromkeys(answer for answers in hero.picked.values() for answer in answers)
    system = prompts.render("author", kit=kit, hours=HOURS)
    wish = prompts.render(
        "author-hero", hero=hero, traits=traits, problems=fit(problems, PROBLEM_TOKENS)
    )
    room = min(model.context - estimate(system + wish), MOST_ANSWER_TOKENS)
    if room < LEAST_ANSWER_TOKENS:
        raise WillboundError(
            f"A context of {model.context:,} tokens has no room to draft this scenario. "
            "Raise --context, or shorten the premise."
        )
    messages = [{"role": "system", "content": system}, {"role": "user", "content": wish}]
    with closing(model.stream(Request(messages, room, schema=outline_schema(kit)))) as stream:
        pieces = list(stream)
    answer = answer_of("".join(piece.text for piece in pieces if isinstance(piece, Text)))
    try:
        return Outline.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError as error:
        cut = any(isinstance(piece, Done) and piece.cut for piece in pieces)
        found = ["the answer was too long, and was cut off"] if cut else faults(error)
        raise ScenarioError(found, "The draft") from None


def _scenario_data(hero: Hero, outline: Outline) -> dict[str, Any]:
    head = {"title": outline.title, "ruleset": hero.ruleset, "blurb": hero.premise}
    plot = Plot(outline, kit_for(hero.ruleset), hero.name)
    return head | {"boundaries": list(hero.boundaries)} | plot.tables(hero.member)


def _save(data: dict[str, Any]) -> Path:
    folder = data_folder() / "scenarios"
    stem = "-".join(words(data["title"])).replace("'", "")[:50] or "scenario"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.toml" for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists())
        with path.open("x", encoding="utf-8") as file:
            file.write(_HEADING + tomli_w.dumps(data, multiline_strings=True))
    except OSError as error:
        raise WillboundError(f"Can't save the scenario in {folder}: {error.strerror}.") from None
    return path
