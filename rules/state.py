"""The state of a game: tables of small immutable entries, changed only by applying events."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, TypeVar, cast

from pydantic import ValidationError

from .errors import WillboundError
from .events import Audience, Change, Event, Frozen

_KINDS: dict[str, type["Entry"]] = {}


class Entry(Frozen):
    table: ClassVar[str]
    keyed_by: ClassVar[tuple[str, ...]] = ()
    known_to: Audience = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _KINDS[cls.table] = cls

    @property
    def key(self) -> str:
        return ",".join(str(getattr(self, name)) for name in self.keyed_by)

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"known_to"})


T = TypeVar("T")
E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class State:
    tables: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict[str, dict[str, Entry]])
    _derived: dict[Hashable, Any] = field(default_factory=dict[Hashable, Any], compare=False)

    def derived(self, key: Hashable, work: Callable[[], T]) -> T:
        """A state never changes, so what is worked out from it needs working out only once."""
        if key not in self._derived:
            self._derived[key] = work()
        return self._derived[key]

    def get(self, kind: type[E], *key: str) -> E | None:
        table = self.tables.get(kind.table)
        return cast(E | None, table.get(",".join(key))) if table else None

    def need(self, kind: type[E], *key: str) -> E:
        if (entry := self.get(kind, *key)) is None:
            raise WillboundError(f"This game is damaged: it lacks the {kind.table} {key}.")
        return entry

    def all(self, kind: type[E]) -> list[E]:
        return cast(list[E], list(self.tables.get(kind.table, {}).values()))


def changes(put: Iterable[Entry], drop: Iterable[Entry]) -> tuple[Change, ...]:
    return (
        *((entry.table, entry.key, None) for entry in drop),
        *((e.table, e.key, e.model_dump(mode="json", exclude_none=True)) for e in put),
    )


def apply(state: State, events: Iterable[Event]) -> State:
    """The state after the events. They carry their results, so there are no rules here."""
    touched: dict[str, dict[str, Entry | dict[str, Any]]] = {}
    for event in events:
        for name, key, value in event.changes:
            if name not in touched:
                touched[name] = dict(state.tables.get(name, {}))
            if value is None:
                touched[name].pop(key, None)
            else:
                touched[name][key] = value
    tables = dict(state.tables)
    for name, table in touched.items():
        # Only what survives is built, which is what lets a long game open quickly.
        tables[name] = {
            key: _built(name, key, value) if type(value) is dict else cast(Entry, value)
            for key, value in table.items()
        }
    return State({name: table for name, table in tables.items() if table})


def _built(table: str, key: str, value: dict[str, Any]) -> Entry:
    with suppress(KeyError, ValidationError):
        if (entry := _KINDS[table].model_validate(value)).key == key:
            return entry
    raise WillboundError(f"This game is damaged: it has an unreadable {table!r}.")
