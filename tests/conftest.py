import gc
import os

import pytest
from hypothesis import settings

from bench.payloads import Agent
from legendary_engine.workspace import Workspace
from tests.support import CART, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Textual reads this when it is imported, and it would change every snapshot.
os.environ.pop("NO_COLOR", None)


def pytest_collection_finish():
    """Spares the garbage collector from walking every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Nothing of the developer's own reaches a test: not their home, git settings or agent."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(
                ("GIT_", "LEGENDARY_", "XDG_", "CLAUDE", "CODEX_", "COPILOT_", "CURSOR_", "GEMINI_")
            ):
                patch.delenv(name)
        patch.setenv("HOME", home := str(tmp_path_factory.mktemp("home")))
        patch.setenv("USERPROFILE", home)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # each subprocess would recompile
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo(tmp_path / "repo")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def shop(repo):
    """A repository with some committed code and an empty store."""
    repo.write("cart.py", CART)
    repo.write("other.py", "def unrelated():\n    return None\n")
    (repo.path / ".legendary" / "memories").mkdir(parents=True)
    repo.commit("Add the cart")
    return repo


@pytest.fixture
def agent(shop):
    """Makes Claude Code's payloads for one conversation in the shop."""
    return Agent(shop.path)


@pytest.fixture
def workspace(shop):
    with Workspace(shop.path) as opened:
        yield opened
