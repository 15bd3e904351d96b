"""Server-sent events: a game's snapshot, sent again whenever it changes."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from ...rules.errors import WillboundError
from .house import House
from .shown import Json
from .sitting import Sitting, Snapshot

GLANCE = 0.03
"""Seconds between looks at the snapshot."""
FILE_GLANCE = 1.0
"""Seconds between looks at the file, which the terminal may be playing."""

Show = Callable[[Sitting, Snapshot], Json]


def feed(house: House, game: str, show: Show) -> StreamingResponse:
    return StreamingResponse(_events(house, game, show), media_type="text/event-stream")


async def _events(house: House, game: str, show: Show) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    sent, narrator, looked = None, "", time.monotonic()
    try:
        sitting = await run_in_threadpool(house.sitting, game)
        while not house.is_closing():
            if sitting.now is not sent or house.narration.label != narrator:
                sent, narrator = sitting.now, house.narration.label
                yield _event("snapshot", await run_in_threadpool(show, sitting, sent))
            await asyncio.sleep(GLANCE)
            if time.monotonic() - looked > FILE_GLANCE:
                await run_in_threadpool(sitting.refresh)
                looked = time.monotonic()
    except WillboundError as error:
        # An EventSource can't read the body of a failed response.
        yield _event("problem", {"problem": str(error)})


def _event(name: str, data: Json) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
