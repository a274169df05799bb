"""Tells whether a later call is another try at what a failed one set out to do. Light."""

from __future__ import annotations

import os

from legendary_engine.base.standins import Record
from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.calls import Call
from legendary_engine.commands.launchers import program_name

_LONGEST_LAUNCHER = 7
_LONG_OPERAND = 8
_WORDS_FOR_NOT_FOUND = 5
_SHARED_PIECES = 0.6
_ABOUT_A_PROGRAM = word_set("install add i search show info list remove uninstall which whereis")
_LAUNCHING_OPTIONS = word_set("-m -u -y --yes")
_ASKING = word_set("-h --help help --version --dry-run --list --collect-only --co --no-run")
_REPORTING = word_set("""
    -v -vv -vvv -q -qq -s -x -n --verbose --quiet --silent --debug --stacktrace --info --tb
    --color --no-color --reporter -count --no-pager --nocapture --bail --maxfail --durations -rA
    --no-header --showlocals --show-output --console --batch-mode --verbosity --nologo --backtrace
""")
"""Options that change what a run prints or when it stops, and cure nothing."""
_SELECTING = word_set("""
    -k -t -m -run --grep --filter --tests --testNamePattern --test-name-pattern --deselect --ignore
    --exclude --skip -skip
""")
_NARROWING = word_set("""
    -p -pl --projects --package --lib --bin --test --doc --lf --last-failed --only-failures
    --onlyChanged --changed --shard -Dtest -Dit.test
""")
_REDIRECTING = word_set("-C --directory --dir --cwd --prefix --manifest-path --test-dir")
_TASK_RUNNERS = word_set("make just task")
_REPORTING_VARIABLES = ("BACKTRACE", "_LOG", "LOG_LEVEL", "DEBUG", "VERBOSE", "COLOR", "UNBUFFERED")
_VERDICTS = ("assert", "expect", "--- fail", "panicked")
_ASKS_WHICH = ("specify", "more than one", "could not determine which")
_TEST_WORDS = ("test", "spec", "jest", "mocha", "tox")
_NOT_PIECES = {ord(mark): " " for mark in "/\\=:,.?&'\"$()[]{}|\n"}


class Retry(Record):
    """How a later call differs from the one that failed."""

    change: str = ""
    """Equal for the same change to other arguments, as `-rtk` or `+--tags`. Empty for none."""
    is_answer: bool = False
    """Whether it runs the same thing another way, or drops what the failure complained of."""


def compare(failed: Call, later: Call, complaint: str) -> Retry | None:
    """Compare two calls, given the failure's message. None if the later has another purpose."""
    old, new = _telling_words(failed), _telling_words(later)
    if later.only_shows_text and not failed.only_shows_text:
        return None
    if _ASKING.intersection(new) - set(old):
        return None
    if old == new:
        return _same_words(failed, later)
    if later.program in _TASK_RUNNERS and new[1:] == ["test"] and failed.program != later.program:
        # The project's own task may set up what is missing. It mends no assertion.
        is_wrapped = _runs_tests(old) and not any(w in complaint.lower() for w in _VERDICTS)
        return Retry(_change([], new)) if is_wrapped else None
    if (starts := _aligned(old, new)) is None:
        is_missing = len(old) == len(new) == 1 and _is_missing(complaint, old[0])
        is_renamed = is_missing and (old[0] in new[0] or new[0] in old[0])
        return Retry(_change(old, new), True) if is_renamed else None
    old_head, new_head = old[: starts[0]], new[: starts[1]]
    if old_head != new_head or old[starts[0]] != new[starts[1]]:
        return _other_launcher(old_head, old[starts[0] :], new_head, new[starts[1] :], complaint)
    return _other_arguments(old, new, complaint)


def _telling_words(call: Call) -> list[str]:
    """List the words with paths from the folder, and no variable that only makes it print more."""
    here = os.path.join(call.folder, "") if call.folder.strip("/") else ""
    words = [
        word.replace(here, "")
        for word in call.words
        if not ("=" in word and word.partition("=")[0].endswith(_REPORTING_VARIABLES))
    ]
    return words or call.words


