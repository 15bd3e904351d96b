"""The library: saved games, scenarios, new characters, files and the narrator."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from ...rules.errors import WillboundError
from ...rules.ruleset import ruleset_named
from ...rules.scenario import Scenario
from ...rules.text import one_line
from ...transcripts.game import Game
from .. import authoring, library, scenarios
from ..home import data_folder
from ..models.config import Choice
from ..models.protocol import ToolMode
from ..models.providers import PROVIDERS
from .bodies import Body
from .door import MOST_UPLOAD, UPLOADS
from .house import TheHouse
from .narration import may_keep
from .shown import Json

router = APIRouter()


class Starting(Body):
    scenario: str


class Making(Body):
    hero: authoring.Hero
    scenario: str | None = None
    """With none, the model drafts one."""


class Choosing(Body):
    provider: str | None = None
    """With none, the built-in narrator."""
    base_url: str | None = None
    model: str | None = None
    key: str | None = None
    tool_mode: ToolMode | None = None
    context: int | None = None
    keep: bool = False

    @property
    def choice(self) -> Choice:
        return Choice(**self.model_dump(exclude={"key", "keep"}), no_model=not self.provider)


@router.get("/api/library")
def shelves(house: TheHouse) -> Json:
    shipped = {name: scenarios.load(name) for name in scenarios.shipped()}
    return {
        "games": [
            {key: value for key, value in vars(saved).items() if key != "path"}
            for saved in library.saved_games()
        ],
        "scenarios": [
            {"name": name, **scenario.model_dump(include={"title", "ruleset", "blurb"})}
            for name, scenario in shipped.items()
        ],
        "rulesets": {
            name: {"blurb": blurb, "picks": [vars(pick) for pick in ruleset_named(name).picks]}
            for name, blurb in authoring.rulesets().items()
        },
        "narrator": house.narration.label,
        "has_model": house.narration.settings is not None,
        "most_upload": MOST_UPLOAD,
    }


@router.post("/api/games")
def start(starting: Starting) -> Json:
    # `load` would also take a path, and the page may name no file.
    if starting.scenario not in scenarios.shipped():
        raise WillboundError("There is no such scenario.")
    return _begun(scenarios.load(starting.scenario))


@router.post("/api/heroes")
def make_hero(house: TheHouse, making: Making) -> Json:
    if making.scenario:
        return _begun(authoring.with_lead(making.hero, making.scenario))
    with house.narration.borrowed() as model:
        if model is None:
            raise WillboundError("Only a model can draft a story. Choose one, or a shipped story.")
        path = authoring.draft_scenario(making.hero, model)
    return _begun(scenarios.load(str(path))) | {"file": str(path)}


def _begun(scenario: Scenario) -> Json:
    return {"game": Game.create(library.free_path(scenario.title), scenario).store.path.stem}


@router.post(UPLOADS)
async def open_file(request: Request, name: str) -> Json:
    return await run_in_threadpool(_opened, one_line(name)[-200:], await request.body())


def _opened(name: str, content: bytes) -> Json:
    """A transcript is copied into the library, and a scenario starts a game."""
    data_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data_folder(), prefix=".") as folder:
        is_scenario = name.lower().endswith(".toml")
        copy = Path(folder, "file.toml" if is_scenario else "file.jsonl")
        copy.write_bytes(content)
        try:
            if is_scenario:
                return _begun(scenarios.load(str(copy))) | {"view": "play"}
            Game.open(copy)
        except WillboundError as error:
            raise WillboundError(str(error).replace(str(copy), name)) from None
        path = copy.rename(library.free_path(Path(name).stem))
    return {"game": path.stem, "view": "replay"}


@router.get("/api/narrator")
def narrator(house: TheHouse) -> Json:
    """With no key, and no address of the user's, since a gateway's address may hold one."""
    settings = house.narration.settings
    return {
        "label": house.narration.label,
        "provider": settings and settings.provider.name,
        "model": settings and settings.model,
        "may_keep": may_keep(),
        "providers": [
            {
                "name": one.name,
                "title": one.title,
                "address": one.base_url,
                "hosted": one.key_variable is not None,
                "embedded": one.embedded,
                "model": one.model,
            }
            for one in PROVIDERS
        ],
    }


@router.post("/api/narrator/models")
def models(house: TheHouse, choosing: Choosing) -> list[str]:
    return house.narration.models(choosing.choice, choosing.key)


@router.post("/api/narrator")
def choose(house: TheHouse, choosing: Choosing) -> None:
    house.narration.choose(choosing.choice, choosing.key, keep=choosing.keep)
