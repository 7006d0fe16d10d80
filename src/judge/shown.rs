//! What is kept of a failed run, to be shown.

use super::Judge;
use crate::model::{Case, Execution, Failure, Layout, Turn};
use crate::text;

const LINES_OF_INPUT: usize = 25;
pub const LINES_OF_OUTPUT: usize = 60;

impl Judge<'_> {
    pub(super) fn shown(&self, case: &Case, run: &Execution) -> Failure {
        let input = &case.input;
        let files = input.files.iter().take(5);
        let files =
            files.map(|it| (text::printable(&it.name), text::excerpt(&it.bytes, LINES_OF_INPUT)));
        // Where all the input came first, the order tells nothing.
        let is_interleaved = run.entered.iter().any(|entered| entered.after > 0);
        Failure {
            args: input.args.iter().map(text::printable).collect(),
            stdin: text::excerpt(&input.stdin, LINES_OF_INPUT),
            files: files.collect(),
            stdout: text::excerpt(&run.stdout, LINES_OF_OUTPUT),
            stderr: text::with_indents(&text::excerpt(&run.stderr, LINES_OF_INPUT)),
            transcript: if is_interleaved { transcript(run) } else { Vec::new() },
            is_input_for_judges: self.problem.layout == Layout::Kattis
                && self.problem.is_interactive(),
            ..Failure::default()
        }
    }
}

pub fn transcript(run: &Execution) -> Vec<Turn> {
    let mut typed = run.entered.iter().map(|entered| (true, &entered.text[..]));
    let pieces = run.replies().flat_map(|reply| [Some((false, reply)), typed.next()]).flatten();
    let (mut turns, mut lines_left) = (Vec::new(), LINES_OF_OUTPUT);
    for (is_input, bytes) in pieces.filter(|(_, bytes)| !bytes.is_empty()) {
        if lines_left == 0 {
            turns.push(Turn { is_input: false, text: "…".to_owned() });
            break;
        }
        let mut text = text::excerpt(bytes, lines_left);
        text.extend(bytes.ends_with(b"\n").then_some('\n'));
        lines_left = lines_left.saturating_sub(text.matches('\n').count());
        turns.push(Turn { is_input, text });
    }
    turns
}