def _same_words(failed: Call, later: Call) -> Retry | None:
    if failed.folder == later.folder:
        is_requoted = failed.typed != later.typed and any("*" in word for word in failed.words)
        return Retry("quotes", True) if is_requoted else Retry()
    here, there = (os.path.join(call.folder, "") for call in (failed, later))
    if there.startswith(here):
        return Retry(f"cd {os.path.relpath(there, here)}")
    return Retry("cd ..") if here.startswith(there) else None


def _aligned(old: list[str], new: list[str]) -> tuple[int, int] | None:
    """Find the first word that both have near their start. What precedes it launches it."""
    ours, theirs = (
        {program_name(word): at for at, word in list(enumerate(words[:_LONGEST_LAUNCHER]))[::-1]}
        for words in (old, new)
    )
    shared = [name for name in ours.keys() & theirs.keys() if name[:1] not in ("", "-", ".")]
    return min(((ours[name], theirs[name]) for name in shared), key=sum, default=None)


def _other_launcher(
    old_head: list[str], old: list[str], new_head: list[str], new: list[str], complaint: str
) -> Retry | None:
    """Compare calls such as `pytest` and `uv run pytest`, or `python x.py` and `python3 x.py`."""
    is_missing = _is_missing(complaint, [*old_head, *old][0])
    if not _ABOUT_A_PROGRAM.isdisjoint([*old_head, *new_head]):
        return None
    if _verbs(old) != _verbs(new) and _operands(old[1:]) != _operands(new[1:]):
        return None
    if not is_missing and not _LAUNCHING_OPTIONS.issuperset(_options(old_head, every=True)):
        return None
    if old_head and new_head and not is_missing and not _is_verb(old[0]):
        return None  # two programs that are given the same file
    is_whole_suite = _runs_tests(old) and _operands(new[1:]) == _verbs(old)[:1] == _verbs(new)
    if not (is_missing or is_whole_suite) and _operands(old[1:]) != _operands(new[1:]):
        return None
    if old_head == new_head:
        if old_head and not _names(complaint, old[0]):
            return Retry()
        return Retry(_change(old[:1], [os.path.dirname(new[0])[-40:]]), _names(complaint, old[0]))
    return Retry(_change(old_head, new_head), is_missing or not (old_head and new_head))


def _other_arguments(old: list[str], new: list[str], complaint: str) -> Retry | None:
    dropped = [word for word in old if word not in new]
    added = [word for word in _options(new) if word not in old and word not in _SELECTING]
    refused = [word for word in _options(dropped, every=True) if _names(complaint, word)]
    old_verbs, new_verbs = _verbs(old), _verbs(new)
    if refused and (old_verbs == new_verbs or not (old_verbs and new_verbs)):
        return Retry(_change(refused[:1], added), True)
    if not dropped and not _REDIRECTING.isdisjoint(added):
        return Retry(_change([], added))
    if not dropped and any(phrase in complaint.lower() for phrase in _ASKS_WHICH):
        return Retry(_change(old, new), len(new) > len(old))
    if added and old[1:2] == _options(dropped)[:1] != [] and not old_verbs:
        return None  # the first option chose the job, as in `cmake --build`
    if not _NARROWING.isdisjoint(added) and old[0] != "mkdir":
        return None
    if old_verbs[:1] != new_verbs[:1] or len({*old_verbs} ^ {*new_verbs}) > 1:
        return _other_verb(old, new, complaint)
    lost, gained = set(_operands(old)) - set(new), set(_operands(new)) - set(old)
    if len(lost) == len(gained) == 1 and not added and _is_reworded(*lost, *gained):
        return Retry("operand")
    if lost and not _covers(_operands(new), lost):
        return None
    if not _SELECTING.isdisjoint(set(new) - set(old)) or (gained and not lost and not added):
        return None  # a part that passes says nothing of the rest
    return Retry(_change([w for w in _options(dropped) if w.startswith("--no-")], added))


