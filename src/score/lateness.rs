//! Whether work is late, and by how many days.

use crate::model::{Grade, Points, Policy};

const DAY: i64 = 24 * 3600;

pub enum Lateness {
    OnTime,
    /// Days begun since the student's deadline.
    Days(i64),
    /// The LMS says late, but there is no time or no deadline to count from.
    Unmeasured,
}

pub fn lateness(grade: &Grade, policy: &Policy) -> Lateness {
    let extension = grade.judgement.as_ref().and_then(|judgement| judgement.extension.as_ref());
    let (Some(due), Some(time)) = (policy.due, grade.receipt.time) else {
        return if grade.receipt.late && extension.is_none() {
            Lateness::Unmeasured
        } else {
            Lateness::OnTime
        };
    };
    let extra_seconds =
        extension.map_or(0, |days| (days * &Points::from(DAY)).round().to_f64() as i64);
    match time.duration_since(due).as_secs().saturating_sub(extra_seconds) {
        seconds if seconds <= policy.grace.as_secs() => Lateness::OnTime,
        seconds => Lateness::Days((seconds - 1) / DAY + 1),
    }
}
