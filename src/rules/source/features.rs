//! The rules that require or ban calls, headers and constructs.

use super::calls::value_name;
use super::declarator::{self, Name};
use super::outline::Function;
use super::resolve::CallCertainty;
use super::syntax::Node;
use super::{Analysis, recursion};
use crate::model::{Features, Place, Remark};
use crate::rules::{Construct, RuleFindings, remark};

const EVERY_HEADER: &str = "bits/stdc++.h";
const C_HEADERS: &str = "assert ctype errno float inttypes limits locale math setjmp signal stdarg \
    stdbool stddef stdint stdio stdlib string time wchar wctype";

/// What was found of one feature.
struct FeatureUses {
    /// Such as "call `sort`".
    action: String,
    uses: Vec<Place>,
    doubts: Vec<Remark>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    /// Only code that can run counts.
    Require,
    /// All code counts, but a function of the student's own is not the one that is banned.
    Ban,
}

pub(super) fn decide(program: &Analysis, features: &Features, demand: Demand) -> RuleFindings {
    let finder =
        FeatureFinder { program, demand, in_use: program.calls.in_use(CallCertainty::Possible) };
    let searches = (features.calls.iter().map(|name| finder.call(name)))
        .chain(features.headers.iter().map(|name| finder.header(name)))
        .chain(features.constructs.iter().map(|name| finder.construct(name)));
    let mut findings = RuleFindings::default();
    for FeatureUses { action, uses, doubts } in searches {
        if uses.is_empty() && !doubts.is_empty() {
            findings.doubts.extend(doubts);
        } else if demand == Demand::Ban {
            let fault = |place| remark(format!("the program must not {action}"), Some(place));
            findings.faults.extend(uses.into_iter().map(fault));
        } else if uses.is_empty() {
            let message = format!("the program must {action}, but never does");
            findings.faults.push(remark(message, program.start()));
        }
    }
    findings
}

struct FeatureFinder<'p, 'a> {
    program: &'p Analysis<'a>,
    demand: Demand,
    in_use: Vec<bool>,
}

impl<'a> FeatureFinder<'_, 'a> {
    fn places(&self, nodes: impl Iterator<Item = Node<'a>>) -> Vec<Place> {
        let program = self.program;
        let can_run = |node| {
            !program.calls.is_dead(node)
                && program.outline.owner(node).is_none_or(|it| self.in_use[it])
        };
        let counted = nodes.filter(|&node| self.demand == Demand::Ban || can_run(node));
        counted.map(|node| program.place(node)).collect()
    }

    fn call(&self, written: &str) -> FeatureUses {
        let (qualifier, wanted) = written.rsplit_once("::").unwrap_or(("", written));
        let (outline, mut doubts) = (&self.program.outline, Vec::new());
        let calls = self.program.forest.nodes().filter(|&node| {
            let callee =
                node.field("function").filter(|_| node.is("call_expression")).map(Node::bare);
            let name = callee.and_then(|it| Name::read(it.field("field").unwrap_or(it)));
            let Some(name) = name.or_else(|| value_name(node)).filter(|name| name.last == wanted)
            else {
                return false;
            };
            let is_method = callee.is_some_and(|it| it.is("field_expression"));
            let is_variable =
                !is_method && name.qualifiers != ["std"] && outline.variable(&name, node).is_some();
            if is_variable || (is_method && qualifier == "std") {
                return false;
            }
            if self.demand == Demand::Require && qualifier != "std" {
                return true;
            }
            let own = self.own_link(node, callee, &name);
            if own == Some(CallCertainty::Possible) {
                let message =
                    format!("this `{wanted}` could be the program's own or the library's");
                doubts.push(self.program.at(node, message));
            }
            own.is_none()
        });
        let uses = self.places(calls);
        if self.program.forest.nodes().any(|word| word.text() == wanted) || !self.program.is_whole()
        {
            doubts.extend(
                self.program.gaps(|function| function.subtree().any(|it| it.text() == wanted)),
            );
        }
        FeatureUses { action: format!("call `{written}`"), uses, doubts }
    }

    /// How sure it is that the name means a function that the student wrote.
    fn own_link(
        &self,
        node: Node<'a>,
        callee: Option<Node<'a>>,
        name: &Name<'a>,
    ) -> Option<CallCertainty> {
        let outline = &self.program.outline;
        let Some(callee) = callee else {
            return outline.free_functions(name, node).first().map(|_| CallCertainty::Sure);
        };
        let arguments: Vec<_> = node.fields("arguments").flat_map(Node::children).collect();
        outline.resolve(callee, &arguments).into_iter().map(|(_, link)| link).max()
    }

    fn header(&self, written: &str) -> FeatureUses {
        let name = written.trim_matches(['<', '>', '"', ' ']);
        let wanted = cpp_name(name);
        let is_standard = !wanted.contains(['.', '/']);
        let files = self.program.files;
        let gives =
            |header: &str| cpp_name(header) == wanted || (header == EVERY_HEADER && is_standard);
        let uses = files.includes.iter().filter(|(header, _)| gives(header));
        let note = if uses.clone().any(|(header, _)| header == EVERY_HEADER && name != EVERY_HEADER)
        {
            format!(", which <{EVERY_HEADER}> brings in")
        } else {
            String::new()
        };
        FeatureUses {
            action: format!("include <{name}>{note}"),
            uses: uses.map(|(_, origin)| files.place(*origin)).collect(),
            doubts: self.program.unread(),
        }
    }

    fn construct(&self, name: &str) -> FeatureUses {
        let (program, functions) = (self.program, &self.program.outline.functions);
        let mut doubts = program.gaps(|_| true);
        let uses = match Construct::named(name) {
            Ok(Construct::Macro) => {
                program.files.macros.iter().map(|it| program.files.place(*it)).collect()
            }
            Ok(Construct::Recursion) => {
                doubts.extend(recursion::suspects(program, |it| {
                    self.demand == Demand::Ban || self.in_use[it]
                }));
                self.places(
                    program
                        .calls
                        .recursive(CallCertainty::Sure)
                        .into_iter()
                        .map(|it| functions[it].node),
                )
            }
            Ok(construct) => {
                let defined = functions.iter().filter(|it| is_function_kind(construct, it));
                let written = program.forest.nodes().filter(|&node| is_syntax(construct, node));
                self.places(defined.map(|function| function.node).chain(written))
            }
            Err(reason) => {
                doubts.push(remark(reason, None));
                Vec::new()
            }
        };
        FeatureUses { action: format!("use the construct `{name}`"), uses, doubts }
    }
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
        Construct::Constructor
        | Construct::CopyConstructor
        | Construct::Destructor
        | Construct::Function
        | Construct::Macro
        | Construct::OperatorOverload
        | Construct::Recursion => &[],
    };
    kinds.contains(&node.kind())
}
