//! Failures in which a run shows that something other than the student's work may be at fault.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::ending::{has_broken_down, has_run_dry, without_breakdown};
use super::{Examined, Judge, PreparedCase, Runner};
use crate::model::{Check, Ending, Execution, Finding, Layout, Mistake, RunKind, Verdict};

pub const PASTED_ANSWER: &str = "the expected output seems to be copied from a terminal, with the \
    typed input in it, which no program prints; take that out, or let `casegrade bless` write it";
const ONLY_THE_STATUS: &str = "the output is right and the exit status is not 0, which a terminal does not show; `any-exit` allows that";
const ONLY_THE_END: &str =
    "the output is right, and the program then waits for more input or does not end";
const ONLY_THE_UNSEEN: &str = "the output is right but for codes that a terminal does not show, such as those that clear the screen";
const ONLY_THE_STREAM: &str =
    "the result is on standard error and not on standard output, which look the same in a terminal";
const NO_LOCALE: &str = "it asks for a locale that this machine lacks";
const NO_LOCALE_SIGNS: [&str; 4] =
    ["\nlocale.Error", "using the 'C' locale", "_S_create_c_locale", "collate_byname"];
static UNSEEN: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|[\x00\x07\x0c]|\x{feff}")
        .expect("a fixed pattern")
});
/// A person pastes no more.
const LONGEST_PASTE: usize = 64 << 10;

impl Judge<'_> {
    pub(super) fn look_for_outside_cause(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        examined: &mut Examined,
    ) -> Result<()> {
        if self.problem.layout == Layout::Kattis
            || self.problem.is_interactive()
            || examined.is_flawless()
        {
            return Ok(());
        }
        // A harness outlives the error, so there the run itself ends well.
        let is_program = prepared.case.input.kind == RunKind::Program;
        if (examined.fault.is_some() || !is_program) && lacks_locale(&examined.run) {
            // Nothing of its work was seen, so there is nothing to mark.
            let is_wanted = |check| prepared.expected.applies(check);
            let finding = |(index, check): (usize, &Check)| match is_wanted(index) {
                true => Finding::Unclear(Mistake {
                    check: check.name.clone(),
                    ..Mistake::new("no such locale", NO_LOCALE)
                }),
                false => Finding::NotApplicable,
            };
            examined.findings = self.problem.checks.iter().enumerate().map(finding).collect();
            (examined.fault, examined.share) = (None, None);
            examined.outside_cause = Some(NO_LOCALE.to_owned());
            return Ok(());
        } else if !is_program {
            return Ok(());
        }
        let run = &examined.run;
        let is_right = |stdout: Vec<u8>| {
            let run = Execution { stdout, ..without_breakdown(run) };
            let has_failed = |it: &Finding| matches!(it, Finding::Failed(_));
            let examined = self.examine_run(runner, prepared, run, None);
            examined.is_ok_and(|it| it.fault.is_none() && !it.findings.iter().any(has_failed))
        };
        let mut flag_if_right = |stdout, cause: &str| {
            examined.outside_cause = is_right(stdout).then(|| cause.to_owned());
        };
        match (examined.fault.as_ref().map(|fault| fault.verdict), run.ending) {
            (Some(Verdict::BadExit), _) if has_run_dry(run) => {
                flag_if_right(run.stdout.clone(), ONLY_THE_END)
            }
            // It read on after its input, which a program that is merely slow does not.
            (Some(Verdict::TimeLimit), _) if run.paused_at.is_some() => {
                flag_if_right(run.stdout.clone(), ONLY_THE_END)
            }
            (Some(Verdict::BadExit), Ending::Exited(status))
                if status != 0 && !has_broken_down(status, run) =>
            {
                flag_if_right(run.stdout.clone(), ONLY_THE_STATUS);
            }
            (None, _) if !self.problem.is_exact() && UNSEEN.is_match(&run.stdout) => {
                flag_if_right(UNSEEN.replace_all(&run.stdout, b"").into_owned(), ONLY_THE_UNSEEN);
            }
            (None, _) if self.answers_on_standard_error(runner, prepared, run) => {
                examined.doubt("on standard error", ONLY_THE_STREAM);
            }
            // Where there is a reference, that decides whether the answer is sound.
            (None, _) if self.problem.reference.is_none() => {
                let visible = |text: &[u8]| {
                    Vec::from_iter(text.iter().copied().filter(|it| !it.is_ascii_whitespace()))
                };
                if without_typed_input(prepared)
                    .is_some_and(|rest| visible(&rest) == visible(&run.stdout))
                {
                    examined.doubt("right but for the typed input", PASTED_ANSWER);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Beside other output it must pass outright, since a wrong program may trace the right value there.
    fn answers_on_standard_error(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        run: &Execution,
    ) -> bool {
        if self.problem.is_exact() || run.stderr.trim_ascii().is_empty() {
            return false;
        }
        let is_silent = run.stdout.trim_ascii().is_empty();
        let is_fine =
            |it: &Finding| it.is_no_mistake() || (is_silent && matches!(it, Finding::Unclear(_)));
        let both = Execution { stdout: [&*run.stdout, &run.stderr].concat(), ..run.clone() };
        let examined = self.examine_run(runner, prepared, both, None);
        examined.is_ok_and(|it| it.fault.is_none() && it.findings.iter().all(is_fine))
    }

    pub fn looks_pasted(&self, prepared: &PreparedCase) -> bool {
        prepared.case.input.kind == RunKind::Program && without_typed_input(prepared).is_some()
    }
}

pub(super) fn lacks_locale(run: &Execution) -> bool {
    let reports = |sign: &str| run.report.iter().any(|it| it.text.contains(sign));
    NO_LOCALE_SIGNS.iter().any(|sign| run.complains(sign) || reports(sign))
}

/// The answer without the input, if each line of the input ends a line of it, after a prompt.
fn without_typed_input(PreparedCase { case, .. }: &PreparedCase) -> Option<Vec<u8>> {
    let answer = case.answer.as_ref().filter(|it| it.stdout.len() <= LONGEST_PASTE)?;
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
    }
    let mut typed = lines(&case.input.stdin).peekable();
    let (mut rest, mut prompts) = (Vec::new(), 0);
    for line in lines(&answer.stdout) {
        // The prompt may have had a line of its own.
        let is_prompted = |before: &&[u8]| {
            let last = before.trim_ascii_end().last().or(rest.trim_ascii_end().last());
            last.is_some_and(|last| b":?>=.)]".contains(last))
        };
        let prompt = typed.peek().and_then(|next| line.strip_suffix(*next)).filter(is_prompted);
        if prompt.is_some() {
            typed.next();
            prompts += 1;
        }
        rest.extend_from_slice(prompt.unwrap_or(line));
    }
    (prompts > 0 && typed.next().is_none()).then_some(rest)
}

/// The module that Python or Node.js says that it cannot find.
pub fn missing_module(stderr: &str) -> Option<&str> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:No module named|Cannot find module) '?([\w-]{1,40})")
            .expect("a fixed pattern")
    });
    Some(COMPLAINT.captures(stderr)?.get(1)?.as_str())
}

/// Completes "The program …".
pub fn lacks_module(module: &str) -> String {
    format!(
        "needs the module `{module}`, which runs cannot find. Install it for all users or in an \
         active virtual environment, since `pip install --user` is hidden from them"
    )
}
