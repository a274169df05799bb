import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_parser_takes_its_seeds_whole_and_cut_short(name):
    target = TARGETS[name]
    for seed in list(target.seeds())[::3]:
        target.check(seed)
        target.check(seed[: len(seed) // 2])


@pytest.mark.parametrize("line", [b"git -C a\0 show HEAD:b", b"cat a\0/../b"])
def test_a_command_with_a_nul_names_no_impossible_file(line):
    TARGETS["shell_commands"].check(line)
