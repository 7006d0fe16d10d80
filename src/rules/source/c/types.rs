//! Just enough about types to tell overloads and methods apart.

use super::declarator::{self, Declarator, Name};
use super::outline::Outline;
use crate::syntax::Node;

/// Bounds the recursion over expressions and aliases.
const MOST_STEPS: usize = 12;
const NUMBERS: [&str; 10] =
    ["int", "long", "short", "unsigned", "signed", "size_t", "char", "bool", "float", "double"];
const HOLDERS: [&str; 10] = [
    "vector",
    "array",
    "deque",
    "list",
    "set",
    "queue",
    "stack",
    "optional",
    "unique_ptr",
    "shared_ptr",
];

/// From the outside in: `vector<char*>` is `["vector", "*", "char"]`. It has no `const` or `&`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type<'a>(Vec<&'a str>);

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Converted,
    Unknown,
    Exact,
}

impl<'a> Type<'a> {
    fn plain(name: &'a str) -> Self {
        Self(vec![name])
    }

    pub fn name(&self) -> &'a str {
        self.0.first().copied().unwrap_or_default()
    }

    /// What `*` or `[]` gives.
    pub fn element(self) -> Option<Self> {
        match self.0.as_slice() {
            ["string"] => Some(Self::plain("char")),
            [_, inner @ ..] if !inner.is_empty() => Some(Self(inner.to_vec())),
            _ => None,
        }
    }

    fn inside(mut self, holder: &'a str) -> Self {
        self.0.insert(0, holder);
        self
    }

    fn is_number(&self) -> bool {
        self.name().split(' ').any(|word| NUMBERS.contains(&word) || word.ends_with("_t"))
    }

    fn is_builtin(&self) -> bool {
        self.is_number() || ["*", "string"].contains(&self.name()) || HOLDERS.contains(&self.name())
    }
}

