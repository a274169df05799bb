"""Where an orphaned anchor's code went, and when that is certain."""

import os
import textwrap
import time

import pytest

from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor
from tests.engine.anchors.anchored import CART, TOTAL, Anchored
from tests.support import FIXTURES

GETTER = "    def name(self):\n        return self._name\n"
UNRELATED = "    def ship(self, carrier):\n        return carrier.book(self.address)\n"
EDITED = TOTAL.replace("subtotal, 2", "subtotal + self.tax, 2")


@pytest.fixture
def shop(repo):
    repo.write("shop/cart.py", CART)
    repo.write("shop/order.py", "class Order:\n    status = 'open'\n")
    repo.commit()
    with Anchored(repo) as anchored:
        yield anchored


@pytest.fixture
def total(shop):
    return shop.anchor("shop/cart.py::Cart.total")


def append(shop, file, text):
    path = shop.repo.path / file
    shop.repo.write(file, ((path.read_text() if path.exists() else "") + text).encode())


def remove_total(shop):
    shop.repo.edit("shop/cart.py", TOTAL, "")


def best(shop, anchor):
    found = shop.follow(anchor)[0]
    return found.place.label, found.certain


def is_unconvinced(shop, anchor):
    return all(found.confidence < 0.5 and not found.certain for found in shop.follow(anchor))


def test_a_renamed_function_is_offered_under_its_new_name(shop, total):
    """S4"""
    shop.repo.edit("shop/cart.py", "def total", "def amount_due")

    assert best(shop, total) == ("shop/cart.py::Cart.amount_due", True)


@pytest.mark.parametrize("commits", [0, 1, 5])
def test_a_function_is_followed_to_another_file(shop, total, commits):
    """S5"""
    remove_total(shop)
    append(shop, "billing/invoice.py", "class Invoice:\n" + TOTAL)
    for number in range(commits):
        append(shop, "billing/invoice.py", f"LIMIT_{number} = 1\n")
        shop.repo.commit()

    (found,) = shop.follow(total)

    assert found.place == Anchor("billing/invoice.py", "Invoice.total", (2, 6))
    assert (found.certain, found.confidence) == (True, 1)


@pytest.mark.parametrize("commit", [False, True])
def test_every_kind_of_anchor_follows_a_renamed_file(shop, commit):
    """S6"""
    places = ["", "::Cart", "::Cart.__init__", "::Cart.total", ":6-9"]
    anchors = [shop.anchor(f"shop/cart.py{place}") for place in places]
    shop.repo.git("mv", "shop/cart.py", "shop/basket.py")
    if commit:
        shop.repo.commit()

    found = [candidates[0] for candidates in shop.follower.candidates(anchors)]

    assert [one.place.label for one in found] == [f"shop/basket.py{place}" for place in places]
    assert all(one.certain for one in found)


def test_file_class_and_function_renamed_and_reformatted_at_once(shop, total):
    (shop.repo.path / "shop/cart.py").unlink()
    text = CART.replace("Cart", "Basket").replace("def total", "def due")
    shop.repo.write(
        "store/basket.py", text.replace("(subtotal, 2)", "(\n subtotal,  # why\n 2,\n)")
    )

    assert best(shop, total) == ("store/basket.py::Basket.due", True)


@pytest.mark.parametrize("name", ["total", "amount_due"])
def test_moved_and_edited_code_comes_first_but_is_not_certain(shop, total, name):
    remove_total(shop)
    append(shop, "shop/order.py", UNRELATED + EDITED.replace("def total", f"def {name}"))

    assert best(shop, total) == (f"shop/order.py::Order.{name}", False)
    assert shop.follow(total)[0].confidence > 0.5


def test_deleted_code_gets_no_confident_candidate(shop, total):
    shop.repo.edit("shop/cart.py", TOTAL, UNRELATED)
    append(shop, "shop/order.py", "    def total(self):\n        raise NotImplementedError\n")

    assert is_unconvinced(shop, total)


def test_two_new_copies_are_both_offered_and_neither_is_certain(shop, total):
    remove_total(shop)
    append(shop, "shop/order.py", TOTAL)
    append(shop, "quote.py", "class Quote:\n" + TOTAL.replace("def total", "def estimate"))

    found = [(one.symbol, one.certain) for one in shop.follow(total)]

    assert found == [("Order.total", False), ("Quote.estimate", False)]


