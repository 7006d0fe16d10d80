//! Expected and actual output → a finding with its evidence. Nothing here does I/O.
//!
//! `whole` compares all of a text, `search` looks for a piece of it, and `meaning` reads boards,
//! labelled numbers and error messages out of any wording.

mod meaning;
mod search;
#[cfg(test)]
mod tests;
mod tolerance;
mod whole;

use std::sync::Arc;

use crate::model::{
    Answer, Check, CheckKind, Comparison, Ending, Execution, Finding, Input, Mistake,
};
use crate::text::printable;
pub use meaning::UsualOutput;
use meaning::{Meaning, MeaningReader};
use search::TextSearch;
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
    AnyOrder { ignore_case: bool, text: Arc<Vec<u8>> },
    File { name: String, comparison: Comparison, text: Vec<u8> },
    Exit(i32),
    Search { captures: Vec<String> },
    Meaning,
}

impl Expected {
    /// Whether the case counts for the check with this index.
    pub fn applies(&self, check: usize) -> bool {
        !matches!(self.wants.get(check), None | Some(Want::Nothing))
    }
}

impl Comparer {
    pub fn new(checks: &[Check]) -> Result<Self, BadCheck> {
        let compile = |kind: &CheckKind| match kind {
            CheckKind::Output(comparison) => whole::validate(comparison).map(|()| None),
            CheckKind::File(file) => whole::validate(&file.compare).map(|()| None),
            CheckKind::Contains(text) => TextSearch::for_text(text, true).map(Some),
            CheckKind::Lacks(text) => TextSearch::for_text(text, false).map(Some),
            CheckKind::Regex(regex) => TextSearch::for_pattern(regex).map(Some),
            _ => Ok(None),
        };
        let searches = (checks.iter().enumerate())
            .map(|(index, check)| compile(&check.kind).map_err(BadCheck::at(index)))
            .collect::<Result<_, _>>()?;
        Ok(Self { checks: checks.to_vec(), searches, reader: MeaningReader::new(checks)? })
    }

    /// Reads what each check wants from the answer of a case.
    pub fn expect(
        &self,
        input: &Input,
        answer: &Answer,
        checker_args: &[String],
    ) -> Result<Expected, BadCheck> {
        let meaning = self.reader.expect(input, &answer.stdout)?;
        let mut wants = Vec::new();
        for (index, (check, search)) in self.checks.iter().zip(&self.searches).enumerate() {
            let text = || answer.stdout.clone();
            wants.push(match &check.kind {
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
                CheckKind::Grid(_) | CheckKind::Number(_) | CheckKind::Message(_) => {
                    if meaning.applies(index) { Want::Meaning } else { Want::Nothing }
                }
                CheckKind::Checker | CheckKind::Sanitizers => Want::DecidedElsewhere,
            });
        }
        Ok(Expected { wants, meaning })
    }

    /// What a program prints when it has a result, if this run shows that.
    pub fn usual_output(&self, expected: &Expected, run: &Execution) -> Option<UsualOutput> {
        self.reader.usual_output(&expected.meaning, run)
    }

    /// One finding for each check, in order. The program's usual words are no error message.
    pub fn judge(
        &self,
        expected: &Expected,
        run: &Execution,
        usual_output: Option<&UsualOutput>,
    ) -> Vec<Finding> {
        let mut findings: Vec<_> = (expected.wants.iter().zip(&self.searches))
            .map(|(want, search)| want.judge(search.as_ref(), run))
            .collect();
        for (index, finding) in self.reader.judge(&expected.meaning, run, usual_output) {
            findings[index] = finding;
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
            Self::Nothing | Self::DecidedElsewhere | Self::Meaning => {
                return Finding::NotApplicable;
            }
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

fn compare_exit(expected: i32, ending: Ending) -> Option<Mistake> {
    let yours = match ending {
        Ending::Exited(status) if status == expected => return None,
        Ending::Exited(status) => status.to_string(),
        Ending::Signalled(_) | Ending::Exceeded(_) => "did not exit by itself".into(),
    };
    Some(Mistake::new("wrong exit status", format!("expected status {expected}, yours {yours}")))
}

/// Compares two whole texts.
pub fn compare_text(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Mistake> {
    whole::compare(comparison, expected, actual)
        .map(|mistake| Mistake { check: "Output".into(), ..mistake })
}

/// A short piece of somebody's text, in quotes and safe to show.
fn quoted(text: impl AsRef<[u8]>) -> String {
    const MOST_BYTES: usize = 60;
    let text = text.as_ref();
    let end = character_start(text, MOST_BYTES);
    format!("\"{}{}\"", printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

/// The nearest place at or before `at` that does not split a UTF-8 character.
fn character_start(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    let continues = |place: &usize| text.get(*place).is_some_and(|byte| byte & 0xc0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|place| !continues(place)).unwrap_or(at)
}
