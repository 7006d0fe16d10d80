//! Points that change only by recorded steps, so that the steps always add up.

use crate::model::{Action, Adjustment, AdjustmentCause, Item, Points, RuleResult};

pub struct RunningTotal {
    pub points: Points,
    pub adjustments: Vec<Adjustment>,
}

impl RunningTotal {
    pub fn new(points: Points) -> Self {
        Self { points, adjustments: Vec::new() }
    }

    pub fn set(&mut self, points: Points, cause: AdjustmentCause) {
        self.adjustments.push(Adjustment { cause, change: &points - &self.points });
        self.points = points;
    }

    pub fn deduct(&mut self, points: &Points, cause: AdjustmentCause) {
        self.set((&self.points - points).max(Points::zero()), cause);
    }

    pub fn charge(&mut self, RuleResult { name, action, .. }: &RuleResult) {
        let rule = name.clone();
        match action {
            Action::Deduct(points) => {
                self.deduct(points, AdjustmentCause::RuleDeduction { rule, points: points.clone() })
            }
            _ => self.set(Points::zero(), AdjustmentCause::RuleZero { rule }),
        }
    }

    /// Credit comes first and the ceiling last, so that the order of the items changes nothing.
    pub fn apply<'a>(&mut self, items: impl Iterator<Item = &'a Item>, max_points: &Points) {
        let ceiling = max_points.max(&self.points).clone();
        let mut items = Vec::from_iter(items);
        items.sort_by_key(|item| !item.is_credit());
        for Item { text, points, .. } in items {
            let cause = AdjustmentCause::Item { text: text.clone(), points: points.clone() };
            self.deduct(points, cause);
        }
        if self.points > ceiling {
            self.set(ceiling, AdjustmentCause::Ceiling);
        }
    }
}
