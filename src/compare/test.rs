//! What a test of a suite reported of itself.

use crate::model::{
    EntryStatus, Execution, FILE_NOT_RUN, Finding, Mistake, NOT_RUN, Points, ReportEntry, Test,
};
use crate::text;

const MOST_LINES: usize = 20;

pub fn judge(test: &Test, run: &Execution) -> Finding {
    let Some(entry) = ReportEntry::deciding(&run.report, Some(test)) else {
        return Finding::NotApplicable;
    };
    let (sort, summary) = match (entry.status, share(test, run)) {
        (EntryStatus::Passed, None) => return Finding::Passed,
        (EntryStatus::Passed, Some(share)) => (
            "partly right",
            format!("it earned {}% of its weight", (&share * &Points::from(100)).round()),
        ),
        (EntryStatus::Skipped, _) => {
            ("skipped", "it was skipped, and the reference does not skip it".to_owned())
        }
        _ if entry.text.trim().is_empty() => ("failed", "it failed".to_owned()),
        _ if entry.test.id.is_empty() && !entry.test.file.is_empty() => {
            (FILE_NOT_RUN, text::excerpt(entry.text.as_bytes(), MOST_LINES))
        }
        (status, _) if status == EntryStatus::NotRun || entry.test.id.is_empty() => {
            (NOT_RUN, text::excerpt(entry.text.as_bytes(), MOST_LINES))
        }
        _ => ("failed", text::excerpt(entry.text.as_bytes(), MOST_LINES)),
    };
    Finding::Failed(Mistake::new(sort, summary))
}

/// What a test gave itself of its weight, unless it passed with all of that.
pub fn share(test: &Test, run: &Execution) -> Option<Points> {
    let entry = ReportEntry::deciding(&run.report, Some(test))?;
    let number =
        |text: &Option<String>| Points::from_f64(text.as_ref()?.parse::<f64>().ok()?.max(0.0));
    let (score, weight) = (number(&entry.score)?, number(&test.weight)?);
    let is_short = score < weight || entry.status != EntryStatus::Passed;
    (is_short && !weight.is_zero()).then(|| &score.min(weight.clone()) / &weight)
}
