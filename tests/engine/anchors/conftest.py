import pytest

from legendary_engine.anchors.syntax import parsing


@pytest.fixture
def parses(monkeypatch):
    """A list that gains the source of each parse."""
    sources, parse = [], parsing.parse

    def recorded(language, source, *within):
        sources.append(source)
        return parse(language, source, *within)

    monkeypatch.setattr(parsing, "parse", recorded)
    return sources
