//! The declared type of an expression, where the text shows it.

use super::outline::{Outline, name, simple_name, supertypes};
use crate::syntax::Node;
use crate::text::is_among;

/// Bounds the recursion over one expression.
const MOST_STEPS: usize = 6;
/// These give an item of the collection that they are called on.
const ITEM_METHODS: &str = "get getFirst getLast peek poll pop";

#[derive(Clone, Copy, PartialEq)]
pub struct Type<'a> {
    /// Without its package, its type arguments or its brackets.
    pub name: &'a str,
    pub dimensions: usize,
    /// The last of its type arguments.
    item: Option<Node<'a>>,
}

impl<'a> Type<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, dimensions: 0, item: None }
    }

    fn written(node: Node<'a>) -> Self {
        let list = node.children().find(|it| it.is("type_arguments"));
        let brackets = node.text().rsplit('>').next().unwrap_or_default();
        let item = list.and_then(|it| it.children().last()).filter(|it| !it.is("wildcard"));
        Self { name: simple_name(node), dimensions: brackets.matches('[').count(), item }
    }

    /// Of the variable or parameter whose name `declarator` holds, or of what a method returns.
    pub fn declared(declarator: Node<'a>) -> Option<Self> {
        let holder =
            if declarator.is("variable_declarator") { declarator.parent()? } else { declarator };
        let is_spread = holder.is("spread_parameter");
        let written = match holder.kind() {
            "spread_parameter" | "type_pattern" => {
                holder.children().find(|it| !it.is("modifiers"))?
            }
            "instanceof_expression" => holder.field("right")?,
            _ => holder.field("type")?,
        };
        let mut found = Self::written(written);
        // `int cells[]` is an array too.
        let after_name =
            declarator.field("dimensions").map_or(0, |it| it.text().matches('[').count());
        found.dimensions += after_name + usize::from(is_spread);
        Some(found)
    }

    pub fn is_number(self) -> bool {
        self.dimensions == 0 && is_among("byte short char int long float double", self.name)
    }

    /// Whether no value of this type can change.
    pub fn is_immutable(self) -> bool {
        const OTHERS: &str = "boolean String Boolean Character Integer Long Float Double BigInteger BigDecimal Pattern";
        self.is_number() || (self.dimensions == 0 && is_among(OTHERS, self.name))
    }
}

impl<'a> Outline<'a> {
    /// For the name of a class, that class.
    pub fn type_of(&self, node: Node<'a>) -> Option<Type<'a>> {
        self.type_within(node, MOST_STEPS).filter(|it| !self.bounded.contains(it.name))
    }

    pub fn own_class(&self, of: Type) -> Option<Node<'a>> {
        self.class(of.name).filter(|_| of.dimensions == 0)
    }

