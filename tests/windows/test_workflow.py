"""The commands and the hook in a folder with an awkward name. Some cases need Windows."""

import os

import pytest

from bench.payloads import Agent
from legendary_tui.editor import run_editor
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


@pytest.mark.parametrize("setting", ["code --wait", '"{path}" --wait', "{path}"])
def test_the_editor_is_found_however_it_is_named(setting, tmp_path, monkeypatch):
    """On Windows, `code` is a batch file, in a folder with a space in its name."""
    (folder := tmp_path / "Program Files").mkdir()
    editor = folder / ("code.cmd" if os.name == "nt" else "code")
    batch, script = '@echo %*> "%~dp0opened"\n', '#!/bin/sh\necho "$@" > "${0%/*}/opened"\n'
    editor.write_text(batch if os.name == "nt" else script)
    editor.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("VISUAL", setting.format(path=editor))
    run_editor(path := str(tmp_path / "R&D.py"), 7)
    assert f"--goto {path}:7" in (folder / "opened").read_text().replace('"', "")


@on_windows
@pytest.mark.parametrize("drive", ["/{}:", "/{}"])
def test_an_editors_and_git_bashs_paths_are_windows_paths(drive, shop):
    letter, _, rest = shop.path.as_posix().partition(":")
    root = drive.format(letter.lower()) + rest
    call = Agent(shop.path).run(f'cat "{root}/src/cart.py"', CART, 0)
    told = shop.told(call | {"cwd": root})
    assert "für Cent" in told
    assert "not checked" not in told
