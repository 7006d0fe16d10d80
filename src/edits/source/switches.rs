//! Many edits in one C or C++ source, of which a variable picks one as the program runs.
//!
//! Each edit is put in its *site*: the smallest condition, value or statement that holds it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Source;
use crate::edits::{Edit, LINES_PER_EDIT, SWITCH, Splice};
use crate::syntax::Node;

/// `getenv` has a name of our own, so that it clashes with no header and with no name of the student's.
const READER: &str = r#"
#ifndef CASEGRADE_TEXT
#define CASEGRADE_QUOTE(it) #it
#define CASEGRADE_TEXT(it) CASEGRADE_QUOTE(it)
extern char *casegrade_getenv(const char *) __asm__(CASEGRADE_TEXT(__USER_LABEL_PREFIX__) "getenv");
static int casegrade_edit(void) {
  static int number = -1;
  const char *digit;
  if (number < 0)
    for (number = 0, digit = casegrade_getenv("SWITCH"); digit && *digit; digit++)
      number = 10 * number + *digit - '0';
  return number;
}
#endif
"#;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Condition,
    /// One whose value is not used.
    Step,
    Value,
    Statement,
}

/// By its first byte, and with the outer of two first.
type Sites<'e> = BTreeMap<(usize, std::cmp::Reverse<usize>), (Form, Vec<(usize, &'e Edit)>)>;

impl Source {
    /// An edit that ends the run as it comes to where `edit` is. It shows which cases go there.
    pub fn probe(&self, edit: &Edit) -> Option<Edit> {
        let [Splice { bytes, .. }] = &edit.splices[..] else { return None };
        let stop = if self.is_python { "__import__('os')._exit(97)" } else { "__builtin_trap()" };
        let (site, form) =
            if self.is_python { self.python_site(bytes)? } else { self.site(bytes)? };
        let text = match form {
            Form::Statement if self.is_python => stop.to_owned(),
            Form::Statement => format!("{stop};"),
            _ => format!("({stop}, {})", site.text()),
        };
        Some(Edit { splices: vec![Splice { bytes: site.bytes(), text }], ..edit.clone() })
    }

    pub fn can_share_build(&self, edit: &Edit) -> bool {
        !self.is_python && edit.splices.iter().all(|it| self.site(&it.bytes).is_some())
    }

    /// Each edit comes with the number that picks it.
    pub fn with_switches(&self, edits: &[(usize, &Edit)]) -> Vec<u8> {
        let mut sites = Sites::new();
        for &(number, edit) in edits {
            let own = Vec::from_iter(edit.splices.iter().filter_map(|it| self.site(&it.bytes)));
            let is_outermost =
                |site: Node| !own.iter().any(|(it, _)| *it != site && it.contains(site));
            for &(site, form) in own.iter().filter(|(site, _)| is_outermost(*site)) {
                let key = (site.bytes().start, std::cmp::Reverse(site.bytes().end));
                let (_, edits) = sites.entry(key).or_insert((form, Vec::new()));
                edits.extend(
                    (edits.last().is_none_or(|it| it.0 != number)).then_some((number, edit)),
                );
            }
        }
        let mut written = READER.replace("SWITCH", SWITCH).into_bytes();
        let (mut at, mut open) = (0, Vec::<(usize, Form)>::new());
        for ((start, end), (form, edits)) in sites {
            self.write_up_to(start, &mut at, &mut open, &mut written);
            written.extend(if form == Form::Statement { "{" } else { "(" }.bytes());
            for (number, edit) in edits {
                let (test, line) =
                    (format!("casegrade_edit() == {number}"), number * LINES_PER_EDIT);
                let (head, tail) = match form {
                    Form::Statement => (format!("if ({test}) {{"), "} else "),
                    _ => (format!("{test} ? {}", form.opening()), ") : "),
                };
                written.extend(format!("\n#line {line}\n{head}").bytes());
                written.extend(self.edited(start..end.0, edit));
                written.extend(format!("\n{tail}\n#line 1\n").bytes());
            }
            written.extend(form.opening().bytes());
            open.push((end.0, form));
        }
        self.write_up_to(self.bytes.len(), &mut at, &mut open, &mut written);
        written
    }

