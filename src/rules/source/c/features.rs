//! Finds calls, headers and constructs.

use super::Analysis;
use super::calls::value_name;
use super::declarator::{self, Name};
use super::outline::Function;
use crate::rules::Construct;
use crate::rules::source::facts::{Author, Imports, Site, Use};
use crate::rules::source::graph::CallCertainty;
use crate::syntax::Node;

const EVERY_HEADER: &str = "bits/stdc++.h";
const C_HEADERS: &str = "assert ctype errno float inttypes limits locale math setjmp signal stdarg \
    stdbool stddef stdint stdio stdlib string time wchar wctype";

pub(super) fn calls(program: &Analysis, written: &str) -> Vec<Use> {
    let (qualifier, wanted) = written.rsplit_once("::").unwrap_or(("", written));
    let call = |node: Node| {
        let callee = node.field("function").filter(|_| node.is("call_expression")).map(Node::bare);
        let name = callee.and_then(|it| Name::read(it.field("field").unwrap_or(it)));
        let name = name.or_else(|| value_name(node)).filter(|name| name.last == wanted)?;
        let is_method = callee.is_some_and(|it| it.is("field_expression"));
        let is_variable = !is_method
            && name.qualifiers != ["std"]
            && program.outline.variable(&name, node).is_some();
        if is_variable || (is_method && qualifier == "std") {
            return None;
        }
        let author = Author::from_own_link(own_link(program, node, callee, &name));
        Some(Use { site: program.site(node), author })
    };
    program.forest.nodes().filter_map(call).collect()
}

/// How sure it is that the name means a function that the student wrote.
fn own_link<'a>(
    program: &Analysis<'a>,
    node: Node<'a>,
    callee: Option<Node<'a>>,
    name: &Name<'a>,
) -> Option<CallCertainty> {
    let Some(callee) = callee else {
        return program.outline.free_functions(name, node).first().map(|_| CallCertainty::Sure);
    };
    let arguments: Vec<_> = node.fields("arguments").flat_map(Node::children).collect();
    program.outline.resolve(callee, &arguments).into_iter().map(|(_, link)| link).max()
}

pub(super) fn includes(program: &Analysis, written: &str) -> Imports {
    let name = written.trim_matches(['<', '>', '"', ' ']);
    let wanted = cpp_name(name);
    let is_standard = !wanted.contains(['.', '/']);
    let files = program.files;
    let gives =
        |header: &str| cpp_name(header) == wanted || (header == EVERY_HEADER && is_standard);
    let lines = files.includes.iter().filter(|(header, _)| gives(header));
    let note = if lines.clone().any(|(header, _)| header == EVERY_HEADER && name != EVERY_HEADER) {
        format!(", which <{EVERY_HEADER}> brings in")
    } else {
        String::new()
    };
    let sites = lines.map(|(_, origin)| Site::outside_functions(files.place(*origin)));
    Imports {
        action: format!("include <{name}>{note}"),
        uses: sites.map(Use::of_library).collect(),
    }
}

pub(super) fn constructs(program: &Analysis, construct: Construct) -> Vec<Site> {
    if construct == Construct::Macro {
        let places = program.files.macros.iter().map(|it| program.files.place(*it));
        return places.map(Site::outside_functions).collect();
    }
    let defined = program.outline.functions.iter().filter(|it| is_function_kind(construct, it));
    let written = program.forest.nodes().filter(|&node| is_syntax(construct, node));
    defined.map(|function| function.node).chain(written).map(|node| program.site(node)).collect()
}

/// `math.h` and `cmath` are the same header.
fn cpp_name(header: &str) -> String {
    match header.strip_suffix(".h") {
        Some(stem) if C_HEADERS.split(' ').any(|known| known == stem) => format!("c{stem}"),
        _ => header.trim_start_matches("./").into(),
    }
}

fn is_function_kind(construct: Construct, function: &Function) -> bool {
    let takes_own_class = |parameter: &Node| {
        let class = parameter.field("type").and_then(Name::read);
        class.is_some_and(|class| class.last == function.name)
            && parameter.subtree().any(|it| it.is("&"))
    };
    match construct {
        Construct::Function => !["", "main"].contains(&function.name),
        Construct::Constructor => function.is_constructor(),
        Construct::CopyConstructor => {
            function.is_constructor()
                && matches!(function.parameters.as_slice(), [only] if takes_own_class(only))
        }
        Construct::Destructor => function.name.starts_with('~'),
        Construct::OperatorOverload => function.is_operator(),
        _ => false,
    }
}

fn is_syntax(construct: Construct, node: Node) -> bool {
    // `char *argv[]` is not the student's choice.
    let is_from_main = || {
        let mut lists = node.ancestors().filter(|it| it.is("parameter_list"));
        lists.any(|list| list.parent().is_some_and(|function| function.says("main")))
    };
    let kinds: &[&str] = match construct {
        Construct::Array => {
            return (declarator::is_array(node) && !is_from_main()) || node.is("new_declarator");
        }
        Construct::Pointer => return declarator::is_pointer(node) && !is_from_main(),
        Construct::Reference => return declarator::is_reference(node),
        Construct::Loop => return node.is_loop(),
        Construct::Class => return node.is("class_specifier") && node.is_class(),
        Construct::Struct => return node.is("struct_specifier") && node.is_class(),
        Construct::Union => return node.is("union_specifier") && node.is_class(),
        Construct::UsingNamespace => return node.is("using_declaration") && node.says("namespace"),
        Construct::Asm => &["gnu_asm_expression"],
        Construct::Auto => &["placeholder_type_specifier"],
        Construct::Break => &["break_statement"],
        Construct::Continue => &["continue_statement"],
        Construct::Delete => &["delete_expression"],
        Construct::DoWhile => &["do_statement"],
        Construct::Enum => &["enumerator_list"],
        Construct::Exception => &["try_statement", "throw_statement"],
        Construct::For => &["for_statement", "for_range_loop"],
        Construct::Goto => &["goto_statement"],
        Construct::If => &["if_statement"],
        Construct::Inheritance => &["base_class_clause"],
        Construct::Lambda => &["lambda_expression"],
        Construct::New => &["new_expression"],
        Construct::RangeFor => &["for_range_loop"],
        Construct::Switch => &["switch_statement"],
        Construct::Template => &["template_declaration"],
        Construct::Ternary => &["conditional_expression"],
        Construct::Virtual => &["virtual", "virtual_specifier"],
        Construct::While => &["while_statement"],
        Construct::Comprehension
        | Construct::Constructor
        | Construct::CopyConstructor
        | Construct::Destructor
        | Construct::Function
        | Construct::Macro
        | Construct::OperatorOverload
        | Construct::Recursion => &[],
    };
    kinds.contains(&node.kind())
}
