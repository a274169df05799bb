import os
from pathlib import Path

import pytest

from bench import driver
from tests.hosts_support import seeded_shop
from tests.support import BIN, Repo


@pytest.fixture
def shop(tmp_path):
    return seeded_shop(Repo(tmp_path / "my shop"))


@pytest.fixture
def programs():
    folder = Path(os.environ.get("HOSTS_DIR", ".hosts"), "node_modules", ".bin").resolve()
    assert folder.exists(), "run `make test-hosts`, which installs the agents"
    return folder


@pytest.fixture
def play(shop, programs, tmp_path, monkeypatch):
    """Runs a plain `init` with the agents in `on_path` installed, and then plays a script.

    `init` holds its flags, or is None to leave the settings as they are.
    """

    def play(host, *steps, on_path=None, path=(BIN,), init=(), **options):
        found = tmp_path / "bin"
        found.mkdir(exist_ok=True)
        for name in set(on_path or [host]) - set(os.listdir(found)):
            (found / name).symlink_to(programs / name)
        with monkeypatch.context() as patch:
            patch.setenv("PATH", os.pathsep.join([str(found), str(BIN), "/usr/bin", "/bin"]))
            patch.setenv("HOME", str(tmp_path / "agent" / "home"))
            if init is not None:
                shop.json("init", *init)
        task = driver.Task(host, shop.path, tmp_path / "agent", programs, path=path, **options)
        outcome = driver.play(task, steps)
        assert (outcome.status, outcome.unplayed) == (0, 0), outcome.stderr
        return outcome

    return play
