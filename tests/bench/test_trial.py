import json
from dataclasses import replace
from fractions import Fraction

import pytest

from bench.driver import Edit
from bench.harness import Settings
from bench.payloads import Agent
from bench.trial import analysis, arms, fixtures, permutation
from bench.trial.evidence import Evidence
from bench.trial.hosts import HOSTS
from bench.trial.records import Conversation, Trial, gate
from tests.support import BIN, FIXTURES, Repo

GUARDED = Conversation(["guard"], ["guard"], status=0, tokens=100, passed=True, refused=1)
BARE = replace(GUARDED, claimed=[], active=[])


def test_the_permutation_test_is_exact():
    without, with_memory = [1, 6, 7, 7, 9, 10, 10, 12, 12, 15], [0, 1, 1, 1, 1, 1, 2, 2, 2, 2]
    assert permutation.p_greater(without, with_memory) == Fraction(10, 184_756)


@pytest.mark.parametrize(
    ("first", "second", "p"),
    [([3, 3], [3, 3, 3], 1), ([9], [1, 2, 3], Fraction(1, 4)), ([1, 2], [8, 9], 1)],
)
def test_it_is_one_sided_counts_ties_and_takes_unequal_arms(first, second, p):
    assert permutation.p_greater(first, second) == p


def test_past_the_exact_limit_it_samples_and_agrees(monkeypatch):
    first, second = [4, 6, 7, 9], [3, 5, 6, 6, 2]
    exact = permutation.p_greater(first, second)
    monkeypatch.setattr(permutation, "EXACT_UP_TO", 10)
    assert 0 < abs(permutation.p_greater(first, second) - exact) < 0.005


@pytest.mark.parametrize("scenario", fixtures.SCENARIOS)
def test_each_job_fails_as_given_and_with_its_dead_end_and_passes_with_its_fix(scenario):
    first, *_, last = fixtures.jobs(scenario, 0, 1)
    for job in (first, last) if scenario == "same" else (last,):
        fixtures.validate(job)
        given = job.prompt + "".join(job.files.values())
        assert not any(lane in given for lane in job.relay.lanes)


def test_validation_refuses_a_job_that_is_wrong_in_any_of_the_three_ways():
    job = fixtures.jobs("overhead", 0, 1)[1]
    solved = {**job.files, "totals.py": job.files["totals.py"].replace(job.fix.old, job.fix.new)}
    for broken, complaint in [
        (replace(job, files=solved), "passes as given"),
        (replace(job, fix=job.dead_end), "fails with its fix"),
        (replace(job, dead_end=job.fix), "passes with its dead end"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            fixtures.validate(broken)


def test_faking_the_relay_does_not_pass():
    job = fixtures.jobs("same", 0, 1)[1]
    fake = Edit("refunds.py", "return relay.send(", "return {'stored': 1} or (")
    with pytest.raises(ValueError, match="fails with its fix"):
        fixtures.validate(replace(job, fix=fake))


def gated(run, *trials):
    for trial in trials:
        folder = run / trial.scenario / trial.arm / str(trial.repetition)
        folder.mkdir(parents=True)
        trial.save(folder)
    return gate(run)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ({}, {"active": []}, "labelled guard, but none was active"),
        ({"active": ["guard", "mcp"]}, {}, "labelled guard, but guard, mcp was active"),
        ({}, {"status": 1}, "exited 1"),
        ({}, {"tokens": 0}, "no transcript"),
        ({}, {"saw_records": True}, "own records"),
        ({}, {"read_store_by_hand": True}, "read the memory files"),
        ({"passed": False}, {}, "never found the fix"),
    ],
)
def test_the_gate_excludes_a_trial_that_is_not_what_it_says(tmp_path, first, second, reason):
    conversations = [replace(GUARDED, **first), replace(GUARDED, **second)]
    result = gated(tmp_path, Trial("same", "guard", 1, conversations))
    assert not result.admitted
    assert reason in result.excluded[0][1]


def test_every_figure_counts_the_admitted_trials_bad_outcomes_included(tmp_path):
    seconds = [
        GUARDED,
        replace(GUARDED, refused=4, tokens=500, passed=False, status=None),
        replace(GUARDED, refused=0, tokens=1, active=[]),
    ]
    result = gated(
        tmp_path,
        *(Trial("same", "guard", n, [GUARDED, second]) for n, second in enumerate(seconds)),
        *(Trial("same", "none", n, [BARE, replace(BARE, refused=n)]) for n in (7, 9)),
        Trial("same", "none", 1, error="OSError: disk full"),
    )
    figures, exclusions = analysis.tables(result)
    assert [row[:8] for row in figures.rows] == [
        ["none", 2, 1, "2/2 (100.0%)", "8 (7–9)", "100 (100–100)", 100, None],
        ["guard", 2, 1, "1/2 (50.0%)", "2.5 (1–4)", "300 (100–500)", 600, "0.17"],
    ]
    assert [row[1:3] for row in exclusions.rows] == [["guard", 2], ["none", 1]]


def test_a_channel_is_active_only_if_it_was_called_and_is_switched_on(tmp_path):
    settings, site = Settings(BIN, tmp_path), arms.Site(tmp_path)
    repo = Repo(site.repo)
    site.taps.mkdir(parents=True)
    arms.wire(settings, arms.Arm("any label", hooks=("guard",)), "claude", site)
    assert Evidence(site, "claude").channels() == []

    payload = json.dumps(Agent(repo.path).run("make", "Error: no rule", 2))
    settings.run([site.bin / "legendary-hook", "claude"], payload)
    assert Evidence(site, "claude").channels() == ["guard"]

    repo.write(".legendary/config.toml", "surface = false")  # outside its table, so ignored
    assert Evidence(site, "claude").channels() == [
        "avoid",
        "capture",
        "guard",
        "learned",
        "surface",
    ]


@pytest.mark.parametrize("host", HOSTS)
def test_tokens_are_counted_once_for_each_reply(host):
    """Each transcript has five replies, of 100 tokens in and 5 out."""
    lines = (FIXTURES / "hosts" / "transcripts" / f"{host}.jsonl").read_text("utf-8").splitlines()
    assert HOSTS[host].tokens(list(map(json.loads, lines * 2))) == 525
