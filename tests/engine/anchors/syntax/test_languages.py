"""What holds in every language. Each fixture has a `marker comment` and the text `two  spaces`."""

import re

import pytest

from legendary_engine.anchors.syntax.languages import LANGUAGES, language_of
from legendary_engine.anchors.verdicts.judging import check, judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor
from tests.support import FIXTURES

SAMPLES = sorted((FIXTURES / "languages").glob("[Cc]art.*"))
IDIOMS = sorted((FIXTURES / "languages").glob("orders.*"))


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name)
def outline(request):
    return Outline(request.param.name, request.param.read_bytes().replace(b"\r\n", b"\n"))


def symbol_anchors(outline):
    return [outline.excerpt_of(definition).anchor for definition in outline.definitions]


def all_anchors(outline):
    ranges = [outline.excerpt_at(definition.lines).anchor for definition in outline.definitions]
    return [outline.excerpt_at(None).anchor, *symbol_anchors(outline), *ranges]


def verdicts(outline, text, anchors):
    return [found.verdict for found in judge(outline.file, text.encode(), anchors)]


def line_of(outline, offset):
    return outline.text.count("\n", 0, offset) + 1


def test_every_language_has_a_fixture():
    assert {language_of(path.name).name for path in SAMPLES} == {each.name for each in LANGUAGES}


@pytest.mark.parametrize("path", [*SAMPLES, *IDIOMS], ids=lambda path: path.name)
def test_symbols_and_fingerprints_are_those_that_repositories_already_hold(path):
    """N4: a line may be added to golden-fp2.tsv, but one that changes needs a new version."""
    outline = Outline(path.name, path.read_bytes())
    assert not outline.syntax.has_error
    later = golden_rows("golden-fp3.tsv", path) + golden_rows("golden-fp4.tsv", path)
    replaced = {row.rpartition("\t")[0]: row for row in later}
    rows = [replaced.get(r.rpartition("\t")[0], r) for r in golden_rows("golden-fp2.tsv", path)]
    assert rows == rows_of(outline)


@pytest.mark.parametrize("path", [*SAMPLES, *IDIOMS], ids=lambda path: path.name)
def test_the_fingerprints_of_earlier_releases_still_match(path):
    outline = Outline(path.name, path.read_bytes())
    for row in golden_rows("golden.tsv", path) + golden_rows("golden-fp2.tsv", path):
        symbol, _, lines, fingerprint = (None if cell == "-" else cell for cell in row.split("\t"))
        place = lines and tuple(map(int, lines.split("-")))
        found = check(outline, Anchor(path.name, symbol, place, fingerprint=fingerprint))
        assert (found.verdict, found.lines) == ("fresh", place), row


def golden_rows(name, path):
    rows = (FIXTURES / "languages" / name).read_text(encoding="utf-8").splitlines()
    return [row.split("\t", 1)[1] for row in rows if row.startswith(f"{path.name}\t")]


def rows_of(outline):
    kinds = {definition.symbol: definition.kind for definition in outline.definitions}
    return [
        f"{anchor.symbol or '-'}\t{kinds.get(anchor.symbol, '-')}\t"
        f"{'-'.join(map(str, anchor.lines or ())) or '-'}\t{anchor.fingerprint}"
        for anchor in all_anchors(outline)[: len(outline.definitions) + 2]
    ]


def test_one_symbol_is_found_alone_just_as_it_is_among_all(outline):
    for definition in outline.definitions:
        assert definition in Outline(outline.file, outline.data).named(definition.symbol)


def test_crlf_and_a_byte_order_mark_change_nothing(outline):
    """U6"""
    text = "\ufeff" + outline.text.replace("\n", "\r\n")
    assert set(verdicts(outline, text, all_anchors(outline))) == {"fresh"}


def test_comments_and_spacing_change_nothing(outline):
    """S2"""
    text = outline.text.replace("marker comment", "other words").replace("\n\n", "\n\n\n")
    if outline.language.name != "markdown":
        text = text.replace(" 30", "   30")
    assert text != outline.text
    assert set(verdicts(outline, text, all_anchors(outline))) == {"fresh"}


def test_white_space_inside_a_string_is_seen_by_its_symbols_and_no_others(outline):
    """V2, S8"""
    line = line_of(outline, outline.text.index("two  spaces"))
    anchors = symbol_anchors(outline)
    found = verdicts(outline, outline.text.replace("two  spaces", "two spaces"), anchors)
    assert found == ["stale" if a.lines[0] <= line <= a.lines[1] else "fresh" for a in anchors]


def test_no_character_of_code_can_change_unseen(outline):
    whole = outline.excerpt_at(None).anchor
    comments = r"marker comment|The sum of all lines\.|A shopping cart\."
    for match in re.finditer(rf"{comments}|(\w)\w*|([-+*=<>!?&|:@])", outline.text):
        if match.lastindex:
            at = match.start()
            text = outline.text[:at] + ("7" if match[1] else "^") + outline.text[at + 1 :]
            assert verdicts(outline, text, [whole]) == ["stale"], line_of(outline, at)


def test_a_file_cut_short_anywhere_leaves_nothing_fresh_that_lost_code(outline):
    anchors = all_anchors(outline)
    for cut in range(0, len(outline.text.rstrip()), 13):
        text = outline.text[:cut]
        lost = line_of(outline, len(outline.text) - len(outline.text[cut:].lstrip()))
        severed = [a for a in anchors if a.lines and a.lines[0] < lost < a.lines[1]]
        assert "fresh" not in verdicts(outline, text, severed), cut
