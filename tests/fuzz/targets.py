"""What must hold for any input to each parser of ours, and the inputs that fuzzing starts from."""

import io
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import Layout
from legendary_engine.capture.actions import actions_of
from legendary_engine.capture.edit_lessons import lesson_of
from legendary_engine.capture.fix_detector import FixDetector
from legendary_engine.commands.file_access import files_touched, starting_folder
from legendary_engine.commands.patches import diff_edits, patch_edits
from legendary_engine.index import memory_json
from legendary_engine.model.events import Event, Run
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.prompts import terms
from legendary_engine.prompts.named_files import named_files
from legendary_engine.rules.avoided_text import added
from legendary_engine.rules.command_matching import CommandLine, may_be_in
from legendary_engine.rules.key_words import needed_by, words_in
from legendary_engine.rules.lint import problems
from legendary_engine.rules.suggesting import rule_against
from legendary_engine.settings.parsing import parse_config
from legendary_engine.store import writing
from legendary_engine.store.reading import read_memory
from legendary_engine.store.undo_journal import FileReversal
from legendary_hooks import hosts
from legendary_hooks.hosts.payloads import parse
from legendary_hooks.main import _read_payload
from tests.support import FIXTURES

NOWHERE = "/no/such/folder"
ANCHOR = Anchor("cart/new.py", "total", (3, 9), "0123456", "sha256:ab", "fp1:cd")

MEMORIES = [
    b"""---
id: mem-5c1e09ab
type: episode
title: 'Labels: heavy parcels get none'
created: '2026-03-02T09:14:00Z'
status: active  # for now
pinned: true
anchors:
- file: shipping/labels.py
  symbol: Client.create
  lines: [41, 77]
  commit: 0123456
  fingerprint: fp1:abc
- cart/totals.py::total
tags: [shipping, api]
triggers:
- LabelMissing: no label for parcel #88213
commands: [task a:b]
avoid:
- // TODO: x
owner: &team {name: x}
---
Split them first.
""",
    b"\xef\xbb\xbf\r\n---\r\nTitle: See #12: it\r\n  goes on\r\nTags: a, b\r\nAnchors:\r\n"
    b"  - File: .\\a.py\r\n    lines:\r\n    - 1\r\n    - 2\r\ncreated: 2 March 2026\r\n---",
    b'---\ntitle: >-\n  folded\ntags:\n  - "a"\n  # why\n  - b\nanchors: [{file: a.py}]\n...\nx',
    b"---\ntitle: t\n<<<<<<< ours\ntags: a\n=======\ntags: b\n>>>>>>> theirs\n---\n",
    b"---\ntitle:a: b\ntags:[a]\ntriggers: [Errno 9] x\nanchors: `a.py`\ncreated: 9:00 CET\n---\n",
    b"---\ntitle: t\nstatus:active\nanchors: a.py::f, b.py\n---\nsetPassword('k9Lm2Qx7pa')",
    b"[budgets]\nreply = 4_000\n[channels]\nguard = Off\n",
]
COMMANDS = [
    b"cd src && sed -n '1,9p' a.py | head -n 3; (cd .. && cat b.py > c.py 2>&1)",
    b"cat > a.py <<'END'\nx = 1\nEND\ngit show HEAD:a.py; tail -n +5 \"$(pwd)/b\"",
    b"bash -lc 'awk \"NR>=3 && NR<=9\" a.py' || env X=1 perl -pi -e s/a/b/ b.py; mv a b",
    b"apply_patch <<E\n*** Begin Patch\n*** Update File: a\n@@\n-a\n+b\n*** End Patch\nE",
    b"Get-Content a.py -TotalCount 5; pushd x; tee -a y < z; popd; git blame -L 1,+4 a.py",
    b"sed -i 's/a/b/g' a.py; A_B=1 npm t --ignore=a -m x | head -3\n\n> jest\nFAIL a\nKeyError: 1",
    b"python - <<E\np = Path('a.py')\np.write_text(s.replace('a', 'b'))\nE\nmake; echo $?",
    b"git stash && make; git stash pop; git checkout -- a.py; git restore .\n\nE: error: x",
]
RULES = [
    b"git push <*> --force<*>\ncd a && X=1 timeout 9 git -C b push origin --force-with-lease | cat",
    b"pnpm run db:reset\necho \"$(sudo -u a pnpm --filter b db:reset)\" `ls`; sh -c 'uv run x'",
    b"./bin/wipe.sh --to=a/\nbash <<E\ndocker exec -e A c bin/wipe.sh --to ./a\nE",
    b"sleep(<*>000)\nwhy does @src/a.py#L1-9 and @'b c' call maxRetries.sleep(5000)?",
]
PATCHES = [
    b"*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ def f\n x\n-a\n+b\n*** End Patch\n",
    b"diff --git a/a b/a\n--- a/a\t1\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n\\ No newline\n",
]


