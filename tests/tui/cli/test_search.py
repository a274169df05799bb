import json

import pytest

from legendary_engine.model.memory import NewMemory
from legendary_engine.workspace import Workspace
from legendary_tui.cli import main, output

WHY = "Prices change rarely, and a purge follows every edit."


@pytest.fixture
def versions(repo):
    """An outdated memory, and the newer one."""
    with Workspace(repo.path) as workspace:
        old = NewMemory(
            "decision", "Cache [/pages] for 60 s", f"{WHY}\n\nAsk sales.", tags=("old",)
        )
        new = NewMemory("decision", "Cache [/pages] for 300 s", WHY)
        return [workspace.remember(request).memory.id for request in (old, new)]


@pytest.fixture
def run(repo, capsys):
    def run(*arguments, status=0):
        assert main([*arguments, "--repo", str(repo.path)]) == status
        return "".join(capsys.readouterr())

    return run


def memory_files(repo):
    return {path.name: path.read_bytes() for path in repo.path.glob(".legendary/memories/*.md")}


def test_piped_search_prints_json_with_scores(repo, versions):
    old, new = versions
    [hit] = json.loads(repo.run("search", "-", stdin="cached pages").stdout)
    assert (hit["id"], hit["staleness"], hit["folded"]) == (new, "unverified", [old])
    assert hit["score"] > 0


def test_explain_gives_the_parts_of_the_score(run, versions):
    [hit] = json.loads(run("search", "cache", "purge", "--explain"))
    assert (list(hit["parts"]), hit["words"]) == (["title", "body"], ["cache", "purge"])
    assert sum(hit["parts"].values()) == pytest.approx(hit["score"], abs=0.001)


def test_a_terminal_gets_a_table_or_a_plain_note(run, versions, monkeypatch):
    monkeypatch.setattr(output, "on_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", "120")
    assert "Cache [/pages] for 300 s (+1 older)" in run("search", "cache")
    assert f"stands for {versions[0]}" in run("search", "cache", "--explain")
    assert "Nothing is recorded" in run("search", "kubernetes")
    assert "empty" in run("search", "")


def test_a_repository_without_a_store_has_no_answers_and_stays_clean(repo, run):
    assert run("search", '"unbalanced AND *') == run("duplicates", "--json") == "[]\n"
    assert not (repo.path / ".legendary").exists()


def test_duplicates_lists_pairs(run, versions):
    [pair] = json.loads(run("duplicates", "--json"))
    assert [pair["kind"], pair["older"]["id"], pair["newer"]["id"]] == ["near-copy", *versions]
    assert all(text in run("duplicates") for text in (*versions, "1 pair", "[/pages]"))


@pytest.mark.parametrize(
    ("options", "fate", "keeps_old_text"),
    [
        ("--keep {1} --drop {0}", "deprecated", False),
        ("--merge {0} --into {1}", "deprecated", True),
        ("--distinct {0} {1}", "active", False),
    ],
)
def test_settling_has_a_preview_and_an_undo(repo, run, versions, options, fate, keeps_old_text):
    """U12"""
    command = ["duplicates", *options.format(*versions).split()]
    before = memory_files(repo)
    assert run(*command, "--dry-run").startswith("Would ")
    preview = json.loads(run(*command, "--dry-run", "--json"))
    assert memory_files(repo) == before

    done = json.loads(run(*command, "--json"))
    assert done["kept"] == preview["kept"]
    assert (done["other"]["status"], "Ask sales" in done["kept"]["body"]) == (fate, keeps_old_text)
    assert memory_files(repo).keys() == before.keys()
    assert "No memories look alike" in run("duplicates")
    run("undo")
    assert memory_files(repo) == before


def test_a_preview_refuses_what_the_change_would(run, versions):
    old = versions[0]
    assert "two different" in run("duplicates", "--keep", old, "--drop", old, "--dry-run", status=1)


@pytest.mark.parametrize("options", ["--keep a", "--into a", "--dry-run", "--keep a --merge b"])
def test_half_a_request_is_bad_usage(options):
    with pytest.raises(SystemExit, match="2"):
        main(["duplicates", *options.split()])
