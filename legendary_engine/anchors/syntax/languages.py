"""The table of languages. Adding one takes an entry here and a file in tests/fixtures/languages."""

from legendary_engine.base.standins import Record


class Language(Record):
    name: str
    suffixes: str
    definitions: dict[str, str]
    """Node types that define a symbol, each with the kind of thing that it defines."""
    grammar: str = ""
    """`module.function` of the wheel, if not `tree_sitter_<name>.language`."""
    dialect: str = ""
    """`module.NAME` in `dialects`, where a language needs more than this table can say."""
    literals: str = ""
    """Node types that are taken whole, white space and all."""
    wrappers: str = ""
    """Node types that belong to the definition inside them, such as `export`."""
    prefixes: str = ""
    """Node types that belong to the definition after them, such as attributes."""
    blocks: str = ""
    """Node types whose extent is given by indentation."""
    directives: tuple[str, ...] = ()
    """How the comments begin that change what is built or run."""
    overloads: bool = False
    """Whether functions that share a name are separate things."""
    aliases: bool = False
    """Whether a function that has left often leaves its name behind, as in `old = new`."""
    closures: str = ""
    """Node types that hide what they define, though they have no name."""
    local_marks: tuple[tuple[bytes, ...], ...] = ()
    """A statement in a function defines nothing unless it holds one of each group. For speed."""
    conditions: str = ""
    """Node types whose heading decides whether the definitions inside exist, or whose they are."""
    enclosures: str = ""
    """More of them, for which their first child stands. Loops and calls need no entry."""
    has_preprocessor: bool = False
    is_program: bool = True
    """False for data and prose. A program needs an entry in `lexicons` too."""
    sequences: str = ""
    """Node types whose items are named by their position."""
    overflow: bytes = b""
    """Matches source that would overrun the state of the grammar's scanner and crash Python."""


def _kinds(**node_types: str) -> dict[str, str]:
    return {name: kind.rstrip("_") for kind, names in node_types.items() for name in names.split()}


_JAVASCRIPT = Language(
    "javascript",
    ".js .jsx .mjs .cjs",
    _kinds(
        function="function_declaration generator_function_declaration function_signature"
        " method_definition method_signature abstract_method_signature pair export_statement",
        class_="class_declaration abstract_class_declaration",
        variable="variable_declarator field_definition public_field_definition"
        " assignment_expression property_signature enum_body",
        interface="interface_declaration",
        type="type_alias_declaration",
        enum="enum_declaration",
        module="internal_module module",
    ),
    dialect="javascript.JAVASCRIPT",
    conditions="if_statement else_clause switch_statement switch_case switch_default try_statement"
    " catch_clause ternary_expression binary_expression",
    enclosures="class_static_block",
    literals="regex template_literal_type",
    wrappers="export_statement lexical_declaration variable_declaration ambient_declaration"
    " expression_statement",
    prefixes="decorator",
    directives=("/// <reference", "/** @jsx", "/* @jsx", "// @jsx", "/* webpack", "/* @vite-"),
    closures="arrow_function function_expression generator_function object statement_block",
)
_C = Language(
    "c",
    ".c",
    _kinds(
        function="function_definition preproc_function_def",
        class_="struct_specifier union_specifier class_specifier",
        variable="declaration field_declaration preproc_def enumerator",
        type="type_definition alias_declaration concept_definition",
        enum="enum_specifier",
    ),
    dialect="c.C",
    enclosures="union_specifier",
    has_preprocessor=True,
    wrappers="template_declaration linkage_specification",
    closures="compound_statement",
)

