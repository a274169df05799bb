"""Search in languages other than English."""

import pytest

from bench.retrieval import in_other_languages


@pytest.mark.parametrize("is_mixed", [False, True])
def test_another_form_of_a_word_is_found_and_shared_grammar_is_not(store, is_mixed):
    faults = []
    cases = in_other_languages()
    if is_mixed:
        for case in cases:
            store.add(case.title, id=f"mem-{case.language}")
    for case in cases:
        memory_id = f"mem-{case.language}"
        if not is_mixed:
            store.add(case.title, "See the ticket for the details.", id=memory_id)
        faults += [query for query in case.on_topic if memory_id not in store.find(query)]
        faults += [case.off_topic] * bool(store.find(case.off_topic))
        faults += [f"filter {case.language}"] * (memory_id not in store.filter(case.title))
        if not is_mixed:
            (store.repo.path / store.path(memory_id)).unlink()
    assert faults == []


def test_a_prompt_names_no_memory_for_shared_grammar_either(store):
    cases = in_other_languages()
    for case in cases:
        store.add(case.title, id=f"mem-{case.language}")

    def named(prompt):
        return [firing.memory.id for firing in store.workspace.preview("prompt", prompt).fired]

    assert [case.language for case in cases if named(case.off_topic)] == []
    assert named("Warum wird die Buchung nicht wiederholt?") == ["mem-de"]


def test_a_title_of_bare_words_is_found_though_it_tells_no_language(store):
    wanted = {
        "fattura": store.add("Fatture elettroniche"),
        "Buchungen": store.add("Buchung stornieren"),
        "journal": store.add("Journaux applicatifs"),
        "maksu": store.add("Maksut viivästyvät"),
    }
    assert {query: store.find(query) for query in wanted} == {q: [m] for q, m in wanted.items()}


def test_every_form_is_listed_with_the_typed_one_first_and_the_filter_agrees(store):
    plural, singular = store.add("Le fatture sono in euro"), store.add("La fattura ha un bollo")
    assert store.find("fattura") == [singular, plural]
    assert store.filter("fatture") == {singular, plural}


def test_a_noun_that_a_stop_list_holds_still_counts(store):
    lifetime, _ = store.add("Время жизни токена: час"), store.add("Формат токена")
    assert store.find("время жизни") == [lifetime]
    assert store.find("время жизни токена")[0] == lifetime


def test_a_word_that_is_also_english_grammar_does_not_hide_other_forms(store):
    wanted = store.add("Die Buchung wird nicht wiederholt")
    assert store.find("Buchungen in") == store.find("what about Buchungen?") == [wanted]
    assert store.find("Warum wird das nicht?") == []


def test_english_words_are_not_stemmed_or_dropped_as_another_languages(store):
    store.add("Dates are in UTC", "Paste them as they are.")
    binaries, workers = store.add("Scripts go in bin"), store.add("Workers die on deploy")
    store.add("Workers are forked")
    pipeline = store.add("CI pins the Go toolchain")
    assert store.find("ci go")[0] == pipeline
    assert store.find("data") == store.find("pasta") == []
    assert store.find("bin folder") == [binaries]
    assert store.find("workers die")[0] == workers


def test_shared_grammar_makes_no_near_copies(store):
    store.add("Die Zahlung wird nicht mehr wiederholt", "Das ist so, weil es der Bank nicht passt.")
    store.add("Die Schrift wird nicht mehr geladen", "Das ist so, weil es der App nicht hilft.")
    assert store.pairs() == []


def test_c_and_its_namesakes_are_three_words(store):
    ids = {name: store.add(f"Build the {name} client statically") for name in ("C", "C++", "C#")}
    for name, memory_id in ids.items():
        found = store.find(f"{name} client")
        assert (found[0], len(found)) == (memory_id, 3)
    assert store.find("c++17") == [ids["C++"]]
    assert store.filter("C# client") == {ids["C#"]}
