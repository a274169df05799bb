import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legendary_engine.commands.file_access import files_touched, starting_folder
from legendary_engine.commands.patches import diff_edits, patch_edits
from legendary_engine.model.events import LAST_LINE, FileEdit

PATCH = """\
*** Begin Patch
*** Update File: a.py
@@ def first():
 keep
-old
+new
@@
-gone
*** Add File: b.py
+one
+two
*** Delete File: c.py
*** Update File: d.py
*** Move to: e.py
@@
+added
*** End of File
*** End Patch
"""


def located(path, cwd):
    return os.path.relpath(os.path.join(cwd, path), cwd).replace(os.sep, "/")


def reads(line, cwd="/repo"):
    return [(located(read.path, cwd), read.lines) for read in files_touched(line, str(cwd))[0]]


def writes(line, cwd="/repo"):
    return [located(edit.path, cwd) for edit in files_touched(line, str(cwd))[1]]


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("cat w.py", None),
        ("/bin/cat -n -- 'w.py' 2>/dev/null", None),
        ("LC_ALL=C nl -b a w.py", None),
        ("python tool.py < w.py", None),
        ("cat w.py | grep def | head -3", None),
        ("bash -lc 'cat w.py'", None),
        ("sed s/a/b/ w.py", None),
        ("sed -n '/def /,/^$/p' w.py", None),
        ("head -c 100 w.py", None),
        ("sed -n 1,9p w.py", (1, 9)),
        ("sed -ne '7p' w.py", (7, 7)),
        ("sed -n '5,+2p' w.py", (5, 7)),
        ("sed -n '40,$p' w.py", (40, LAST_LINE)),
        ("head w.py", (1, 10)),
        ("head -20 w.py", (1, 20)),
        ("head --lines=20 w.py", (1, 20)),
        ("tail -n +30 w.py | head -n5", (30, 34)),
        ("head -n 40 w.py | tail -n 10", (31, 40)),
        ("nl -ba w.py | sed -n '120,180p'", (120, 180)),
        ("awk 'NR>=3 && NR<=8 {print $1}' w.py", (3, 8)),
        ("git blame -L 4,6 w.py", (4, 6)),
        ("git --no-pager show HEAD~2:./w.py | sed -n 3,4p", (3, 4)),
    ],
)
def test_a_file_shown_through_the_shell_is_read(line, lines):
    """U1"""
    assert reads(line) == [("w.py", lines)]
    assert writes(line) == []


@pytest.mark.parametrize(
    "line",
    [
        "ls -l w.py",
        "grep -rn cat src",
        "rg 'head' w.py x.py",
        "find . -name '*.py' | xargs wc -l | tail -1",
        "pytest tests/test_w.py 2>&1 | tail -5",
        "git show --stat HEAD",
        "echo 'cat w.py > x.py'",
        "cat $FILE",
        "cd $DIR && cat w.py",
        "python - <<'END'\ncat w.py > x.py\nEND",
        "make > /dev/null 2>&1",
        "rm -rf build",
    ],
)
def test_listing_searching_and_mentioning_touch_nothing(line):
    assert files_touched(line, "/repo") == ((), ())


def test_each_range_of_one_command_is_a_read():
    assert reads("sed -n '1,5p;20,30p' w.py") == [("w.py", (1, 5)), ("w.py", (20, 30))]


def test_the_lines_that_tail_shows_are_counted_from_the_file(repo):
    repo.write("w.py", "line\n" * 100)
    assert reads("tail -n 5 w.py", repo.path) == [("w.py", (96, 100))]
    assert reads("tail -n 5 missing.py", repo.path) == [("missing.py", None)]


def test_git_show_counts_from_the_root(repo):
    assert reads("git show main:src/w.py", repo.path / "src") == [("w.py", None)]


