"""Lengths of time in words, both ways."""

import re

from .text import counted, fold

HOUR = 60
DAY = 24 * HOUR
WEEK = 7 * DAY

_UNITS = {"m": 1, "h": HOUR, "d": DAY, "w": WEEK, "month": 31 * DAY, "year": 365 * DAY}
_NUMBERS = {
    **dict.fromkeys(("a", "an", "the", "all", "another"), 1),
    **dict(zip(("one", "two", "three", "four", "five", "six"), range(1, 7), strict=True)),
    **dict(zip(("seven", "eight", "nine", "ten", "eleven", "twelve"), range(7, 13), strict=True)),
    "couple of": 2,
    "few": 4,
    "several": 6,
    "twenty": 20,
    "thirty": 30,
    "half an": 0.5,
}
_LENGTH = re.compile(
    rf"\b(?:(\d{{1,7}}(?:\.\d)?) ?|({'|'.join(_NUMBERS)}) )(?:full |whole |more )?"
    r"(months?|years?|min(?:ute)?s?|hours?|hrs?|days?|weeks?|(?<=[\d ])[mhdw])\b"
)
_A_NIGHT = re.compile(
    r"\b(?:sleep|overnight|(?:the|all) night|"
    r"(?:until|till) (?:the )?(?:morning|dawn|noon|dusk|evening|dark|night|midnight))"
)


def span(minutes: int) -> str:
    days, rest = divmod(minutes, DAY)
    hours, rest = divmod(rest, HOUR)
    parts = {counted(days, "day"): days, f"{hours} h": hours, f"{rest} min": rest}
    return " ".join(part for part, size in parts.items() if size) or "0 min"


def minutes_in(line: str) -> int:
    """The length of time that a player's words ask for, or 0."""
    text = fold(line)
    stated = sum(
        float(digits or _NUMBERS[word]) * _UNITS.get(unit.removesuffix("s"), _UNITS.get(unit[0], 0))
        for digits, word, unit in _LENGTH.findall(text)
    )
    return int(stated) or (12 * HOUR if _A_NIGHT.search(text) else 0)
