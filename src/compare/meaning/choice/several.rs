//! A choice that is made several times in one output, such as once for each number of the input.

use super::Choice;
use super::mentions::Mention;
use super::verdict::missing;
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Printout, REACH, Role};
use crate::compare::quoted;
use crate::model::{Finding, Mistake};

const MOST_TOLD: usize = 20;

impl Choice {
    pub(super) fn judge_several(
        &self,
        wanted: &[usize],
        (printout, given): (&Printout, &Given),
        expected: &str,
    ) -> Finding {
        let (all, news) = (self.mentions(printout, false), self.mentions(printout, true));
        let beside_input =
            Vec::from_iter(all.iter().copied().filter(|it| echo_before(printout, it.at).is_some()));
        // The same may be given once more, such as for an average.
        let is_right = |said: &&Vec<Mention>| {
            said.len() <= wanted.len() + 1
                && said.iter().take(wanted.len()).map(|it| &it.option).eq(wanted)
        };
        if let Some(said) = [&all, &news, &beside_input].into_iter().find(is_right) {
            return out_of_turn(&said[..wanted.len()], printout, given).map_or(
                Finding::Passed,
                |at| {
                    let summary =
                        format!("yours says {expected}, but beside the input in another order");
                    Finding::Unclear(Mistake::new("another order", summary).at(printout.marked(at)))
                },
            );
        }
        let Some(first) = all.first() else { return Finding::Failed(missing(expected)) };
        let yours =
            Vec::from_iter(all.iter().take(MOST_TOLD).map(|it| &*self.options[it.option].text));
        let mistake = Mistake::new(
            "wrong choice",
            format!("expected {expected}, yours says {}", quoted(yours.join(", "))),
        );
        let mut rest = all.iter();
        match wanted.iter().all(|option| rest.any(|it| it.option == *option)) {
            true => Finding::Unclear(mistake.at(printout.marked(first.at))),
            false => Finding::Failed(mistake),
        }
    }
}

/// The first choice that follows an echo of an earlier part of the input than the one before it did.
fn out_of_turn(said: &[Mention], printout: &Printout, given: &Given) -> Option<usize> {
    let mut earliest = 0;
    for &Mention { at, .. } in said {
        let Some(echo) = echo_before(printout, at) else {
            continue;
        };
        match given.fields_with(echo) >> earliest {
            0 => return Some(at),
            fields => earliest += fields.trailing_zeros(),
        }
    }
    None
}

fn echo_before(printout: &Printout, at: usize) -> Option<f64> {
    let mut before = (1..=REACH as isize).map_while(|offset| printout.beside(at, -offset));
    before.find(|it| it.role == Role::Echo)?.value
}
