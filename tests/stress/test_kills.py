"""`kill -9` in the middle of writes, re-anchors and undos."""

import multiprocessing
import os
import random
import signal
import time
from collections import Counter

import pytest

from legendary_engine.model.memory import Anchor, Memory, NewMemory
from legendary_engine.store.reading import read_memory
from legendary_engine.workspace import Workspace
from tests.support import CART
from tests.team.team_support import MEMORIES, contents

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")

WRITING_CALLS = ("open", "fsync", "replace", "unlink", "chmod")


def body_for(title):
    """Spans several blocks of the disk, and shows whether it belongs to its title."""
    return "\n".join(f"{number}. {title}" for number in range(400))


def remember(workspace, _, title):
    workspace.remember(NewMemory("decision", title, body_for(title), (Anchor("cart.py", "total"),)))


def edit(workspace, ids, title):
    workspace.edit(ids[0], title=title, body=body_for(title))


def reanchor(workspace, ids, _):
    workspace.reanchor(ids)


def undo(workspace, *_):
    workspace.undo()


def in_child(root, step, ids, title, die_at_call, started):
    calls = 0

    def counted(function):
        def call(*arguments, **named):
            nonlocal calls
            calls += 1
            if calls == die_at_call:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments, **named)

        return call

    for name in WRITING_CALLS:
        setattr(os, name, counted(getattr(os, name)))
    with Workspace(root) as workspace:
        started.send(None)
        step(workspace, ids, title)


class Victim:
    """A store, and the checks that it must pass after each kill."""

    def __init__(self, repo):
        self.repo, self.rounds = repo, 0
        titles = ("First", "Second", "Third")
        self.ids = [repo.remember(t, "cart.py::total", body=body_for(t)).id for t in titles]

    def is_killed_during(self, step, *, die_at_call=None, die_after=None):
        """Whether the step was killed before it could finish."""
        self.rounds += 1
        title = f"Round {self.rounds}"
        self.repo.write("cart.py", CART.replace("amount, 2", f"amount, {self.rounds + 2}"))
        original = self.state()
        with Workspace(self.repo.path) as workspace:
            # A step for undo to take back, and one to come back to after any other.
            (remember if self.rounds % 2 else reanchor)(workspace, self.ids[:2], f"Before {title}")
            before, journal = self.state(), self.journal()
        was_killed = self._run(step, title, die_at_call, die_after)
        self._check_whole(step, before, original, was_killed)
        with Workspace(self.repo.path) as workspace:
            while self.journal() >= journal:
                workspace.undo()
            assert self.state() == original
            assert [memory.id for memory in workspace.memories()] == sorted(self.ids)
        return was_killed

    def state(self):
        return contents(self.repo.path / MEMORIES)

    def journal(self):
        return {path.name for path in self.repo.path.glob(".legendary/local/undo/[0-9]*")}

    def _run(self, step, title, die_at_call, die_after):
        context = multiprocessing.get_context("fork")
        waiting, started = context.Pipe(duplex=False)
        arguments = (self.repo.path, step, self.ids, title, die_at_call, started)
        child = context.Process(target=in_child, args=arguments)
        child.start()
        started.close()
        waiting.poll(None)
        began = time.perf_counter()
        if die_after is not None:
            time.sleep(die_after)
            child.kill()
        child.join()
        self.last_duration = time.perf_counter() - began
        assert child.exitcode in (0, -signal.SIGKILL)
        return child.exitcode != 0

    def _check_whole(self, step, before, original, was_killed):
        after = self.state()
        for name, data in after.items():
            memory = read_memory(name, data)
            assert isinstance(memory, Memory) and memory.body == body_for(memory.title), name
            assert memory.anchors[0].fingerprint, name
        assert after.keys() >= (original if step is undo else before).keys()
        assert was_killed or after != before


STEPS = [remember, edit, reanchor, undo]


@pytest.mark.parametrize("step", STEPS)
def test_a_kill_at_any_call_to_the_disk_leaves_every_memory_whole(shop, step):
    """D3"""
    victim, chance, call = Victim(shop), random.Random(0), 1
    while victim.is_killed_during(step, die_at_call=call):
        call += chance.randint(1, 5)
    assert victim.rounds > 3


@pytest.mark.stress
def test_a_thousand_kills_leave_every_memory_whole(shop):
    """D3"""
    victim, chance, kills, durations = Victim(shop), random.Random(0), Counter(), {}
    for step in STEPS:
        call = 1
        while victim.is_killed_during(step, die_at_call=call):
            call += 1
        kills[f"{step.__name__}, at each call"] = call - 1
        durations[step] = victim.last_duration
    timed = Counter()
    while timed.total() < 1_000:
        step = chance.choice(STEPS)
        was_killed = victim.is_killed_during(step, die_after=chance.random() * durations[step])
        timed[step.__name__] += was_killed
        # The machine's load changes, and a kill that comes too late is a round wasted.
        durations[step] *= 1.01 if was_killed else 0.95
    print(kills, timed)
