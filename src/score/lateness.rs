//! Whether work is late, and by how many days.

use crate::model::{Lateness, Points, Policy, Receipt};

const DAY: i64 = 24 * 3600;

/// `extension` is in days.
pub fn lateness(receipt: &Receipt, policy: &Policy, extension: Option<&Points>) -> Lateness {
    let (Some(due), Some(time), false) = (policy.due, receipt.time, receipt.has_unread_time) else {
        let is_late = receipt.late && extension.is_none();
        return if is_late { Lateness::Unmeasured } else { Lateness::OnTime };
    };
    // A deadline of one's own never leaves a student worse off than the class.
    let due = receipt.deadline.map_or(due, |own| own.max(due));
    let extra_seconds =
        extension.map_or(0, |days| (days * &Points::from(DAY)).round().to_f64() as i64);
    match time.duration_since(due).as_secs().saturating_sub(extra_seconds) {
        seconds if seconds <= policy.grace.as_secs() => Lateness::OnTime,
        seconds => Lateness::Days((seconds - 1) / DAY + 1),
    }
}
