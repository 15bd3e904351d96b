"""Asking a model once, for the tests of the model layer."""

import json
from dataclasses import replace

import pytest

from willbound.agent.models.protocol import Done, ModelError, Request

HELLO = Request([{"role": "user", "content": "Hello."}], max_tokens=100)
TALK = {"type": "function", "function": {"name": "talk", "parameters": {"type": "object"}}}
CHOOSE = replace(HELLO, tools=[TALK], must_call=True)


def ask(model, request=HELLO):
    """The whole text, and the `Done` that ended it."""
    *pieces, done = model.stream(request)
    assert isinstance(done, Done)
    return "".join(piece.text for piece in pieces), done


def failure(model, request=HELLO):
    with pytest.raises(ModelError) as caught:
        ask(model, request)
    assert str(caught.value).isprintable()
    return caught.value


def bodies(route):
    return [json.loads(each.request.content) for each in route.calls]
