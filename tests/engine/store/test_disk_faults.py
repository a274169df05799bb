"""A disk that refuses: the command says so, and the store is as it was."""

import os
import subprocess
import sys

import pytest

from tests.support import BIN
from tests.team.team_support import MEMORIES, answer, contents

resource = pytest.importorskip("resource")

# Root ignores permission bits until it gives up its capabilities.
WITHOUT_PRIVILEGES = """
import ctypes, os, sys
if os.getuid() == 0:
    header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0
from legendary_tui.cli import main
sys.exit(main())
"""


def run(repo, *argv, **options):
    return subprocess.run(argv, cwd=repo.path, capture_output=True, text=True, **options)


def with_room_for(size, repo, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return run(repo, BIN / "legendary", *arguments, preexec_fn=limit, env=environment)


def assert_refused(done):
    assert done.returncode == 1
    assert done.stderr.startswith("legendary: could not save to ")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("room", [0, 2_000])
def test_a_full_disk_changes_none_of_the_files(shop, room):
    small, large = shop.remember("Small"), shop.remember("Large", body="Many words. " * 300)
    answer(shop, "pin", small.id, large.id)
    before = contents(shop.path / MEMORIES)
    for arguments in (
        ["deprecate", small.id, large.id, "--reason=Both or neither"],
        ["edit", large.id, "--body=This fits, but what undo needs does not"],
        ["undo"],
    ):
        assert_refused(with_room_for(room, shop, *arguments))
    assert contents(shop.path / MEMORIES) == before
    assert small.id in with_room_for(room, shop, "list").stdout
    assert answer(shop, "undo") == {"undone": "pin 2 memories"}


def test_a_disk_that_was_full_at_first_use_leaves_nothing_for_git_to_pick_up(shop):
    assert_refused(with_room_for(0, shop, "remember", "--title=Lost", "--anchor=cart.py"))
    memory = shop.remember("Saved", "cart.py")
    assert shop.git("ls-files", "--others", "--exclude-standard") == memory.path


@pytest.mark.skipif(sys.platform != "linux", reason="drops Linux capabilities")
@pytest.mark.parametrize("folder", [MEMORIES, ".legendary"])
def test_a_read_only_folder_can_be_read_but_not_changed(shop, folder):
    memory = shop.remember("Round once", "cart.py::total")
    before = contents(shop.path / MEMORIES)
    run(shop, "chmod", "-R", "a-w", folder)
    try:
        legendary = (sys.executable, "-c", WITHOUT_PRIVILEGES)
        assert_refused(run(shop, *legendary, "pin", memory.id))
        assert '"staleness": "fresh"' in run(shop, *legendary, "search", "round").stdout
    finally:
        run(shop, "chmod", "-R", "u+w", folder)
    assert contents(shop.path / MEMORIES) == before
    assert answer(shop, "undo")["undone"].startswith("remember")
