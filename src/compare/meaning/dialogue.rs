//! Cuts an output into the replies to each typed line, and judges each apart.

use super::given::Given;
use super::message::UsualOutput;
use super::reply::{Reply, Wants};
use super::{Findings, MeaningReader, Style, screen};
use crate::compare::quoted;
use crate::model::{Answer, Ending, Execution, Finding, Input, Mistake};

/// Each reply of an answer, with the input that it is about.
pub fn of_answer(input: &Input, answer: &Answer, is_dialogue: bool) -> Vec<(String, Given)> {
    if !is_dialogue {
        return vec![(screen(&answer.stdout), Given::of(input))];
    }
    let lines = Vec::from_iter(input.stdin.split_inclusive(|byte| *byte == b'\n'));
    let replies = answer.replies.iter().zip(0..=lines.len());
    replies
        .map(|(reply, typed)| (screen(reply.as_bytes()), Given::so_far(&lines[..typed])))
        .collect()
}

/// A reply for each that is wanted. Those to lines that the program never read are empty.
pub fn of_run(wanted: &[Wants], run: &Execution, usual: Option<&UsualOutput>) -> Vec<Reply> {
    let stderr = screen(&run.stderr);
    // Nothing shows when a line of standard error came, so they go to the errors in turn.
    let is_new = |line: &&str| !line.trim().is_empty() && !usual.is_some_and(|it| it.covers(line));
    let mut complaints = stderr.lines().filter(is_new);
    // In a run without errors, it is all part of the program's wording.
    let opening = if wanted.iter().any(|it| it.is_message) { "" } else { &stderr };
    let mut printed = run.replies();
    let reply = |(at, wants): (usize, &Wants)| Reply {
        stdout: screen(printed.next().unwrap_or_default()),
        stderr: wants
            .is_message
            .then(|| complaints.next())
            .flatten()
            .unwrap_or(if at == 0 { opening } else { "" })
            .to_owned(),
        has_failed: at == run.entered.len() && run.ending != Ending::Exited(0),
    };
    wanted.iter().enumerate().map(reply).collect()
}

impl MeaningReader {
    pub(super) fn judge_dialogue(
        &self,
        wanted: &[Wants],
        replies: &[Reply],
        style: &Style,
    ) -> Findings {
        let mut by_check = Vec::new();
        let mut later: Option<&Reply> = None;
        for (line, (wants, reply)) in wanted.iter().zip(replies).enumerate().rev() {
            let typed = quoted(wants.given.latest.as_deref().unwrap_or_default());
            let about = |mistake: Mistake, note: &str| {
                let summary = format!("after {typed} (line {line}): {}{note}", mistake.summary);
                Mistake { summary, ..mistake }
            };
            let is_right_later = |check: usize| {
                let findings = later.map(|later| self.judge_reply(wants, later, style).by_check);
                findings.is_some_and(|it| it.contains(&(check, Finding::Passed)))
            };
            if !wants.applying.is_empty() {
                for (check, finding) in self.judge_reply(wants, reply, style).by_check {
                    by_check.push((
                        check,
                        match finding {
                            Finding::Failed(mistake)
                                if mistake.is_absence() && is_right_later(check) =>
                            {
                                Finding::Unclear(about(mistake, "; it may come after a later line"))
                            }
                            Finding::Failed(mistake) => Finding::Failed(about(mistake, "")),
                            Finding::Unclear(mistake) => Finding::Unclear(about(mistake, "")),
                            finding => finding,
                        },
                    ));
                }
            }
            // The reply to another bad line is no late reply to this one.
            if !reply.stdout.trim().is_empty() {
                later = Some(reply).filter(|_| !wants.is_message);
            }
        }
        by_check.reverse();
        Findings { by_check, is_settled: false }
    }
}
