"""Says what the grammars' node types are to bearing, in all languages at once.

A type that is missing here stays part of the statement around it, which errs towards `direct`.
"""

from legendary_engine.base.word_sets import word_set

HOLD_STATEMENTS = word_set("""
    module program source_file translation_unit compilation_unit document section
    block statement_block compound_statement statement_list statements colon_block indented_block
    constructor_body body_statement block_body then begin ensure else do_group lambda_literal
    class_body interface_body enum_body enum_class_body enum_body_declarations protocol_body
    template_body declaration_list field_declaration_list enumerator_list enum_variant_list
    enum_member_declaration_list enum_declaration_list accessor_list object_type
    block_mapping block_sequence list_item pipe_table
""")
"""Each of their children is a statement."""

HOLD_STATEMENTS_IN = {
    "bash": word_set("if_statement elif_clause else_clause case_item"),
    "markdown": word_set("list"),
    "json": word_set("object"),
    "toml": word_set("table table_array_element"),
}
"""The same, for names that mean something else in another grammar."""

CASES = word_set("""
    case_clause switch_case switch_default expression_case default_case type_case communication_case
    match_arm switch_block_statement_group switch_rule when_entry case_statement default_statement
    switch_section switch_expression_arm when in_clause match_conditional_expression
    match_default_expression switch_entry case_item
""")
"""The branches of a switch or a match."""

FALL_THROUGH = word_set("""
    switch_case switch_default case_statement default_statement switch_block_statement_group
    switch_section
""")
"""The cases that run on into the next, unless they end with a jump."""

PARAMETERS = word_set("""
    parameters formal_parameters parameter_list function_value_parameters method_parameters
    class_parameters
""")

LISTS = word_set("""
    argument_list arguments value_arguments literal_value object dictionary hash list array set
    array_expression array_initializer array_literal dictionary_literal array_creation_expression
    initializer_list initializer_expression field_initializer_list flow_mapping flow_sequence
""")
"""In a long one of these, each item stands for itself."""

DECORATORS = word_set("decorator annotation marker_annotation attribute_list attribute_item")

FUNCTIONS = word_set("""
    function_definition function_declaration function_item function_expression method_definition
    method_declaration constructor_declaration method singleton_method local_function_statement
    generator_function generator_function_declaration arrow_function func_literal lambda
    lambda_expression closure_expression anonymous_function anonymous_method_expression
""")
"""A `return` in one of these leaves only that."""

NAME_A_CLOSURE = word_set("variable_declarator field_definition public_field_definition")

TYPE_ANNOTATIONS = {
    "python": word_set("type"),
    "typescript": word_set("type_annotation type_arguments type_parameters"),
    "tsx": word_set("type_annotation type_arguments type_parameters"),
}
"""These do not change what the code does."""

LOCAL_DECLARATIONS = word_set("""
    local_variable_declaration enhanced_for_statement resource variable_declaration
    foreach_statement let_declaration declaration for_range_loop var_spec val_definition
""")
NUMBER_TYPES = word_set("""
    primitive_type sized_type_specifier integral_type floating_point_type predefined_type
""")
"""A variable's type seldom matters, but a number's may change how it rounds or overflows."""

PARTS_OF_A_STATEMENT = word_set("""
    elif_clause else_clause else elsif rescue ensure then statement_list statements body_statement
    block_body atx_heading
""")
"""These continue their statement, even where they stand among the statements of its body."""
