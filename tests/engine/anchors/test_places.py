"""Typed anchors, globs, and anchors whose file cannot be read."""

import os
import subprocess

import pytest

from legendary_engine.anchors import sources
from legendary_engine.anchors.verdicts.missing_files import judge_without_content
from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor
from legendary_engine.model.path_patterns import covers
from tests.support import Repo


@pytest.mark.parametrize(
    ("typed", "anchor"),
    [
        (".\\src\\a.py", Anchor("src/a.py")),
        ("a.py::Cart.add", Anchor("a.py", "Cart.add")),
        ("a.rs::Cart::add:4-9", Anchor("a.rs", "Cart::add", (4, 9))),
        ("a.py:10-20", Anchor("a.py", None, (10, 20))),
        ("a.py:10", Anchor("a.py", None, (10, 10))),
        ("a.json::404", Anchor("a.json", "404")),
        ("./src/", Anchor("src/")),
    ],
)
def test_an_anchor_is_read_as_typed(typed, anchor):
    assert parse_anchor(typed) == anchor


@pytest.mark.parametrize("typed", ["", "::f", "a.py::", "a.py:0", "a.py:9-3", "a\0.py"])
def test_a_malformed_anchor_is_refused(typed):
    with pytest.raises(Refused, match="the anchor"):
        parse_anchor(typed)


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("src", "src/a/b.py", "src2/b.py"),
        ("src/", "src/b.py", "lib/src/b.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/**/*.py", "src/a.py", "src/a.pyi"),
        ("src/**.py", "src/a/b.py", "a.py"),
        ("**/test_?.py", "a/b/test_1.py", "test_12.py"),
        ("src/**", "src/a/b", "src"),
        ("*/migrations/", "shop/migrations/1.sql", "shop/migrations"),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("*a" * 40 + "b", "a" * 200 + "b", "a" * 200),
        ("**/a/" * 40 + "b", "a/" * 200 + "b", "a/" * 200 + "c"),
    ],
)
def test_a_folder_or_glob_covers_its_files(pattern, inside, outside):
    assert covers(pattern, inside)
    assert not covers(pattern, outside)


def found(repo, file):
    assert sources.read_source(repo.layout, file) is None
    check = judge_without_content(repo.layout, Anchor(file))
    return f"{check.verdict}: {check.reason}"


def test_a_folder_or_glob_is_unverified_while_it_matches_something(repo):
    path = repo.write("src/a/b.py", "")
    assert all(found(repo, file).startswith("unverified") for file in ("src/", "src/*/*.py"))
    path.unlink()
    assert all(found(repo, file).startswith("orphaned") for file in ("src/", "src/*/*.py"))


def test_a_deleted_file_is_orphaned_without_asking_git(repo, monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    assert found(repo, "a.py") == "orphaned: the file is gone"


def test_nothing_outside_the_work_tree_is_read(repo):
    """D7"""
    (repo.path.parent / "secret").write_text("x")
    (repo.path / "link").symlink_to(repo.path.parent)
    for file in ("../secret", "link/secret", ".git/HEAD"):
        assert found(repo, file) == "unverified: the path leads outside the work tree"


def test_a_file_past_the_size_limit_is_unverified(repo):
    os.truncate(repo.write("big.sql", ""), sources.MAX_SOURCE_BYTES + 1)
    assert found(repo, "big.sql").startswith("unverified: the file is larger than")


def test_a_file_outside_a_sparse_checkout_is_not_reported_as_deleted(repo):
    repo.write("kept/a.py", "")
    repo.write("left/b.py", "")
    repo.commit()
    repo.git("sparse-checkout", "set", "kept")
    for file in ("left/b.py", "left/", "left/*.py"):
        assert found(repo, file) == "unverified: it is outside the sparse checkout"
    assert found(repo, "left/never.py").startswith("orphaned")


def test_a_file_of_a_submodule_that_is_not_checked_out_is_not_reported_as_deleted(repo, tmp_path):
    library = Repo(tmp_path / "library")
    library.write("a.py", "")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "vendor")
    repo.commit()
    assert found(repo, "vendor/never.py").startswith("orphaned")
    clone = repo.clone(tmp_path / "clone")
    assert found(clone, "vendor/a.py") == "unverified: its submodule is not checked out"


@pytest.mark.parametrize(("typed", "lines"), [("L2-L3", (2, 3)), ("L2-3", (2, 3)), ("L7", (7, 7))])
def test_lines_may_be_given_as_in_a_link(typed, lines):
    assert parse_anchor(f"cart.py#{typed}") == Anchor("cart.py", None, lines)
