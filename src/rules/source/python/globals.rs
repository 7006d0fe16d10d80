//! Finds the variables that functions share. One that only the top level uses is none of them.

use std::collections::{BTreeMap, HashSet};

use super::meaning::{BUILTIN_TYPES, Meaning};
use super::scopes::{Key, Scopes, assigned, is_target};
use crate::rules::source::facts::VariableKind;
use crate::rules::source::survey::{Survey, is_in_capitals};
use crate::syntax::Node;
use crate::text::is_among;

const CHANGING_METHODS: &str = "add append appendleft clear discard extend insert pop popitem \
    popleft remove reverse setdefault sort update";
/// These change their first argument.
const CHANGING_FUNCTIONS: &str = "heapify heappop heappush insort shuffle";
/// What these make is a type or a tool, not data.
const DEFINING_FUNCTIONS: &str = "namedtuple NamedTuple NewType TypeVar Enum getLogger";
/// These make a constant out of constants.
const CONVERSIONS: &str =
    "compile dict float frozenset int len list range set split sqrt str tuple";
/// How far `grid[row][column].cells` is followed back to its variable.
const MOST_STEPS: usize = 16;

#[derive(Default)]
struct Usage<'a> {
    /// The first sign of each kind in a function.
    declared: Option<Node<'a>>,
    changed: Option<Node<'a>>,
    perhaps_changed: Option<Node<'a>>,
    read: Option<Node<'a>>,
    is_changed_at_top: bool,
}

pub fn note<'a>(scopes: &Scopes<'a>, survey: &mut Survey<'a>) {
    let mut finder =
        GlobalFinder { scopes, survey, usages: BTreeMap::new(), reported: HashSet::new() };
    for node in scopes.parsed.forest.nodes() {
        finder.visit(node);
    }
    for (key, usage) in finder.usages {
        if let Some((node, kind)) = judge(scopes, key, &usage) {
            survey.note_variable(key.1, node, kind);
        }
    }
}

struct GlobalFinder<'s, 'a> {
    scopes: &'s Scopes<'a>,
    survey: &'s mut Survey<'a>,
    usages: BTreeMap<Key<'a>, Usage<'a>>,
    /// The attributes and defaults that have been noted, by their text.
    reported: HashSet<&'a str>,
}

impl<'a> GlobalFinder<'_, 'a> {
    /// A lambda at the top level is part of the script.
    fn is_in_function(&self, node: Node) -> bool {
        self.scopes.chain(node).any(|it| it.is("function_definition"))
    }

    fn visit(&mut self, node: Node<'a>) -> Option<()> {
        match node.kind() {
            "global_statement" if self.is_in_function(node) => {
                let module = self.scopes.chain(node).last()?;
                for name in node.children() {
                    self.usages
                        .entry((module.id, name.text()))
                        .or_default()
                        .declared
                        .get_or_insert(node);
                }
            }
            "attribute" | "subscript" if is_target(node) => self.change(node, true)?,
            "call" => {
                let callee = node.field("function")?;
                let name = callee.field("attribute").unwrap_or(callee).text();
                if is_among(CHANGING_METHODS, name) {
                    self.change(callee.field("object")?, false)?;
                } else if is_among(CHANGING_FUNCTIONS, name)
                    && matches!(self.scopes.meanings(callee)[0], Meaning::Library(_))
                {
                    self.change(node.field("arguments")?.children().next()?, false)?;
                }
            }
            _ if self.scopes.is_read(node) && self.is_in_function(node) => {
                self.usages
                    .entry(self.top_level_variable(node)?)
                    .or_default()
                    .read
                    .get_or_insert(node);
            }
            _ => {}
        }
        Some(())
    }

    fn top_level_variable(&self, node: Node<'a>) -> Option<Key<'a>> {
        let scopes = self.scopes;
        let key = match node.kind() {
            "identifier" => (scopes.lookup(node).filter(|it| it.is("module"))?.id, node.text()),
            _ => match scopes.meanings(node.field("object")?)[..] {
                [Meaning::Module(file)] => (file.id, node.field("attribute")?.text()),
                _ => return None,
            },
        };
        let imported =
            scopes.bindings.get(&key)?.imports.first().and_then(|it| scopes.imported(it));
        let key = imported.unwrap_or(key);
        let bindings = &scopes.bindings[&key];
        let is_code = !bindings.definitions.is_empty() || !bindings.imports.is_empty();
        (!is_code).then_some(key)
    }

    /// Notes a change to `changed`, by an assignment or else by a call.
    fn change(&mut self, changed: Node<'a>, is_assigned: bool) -> Option<()> {
        let holder = |it: &Node<'a>| match it.kind() {
            "attribute" => it.field("object"),
            "subscript" => it.field("value"),
            _ => None,
        };
        let is_in_function = self.is_in_function(changed);
        for part in std::iter::successors(Some(changed), holder).take(MOST_STEPS) {
            if let Some(key) = self.top_level_variable(part) {
                // The `add` of some other type may well give a new object.
                let is_other_type = |it: &Meaning| match it {
                    Meaning::Object(kind) => !is_among(BUILTIN_TYPES, kind),
                    other => matches!(other, Meaning::Instance(_)),
                };
                let is_sure = is_assigned || !self.scopes.meanings(part).iter().any(is_other_type);
                let usage = self.usages.entry(key).or_default();
                match (is_in_function, is_sure) {
                    (false, _) => usage.is_changed_at_top = true,
                    (true, true) => _ = usage.changed.get_or_insert(changed),
                    (true, false) => _ = usage.perhaps_changed.get_or_insert(changed),
                }
                break;
            }
            if is_in_function
                && let Some(kind) = self.hidden_state(part)
                && self.reported.insert(part.text())
            {
                self.survey.note_variable(part.text(), changed, kind);
            }
        }
        Some(())
    }

    /// What lasts between calls without standing at the top level.
    fn hidden_state(&self, part: Node<'a>) -> Option<VariableKind> {
        let scopes = self.scopes;
        let is_container = |value: Node| matches!(value.kind(), "list" | "dictionary" | "set");
        if part.is("identifier") {
            let [parameter] = scopes.bindings[&(scopes.lookup(part)?.id, part.text())].targets[..]
            else {
                return None;
            };
            let holder =
                parameter.parent().filter(|it| it.kind().ends_with("default_parameter"))?;
            return is_container(holder.field("value")?).then_some(VariableKind::SharedObject);
        }
        let name = part.field("attribute")?.text();
        match scopes.meanings(part.field("object")?)[..] {
            [Meaning::Class(owner) | Meaning::Function(owner)] if !self.is_in_function(owner) => {
                Some(VariableKind::ChangedStatic)
            }
            // A list in the body of a class is shared by all of its objects.
            [Meaning::Instance(class)] if !scopes.attributes.contains_key(name) => {
                let target = scopes.bindings[&scopes.member(scopes.lineage(class), name)?]
                    .targets
                    .first()?;
                is_container(assigned(*target)?).then_some(VariableKind::SharedObject)
            }
            _ => None,
        }
    }
}

