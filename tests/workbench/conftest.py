import shutil

import pytest
from pytest_textual_snapshot import SVGImageExtension

from tests.support import Repo
from tests.workbench.driving import SIZES
from tests.workbench.sample import build_sample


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


@pytest.fixture
def looks_right(snapshot):
    """Compares the screen with a snapshot at each size. `--snapshot-update` writes them."""

    async def compare(driver, name, sizes=SIZES):
        for width, height in sizes:
            await driver.resize(width, height)
            picture = driver.app.export_screenshot(simplify=True)
            expected = snapshot(name=f"{name}-{width}x{height}", extension_class=SVGImageExtension)
            assert picture == expected, driver.text

    return compare
