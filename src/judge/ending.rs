//! What the way a run ended means for its verdict.

use crate::exec;
use crate::model::{Ending, Execution, Limits, ReportEntry, Resource, RunKind, Verdict};

/// What runtimes say when an allocation fails before the limit has been seen to be passed.
const OUT_OF_MEMORY: [&str; 4] = [
    "java.lang.OutOfMemoryError",
    "std::bad_alloc",
    "\nMemoryError",
    "JavaScript heap out of memory",
];

/// A run that fails whatever it printed.
pub struct Fault {
    pub verdict: Verdict,
    /// Completes "The program …".
    pub description: String,
    pub hint: Option<&'static str>,
}

impl Fault {
    pub fn of(run: &Execution, limits: &Limits, any_exit: bool) -> Option<Self> {
        let fault = |verdict, description| Some(Self { verdict, description, hint: None });
        match run.ending {
            Ending::Exited(0) => None,
            Ending::Exceeded(resource) => Some(Self::over(resource, run, limits)),
            _ if ran_out_of_memory(run) => Some(Self::over(Resource::Memory, run, limits)),
            Ending::Exited(status) if any_exit && !has_broken_down(status, run) => None,
            Ending::Exited(status) => {
                fault(Verdict::BadExit, format!("ended with exit status {status}, not 0"))
            }
            Ending::Signalled(signal) => {
                fault(Verdict::Crashed, format!("crashed with {}", exec::signal_name(signal)))
            }
        }
    }

    pub fn of_case(
        kind: &RunKind,
        run: &Execution,
        limits: &Limits,
        any_exit: bool,
    ) -> Option<Self> {
        Self::of(run, limits, any_exit).or_else(|| Self::of_early_end(kind, run))
    }

    /// A call or a test counts only where its harness saw it end.
    fn of_early_end(kind: &RunKind, run: &Execution) -> Option<Self> {
        let description = match kind {
            _ if ReportEntry::deciding(&run.report, kind.only_test()).is_some() => return None,
            RunKind::Program => return None,
            RunKind::Call => "ended before the call returned",
            RunKind::Tests { .. } => "ended before the test was over",
        };
        let hint = Some("A function should return or raise an exception, and not end the program.");
        Some(Self { verdict: Verdict::BadExit, description: description.to_owned(), hint })
    }

    fn over(resource: Resource, run: &Execution, limits: &Limits) -> Self {
        let (verdict, hint) = match resource {
            Resource::Cpu => (
                Verdict::TimeLimit,
                Some("Look for a loop that never ends, or for a quicker method."),
            ),
            Resource::Wall => (
                Verdict::TimeLimit,
                Some("It was waiting, not computing: look for a sleep, or a wait that never ends."),
            ),
            Resource::Output if repeats_itself(&run.stdout) => (
                Verdict::OutputLimit,
                Some(
                    "It prints the same text again and again. Does it ask for more input than it is given? At the end of the input, every further read fails at once.",
                ),
            ),
            Resource::Output => (
                Verdict::OutputLimit,
                Some(
                    "Look for a loop that prints and never ends, such as one that asks for more input than it is given.",
                ),
            ),
            Resource::Memory => (Verdict::MemoryLimit, None),
            Resource::Disk => (Verdict::DiskLimit, None),
            Resource::Processes => (Verdict::ProcessLimit, None),
        };
        Self {
            verdict,
            description: format!("went over its limit of {}", limits.describe(resource)),
            hint,
        }
    }
}

fn ran_out_of_memory(run: &Execution) -> bool {
    OUT_OF_MEMORY.iter().any(|words| run.complains(words))
        || run.prints("Terminating due to java.lang.OutOfMemoryError")
}

/// It ended in an error because it read on after the end of its input.
pub(super) fn has_run_dry(run: &Execution) -> bool {
    ["\nEOFError", "NoSuchElementException"].iter().any(|it| run.complains(it))
}

/// The words of a runtime that gave up are not the program's own error message.
const BREAKDOWNS: [&str; 10] = [
    "Traceback (most recent call last)",
    "\nSyntaxError",
    "\nIndentationError",
    "\nTabError",
    "can't open file",
    "Exception in thread",
    "Could not find or load main class",
    "panicked at",
    "\nNode.js v",
    "error while loading shared libraries",
];

pub(super) fn has_broken_down(status: i32, run: &Execution) -> bool {
    status == 127 || BREAKDOWNS.iter().any(|sign| run.complains(sign))
}

/// The run as if it had ended well, with only the program's own words.
pub(super) fn without_breakdown(run: &Execution) -> Execution {
    let signs =
        BREAKDOWNS.iter().filter_map(|sign| memchr::memmem::find(&run.stderr, sign.as_bytes()));
    let stderr = run.stderr[..signs.min().unwrap_or(run.stderr.len())].to_vec();
    Execution { ending: Ending::Exited(0), stderr, ..run.clone() }
}

fn repeats_itself(output: &[u8]) -> bool {
    let last_words = &output[output.len().saturating_sub(64)..];
    !last_words.is_empty() && memchr::memmem::find_iter(output, last_words).nth(3).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(ending: Ending, stderr: &str, any_exit: bool) -> Option<Verdict> {
        let run = Execution { ending, stderr: stderr.into(), ..Execution::default() };
        Fault::of(&run, &Limits::default(), any_exit).map(|fault| fault.verdict)
    }

    #[test]
    fn an_excused_exit_status_does_not_excuse_a_breakdown() {
        assert_eq!(verdict(Ending::Exited(1), "No stone there", false), Some(Verdict::BadExit));
        assert_eq!(verdict(Ending::Exited(1), "No stone there", true), None);
        let traceback = "Traceback (most recent call last):";
        assert_eq!(verdict(Ending::Exited(1), traceback, true), Some(Verdict::BadExit));
        assert_eq!(verdict(Ending::Signalled(11), "", true), Some(Verdict::Crashed));
    }

    #[test]
    fn a_failed_allocation_is_a_memory_limit_unless_the_program_recovers() {
        assert_eq!(
            verdict(Ending::Signalled(6), "std::bad_alloc", false),
            Some(Verdict::MemoryLimit)
        );
        assert_eq!(verdict(Ending::Exited(0), "caught std::bad_alloc", false), None);
    }
}
