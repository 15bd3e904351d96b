import os
import time

import pytest

from support.server import in_order, mocked
from willbound.agent.models.config import Choice
from willbound.agent.models.connect import open_model
from willbound.agent.models.providers import PROVIDERS


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and none of the developer's own settings."""
    keys = {provider.key_variable for provider in PROVIDERS}
    for name in list(os.environ):
        if name.startswith(("WILLBOUND_", "OPENAI_")) or name in keys:
            monkeypatch.delenv(name)
    monkeypatch.setenv("WILLBOUND_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def pauses(monkeypatch):
    """The pauses that were asked for, none of which is really taken."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.fixture
def route(httpx2_mock):
    return httpx2_mock.post(path__regex="/chat/completions$")


@pytest.fixture
def answering(route, pauses):
    """Make a model whose server gives these answers in turn."""

    def make(*answers, **choice):
        route.mock(side_effect=mocked(in_order(*answers)))
        choice = choice or {"base_url": "http://models.test/v1"}
        return open_model(Choice(**{"model": "m", **choice}))

    return make
