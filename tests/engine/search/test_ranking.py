import pytest

from legendary_engine.model.memory import Anchor, NewMemory

TRACEBACK = """Traceback (most recent call last):
  File "/home/ci/project/manage.py", line 22, in <module>
    execute_from_command_line(sys.argv)
  File "/usr/lib/python3.12/site-packages/django/core/handlers/base.py", line 197, in _get_response
    response = wrapped_callback(request, *callback_args, **callback_kwargs)
\x1b[31msqlite3.OperationalError\x1b[0m: database is locked
"""


@pytest.fixture
def deadlock(store):
    return store.add(
        "The nightly job deadlocked",
        "Two writers were running in opposite order.",
        id="mem-5c1e09ab",
        anchors=[{"file": "jobs/outbox_relay.py", "symbol": "SyncWorker.flushHTTPQueue"}],
        tags=["concurrency"],
        triggers=["sqlite3.OperationalError: database is locked"],
    )


@pytest.mark.parametrize("others", [0, 4])
def test_finds_by_symbol_file_trigger_tag_id_stem_and_prefix(store, deadlock, others):
    """M15"""
    for word in ["Tabs", "Invoices", "Thumbnails", "Webhooks"][:others]:
        store.add(f"{word} stay as they are")
    queries = [
        *("deadlock", "deadlocks", "DEADL", "runn", "nightl deadl", "concurrency"),
        *("SyncWorker", "syncworker", "sync_worker", "sync worker", "flush_http_queue"),
        *("outbox_relay.py", "jobs/outbox_relay.py", "relay", "database is locked"),
        *("OperationalError", "mem-5c1e09ab", "5c1e09ab", "mem-5c1e", TRACEBACK),
        "does anyone know why we sometimes see a deadlock at startup?",
        "why does SyncWorker stall when Kafka rebalances partitions across brokers overnight?",
    ]
    assert [query for query in queries if store.find(query) != [deadlock]] == []


def test_rules_are_searched_and_different_ones_make_no_near_copies(store):
    words = ("This one is slow", "Ask before you use it on a laptop.")
    recording = store.add(*words, commands=["task test:record"])
    logging = store.add(*words, avoid=["console.log("])
    assert (store.find("test:record"), store.find("console.log")) == ([recording], [logging])
    assert store.pairs() == []


def test_finds_chinese_japanese_korean_and_thai(store):
    """U8"""
    wanted = {
        store.add("用户身份验证失败时不要重试"): [
            "用户身份",
            "用户",
            "验",
            "为什么验证失败不能重试?",
        ],
        store.add("サンドボックス修正テスト"): [
            "サンドボックス",
            "サンド",
            "ｻﾝﾄﾞﾎﾞｯｸｽ",
            "修正について",
        ],
        store.add("결제는 재시도하지 않는다"): ["결제", "결제를 재시도"],
        store.add("ห้ามลบฐานข้อมูล"): ["ฐานข้อมูล"],
        store.add("Redis缓存要先预热"): ["redis", "缓存"],
        store.add("भुगतान दोबारा न करें"): ["भुगतान"],
    }
    for memory_id, queries in wanted.items():
        assert [query for query in queries if store.find(query) != [memory_id]] == []
    assert store.find("今天天气怎么样") == []


def test_folds_accents_and_case(store):
    memory_id = store.add("Café Straße in Łódź", "Ошибка")
    for query in ["cafe", "CAFÉ", "cafe\u0301", "strasse", "lodz", "ОШИБКА"]:
        assert store.find(query) == [memory_id]


def test_a_lone_stop_word_may_name_a_symbol(store):
    memory_id = store.add("Misses are silent", anchors=[{"file": "a.py", "symbol": "Cache.get"}])
    assert store.find("get") == [memory_id]


def test_the_title_counts_for_more_than_the_body(store):
    in_title = store.add("Retries are capped", "Three is plenty for the gateway.")
    in_body = store.add("Uploads stream to disk", "No retries happen here.")
    assert store.find("retry") == [in_title, in_body]


def test_the_typed_word_outranks_any_number_of_longer_ones(store):
    for number in range(70):
        store.add(f"Logistics{'abc'[number % 3]}", anchors=[{"file": f"{number}.py"}])
    exact = store.add("Each log rotates at midnight, and old ones go after a week", "Disks fill.")
    assert store.find("log")[0] == exact


def test_a_question_that_shares_only_a_stray_word_gets_nothing(store, deadlock):
    store.add("Amounts go out as strings", "The best way to keep the order of the digits.")
    for question in [
        "what is the best way to order a birthday cake for the office?",
        "kubernetes ingress certificates",
        "how do we do this?",
    ]:
        assert store.find(question) == []
    assert len(store.find("why do we send amounts as strings?")) == 1


def test_with_no_answer_three_titles_are_named_and_prose_is_nearer_than_an_identifier(store):
    store.add("Never call _check_callback twice")
    store.add("Callback docs are generated", status="deprecated")
    topics = [store.add(f"{name} webhooks", f"Mind the {name} callback.") for name in "xyz"]
    found = store.workspace.find("genuine callbacks from the bank get rejected?")
    assert (found.hits, {checked.memory.id for checked in found.near}) == ((), set(topics))
    assert store.workspace.find("webhooks").near == store.workspace.find("kubernetes").near == ()