class TestWithATwinThatAlreadyStoodThere:
    @pytest.fixture
    def total(self, shop):
        append(shop, "shop/order.py", TOTAL)
        shop.repo.commit()
        anchor = shop.anchor("shop/cart.py::Cart.total")
        shop.repo.commit()
        remove_total(shop)
        return anchor

    def test_the_twin_is_not_taken_for_the_move(self, shop, total):
        assert best(shop, total) == ("shop/order.py::Order.total", False)
        assert is_unconvinced(shop, total)

    def test_nor_if_its_file_has_changed(self, shop, total):
        append(shop, "shop/order.py", UNRELATED)
        assert is_unconvinced(shop, total)

    def test_nor_if_it_was_renamed(self, shop, total):
        shop.repo.edit("shop/order.py", "def total", "def due")
        assert is_unconvinced(shop, total)

    def test_nor_if_its_file_was_renamed(self, shop, total):
        shop.repo.git("mv", "shop/order.py", "purchase.py")
        assert is_unconvinced(shop, total)

    def test_nor_if_the_recorded_commit_is_lost(self, shop, total):
        shop.repo.commit()
        shop.forget_snapshots()
        assert is_unconvinced(shop, total.replace(commit="0123abc"))

    def test_nor_in_a_clone_that_has_no_past(self, shop, total, tmp_path):
        shop.repo.commit()
        with Anchored(shop.repo.clone(tmp_path / "clone", "--depth=1")) as clone:
            assert best(clone, total) == ("shop/order.py::Order.total", False)

    def test_nor_in_a_clone_that_lacks_old_files(self, shop, total, tmp_path):
        append(shop, "shop/order.py", UNRELATED)
        shop.repo.commit()
        shop.repo.git("config", "uploadpack.allowFilter", "true")
        with Anchored(shop.repo.clone(tmp_path / "clone", "--filter=blob:none")) as clone:
            assert best(clone, total) == ("shop/order.py::Order.total", False)

    def test_one_new_place_is_still_certain(self, shop, total):
        append(shop, "quote.py", "class Quote:\n" + TOTAL)
        assert best(shop, total) == ("quote.py::Quote.total", True)


@pytest.mark.parametrize("file", ["shop/cart.py", "draft.py"])
def test_a_twin_that_was_never_committed_is_not_taken_for_the_move(shop, file):
    append(shop, file, "class Draft:\n" + TOTAL)
    time.sleep(0.02)  # past the resolution of file times
    anchor = shop.anchor("shop/cart.py::Cart.total")
    shop.repo.edit("shop/cart.py", TOTAL + "\n", "")

    assert is_unconvinced(shop, anchor)
    shop.repo.commit()
    assert is_unconvinced(shop, anchor)


def test_a_getter_with_twins_is_never_certain(shop):
    append(shop, "shop/cart.py", GETTER)
    append(shop, "user.py", "class User:\n" + GETTER)
    shop.repo.commit()
    anchor = shop.anchor("shop/cart.py::Cart.name")
    shop.repo.edit("shop/cart.py", "class Cart", "class Basket")

    assert best(shop, anchor) == ("shop/cart.py::Basket.name", False)


def test_twins_that_moved_together_are_told_apart_by_their_surroundings(shop):
    shop.repo.write("people.py", f"class User:\n{GETTER}{UNRELATED}class Team:\n{TOTAL}{GETTER}")
    shop.repo.commit()
    user, team = shop.anchor("people.py::User.name"), shop.anchor("people.py::Team.name")
    shop.repo.write("people.py", f"class Crew:\n{TOTAL}{GETTER}class Member:\n{GETTER}{UNRELATED}")

    assert best(shop, user) == ("people.py::Member.name", False)
    assert best(shop, team) == ("people.py::Crew.name", False)


def test_a_twin_that_moved_and_was_edited_is_not_mistaken_for_its_fellow(shop):
    leave = "    def __exit__(self, kind, error, trace){}:\n        self.close()\n"
    shop.repo.write("request.py", f"class BaseRequest:\n{leave.format('')}{TOTAL}")
    shop.repo.write("response.py", f"class BaseResponse:\n{leave.format('')}{UNRELATED}")
    shop.repo.commit()
    anchor = shop.anchor("request.py::BaseRequest.__exit__")
    shop.repo.write("request.py", f"class Request:\n{leave.format(' -> None')}{TOTAL}")
    shop.repo.write("response.py", f"class Response:\n{leave.format('')}{UNRELATED}")

    assert best(shop, anchor) == ("request.py::Request.__exit__", False)


