import pytest

from legendary_engine.model.memory import Anchor, NewMemory

WHY = "Prices change rarely, and a purge follows every edit that is made in the admin."
BOILERPLATE = "Tried a retry with backoff and it did not help. Reopen the connection, then go on."


def at(file, symbol=None):
    return [{"file": file, "symbol": symbol}]


def test_copies_of_one_statement_take_one_slot(store):
    """N8"""
    copies = [store.add(f"Cache product pages (take {n})", WHY) for n in range(8)]
    others = [store.add(title) for title in ("The cache is warmed at boot", "Never cache a cart")]
    hits = {hit.checked.memory.id: hit for hit in store.workspace.search("cache")}
    assert hits.keys() == {copies[-1], *others}
    assert [memory.id for memory in hits[copies[-1]].folded] == copies[-2::-1]
    assert store.pairs() == [("near-copy", older, copies[-1]) for older in copies[-2::-1]]


def test_more_copies_than_are_first_looked_at_still_take_one_slot(store):
    copies = [store.add("Cache product pages", f"Cache them. Build {n}.") for n in range(120)]
    other = store.add("Warm everything at boot", "That includes the cache, which takes a minute.")
    assert store.find("cache") == [copies[-1], other]


def test_saving_a_near_copy_names_at_most_three_closest_first(store):
    """N8"""
    for number in range(4):
        store.add(f"Cache the product pages, part {number}", WHY + " Measured last spring.")
    closest = store.add("Product pages are cached for 60 seconds", WHY, created="2020-01-01")
    store.add("Product pages are cached for 30 seconds", WHY, status="deprecated")
    store.add("Product photos are resized on upload", "Pillow does it.")
    request = NewMemory("decision", "Product pages are cached for 300 seconds", WHY)
    similar = store.workspace.remember(request).similar
    assert len(similar) == 3
    assert similar[0].id == closest
    assert all(memory.active and "photos" not in memory.title for memory in similar)


@pytest.mark.parametrize("query", ["cache TTL", "is the cache TTL 60 s?", "TTL 60s"])
def test_the_newest_version_leads_even_if_the_outdated_one_matches_better(store, query):
    new = store.add("Cache TTL is 300 s", WHY, created="2026-03-01T00:00:00.5Z")
    old = store.add("Cache TTL is 60 s", WHY, created="2026-03-01T00:00:00Z")
    [hit] = store.workspace.search(query)
    assert (hit.checked.memory.id, [memory.id for memory in hit.folded]) == (new, [old])


def test_saving_names_the_copy_on_the_same_code_among_many_on_other_code(store):
    store.repo.write("7.py", "def load():\n    pass\n")
    ids = [store.add("Lost link", BOILERPLATE, anchors=at(f"{n}.py", "load")) for n in range(40)]
    request = NewMemory("decision", "Lost link again", BOILERPLATE, (Anchor("7.py", "load"),))
    assert [memory.id for memory in store.workspace.remember(request).similar] == [ids[7]]


def test_a_rewording_on_the_same_symbol_is_a_near_copy(store):
    place = at("pay.py", "submit")
    old = store.add("The gateway drops float amounts", "Send decimal strings.", anchors=place)
    new = store.add("Gateway discards float amounts", "So send amounts as strings.", anchors=place)
    assert store.find("float amounts") == [new]
    assert store.pairs() == [("near-copy", old, new)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"anchors": at("a.py")}, {"anchors": at("b.py")}),
        ({"anchors": at("a.py", "load")}, {"anchors": at("a.py", "save")}),
        (
            {"anchors": at("a.py", "load") + at("limits.py")},
            {"anchors": at("b.py", "load") + at("limits.py")},
        ),
        (
            {"anchors": [{"file": "a.py", "lines": [1, 5]}]},
            {"anchors": [{"file": "a.py", "lines": [8, 9]}]},
        ),
        ({"triggers": ["KeyError: 'tenant_id'"]}, {"triggers": ["KeyError: 'region_code'"]}),
        (
            {"title": "warm_cache loses the connection"},
            {"title": "drain_queue loses the connection"},
        ),
        ({"body": "Keep it open for the whole batch."}, {}),
        ({"id": "mem-1"}, {"distinct_from": ["mem-1"]}),
    ],
)
def test_shared_boilerplate_makes_no_near_copy(store, one, other):
    shared = {"title": "The worker loses the connection", "body": BOILERPLATE}
    ids = {store.add(**shared | one), store.add(**shared | other)}
    assert set(store.find("loses connection")) == ids
    assert store.pairs() == []


def test_folding_hides_neither_another_subject_nor_what_was_asked_for(store):
    billing = store.add("The billing service loses its connection", BOILERPLATE)
    shipping = store.add("The shipping service loses its connection", BOILERPLATE)
    assert set(store.find("loses connection")) == {billing, shipping}
    ticket = store.add("Port patch 752376 upstream", WHY)
    store.add("Port patch 752911 upstream", WHY)
    assert store.find("port patch 752376")[0] == ticket


def test_folding_hides_no_memory_about_another_identifier_or_another_rule(store):
    ids = {store.add("Lost link", f"In {name}. {BOILERPLATE}") for name in ("load_all", "saveOne")}
    assert set(store.find("lost link")) == ids
    place = at("cart.py", "line_total")
    ids = {store.add(f"line_total rounds {how}", anchors=place) for how in ("early", "upwards")}
    assert set(store.find("rounds")) == ids


def test_episodes_that_answer_one_trigger_differently_are_paired_and_both_found(store):
    refused = "redis.exceptions.ConnectionError: Error 111 connecting to localhost:{}."
    old = store.add("Redis is down", "Start it with compose.", triggers=[refused.format(6379)])
    new = store.add("Redis is down", "Tests must use fakeredis.", triggers=[refused.format(6380)])
    assert store.pairs() == [("same trigger", old, new)]
    assert set(store.find("redis is down")) == {old, new}
    store.workspace.duplicates.mark_distinct(new, old)
    assert store.pairs() == []


def test_the_same_advice_for_two_places_is_no_contradiction(store):
    for file in ("a.py", "b.py"):
        store.add("Lost link", BOILERPLATE, anchors=at(file), triggers=["PoolClosed: pool is shut"])
    assert store.pairs() == []
