"""Any history of changes: the index equals a rebuilt one, and undo walks all the way back."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from bench.payloads import Agent
from legendary_engine.base.errors import LegendaryError
from legendary_engine.model.memory import Anchor, NewMemory
from legendary_engine.workspace import Workspace
from tests.engine.store.forms import FORMS
from tests.support import CART, LOCKED, Repo
from tests.team.team_support import MEMORIES, contents, hook

WORDS = ["ledger", "parcel", "coupon"]
words = st.sampled_from(WORDS)


def remember(workspace, _, word, supersedes=None):
    anchors, triggers = (Anchor("src/cart.py", "total"),), (LOCKED,)
    request = NewMemory("episode", f"The {word}", "", anchors, (), triggers, supersedes)
    workspace.remember(request)


CHANGES = {
    "remember": remember,
    "supersede": lambda w, ids, word: remember(w, ids, word, ids[0]),
    "edit": lambda w, ids, word: w.edit(ids[0], title=f"A {word}: #1", body=f"{word}\n" * 3),
    "pin": lambda w, ids, word: w.pin(ids, word != "coupon"),
    "tag": lambda w, ids, word: w.editing.tag(ids[:2], [word], ["money"]),
    "deprecate": lambda w, ids, word: w.deprecate(ids[0], word),
    "restore": lambda w, ids, _: w.restore(ids),
    "reanchor": lambda w, ids, _: w.reanchor(ids[0], Anchor("src/cart.py", "Cart.add")),
    "merge": lambda w, ids, _: w.duplicates.merge(ids[0], ids[-1]),
}
TYPED = "---\nid: {}\ntitle: The {}\nanchors: src/cart.py\ntrigger: " + LOCKED + "\n---\n"
FROM_OUTSIDE = {
    "add": lambda repo, _, word: repo.write(f"{MEMORIES}/{word}/a.md", TYPED.format(word, word)),
    "overwrite": lambda _, path, word: path.write_text(TYPED.format(path.stem, word)),
    "copy": lambda _, path, word: path.with_name(f"{word}.md").write_bytes(path.read_bytes()),
    "rename": lambda _, path, word: path.replace(path.with_name(f"{word}.md")),
    "break": lambda _, path, word: path.write_text(word),
    "delete": lambda _, path, __: path.unlink(),
    "recode": lambda repo, _, word: repo.write("src/cart.py", CART.replace("amount", word)),
}


def steps(names):
    step = st.tuples(st.sampled_from(sorted(names)), st.integers(0, 9), words)
    return st.lists(step, min_size=3, max_size=8)


def new_repo(folder, form):
    repo = Repo(Path(folder, "repo"))
    repo.write("src/cart.py", CART)
    repo.write(f"{MEMORIES}/typed.md", FORMS[form])
    return repo


def change(workspace, name, pick, word):
    memories = sorted(workspace.memories(deprecated=True), key=lambda memory: memory.created)
    ids = [memory.id for memory in memories] or ["none"]
    try:
        CHANGES[name](workspace, ids[pick % len(ids) :] + ids[: pick % len(ids)], word)
    except LegendaryError:
        pass


@settings(max_examples=25)
@given(st.sampled_from(sorted(FORMS)), steps(CHANGES))
def test_undo_restores_every_earlier_state_byte_for_byte(form, history):
    with tempfile.TemporaryDirectory() as folder:
        repo = new_repo(folder, form)
        states = [contents(repo.path / MEMORIES)]
        with Workspace(repo.path) as workspace:
            for step in history:
                change(workspace, *step)
                if (state := contents(repo.path / MEMORIES)) != states[-1]:
                    states.append(state)
        with Workspace(repo.path) as workspace:
            for state in reversed(states[:-1]):
                workspace.undo()
                assert contents(repo.path / MEMORIES) == state


def view(workspace, session):
    """All that the index feeds: hooks, lists, verdicts, problems, the brief and searches."""
    told = hook(Agent(Path(workspace.root), session).run("make", LOCKED, 1))
    checked = workspace.check(workspace.memories(deprecated=True))
    found = [(workspace.search(word, 20), workspace.matching_ids(word)) for word in WORDS]
    return told, checked, workspace.broken(), workspace.brief(), found, workspace.duplicates.pairs()


@settings(max_examples=20)
@given(steps([*CHANGES, *FROM_OUTSIDE]))
def test_the_incremental_index_always_equals_a_rebuilt_one(history):
    with tempfile.TemporaryDirectory() as folder:
        repo = new_repo(folder, "clean")
        with Workspace(repo.path) as workspace:
            for number, (name, pick, word) in enumerate(history):
                view(workspace, f"before {number}")
                paths = sorted((repo.path / MEMORIES).rglob("*.md"))
                if name in CHANGES:
                    change(workspace, name, pick, word)
                elif paths:
                    FROM_OUTSIDE[name](repo, paths[pick % len(paths)], word)
            incremental = view(workspace, "incremental")
        shutil.rmtree(repo.path / ".legendary" / "cache")
        with Workspace(repo.path) as workspace:
            assert view(workspace, "rebuilt") == incremental
