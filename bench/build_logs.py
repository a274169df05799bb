"""How often the trigger picked from a real failed build is the text that was marked as its cause.

The logs and marks are LogChunks: Brandt, Panichella, Zaidman and Beller, MSR 2020.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from bench.harness import Argv, Cell, Settings, Table, Unavailable, share

FOLDER = "logchunks"
RESULTS = ("cause", "other", "nothing")

METHOD = """\
Each log goes through `remember --from-output`. "Failing step" is the output of the command that \
holds the marked text, which is what an agent sees. A pick is the cause if every part of it stands \
in that text, punctuation aside. The logs are Travis CI's, from LogChunks (Brandt, Panichella, \
Zaidman and Beller, MSR 2020), whose authors marked the causes."""

_ESCAPES = re.compile(r"\x1b?\[[0-9;]*[mK]|\x1b")
_CONTROL = re.compile(r"&#x[01]?[0-9A-F];|[\x00-\x08\x0b-\x1f]")
_STEP_ENDS = re.compile(r'The command ".*" (?:exited|failed and exited) with')


def run(settings: Settings) -> list[Table]:
    if not (settings.data and (folder := settings.data / FOLDER).is_dir()):
        raise Unavailable(f"needs {FOLDER}/ in --data")
    counts: dict[str, Counter[str]] = {"Failing step": Counter(), "Whole log": Counter()}
    for log, marked in marked_logs(folder):
        for count, output in zip(counts.values(), (failing_step(log, marked), log), strict=True):
            if output:
                count[result(_picked(settings, output), marked)] += 1
    rows: list[list[Cell]] = [
        [given, *(share(count[each], count.total()) for each in RESULTS)]
        for given, count in counts.items()
    ]
    columns = ["Given", "The marked cause", "Something else", "Nothing"]
    return [Table("What is picked", columns, rows, METHOD)]


def marked_logs(folder: Path) -> Iterator[tuple[str, str]]:
    """Each log that is there, with its marked text."""
    for path in sorted((folder / "example-sets" / "BuildFailureReason").rglob("*.xml")):
        # XML allows no control characters, and the marked texts have their colour codes.
        text = _CONTROL.sub(" ", path.read_text("utf-8-sig", "replace"))
        for example in ElementTree.fromstring(text).iter("ExampleDataOfString"):
            log = folder / "samples" / example.findtext("InputPath", "")
            if log.is_file() and (marked := example.findtext("Output")):
                yield log.read_bytes().decode("utf-8", "replace"), marked


def failing_step(log: str, marked: str) -> str:
    """The output of the first command that holds the start of the marked text."""
    steps: list[list[str]] = [[]]
    for line in log.replace("\r\x1b[0K", "\n").replace("\r\n", "\n").split("\n"):
        plain = _ESCAPES.sub("", line)
        if plain.startswith("$ ") or _STEP_ENDS.match(plain):
            steps.append([])
        elif "travis_time:" not in line and "travis_fold:" not in line:
            steps[-1].append(line)
    start = _letters(marked)[:150]
    return next((text for text in map("\n".join, steps) if start and start in _letters(text)), "")


def result(triggers: list[str], marked: str) -> str:
    for trigger in triggers:
        if all(_letters(part) in _letters(marked) for part in re.split(r"<\*>|\n", trigger)):
            return "cause"
    return "other" if triggers else "nothing"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _ESCAPES.sub("", text)).lower()


def _picked(settings: Settings, output: str) -> list[str]:
    command: Argv = [settings.bin / "legendary", "remember", "--repo", settings.new_repo("log")]
    options = ["--json", "--title", "It failed", "--body", "Fixed.", "--from-output", "-"]
    reply = json.loads(settings.run([*command, *options], output, check=False))
    return list(reply.get("triggers", ()))
