"""Groups a parsed file's declarations into definitions, and tells namesakes apart."""

import re
from functools import cached_property

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.definitions import (
    ALL,
    PART,
    Declaration,
    Definition,
    find_declarations,
)
from legendary_engine.anchors.syntax.dialect import END
from legendary_engine.anchors.syntax.nodes import children_of
from legendary_engine.anchors.syntax.parsed_file import ParsedFile

_MAX_OVERLOADS_PAIRED = 200
_COMPANION = re.compile(
    r"(?:\s*@.*\n)*\s*@(?:\w+\.)*(?:overload|setter|getter|deleter)\b"
    r"|(?:(?:static|public|private|protected|override|abstract) )*[gs]et [#\w]"
)
_COMPANION_NODES = ("function_signature", "method_signature", "augmented_assignment")


class SymbolTable:
    def __init__(self, parsed: ParsedFile) -> None:
        self._parsed = parsed
        self.language = parsed.language
        self._root = parsed.tree.root_node  # a node keeps its children, so each search reuses them
        self._members: dict[Definition, list[Declaration]] = {}
        self._declared: dict[str, list[Declaration]] = {}
        self._named: dict[str, list[Definition]] = {}
        self._parts: dict[str, list[Definition]] = {}
        self._contexts: dict[tuple[Definition, bool, bool], list[str]] = {}

    @cached_property
    def definitions(self) -> list[Definition]:
        found = [definition for symbol in self._by_symbol for definition in self.named(symbol)]
        return sorted(found, key=lambda definition: definition.lines[0])

    def named(self, symbol: str) -> list[Definition]:
        """Finds what a symbol means with no line: each overload, or all its declarations as one."""
        if symbol not in self._named:
            sites = self._declarations(symbol)
            # A definition inside a callback or a macro counts only if none outside has its symbol.
            least = min(map(_depth, sites), default=None)
            visible = self._without_prototypes([site for site in sites if _depth(site) == least])
            groups: dict[str, list[Declaration]] = {}
            is_overloaded = len(visible) > 1 and self.language.overloads
            for site in visible:
                key = self._signature(site) if is_overloaded else ""
                groups.setdefault("field" if site.kind == "field" else key, []).append(site)
            is_shared = len(groups.keys() - {"field"}) > 1
            self._named[symbol] = [
                self._define(group, key * (is_shared and key != "field"))
                for key, group in groups.items()
            ]
        return self._named[symbol]

    def parts(self, symbol: str) -> list[Definition]:
        """Finds what a symbol can mean with a line. Accessors and stubs stay together."""
        if symbol not in self._parts:
            sites = self._declarations(symbol)
            completed = {site.node: site for site in self._without_prototypes(sites)}
            groups: dict[object, list[Declaration]] = {}
            related = {site.owner and site.owner.node for site in sites if self._is_companion(site)}
            for number, site in enumerate(sites):
                owner = site.owner and site.owner.node
                key = (owner, site.hidden) if owner in related else number
                groups.setdefault(key, []).append(completed.get(site.node, site))
            self._parts[symbol] = [
                self._define(group, f"{PART}{number}")
                for number, group in enumerate(groups.values())
            ]
        return self._parts[symbol]

    def together(self, symbol: str) -> Definition | None:
        """Joins every declaration of a symbol, even overloads and those inside callbacks."""
        sites = self._declarations(symbol)
        return self._define(sites, ALL) if sites else None

    def without_stubs(self, symbol: str) -> list[Definition]:
        """Joins the declarations that are no stubs. An early `fp2` anchor may know no others."""
        sites, word = self._declarations(symbol), symbol.rpartition(".")[2]
        spelt = [site for site in sites if word in self._parsed.text_at(site.node.byte_range)]
        is_fewer = 0 < len(spelt) < len(sites)
        return [self._define(self._without_prototypes(spelt), "")] if is_fewer else []

    def generic_variants(self, symbol: str) -> list[Definition]:
        """Finds C#'s `Foo` and `Foo<T>`, which share a name and nothing else."""
        parts = self.parts(symbol) if self.language.name == "c_sharp" else []
        lists = [children_of(self.members(part)[0].node, "type_parameter_list") for part in parts]
        arities = {sum(each.named_child_count for each in found) for found in lists}
        return parts if len(arities) == len(parts) else []

    def members(self, definition: Definition) -> list[Declaration]:
        if definition not in self._members:  # it came from another parse of the same content
            self.named(definition.symbol)
            self.parts(definition.symbol)
            self.together(definition.symbol)
        return self._members[definition]

    def tokens(self, definition: Definition) -> list[str]:
        first, *others = map(self._parsed.tokens, self.members(definition))
        return first + [token for other in others for token in (END, *other)]

    def context(
        self, definition: Definition, *, surroundings: bool = True, enclosures: bool = True
    ) -> list[str]:
        """An `fp2` context lacks the enclosures, and an early one the surroundings too."""
        parsed, key = self._parsed, (definition, surroundings, enclosures)
        if key not in self._contexts:
            contexts = [
                parsed.context(site, enclosures=enclosures)
                + (parsed.surroundings(site) if surroundings else [])
                for site in self.members(definition)
            ]
            joined = [word for words in contexts for word in (*words, END)]
            self._contexts[key] = joined if any(contexts) else []
        return self._contexts[key]

    def placement(self, definition: Definition) -> list[str] | None:
        found = [self._parsed.placement(site) for site in self.members(definition)]
        return None if None in found else [word for words in found for word in words or ()]

    def is_enclosed(self, definition: Definition) -> bool:
        return self.context(definition) != self.context(definition, enclosures=False)

    def is_read_as_text(self, definition: Definition) -> bool:
        return any(map(self._parsed.is_read_as_text, self.members(definition)))

    def signature(self, definition: Definition) -> str:
        """Hashes what would tell a definition from an overload, even if it has none today."""
        return definition.signature or self._signature(self.members(definition)[0])

    @cached_property
    def _by_symbol(self) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = {}
        for site in self._find():
            found.setdefault(site.symbol, []).append(site)
        return found

    def _declarations(self, symbol: str) -> list[Declaration]:
        """Finds the declarations of one symbol, without walking the whole tree if possible."""
        if symbol not in self._declared:
            found = []
            if "_by_symbol" not in vars(self):
                *scope, name = symbol.split(".")
                # A constructor need not spell out its name, and a stub has it in another place.
                is_spelt = name.isidentifier() and name not in scope
                word = (
                    name.encode() if is_spelt and not self._parsed.is_damaged_around(name) else b""
                )
                found = [site for site in self._find(symbol, word) if site.symbol == symbol]
            self._declared[symbol] = found or self._by_symbol.get(symbol, [])
        return self._declared[symbol]

    def _find(self, symbol: str = "", word: bytes = b"") -> list[Declaration]:
        parsed = self._parsed
        file = self._root, parsed.source, parsed.language
        return find_declarations(*file, parsed.dialect, parsed.parse_inside, symbol, word)

    def _define(self, group: list[Declaration], signature: str) -> Definition:
        main = next((site for site in group if site.kind != "variable"), group[0])
        extents = [self._parsed.extent(site) for site in group]
        lines = self._parsed.lines_of((min(extents)[0], max(end for _, end in extents)))
        kind = "function" if main.kind == "prototype" else main.kind
        definition = Definition(main.symbol, main.name, kind, lines, signature)
        self._members[definition] = group
        return definition

    def _without_prototypes(self, namesakes: list[Declaration]) -> list[Declaration]:
        """Drops each prototype that has a body, and gives the body its default arguments."""
        bodies = [site for site in namesakes if site.kind != "prototype"]
        if len(bodies) in (0, len(namesakes)):
            return namesakes
        if not self.language.overloads or len(namesakes) > _MAX_OVERLOADS_PAIRED:
            return bodies
        prototypes = [site for site in namesakes if site.kind == "prototype"]
        kept = [p for p in prototypes if not any(_may_declare(p, body) for body in bodies)]
        for body in bodies:
            defaults = [node for p in prototypes if _may_declare(p, body) for node in p.extra]
            kept.append(body.replace(extra=(*body.extra, *defaults)))
        return sorted(kept, key=lambda site: site.node.start_byte)

    def _is_companion(self, site: Declaration) -> bool:
        start = site.nodes[0].start_byte
        heading = self._parsed.text_at((start, start + 500))
        return site.node.type in _COMPANION_NODES or bool(_COMPANION.match(heading))

    def _signature(self, site: Declaration) -> str:
        heading: list[str] = []
        if site.kind in ("function", "method", "prototype"):
            if site.owner and site.owner.kind == "impl":
                heading += self._parsed.heading(site.owner.node)
            heading += self._parsed.heading(site.node)
        return fingerprints.short_hash(b"".join(map(fingerprints.encode, heading)))


def _depth(site: Declaration) -> tuple[bool, int]:
    return bool(site.macros), site.hidden


def _may_declare(prototype: Declaration, body: Declaration) -> bool:
    in_one_class = prototype.owner is not None and prototype.owner is body.owner
    return prototype.arity == body.arity and not in_one_class
