"""A whole fight in free text, through the real SDK, with SmolLM2-135M on two real servers."""

from contextlib import closing, nullcontext

import pytest

from support.games import ADAM, LILLITH, scenario
from support.small_model import gguf_path, llama_server
from support.tables import make_table, send
from willbound.agent.models.config import Choice
from willbound.agent.models.connect import open_model
from willbound.agent.table import Table
from willbound.rules.command import Call
from willbound.transcripts.verify import verify

LINES = [
    "I attempt to control Adam with my watch.",
    "I attempt to subdue Adam by force.",
    "I attack Adam!",
    "Again: attempt, control, target Adam.",
]


@pytest.mark.parametrize("server", ["embedded", "llama-server"])
def test_a_fight_is_played_quit_resumed_and_verified(tmp_path, server):
    with nullcontext() if server == "embedded" else llama_server() as url:
        choice = (
            Choice(base_url=url, model="smol")
            if url
            else Choice(model_file=gguf_path(), context=4096)
        )
        table = make_table(tmp_path, of=scenario(LILLITH, ADAM))
        path = table.game.store.path
        table.act(
            Call(tool="start_combat", args={"attackers": "Lillith", "defenders": "Adam"}),
            every=[20, 1],
        )
        for lines in (LINES[:1], LINES * 20):
            with closing(open_model(choice)) as model:
                table = Table.open(path, model)
                list(table.resume())
                for line in lines:
                    if table.panel().turn:
                        send(table, "no" if table.panel().question else line)
    assert table.panel().turn is None
    assert any(call.source == "model" for turn in table.game.turns for call in turn.step.calls)
    assert any(turn.by == model.label for turn in table.game.turns)
    assert verify(path).ok