def test_an_edited_arrival_comes_before_a_short_twin_that_was_always_there(shop):
    check = "    def is_empty(self):\n        return not self.items\n"
    append(shop, "shop/cart.py", check)
    append(shop, "shop/order.py", check)
    shop.repo.commit()
    anchor = shop.anchor("shop/cart.py::Cart.is_empty")
    shop.repo.edit("shop/cart.py", check, "")
    shop.repo.write("bag.py", "def is_bare(bag):\n    bag.load()\n    return not bag.items\n")

    assert [found.symbol for found in shop.follow(anchor)] == ["is_bare", "Order.is_empty"]


def test_code_of_common_words_is_found_in_the_file_that_gained_them(shop):
    write = "    def write(self, data):\n        return self.handle.write(data)\n"
    for number in range(40):
        append(shop, f"sink{number:02}.py", f"class Sink:\n{write}class Spare:\n    x = 1\n")
    append(shop, "shop/cart.py", write)
    shop.repo.commit()
    anchor = shop.anchor("shop/cart.py::Cart.write")
    shop.repo.edit("shop/cart.py", write, "")
    for number in range(39):
        append(shop, f"sink{number:02}.py", "    y = 2\n")
    append(shop, "sink39.py", write.replace("handle", "stream"))

    assert best(shop, anchor) == ("sink39.py::Spare.write", False)


def test_a_renamed_lookalike_is_not_taken_for_deleted_code(shop):
    fields = [f"{kind}_{n}" for kind in ("size", "time") for n in range(6)]
    getters = [f"def {name}(path):\n    return os.stat(path).{name}\n" for name in fields]
    shop.repo.write("stat.py", "".join(getters))
    shop.repo.commit()
    anchor = shop.anchor("stat.py::size_1")
    shop.repo.write("stat.py", "".join(getters[:1] + getters[2:]).replace("time_3", "age"))

    assert is_unconvinced(shop, anchor)


@pytest.mark.parametrize(
    ("symbol", "old", "new"),
    [
        ("TIMEOUT", "TIMEOUT = 30\n", "RETRIES = 30\n"),
        ("start", "def start():\n    pass\n", "def stop():\n    pass\n"),
    ],
)
def test_trivial_code_under_another_name_may_be_chance(shop, symbol, old, new):
    shop.repo.write("settings.py", old)
    shop.repo.commit()
    anchor = shop.anchor(f"settings.py::{symbol}")
    shop.repo.write("settings.py", new)

    assert [found.certain for found in shop.follow(anchor)] == [False]


def test_an_anchor_on_uncommitted_code_is_followed(shop):
    shop.repo.edit("shop/cart.py", TOTAL, EDITED)
    anchor = shop.anchor("shop/cart.py::Cart.total")
    shop.repo.edit("shop/cart.py", EDITED, "")
    append(shop, "shop/order.py", EDITED.replace("def total", "def due"))

    assert best(shop, anchor) == ("shop/order.py::Order.due", True)
    shop.forget_snapshots()
    assert best(shop, anchor) == ("shop/order.py::Order.due", True)


def test_an_anchor_whose_commit_is_lost_is_followed(shop, total):
    remove_total(shop)
    append(shop, "shop/order.py", TOTAL)
    shop.repo.commit()
    shop.forget_snapshots()

    assert best(shop, total.replace(commit="0123abc")) == ("shop/order.py::Order.total", True)


def test_code_anchored_and_moved_within_one_squashed_branch_is_followed(shop):
    shop.repo.edit("shop/cart.py", TOTAL, EDITED)
    anchor = shop.anchor("shop/cart.py::Cart.total").replace(commit="0123abc")
    shop.repo.write(".legendary/memories/mem-1.md", f"fingerprint: {anchor.fingerprint}\n")
    shop.repo.edit("shop/cart.py", EDITED, "")
    append(shop, "shop/order.py", EDITED)
    shop.repo.commit("Squashed")
    shop.forget_snapshots()

    assert best(shop, anchor) == ("shop/order.py::Order.total", True)


def test_a_renamed_folder_does_not_make_its_files_seem_old(shop):
    time.sleep(0.02)
    anchor = shop.anchor("shop/cart.py::Cart.total")
    shop.repo.git("mv", "shop", "store")

    assert best(shop, anchor) == ("store/cart.py::Cart.total", True)


def test_a_forged_snapshot_makes_nothing_certain(shop):
    shop.repo.edit("shop/cart.py", TOTAL, EDITED)
    anchor = shop.anchor("shop/cart.py::Cart.total")
    (snapshot,) = shop.snapshots()
    snapshot.write_text(CART)
    shop.repo.edit("shop/cart.py", EDITED, "")
    append(shop, "shop/order.py", TOTAL)

    assert best(shop, anchor) == ("shop/order.py::Order.total", False)


