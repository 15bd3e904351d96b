"""The players' side of a game."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from ...rules.errors import WillboundError
from ...rules.views import View
from .. import slash
from ..table import MOST_LINE, Table
from ..updates import Updates
from . import shown
from .bodies import Stamped
from .feed import feed
from .house import TheHouse, TheSitting

router = APIRouter(prefix="/api/games/{game}/play")


class Typed(Stamped):
    text: str


class Picked(Stamped):
    index: int


@router.get("/events")
def events(house: TheHouse, game: str) -> StreamingResponse:
    return feed(house, game, shown.play)


@router.get("/story")
def story(sitting: TheSitting, before: Annotated[int, Query(ge=0)]) -> shown.Json:
    now = sitting.now
    return shown.story(now, View.of(now.state), before)


@router.get("/commands")
def commands(sitting: TheSitting) -> dict[str, str]:
    return slash.names(Table(sitting.now.game))


@router.post("/send")
def send(sitting: TheSitting, typed: Typed) -> None:
    if len(typed.text) > MOST_LINE:
        raise WillboundError(f"A line holds at most {MOST_LINE:,} characters. Shorten it.")
    sitting.play(typed.stamp, lambda table: table.send(typed.text))


@router.post("/pick")
def pick(sitting: TheSitting, picked: Picked) -> None:
    def job(table: Table) -> Updates:
        # The stamp has matched by now, so this is the very menu that the tab was shown.
        menu = sitting.now.menu
        if not 0 <= picked.index < len(menu):
            raise WillboundError("There is no such move.")
        return table.pick(menu[picked.index])

    sitting.play(picked.stamp, job)


@router.post("/resume")
def resume(sitting: TheSitting, stamped: Stamped) -> None:
    sitting.play(stamped.stamp, Table.resume)
