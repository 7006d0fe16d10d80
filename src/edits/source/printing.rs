//! Printed text that differs from the answers: a prompt, a word, a line end, the digits of a number.
//!
//! New text is wording alone: it has no digit, and is in several answers or is close to the old.

use super::Source;
use super::proposal::Proposal;
use super::template::{self, BRACES, CONVERSION, Template};
use crate::edits::Outputs;
use crate::model::Slip;
use crate::syntax::Node;

const PRINTERS: [&str; 8] =
    ["printf", "fprintf", "puts", "fputs", "putchar", "print", "input", "write"];
const MOST_WORDINGS: usize = 6;
const LONGEST_WORDING: usize = 120;

/// A string in the source.
struct Literal<'a> {
    node: Node<'a>,
    template: Template,
    /// With its prefix, as in `f"`.
    opening: &'a str,
    /// The characters that would start a hole.
    doubled: &'static str,
    /// What prints it, if that is plain.
    printer: Option<Node<'a>>,
}

pub fn proposals(source: &Source, outputs: &Outputs) -> Vec<Proposal> {
    let expected =
        Vec::from_iter(outputs.mismatches.iter().map(|it| Template::of_output(&it.expected)));
    let mut found = Vec::new();
    for node in source.code().filter(|_| !expected.is_empty()) {
        if let Some(literal) = Literal::of(node) {
            found.extend(literal.removal(source, outputs));
            found.extend(literal.rewordings(&expected, outputs));
        }
        if is_printer(node) {
            found.extend(additions(source, node, &expected, outputs));
        }
        if node.text().ends_with("endl") && node.role() == "right" {
            found.extend(
                ["\" \"", "\"\""].map(|it| Proposal::replacing(Slip::Spacing, 1, node, it)),
            );
        }
    }
    found
}

/// A call that prints, or a whole chain of `cout <<`.
fn is_printer(node: Node) -> bool {
    let is_chain = |it: Node| it.is("binary_expression") && it.says("<<");
    let stream = || std::iter::successors(Some(node), |it| it.field("left")).last();
    node.callee().is_some_and(|it| PRINTERS.contains(&it))
        || (is_chain(node)
            && !node.parent().is_some_and(is_chain)
            && stream().is_some_and(|it| it.text().ends_with("cout")))
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

fn is_close(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|text| match text.trim_matches(|it: char| !it.is_alphanumeric()) {
            "" => text.to_owned(),
            words => words.to_lowercase(),
        });
    strsim::normalized_levenshtein(&one, &other) >= 0.6
}

/// An answer is what differs from case to case, and must never be pasted in.
fn is_wording(new: &str, old: &str, outputs: &Outputs) -> bool {
    let answers = || outputs.answers.iter().map(|it| it.trim());
    let is_layout = !has_words(new) && new.split_whitespace().map(str::len).sum::<usize>() <= 3;
    let is_shared = answers().filter(|it| it.contains(new.trim())).count() > 1;
    let is_answer = !new.trim().is_empty() && answers().any(|it| it == new.trim());
    new.len() <= LONGEST_WORDING && (is_close(new, old) || (!is_answer && (is_layout || is_shared)))
}

