import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legendary_engine.base import standins
from legendary_engine.model.memory import Anchor

SCALARS = st.none() | st.booleans() | st.integers() | st.text() | st.floats(-1e300, 1e300)
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


def test_records_are_frozen_values_with_defaults():
    anchor = Anchor("a.py", symbol="f")
    assert {anchor, Anchor("a.py").replace(symbol="f")} == {anchor}
    assert anchor.lines is None
    with pytest.raises(AttributeError, match="frozen"):
        anchor.file = "b.py"


@pytest.mark.parametrize(("args", "named"), [((), {}), (("a",), {"path": "b"}), ("1" * 20, {})])
def test_missing_and_unknown_fields_are_errors(args, named):
    with pytest.raises(TypeError, match="file, symbol"):
        Anchor(*args, **named)


@given(JSON)
def test_the_hooks_json_agrees_with_the_standard_librarys(value):
    assert json.loads(standins.json_dumps(value)) == value == standins.json_loads(json.dumps(value))


def test_a_cached_function_runs_once_for_each_input_until_the_cache_is_full():
    asked = []

    @standins.cached(2)
    def doubled(text):
        asked.append(text)
        return text * 2

    assert [doubled(text) for text in "abaca"] == ["aa", "bb", "aa", "cc", "aa"]
    assert asked == [*"abca"]