def _other_verb(old: list[str], new: list[str], complaint: str) -> Retry | None:
    """Compare calls such as `go build X` and `go vet X`, which must share their subject."""
    lost, gained = [word for word in old if word not in new], [w for w in new if w not in old]
    if len(lost) == len(gained) == 1 and _is_renamed(lost[0], gained[0], complaint):
        return Retry(_change(lost, gained), True)
    subject = [word for word in _operands(old)[1:] if word not in _verbs(old)]
    if not any(len(word) >= _LONG_OPERAND for word in subject):
        return None
    if _runs_tests(old) and not _runs_tests(new):
        return None
    ours = _pieces(subject)
    if len(ours & _pieces(new)) < _SHARED_PIECES * len(ours):
        return None
    is_refused = any(_names(complaint, verb) for verb in set(_verbs(old)) - set(new))
    return Retry(_change(_verbs(old), _verbs(new)), is_refused and "unknown" in complaint.lower())


def _is_renamed(old: str, new: str, complaint: str) -> bool:
    """Whether a test task that does not exist was run under its real name, such as `check`."""
    is_absent = any(sign in complaint.lower() for sign in ("no rule", "missing", "not found"))
    is_alike = old == "test" and (new.startswith(old) or new == "check")
    return is_absent and is_alike and _names(complaint, old)


def _change(dropped: list[str], added: list[str]) -> str:
    signed = [
        *(f"-{w}" for w in dropped if w not in added),
        *(f"+{w}" for w in added if w not in dropped),
    ]
    return " ".join(signed)[:200]


def _names(complaint: str, word: str) -> bool:
    """Whether the failure's message has a word, or a short option as `option -- A`."""
    marks = {ord(mark): " " for mark in "'\"`‘’“”:,()=\n"}
    words = complaint.translate(marks).split()
    return word in words or (
        len(word) == 2 and word[0] == "-" and f"-- {word[1]}" in " ".join(words)
    )


def _is_missing(complaint: str, program: str) -> bool:
    """Whether a message is about a program, as `make: not found` is and `make: no rule` is not."""
    said = complaint.partition(f"{program}: ")[2].partition("\n")[0]
    return (
        _names(complaint, program)
        and len(said.split()) <= _WORDS_FOR_NOT_FOUND
        and ": " not in said
        and "option" not in said
    )


def _is_verb(word: str) -> bool:
    return word[:1].isalpha() and word.replace(":", "").replace("-", "").replace("_", "").isalnum()


def _verbs(words: list[str]) -> list[str]:
    """The subcommands: the plain words that follow the program, up to its first other argument."""
    plain = (word for word in words if word[:1] != "+" and word not in ("-q", "--quiet"))
    rest = [word for word in plain if word[:1] == "-" or "=" not in word][1:4]
    return rest[: next((at for at, word in enumerate(rest) if not _is_verb(word)), len(rest))]


def _options(words: list[str], *, every: bool = False) -> list[str]:
    named = (word for word in words if word[:1] in "-+" and word.strip("-+")[:1].isalpha())
    return [word for word in named if every or word not in _REPORTING]


def _operands(words: list[str]) -> list[str]:
    """The words that say what is worked on: no options, numbers, or values of filters."""
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if word[:1] != "-" and not word.isdigit() and before not in _SELECTING
    ]


def _covers(operands: list[str], lost: set[str]) -> bool:
    """Whether a call that dropped some paths names a folder above them, or none at all."""
    paths = [word.removeprefix("./").rstrip("./") for word in operands if not _is_verb(word)]
    lost = {word.removeprefix("./") for word in lost}
    return all(any(word.startswith(path) for path in paths) or not paths for word in lost)


def _is_reworded(old: str, new: str) -> bool:
    """Whether a path only gained or lost a part."""
    ours, theirs = _pieces([old]), _pieces([new])
    return len(ours) > 2 and len(ours ^ theirs) <= 2 and (ours < theirs or theirs < ours)


def _runs_tests(words: list[str]) -> bool:
    return any(test in word for word in [*words[:1], *_verbs(words)] for test in _TEST_WORDS)


def _pieces(words: list[str]) -> set[str]:
    return set(" ".join(words).translate(_NOT_PIECES).split())
