//! Expected and actual output → a finding with its evidence. Nothing here does I/O.
//!
//! `whole` compares all of a text, `search` looks for a piece of it, and `meaning` reads boards,
//! numbers, choices, sequences and error messages out of any wording. `call` and `test` read a harness's report.

mod call;
mod learned;
mod meaning;
mod search;
mod test;
#[cfg(test)]
mod tests;
mod tolerance;
mod whole;

use std::sync::Arc;

use crate::model::{
    Answer, Check, CheckKind, Comparison, Ending, EntryStatus, Execution, ExitStatus, Finding,
    Input, Mistake, Mode, ReportEntry, RunKind, Test,
};
use crate::text::printable;
use call::ExpectedCall;
pub use call::answer_of;
use learned::Learned;
pub use meaning::Style;
pub use meaning::learn::Lesson;
use meaning::{Meaning, MeaningReader};
use search::TextSearch;
pub use test::share;
use whole::KattisFlags;

/// A check that cannot work as it is written, or not with the answer of some case.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct BadCheck {
    pub index: usize,
    pub message: String,
}

impl BadCheck {
    fn at(index: usize) -> impl Fn(String) -> Self {
        move |message| Self { index, message }
    }
}

/// The checks of a problem, compiled once.
#[derive(Debug)]
pub struct Comparer {
    checks: Vec<Check>,
    /// One for each check.
    searches: Vec<Option<TextSearch>>,
    reader: MeaningReader,
    /// Where there is one, the checks of `reader` are its own.
    learned: Option<Learned>,
}

/// What the checks want from a run of one case.
#[derive(Debug)]
pub struct Expected {
    /// One for each check.
    wants: Vec<Want>,
    meaning: Meaning,
}

#[derive(Debug)]
enum Want {
    Nothing,
    DecidedElsewhere,
    Output(Comparison, Arc<Vec<u8>>),
    Kattis(KattisFlags, Arc<Vec<u8>>),
    AnyOrder {
        ignore_case: bool,
        text: Arc<Vec<u8>>,
    },
    File {
        name: String,
        comparison: Comparison,
        text: Vec<u8>,
    },
    Exit(ExitStatus),
    Call(Box<ExpectedCall>),
    Test(Box<Test>),
    Search {
        captures: Vec<String>,
    },
    Meaning,
    /// With the answer, if the learned checks do not cover it.
    Learned(Option<Arc<Vec<u8>>>),
}

impl Expected {
    /// Whether the case counts for the check with this index.
    pub fn applies(&self, check: usize) -> bool {
        !matches!(self.wants.get(check), None | Some(Want::Nothing))
    }

    /// Whether the program's other outputs can help to judge this case, and this one the others.
    pub fn reads_meaning(&self) -> bool {
        self.meaning.applying().next().is_some()
    }

    pub fn wants_message(&self) -> bool {
        self.meaning.wants_message()
    }

    /// The same for cases that make a program print in the same way.
    pub fn kind(&self) -> Vec<Vec<usize>> {
        self.meaning.kind()
    }
}

impl Comparer {
    /// `cases` show the wording of the answers, and are what `mode = "meaning"` learns from.
    pub fn new(
        checks: &[Check],
        is_dialogue: bool,
        cases: &[(&Input, &Answer)],
    ) -> Result<Self, BadCheck> {
        let compile = |kind: &CheckKind| match kind {
            CheckKind::Output(comparison) | CheckKind::Value(comparison) => {
                whole::validate(comparison).map(|()| None)
            }
            CheckKind::File(file) if file.compare.mode == Mode::Meaning => {
                Err("mode \"meaning\" reads standard output, and no file".to_owned())
            }
            CheckKind::File(file) => whole::validate(&file.compare).map(|()| None),
            CheckKind::Contains(text) => TextSearch::for_text(text, true).map(Some),
            CheckKind::Lacks(text) => TextSearch::for_text(text, false).map(Some),
            CheckKind::Regex(regex) => TextSearch::for_pattern(regex).map(Some),
            _ => Ok(None),
        };
        let searches = (checks.iter().enumerate())
            .map(|(index, check)| compile(&check.kind).map_err(BadCheck::at(index)))
            .collect::<Result<_, _>>()?;
        let learned = Learned::from(checks, is_dialogue, cases)?;
        let mut reader = match &learned {
            Some(learned) => learned.reader(is_dialogue)?,
            None => MeaningReader::new(checks, is_dialogue)?,
        };
        reader.note_wording(cases);
        Ok(Self { checks: checks.to_vec(), searches, reader, learned })
    }

