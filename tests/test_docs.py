"""The manual covers the product, and what it prints works."""

import argparse
import importlib
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import legendary_engine
from legendary_engine.settings.parsing import SETTINGS
from legendary_tui.app import screens
from legendary_tui.app.widgets.bars import key_name
from legendary_tui.cli.command_line import COMMANDS, build_parser
from tests.support import BIN

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("bench/**/README.md")]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.M | re.S)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(name):
    rows = [row for row in page("commands.md").splitlines() if re.match(rf"\|[^|]*`{name}\b", row)]
    assert rows
    [commands] = [
        a for a in build_parser(name)._actions if isinstance(a, argparse._SubParsersAction)
    ]
    flags = {flag for action in commands.choices[name]._actions for flag in action.option_strings}
    documented = set(re.findall(r"--?[a-z][a-z-]*", " ".join(rows)))
    assert flags - documented - {"-h", "--help", "--repo", "--json"} == set()


def test_every_key_that_the_help_lists_is_documented():
    modules = pkgutil.iter_modules(screens.__path__, f"{screens.__name__}.")
    values = [v for module in modules for v in vars(importlib.import_module(module.name)).values()]
    keys = [key for v in values if isinstance(v, type) for key in getattr(v, "BINDINGS", ())]
    names = {key_name(key.key.split(",")[0]) for key in keys if getattr(key, "tooltip", "")}
    text = page("workbench.md").replace("`ctrl+", "`^")
    assert len(names) > 30
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_setting_is_documented(setting):
    assert f"`{setting}`" in page("configuration.md")


def test_every_public_name_is_documented_and_every_documented_method_exists():
    text = page("python-api.md")
    assert [name for name in legendary_engine.__all__ if f"`{name}" not in text] == []
    methods = re.findall(
        r"`([a-z_]+)\(", text.partition("## Workspace")[2].partition("## Values")[0]
    )
    assert len(methods) > 10
    assert [name for name in methods if not hasattr(legendary_engine.Workspace, name)] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = [
        (source.parent / target).resolve()
        for source in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", source.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in readme] == []


def test_the_architecture_page_names_every_folder_of_source():
    packages = [p for top in ("legendary_engine", "legendary_tui") for p in ROOT.glob(f"{top}/*/")]
    packages += ROOT.glob("hooks/legendary_hooks/*/")
    names = [path.name for path in packages if (path / "__init__.py").exists()]
    assert [name for name in names if f"{name}/" not in page("architecture.md")] == []


@pytest.mark.skipif(os.name != "posix", reason="the page is written for a POSIX shell")
def test_getting_started_runs_as_printed(tmp_path):
    """A line that starts with `...` is part of what the command before it prints."""
    session = "".join(blocks("getting-started.md", "console"))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n(?:\.\.\. (.*)\n)?", session, re.M)
    script = "set -e\n" + "".join(f"{command}\necho '<end>'\n" for command, _ in steps)
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(
        ["sh", "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert sum(bool(expected) for _, expected in steps) >= 5
    for (_, expected), output in zip(steps, printed.split("<end>\n")[:-1], strict=True):
        assert expected in output


def test_the_api_example_runs(repo):
    repo.write("money.py", "def price(cents):\n    return cents / 100\n")
    [example] = blocks("python-api.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=repo.path, text=True)
    assert printed == "fresh The processor drops float amounts\n"