fn judge<'a>(
    scopes: &Scopes<'a>,
    key: Key<'a>,
    usage: &Usage<'a>,
) -> Option<(Node<'a>, VariableKind)> {
    let sure = (usage.declared.zip(Some(VariableKind::DeclaredGlobal)))
        .or(usage.changed.zip(Some(VariableKind::ChangedGlobal)));
    if sure.is_some() {
        return sure;
    }
    let (name, read, targets) = (key.1, usage.read?, &scopes.bindings[&key].targets);
    let is_set_once = matches!(targets[..], [only] if is_assigned_once(only));
    if is_in_capitals(name) {
        let reset = (!is_set_once).then_some((read, VariableKind::ResetConstant));
        return usage.perhaps_changed.zip(Some(VariableKind::SharedObject)).or(reset);
    }
    let statement = targets[0].ancestors().find(|it| it.is("assignment")).filter(|_| is_set_once);
    let Some(value) = statement.and_then(|it| it.field("right")) else {
        return Some((read, VariableKind::ReadGlobal));
    };
    if name.starts_with("__") && name.ends_with("__") || is_code(scopes, value) {
        return None;
    }
    let is_data = usage.is_changed_at_top
        || usage.perhaps_changed.is_some()
        || value.subtree().take(10_000).any(is_unknown_call);
    Some((read, if is_data { VariableKind::ReadGlobal } else { VariableKind::UnmarkedConstant }))
}

fn is_unknown_call(node: Node) -> bool {
    let callee = node.field("function").map(|it| it.field("attribute").unwrap_or(it));
    callee.is_some_and(|it| !is_among(CONVERSIONS, it.text()))
}

/// Whether the target is that of a plain assignment outside any loop.
fn is_assigned_once(target: Node) -> bool {
    target.ancestors().take(4).any(|it| it.is("assignment"))
        && !target.ancestors().any(|it| it.is("for_statement") || it.is("while_statement"))
}

/// Whether a value is a function or a type under another name.
fn is_code<'a>(scopes: &Scopes<'a>, value: Node<'a>) -> bool {
    let callee = value.field("function").map(|it| it.field("attribute").unwrap_or(it).text());
    let is_callable = |it: &Meaning| match it {
        Meaning::Library(path) => !path.ends_with(".argv"),
        other => matches!(other, Meaning::Function(_) | Meaning::Class(_) | Meaning::Module(_)),
    };
    callee.is_some_and(|it| is_among(DEFINING_FUNCTIONS, it))
        || scopes.meanings(value).iter().all(is_callable)
}