    pub fn lesson(&self) -> Option<&Lesson> {
        self.learned.as_ref().map(|learned| &learned.lesson)
    }

    /// Reads what each check wants from the answer of a case.
    pub fn expect(
        &self,
        input: &Input,
        answer: &Answer,
        checker_args: &[String],
    ) -> Result<Expected, BadCheck> {
        // What a call prints counts only where the reference printed something.
        let has_output = input.kind == RunKind::Program || !answer.stdout.trim_ascii().is_empty();
        let meaning = match self.reader.expect(input, answer) {
            _ if !has_output => Meaning::default(),
            // An answer unlike those that were learned from is compared whole.
            Err(_) if self.learned.is_some() => Meaning::default(),
            meaning => meaning?,
        };
        let mut wants = Vec::new();
        for (index, (check, search)) in self.checks.iter().zip(&self.searches).enumerate() {
            let text = || answer.stdout.clone();
            wants.push(match &check.kind {
                CheckKind::Value(comparison) => match &answer.value {
                    Some(value) => {
                        let call = ExpectedCall::new(
                            &input.stdin,
                            value,
                            has_output,
                            whole::tolerance(comparison),
                        );
                        Want::Call(call.map_err(BadCheck::at(index))?.into())
                    }
                    None => Want::Nothing,
                },
                CheckKind::Test => {
                    input.kind.only_test().map_or(Want::Nothing, |it| Want::Test(it.clone().into()))
                }
                CheckKind::Exit(_) if input.kind != RunKind::Program => Want::Nothing,
                kind if !has_output
                    && !matches!(kind, CheckKind::File(_) | CheckKind::Sanitizers) =>
                {
                    Want::Nothing
                }
                kind if kind.is_learned() => {
                    let is_covered =
                        self.lesson().is_some_and(|it| !it.is_partial && !it.checks.is_empty())
                            && meaning.is_understood();
                    Want::Learned((!is_covered).then(text))
                }
                CheckKind::Output(comparison) => Want::Output(comparison.clone(), text()),
                CheckKind::Kattis => {
                    let flags = KattisFlags::parse(checker_args).map_err(BadCheck::at(index))?;
                    Want::Kattis(flags, text())
                }
                CheckKind::AnyOrder(any) => {
                    Want::AnyOrder { ignore_case: any.ignore_case, text: text() }
                }
                CheckKind::File(file) => {
                    answer.files.get(&file.name).map_or(Want::Nothing, |text| Want::File {
                        name: file.name.clone(),
                        comparison: file.compare.clone(),
                        text: text.clone(),
                    })
                }
                CheckKind::Exit(exit) => Want::Exit(exit.status),
                CheckKind::Contains(_) | CheckKind::Lacks(_) | CheckKind::Regex(_) => search
                    .as_ref()
                    .and_then(|search| search.expect(&answer.stdout))
                    .map_or(Want::Nothing, |captures| Want::Search { captures }),
                CheckKind::Grid(_)
                | CheckKind::Number(_)
                | CheckKind::Choice(_)
                | CheckKind::Sequence(_)
                | CheckKind::Message(_) => {
                    if meaning.applying().any(|it| it == index) {
                        Want::Meaning
                    } else {
                        Want::Nothing
                    }
                }
                CheckKind::Checker | CheckKind::Sanitizers => Want::DecidedElsewhere,
            });
        }
        Ok(Expected { wants, meaning })
    }

    /// How a program says things, going by its runs of some cases.
    pub fn style(&self, runs: &[(&Expected, &Execution)]) -> Style {
        let runs = Vec::from_iter(runs.iter().map(|(it, run)| (&it.meaning, *run)));
        let mut style = self.reader.style(&runs);
        if self.lesson().is_some_and(|lesson| lesson.checks.len() > 1) {
            let findings =
                runs.iter().flat_map(|(it, run)| self.reader.judge(it, run, &style).by_check);
            style.left_out = learned::left_out(&Vec::from_iter(findings));
        }
        style
    }

    /// One finding for each check, in order.
    pub fn judge(
        &self,
        expected: &Expected,
        run: &Execution,
        style: Option<&Style>,
    ) -> Vec<Finding> {
        let unknown = Style::default();
        let style = style.unwrap_or(&unknown);
        let mut read = self.reader.judge(&expected.meaning, run, style).by_check;
        learned::doubt_left_out(&mut read, &style.left_out);
        self.findings(expected, run, read)
    }

