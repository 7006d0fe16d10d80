//! A mark as a sum that a student can check: every line as it is shown adds up to the total.

use super::reasons::days_late;
use crate::model::{
    Adjustment, AdjustmentCause, ExerciseMark, Forfeit, Grade, ManualMark, PartMark, Points, Score,
};
use crate::text::printable;

pub struct Sum {
    pub lines: Vec<Line>,
    pub total: Score,
    pub max: Score,
}

pub struct Line {
    pub label: String,
    /// Why it is not what the cases alone suggest.
    pub why: Option<String>,
    pub points: Score,
    /// None for an adjustment.
    pub max: Option<Score>,
}

impl Sum {
    /// Of a lone problem's parts, or of an assignment's exercises.
    pub fn of(Grade { evidence, mark, .. }: &Grade) -> Self {
        let exercise_line = |(index, exercise): (usize, &ExerciseMark)| Line {
            label: evidence.exercise_name(index).to_owned(),
            why: None,
            points: exercise.rounded(&exercise.points),
            max: Some(exercise.max_points.round()),
        };
        let mut lines: Vec<Line> = match evidence.assignment {
            Some(_) => mark.exercises.iter().enumerate().map(exercise_line).collect(),
            None => mark.exercises.iter().flat_map(exercise_lines).collect(),
        };
        lines.extend(mark.adjustments.iter().map(adjustment_line));
        Self::balanced(lines, mark.rounded(&mark.points), mark.max_points.round())
    }

    pub fn of_exercise(exercise: &ExerciseMark) -> Self {
        let total = exercise.rounded(&exercise.points);
        Self::balanced(exercise_lines(exercise).collect(), total, exercise.max_points.round())
    }

    /// One line that equals the total tells nothing.
    pub fn is_worth_showing(&self) -> bool {
        self.lines.len() > 1 || self.lines.iter().any(|line| line.why.is_some())
    }

    /// The total is rounded once, from exact points, so rounded lines can miss it by a hundredth.
    fn balanced(mut lines: Vec<Line>, total: Score, max: Score) -> Self {
        let rest = &Points::from(total) - &lines.iter().map(|line| Points::from(line.points)).sum();
        if !rest.is_zero() {
            lines.push(Line {
                label: "Rounding".to_owned(),
                why: None,
                points: rest.round(),
                max: None,
            });
        }
        Self { lines, total, max }
    }
}

impl Line {
    /// "15 / 20", or "−5".
    pub fn amount(&self) -> String {
        self.max.map_or_else(|| signed(self.points), |max| format!("{} / {max}", self.points))
    }
}

/// "−5", "0" or "+5".
pub fn signed(change: Score) -> String {
    match change.to_f64() {
        points if points < 0.0 => format!("−{}", -points),
        0.0 => "0".to_owned(),
        points => format!("+{points}"),
    }
}

fn exercise_lines(exercise: &ExerciseMark) -> impl Iterator<Item = Line> {
    let parts = exercise.parts.iter().map(part_line);
    let parts = parts.chain(exercise.manual_parts.iter().map(manual_line));
    parts.chain(exercise.adjustments.iter().map(adjustment_line))
}

fn manual_line(part: &ManualMark) -> Line {
    let items = part.adjustments.iter().map(adjustment_line);
    let items = Vec::from_iter(items.map(|line| format!("{} {}", line.amount(), line.label)));
    let why = if part.points.is_some() { items.join("\n") } else { "Not marked.".to_owned() };
    Line {
        label: part.name.clone(),
        why: Some(why).filter(|why| !why.is_empty()),
        points: part.score().unwrap_or_default(),
        max: Some(part.max_points.round()),
    }
}

fn part_line(part: &PartMark) -> Line {
    let why = part.forfeit.as_ref().map(|forfeit| match forfeit {
        Forfeit::OnlyGiveaways => {
            "The only cases passed here are those that a program passes by chance, \
            without doing the work. They count once another case of this part passes."
                .to_owned()
        }
        Forfeit::Requires(part) => format!("It counts only with full marks for {part}."),
        Forfeit::AllOrNothing => "It is all or nothing: every case must pass.".to_owned(),
        Forfeit::AfterFirstFailure => "Cases after the first failed one do not count.".to_owned(),
    });
    Line { label: part.name.clone(), why, points: part.score(), max: Some(part.max_points.round()) }
}

fn adjustment_line(Adjustment { cause, change }: &Adjustment) -> Line {
    let (label, in_full) = match cause {
        AdjustmentCause::UnclearRead => {
            ("Unclear output, as the instructor read it".to_owned(), None)
        }
        AdjustmentCause::RuleDeduction { rule, points } => {
            (format!("Rule {rule} not met"), Some(points))
        }
        AdjustmentCause::RuleZero { rule } => (format!("Rule {rule} not met, so no points"), None),
        AdjustmentCause::Late { days, points } => (days_late(*days), Some(points)),
        AdjustmentCause::Item { text, points } => (printable(text), Some(points)),
        AdjustmentCause::FixCredited(points) => (
            format!("Credit for the program as it would be when fixed, less {}", points.round()),
            None,
        ),
        AdjustmentCause::Ceiling => ("Credit stops at full marks".to_owned(), None),
        AdjustmentCause::MarkSet(points) => {
            (format!("Mark set to {} by the instructor", points.round()), None)
        }
        AdjustmentCause::Deduction(points) => {
            ("The instructor’s deduction".to_owned(), Some(points))
        }
    };
    let cut_short = in_full.filter(|points| !(*points + change).is_zero());
    let why =
        cut_short.map(|points| format!("It is {} in full, but a mark stops at 0.", points.round()));
    Line { label, why, points: change.round(), max: None }
}