def test_a_link_to_the_new_file_is_not_a_second_copy(shop, total):
    shop.repo.git("mv", "shop/cart.py", "basket.py")
    (shop.repo.path / "alias.py").symlink_to("basket.py")

    assert best(shop, total) == ("basket.py::Cart.total", True)


JAVA = """\
class Prices {
    Prices(int scale) { this.scale = scale; this.table = Tables.load(scale); }
    String format(int cents) { return symbol + cents / 100 + "." + pad(cents % 100); }
    String format(double amount) { return formatter.withScale(scale).render(amount, locale); }
    static class Rounding {
        int up(int cents) { return (cents + step - 1) / step * step + offset; }
    }
}
"""


@pytest.fixture
def java(shop):
    shop.repo.write("Prices.java", JAVA)
    shop.repo.commit()
    return shop


def test_an_overload_that_left_its_siblings_is_followed(java):
    anchor = java.anchor("Prices.java::Prices.format:4-4")
    overload = JAVA.splitlines(keepends=True)[3]
    java.repo.edit("Prices.java", overload, "")
    assert is_unconvinced(java, anchor)

    java.repo.write("Money.java", f"class Money {{\n{overload}}}\n")
    assert best(java, anchor) == ("Money.java::Money.format", True)


def test_constructors_overloads_and_nested_classes_follow_a_renamed_class(java):
    places = [
        "Prices.Prices:2-2",
        "Prices.format:3-3",
        "Prices.format:4-4",
        "Prices.Rounding.up:6-6",
    ]
    anchors = [java.anchor(f"Prices.java::{place}") for place in places]
    (java.repo.path / "Prices.java").unlink()
    java.repo.write("Tariff.java", JAVA.replace("Prices", "Tariff"))

    found = [candidates[0] for candidates in java.follower.candidates(anchors)]

    assert [f"{one.symbol}:{one.lines[0]}-{one.lines[1]}" for one in found] == [
        place.replace("Prices", "Tariff") for place in places
    ]
    assert all(one.certain for one in found)


def test_every_definition_follows_its_file_in_every_language(shop):
    moves = {}
    for fixture in (FIXTURES / "languages").glob("?art.*"):
        shop.repo.write(fixture.name, fixture.read_bytes())
        moves[fixture.name] = f"moved/basket{fixture.suffix}"
    commit, anchors = shop.repo.commit(), []
    for old, new in moves.items():
        outline = shop.binder.outline(old)
        anchors += [
            outline.excerpt_of(d).anchor.replace(commit=commit) for d in outline.definitions
        ]
        os.renames(shop.repo.path / old, shop.repo.path / new)

    found = [candidates[0].place for candidates in shop.follower.candidates(anchors)]

    assert {anchor.file for anchor in anchors} == moves.keys()
    assert found == [Anchor(moves[a.file], a.symbol, a.lines) for a in anchors]


def test_a_name_may_hold_a_dot(shop):
    shop.repo.write("b.yaml", "limits:\n  http.retries: 3\n")

    anchor = Anchor("a.yaml", 'limits."http.retries"')
    assert best(shop, anchor) == ('b.yaml::limits."http.retries"', False)


def test_an_edited_file_and_range_are_followed_without_certainty(shop):
    whole, lines = shop.anchor("shop/cart.py"), shop.anchor("shop/cart.py:6-9")
    (shop.repo.path / "shop/cart.py").unlink()
    shop.repo.write("basket.py", "import math\n" + CART.replace("if self.coupon", "if self.sale"))

    assert best(shop, whole) == ("basket.py", False)
    assert best(shop, lines) == ("basket.py:7-10", False)


def test_a_range_that_left_a_surviving_file_is_followed(shop):
    lines = shop.anchor("shop/cart.py:5-9")
    shop.repo.edit("shop/cart.py", TOTAL, UNRELATED)
    append(shop, "shop/order.py", TOTAL)

    assert shop.check(lines).verdict == "orphaned"
    assert best(shop, lines) == ("shop/order.py:3-7", True)


def test_a_range_that_its_new_file_holds_twice_is_not_certain(shop):
    steps = "drain the queue before the deploy\nthen rotate the signing keys of each region\n"
    shop.repo.write("a.txt", "intro\n" + steps)
    shop.repo.commit()
    anchor = shop.anchor("a.txt:2-3")
    (shop.repo.path / "a.txt").unlink()
    shop.repo.write("b.txt", steps)
    assert best(shop, anchor) == ("b.txt:1-2", True)

    shop.repo.write("b.txt", steps * 2)
    assert not best(shop, anchor)[1]


