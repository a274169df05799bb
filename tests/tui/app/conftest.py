import shlex
import shutil
import sys

import pytest
from pytest_textual_snapshot import SVGImageExtension

from legendary_engine.service.watching import Watcher
from tests.support import Repo
from tests.tui.app.driving import SIZES
from tests.tui.app.sample import LOCKED, add_long_function, build_sample, write_memory


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("COLORFGBG", "TEXTUAL_THEME", "VISUAL", "EDITOR", "WATCHFILES_FORCE_POLLING"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def pristine_shop(tmp_path_factory, isolated_environment):
    repo = Repo(tmp_path_factory.mktemp("sample") / "shop")
    build_sample(repo)
    return repo


@pytest.fixture
def shop(pristine_shop, tmp_path):
    """Three stale memories, three orphans, two fresh, one unverified and one deprecated."""
    return Repo(shutil.copytree(pristine_shop.path, tmp_path / "shop"), init=False)


@pytest.fixture(scope="session")
def pristine_orders(tmp_path_factory, isolated_environment):
    repo = Repo(tmp_path_factory.mktemp("orders") / "shop")
    add_long_function(repo)
    return repo


@pytest.fixture
def orders(pristine_orders, tmp_path):
    """Four stale memories that share a long diff: two `direct`, and two `elsewhere`."""
    return Repo(shutil.copytree(pristine_orders.path, tmp_path / "shop"), init=False)


@pytest.fixture
def looks_right(snapshot):
    """Compares the screen with a snapshot at each size. `--snapshot-update` writes them."""

    async def compare(driver, name, sizes=SIZES):
        for width, height in sorted(sizes, key=lambda size: size != driver.app.size):
            await driver.resize(width, height)
            picture = driver.app.export_screenshot(simplify=True)
            expected = snapshot(name=f"{name}-{width}x{height}", extension_class=SVGImageExtension)
            assert picture == expected, driver.text

    return compare


@pytest.fixture
def unwatched(monkeypatch):
    """As in the moment between a change and its being noticed."""
    monkeypatch.setattr(Watcher, "run", lambda self: None)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Installs an $EDITOR that runs some Python on `path`. Gives a way to read its arguments."""

    def install(code=""):
        script, log = tmp_path / "editor.py", tmp_path / "arguments"
        script.write_text(
            "import pathlib, sys\npath = pathlib.Path(sys.argv[-1])\n"
            f"pathlib.Path({str(log)!r}).write_text('\\n'.join(sys.argv[1:]))\n{code}"
        )
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))
        return lambda: log.read_text().split("\n")

    return install


@pytest.fixture
def twins(shop):
    """With two episodes that answer one failure differently."""
    fields = {"triggers": (LOCKED,), "body": "Switch to WAL.", "created": "2026-04-01T09:00:00Z"}
    write_memory(shop, "mem-twin", "Readers block a checkpoint", kind="episode", **fields)
    return shop
