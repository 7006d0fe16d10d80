//! What an instructor should know about a run as a whole.

use std::path::Path;

use super::reasons::Reasons;
use crate::model::{Concern, Decision, Grade, Lms, Settings};
use crate::score;
use crate::text::{natural_order, some_of};

/// Where a row of the marks file does less than its author may think.
pub fn about_decisions(grade: &Grade) -> Vec<String> {
    let Some(decisions) = &grade.decisions else { return Vec::new() };
    let (name, reasons, open) =
        (&grade.evidence.submission, Reasons::of(grade), grade.mark.open_concerns());
    if open.clone().any(|it| matches!(it.concern, Concern::WorkChanged | Concern::WorkArrived)) {
        return vec![format!(
            "the work of {name} has changed since you decided on it; look at it, then edit its row in the marks file"
        )];
    }
    let known = Vec::from_iter(reasons.concerns().filter_map(|raised| reasons.name(raised)));
    let choice = if known.is_empty() {
        "it has none".to_owned()
    } else {
        format!("it has {}", some_of(&known))
    };
    let unmatched = score::unmatched_names(decisions);
    let mut notes = Vec::from_iter(unmatched.map(|it| format!("the decision for {name} names `{it}`, which was no hold or flag of that work when you wrote it; {choice}")));
    let unseen = Vec::from_iter(open.filter(|it| it.is_hold).filter_map(|it| reasons.name(it)));
    if !unseen.is_empty()
        && (decisions.row.decision == Some(Decision::Accept) || decisions.row.set_mark().is_some())
    {
        let unseen = some_of(&unseen);
        notes.push(format!("{name} is held for {unseen}, which you had not been shown when you decided; look at it, then edit its row in the marks file"));
    }
    notes
}

/// One sentence for all who handed in the same program.
pub fn about_copies(grades: &[Grade]) -> Option<String> {
    let groups = grades.iter().flat_map(|grade| {
        let by_exercise = grade.same_as.chunk_by(|one, other| one.0 == other.0);
        let name = &grade.evidence.submission;
        let is_first = move |others: &&[(usize, String)]| natural_order(name, &others[0].1).is_lt();
        by_exercise.filter(is_first).map(move |others| {
            let names = [name].into_iter().chain(others.iter().map(|(_, name)| name));
            let names = Vec::from_iter(names.map(String::as_str)).join(" = ");
            match grade.evidence.exercise_name(others[0].0) {
                "" => names,
                exercise => format!("{names} in {exercise}"),
            }
        })
    });
    let groups = Vec::from_iter(groups);
    (!groups.is_empty()).then(|| {
        let groups = some_of(&groups);
        format!(
            "the same program but for names, comments and spacing, which changes no mark: {groups}"
        )
    })
}

/// Moodle's importers have traps that no file of ours can avoid.
pub fn about_moodle(grades: &[Grade]) -> Vec<String> {
    let mut from_moodle = grades
        .iter()
        .map(|it| &it.evidence)
        .filter(|it| it.receipt.lms == Some(Lms::Moodle))
        .peekable();
    if from_moodle.peek().is_none() {
        return Vec::new();
    }
    let mut notes = vec![
        "in Moodle, import the marks first and feedback.zip after them: feedback makes the \
         worksheet count as out of date, and its marks are then skipped. Some versions also skip a mark of 0"
            .to_owned(),
    ];
    // A roster takes the id from each group. Without one, any folder may be a group's.
    if from_moodle
        .any(|it| it.student.as_ref().is_none_or(|it| it.id.is_none() || it.email.is_none()))
    {
        notes.push(
            "for group work, some versions of Moodle take a group's id in feedback.zip for a \
             participant's, and so give its feedback to another student; check its preview"
                .to_owned(),
        );
    }
    notes
}

/// The settings that made the folder's previous marks, and are not given now.
pub fn about_dropped_settings(earlier: &Settings, now: &Settings, folder: &Path) -> Option<String> {
    let kept = flags(now);
    // A flag with another value was changed on purpose. `--waive` is given once for each rule.
    let is_kept = |(flag, value): &(&str, String)| {
        kept.iter().any(|it| it.0 == *flag && (*flag != "--waive" || it.1 == *value))
    };
    let mut dropped =
        Vec::from_iter(flags(earlier).into_iter().filter(|it| !is_kept(it)).map(spelt));
    if now.downloads.iter().all(|path| earlier.downloads.contains(path)) {
        let gone = earlier.downloads.iter().filter(|path| !now.downloads.contains(path));
        dropped.extend(gone.map(|path| format!("the download {}", path.display())));
    }
    (!dropped.is_empty()).then(|| {
        format!(
            "the last run had {}, which this run does not. If you forgot, run again with what is gone; \
             from then on, `casegrade regrade {}` keeps every setting",
            some_of(&dropped),
            folder.display()
        )
    })
}

/// The flags that give these settings, as they would be typed.
pub fn as_flags(settings: &Settings) -> Vec<String> {
    let marks = settings.marks.iter().map(|path| ("--marks", path.display().to_string()));
    flags(settings).into_iter().chain(marks).map(spelt).collect()
}

fn flags(Settings { roster, column, policy, .. }: &Settings) -> Vec<(&'static str, String)> {
    let flags = [
        ("--roster", roster.as_ref().map(|path| path.display().to_string())),
        ("--column", column.clone()),
        ("--due", policy.due.map(|due| due.strftime("%Y-%m-%d %H:%M:%S").to_string())),
        (
            "--late-penalty",
            (!policy.late_penalty.is_zero()).then(|| policy.late_penalty.to_f64().to_string()),
        ),
        ("--grace", (!policy.grace.is_zero()).then(|| format!("{}s", policy.grace.as_secs()))),
        ("--attempt", policy.best_attempt.then(|| "best".to_owned())),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
    given.chain(policy.waived.iter().map(|rule| ("--waive", rule.clone()))).collect()
}

fn spelt((flag, value): (&str, String)) -> String {
    format!("{flag} {}", shlex::try_quote(&value).unwrap_or_default())
}