def test_a_binary_file_is_followed(shop):
    shop.repo.write("logo.png", b"\x89PNG\0" + bytes(range(256)))
    shop.repo.commit()
    anchor = shop.anchor("logo.png")
    os.renames(shop.repo.path / "logo.png", shop.repo.path / "art/brand.png")

    assert best(shop, anchor) == ("art/brand.png", True)


@pytest.mark.parametrize("commit", [False, True])
@pytest.mark.parametrize("tail", ["", "*.py"])
def test_a_renamed_folder_is_offered(shop, commit, tail):
    anchor = shop.anchor(f"shop/{tail}")
    os.renames(shop.repo.path / "shop", shop.repo.path / "src/store")
    if commit:
        shop.repo.commit()

    assert best(shop, anchor) == (f"src/store/{tail}", False)


def test_an_anchor_with_no_hash_is_followed_by_name(shop):
    shop.repo.git("mv", "shop/cart.py", "cart.py")

    assert best(shop, Anchor("shop/cart.py", "Cart.total")) == ("cart.py::Cart.total", False)
    assert best(shop, Anchor("shop/cart.py")) == ("cart.py", False)


def test_what_was_learnt_is_not_trusted_after_an_edit(shop, total):
    remove_total(shop)
    append(shop, "shop/order.py", TOTAL)
    assert best(shop, total) == ("shop/order.py::Order.total", True)

    shop.repo.edit("shop/order.py", "subtotal, 2", "subtotal, 3")
    assert best(shop, total) == ("shop/order.py::Order.total", False)


def test_only_files_with_the_right_words_are_parsed(shop, total, monkeypatch):
    for number in range(200):
        shop.repo.write(f"lib/m{number}.py", f"def helper{number}(self):\n    return {number}\n")
    remove_total(shop)
    shop.repo.write("sums.py", textwrap.dedent(TOTAL))
    opened, start = set(), Outline.__init__
    monkeypatch.setattr(Outline, "__init__", lambda o, f, d: opened.add(f) or start(o, f, d))

    assert best(shop, total) == ("sums.py::total", True)
    assert len(opened) < 10


def test_a_simplified_copy_in_a_test_comes_after_the_function_that_was_renamed_and_edited(repo):
    real = (
        "def parse_duration(text):\n    match = PATTERN.fullmatch(text.strip())\n"
        "    if not match:\n        raise ValueError(text)\n"
        "    amount, unit = match.groups()\n    return int(amount) * UNITS[unit]\n"
    )
    with Anchored(repo) as code:
        repo.write("app/util.py", real)
        repo.commit()
        anchor = code.anchor("app/util.py::parse_duration")
        repo.write("app/util.py", "")
        edited = real.replace("parse_duration", "to_seconds").replace("int(", "float(")
        repo.write("app/timing.py", edited.replace("(text)\n", '(f"bad duration: {text}")\n'))
        copy = real.replace("    if not match:\n        raise ValueError(text)\n", "")
        repo.write("tests/test_timing.py", copy)
        assert code.follower.candidates([anchor])[0][0].symbol == "to_seconds"


def test_a_move_out_from_under_a_condition_is_not_certain(repo):
    with Anchored(repo) as code:
        repo.write("a.py", f"if WINDOWS:\n{TOTAL}")
        repo.commit()
        anchor = code.anchor("a.py::total")
        repo.write("a.py", "")
        repo.write("b.py", f"if LINUX:\n{TOTAL}")
        [best] = code.follower.candidates([anchor])[0]
        assert (best.file, best.certain) == ("b.py", False)


def test_one_of_several_namesakes_is_followed(repo):
    with Anchored(repo) as code:
        repo.write("a.py", f"if WINDOWS:\n{TOTAL}else:\n    def total(self): pass\n")
        repo.commit()
        anchor = code.anchor("a.py::total:2")
        repo.write("a.py", "")
        repo.write("b.py", f"if WINDOWS:\n{TOTAL}")
        assert best(code, anchor) == ("b.py::total", True)


def test_code_with_a_comment_after_each_word_is_followed(shop):
    steps = "".join(f"        step_{number},  # then\n" for number in range(12))
    shop.repo.write("a.py", f"def plan():\n    return [\n{steps}    ]\n")
    shop.repo.commit()
    anchor = shop.anchor("a.py::plan")
    shop.repo.write("b.py", shop.repo.read("a.py").replace("plan", "schedule"))
    shop.repo.write("a.py", "")

    assert best(shop, anchor) == ("b.py::schedule", True)
