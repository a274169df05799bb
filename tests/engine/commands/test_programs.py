import pytest

from legendary_engine.commands.launchers import launched
from legendary_engine.commands.program_kinds import only_shows_text
from legendary_engine.commands.shell_syntax import pipelines


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("CI=1 timeout 60 uv run --with pytest-cov python3.12 -m pytest -x", "pytest -x"),
        ("uv tool run --from legendary legendary doctor", "legendary doctor"),
        ("coverage run -m pytest", "pytest"),
        ("pnpm --filter shop run build", "build"),
        ("npm t cart", "test cart"),
        ("bundle exec rspec", "rspec"),
        ("uv sync", "uv sync"),
        ("node --test", "node --test"),
    ],
)
def test_the_program_is_found_behind_its_launchers(line, program):
    assert launched(pipelines(line)[0][0]) == program.split()


def test_whether_a_command_only_shows_text():
    assert only_shows_text("cd docs && ls | xargs -n 1 head -5")
    assert not any(map(only_shows_text, ["cat data.sql | psql", "git push", "npm test", ""]))
