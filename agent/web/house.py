"""What the routes share: the narrator, and the games that are open."""

import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import Depends, Request

from .. import library
from .narration import Narration
from .sitting import Sitting

MOST_IDLE = 4


class House:
    def __init__(self, narration: Narration, is_closing: Callable[[], bool]) -> None:
        self.narration, self.is_closing = narration, is_closing
        # A game stays open while a tab or a job holds it, or it is among the latest few.
        self._open = WeakValueDictionary[Path, Sitting]()
        self._latest = deque[Sitting](maxlen=MOST_IDLE)
        self._lock = threading.Lock()

    def sitting(self, name: str) -> Sitting:
        path = library.need_saved(library.named(name)).resolve()
        with self._lock:
            sitting = self._open[path] = self._open.get(path) or Sitting(path, self.narration)
            if sitting not in self._latest:
                self._latest.append(sitting)
        sitting.refresh()
        return sitting


def _house(request: Request) -> House:
    return request.app.state.house


TheHouse = Annotated[House, Depends(_house)]


def _sitting(house: TheHouse, game: str) -> Sitting:
    return house.sitting(game)


TheSitting = Annotated[Sitting, Depends(_sitting)]
