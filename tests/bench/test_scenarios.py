import pytest

from bench.harness import Settings
from bench.scenarios import arms, stories
from bench.scenarios.playing import Play
from bench.scenarios.stories import Conversation, Note, Story
from tests.support import BIN

NOISE = [Note(f"Noise {number}", "Nothing to see.") for number in range(9)]
TABS = Note("Use tabs", "For the designers.")
SPACES = Note("Use spaces", "For the linter.", fact="the linter", reverses="Use tabs")
STORY = Story("", "", [], [TABS, SPACES, Conversation(wants=["the linter"]), Conversation()])


@pytest.fixture
def play(tmp_path):
    return lambda arm: Play(Settings(BIN, tmp_path), tmp_path, arm, None).through(STORY)


def test_dumping_the_store_wins_recall_and_loses_everything_else(play):
    dump, oracle = play(arms.Dump(NOISE)), play(arms.Oracle(NOISE))
    assert (dump.recalled, dump.recalled_in_k, oracle.recalled_in_k) == (1, 0, 1)
    assert (dump.relevant, dump.delivered, oracle.relevant, oracle.delivered) == (1, 22, 1, 1)
    assert (dump.outdated_as_current, oracle.outdated_as_current) == (2, 0)
    assert (dump.left_alone, oracle.left_alone) == (0, 1)
    assert dump.characters > 10 * oracle.characters


def test_a_title_is_not_the_fact_and_a_warning_is_not_current(play):
    class Titles(arms.Arm):
        def start(self, payload, wants):
            return arms.Reply("", ["Use spaces", "[stale - it changed] Use tabs"])

    score = play(Titles())
    assert (score.recalled, score.outdated_as_current) == (0, 0)


def test_each_fact_of_a_story_stands_in_its_own_note_and_no_other():
    told = stories.load()
    assert len(told) == 6
    for story in told:
        notes = [step for step in (*story.standing, *story.steps) if isinstance(step, Note)]
        talks = [step for step in story.steps if isinstance(step, Conversation)]
        for fact in {fact for talk in talks for fact in talk.wants}:
            assert [note.fact for note in notes if fact in note.title + note.body] == [fact]
        assert {note.reverses for note in notes} <= {"", *(note.title for note in notes)}