    /// Copies the source, and closes the sites that end in it.
    fn write_up_to(
        &self,
        end: usize,
        at: &mut usize,
        open: &mut Vec<(usize, Form)>,
        written: &mut Vec<u8>,
    ) {
        while let Some((close, form)) = open.pop_if(|(close, _)| *close <= end) {
            written.extend(&self.bytes[std::mem::replace(at, close)..close]);
            written.extend(if form == Form::Statement { "}}" } else { "))" }.bytes());
        }
        written.extend(&self.bytes[std::mem::replace(at, end)..end]);
    }

    fn edited(&self, site: Range<usize>, edit: &Edit) -> Vec<u8> {
        let mut bytes = self.bytes[site.clone()].to_vec();
        for Splice { bytes: Range { start, end }, text } in edit.splices.iter().rev() {
            if site.start <= *start && *end <= site.end {
                bytes.splice(start - site.start..end - site.start, text.bytes());
            }
        }
        bytes
    }

    /// The smallest node that holds all of `bytes`.
    fn holder(&self, bytes: &Range<usize>) -> Option<Node<'_>> {
        let holds = |it: &Node| it.bytes().start <= bytes.start && bytes.end <= it.bytes().end;
        std::iter::successors(self.forest.nodes().next(), |it| it.parts().find(holds)).last()
    }

    fn site(&self, bytes: &Range<usize>) -> Option<(Node<'_>, Form)> {
        let holder = self.holder(bytes)?;
        holder.function().filter(|it| !it.says("constexpr"))?;
        holder.and_ancestors().find_map(|node| Some((node, form(node)?)))
    }

    fn python_site(&self, bytes: &Range<usize>) -> Option<(Node<'_>, Form)> {
        let holder = self.holder(bytes).filter(|_| !bytes.is_empty())?;
        let statement = self.statement_of(holder)?;
        let is_head = |it: &Node| {
            it.role() == "condition" || (it.role() == "right" && it.parent() == Some(statement))
        };
        match holder.and_ancestors().take_while(|it| *it != statement).filter(is_head).last() {
            Some(head) => Some((head, Form::Value)),
            None => (!statement.parts().any(|it| it.is("block")))
                .then_some((statement, Form::Statement)),
        }
    }
}

impl Form {
    fn opening(self) -> &'static str {
        match self {
            Self::Condition => "!!(",
            Self::Step => "(void)(",
            Self::Value => "(",
            Self::Statement => "{",
        }
    }
}

fn form(node: Node) -> Option<Form> {
    let parent = node.parent()?;
    let head = if parent.is_any(&["parenthesized_expression", "condition_clause"]) {
        parent
    } else {
        node
    };
    let is_expression = node.children().next().is_some()
        || node.is_any(&["identifier", "number_literal", "true", "false"]);
    let is_plain = is_expression
        && !node.is_any(&["declaration", "condition_clause"])
        && node.role() != "initializer";
    let owner = head.parent()?;
    let is_bracket =
        node.is("parenthesized_expression") && head == node && !owner.is("for_statement");
    if head.role() == "condition" && (owner.is_loop() || owner.is("if_statement")) {
        return (is_plain && !is_bracket).then_some(Form::Condition);
    }
    match (node.role(), parent.kind()) {
        ("initializer" | "update", "for_statement") if !node.is("declaration") => Some(Form::Step),
        ("value", "init_declarator") => {
            let is_constant =
                |it: Node| ["static", "const", "constexpr"].iter().any(|word| it.says(word));
            let is_number = |it: Node| {
                it.field("type")
                    .is_some_and(|it| it.is_any(&["primitive_type", "sized_type_specifier"]))
            };
            let is_scalar = parent.field("declarator").is_some_and(|it| it.is("identifier"));
            let is_list = node.is_any(&["initializer_list", "argument_list"]);
            let declaration = parent.parent()?;
            (is_scalar && !is_list && is_number(declaration) && !is_constant(declaration))
                .then_some(Form::Value)
        }
        ("body", "switch_statement" | "try_statement" | "catch_clause") => None,
        _ if node.is_any(&["case_statement", "labeled_statement", "init_statement"])
            || parent.is("init_statement") =>
        {
            None
        }
        _ => node.kind().ends_with("_statement").then_some(Form::Statement),
    }
}
