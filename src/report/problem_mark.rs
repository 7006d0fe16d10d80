//! The mark of one problem, for the formats that have an entry for each problem and submission.

use crate::model::{Grade, Points, Status};

pub struct ProblemMark<'a> {
    pub status: Status,
    /// None where there is no mark.
    pub points: Option<&'a Points>,
    pub max_points: &'a Points,
}

impl<'a> ProblemMark<'a> {
    /// A lone problem's is the whole mark. An exercise's is without what applies to the total.
    pub fn of(grade: &'a Grade, exercise: usize) -> Self {
        let (whole, own) = (&grade.mark, &grade.mark.exercises[exercise]);
        let is_all_held = whole.open_concerns().any(|it| it.is_hold && it.exercise.is_none());
        let (status, points) = match grade.evidence.assignment {
            None => (whole.status, &whole.points),
            Some(_) if is_all_held && own.status.has_mark() => (Status::Held, &own.points),
            Some(_) => (own.status, &own.points),
        };
        Self { status, points: status.has_mark().then_some(points), max_points: &own.max_points }
    }
}
