//! Ties a row of the marks file to the work and the concerns that its author had before them.
//!
//! That is what the folder showed when the row was last edited. So a row that is left alone never
//! reaches later work or later holds, and editing it renews it for what is shown now.

use super::mark::mark;
use crate::model::{
    Concern, ConcernReply, Decision, Decisions, Evidence, MarksRow, Policy, Reply, Selector, Work,
};

/// What the marks folder showed of a student before this run.
#[derive(Clone, Copy)]
pub enum LastShown<'a> {
    /// The folder is new, so the row comes from elsewhere.
    NoRun,
    /// The last run did not have this student.
    Nothing,
    Work(&'a Evidence, &'a Policy),
}

/// `earlier` is what the student's row was tied to in the last run.
pub fn decide(
    row: &MarksRow,
    earlier: Option<&Decisions>,
    shown: LastShown,
    (now, policy): (&Evidence, &Policy),
) -> Decisions {
    let work = Work::of(now);
    let names_this_work = row.hand_in.as_ref().is_some_and(|label| work.has_label(label));
    let is_relabelled = names_this_work
        && earlier
            .is_some_and(|it| it.row.hand_in != row.hand_in && !it.work.is_still(&work, None));
    if let Some(earlier) = earlier.filter(|it| it.row.about_work() == row.about_work())
        && !is_relabelled
    {
        return Decisions {
            row: row.clone(),
            work: completed(&earlier.work, &work),
            ..earlier.clone()
        };
    }
    let (seen, policy) = match shown {
        LastShown::Work(evidence, policy) if !is_relabelled || Work::of(evidence) == work => {
            (evidence, policy)
        }
        LastShown::NoRun if row.hand_in.is_none() => (now, policy),
        _ if names_this_work => (now, policy),
        _ => {
            let work = Work::labelled(now, row.hand_in.as_deref().unwrap_or(Work::NONE));
            return Decisions { row: row.clone(), work, ..Decisions::default() };
        }
    };
    let seen_mark = mark(seen, policy, earlier);
    let shown_work = Work::of(seen);
    let seen_work = completed(&shown_work, &work);
    let (for_this_work, for_other_work): (Vec<_>, Vec<_>) =
        earlier.iter().flat_map(|it| &it.replies).partition(|it| it.is_for(&shown_work));
    let name = |index| seen.exercise_name(index).to_owned();
    let mut concerns = Vec::from_iter(
        seen_mark.concerns.into_iter().map(|it| (it.exercise.map(name), it.concern)),
    );
    // What was answered before may only be set aside for now, as by `--waive`.
    for answered in for_this_work.into_iter().map(|it| (it.exercise.clone(), it.concern.clone())) {
        if !concerns.contains(&answered) {
            concerns.push(answered);
        }
    }
    let reply = |(exercise, concern): (Option<String>, Concern)| {
        let (reply, is_by_name) = reply_of(row, exercise.as_deref(), &concern)?;
        let work = seen_work.at(exercise.as_deref());
        Some(ConcernReply { exercise, concern, reply, is_by_name, work })
    };
    let mut replies = Vec::from_iter(concerns.into_iter().filter_map(reply));
    // The other replies came with a mark or a comment that the row may no longer hold.
    let stands_alone = |it: &&ConcernReply| it.reply.is_ruling();
    replies.extend(for_other_work.into_iter().filter(stands_alone).cloned());
    let max_points = Some(seen_mark.max_points);
    Decisions { row: row.clone(), work: seen_work, max_points, replies, ..Decisions::default() }
}

/// The names in a row that fit nothing that its author was shown.
pub fn unmatched_names(decisions: &Decisions) -> impl Iterator<Item = &str> {
    let names = decisions.row.named_replies.iter().map(|(_, name)| name.as_str());
    names.filter(|name| {
        decisions.replies.iter().all(|it| fit(name, it.exercise.as_deref(), &it.concern).is_none())
    })
}

/// Fills in the fingerprints of which only the start was known.
fn completed(seen: &Work, now: &Work) -> Work {
    let complete = |(name, seen): (&String, &String)| {
        let whole = now.0.get(name).filter(|now| now.starts_with(seen)).unwrap_or(seen);
        (name.clone(), whole.clone())
    };
    Work(seen.0.iter().map(complete).collect())
}

/// The closest name in the row decides, and of equally close ones the last. The flag says whether
/// that name is the concern's own.
fn reply_of(row: &MarksRow, exercise: Option<&str>, concern: &Concern) -> Option<(Reply, bool)> {
    concern.name()?;
    let fitting = |(reply, name): &(Reply, String)| Some((fit(name, exercise, concern)?, *reply));
    let to_all = match row.named_replies.iter().filter_map(fitting).max_by_key(|(fit, _)| *fit) {
        Some((fit, reply)) => return Some((reply, fit != Closeness::Pattern)),
        None if row.set_mark().is_some() => Reply::Superseded,
        None if row.decision == Some(Decision::Accept) => Reply::Accepted,
        None if row.comment.is_some() || row.deduction.is_some() => Reply::Noted,
        None => return None,
    };
    Some((to_all, false))
}

/// How well a name in the marks file fits a concern, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// Its kind, its exercise, a folder above its case, or a wildcard.
    Pattern,
    Name,
    NameWithExercise,
}

fn fit(written: &str, exercise: Option<&str>, concern: &Concern) -> Option<Closeness> {
    let (written, name) = (written.to_lowercase(), concern.name()?.to_lowercase());
    let qualified = |name: &str| format!("{}/{name}", exercise.unwrap_or_default().to_lowercase());
    let selector = Selector::new([&written]);
    let is_picked = |name: &str| selector.matches(name) || selector.matches(&qualified(name));
    if written == qualified(&name) {
        Some(Closeness::NameWithExercise)
    } else if written == name {
        Some(Closeness::Name)
    } else {
        (is_picked(&name) || is_picked(concern.kind())).then_some(Closeness::Pattern)
    }
}
