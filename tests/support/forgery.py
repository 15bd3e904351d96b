"""A short saved game, and the means to falsify or damage it."""

import json
from hashlib import sha256

from willbound.transcripts.records import Line, Prose

from .games import call, saved

ODD_VALUES = (None, True, 0, -1, 3, 99, 10**30, 1.5, "", "Nobody", "Adam", "\x1b[2J", [], [[]], {})


def short_game(folder):
    """Four turns, each a line, a roll and its prose, on lines 3 to 14."""
    game = saved(folder)
    for turn in range(1, 5):
        game.save(Line(type="line", turn=turn, who="Lillith", text=f"I climb, try {turn}."))
        check = call("check", actor="Lillith", ability="athletics", difficulty="fair")
        game.step([check], "player", policy=True)
        game.save(Prose(type="prose", turn=turn, text=f"The ivy holds, café {turn}."))
    return game


def records_of(path):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [{key: value for key, value in one.items() if key != "hash"} for one in records]


def write_rehashed(path, records):
    digest, lines = "", []
    for record in records:
        content = json.dumps(record, separators=(",", ":"))
        digest = sha256((digest + content).encode()).hexdigest()
        lines.append(f'{content[:-1]},"hash":"{digest}"}}\n')
    path.write_bytes("".join(lines).encode())


def forge_die(step):
    """Turn the step's first die to another face, wherever the step holds it as a number."""
    face = step["dice"][0][3] = 21 - step["dice"][0][3]
    next(event for event in step["events"] if "rolls" in event)["rolls"][0]["faces"][0] = face


def _slots(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


def damage_data(random, data):
    """Remove or replace one value somewhere in nested tables and lists."""
    slots = list(_slots(data))
    holder, key = random.choice(slots)
    alike = [one[at] for one, at in slots if type(one[at]) is type(holder[key])]
    chance = random.random()
    if chance < 0.25:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(random.choice(alike if chance < 0.6 else ODD_VALUES)))


def damage_bytes(random, data):
    start = random.randrange(len(data))
    end = start + random.choice([0, 1, 1, 20, 500, len(data)])
    inserted = [b"", b"\n", b'"', b"\x00" * 9, b"[" * 2_000, random.randbytes(2), data[:300]]
    return data[:start] + random.choice(inserted) + data[end:]
