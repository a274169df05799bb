import pytest

from legendary_engine.workspace import Workspace


@pytest.fixture
def workspace(shop):
    with Workspace(shop.path) as opened:
        yield opened
