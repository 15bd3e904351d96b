"""What the bodies of the page's requests have in common."""

from pydantic import BaseModel, ConfigDict


class Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Stamped(Body):
    """A request to change a game, which quotes the snapshot that it was made from."""

    stamp: str
