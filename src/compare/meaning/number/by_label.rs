//! The finding that the labels of one output give by themselves.

use super::agreement::{Agreement, agreement};
use super::statements::{MOST_READINGS, Statements};
use super::token::{Numeral, Sign};
use super::{Quantity, Wanted};
use crate::model::{Finding, Mistake};

impl Quantity {
    /// `None` where no number has its label.
    pub(super) fn by_label(&self, wanted: &Wanted, values: &[&Numeral]) -> Option<Finding> {
        let agreements = Vec::from_iter(values.iter().map(|got| self.of_numeral(wanted, got)));
        let (worst, best) = (*agreements.iter().min()?, *agreements.iter().max()?);
        let yours = || values.iter().map(|got| short(&got.value)).collect::<Vec<_>>().join(" and ");
        let expected = &wanted.value;
        Some(match values {
            _ if values.len() > MOST_READINGS => Finding::Failed(Mistake::new(
                "several values",
                format!("expected {expected}, yours gives many different values"),
            )),
            _ if best == Agreement::Same && worst >= Agreement::Near => Finding::Passed,
            [got] if self.hangs_on_dash(wanted, got) => Finding::Unclear(Mistake::new(
                "perhaps a minus sign",
                format!("expected {expected}, yours {} if that dash is a minus sign", yours()),
            )),
            [got] => wanted.missed_by(&got.value, best),
            _ => {
                let summary = format!("expected {expected}, yours gives both {}", yours());
                let is_one_right = best > Agreement::Different;
                let finding = if is_one_right { Finding::Unclear } else { Finding::Failed };
                finding(Mistake::new("several values", summary))
            }
        })
    }

    /// Where it ends, if the right number stands among a few that have no label.
    pub(super) fn spare_end(
        &self,
        wanted: &Wanted,
        statements: &Statements,
        checks: usize,
    ) -> Option<usize> {
        let spare = statements.spare(checks).into_iter();
        spare
            .filter(|got| self.of_numeral(wanted, got) > Agreement::Different)
            .find_map(|it| it.end)
    }

    fn of_numeral(&self, wanted: &Wanted, got: &Numeral) -> Agreement {
        let plain = agreement(self.tolerance, &wanted.value, &got.value);
        match got.sign {
            Sign::Either => {
                plain.max(agreement(self.tolerance, &wanted.value, &format!("-{}", got.value)))
            }
            _ => plain,
        }
    }

    /// Whether a number is right if the dash before it is no minus sign after all.
    fn hangs_on_dash(&self, wanted: &Wanted, got: &Numeral) -> bool {
        let unsigned = got.value.trim_start_matches('-');
        got.sign == Sign::LikelyMinus
            && agreement(self.tolerance, &wanted.value, unsigned) == Agreement::Same
    }
}

impl Wanted {
    pub(super) fn missed_by(&self, got: &str, agreement: Agreement) -> Finding {
        let summary = format!("expected {}, yours {}", short(&self.value), short(got));
        if agreement == Agreement::Near {
            return Finding::Unclear(Mistake::new("rounded differently", summary));
        }
        let is_high = got.parse::<f64>().ok() > self.value.parse().ok();
        Finding::Failed(Mistake::new(if is_high { "too high" } else { "too low" }, summary))
    }
}

pub fn short(number: &str) -> String {
    const MOST_DIGITS: usize = 40;
    number.get(..MOST_DIGITS).map_or_else(|| number.into(), |start| format!("{start}…"))
}
