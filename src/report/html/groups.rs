//! What the class got wrong: the submissions with the same causes, or else the same symptoms.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::{ExerciseEvidence, Failure, Grade, Stage, Status};
use crate::report::findings::Run;
use crate::report::view::Audience;
use crate::report::words::{self, failed, gather};

pub struct Group<'a> {
    /// Empty in a lone problem.
    pub exercise: &'a str,
    /// Their causes where those are known, and otherwise the ways in which their cases fail.
    pub symptoms: BTreeSet<String>,
    /// Its members, with those together who fail the very same cases: most likely by one bug.
    pub by_failed_cases: Vec<Vec<StudentExercise<'a>>>,
    pub example: Option<Example<'a>>,
}

/// One student at one exercise.
#[derive(Clone, Copy)]
pub struct StudentExercise<'a> {
    pub grade: &'a Grade,
    exercise: &'a ExerciseEvidence,
}

pub struct Example<'a> {
    pub grade: &'a Grade,
    /// None for a generated input.
    pub case: Option<&'a str>,
    pub failure: &'a Failure,
}

/// The largest group first.
pub fn find(grades: &[Grade]) -> Vec<Group<'_>> {
    let members = grades.iter().flat_map(|grade| {
        let checked =
            grade.exercises().enumerate().filter(|(_, (_, mark))| mark.judged_status.was_checked());
        checked.map(move |(index, (exercise, _))| {
            (
                (grade.evidence.exercise_name(index), causes_or_symptoms(exercise)),
                StudentExercise { grade, exercise },
            )
        })
    });
    let mut groups =
        gather(members.filter(|((_, symptoms), _)| !symptoms.is_empty()), |(key, _)| key.clone());
    groups.sort_by_key(|members| Reverse(members.len()));
    let group = |members: Vec<_>| {
        let (mut keys, members): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        Group::of(keys.swap_remove(0), members)
    };
    groups.into_iter().map(group).collect()
}

impl<'a> Group<'a> {
    fn of(
        (exercise, symptoms): (&'a str, BTreeSet<String>),
        members: Vec<StudentExercise<'a>>,
    ) -> Self {
        let example =
            members.iter().copied().flat_map(examples).min_by_key(|it| input_size(it.failure));
        let mut by_failed_cases =
            gather(members, |it| Vec::from_iter(it.exercise.cases.iter().map(failed)));
        by_failed_cases.sort_by_key(|members| Reverse(members.len()));
        Self { exercise, symptoms, by_failed_cases, example }
    }

    pub fn size(&self) -> usize {
        self.by_failed_cases.iter().map(Vec::len).sum()
    }

    pub fn build_log(&self) -> Option<&'a str> {
        let logs = self.by_failed_cases.iter().flatten().filter_map(|it| it.exercise.stage.log());
        logs.min_by_key(|log| log.len())
    }
}

impl Example<'_> {
    pub fn run(&self) -> Run<'_> {
        Run::new(self.failure, Audience::Instructor)
    }
}

pub fn failed_cases(members: &[StudentExercise]) -> usize {
    members.first().map_or(0, |it| it.exercise.cases.iter().filter(|case| failed(case)).count())
}

fn causes_or_symptoms(exercise: &ExerciseEvidence) -> BTreeSet<String> {
    let causes = Some(super::causes::of(exercise)).filter(|it| !it.is_empty());
    causes.unwrap_or_else(|| symptoms(exercise).into_iter().map(str::to_owned).collect())
}

fn symptoms(exercise: &ExerciseEvidence) -> BTreeSet<&str> {
    match &exercise.stage {
        Stage::Rejected { .. } => BTreeSet::from([words::status(Status::Rejected)]),
        Stage::BuildFailed { log } | Stage::BuildStopped { log, .. } => {
            [words::status(Status::BuildFailed)]
                .into_iter()
                .chain(words::first_error(log))
                .collect()
        }
        _ => {
            let faults = exercise.cases.iter().filter(|case| failed(case));
            faults.flat_map(|case| words::symptom(case).split("; ")).collect()
        }
    }
}

fn examples(
    StudentExercise { grade, exercise }: StudentExercise<'_>,
) -> impl Iterator<Item = Example<'_>> {
    let generated = exercise.smallest_failure.as_deref().map(|failure| (None, failure));
    let cases = exercise.cases.iter().filter(|case| failed(case));
    let given = cases.filter_map(|case| Some((Some(&*case.name), case.failure.as_deref()?)));
    generated.into_iter().chain(given).map(move |(case, failure)| Example { grade, case, failure })
}

/// Letters and digits count first, so that of two boards the one with fewer stones is smaller.
fn input_size(failure: &Failure) -> (usize, usize) {
    let texts = failure.files.values().chain(&failure.args).chain([&failure.stdin]);
    let characters = texts.flat_map(|text| text.chars());
    (characters.clone().filter(|c| c.is_alphanumeric()).count(), characters.count())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict;
    use crate::report::specimens::{right, unrun, wrong};

    fn names<'a>(group: &Group<'a>) -> Vec<Vec<&'a str>> {
        let names = |members: &Vec<StudentExercise<'a>>| {
            members.iter().map(|it| &*it.grade.evidence.submission).collect()
        };
        group.by_failed_cases.iter().map(names).collect()
    }

    #[test]
    fn the_largest_group_comes_first_with_its_smallest_example() {
        let mut class = ["crash", "a", "b", "c"].map(wrong);
        class.iter_mut().for_each(|it| it.evidence.exercises[0].diagnoses.clear());
        class[0].evidence.exercises[0].cases[2].symptom = Some("crashed".into());
        class[1].evidence.exercises[0].cases[2].verdict = Verdict::Passed;
        class[3].evidence.exercises[0].cases[0]
            .failure
            .as_mut()
            .unwrap()
            .files
            .insert("go.txt".into(), "-  -\n-  -".into());
        let class = [&class[..], &[right("fine")]].concat();
        let groups = find(&class);
        assert_eq!(groups.len(), 2);
        assert_eq!(names(&groups[0]), [vec!["b", "c"], vec!["a"]]);
        assert_eq!(groups[0].example.as_ref().unwrap().grade.evidence.submission, "c");
        assert_eq!(Vec::from_iter(&groups[1].symptoms), ["Liberties: too low", "crashed"]);
    }

    #[test]
    fn one_diagnosed_slip_is_one_group_whatever_its_symptoms_and_names() {
        let mut class = ["a", "b"].map(wrong);
        let other = &mut class[1].evidence.exercises[0];
        other.cases[2].symptom = Some("crashed".into());
        other.diagnoses[0].message = "`size` is used before it is set".to_owned();
        let groups = find(&class);
        assert_eq!(Vec::from_iter(groups.iter().map(Group::size)), [2]);
        assert_eq!(Vec::from_iter(&groups[0].symptoms), ["`…` is used before it is set"]);
    }

    #[test]
    fn build_failures_are_grouped_by_their_first_error_wherever_it_is() {
        let broken = |name, log: &str| unrun(name, Stage::BuildFailed { log: log.to_owned() });
        let class = [
            broken("a", "main.cpp:9:1: error: expected ';'"),
            broken("b", "In function 'main':\ngo.cpp:3:9: error: 'vector' was not declared"),
            broken("c", "main.cpp:71:2: error: 'vector' was not declared\nerror: more"),
        ];
        let groups = find(&class);
        assert_eq!(Vec::from_iter(groups.iter().map(names)), [[vec!["b", "c"]], [vec!["a"]]]);
    }
}