def front_matter(data):
    """A file is read or reported. An edit reads back or is refused, and can be undone."""
    parse_config(data)
    memory = read_memory("a.md", data)
    if not isinstance(memory, Memory):
        assert memory.problem and memory.line >= 1
        return
    assert memory_json.decode(memory_json.encode(memory)) == memory
    edits = [
        {"status": "deprecated", "deprecated_reason": "why: #1", "pinned": not memory.pinned},
        {"title": "New: title", "body": "New body", "triggers": ("E: x", *memory.triggers[1:])},
        {"anchors": (ANCHOR, *memory.anchors[1:]), "tags": (*memory.tags, "new")},
        {"commands": ("a: <*> # b", *memory.commands[1:]), "avoid": (), "stop": True},
        {"anchors": (), "tags": memory.tags[1:]},
    ]
    for fields in edits:
        try:
            edited = writing.edited_file(data, memory, memory.replace(**fields))
        except Refused:
            continue
        if not any(warning.is_secret for warning in memory.warnings):
            assert FileReversal.between("a.md", data, edited).apply(edited) == data


def shell_commands(data):
    line = data.decode("utf-8", "replace")
    reads, edits = files_touched(_without_globs(line), NOWHERE)
    assert all(touched.path and "\0" not in touched.path for touched in (*reads, *edits))
    assert all(read.lines[0] <= read.lines[1] for read in reads if read.lines)
    assert starting_folder(line, NOWHERE)
    command, _, output = line.partition("\n\n")
    detector = FixDetector()
    for status in (1, 0):
        event = Event("tool", "", NOWHERE, edits=edits, run=Run(output * status, command, status))
        for note in actions_of(event, lambda _: output):
            if struggle := detector.feed(note):
                lesson_of(struggle)


def rules(data):
    """The first line is a rule. Whatever it matches, the prefilter must have let through."""
    rule, _, text = data.decode("utf-8", "replace").partition("\n")
    problems(Memory("a", "decision", "", commands=(rule,), avoid=(rule,)))
    assert may_be_in(rule, text) or not CommandLine(text).first_match((rule,))
    if match := added((rule,), "", text):
        assert match.line == text.split("\n")[match.line_number - 1].strip()
        assert words_in(text).issuperset(needed_by(rule))
    assert added((rule,), text, text) is None
    assert all(CommandLine(text).first_match((each,)) for each in rule_against(text, rule))
    assert all(terms.of_prompt(text))
    assert named_files(text, Layout(NOWHERE), NOWHERE) == ()


def patches(data):
    text = data.decode("utf-8", "replace")
    for edit in (*patch_edits(text), *diff_edits(text), *diff_edits(text, "a.py")):
        assert edit.path and len(edit.old) <= len(text) and len(edit.new) <= len(text)


def payloads(data):
    payload = parse(_read_payload(io.BytesIO(_confined(data))))
    for host in map(hosts.load, hosts.NAMES):
        if isinstance(payload, dict) and (event := host.to_event(payload, "")):
            _check_event(event)
            assert json.loads(host.to_reply("a note", payload, ""))


def transcripts(data):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "transcript.jsonl")
        Path(path).write_bytes(_confined(data))
        for host in map(hosts.load, hosts.NAMES):
            if host.recognises(path):
                for event in host.read_transcript(path, lambda: None):
                    _check_event(event)


def _check_event(event):
    texts = [event.cwd, event.session, event.agent, event.transcript]
    texts += [read.path for read in event.reads]
    texts += [text for edit in event.edits for text in edit.astuple()]
    if event.run:
        texts += [event.run.output, event.run.command]
        assert isinstance(event.run.exit_code, int | None)
    assert all(isinstance(text, str) for text in texts)


def _without_globs(line):
    """A glob would list this machine's own folders."""
    return line.replace("*** ", "\1").replace("*", "x").replace("\1", "*** ")


def _confined(data):
    return _without_globs(data.decode("latin-1")).encode("latin-1")


def _captured(folder):
    paths = sorted((FIXTURES / "hosts" / folder).rglob("*.json*"))
    return [path.read_bytes() for path in paths]


def _short_transcripts():
    """Each with its opening rows, by which it is recognised, and a few of the later ones."""
    for rows in (data.splitlines(True) for data in _captured("transcripts")):
        if rows[0].strip() == b"{":
            yield json.dumps(json.loads(b"".join(rows))).encode()
            continue
        for start in range(2, len(rows), 4):
            yield b"".join(rows[:2] + rows[start : start + 6])


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], object]
    max_bytes: int = 2_000


TARGETS = {
    "front_matter": Target(front_matter, lambda: MEMORIES),
    "shell_commands": Target(shell_commands, lambda: COMMANDS),
    "rules": Target(rules, lambda: RULES, 400),
    "payloads": Target(payloads, lambda: _captured("payloads"), 4_000),
    "transcripts": Target(transcripts, _short_transcripts, 30_000),
    "patches": Target(patches, lambda: PATCHES),
}
