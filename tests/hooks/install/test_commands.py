"""`init`, `uninstall` and `hosts`, as a person runs them."""

from tests.support import Repo


def test_init_says_what_it_did_and_what_is_left(repo):
    planned = repo.run("init", "--host", "codex", "--dry-run")
    assert "would create .codex/hooks.json" in planned.stdout
    assert repo.git("status", "--short") == ""
    done = repo.run("init", "--host", "codex")
    assert (done.returncode, done.stderr) == (0, "")
    assert "created .codex/hooks.json" in done.stdout
    assert "/hooks" in done.stdout.partition("Left to do")[2]
    assert "Already wired: Codex" in repo.run("init", "--host", "codex").stdout
    assert "deleted .codex/hooks.json" in repo.run("uninstall").stdout
    assert "Nothing is wired" in repo.run("uninstall").stdout


def test_settings_of_the_wrong_shape_get_a_reason_and_the_snippet(repo):
    """C10"""
    repo.write(".claude/settings.json", '{"hooks": null}')
    done = repo.run("init", "--host", "claude")
    assert done.returncode == 1
    assert 'left .claude/settings.json alone: "hooks" should be an object' in done.stderr
    assert "legendary-hook claude" in done.stderr
    assert "Wired" not in done.stdout and "approve" not in done.stdout
    assert "should be an object" in repo.run("hosts").stderr


def test_init_outside_a_repository_says_so(tmp_path):
    done = Repo(tmp_path, init=False).run("init")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "not in a git repository" in done.stderr


def test_hosts_shows_the_wiring_the_last_run_and_the_last_failure(repo):
    repo.json("init", "--host", "gemini")
    repo.write(".legendary/local/hosts/gemini.ran", "")
    repo.write(".legendary/local/hosts/gemini.failure", "Traceback:\nOSError: disk full\n")
    rows = {
        line.split("\t")[0]: line.split("\t")[1:] for line in repo.run("hosts").stdout.split("\n")
    }
    assert rows["codex"] == ["not wired", "not wired", "never", "none"]
    hooks, mcp, ran, failure = rows["gemini"]
    assert (hooks, mcp, ran[:2]) == ("wired", "wired", "20")
    assert failure.endswith(" OSError: disk full")
