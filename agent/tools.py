"""The commands as a model meets them: as tools, as one JSON schema, and as lines of a prompt."""

import json
import re
from collections.abc import Sequence
from functools import cache
from inspect import cleandoc
from typing import Any, cast, get_args

from pydantic_core import from_json

from ..rules.command import Call, Command, Source
from ..rules.common import Talk
from ..rules.errors import Refusal
from ..rules.fields import NAMES_A_CHARACTER
from ..rules.ruleset import Ruleset
from ..rules.text import encodable
from .models.protocol import ToolCall
from .reasoning import answer_of

Schema = dict[str, Any]
MOST_IN_A_SCHEMA = 3
MOST_TEXT = 200

_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
_ARGUMENTS = ("arguments", "args", "parameters")


def offered(rules: Ruleset, source: Source = "model") -> list[type[Command]]:
    return [command for command in rules.commands if command.open_to(source)]


def description(command: type[Command]) -> str:
    return " ".join(cleandoc(command.__doc__ or "").split())


@cache
def _whole(command: type[Command]) -> Schema:
    return command.model_json_schema()


@cache
def parameters(command: type[Command], source: Source = "model") -> Schema:
    """Flat and small: no references, no nulls, and no bounds that the rules will check anyway."""
    full = _whole(command)
    names = command.arguments(source)
    return {
        "type": "object",
        "properties": {name: _flat(full["properties"][name]) for name in names},
        "required": [name for name in full.get("required", ()) if name in names],
    }


def _flat(field: Schema) -> Schema:
    field = field.get("anyOf", [{}])[0] | field
    flat = {key: field[key] for key in ("type", "enum", "description") if key in field}
    if "items" in field:
        flat["items"] = _flat(field["items"])
    if flat.get("type") == "integer" and field.get("maximum", 100) < 100:
        flat |= {key: field[key] for key in ("minimum", "maximum")}
    if flat.get("type") == "object":  # Servers differ on open objects, so it travels as text.
        told = f"{flat.get('description', '')} As name:2,name:1"
        flat |= {"type": "string", "description": told.strip()}
    return flat


@cache
def tools(rules: Ruleset) -> list[Schema]:
    return [
        {
            "type": "function",
            "function": {
                "name": command.tool,
                "description": description(command),
                "parameters": parameters(command),
            },
        }
        for command in offered(rules)
    ]


def signature(command: type[Command], source: Source = "model") -> str:
    schema = parameters(command, source)
    shown: list[str] = []
    for name, field in schema["properties"].items():
        options = "|".join(field.get("enum", ()))
        if "maximum" in field:
            options = f"{field['minimum']}..{field['maximum']}"
        mark = "[]" * (field.get("type") == "array") + "?" * (name not in schema["required"])
        shown.append(name + mark + (options and f"={options}"))
    return f"{command.tool}({', '.join(shown)})"


def choice_schema(
    rules: Ruleset, names: Sequence[str], turn: str | None, menu: Sequence[Call]
) -> Schema:
    """Every call that could be made now. The rules still decide each one."""
    calls: list[Schema] = []
    for command in offered(rules):
        listed = [call.args for call in menu if call.tool == command.tool]
        if (turn and not command.during_combat) or (command.only_from_menu and not listed):
            continue
        schema = parameters(command)
        fields: Schema = {"tool": {"type": "string", "enum": [command.tool]}}
        for name, field in schema["properties"].items():
            options: Sequence[str] = ()
            if command.only_from_menu and name in schema["required"]:
                options = list(dict.fromkeys(args[name] for args in listed))
            elif names_characters(command, name) or (command, name) == (Talk, "to"):
                others = [other for other in names if other != turn]
                options = [turn] if turn and name == "actor" else others
            fields[name] = _narrowed(field, options, _longest(command, name))
        for chosen in [(one,) for one in command.one_of] or [()]:
            kept = {k: v for k, v in fields.items() if k in chosen or k not in command.one_of}
            calls.append(_closed(kept, ["tool", *schema["required"], *chosen]))
    batch = {
        "type": "array",
        "items": {"anyOf": calls},
        "minItems": 1,
        "maxItems": MOST_IN_A_SCHEMA,
    }
    return _closed({"calls": batch}, ["calls"])


def _closed(fields: Schema, required: list[str]) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": required,
        "additionalProperties": False,
    }


def _longest(command: type[Command], name: str) -> int:
    field = _whole(command)["properties"][name]
    return min((field.get("anyOf", [{}])[0] | field).get("maxLength", MOST_TEXT), MOST_TEXT)


def _narrowed(field: Schema, options: Sequence[str], longest: int) -> Schema:
    field = {key: value for key, value in field.items() if key != "description"}
    if "items" in field:
        return field | {"items": _narrowed(field["items"], options, longest), "maxItems": 10}
    if options:
        return field | {"enum": list(options)}
    free_text = field.get("type") == "string" and "enum" not in field
    return field | {"maxLength": longest} if free_text else field


@cache
def names_characters(command: type[Command], name: str) -> bool:
    def marked(part: Any) -> bool:
        return part is NAMES_A_CHARACTER or any(map(marked, get_args(part)))

    field = command.model_fields[name]
    return any(map(marked, (field.annotation, *field.metadata)))


def _object(value: Any) -> dict[str, Any] | None:
    """Some models write their arguments as a string of JSON, or even a string of that."""
    try:
        while isinstance(value, str):
            value = from_json(value.strip() or "{}", allow_inf_nan=False)
    except (ValueError, TypeError):
        return None
    return cast(dict[str, Any], value) if isinstance(value, dict) else None


def _call(name: str, args: dict[str, Any]) -> Call:
    return Call(tool=encodable(name).removeprefix("functions."), args=args)


def from_tool_calls(calls: Sequence[ToolCall]) -> list[Call]:
    made: list[Call] = []
    for call in calls:
        if (args := _object(call.arguments)) is None:
            raise Refusal("bad_arguments", "The arguments were not a JSON object.")
        made.append(_call(call.name, args))
    return made


def from_text(text: str) -> list[Call]:
    """The calls in a JSON answer. If the server ignored the schema, the model's habits show."""
    answer = answer_of(text)
    if not (start := _JSON_START.search(answer)):
        return []
    try:
        _, end = json.JSONDecoder().raw_decode(answer, start.start())
        found = from_json(answer[start.start() : end], allow_inf_nan=False)
    except (ValueError, TypeError, RecursionError):
        return []
    if whole := _object(found):
        found = whole.get("calls", whole.get("tool_calls", whole))
    items = cast(list[Any], found) if isinstance(found, list) else [found]
    return [call for item in items if (call := _written(_object(item) or {}))]


def _written(item: dict[str, Any]) -> Call | None:
    item = _object(item.get("function")) or item
    nested = next((_object(item[key]) for key in _ARGUMENTS if key in item), None)
    name = item.get("tool", None if nested is None else item.get("name"))
    flat = {key: value for key, value in item.items() if key != "tool"}
    return _call(name, flat if nested is None else nested) if isinstance(name, str) else None