def test_a_traceback_of_an_unknown_failure_gets_nothing(store, deadlock):
    other = TRACEBACK.rpartition("\x1b[31m")[0] + "ZeroDivisionError: division by zero"
    assert store.find(other) == []


@pytest.mark.parametrize("place", ["web/views.py", "web/", "web/*.py"])
def test_focus_lifts_a_memory_from_behind_many_better_ones(store, place):
    for number in range(70):
        store.add("Timeouts are short", anchors=[{"file": f"lib/{number}.py"}])
    focused = store.add("Keep timeouts short for the browser's sake", anchors=[{"file": place}])
    store.repo.write("web/views.py", "")
    assert store.find("timeout", focus=["web/views.py"])[0] == focused


def test_changed_code_lowers_a_score_and_the_parts_add_up(store):
    ids = {}
    for name in "abc":
        store.repo.write(f"{name}.py", "def run():\n    return 1\n")
        request = NewMemory(
            "decision", "Timeouts are short", anchors=(Anchor(f"{name}.py", "run"),)
        )
        ids[name] = store.workspace.remember(request).memory.id
    store.repo.write("a.py", "x = 1\n")
    store.repo.edit("b.py", "1", "2")
    hits = store.workspace.search("timeouts")
    assert [hit.checked.verdict for hit in hits] == ["fresh", "stale", "orphaned"]
    assert ["staleness" in hit.parts for hit in hits] == [False, True, True]
    assert [hit.score for hit in hits] == [pytest.approx(sum(h.parts.values())) for h in hits]
    assert store.find("timeouts", k=1) == [ids["c"]]


def test_a_change_elsewhere_costs_less_than_one_to_what_a_memory_is_about(store):
    for name in "ab":
        store.repo.write(f"{name}.py", "def run():\n    log(1)\n    wait(timeout=5)\n")
        store.repo.remember("`wait` has a timeout of 5", f"{name}.py::run")
    store.repo.edit("a.py", "5", "9")
    store.repo.edit("b.py", "1", "2")
    hits = store.workspace.search("timeout")
    assert [hit.checked.bearing for hit in hits] == ["elsewhere", "direct"]
    assert -hits[0].parts["staleness"] < 0.1 * hits[0].score


def test_age_lowers_no_score_and_ties_go_by_id(store):
    for memory_id, year in [("mem-b", 2026), ("mem-c", 2019), ("mem-a", 2001)]:
        anchors = [{"file": f"{year}.py"}]
        store.add("Timeouts are short", id=memory_id, created=f"{year}-01-01", anchors=anchors)
    hits = store.workspace.search("timeouts")
    assert [hit.checked.memory.id for hit in hits] == ["mem-a", "mem-b", "mem-c"]
    assert len({hit.parts["title"] for hit in hits}) == 1


def test_a_memory_that_adds_something_passes_one_that_repeats(store):
    for name in "abc":
        store.add(f"Cache cache keys in {name}", "Prefix the cache key.", anchors=[{"file": name}])
    other = store.add("The cache is warmed at boot", anchors=[{"file": "d"}])
    assert store.find("cache")[1] == other


def test_deprecated_and_withheld_memories_are_never_returned(store):
    store.add("Indent with tabs", status="deprecated")
    store.add("Tabs are four wide", superseded_by="mem-1")
    twin = store.add("Tabs in makefiles")
    store.repo.write(store.path("copy"), store.repo.read(store.path(twin)))
    store.repo.write(store.path("broken"), "---\ntitle: [tabs\n")
    assert store.find("tabs") == []


def test_a_text_that_the_disk_no_longer_holds_is_not_returned(store, monkeypatch):
    memory_id = store.add("Indent with tabs")
    assert store.find("indent") == [memory_id]
    store.repo.edit(store.path(memory_id), "tabs", "spaces")
    refresh = store.workspace.catalogue.refresh
    # As in a large store, where only a thorough refresh notices an edit in place.
    monkeypatch.setattr(
        store.workspace.catalogue,
        "refresh",
        lambda *_, thorough=False: thorough and refresh(thorough=True),
    )
    [hit] = store.workspace.search("indent")
    assert hit.checked.memory.title == "Indent with spaces"


def test_syntax_is_plain_text(store, deadlock):
    for junk in [
        '"',
        "'",
        "*",
        "^",
        "(",
        "{title}:",
        "NEAR(",
        "AND",
        "NOT",
        "-",
        "_",
        "\0",
        "\udc80",
    ]:
        assert store.find(f"{junk} deadlock {junk}") == [deadlock], junk
        assert store.find(junk) == [], junk
    assert store.find("") == store.find("  \n") == []


def test_a_huge_query_and_a_huge_k_are_answered(store, deadlock):
    noise = " ".join(f"w{number}q" for number in range(8_000))
    assert store.find(f"{noise}\n{TRACEBACK}\n{noise}") == [deadlock]
    assert (
        store.find("x" * 100_000) == store.find("a_b-" * 25_000) == store.find("锁" * 50_000) == []
    )
    assert store.find("deadlock", k=10**30) == [deadlock]


def test_forms_of_a_word_that_ends_in_y_find_each_other(store):
    wanted = store.add("Migrate before deploying", "The image is dried of caches first.")
    assert [store.find(query) for query in ("deployment?", "dry?")] == [[wanted]] * 2
