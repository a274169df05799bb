"""Whole sequences of what an agent does, in many tools: which leave the draft of a fix."""

import shutil
import tomllib
from dataclasses import replace

import pytest

from bench.payloads import Agent
from bench.replies import ours_in_process
from tests.capture_support import drafts
from tests.support import FIXTURES, Repo


def read(name):
    return tomllib.loads((FIXTURES / "capture" / name).read_text(encoding="utf-8"))


PROJECT = read("project.toml")
SEQUENCES = read("sequences.toml")["sequence"]


def each(sequences):
    def case(sequence):
        reason = sequence.get("misjudged", "")
        expectation = pytest.mark.xfail(bool(reason), reason=reason, strict=True)
        return pytest.param(sequence, id=sequence["name"], marks=expectation)

    return pytest.mark.parametrize("sequence", [case(sequence) for sequence in sequences])


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("project"))
    for name, text in PROJECT["files"].items():
        repo.write(name, text.encode())
    (repo.path / ".legendary" / "memories").mkdir(parents=True)
    repo.commit()
    return repo


@pytest.fixture
def project(template, tmp_path):
    return Repo(shutil.copytree(template.path, tmp_path / "project"), init=False)


def change(repo, name, old, new):
    if old:
        repo.edit(name, old, new)
    else:
        repo.write(name, new.encode())


def play(repo, steps):
    """Returns how many times an agent was asked to accept a draft."""
    agent, told = Agent(repo.path, "main"), []
    for step in steps:
        match step:
            case ["agent", name]:
                agent = replace(agent, session=name)
            case ["remember", trigger]:
                repo.remember("Known", triggers=[trigger])
            case ["edit", *edit]:
                change(repo, *edit)
                told.append(ours_in_process(agent.edit(*edit)))
            case ["shell", command, *edit]:
                change(repo, *edit)
                told.append(ours_in_process(agent.run(command, "", 0)))
            case [ending, command, *printed]:
                output = PROJECT["outputs"].get(printed[0], printed[0]) if printed else "ok"
                told.append(ours_in_process(agent.run(command, output, int(ending == "fail"))))
    return sum("legendary accept" in text for text in told)


@each([sequence for sequence in SEQUENCES if "anchor" in sequence])
def test_a_fix_that_took_effort_leaves_one_draft_on_its_code(project, sequence):
    nudges = play(project, sequence["steps"])
    [draft] = drafts(project)
    anchors = ["::".join(filter(None, (anchor.file, anchor.symbol))) for anchor in draft.anchors]
    assert (draft.kind, nudges) == ("edit", 1)
    assert sequence["anchor"] in anchors


@each([sequence for sequence in SEQUENCES if "step" in sequence])
def test_a_missing_step_is_drafted_as_setup_and_not_as_the_edit_before_it(project, sequence):
    play(project, sequence["steps"])
    assert [(draft.kind, draft.cure) for draft in drafts(project)] == [("setup", sequence["step"])]


@each([sequence for sequence in SEQUENCES if not sequence.keys() & {"anchor", "step"}])
def test_noise_leaves_no_draft_of_a_fix(project, sequence):
    nudges = play(project, sequence["steps"])
    assert [draft.title for draft in drafts(project) if draft.kind == "edit"] == []
    assert nudges == 0
