"""A small seeded run of the hunt for false verdicts, with the judges that need no installing."""

import sys
from pathlib import Path
from random import Random

import pytest

from bench import languages
from bench.harness import Settings
from bench.languages import judges
from tests.support import FIXTURES

GOLDEN = [
    row.split("\t") for row in (FIXTURES / "languages/golden.tsv").read_text("utf-8").splitlines()
]


def fixture_source(language):
    suffix = languages.SUFFIXES[language].split()
    path = next(p for p in (FIXTURES / "languages").glob("[Cc]art.*") if p.suffix in suffix)
    source = judges.lexed(language, path.name, path.read_text("utf-8"), None)
    lines = source.text.split("\n")
    for file, symbol, kind, place, _ in GOLDEN:
        if file == path.name and kind in ("function", "method"):
            name, (first, last) = symbol.rpartition(".")[2], map(int, place.split("-"))
            own = [n for n in range(first, last + 1) if name in lines[n - 1]]
            if len(own) == 1:
                source.definitions.append(judges.Listed(name, True, own[0], last))
    return source


@pytest.fixture
def settings(tmp_path):
    return Settings(Path(sys.executable).parent, tmp_path, quick=True)


def test_no_verdict_is_false_in_any_language(settings):
    sources = [fixture_source(language) for language in languages.SUFFIXES]
    tally = languages.measure(settings, sources, 160, Random(0))
    assert all(source.definitions for source in sources)
    assert (tally.misses, tally.tried["matters"], tally.tried["harmless"]) == ([], 160, 40)


def test_no_verdict_is_false_on_the_standard_library(settings):
    [table] = languages.run(settings)
    [[language, _, anchorable, false_fresh, _, not_fresh]] = table.rows
    assert (language, false_fresh, not_fresh) == ("python", "0/40", "0/10 (0.0%)")
    assert anchorable.endswith("(100.0%)")
