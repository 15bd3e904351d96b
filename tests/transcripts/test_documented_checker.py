"""The checker in docs/transcripts.md, run just as the page gives it."""

import re
import subprocess
import sys
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from support.forgery import forge_die, records_of, short_game, write_rehashed
from support.games import call
from willbound.transcripts.fork import fork
from willbound.transcripts.records import Post

PAGE = Path(__file__).parents[2] / "docs" / "transcripts.md"


@pytest.fixture
def game(tmp_path):
    """With all that bears on the dice: a fork, a typed die, a post and undos."""
    game = fork(short_game(tmp_path).store.path, tmp_path / "branch.jsonl", 3)
    fight = call("start_combat", attackers="Zoë", defenders="Adam")
    game.step([call("introduce", name="Zoë")], "cli", policy=False)
    game.step([fight], "cli", policy=True, some={"Adam": [7]})
    game.save(Post(type="post", turn=6, text="Dust settles."))
    game.undo()
    game.undo()
    game.step([fight], "cli", policy=True)
    return game


def check(path):
    (code,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    # Without site-packages it can't import anything of ours.
    done = subprocess.run([sys.executable, "-I", "-S", "-c", code, path], capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode().strip()


def test_it_passes_a_real_game_with_any_line_ends(game):
    path = game.store.path
    assert check(path) == (0, f"ok {game.store.hash}")
    path.write_bytes(BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert check(path) == (0, f"ok {game.store.hash}")


def test_it_fails_altered_prose(game):
    path = game.store.path
    path.write_bytes(path.read_bytes().replace(b"ivy holds", b"ivy tears"))
    assert check(path) == (1, "line 5: the chain is broken")


def test_it_fails_a_forged_die_under_recomputed_hashes(game):
    records = records_of(game.store.path)
    forge_die(records[-1])
    write_rehashed(game.store.path, records)
    assert check(game.store.path) == (1, f"line {len(records)}: a false die")
