//! Which held programs print alike, so that one decision can serve them all.

use std::collections::BTreeSet;

use super::{CaseResult, ExerciseEvidence, Mistake, Verdict};

const PREFIX: &str = "alike-";
const DIGITS: usize = 6;

/// Whether a row of the marks file names such a group.
pub fn is_likeness(name: &str) -> bool {
    let is_hash = |it: &str| it.len() == DIGITS && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.to_ascii_lowercase().strip_prefix(PREFIX).is_some_and(is_hash)
}

impl ExerciseEvidence {
    /// The unclear cases whose runs were kept, each with its mistakes.
    pub fn unclear_mistakes(&self) -> impl Iterator<Item = (&CaseResult, &[Mistake])> {
        let unclear = self.cases.iter().filter(|case| case.verdict == Verdict::Unclear);
        unclear.filter_map(|case| Some((case, &case.failure.as_ref()?.mistakes[..])))
    }

    /// A name that programs share whose unclear outputs are in doubt at the same words, for the
    /// same reasons. `None` where the doubt is not about one place.
    pub fn find_likeness(&self) -> Option<String> {
        let mut doubts = BTreeSet::new();
        for (_, mistakes) in self.unclear_mistakes() {
            mistakes.iter().find(|it| it.slot.is_some())?;
            doubts.extend(mistakes.iter().map(|it| {
                let slot = it.slot.as_deref().unwrap_or_default();
                format!("{}\n{}\n{}", it.check, without_values(&it.summary), without_values(slot))
            }));
        }
        let text = doubts.into_iter().reduce(|all, next| all + "\n" + &next)?;
        let hash = blake3::hash(format!("{}\n{text}", self.problem).as_bytes());
        Some(format!("{PREFIX}{}", &hash.to_hex()[..DIGITS]))
    }
}

/// Its words and marks, with `#` for each number.
fn without_values(text: &str) -> String {
    let kept = text.chars().filter(|c| c.is_alphanumeric() || "«»%+-.".contains(*c));
    let mut shape = Vec::from_iter(
        kept.flat_map(char::to_lowercase).map(|c| if c.is_ascii_digit() { '#' } else { c }),
    );
    shape.dedup_by(|later, earlier| *later == '#' && *earlier == '#');
    shape.into_iter().collect()
}