impl<'a> Literal<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let text = Some(node.text()).filter(|_| node.is_any(&["string_literal", "string"]))?;
        let opening = &text[..=text.find(['"', '\''])?];
        let written = text.get(opening.len()..text.len() - 1)?;
        let is_read =
            node.receiver().and_then(Node::callee).is_some_and(|it| it.ends_with("scanf"));
        let is_idle = node.has_parent("preproc_include") || node.has_parent("expression_statement");
        if is_read
            || is_idle
            || opening.contains(['r', 'R', 'b'])
            || written.starts_with(['"', '\''])
        {
            return None;
        }
        let is_format = node.receiver().is_some_and(|call| {
            call.callee().is_some_and(|it| it.ends_with("printf"))
                && call.arguments().into_iter().find(|it| it.is("string_literal")) == Some(node)
        });
        let parent = node.parent()?;
        let (holes, doubled) = if is_format || (node.role() == "left" && parent.says("%")) {
            (Some(&*CONVERSION), "%")
        } else if opening.starts_with(['f', 'F']) || parent.says("format") {
            (Some(&*BRACES), "{}")
        } else {
            (None, "")
        };
        let printer = node.ancestors().find(|it| is_printer(*it));
        Some(Self {
            node,
            template: Template::of_literal(written, holes)?,
            opening,
            doubled,
            printer,
        })
    }

    fn with(&self, slip: Slip, rarity: u8, template: &Template) -> Proposal {
        let quote = self.opening.chars().last().unwrap_or('"');
        let text = format!("{}{}{quote}", self.opening, template.written(quote, self.doubled));
        // The branches of one `if` often print one thing in several wordings.
        let likeness = format!("{:?} {slip:?}", template.pieces);
        Proposal::replacing(slip, rarity, self.node, text).alike(likeness)
    }

    /// Of a prompt or a trace, which no answer has.
    fn removal(&self, source: &Source, outputs: &Outputs) -> Option<Proposal> {
        let (printer, pieces) = (self.printer?, &self.template.pieces);
        let is_extra = |piece: &str| {
            !piece.is_empty()
                && outputs.mismatches.iter().any(|it| it.printed.contains(piece))
                && !outputs.answers.iter().any(|it| it.contains(piece))
        };
        pieces.iter().find(|piece| is_extra(piece.trim()))?;
        let has_values = printer.subtree().any(|it| {
            it.is("identifier")
                && it.role() != "function"
                && !["cout", "endl", "stdout", "end"].contains(&it.text())
                && it.role() != "name"
        });
        let statement = printer
            .parent()
            .filter(|it| it.is("expression_statement") && printer.callee() != Some("input"));
        let removal = match statement {
            Some(statement) => {
                let is_alone = statement.previous_sibling().or(statement.next_sibling()).is_none();
                let rest = match source.is_python {
                    true if is_alone => "pass",
                    false if !statement.has_parent("compound_statement") => ";",
                    _ => "",
                };
                Proposal::replacing(Slip::ExtraOutput, u8::from(has_values), statement, rest)
            }
            None if printer.callee() == Some("input") => {
                return Some(
                    Proposal::replacing(Slip::ExtraOutput, 0, printer, "input()").alike("prompt"),
                );
            }
            None => return None,
        };
        Some(if has_values { removal } else { removal.alike("prompt") })
    }

    fn rewordings(&self, expected: &[Template], outputs: &Outputs) -> Vec<Proposal> {
        let own = &self.template;
        let ends_its_line = self.printer.is_some_and(|it| match it.callee() {
            Some("print") => !it.text().contains("end="),
            callee => callee == Some("puts"),
        });
        let mut templates =
            if own.holes.is_empty() { self.lines(expected) } else { self.refits(expected) };
        if self.printer.is_none() {
            templates.retain(|new| is_close(&new.pieces.concat(), &own.pieces.concat()));
        }
        let mut found = Vec::new();
        for mut new in templates {
            if (ends_its_line || self.printer.is_none())
                && let Some(last) = new.pieces.last_mut()
            {
                last.truncate(last.trim_end_matches('\n').len());
            }
            if new.pieces.iter().zip(&own.pieces).all(|(new, old)| is_wording(new, old, outputs)) {
                found.push(self.with(slip_between(own, &new), 0, &new));
            }
        }
        let mut changed =
            |slip, likeness: &str, change: &dyn Fn(&str) -> String, last_only: bool| {
                let mut new = own.clone();
                let skipped = if last_only { own.holes.len() } else { 0 };
                new.pieces.iter_mut().skip(skipped).for_each(|piece| *piece = change(piece));
                found.push(self.with(slip, 0, &new).alike(likeness));
            };
        changed(Slip::Wording, "respelt", &|piece| respelt(piece, outputs), false);
        let is_result = own.holes.len() + 1 > 1
            || outputs.answers.iter().any(|it| it.contains(own.pieces[0].trim()));
        if self.printer.is_some() && is_result {
            if !ends_its_line && own.pieces.last().is_some_and(|it| !it.ends_with('\n')) {
                changed(
                    Slip::Spacing,
                    "line end",
                    &|piece| format!("{}\n", piece.trim_end_matches(' ')),
                    true,
                );
            }
            changed(Slip::Spacing, "no line end", &|piece| piece.replace('\n', ""), true);
        }
        if self.printer.is_some_and(|it| it.callee().is_none_or(|it| it == "print"))
            && own.holes.is_empty()
        {
            changed(Slip::Wording, "no label", &|piece| piece.matches('\n').collect(), true);
        }
        found
    }

    /// The answers' own stretches of text, the closest to this one first.
    fn lines(&self, expected: &[Template]) -> Vec<Template> {
        let old = &self.template.pieces[0];
        let pieces = expected.iter().flat_map(|it| &it.pieces);
        let lines = pieces.flat_map(|it| it.split_inclusive('\n').chain([&**it]));
        let lines =
            lines.flat_map(|it| [it, it.trim_end_matches(['\n', ' ']), it.trim_end_matches('\n')]);
        let mut lines =
            Vec::from_iter(lines.filter(|it| !it.is_empty() && has_words(it) == has_words(old)));
        lines.sort_by_key(|it| (strsim::levenshtein(&it.to_lowercase(), &old.to_lowercase()), *it));
        lines.dedup();
        let template = |line: &str| Template { pieces: vec![line.to_owned()], holes: Vec::new() };
        lines.into_iter().take(MOST_WORDINGS).map(template).collect()
    }

    /// The same values, set in the text that an answer has around as many numbers.
    fn refits(&self, expected: &[Template]) -> Vec<Template> {
        let (own, mut found) = (&self.template, Vec::new());
        let is_filled =
            |number: &&String| number.len() > 1 && number.starts_with('0') && !number.contains('.');
        let width = expected.iter().flat_map(|it| &it.holes).find(is_filled).map(String::len);
        for window in expected.iter().flat_map(|it| it.windows(own.holes.len())) {
            let pairs = own.holes.iter().zip(&window.holes);
            let fitted =
                pairs.map(|(hole, number)| template::fitted(hole, number, width)).collect();
            for holes in [own.holes.clone(), fitted] {
                let new = Template { pieces: window.pieces.clone(), holes };
                found.extend((!found.contains(&new)).then_some(new));
            }
        }
        let distance =
            |it: &Template| strsim::levenshtein(&it.pieces.join("%"), &own.pieces.join("%"));
        found.sort_by_key(distance);
        found.truncate(2 * MOST_WORDINGS);
        // For holes that hold words.
        let bare = own.pieces.iter().map(|piece| piece.matches('\n').collect()).collect();
        found.push(Template { pieces: bare, holes: own.holes.clone() });
        found
    }
}

