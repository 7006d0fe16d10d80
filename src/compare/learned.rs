//! `mode = "meaning"`: one check, behind which stand those that were learned from the answers.

use super::meaning::MeaningReader;
use super::meaning::learn::{self, Lesson};
use super::{BadCheck, whole};
use crate::model::{Answer, Check, CheckKind, Comparison, Finding, Input, Mistake, Mode};

#[derive(Debug)]
pub struct Learned {
    /// Among the problem's checks.
    index: usize,
    pub lesson: Lesson,
}

impl Learned {
    /// `None` where no check has this mode.
    pub fn from(
        checks: &[Check],
        is_dialogue: bool,
        cases: &[(&Input, &Answer)],
    ) -> Result<Option<Self>, BadCheck> {
        let mut learned = checks.iter().enumerate().filter(|(_, check)| check.kind.is_learned());
        let Some((index, Check { kind: CheckKind::Output(comparison), .. })) = learned.next()
        else {
            return Ok(None);
        };
        let mut declared =
            checks.iter().enumerate().filter(|(_, check)| check.kind.reads_meaning());
        if let Some((index, _)) = learned.next().or(declared.next()) {
            let message = "another check has mode \"meaning\", and that reads all of the output; \
                           `casegrade verify --checks` writes it out as checks to edit";
            return Err(BadCheck { index, message: message.to_owned() });
        }
        let lesson = learn::lesson(cases, is_dialogue, whole::tolerance(comparison));
        Ok(Some(Self { index, lesson }))
    }

    pub fn reader(&self, is_dialogue: bool) -> Result<MeaningReader, BadCheck> {
        MeaningReader::new(&self.lesson.checks, is_dialogue)
            .map_err(|bad| BadCheck { index: self.index, ..bad })
    }

    /// The gravest of the learned checks' findings, as that of the one check.
    pub fn as_one(&self, findings: Vec<(usize, Finding)>) -> Vec<(usize, Finding)> {
        const MOST_TOLD: usize = 3;
        let gravest = findings.iter().map(|(_, finding)| finding.gravity()).max();
        let named = |(index, finding): &(usize, Finding)| match finding {
            Finding::Failed(it) | Finding::Unclear(it) if Some(finding.gravity()) == gravest => {
                // The name may come from a secret answer, and a sort is shown even then.
                let summary = format!("{}: {}", self.lesson.checks[*index].name, it.summary);
                Some(Mistake { summary, ..it.clone() })
            }
            _ => None,
        };
        let joined = findings.iter().filter_map(named).take(MOST_TOLD).reduce(|first, next| {
            let summary = format!("{}; {}", first.summary, next.summary);
            Mistake { summary, ..if next.is_absence() { next } else { first } }
        });
        let has_failed = findings.iter().any(|(_, finding)| matches!(finding, Finding::Failed(_)));
        let finding = match joined {
            Some(mistake) if has_failed => Finding::Failed(mistake),
            Some(mistake) => Finding::Unclear(mistake),
            None => Finding::Passed,
        };
        vec![(self.index, finding)]
    }
}

/// The checks that find nothing in any of a program's outputs, if no other check fails on any.
pub fn left_out(findings: &[(usize, Finding)]) -> Vec<usize> {
    const FEWEST: usize = 3;
    let is_missing =
        |finding: &Finding| matches!(finding, Finding::Failed(it) if it.sort == "missing");
    let of = |check: usize| findings.iter().filter(move |it| it.0 == check).map(|it| &it.1);
    let mut checks = Vec::from_iter(findings.iter().filter(|it| is_missing(&it.1)).map(|it| it.0));
    checks.sort_unstable();
    checks.dedup();
    checks
        .retain(|&check| of(check).count() >= FEWEST && of(check).all(|it| it != &Finding::Passed));
    let has_failed = |(check, finding): &(usize, Finding)| {
        matches!(finding, Finding::Failed(_)) && !(checks.contains(check) && is_missing(finding))
    };
    let is_right = |&(check, _): &(usize, Finding)| {
        of(check).filter(|it| **it == Finding::Passed).count() >= FEWEST
    };
    if findings.iter().any(is_right) && !findings.iter().any(has_failed) {
        checks
    } else {
        Vec::new()
    }
}

/// The reference may print more than the statement asks for, and only a person knows that.
pub fn doubt_left_out(findings: &mut [(usize, Finding)], left_out: &[usize]) {
    for (_, finding) in findings.iter_mut().filter(|(check, _)| left_out.contains(check)) {
        if let Finding::Failed(mistake) = finding.clone() {
            let summary = format!("{}, on any case; the other results are right", mistake.summary);
            *finding =
                Finding::Unclear(Mistake { sort: "left out".to_owned(), summary, ..mistake });
        }
    }
}

/// For an answer in which it is not known what matters. Only a person can tell another wording
/// from another result there.
pub fn judge_whole(answer: &[u8], actual: &[u8]) -> Finding {
    let loosely = Comparison { mode: Mode::Tokens, ignore_case: true, ..Comparison::default() };
    match whole::compare(&loosely, answer, actual) {
        None => Finding::Passed,
        Some(mistake) if actual.trim_ascii().is_empty() => Finding::Failed(mistake),
        Some(mistake) => Finding::Unclear(mistake),
    }
}
