//! What the class got wrong: the submissions that fail the same checks in the same way.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::{Failure, Grade, Status};
use crate::report::findings::{Reader, Run};
use crate::report::words::{self, failed, gather};

pub struct Group<'a> {
    pub symptoms: BTreeSet<&'a str>,
    /// Its members, with those together who fail the very same cases: most likely by one bug.
    pub circles: Vec<Vec<&'a Grade>>,
    pub example: Option<Example<'a>>,
}

pub struct Example<'a> {
    pub grade: &'a Grade,
    /// None for a generated input.
    pub case: Option<&'a str>,
    pub failure: &'a Failure,
}

/// The largest group first.
pub fn find(grades: &[Grade]) -> Vec<Group<'_>> {
    let faulty = grades.iter().filter(|grade| !symptoms(grade).is_empty());
    let mut groups = gather(faulty, |grade| symptoms(grade));
    groups.sort_by_key(|members| Reverse(members.len()));
    groups.into_iter().map(Group::of).collect()
}

impl<'a> Group<'a> {
    fn of(members: Vec<&'a Grade>) -> Self {
        let example = members
            .iter()
            .flat_map(|grade| examples(grade))
            .min_by_key(|example| input_size(example.failure));
        let symptoms = members.first().map(|grade| symptoms(grade)).unwrap_or_default();
        let mut circles = gather(members, |grade| Vec::from_iter(grade.cases.iter().map(failed)));
        circles.sort_by_key(|circle| Reverse(circle.len()));
        Self { symptoms, circles, example }
    }

    pub fn size(&self) -> usize {
        self.circles.iter().map(Vec::len).sum()
    }

    pub fn build_log(&self) -> Option<&'a str> {
        let logs = self.circles.iter().flatten().filter_map(|grade| grade.build_log.as_deref());
        logs.min_by_key(|log| log.len())
    }
}

impl Example<'_> {
    pub fn run(&self) -> Run<'_> {
        Run::new(self.failure, Reader::Instructor)
    }
}

pub fn failed_cases(circle: &[&Grade]) -> usize {
    circle.first().map_or(0, |grade| grade.cases.iter().filter(|case| failed(case)).count())
}

fn symptoms(grade: &Grade) -> BTreeSet<&str> {
    match grade.status {
        Status::Missing | Status::Incomplete => BTreeSet::new(),
        Status::Rejected => BTreeSet::from([words::status(grade.status)]),
        _ if grade.build_log.is_some() || grade.status == Status::BuildFailed => {
            let error = grade.build_log.as_deref().and_then(first_error);
            [words::status(Status::BuildFailed)].into_iter().chain(error).collect()
        }
        _ => {
            let faults = grade.cases.iter().filter(|case| failed(case));
            faults.flat_map(|case| words::symptom(case).split("; ")).collect()
        }
    }
}

/// The compiler's first complaint without its place, which differs from student to student.
fn first_error(log: &str) -> Option<&str> {
    log.lines().find_map(|line| {
        let start =
            ["undefined reference", "error:", "error["].iter().find_map(|w| line.find(w))?;
        line.get(start..)
    })
}

fn examples(grade: &Grade) -> impl Iterator<Item = Example<'_>> {
    let generated = grade.smallest_failure.as_deref().map(|failure| (None, failure));
    let cases = grade.cases.iter().filter(|case| failed(case));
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
        let names = |circle: &Vec<&'a Grade>| circle.iter().map(|g| &*g.submission).collect();
        group.circles.iter().map(names).collect()
    }

    #[test]
    fn the_largest_group_comes_first_with_its_smallest_example() {
        let mut class = ["crash", "a", "b", "c"].map(wrong);
        class[0].cases[2].symptom = Some("crashed".into());
        class[1].cases[2].verdict = Verdict::Passed;
        class[3].cases[0]
            .failure
            .as_mut()
            .unwrap()
            .files
            .insert("go.txt".into(), "-  -\n-  -".into());
        let class = [&class[..], &[right("fine")]].concat();
        let groups = find(&class);
        assert_eq!(groups.len(), 2);
        assert_eq!(names(&groups[0]), [vec!["b", "c"], vec!["a"]]);
        assert_eq!(groups[0].example.as_ref().unwrap().grade.submission, "c");
        assert_eq!(groups[1].symptoms, BTreeSet::from(["Liberties: too low", "crashed"]));
    }

    #[test]
    fn build_failures_are_grouped_by_their_first_error_wherever_it_is() {
        let broken = |name, log: &str| Grade {
            build_log: Some(log.to_owned()),
            ..unrun(name, Status::BuildFailed, "")
        };
        let class = [
            broken("a", "main.cpp:9:1: error: expected ';'"),
            broken("b", "In function 'main':\ngo.cpp:3:9: error: 'vector' was not declared"),
            broken("c", "main.cpp:71:2: error: 'vector' was not declared\nerror: more"),
        ];
        let groups = find(&class);
        assert_eq!(Vec::from_iter(groups.iter().map(names)), [[vec!["b", "c"]], [vec!["a"]]]);
    }
}
