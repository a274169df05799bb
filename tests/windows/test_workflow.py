"""The commands and the hook in a folder with an awkward name. Some cases need Windows."""

import os

import pytest

from bench.payloads import Agent
from tests.support import CART, LOCKED, Repo

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows has drive letters")


@pytest.fixture
def shop(tmp_path):
    shop = Repo(tmp_path / "Zoë's läden 店")
    shop.write("src/cart.py", CART)
    shop.commit()
    shop.json("init", "--host=claude")
    note = ("--title=Runden für Cent", "--body=Nur einmal.", "--anchor=src/cart.py::total")
    shop.json("remember", "--type=episode", f"--trigger={LOCKED}", *note)
    return shop


def test_from_init_to_undo(shop):
    (name,) = shop.verdicts()
    assert "für Cent" in shop.told(Agent(shop.path).read("src/cart.py"))
    assert name in shop.told(Agent(shop.path, session="next").run("pytest", LOCKED, 1))
    assert shop.run("doctor", "--check").returncode == 0
    shop.edit("src/cart.py", "round(amount, 2)", "amount")
    stale = shop.run("doctor", "--check")
    assert (stale.returncode, "für Cent" in stale.stdout) == (1, True)
    shop.json("reanchor", name)
    assert shop.verdicts() == {name: "fresh"}
    shop.json("undo")
    assert shop.verdicts() == {name: "stale"}


@pytest.mark.parametrize("reader", ["gc", "type", "Get-Content -Tail 20"])
def test_powershells_readers_are_reads(reader, shop):
    assert "für Cent" in shop.told(Agent(shop.path).run(f"{reader} src/cart.py", CART, 0))


@on_windows
@pytest.mark.parametrize("drive", ["/{}:", "/{}"])
def test_an_editors_and_git_bashs_paths_are_windows_paths(drive, shop):
    letter, _, rest = shop.path.as_posix().partition(":")
    root = drive.format(letter.lower()) + rest
    call = Agent(shop.path).run(f'cat "{root}/src/cart.py"', CART, 0)
    told = shop.told(call | {"cwd": root})
    assert "für Cent" in told
    assert "not checked" not in told