    /// The same, unless more of the program's outputs could change a finding.
    pub fn judge_if_plain(
        &self,
        expected: &Expected,
        run: &Execution,
        style: Option<&Style>,
    ) -> Option<Vec<Finding>> {
        let read = self.reader.judge(&expected.meaning, run, style.unwrap_or(&Style::default()));
        read.is_settled.then(|| self.findings(expected, run, read.by_check))
    }

    fn findings(
        &self,
        expected: &Expected,
        run: &Execution,
        mut read: Vec<(usize, Finding)>,
    ) -> Vec<Finding> {
        let mut findings: Vec<_> = (expected.wants.iter().zip(&self.searches))
            .map(|(want, search)| want.judge(search.as_ref(), run))
            .collect();
        if let Some(learned) = &self.learned {
            read = learned.as_one(read);
        }
        for (index, finding) in read {
            if finding.gravity() > findings[index].gravity() {
                findings[index] = finding;
            }
        }
        // Where a call did not get to its end, what it has not printed says nothing more.
        let is_cut_short = ReportEntry::deciding(&run.report, None)
            .is_some_and(|it| it.status != EntryStatus::Returned);
        let call = expected.wants.iter().position(|want| matches!(want, Want::Call(_)));
        if let Some(call) = call.filter(|&it| is_cut_short && findings[it] != Finding::Passed) {
            let others = findings.iter_mut().enumerate().filter(|(index, _)| *index != call);
            others.for_each(|(_, finding)| *finding = Finding::NotApplicable);
        }
        for (finding, check) in findings.iter_mut().zip(&self.checks) {
            if let Finding::Failed(mistake) | Finding::Unclear(mistake) = finding {
                mistake.check.clone_from(&check.name);
            }
        }
        findings
    }
}

impl Want {
    fn judge(&self, search: Option<&TextSearch>, run: &Execution) -> Finding {
        let mistake = match self {
            Self::Nothing | Self::DecidedElsewhere | Self::Meaning | Self::Learned(None) => {
                return Finding::NotApplicable;
            }
            Self::Call(call) => return call.judge(run),
            Self::Test(test) => return test::judge(test, run),
            Self::Learned(Some(text)) => return learned::judge_whole(text, &run.stdout),
            Self::Output(comparison, text) => whole::compare(comparison, text, &run.stdout),
            Self::Kattis(flags, text) => flags.compare(text, &run.stdout),
            Self::AnyOrder { ignore_case, text } => {
                whole::compare_in_any_order(*ignore_case, text, &run.stdout)
            }
            Self::File { name, comparison, text } => match run.files.get(name) {
                Some(written) => whole::compare(comparison, text, written),
                None => {
                    Some(Mistake::new("no file", format!("{} was not written", printable(name))))
                }
            },
            Self::Exit(status) => compare_exit(*status, run.ending),
            Self::Search { captures } => search.and_then(|search| search.judge(captures, run)),
        };
        mistake.map_or(Finding::Passed, Finding::Failed)
    }
}

fn compare_exit(expected: ExitStatus, ending: Ending) -> Option<Mistake> {
    let (wanted, is_right) = match expected {
        ExitStatus::Exactly(status) => {
            (format!("status {status}"), ending == Ending::Exited(status))
        }
        ExitStatus::Any(_) => ("any status but 0".to_owned(), ending != Ending::Exited(0)),
    };
    let yours = match ending {
        Ending::Exited(_) if is_right => return None,
        Ending::Exited(status) => status.to_string(),
        Ending::Signalled(_) | Ending::Exceeded(_) => "did not exit by itself".into(),
    };
    Some(Mistake::new("wrong exit status", format!("expected {wanted}, yours {yours}")))
}

/// Compares two whole texts.
pub fn compare_text(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Mistake> {
    whole::compare(comparison, expected, actual)
        .map(|mistake| Mistake { check: "Output".into(), ..mistake })
}

/// A short piece of somebody's text, in quotes and safe to show.
fn quoted(text: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", shortened(text.as_ref(), 60))
}

fn shortened(text: &[u8], most_bytes: usize) -> String {
    let end = character_start(text, most_bytes);
    printable(&text[..end]) + if end < text.len() { "…" } else { "" }
}

/// The nearest place at or before `at` that does not split a UTF-8 character.
fn character_start(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    let continues = |place: &usize| text.get(*place).is_some_and(|byte| byte & 0xc0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|place| !continues(place)).unwrap_or(at)
}
