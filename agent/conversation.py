"""The messages sent to a model. They only grow, so caches hit, until a fold starts them afresh."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..prompts import render
from ..rules.cast import Character, players, words
from ..rules.events import Event
from ..rules.menu import Move
from ..rules.panel import Panel, panel, person
from ..rules.story import challenges_for, challenges_nearby, ending
from ..rules.text import listed
from ..rules.views import GM, View
from ..transcripts.game import Game
from ..transcripts.records import Line
from . import briefing, tools
from .models.protocol import Message
from .recall import Recall, terms
from .tokens import clip, estimate, fit

PER_MESSAGE = 8
USUAL_EXCHANGE = 220
"""Room left at the start of a turn for its call and its result."""

_ASKING = re.compile(r"\?|\b(?:ask|remember|recall|remind|what|who|where|why|which|how)", re.I)


@dataclass(frozen=True)
class Telling:
    """Turns that want a passage."""

    first: int
    last: int
    events: Sequence[Event]
    note: str = ""
    cutaway: bool = False


@dataclass(frozen=True)
class Prompt:
    """Asks for a choice, or with `telling` for a passage."""

    said: Sequence[Line]
    menu: Sequence[Move] = ()
    slip: str = ""
    telling: Telling | None = None


def _size(message: Any) -> int:
    return PER_MESSAGE + estimate(json.dumps(message, ensure_ascii=False))


class Conversation:
    def __init__(self, game: Game, recall: Recall, *, native: bool, budget: int) -> None:
        """`budget` is for a request alone, with its answer already allowed for."""
        self._game, self._recall, self._budget = game, recall, budget
        self.native = native
        scenario, rules = game.scenario, game.scenario.rules
        self.tools = tools.tools(rules) if native else []
        lines = [f"{tools.signature(c)} {tools.description(c)}" for c in tools.offered(rules)]
        head = render(
            "head",
            ruleset=scenario.ruleset,
            tools=[] if native else lines,
            title=scenario.title,
            premise=clip(scenario.premise, budget // 7),
            places=clip(listed((place.name for place in scenario.places), most=20), 150),
            cast=clip(listed((one.name for one in scenario.characters), most=15), 100),
            goal=clip(scenario.goal, budget // 20),
            boundaries=fit(reversed(game.boundaries), budget // 8),
        )
        self._head: Message = {"role": "system", "content": head}
        self._head_size = estimate(head) + PER_MESSAGE + (_size(self.tools) if native else 0)
        self._fold()

    def _fold(self) -> None:
        self.messages: list[Message] = [self._head]
        self.size = self._head_size
        self._sent: set[str] = set()
        self._recalled: set[str] = set()
        self._state: list[str] = []
        self._moves: list[str] = []
        self._chosen = False

    def put(self, prompt: Prompt) -> None:
        if self._chosen:
            text = self._compose(prompt, self._budget - self._head_size, follows=True)
            if self._try(self._replies(text), 0):
                return
        elif len(self.messages) > 1:
            text = self._compose(prompt, self._budget - self._head_size)
            spare = 0 if prompt.telling else USUAL_EXCHANGE
            if self._try([{"role": "user", "content": text}], spare):
                return
        self._fold()
        room = self._budget - self.size - PER_MESSAGE
        self._add({"role": "user", "content": self._compose(prompt, room)})

    def chose(self, message: Message) -> None:
        self._add(message)
        self._chosen = True

    def told(self, text: str) -> None:
        """The passage that stands or, straight after a choice, why none was asked for."""
        for reply in self._replies("Nothing to narrate yet.") if self._chosen else ():
            self._add(reply)
        self._add({"role": "assistant", "content": text})

    def _replies(self, text: str) -> list[Message]:
        calls = self.messages[-1].get("tool_calls", ())
        return [
            {
                "role": "tool",
                "tool_call_id": call["id"],
                "content": text if n == len(calls) else "-",
            }
            for n, call in enumerate(calls, 1)
        ] or [{"role": "user", "content": text}]

    def _try(self, messages: Sequence[Message], spare: int) -> bool:
        fits = self.size + sum(map(_cost, messages)) + spare <= self._budget
        for message in messages if fits else ():
            self._add(message)
        return fits

    def _add(self, message: Message) -> None:
        self.messages.append(message)
        self.size += _cost(message)
        self._chosen = False

    def _compose(self, prompt: Prompt, room: int, *, follows: bool = False) -> str:
        """One message. Its parts take their share of the room in the order of their need."""
        game, telling = self._game, prompt.telling
        view, now = View.of(game.state), panel(game.scenario, game.state, GM)
        values: dict[str, Any] = {"telling": telling, "slip": clip(prompt.slip, room // 10)}
        values |= _closing(game, now, telling)
        left = room - 110 - estimate(values["slip"] + values["note"] + values["question"])

        def take(lines: Iterable[str], share: float, most: int = 1200) -> list[str]:
            nonlocal left
            kept = fit(lines, min(int(room * share), most, left))
            left -= sum(estimate(line) + 1 for line in kept)
            return kept

        results = [briefing.result_line(e, view) for e in (telling.events if telling else ())]
        values["result"] = _ends_first(results, take(_outside_in(results), 0.4))
        said = [] if follows else [f"{line.who}: {line.text}" for line in prompt.said]
        values["said"] = take(reversed(said), 0.25)[::-1]
        known = panel(game.scenario, game.state, view)
        arrived = telling and any(event.kind == "move" for event in telling.events)
        state = [] if follows and not arrived else take(briefing.state_lines(now, known), 0.15, 400)
        values["state"] = ["as before."] if state and state == self._state else state
        self._state = state or self._state
        fresh = len(self.messages) == 1
        fixes = take((e.line for _, e in reversed(game.history.corrections)), 0.12) if fresh else []
        story: list[str] = []
        if fresh:
            turns = telling.first if telling else len(game.turns)
            story, first = briefing.story_so_far(game, view, turns, min(left * 3 // 10, 800))
            story = take(story, 1)
            self._recall.cover(first)
        values["story"] = story + fixes[::-1]
        words_said = " ".join(line.text for line in prompt.said)
        mentioned = self._mentioned(words_said)
        memories = [] if follows or not prompt.menu else self._memories(words_said, mentioned)
        asking = _ASKING.search(words_said)
        values["recalled"] = self._note(take(memories, 0.16, 330 if asking else 100))
        values["notes"] = self._note(take(self._notes(now, mentioned), 0.2, 500))
        nearby = challenges_nearby(game.scenario, game.state)
        moves = [] if telling or follows else list(briefing.move_lines(prompt.menu, nearby))
        values["moves"] = ["as before."] if moves and moves == self._moves else take(moves, 0.1)
        self._moves = moves or self._moves
        return render("turn", **values)

    def _note(self, lines: list[str]) -> list[str]:
        self._sent.update(lines)
        return lines

    def _mentioned(self, text: str) -> list[str]:
        used = {word.removesuffix("'s") for word in words(text)}
        cast = [(one.name, set(terms(one.name))) for one in self._game.state.all(Character)]
        found = [(len(own - used), name) for name, own in cast if own & used]
        return [name for _, name in sorted(found)[:3]]

    def _memories(self, text: str, mentioned: Sequence[str]) -> list[str]:
        own = {t for one in self._game.state.all(Character) if one.player for t in terms(one.name)}
        proper = " ".join([*re.findall(r"(?<=[\w,;:] )[^\W\da-z]\w+", text), *mentioned])
        names = set(terms(proper)) & set(terms(text)) - own
        # What there is on a name has been sent once; after that only a closer match is news.
        found = self._recall.search(text, names - self._recalled, own)
        if _ASKING.search(text):
            self._recalled |= names
        else:
            found = [memory for memory in found if names & set(terms(memory.text))]
        lines = dict.fromkeys(f"- {memory.text}" for memory in found)
        return [line for line in lines if line not in self._sent]

    def _notes(self, now: Panel, mentioned: Sequence[str]) -> Iterator[str]:
        scenario, state = self._game.scenario, self._game.state
        named = [person(scenario, state, name) for name in mentioned]
        lines = [briefing.place_card(scenario, state, now.place)]
        for one in (*named, *now.people[:12]):
            lines.append(briefing.card(scenario, one, now.place))
            if not one.player and lines[-1] not in self._sent:
                lines += (f"- {fact.text}" for fact in self._recall.facts_about(one.name))
        for name in players(state)[:1]:
            lines += map(briefing.challenge_card, challenges_for(scenario, state, name))
        return (line for line in dict.fromkeys(lines) if line and line not in self._sent)


def _cost(message: Message) -> int:
    plain = message.keys() <= {"role", "content", "tool_call_id"}
    return PER_MESSAGE + estimate(message.get("content") or "") if plain else _size(message)


def _closing(game: Game, now: Panel, telling: Telling | None) -> dict[str, Any]:
    events = telling.events if telling else ()
    weight = sum(3 if event.story else bool(event.rolls or event.lasting) for event in events)
    return {
        "words": min(70 + 15 * weight, 190),
        "question": now.question.text if now.question else "",
        "ended": ending(game.scenario, game.state) and any(e.kind == "ending" for e in events),
        "cutaway": bool(telling and telling.cutaway),
        "note": clip(telling.note, 150) if telling else "",
    }


def _outside_in(lines: Sequence[str]) -> list[str]:
    """When a long result must be cut, how it began and how it ended matter most."""
    return [*lines[:2], *reversed(lines[2:])]


def _ends_first(lines: Sequence[str], kept: Sequence[str]) -> list[str]:
    gap = ["(more of the same)"] if len(kept) < len(lines) else []
    return [*kept[:2], *gap, *reversed(kept[2:])]
