"""What `play` does when it has no saved game to resume."""

from pathlib import Path

from ...rules.scenario import Scenario
from ...transcripts.game import Game
from .. import library, scenarios
from ..models.protocol import Model
from .screen import Screen


def start(
    screen: Screen,
    model: Model | None,
    path: Path | None,
    scenario: Scenario | None,
    seed: str | None,
    *,
    interactive: bool,
) -> Game:
    scenario = scenario or scenarios.load(scenarios.DEFAULT)
    return Game.create(path or library.free_path(scenario.title), scenario, seed)
