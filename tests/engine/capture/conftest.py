import pytest

from legendary_engine.workspace import Workspace
from tests.capture_support import with_app


@pytest.fixture
def app(repo):
    return with_app(repo)


@pytest.fixture
def workspace(app):
    with Workspace(app.path) as opened:
        yield opened
