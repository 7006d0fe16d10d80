//! One failed run: what it was given, what is wrong, and what to try.

use super::{FAINT, NOTICE, Page, STRONG, evidence, paint};
use crate::model::{Difference, Failure, Mistake, Turn};
use crate::text;

pub fn failure(page: &mut Page, failure: &Failure) {
    let arguments = failure.args.join(" ");
    let files = failure.files.iter().map(|(name, text)| (name.as_str(), text));
    for (title, text) in
        [("arguments", &arguments), ("input", &failure.stdin)].into_iter().chain(files)
    {
        block(page, title, text);
    }
    if let Some(ending) = &failure.ending {
        page.text(2, &format!("The program {ending}."));
    }
    // A diff or a transcript shows the output already.
    let has_diff = |mistake: &Mistake| matches!(mistake.evidence, Some(Difference::Diff(_)));
    if failure.transcript.is_empty() && !failure.mistakes.iter().any(has_diff) {
        block(page, "output", &failure.stdout);
    }
    failure.mistakes.iter().for_each(|one| mistake(page, one));
    block(page, "as it ran, with the input in «»", &transcript(&failure.transcript));
    block(page, "for the judges", &failure.judge_message);
    block(page, "standard error", &failure.stderr);
    for hint in &failure.hints {
        let mut lines = hint.lines();
        page.line(
            2,
            format!(
                "{} {}",
                paint(NOTICE, "hint:"),
                text::printable(lines.next().unwrap_or_default())
            ),
        );
        lines.for_each(|line| page.text(8, line));
    }
}

fn transcript(turns: &[Turn]) -> String {
    let marked = |Turn { is_input, text }: &Turn| match is_input {
        true => text.lines().map(|line| format!("«{line}»\n")).collect(),
        false => text.clone(),
    };
    String::from_iter(turns.iter().map(marked)).trim_end_matches('\n').to_owned()
}

pub fn mistake(page: &mut Page, mistake: &Mistake) {
    let mut lines = mistake.summary.lines();
    let headline = format!("{}: {}", mistake.check, lines.next().unwrap_or_default());
    page.line(2, paint(STRONG, text::printable(headline)));
    lines.for_each(|line| page.text(4, line));
    mistake.slot.iter().for_each(|slot| page.text(4, &format!("in doubt: {slot}")));
    if let Some(shown) = &mistake.evidence {
        evidence::evidence(page, 4, shown);
    }
}

/// The bar keeps a program's text apart from ours, and from the start of a line in a CI log.
pub fn block(page: &mut Page, title: &str, text: &str) {
    if text.is_empty() {
        return;
    }
    page.line(2, paint(FAINT, format!("{title}:")));
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let repeats = std::iter::from_fn(|| lines.next_if_eq(&line)).count();
        let shown = format!("{} {}", paint(FAINT, '│'), text::printable(line));
        // Nine equal rows may be a board; more is a loop.
        (0..=if repeats < 20 { repeats } else { 2 }).for_each(|_| page.line(4, &shown));
        if repeats >= 20 {
            page.line(4, paint(FAINT, format!("│ … (the same line {} more times)", repeats - 2)));
        }
    }
}