impl<'a> Outline<'a> {
    pub fn type_of(&self, expression: Node<'a>) -> Option<Type<'a>> {
        self.infer(expression, MOST_STEPS)
    }

    pub fn parameter_type(&self, parameter: Node<'a>) -> Option<Type<'a>> {
        self.declared(parameter, Declarator::all(parameter).first(), MOST_STEPS)
    }

    /// The class whose member `object.member` or `pointer->member` names.
    pub fn receiver(&self, access: Node<'a>) -> Option<&'a str> {
        self.receiver_within(access, MOST_STEPS)
    }

    pub fn fit(&self, argument: Option<&Type<'a>>, parameter: Node<'a>) -> Fit {
        let (Some(given), Some(wanted)) = (argument, self.parameter_type(parameter)) else {
            return Fit::Unknown;
        };
        let converts = match (given.0.as_slice(), wanted.0.as_slice()) {
            (given, wanted) if given == wanted => return Fit::Exact,
            (["*", "char"], ["string"]) | (["*", ..], ["bool"] | ["*", "void"]) => true,
            (["*", "void"], ["*", ..]) => true,
            (["*", derived], ["*", base]) => self.lineage(derived).contains(base),
            _ if given.is_number() && wanted.is_number() => true,
            _ if given.is_builtin() && wanted.is_builtin() => {
                given.is_number() && wanted.name() == "*"
            }
            _ if self.class(wanted.name()).is_some() && given.is_builtin() => {
                let constructors = self.functions_named(wanted.name()).iter();
                constructors.map(|&it| &self.functions[it]).any(|it| !it.parameters.is_empty())
            }
            _ => true,
        };
        if converts { Fit::Converted } else { Fit::No }
    }

    fn receiver_within(&self, access: Node<'a>, steps: usize) -> Option<&'a str> {
        let object = self.infer(access.field("argument")?, steps)?;
        Some(if access.says("->") { object.element()? } else { object }.name())
    }

    fn infer(&self, node: Node<'a>, steps: usize) -> Option<Type<'a>> {
        let (node, steps) = (node.bare(), steps.checked_sub(1)?);
        let of = |role| self.infer(node.field(role)?, steps);
        match node.kind() {
            "number_literal" => Some(number_type(node.text())),
            "char_literal" => Some(Type::plain("char")),
            "true" | "false" => Some(Type::plain("bool")),
            "string_literal" | "concatenated_string" => Some(Type::plain("char").inside("*")),
            "this" => Some(Type::plain(self.path_at(node).last()?).inside("*")),
            "identifier" | "qualified_identifier" => {
                self.of_variable(self.variable(&Name::read(node)?, node)?, steps)
            }
            "field_expression" => {
                let class = self.receiver_within(node, steps)?;
                self.of_variable(self.member(class, node.field("field")?.text())?, steps)
            }
            "subscript_expression" => of("argument")?.element(),
            "pointer_expression" if node.says("*") => of("argument")?.element(),
            "pointer_expression" => Some(of("argument")?.inside("*")),
            "unary_expression" if node.says("!") => Some(Type::plain("bool")),
            "unary_expression" | "update_expression" => of("argument"),
            "binary_expression" => {
                combined(node.field("operator")?.text(), of("left"), of("right"))
            }
            "cast_expression" | "compound_literal_expression" => {
                self.written(node.field("type")?, steps)
            }
            "new_expression" => Some(self.written(node.field("type")?, steps)?.inside("*")),
            "call_expression" => self.returned(node.field("function")?, steps),
            _ => None,
        }
    }

    fn returned(&self, callee: Node<'a>, steps: usize) -> Option<Type<'a>> {
        if callee.is("primitive_type") {
            return self.written(callee, steps);
        }
        let name = Name::read(callee.field("field").unwrap_or(callee))?.last;
        if name == "string" || self.class(name).is_some() {
            return Some(Type::plain(name));
        }
        match (self.functions_named(name), name) {
            ([], "static_cast") => {
                self.written(callee.field("arguments")?.children().next()?, steps)
            }
            ([], "at" | "front" | "back") => {
                self.infer(callee.field("argument")?, steps)?.element()
            }
            ([], "substr" | "to_string") => Some(Type::plain("string")),
            ([], "c_str") => Some(Type::plain("char").inside("*")),
            ([only], _) => {
                let node = self.functions[*only].node;
                self.declared(node, Declarator::all(node).first(), steps)
            }
            _ => None,
        }
    }

    fn of_variable(&self, index: usize, steps: usize) -> Option<Type<'a>> {
        let variable = &self.variables[index];
        if variable.declaration.field("type")?.text() != "auto" {
            return self.declared(variable.declaration, Some(&variable.declarator), steps);
        }
        match variable.declaration.field("right") {
            Some(range) => self.infer(range, steps)?.element(),
            None => self.infer(variable.declarator.value?, steps),
        }
    }

    fn declared(
        &self,
        declaration: Node<'a>,
        declarator: Option<&Declarator<'a>>,
        steps: usize,
    ) -> Option<Type<'a>> {
        let base = self.written(declaration.field("type")?, steps)?;
        let layers = declarator.into_iter().flat_map(|declarator| &declarator.layers);
        let pointers = layers.filter(|&&it| declarator::is_pointer(it) || declarator::is_array(it));
        Some(pointers.fold(base, |inner, _| inner.inside("*")))
    }

    fn written(&self, node: Node<'a>, steps: usize) -> Option<Type<'a>> {
        let steps = steps.checked_sub(1)?;
        match node.kind() {
            "primitive_type" | "sized_type_specifier" => Some(Type::plain(node.text())),
            "type_descriptor" => self.declared(node, Declarator::all(node).first(), steps),
            "qualified_identifier" => self.written(node.field("name")?, steps),
            "struct_specifier" | "class_specifier" | "enum_specifier" | "union_specifier" => {
                Some(Type::plain(Name::read(node.field("name")?)?.last))
            }
            "template_type" => match node.field("name")?.text() {
                holder if HOLDERS.contains(&holder) => {
                    let element = node.field("arguments")?.children().next()?;
                    Some(self.written(element, steps)?.inside(holder))
                }
                other => Some(Type::plain(other)),
            },
            "type_identifier" if is_template_parameter(node) => None,
            "type_identifier" => match self.aliases.get(node.text()) {
                Some(&alias) if self.class(node.text()).is_none() => {
                    let all = Declarator::all(alias);
                    let own = all.iter().find(|it| ["", node.text()].contains(&it.name.last));
                    self.declared(alias, own, steps)
                }
                _ => Some(Type::plain(node.text())),
            },
            _ => None,
        }
    }
}

fn number_type(literal: &str) -> Type<'static> {
    Type::plain(
        match (literal.contains('.'), literal.ends_with(['f', 'F']), literal.ends_with(['l', 'L']))
        {
            (true, true, _) => "float",
            (true, ..) => "double",
            (false, _, true) => "long",
            (false, ..) => "int",
        },
    )
}

fn combined<'a>(
    operator: &str,
    left: Option<Type<'a>>,
    right: Option<Type<'a>>,
) -> Option<Type<'a>> {
    if ["==", "!=", "<", "<=", ">", ">=", "&&", "||"].contains(&operator) {
        return Some(Type::plain("bool"));
    }
    let (left, right) = (left?, right?);
    match (left.name(), right.name()) {
        ("char" | "bool" | "short" | "int", "char" | "bool" | "short" | "int") => {
            Some(Type::plain("int"))
        }
        ("*", "*") => None,
        (_, "string" | "double") | ("int", _) => Some(right),
        _ => left.is_builtin().then_some(left),
    }
}

fn is_template_parameter(name: Node) -> bool {
    let templates = name.ancestors().filter(|outer| outer.is("template_declaration"));
    let mut words = templates.filter_map(|it| it.field("parameters")).flat_map(Node::subtree);
    words.any(|word| word.is("type_identifier") && word.text() == name.text())
}
