import pytest

from legendary_engine.anchors.binding import Binder
from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor

LABELS = """
    class Client:
        def create(self): ...
        def close(self): ...
        def load(self): ...

    class Pool:
        def close(self): ...

    def load(): ...
"""


@pytest.fixture
def bind(repo):
    repo.write("ship/labels.py", LABELS)
    repo.write("notes.txt", "one\n\nthree\n")
    binder = Binder(repo.layout)
    return lambda text: binder.bind(parse_anchor(text))


def test_a_symbol_is_bound_with_its_text_lines_and_hashes(bind):
    excerpt = bind("ship/labels.py::Pool")
    assert excerpt.text == "class Pool:\n    def close(self): ..."
    assert (excerpt.first_line, excerpt.anchor.lines, excerpt.anchor.commit) == (6, (6, 7), None)
    assert excerpt.anchor.content_hash.startswith("sha256:")
    assert excerpt.anchor.fingerprint.startswith("fp2:")


def test_exact_scope_wins_and_a_unique_short_name_is_completed(bind):
    """V6"""
    assert bind("ship/labels.py::load").anchor.lines == (9, 9)
    assert bind("ship/labels.py::create").anchor.symbol == "Client.create"
    assert bind("ship/labels.py::close:7").anchor.symbol == "Pool.close"


@pytest.mark.parametrize(
    ("file", "source", "typed", "symbol"),
    [
        ("a.go", "func (c *Cart) Add() {}", "(*Cart).Add", "Cart.Add"),
        ("a.rs", "impl Cart { fn add() {} }", "Cart::add", "Cart.add"),
        ("a.rs", "impl Cart { fn add() {} }", "Cart", "impl Cart"),
        ("a.rb", "class Cart\n def add; end\nend", "Cart#add", "Cart.add"),
        ("a.php", "<?php class Cart { public $size; }", "Cart::$size", "Cart.$size"),
        ("a.cpp", "namespace shop { void add() {} }", "shop::add", "add"),
        ("A.java", "package a.b;\nclass A { void f() {} }", "a.b.A.f", "A.f"),
        ("a.json", '{"editor.tabSize": 2}', "editor.tabSize", '"editor.tabSize"'),
        ("a.md", "# A\n## Since v1.2\n", "Since v1.2", 'A."Since v1.2"'),
        ("a.md", "# A\n## Install\n", "## Install", "A.Install"),
        ("a.yaml", "steps:\n- run: a", "steps[0].run", "steps.0.run"),
        ("tool", "#!/usr/bin/env python3\ndef main(): ...", "main()", "main"),
    ],
)
def test_a_symbol_may_be_spelled_as_its_language_does(repo, bind, file, source, typed, symbol):
    repo.write(file, source)
    assert bind(f"{file}::{typed}").anchor.symbol == symbol


def test_paths_are_saved_relative_with_forward_slashes(repo, bind):
    """M14"""
    spellings = ("./ship/labels.py", "ship\\labels.py", "ship/../ship//labels.py")
    for typed in (*spellings, repo.path / "ship/labels.py"):
        assert bind(str(typed)).anchor.file == "ship/labels.py"


def test_a_whole_file_anchor_has_no_lines(bind):
    """V7"""
    assert bind("notes.txt").anchor.lines is None


def test_a_folder_or_a_glob_has_no_hashes(bind):
    """N4"""
    assert bind("ship").anchor == Anchor("ship/")
    assert (bind("**/*.py").anchor, bind("**/*.py").text) == (Anchor("**/*.py"), "")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("ship/lables.py", "does not exist; did you mean ship/labels.py"),
        ("labels.py", "does not exist; did you mean ship/labels.py"),
        ("ship/*.go", "matches no file"),
        ("ship/labels.py::Client.craete", "did you mean Client.create"),
        ("ship/labels.py::Other.load", "did you mean Client.load or load"),
        ("ship/labels.py::zzz", "it defines Client, Client.create"),
        ("ship/labels.py::close", "ambiguous.*::Client.close or .*::Pool.close"),
        pytest.param("notes.txt:900-950", "has 3 lines.*try notes.txt:1-3", id="N9"),
        ("notes.txt:2", "is blank"),
        ("notes.txt::one", "no known language.*anchor lines"),
        ("ship::Client", "not one file"),
        (".git/config", "outside the work tree"),
    ],
)
def test_a_bad_place_is_refused_with_the_nearest_choice(bind, typed, advice):
    """N9"""
    with pytest.raises(Refused, match=advice):
        bind(typed)


def test_a_path_or_link_that_leads_outside_is_refused(repo, bind):
    """D7"""
    outside = repo.path.parent / "outside.py"
    outside.write_text("x = 1\n")
    (repo.path / "link.py").symlink_to(outside)
    for typed in ("../outside.py", "link.py", str(outside), "../*.py"):
        with pytest.raises(Refused, match="outside the work tree"):
            bind(typed)


def test_an_overload_is_picked_by_its_lines(repo, bind):
    repo.write("A.java", "class A {\n int f;\n void f(int a) {}\n void f(long a) {}\n}")
    with pytest.raises(Refused, match=r"A.java::A.f:3-3 or A.java::A.f:4-4"):
        bind("A.java::A.f")
    assert bind("A.java::A.f:4").text == " void f(long a) {}"


def test_a_file_is_parsed_again_only_when_it_has_changed(repo, bind, parses):
    before = bind("ship/labels.py::Pool")
    bind("ship/labels.py:1-2")
    assert len(parses) == 1
    repo.edit("ship/labels.py", "Pool:", "Pool(Base):")
    assert bind("ship/labels.py::Pool").anchor.fingerprint != before.anchor.fingerprint


@pytest.mark.parametrize("typed", ["IList.Clear", "Cart.IList.Clear", "IList<Item>.Clear()"])
def test_an_explicit_implementation_is_found_by_its_interface(repo, bind, typed):
    explicit = " void IList<Item>.Clear() { Clear(); }"
    repo.write("Cart.cs", f"class Cart {{\n void Clear() {{ ISet.Clear(); }}\n{explicit}\n}}")
    assert bind(f"Cart.cs::{typed}").text == explicit
    with pytest.raises(Refused, match=r"does not define ISet\.Clear"):
        bind("Cart.cs::ISet.Clear")
