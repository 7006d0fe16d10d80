//! Points each submission to those that are the same program.

use crate::model::Grade;
use crate::reading;

pub fn point_out(grades: &mut [Grade]) {
    let exercises = grades.first().map_or(0, |grade| grade.evidence.exercises.len());
    for exercise in 0..exercises {
        let shapes = grades.iter().map(|it| it.evidence.exercises.get(exercise)?.shape.as_ref());
        for group in reading::copies(&Vec::from_iter(shapes)) {
            for (&one, &other) in group.iter().flat_map(|one| group.iter().map(move |it| (one, it)))
            {
                let entry = |index: usize| grades[index].evidence.receipt.feedback_entry.as_ref();
                // The members of a group share one hand-in.
                if one != other && (entry(one).is_none() || entry(one) != entry(other)) {
                    let name = grades[other].evidence.submission.clone();
                    grades[one].same_as.push((exercise, name));
                }
            }
        }
    }
}
