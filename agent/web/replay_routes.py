"""Reading a game: any turn with its side panel, the check of its file, exports and forks."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import Response

from ...rules.cast import players
from ...rules.errors import WillboundError
from ...rules.views import View
from ...transcripts.export import Format, export
from ...transcripts.fork import fork
from ...transcripts.game import Game
from ...transcripts.verify import verify
from .. import library
from . import shown
from .bodies import Body
from .house import TheSitting

router = APIRouter(prefix="/api/games/{game}/replay")


class Forking(Body):
    turn: int
    name: str = ""
    same_dice: bool = False


@router.get("/turn")
def at_turn(
    sitting: TheSitting, number: int = 0, viewer: str | None = None, gm: bool = False
) -> shown.Json:
    now = sitting.now
    view, last = View.of(now.state, viewer, gm=gm), len(now.turns) - 1
    number = min(max(number, 0), last)
    return {
        "number": number,
        "last": last,
        "players": players(now.state),
        "turn": shown.turn(now, view, number),
        "panel": shown.side_panel(now, sitting.timeline.state_after(now.turns, number), view),
    }


@router.get("/verify")
def verified(game: str, contains: str | None = None) -> shown.Json:
    """It needs no sitting, so a game too damaged to open still gets its report."""
    report = verify(library.need_saved(library.named(game)), contains)
    return {"ok": report.ok, "lines": list(report.lines())}


@router.get("/export")
def exported(
    sitting: TheSitting,
    format: Format,
    viewer: str | None = None,
    gm: bool = False,
) -> Response:
    game = Game.open(sitting.path)  # A copy of its own, which no turn can change midway.
    text = "".join(export(game, View.of(game.state, viewer, gm=gm), format))
    name = quote(f"{sitting.path.stem}.{'txt' if format == 'bbcode' else format}")
    saved_as = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(text, headers=saved_as, media_type="application/octet-stream")


@router.post("/fork")
def forked(sitting: TheSitting, forking: Forking) -> shown.Json:
    if not forking.name.strip():
        path = library.free_path(f"{sitting.path.stem} from {forking.turn}")
    elif library.exists(path := library.named(forking.name)):
        raise WillboundError(f"There is a game called {path.stem} already. Choose another name.")
    fork(sitting.path, path, forking.turn, same_dice=forking.same_dice)
    return {"game": path.stem}
