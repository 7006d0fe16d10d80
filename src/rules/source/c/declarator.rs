//! Reads names and declarators, which C nests inside out.

use crate::syntax::Node;

/// `a::b<int>::c` as the qualifiers `a` and `b` and the name `c`.
#[derive(Clone, Default)]
pub struct Name<'a> {
    /// A leading `::` is an empty qualifier.
    pub qualifiers: Vec<&'a str>,
    pub last: &'a str,
}

impl<'a> Name<'a> {
    pub fn read(mut node: Node<'a>) -> Option<Self> {
        let mut qualifiers = Vec::new();
        loop {
            node = match node.kind() {
                "qualified_identifier" => {
                    let scope =
                        node.field("scope").map(|scope| scope.field("name").unwrap_or(scope));
                    qualifiers.push(scope.map_or("", Node::text));
                    node.field("name")?
                }
                "template_function" | "template_method" | "template_type" => node.field("name")?,
                "dependent_name" => node.children().next()?,
                "identifier" | "field_identifier" | "type_identifier" | "destructor_name"
                | "operator_name" => return Some(Self { qualifiers, last: node.text() }),
                "operator_cast" => return Some(Self { qualifiers, last: "operator cast" }),
                "structured_binding_declarator" => {
                    return Some(Self { qualifiers, last: node.text() });
                }
                _ => return None,
            };
        }
    }
}

pub struct Declarator<'a> {
    /// Empty where it is left out, as in a prototype.
    pub name: Name<'a>,
    /// Pointers, arrays, references and parameter lists, from the name outwards.
    pub layers: Vec<Node<'a>>,
    pub value: Option<Node<'a>>,
}

impl<'a> Declarator<'a> {
    /// Each thing that a declaration, a parameter or a definition declares.
    pub fn all(declaration: Node<'a>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for part in declaration.parts() {
            match (part.role(), all.last_mut()) {
                ("declarator", _) => all.push(Self::read(part)),
                ("default_value" | "value", Some(last)) => last.value = Some(part),
                _ => {}
            }
        }
        all
    }

    fn read(outermost: Node<'a>) -> Self {
        let mut found = Self { name: Name::default(), layers: Vec::new(), value: None };
        let mut next = Some(outermost);
        while let Some(node) = next {
            if let Some(name) = Name::read(node) {
                found.name = name;
                break;
            }
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => found.value = node.field("value"),
                "pointer_declarator" | "array_declarator" | "function_declarator" => {
                    found.layers.push(node);
                    next = node.field("declarator");
                    continue;
                }
                "reference_declarator" => found.layers.push(node),
                _ => {}
            }
            next = node.field("declarator").or_else(|| node.children().next());
        }
        found.layers.reverse();
        found
    }

    /// The parameter list, where this has the form of a function rather than of a variable.
    pub fn parameters(&self) -> Option<Node<'a>> {
        self.layers.first()?.field("parameters")
    }
}

pub fn is_pointer(layer: Node) -> bool {
    layer.kind().ends_with("pointer_declarator")
}

pub fn is_array(layer: Node) -> bool {
    layer.kind().ends_with("array_declarator")
}

pub fn is_reference(layer: Node) -> bool {
    layer.kind().ends_with("reference_declarator")
}