LANGUAGES = (
    Language(
        "python",
        ".py .pyi .pyw",
        _kinds(
            function="function_definition",
            class_="class_definition",
            variable="assignment augmented_assignment",
            type="type_alias_statement",
        ),
        dialect="python.PYTHON",
        conditions="if_statement elif_clause else_clause try_statement except_clause"
        " match_statement case_clause for_statement while_statement with_statement",
        wrappers="decorated_definition expression_statement",
        aliases=True,
        local_marks=((b"def", b"class", b"type"),),
    ),
    _JAVASCRIPT,
    _JAVASCRIPT.replace(
        name="typescript",
        suffixes=".ts .mts .cts",
        grammar="tree_sitter_typescript.language_typescript",
        dialect="typescript.TYPESCRIPT",
    ),
    _JAVASCRIPT.replace(
        name="tsx",
        suffixes=".tsx",
        grammar="tree_sitter_typescript.language_tsx",
        dialect="typescript.TYPESCRIPT",
    ),
    Language(
        "go",
        ".go",
        _kinds(
            function="function_declaration method_declaration method_elem",
            variable="const_spec var_spec",
            field="field_declaration",
            type="type_spec type_alias",
        ),
        dialect="go.GO",
        local_marks=((b"type", b"struct", b"interface"),),
        literals="interpreted_string_literal raw_string_literal rune_literal",
        directives=("//go:", "// +build", "//export "),
    ),
    Language(
        "rust",
        ".rs",
        _kinds(
            function="function_item function_signature_item macro_definition",
            class_="struct_item union_item",
            variable="const_item static_item",
            field="field_declaration enum_variant",
            interface="trait_item",
            type="type_item associated_type",
            enum="enum_item",
            module="mod_item",
            impl="impl_item",
        ),
        dialect="rust.RUST",
        conditions="impl_item",
        enclosures="foreign_mod_item",
        literals="string_literal raw_string_literal char_literal",
        prefixes="attribute_item",
        overloads=True,
    ),
    Language(
        "java",
        ".java",
        _kinds(
            function="method_declaration constructor_declaration compact_constructor_declaration"
            " annotation_type_element_declaration",
            class_="class_declaration record_declaration",
            variable="field_declaration constant_declaration enum_constant",
            interface="interface_declaration annotation_type_declaration",
            enum="enum_declaration",
        ),
        dialect="other_languages.JAVA",
        conditions="object_creation_expression",
        literals="string_literal character_literal",
        overloads=True,
        closures="object_creation_expression",
        local_marks=((b"{",), (b"new", b"class", b"record", b"enum", b"interface")),
    ),
    Language(
        "kotlin",
        ".kt .kts",
        _kinds(
            function="function_declaration secondary_constructor primary_constructor",
            class_="class_declaration object_declaration companion_object",
            variable="property_declaration enum_entry",
            type="type_alias",
        ),
        dialect="kotlin.KOTLIN",
        conditions="object_literal if_expression",
        enclosures="companion_object anonymous_initializer",
        literals="string_literal multiline_string_literal character_literal",
        overloads=True,
        closures="lambda_literal anonymous_initializer object_literal",
    ),
    _C,
    _C.replace(name="cpp", suffixes=".cpp .cc .cxx .c++ .h .hpp .hh .hxx .ipp", overloads=True),
    Language(
        "c_sharp",
        ".cs",
        _kinds(
            function="method_declaration constructor_declaration destructor_declaration"
            " local_function_statement operator_declaration indexer_declaration"
            " conversion_operator_declaration",
            class_="class_declaration struct_declaration record_declaration",
            variable="field_declaration event_field_declaration property_declaration"
            " event_declaration enum_member_declaration",
            interface="interface_declaration",
            type="delegate_declaration",
            enum="enum_declaration",
        ),
        dialect="c_sharp.C_SHARP",
        has_preprocessor=True,
        directives=("#else", "#elif"),
        literals="string_literal verbatim_string_literal raw_string_literal character_literal"
        " interpolated_string_expression",
        overloads=True,
    ),
    Language(
        "ruby",
        ".rb .rake .gemspec",
        _kinds(
            function="method singleton_method call",
            class_="class",
            variable="assignment operator_assignment",
            module="module",
        ),
        dialect="other_languages.RUBY",
        conditions="if unless elsif else case when begin rescue if_modifier unless_modifier"
        " singleton_class",
        enclosures="binary conditional lambda begin_block end_block",
        literals="string character subshell regex delimited_symbol string_array symbol_array"
        " heredoc_body",
        directives=("# frozen_string_literal:", "# encoding:", "# coding:"),
        overflow=rb"""<<[~-]?(?:\w{250}|["'`][^"'`\n]{250})""",
    ),
    Language(
        "php",
        ".php",
        _kinds(
            function="function_definition method_declaration",
            class_="class_declaration trait_declaration",
            variable="const_declaration property_declaration enum_case",
            interface="interface_declaration",
            enum="enum_declaration",
        ),
        grammar="tree_sitter_php.language_php",
        dialect="other_languages.PHP",
        conditions="if_statement else_if_clause else_clause switch_statement case_statement"
        " anonymous_class",
        literals="string encapsed_string heredoc nowdoc shell_command_expression"
        " text_interpolation",
        enclosures="anonymous_function",
        closures="anonymous_class",
    ),
    Language(
        "swift",
        ".swift",
        _kinds(
            function="function_declaration protocol_function_declaration init_declaration"
            " deinit_declaration subscript_declaration",
            class_="class_declaration",
            variable="property_declaration protocol_property_declaration enum_entry",
            interface="protocol_declaration",
            type="typealias_declaration associatedtype_declaration",
        ),
        dialect="other_languages.SWIFT",
        conditions="class_declaration",
        has_preprocessor=True,
        literals="line_string_literal multi_line_string_literal raw_string_literal regex_literal",
        directives=("// swift-tools-version",),
        overloads=True,
        closures="lambda_literal",
    ),
    Language(
        "scala",
        ".scala .sc",
        _kinds(
            function="function_definition function_declaration",
            class_="class_definition object_definition",
            variable="val_definition var_definition val_declaration var_declaration"
            " given_definition simple_enum_case full_enum_case",
            interface="trait_definition",
            type="type_definition",
            enum="enum_definition",
        ),
        dialect="other_languages.SCALA",
        conditions="given_definition instance_expression",
        literals="string interpolated_string_expression character_literal",
        blocks="indented_block indented_cases template_body with_template_body enum_body"
        " extension_definition colon_argument case_clause",
        directives=("//> using",),
        overloads=True,
        closures="block",
    ),
    Language(
        "bash",
        ".sh .bash",
        _kinds(function="function_definition", variable="variable_assignment"),
        dialect="other_languages.SHELL",
        conditions="if_statement elif_clause else_clause case_statement case_item list",
        enclosures="subshell command_substitution process_substitution",
        literals="string raw_string ansi_c_string translated_string heredoc_redirect expansion"
        " concatenation",
        wrappers="declaration_command",
        closures="command",
    ),
    Language(
        "yaml",
        ".yaml .yml",
        _kinds(key="block_mapping_pair flow_pair"),
        dialect="data_files.YAML",
        is_program=False,
        blocks="block_mapping block_sequence",
        directives=("#cloud-config",),
        sequences="block_sequence flow_sequence",
        overflow=rb"(?:\A|[\r\n])(?:[ \t]|[-?:](?=\s)){120}",
    ),
    Language(
        "json",
        ".json .jsonc",
        _kinds(key="pair"),
        dialect="data_files.JSON",
        is_program=False,
        literals="string",
        sequences="array",
    ),
    Language(
        "toml",
        ".toml",
        _kinds(key="pair table table_array_element"),
        dialect="data_files.TOML",
        is_program=False,
        enclosures="table_array_element",
        literals="quoted_key",
        sequences="array",
    ),
    Language(
        "markdown",
        ".md .markdown",
        {},
        dialect="markdown.MARKDOWN",
        is_program=False,
        blocks="list_item block_quote",
        overflow=rb"(?:\A|[\r\n])(?:[ >]|[-+*](?=\s)|\d{1,9}[.)](?=\s)|\t){200}",
    ),
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
_BY_INTERPRETER = {"python": ".py", "node": ".js", "ruby": ".rb", "sh": ".sh", "bash": ".sh"}


def language_of(file: str, data: bytes = b"") -> Language | None:
    """By the file's suffix, or by the shebang of a script that has none."""
    name = file.rpartition("/")[2]
    if "." in name:
        return _BY_SUFFIX.get(name[name.rindex(".") :].lower())
    if data.startswith(b"#!"):
        for word in data[:200].partition(b"\n")[0].decode("latin-1").split():
            if suffix := _BY_INTERPRETER.get(word.rpartition("/")[2].rstrip("0123456789.")):
                return _BY_SUFFIX.get(suffix)
    return None
