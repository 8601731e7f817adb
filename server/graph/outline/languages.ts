// For each language, the tree-sitter patterns of what the graph holds.
// A pattern that captures `@name` is a definition, and its other capture names the kind.
// `@scope` is a body with no name, whose variables are local.
// `@call`, `@import` and `@base` capture the name that is referred to.

const SCRIPT = `
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (member_expression property: (_) @name) right: [(arrow_function) (function_expression)]) @function
(variable_declarator name: (identifier) @name) @variable
(arguments [(arrow_function) (function_expression)] @scope)
(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])
(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression function: (import) arguments: (arguments . (string (string_fragment) @import)))
(call_expression function: (identifier) @_loader arguments: (arguments . (string (string_fragment) @import)) (#eq? @_loader "require"))`;

const JSX = `
(jsx_opening_element name: (identifier) @call (#match? @call "^[A-Z]"))
(jsx_self_closing_element name: (identifier) @call (#match? @call "^[A-Z]"))`;

const JAVASCRIPT = `${SCRIPT}${JSX}
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
(class_heritage [(identifier) @base (member_expression property: (_) @base)])`;

const TYPESCRIPT = `${SCRIPT}
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(function_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(import_require_clause source: (string (string_fragment) @import))
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)`;

const PYTHON = `
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(module (expression_statement (assignment left: (identifier) @name) @variable))
(type_alias_statement . (type) @name) @type
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(call function: [(identifier) @call (attribute attribute: (_) @call)])
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)`;

const GO = `
(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @function
(method_elem name: (_) @name) @function
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name type: (struct_type)) @class
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec (identifier) @name) @variable
(var_spec (identifier) @name) @variable
(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))
(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(call_expression function: (index_expression operand: [(identifier) @call (selector_expression field: (_) @call)]))
(type_conversion_expression type: (generic_type type: (_) @call))
(import_spec path: (_) @import)`;

const RUST = `
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @class
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(type_item name: (_) @name) @type
(trait_item name: (_) @name) @interface
(impl_item type: [(type_identifier) (scoped_type_identifier) (generic_type) (primitive_type)] @name) @implementation
(impl_item type: [(reference_type type: (_) @name) (pointer_type type: (_) @name) (dynamic_type trait: (_) @name) (array_type element: (_) @name)]) @implementation
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(call_expression function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call) (generic_function function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])])
(token_tree (identifier) @call . (token_tree . "("))
(macro_invocation macro: (identifier) @call)
(use_declaration argument: (_) @import)
(mod_item name: (_) @import !body)`;

const JAVA = `
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @interface
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(field_declaration declarator: (variable_declarator name: (_) @name)) @variable
(constant_declaration declarator: (variable_declarator name: (_) @name)) @variable
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(method_invocation name: (_) @call)
(method_reference "::" (identifier) @call)
(object_creation_expression type: (_) @call)
(import_declaration (scoped_identifier) @import)`;

const C_SHARP = `
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @interface
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @variable
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @variable
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(invocation_expression function: [(identifier) @call (generic_name) @call (member_access_expression name: (_) @call) (conditional_access_expression (member_binding_expression name: (_) @call))])
(object_creation_expression type: (_) @call)
(using_directive [(qualified_name) (identifier)] @import .)`;

const CPP = `
(function_definition declarator: [
  (function_declarator declarator: (_) @name)
  (_ (function_declarator declarator: (_) @name))
  (_ (_ (function_declarator declarator: (_) @name)))]) @function
(field_declaration declarator: [
  (function_declarator declarator: (field_identifier) @name)
  (_ (function_declarator declarator: (field_identifier) @name))]) @function
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @variable
(class_specifier name: (_) @name body: (_)) @class
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: [
  (type_identifier) @name
  (pointer_declarator (type_identifier) @name)
  (function_declarator (parenthesized_declarator (pointer_declarator (type_identifier) @name)))]) @type
(alias_declaration name: (_) @name) @type
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(call_expression function: [(identifier) @call (field_expression field: (_) @call) (qualified_identifier) @call (template_function name: (_) @call)])
(new_expression type: (_) @call)
(preproc_include path: (_) @import)`;

const RUBY = `
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @class
(module name: (_) @name) @class
(assignment left: (constant) @name) @variable
(superclass (_) @base)
(call method: (identifier) @_mixer arguments: (argument_list [(constant) (scope_resolution)] @base) (#any-of? @_mixer "include" "extend" "prepend"))
(call method: (identifier) @_loader arguments: (argument_list . (string (string_content) @import)) (#any-of? @_loader "require" "require_relative"))
(call method: (identifier) @call)
(call receiver: (constant) @call method: (identifier) @_maker (#eq? @_maker "new"))
(body_statement (identifier) @call)`;

const PHP = `
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @interface
(const_element (name) @name) @variable
(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)
(function_call_expression function: [(name) (qualified_name)] @call)
(member_call_expression name: (name) @call)
(nullsafe_member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression [(name) (qualified_name)] @call)
(namespace_use_clause . [(name) (qualified_name)] @import)
(require_expression (string (string_content) @import))
(require_once_expression (string (string_content) @import))`;

/** By the name of its grammar. C is read with the grammar of C++. */
export const PATTERNS = {
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT + JSX,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
  'c-sharp': C_SHARP,
  cpp: CPP,
  ruby: RUBY,
  php: PHP,
};
