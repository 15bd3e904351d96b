"""The one family of errors that a user is meant to see."""

from pydantic import ValidationError


class WillboundError(Exception):
    """Something that the user can mend. Its text says what is wrong and what to do."""


def faults(error: ValidationError, within: str = "") -> list[str]:
    """Each of pydantic's findings as `key: what is wrong`."""
    found: list[str] = []
    for item in error.errors():
        key = within + "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in item["loc"]
        )
        problem = {
            "missing": "is missing; add it",
            "extra_forbidden": "is not a known key; remove it or mend its spelling",
        }.get(item["type"], item["msg"].removeprefix("Value error, "))
        found.append(f"{key.lstrip('.')}: {problem}" if key else problem)
    return found
