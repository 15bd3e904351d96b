"""The GM's side of a game: rulings, drafts and posts. All of it may hold secrets."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import Field

from ...rules.command import Call, Command
from ...rules.errors import WillboundError
from ...rules.views import GM
from ...transcripts.markup import Forum
from .. import desk, tools
from . import shown
from .bodies import Stamped
from .feed import feed
from .house import TheHouse, TheSitting

router = APIRouter(prefix="/api/games/{game}/desk")


class Ruling(Stamped):
    call: Call | None = None
    """With none, the policy plays the GM's characters."""
    every: list[int] | None = None
    some: dict[str, list[int]] = Field(default_factory=dict[str, list[int]])


class Drafting(Stamped):
    brief: desk.Brief
    to: str | None = None


class Posting(Stamped):
    text: str
    to: str | None = None
    format: Forum = "md"


@router.get("/events")
def events(house: TheHouse, game: str) -> StreamingResponse:
    return feed(house, game, shown.desk)


@router.get("/story")
def story(sitting: TheSitting, before: Annotated[int, Query(ge=0)]) -> shown.Json:
    return shown.story(sitting.now, GM, before)


@router.get("/tools")
def offered(sitting: TheSitting) -> list[shown.Json]:
    return [_form(command) for command in tools.offered(sitting.now.game.scenario.rules, "cli")]


def _form(command: type[Command]) -> shown.Json:
    schema = tools.parameters(command, "cli")
    fields: list[dict[str, Any]] = [
        field
        | {"name": name, "required": name in schema["required"]}
        | {"is_character": tools.names_characters(command, name)}
        for name, field in schema["properties"].items()
    ]
    return {"tool": command.tool, "about": tools.description(command), "fields": fields}


@router.post("/act")
def act(sitting: TheSitting, ruling: Ruling) -> list[str]:
    if ruling.every is not None and ruling.some:
        raise WillboundError("Give every face of the step or some characters' dice, not both.")
    with sitting.desk(ruling.stamp) as table:
        call = ruling.call
        turn = table.act(call, policy=call is None, every=ruling.every, some=ruling.some)
        return [event.line for event in GM.events(turn.events)]


@router.post("/undo")
def undo(sitting: TheSitting, stamped: Stamped) -> int:
    with sitting.desk(stamped.stamp) as table:
        return table.undo().number


@router.post("/draft")
def draft(sitting: TheSitting, drafting: Drafting) -> list[str]:
    with sitting.desk(drafting.stamp) as table:
        sitting.drafts = desk.draft(table, table.model, drafting.brief, to=drafting.to)
        return list(sitting.drafts)


@router.post("/post")
def post(sitting: TheSitting, posting: Posting) -> str:
    with sitting.desk(posting.stamp) as table:
        sitting.posted = desk.post(table, posting.text, to=posting.to, format=posting.format)
        sitting.drafts = ()
        return sitting.posted
