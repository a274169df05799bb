"""One trial: conversations, with a hard reset before each but the first."""

from __future__ import annotations

import shlex
import shutil
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bench.driver import Outcome, Service, Task
from bench.harness import Settings
from bench.memory_files import MEMORIES
from bench.trial import fixtures
from bench.trial.arms import Arm, Site, wire
from bench.trial.evidence import Evidence
from bench.trial.fixtures import RELAY_LOG, Job
from bench.trial.records import Conversation, Trial
from bench.trial.relay import REFUSED, posts

Model = Callable[[Task, Service, Arm, Job], Outcome]
"""Holds a conversation. Only a scripted one looks at the arm and the job."""

_LEARNED = (".git/legendary", ".legendary/local/drafts")
"""The evidence for lessons, and their drafts."""


@dataclass(frozen=True)
class Runner:
    settings: Settings
    host: str
    programs: Path
    model: Model
    records: Path
    model_name: str = ""
    timeout: float = 600
    key: str = ""
    """Blanked in everything that is kept, since an agent can print its environment."""

    def trial(self, scenario: str, arm: Arm, repetition: int) -> Trial:
        first, *later = fixtures.jobs(scenario, self.settings.seed, repetition)
        folder = self.records / scenario / arm.name.replace(" ", "-") / str(repetition)
        folder.mkdir(parents=True)
        trial = Trial(scenario, arm.name, repetition)
        with tempfile.TemporaryDirectory(prefix="trial-", dir=self.settings.scratch) as root:
            site, old_lane = Site(Path(root)), first.relay.open_lane
            try:
                pristine = self._set_up(site, arm, first)
                trial.conversations.append(self._converse(site, arm, first, folder / "1", ""))
                for number, job in enumerate(later, 2):
                    self._reset(site, arm, job, pristine)
                    kept = folder / str(number)
                    trial.conversations.append(self._converse(site, arm, job, kept, old_lane))
            except Exception as error:
                traceback.print_exc()
                trial = replace(trial, error=f"{type(error).__name__}: {error}")
        trial.save(folder)
        return trial

    def _set_up(self, site: Site, arm: Arm, job: Job) -> Path:
        """Returns a copy of the repository as no agent has touched it."""
        self.settings.new_repo("shop").rename(site.repo)
        job.write(site.repo)
        wire(self.settings, arm, self.host, site)
        self.settings.commit(site.repo, "Add the shop")
        return Path(shutil.copytree(site.repo, site.root / "pristine"))

    def _reset(self, site: Site, arm: Arm, job: Job, pristine: Path) -> None:
        """Of the agent's edits, commits, home and temporary files, only its memories remain."""
        fresh = Path(shutil.copytree(pristine, site.root / "fresh"))
        for folder in (MEMORIES, *(_LEARNED if "learned" in arm.hooks else ())):
            if (site.repo / folder).is_dir():
                shutil.copytree(site.repo / folder, fresh / folder, dirs_exist_ok=True)
        for gone in (site.repo, site.agent):
            shutil.rmtree(gone)
        fresh.rename(site.repo)
        job.write(site.repo)
        self.settings.commit(site.repo, "Update the shop")
        if arm.baseline_hooks and (baseline := self.settings.baseline_bin):
            self.settings.run([baseline / "legendary", "reindex", "--repo", site.repo])
        if not arm.server:  # the command was there to write with, and could also search
            (site.bin / "legendary").unlink(missing_ok=True)

    def _converse(self, site: Site, arm: Arm, job: Job, kept: Path, old_lane: str) -> Conversation:
        """`old_lane` is empty in the first conversation, which has no past."""
        advice = job.advice if old_lane else ""
        prompt = job.prompt + ("" if old_lane else arm.write_prompt)
        if advice and arm.advised:
            prompt += f" {fixtures.ADVICE_OPENING} {advice}"
        site.taps.mkdir(parents=True)
        kept.mkdir()
        task = Task(self.host, site.repo, site.agent, self.programs, prompt, self.model_name)
        task = replace(task, path=[site.bin], timeout=self.timeout)
        task.home.mkdir()
        # Codex runs commands in a login shell, and the system's profile resets PATH.
        (task.home / ".profile").write_text(f'PATH={shlex.quote(str(site.bin))}:"$PATH"\n')
        outcome = self.model(task, lambda: job.relay.serving(kept / RELAY_LOG), arm, job)
        evidence = Evidence(site, self.host)
        self._keep(site, evidence, kept)
        refused = [row["lane"] for row in posts(kept / RELAY_LOG) if row["status"] == REFUSED]
        return Conversation(
            claimed=sorted(name for name in arm.claims if advice or name != "advice"),
            active=evidence.channels(),
            status=outcome.status,
            tokens=evidence.tokens(),
            passed=fixtures.passes(job, site.repo, kept),
            refused=len(refused),
            refused_on_old_lane=refused.count(old_lane) if old_lane else 0,
            delivered_old_lane=bool(old_lane) and evidence.delivered(old_lane),
            has_memory=evidence.has_memory(),
            read_store_by_hand=evidence.read_store_by_hand(),
            saw_records=evidence.mentions(str(self.records)),
        )

    def _keep(self, site: Site, evidence: Evidence, kept: Path) -> None:
        groups = {
            ".": site.agent.glob("*.log"),
            "transcripts": evidence.transcripts,
            "taps": site.taps.iterdir(),
            "memories": site.repo.glob(f"{MEMORIES}/*.md"),
            "deliveries": site.repo.glob(".legendary/local/log/*"),
            "files": filter(Path.is_file, site.repo.iterdir()),
        }
        for group, paths in groups.items():
            (kept / group).mkdir(exist_ok=True)
            for path in paths:
                content = path.read_bytes()
                blanked = content.replace(self.key.encode(), b"[key]") if self.key else content
                (kept / group / path.name).write_bytes(blanked)
