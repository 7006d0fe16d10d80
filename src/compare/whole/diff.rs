//! Draws a bounded window around the first difference, with the changed characters marked.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{
    Alike, Pair, Texts, is_space, line_number, line_start, skip_common, split_line, trim_end,
};
use crate::compare::character_start;
use crate::model::{DiffLine, Mode, Side, Span};
use crate::text::printable;

const CONTEXT: usize = 2;
const LINES_COMPARED: usize = 60;
/// Of each side of one change.
const LINES_A_CHANGE: usize = 6;
/// No further change is begun after so many lines.
const LINES_SHOWN: usize = 16;
const BYTES_A_LINE: usize = 160;

struct Line<'a> {
    number: usize,
    text: &'a [u8],
}

pub fn window(mode: Mode, texts: Texts, at: Pair<usize>, alike: Alike) -> Vec<DiffLine> {
    let Pair { expected: (expected, more_expected), actual: (actual, more_actual) } =
        texts.zip(at).map(|(text, at)| lines_around(mode, text, at));
    let is_cut = more_expected || more_actual;
    // Lines that the comparison accepts share a key, so they are not drawn as changes.
    let key = |line: &Line| expected.iter().position(|other| same(mode, other, line, alike));
    let mut keys = Pair { expected: &expected, actual: &actual }
        .map(|lines| lines.iter().map(key).collect::<Vec<_>>());
    for (index, (wanted, got)) in expected.iter().zip(&actual).enumerate() {
        let accepted = same(mode, wanted, got, alike);
        if accepted || keys.actual[index] == keys.expected[index] {
            keys.actual[index] = keys.expected[index].filter(|_| accepted);
        }
    }
    let mut steps = capture_diff_slices(Algorithm::Myers, &keys.expected, &keys.actual);
    // A change at the far edge of the window may be made by the edge itself.
    if is_cut && steps.len() > 2 {
        steps.pop_if(|step| step.tag() != DiffTag::Equal);
    }

    let mut shown = Vec::new();
    if actual.first().is_some_and(|line| line.number > 1) {
        push_gap(&mut shown);
    }
    for (index, step) in steps.iter().enumerate() {
        let (tag, old, new) = step.as_tag_tuple();
        let is_last = index + 1 == steps.len();
        if shown.len() >= LINES_SHOWN {
            push_gap(&mut shown);
            break;
        }
        match tag {
            DiffTag::Equal => push_context(&mut shown, &actual[new], is_last),
            _ => push_change(&mut shown, &expected[old], &actual[new]),
        }
    }
    if is_cut {
        push_gap(&mut shown);
    }
    shown
}

/// The lines from a little before `at`, and whether more follow them.
fn lines_around(mode: Mode, text: &[u8], at: usize) -> (Vec<Line<'_>>, bool) {
    let end = if mode == Mode::Exact { text.len() } else { trim_end(text).len() };
    // By lines, both windows must start at one line, even where a text ends before `at`.
    let mut start = line_start(text, if mode == Mode::Lines { at } else { at.min(end) });
    for _ in 0..CONTEXT {
        start = line_start(text, start.saturating_sub(1));
    }
    let first = line_number(text, start);
    let mut rest = &text[start..end.max(start)];
    let mut lines = Vec::new();
    while !rest.is_empty() && lines.len() < LINES_COMPARED {
        let (line, after) = split_line(rest);
        let text = if mode == Mode::Exact { line } else { trim_end(line) };
        lines.push(Line { number: first + lines.len(), text });
        rest = after;
    }
    (lines, !rest.is_empty())
}

