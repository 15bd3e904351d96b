import os
from typing import NoReturn

import pytest


def unavailable(reason: str) -> NoReturn:
    """Skip for a user who lacks something, and fail in CI, where nothing may be lacking."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
