"""Fingerprints for anchors of legendary-mcp 0.2.1."""

import hashlib

import pytest

from legendary_engine.model.memory import Anchor
from tests.engine.anchors.anchored import CART, Anchored

DEDENTED = ("            subtotal -=", "        subtotal -=")
DECORATED = ("    def total", "    @property\n    def total")
LOST = "0123abc"


@pytest.fixture
def cart(repo):
    repo.write("cart.py", CART.replace("if self.coupon:", "if self.coupon:\n            log()"))
    repo.commit()
    with Anchored(repo) as anchored:
        yield anchored


def old_style(cart, file, symbol, lines, commit=None):
    rows = cart.repo.read(file).splitlines()[lines[0] - 1 : lines[1]]
    text = "\n".join(row.strip() for row in rows if row.strip())
    content_hash = "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    commit = commit or cart.repo.git("rev-parse", "--short", "HEAD")
    return Anchor(file, symbol, lines, commit, content_hash)


def test_only_a_fingerprint_is_added(cart):
    anchor = old_style(cart, "cart.py", "Cart.total", (5, 10))

    upgraded = cart.history.upgraded(anchor)

    assert upgraded == anchor.replace(fingerprint=cart.anchor("cart.py::Cart.total").fingerprint)
    assert cart.history.upgrades([anchor, upgraded]) == {anchor: upgraded}


@pytest.mark.parametrize("edit", [DEDENTED, DECORATED])
def test_a_change_that_the_old_hash_missed_comes_to_light(cart, edit):
    anchor = old_style(cart, "cart.py", "Cart.total", (5, 10))
    cart.repo.edit("cart.py", *edit)
    cart.repo.commit()

    assert cart.check(anchor).verdict == "fresh"
    assert cart.check(cart.history.upgraded(anchor)).verdict == "stale"


def test_todays_file_alone_proves_nothing(cart):
    lost = old_style(cart, "cart.py", "Cart.total", (5, 10), LOST)
    assert cart.history.upgraded(lost) is None

    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 3")
    uncommitted = old_style(cart, "cart.py", "Cart.total", (5, 10))
    cart.repo.edit("cart.py", *DEDENTED)
    assert cart.history.upgraded(uncommitted) is None
    cart.repo.commit()
    assert cart.history.upgraded(uncommitted) is None


def test_without_its_commit_the_versions_that_match_must_agree(cart):
    anchor = old_style(cart, "cart.py", "Cart.total", (5, 10), LOST)
    cart.repo.edit("cart.py", "added", "put in")
    cart.repo.commit()
    assert cart.check(cart.history.upgraded(anchor)).verdict == "fresh"

    cart.repo.edit("cart.py", *DEDENTED)
    cart.repo.commit()
    assert cart.history.upgraded(anchor) is None


def test_code_anchored_before_its_commit_is_taken_from_the_first_that_has_it(cart):
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 3")
    anchor = old_style(cart, "cart.py", "Cart.total", (5, 10))
    cart.repo.commit()
    cart.repo.edit("cart.py", *DEDENTED)
    cart.repo.commit()

    assert cart.check(cart.history.upgraded(anchor)).verdict == "stale"


def test_lines_1_to_n_become_the_whole_file(cart):
    anchor = old_style(cart, "cart.py", None, (1, 14))
    upgraded = cart.history.upgraded(anchor)
    assert (upgraded.lines, upgraded.content_hash) == (None, anchor.content_hash)
    assert cart.check(upgraded).verdict == "fresh"

    cart.repo.write("cart.py", cart.repo.read("cart.py") + "\nCart.add = None\n")
    assert cart.check(upgraded).verdict == "stale"


def test_a_range_stays_a_range_and_follows_its_lines(cart):
    anchor = old_style(cart, "cart.py", None, (6, 9))
    cart.repo.edit("cart.py", "class Cart", "import math\n\nclass Cart")

    upgraded = cart.history.upgraded(anchor)

    assert upgraded.lines == (6, 9)
    assert (cart.check(upgraded).verdict, cart.check(upgraded).lines) == ("fresh", (8, 11))


def test_a_short_name_is_spelt_out(cart):
    upgraded = cart.history.upgraded(old_style(cart, "cart.py", "total", (5, 10)))

    assert (upgraded.symbol, cart.check(upgraded).verdict) == ("Cart.total", "fresh")


def test_a_symbol_that_was_only_a_label_is_watched_by_itself(cart):
    cart.repo.write(
        "a.go", "package a\n\nfunc One() int { return 1 }\n\nfunc Two() int { return 2 }\n"
    )
    cart.repo.commit()
    anchor = old_style(cart, "a.go", "One", (1, 5))
    cart.repo.edit("a.go", "return 2", "return 3")

    upgraded = cart.history.upgraded(anchor)

    assert (upgraded.lines, cart.check(upgraded).verdict) == ((1, 5), "fresh")


def test_an_old_anchor_is_followed_but_is_certain_only_with_its_old_code(cart, tmp_path):
    anchor = old_style(cart, "cart.py", "Cart.total", (5, 10))
    whole = old_style(cart, "cart.py", None, (1, 14))
    cart.repo.git("mv", "cart.py", "basket.py")
    cart.repo.commit()

    with Anchored(cart.repo.clone(tmp_path / "clone", "--depth=1")) as clone:
        for anchored, certain in ((cart, True), (clone, False)):
            method, file = anchored.follow(anchor)[0], anchored.follow(whole)[0]
            assert (method.file, method.symbol, method.certain) == (
                "basket.py",
                "Cart.total",
                certain,
            )
            assert (file.place, file.certain) == (Anchor("basket.py"), certain)
