import os

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's games, settings or keys."""
    for name in list(os.environ):
        if name.startswith(("WILLBOUND_", "OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("WILLBOUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