def test_a_glob_is_read_unless_it_sweeps_many_files(repo):
    for number in range(30):
        repo.write(f"m{number}.py", "")
    assert len(reads("cat m1*.py", repo.path)) == 11
    assert reads("cat *.py", repo.path) == []


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("cat a; cd sub && cat b; cd ../other; cat c", ["a", "sub/b", "other/c"]),
        ("(cd sub && cat a); (cat b); cat c", ["sub/a", "b", "c"]),
        ("sh -c 'cd sub && cat a' && cat b", ["sub/a", "b"]),
        ("pushd sub; cat a; popd; cat b", ["sub/a", "b"]),
        ("cd '/repo/my docs' && cat a", ["my docs/a"]),
    ],
)
def test_cd_lasts_as_long_as_its_shell(line, paths):
    assert [path for path, _ in reads(line)] == paths


@pytest.mark.parametrize(
    ("line", "final", "paths"),
    [
        ("cat a && cd sub && cat b", "/repo/sub", ["/repo/a", "/repo/sub/b"]),
        ("(cd sub && cat b)", "/repo", ["/repo/sub/b"]),
        ("cd sub && cat b", "/repo", ["/repo/sub/b"]),
        ("cat unknowable; cd ../lib && cat b", "/repo/lib", ["/repo/lib/b"]),
        ("cd /repo/sub && cat b", "/repo/sub", ["/repo/sub/b"]),
    ],
)
def test_a_line_is_followed_backwards_from_where_it_left_the_shell(line, final, paths):
    start = starting_folder(line, final)
    found = [os.path.join(start, read.path) for read in files_touched(line, start)[0]]
    assert [path.replace(os.sep, "/") for path in found] == paths


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("echo x > w.py", ["w.py"]),
        ("cat old.py >> w.py", ["w.py"]),
        ("echo x | tee -a w.py x.py", ["w.py", "x.py"]),
        ("sed -i.bak -e s/a/b/ -e s/c/d/ w.py", ["w.py"]),
        ("sed -i '' 's/a/b/' w.py", ["w.py"]),
        ("perl -pi -e 's/a/b/' w.py", ["w.py"]),
        ("cp new.py w.py", ["w.py"]),
        ("git mv old.py w.py", ["w.py", "old.py"]),
        ("mv a.py b.py lib", ["lib/a.py", "lib/b.py", "a.py", "b.py"]),
        ("cd lib && touch w.py", ["lib/w.py"]),
        ("git apply <<END\n--- a/w.py\n+++ b/w.py\n@@ -1 +1 @@\n-a\n+b\nEND", ["w.py"]),
    ],
)
def test_a_file_changed_through_the_shell_is_an_edit(line, paths):
    """U1"""
    assert writes(line) == paths
    assert reads(line) == []


def test_a_heredoc_gives_the_new_text():
    _, edits = files_touched("cat > w.py <<'END'\nx = 1\nEND", "/repo")
    assert edits == (FileEdit("w.py", new="x = 1"),)


def test_a_patch_gives_one_edit_a_hunk():
    expected = (
        FileEdit("a.py", "keep\nold", "keep\nnew"),
        FileEdit("a.py", "gone", ""),
        FileEdit("b.py", "", "one\ntwo"),
        FileEdit("c.py"),
        FileEdit("d.py"),
        FileEdit("e.py", "", "added"),
    )
    assert patch_edits(PATCH) == patch_edits(PATCH.replace("\n", "\r\n")) == expected
    assert files_touched(f"apply_patch <<'END'\n{PATCH}END", "/repo") == ((), expected)


def test_a_removed_sql_comment_is_not_a_diff_header():
    diff = "--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1 @@\n--- note\n select 1\n"
    assert diff_edits(diff) == (FileEdit("q.sql", "-- note\nselect 1", "select 1"),)


PIECES = [
    *("cat", "sed", "-n", "-i", "tail", "head", "git", "show", "mv", "cd", "..", "a:b", "1,2p"),
    *("<<", "$(", *"()|;><'\"\\\n\0²"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_gives_usable_paths_and_ranges(pieces):
    line = " ".join(pieces)
    found, edits = files_touched(line, starting_folder(line, "/repo"))
    assert all(item.path and "\0" not in item.path for item in (*found, *edits))
    assert all(1 <= read.lines[0] <= read.lines[1] for read in found if read.lines)