    /// The name in the declaration of the variable that `count` or `Main.count` means.
    pub fn variable_meant(&self, node: Node<'a>) -> Option<Node<'a>> {
        match node.kind() {
            "identifier" => self.variable(node),
            "field_access" => self.field(
                self.own_class(self.type_of(node.field("object")?)?)?,
                node.field("field")?.text(),
            ),
            _ => None,
        }
    }

    /// Whether an expression such as `Math` or `java.util.Arrays` names a class.
    pub fn is_class_name(&self, node: Node<'a>) -> bool {
        let is_plain = |it: Node| matches!(it.kind(), "identifier" | "field_access" | ".");
        let last = node.field("field").unwrap_or(node).text();
        let first = node.subtree().take(32).find(|it| it.is("identifier"));
        node.subtree().take(32).all(is_plain)
            && last.starts_with(char::is_uppercase)
            && first.is_some_and(|it| self.variable(it).is_none())
            && (node.is("identifier") || last.contains(char::is_lowercase))
            || (node.is("identifier")
                && self.class(last).is_some()
                && self.variable(node).is_none())
    }

    fn type_within(&self, node: Node<'a>, steps: usize) -> Option<Type<'a>> {
        let (node, steps) = (node.bare(), steps.checked_sub(1)?);
        let inner = |role| self.type_within(node.field(role)?, steps);
        let named = |name| Some(Type::named(name));
        match node.kind() {
            "identifier" | "field_access" if self.is_class_name(node) => named(simple_name(node)),
            "identifier" => self.variable_type(self.variable(node)?, steps),
            "field_access" => {
                let (object, field) = (inner("object")?, node.field("field")?.text());
                match self.own_class(object) {
                    Some(class) => self.variable_type(self.field(class, field)?, steps),
                    None if object.dimensions > 0 => named("int"),
                    None => named("PrintStream").filter(|_| object.name == "System"),
                }
            }
            "this" => named(name(self.class_of(node)?)).filter(|it| !it.name.is_empty()),
            "super" => supertypes(self.class_of(node)?)
                .first()
                .map(|&it| Type::written(it))
                .or(named("Object")),
            "object_creation_expression" | "cast_expression" => {
                node.field("type").map(Type::written)
            }
            "type_identifier" | "generic_type" | "scoped_type_identifier" => {
                Some(Type::written(node))
            }
            "array_creation_expression" => {
                let sizes = node.fields("dimensions");
                let dimensions = sizes.map(|it| it.parts().filter(|it| it.is("[")).count()).sum();
                Some(Type { dimensions, ..Type::written(node.field("type")?) })
            }
            "array_access" => {
                let array = inner("array")?;
                Some(Type { dimensions: array.dimensions.checked_sub(1)?, ..array })
            }
            "method_invocation" => self.returned(node, steps),
            "binary_expression" if is_among("+ - * / %", node.field("operator")?.text()) => {
                let operands = [inner("left"), inner("right")];
                let has = |name| operands.contains(&Some(Type::named(name)));
                let are_numbers = operands.iter().all(|it| it.is_some_and(Type::is_number));
                let widest = ["double", "float", "long"].into_iter().find(|it| has(it));
                if has("String") {
                    named("String")
                } else {
                    named(widest.unwrap_or("int")).filter(|_| are_numbers)
                }
            }
            "unary_expression" => inner("operand"),
            "string_literal" => named("String"),
            "character_literal" => named("char"),
            "true" | "false" => named("boolean"),
            "decimal_integer_literal" => {
                named(if node.text().ends_with(['l', 'L']) { "long" } else { "int" })
            }
            "decimal_floating_point_literal" => {
                named(if node.text().ends_with(['f', 'F']) { "float" } else { "double" })
            }
            _ => None,
        }
    }

    fn variable_type(&self, variable: Node<'a>, steps: usize) -> Option<Type<'a>> {
        let declarator = variable.parent()?;
        if declarator.is("enum_constant") {
            return Some(Type::named(name(self.class_of(declarator)?)));
        }
        match Type::declared(declarator)? {
            Type { name: "var", .. } if declarator.is("enhanced_for_statement") => None,
            Type { name: "var", .. } => self.type_within(declarator.field("value")?, steps),
            declared => Some(declared),
        }
    }

    fn returned(&self, call: Node<'a>, steps: usize) -> Option<Type<'a>> {
        let class = match call.field("object") {
            None => self.class_of(call)?,
            Some(object) => match self.type_within(object, steps)? {
                own if self.own_class(own).is_some() => self.own_class(own)?,
                Type { item: Some(item), .. } if is_among(ITEM_METHODS, name(call)) => {
                    return Some(Type::written(item));
                }
                Type { name: "String", .. }
                    if is_among("substring trim toLowerCase toUpperCase", name(call)) =>
                {
                    return Some(Type::named("String"));
                }
                builder @ Type { name: "StringBuilder", .. }
                    if is_among("append reverse", name(call)) =>
                {
                    return Some(builder);
                }
                _ => return is_among("length size", name(call)).then_some(Type::named("int")),
            },
        };
        let mut results =
            self.methods(self.lineage(class), name(call)).into_iter().map(Type::declared);
        let first = results.next()??;
        // A name such as `T` stands for a type that is not known here.
        Some(first).filter(|it| it.name.len() > 1 && results.all(|other| other == Some(*it)))
    }
}