fn slip_between(old: &Template, new: &Template) -> Slip {
    let visible = |it: &Template| it.pieces.concat().replace(char::is_whitespace, "");
    match (old.holes == new.holes, visible(old) == visible(new)) {
        (_, false) => Slip::Wording,
        (false, true) => Slip::NumberFormat,
        (true, true) => Slip::Spacing,
    }
}

/// With each word that no answer has changed to one that is close to it.
fn respelt(piece: &str, outputs: &Outputs) -> String {
    let known = outputs.mismatches.iter().flat_map(|it| it.expected.split_whitespace());
    let known = Vec::from_iter(known.filter(|it| has_words(it) && !it.contains(char::is_numeric)));
    let respell = |spaced: &str| {
        let word = spaced.trim_end();
        let is_wrong = has_words(word)
            && !outputs.answers.iter().any(|it| it.split_whitespace().any(|it| it == word));
        let close = known.iter().filter(|it| is_wrong && is_close(it, word));
        let closest = close.min_by_key(|it| strsim::levenshtein(it, word));
        closest.map_or(spaced.to_owned(), |it| format!("{it}{}", &spaced[word.len()..]))
    };
    piece.split_inclusive(char::is_whitespace).map(respell).collect()
}

/// What a `print` or a `cout` lacks, which no change of its literals can give.
fn additions(
    source: &Source,
    printer: Node,
    expected: &[Template],
    outputs: &Outputs,
) -> Vec<Proposal> {
    let windows = Vec::from_iter(expected.iter().take(1).flat_map(|it| it.windows(1)));
    let numbers = windows.iter().filter_map(|it| it.holes[0].split_once('.'));
    let decimals = numbers.map(|(_, digits)| digits.len()).next();
    let mut labels = Vec::from_iter(windows.iter().map(|it| &*it.pieces[0]));
    labels.retain(|it| has_words(it) && is_wording(it, "", outputs));
    labels.dedup();
    labels.truncate(MOST_WORDINGS);
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            Template { pieces: vec![text.to_owned()], holes: Vec::new() }.written('"', "")
        )
    };
    let mut found = Vec::new();
    let mut add = |slip, node: Node, before: &str, after: &str| {
        let text = format!("{before}{}{after}", node.text());
        found.push(Proposal::replacing(slip, 1, node, text).alike(format!("{before} {after}")));
    };
    let is_value = |it: &Node| {
        !it.is_any(&["string", "string_literal", "char_literal", "keyword_argument"])
            && !it.text().ends_with("endl")
    };
    match (printer.callee(), &printer.arguments()[..]) {
        (Some("print"), arguments @ [first, ..]) => {
            let last = arguments[arguments.len() - 1];
            for option in ["end=\"\"", "end=\" \"", "sep=\"\""]
                .iter()
                .filter(|it| !printer.text().contains(&it[..4]))
            {
                add(Slip::Spacing, last, "", &format!(", {option}"));
            }
            for (value, decimals) in
                arguments.iter().copied().filter(is_value).zip(decimals.into_iter().cycle())
            {
                add(Slip::NumberFormat, value, "format(", &format!(", \".{decimals}f\")"));
            }
            for label in labels.iter().filter(|_| is_value(first)) {
                add(Slip::Wording, *first, &format!("{}, ", quoted(label.trim_end())), "");
            }
        }
        (None, _) => {
            let links = std::iter::successors(Some(printer), |it| it.field("left"));
            for value in links.filter_map(|it| it.field("right")).filter(is_value) {
                add(Slip::Spacing, value, "", " << \" \"");
                labels
                    .iter()
                    .for_each(|it| add(Slip::Wording, value, &format!("{} << ", quoted(it)), ""));
            }
            add(Slip::Spacing, printer, "", " << \"\\n\"");
            if let Some(decimals) = decimals {
                let setting = format!("std::cout.precision({decimals}), std::cout << std::fixed, ");
                add(Slip::NumberFormat, printer, &setting, "");
            }
        }
        _ => {}
    }
    // A row that is printed in a loop needs its line ended after it.
    let outer =
        printer.ancestors().filter(|it| it.is_loop() && it.has_parent("compound_statement"));
    for row in outer.filter(|_| !source.is_python && printer.callee().is_some()) {
        found.extend(row.parent().map(|block| {
            let rest = &source.text[row.bytes().end..block.bytes().end];
            Proposal::new(
                Slip::Spacing,
                1,
                row.bytes().end..block.bytes().end,
                format!(" printf(\"\\n\");{rest}"),
            )
        }));
    }
    found
}
