"""`doctor` as a check on a branch."""

import shlex
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support import CART, FIXTURES
from tests.team.team_support import MEMORIES, answer, change_total, command, problems


@pytest.fixture
def memory(shop):
    """Fresh on `main`, with a branch checked out."""
    saved = shop.remember("Round once", "cart.py::total")
    shop.commit()
    shop.git("switch", "-q", "-c", "work")
    return saved


def test_the_pre_commit_hook_fails_on_stale_orphaned_and_broken_memories(shop, memory):
    """N6"""
    [hook] = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])

    def status():
        return shop.run(*arguments, program=program).returncode

    assert status() == 0
    for path, text in (("cart.py", CART.replace("2", "3")), ("cart.py", ""), (memory.path, "")):
        shop.write(path, text)
        assert (status(), command(shop, "doctor").status) == (1, 0)
        shop.git("restore", ".")


def test_a_branch_answers_only_for_what_it_caused(shop):
    shop.write("billing/tax.py", "RATE = 1\n")
    old = shop.remember("Stale already", "cart.py::total")
    deeper = shop.remember("Stale, then gone", "other.py::unrelated")
    changed = shop.remember("Fresh so far", "cart.py::Cart.add")
    folder, glob = shop.remember("A folder", "billing/"), shop.remember("A glob", "billing/*.py")
    change_total(shop)
    shop.edit("other.py", "None", "1")
    shop.write(f"{MEMORIES}/broken-already.md", "")
    shop.commit()
    shop.git("switch", "-q", "-c", "work")
    assert command(shop, "doctor", "--check", "--since=main").status == 0

    answer(shop, "pin", old.id)
    shop.git("mv", old.path, f"{MEMORIES}/renamed.md")
    shop.git("rm", "-rq", "billing", "other.py")
    shop.commit()
    shop.edit("cart.py", "KeyError", "LookupError")
    shop.write(f"{MEMORIES}/new-and-broken.md", "")
    shop.write_memory("new-and-orphaned", "title: T\nanchors: gone.py")
    assert problems(shop, "--since=main") == {
        changed.id: "stale",
        **dict.fromkeys((deeper.id, folder.id, glob.id, "new-and-orphaned"), "orphaned"),
        f"{MEMORIES}/new-and-broken.md": "broken",
    }


def test_what_the_base_did_after_the_fork_is_not_held_against_the_branch(shop, memory):
    change_total(shop)
    shop.commit()
    shop.git("switch", "-q", "-C", "main")
    answer(shop, "reanchor", memory.id)
    shop.edit("cart.py", "amount = 0", "amount = 1")
    shop.commit()
    shop.git("switch", "-q", "work")
    assert (problems(shop), problems(shop, "--since=main")) == ({memory.id: "stale"}, {})


def test_a_pull_requests_merge_commit_needs_a_clone_of_depth_two(shop, memory, tmp_path):
    change_total(shop)
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "work")
    clone = shop.clone(tmp_path / "clone", "--depth=2")
    assert problems(clone, "--since=HEAD^1") == {memory.id: "stale"}


@pytest.mark.parametrize("ref", ["nowhere", "--output=written", ""])
def test_an_unknown_ref_fails_and_is_never_an_option(shop, ref):
    done = command(shop, "doctor", f"--since={ref}")
    assert (done.status, "git knows no commit" in done.err) == (1, True)
    assert not (shop.path / "written").exists()


def test_annotations_name_the_file_and_the_lines(shop, memory):
    """N6"""
    shop.edit("cart.py", "def total", "import math\n\n\ndef total")
    change_total(shop)
    shop.write_memory("a,b", "title: T\ntype: 100%")
    done = shop.run("doctor", "--check", "--since", "main", "--format", "github")
    stale, broken = done.stdout.splitlines()
    assert done.returncode == 1
    assert stale.startswith(
        f"::error file=cart.py,line=4,endLine=8,title=Stale memory {memory.id}::Round once%0A"
    )
    assert broken.startswith(f"::error file={MEMORIES}/a%2Cb.md,line=3,endLine=3,")
    assert "`100%25`" in broken


def test_past_the_annotations_that_github_shows_the_worst_come_first(shop):
    for number in range(11):
        shop.remember(f"Note {number}", "cart.py::total", body=f"Reason {number}.")
    change_total(shop)
    shop.write_memory("zzz", "title: T\ntype: 100%")
    first, *others, count = command(shop, "doctor", "--format=github").out.splitlines()
    assert ("zzz.md" in first, len(others)) == (True, 9)
    assert count.startswith("::notice title=legendary::2 more")


def test_the_pre_commit_hook_runs_at_one_stage():
    (hook,) = yaml.safe_load((FIXTURES.parents[1] / ".pre-commit-hooks.yaml").read_bytes())
    assert hook["stages"] == ["pre-commit"]


def test_the_summary_has_the_diff_and_the_cure(shop, memory):
    """N6"""
    assert command(shop, "doctor", "--format=markdown").out == "## Memories: nothing in doubt\n"
    change_total(shop)
    summary = command(shop, "doctor", "--format=markdown").out
    assert f"### Stale: Round once (`{memory.id}`)" in summary
    assert f"`legendary reanchor {memory.id}`" in summary
    assert "-    return round(amount, 2)\n+    return round(amount, 3)\n```" in summary


def test_no_text_of_a_memory_becomes_markup_or_a_command_of_the_runner(shop, memory):
    bait = "``\\x01`\\n::add-mask::x\\n<img src=x> [a](b) @all https://a.invalid ##[error]x"
    shop.write_memory("bait", f'title: "{bait}"\nanchors:\n- file: a.py\n  symbol: "{bait}"', bait)
    shop.write_memory("broken\n::warning::x", f'title: T\ntype: "{bait}"')
    shop.edit("cart.py", "amount = 0", 'amount = """\n``\x01``\n<img src=x>"""')

    plain, github, summary = (
        command(shop, "doctor", *option).out
        for option in ([], ["--format=github"], ["--format=markdown"])
    )
    assert not any(line.lstrip().startswith("::") for line in plain.splitlines())
    assert [line[:13] for line in github.splitlines()] == ["::error file="] * 3
    page = MarkdownIt().render(summary)
    assert "<img" not in page and "<a " not in page


def test_the_summary_fits_in_a_comment(shop):
    for number in range(300):
        shop.write(f"{MEMORIES}/{'long' * 40}{number}.md", "")
    summary = command(shop, "doctor", "--format=markdown").out
    assert len(summary) < 65_536
    assert summary.endswith(" more; `legendary doctor` lists them.\n")