fn same(mode: Mode, expected: &Line, actual: &Line, alike: Alike) -> bool {
    match mode {
        _ if expected.text == actual.text => true,
        Mode::Exact => false,
        // Every line meets every other, which would take too long for long ones.
        _ if expected.text.len().max(actual.text.len()) > 10 * BYTES_A_LINE => false,
        Mode::Lines => alike(expected.text, actual.text),
        Mode::Tokens | Mode::Meaning => {
            let mut got = tokens(actual.text);
            tokens(expected.text).all(|wanted| got.next().is_some_and(|got| alike(wanted, got)))
                && got.next().is_none()
        }
    }
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

fn push_gap(shown: &mut Vec<DiffLine>) {
    if shown.last().is_none_or(|line| line.side != Side::Gap) {
        shown.push(DiffLine { side: Side::Gap, number: 0, spans: Vec::new() });
    }
}

fn push_context(shown: &mut Vec<DiffLine>, lines: &[Line], is_last: bool) {
    for (index, line) in lines.iter().enumerate() {
        if index < CONTEXT || (!is_last && index + CONTEXT >= lines.len()) {
            let spans = spans(line.text, clip(line.text, 0), |_| false);
            shown.push(DiffLine { side: Side::Both, number: line.number, spans });
        } else {
            push_gap(shown);
        }
    }
}

fn push_change(shown: &mut Vec<DiffLine>, expected: &[Line], actual: &[Line]) {
    for (side, lines, others) in
        [(Side::Expected, expected, actual), (Side::Actual, actual, expected)]
    {
        for (index, line) in lines.iter().enumerate().take(LINES_A_CHANGE) {
            let spans = match others.get(index) {
                Some(other) => marked(line.text, other.text),
                None => {
                    let newline = line.text.iter().position(|&byte| byte == b'\n');
                    spans(line.text, clip(line.text, 0), |at| Some(at) != newline)
                }
            };
            shown.push(DiffLine { side, number: line.number, spans });
        }
        if lines.len() > LINES_A_CHANGE {
            push_gap(shown);
        }
    }
}

/// `line`, with what `other` does not have marked.
fn marked(line: &[u8], other: &[u8]) -> Vec<Span> {
    let same = line.len() - skip_common(Pair { expected: line, actual: other }).expected.len();
    let from = if line.len().max(other.len()) > BYTES_A_LINE {
        same.saturating_sub(BYTES_A_LINE / 4)
    } else {
        0
    };
    let range = clip(line, from);
    let (ours, theirs) = (characters(&line[range.clone()]), characters(&other[clip(other, from)]));
    let mut changed = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        let bytes = ours[step.old_range()].iter().map(|character| character.len()).sum();
        changed.extend(std::iter::repeat_n(step.tag() != DiffTag::Equal, bytes));
    }
    let start = range.start;
    spans(line, range, |at| changed.get(at - start) == Some(&true))
}

fn clip(line: &[u8], from: usize) -> Range<usize> {
    character_start(line, from)..character_start(line, from + BYTES_A_LINE)
}

/// Each character, and each byte that is none.
fn characters(text: &[u8]) -> Vec<&[u8]> {
    let pieces = text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    });
    pieces.collect()
}

fn spans(line: &[u8], range: Range<usize>, is_changed: impl Fn(usize) -> bool) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut push = |text: &str, changed| match spans.last_mut() {
        Some(last) if last.changed == changed => last.text.push_str(text),
        _ => spans.push(Span { text: text.into(), changed }),
    };
    if range.start > 0 {
        push("…", false);
    }
    let mut at = range.start;
    for character in characters(&line[range.clone()]) {
        match (character, is_changed(at)) {
            (b"\n", false) => {}
            (character, changed) => push(&printable(character), changed),
        }
        at += character.len();
    }
    if range.end < line.len() {
        push("…", false);
    }
    for span in spans.iter_mut().filter(|span| span.changed) {
        span.text = with_visible_edges(&span.text);
    }
    spans
}

/// Spaces at either end of a change would not show, so they are drawn as dots.
fn with_visible_edges(text: &str) -> String {
    let inner = text.trim_matches(' ');
    let before = text.len() - text.trim_start_matches(' ').len();
    ["·".repeat(before), inner.into(), "·".repeat(text.len() - before - inner.len())].concat()
}
