//! The file to import. A student with no mark is left out of it, as an empty cell may clear a grade.

use std::collections::BTreeMap;

use anyhow::Result;

use super::matching::{self, Claim, Match};
use super::{Filled, Person, Roster};
use crate::model::{Grade, Lms, Points, Score, Stage};
use crate::sheets::{number, table};
use crate::text;

const ANONYMOUS: &str = "this download is anonymous, so nobody can be matched to the roster and there \
    is nothing to import: enter the marks in SpeedGrader, or post the grades or turn anonymous grading \
    off in Canvas, and download the submissions again";

/// Submissions by what there is to say about them.
type Remarks<'a> = BTreeMap<String, Vec<&'a str>>;

impl Roster {
    pub fn fill(&self, grades: &[Grade]) -> Result<Filled> {
        let claims = Vec::from_iter(grades.iter().map(|Grade { evidence, .. }| Claim {
            submission: &evidence.submission,
            student: evidence.student.as_ref(),
            lms: evidence.receipt.lms,
            is_plain_entry: evidence.receipt.lms.is_none()
                && evidence.exercises.iter().any(|it| it.stage != Stage::Missing),
        }));
        let file_name = format!("import-{}.csv", self.lms.map_or("list", Lms::name).to_lowercase());
        if claims.iter().any(Claim::is_anonymous) {
            return Ok(Filled { file_name, bytes: None, notes: vec![ANONYMOUS.to_owned()] });
        }
        let mut remarks = Remarks::new();
        let mut work = vec![Vec::new(); self.people.len()];
        for (grade, found) in grades.iter().zip(matching::find(self, &claims)) {
            let remark = match found {
                _ if !grade.mark.status.has_mark() => grade.mark.status.name(),
                Match::Nobody => "not on the roster",
                Match::Ambiguous => "the name is not unique, so enter the mark by hand",
                Match::Conflicting => {
                    "the id is one student's and the name another's, so enter the mark by hand"
                }
                _ => {
                    found.people().iter().for_each(|&person| work[person].push(grade));
                    continue;
                }
            };
            remarks
                .entry(format!("left out ({remark})"))
                .or_default()
                .push(&grade.evidence.submission);
        }
        let mut rows = self.top.clone();
        let mut marked = 0;
        for (person, grades) in self.people.iter().zip(&work) {
            let mut cells = person.cells.clone();
            match (self.mark(person, grades, &mut remarks), cells.get_mut(self.mark_column)) {
                (Some(mark), Some(cell)) => {
                    *cell = mark.to_string();
                    marked += 1;
                }
                _ if self.lms.is_some() => continue,
                _ => {}
            }
            rows.push(cells);
        }
        let mut notes = vec![self.summary(marked, grades)];
        notes.extend(self.notes.iter().cloned());
        for (remark, submissions) in remarks {
            // A group's submission is remarked on once for each member.
            let mut seen = std::collections::HashSet::new();
            let distinct = Vec::from_iter(submissions.into_iter().filter(|it| seen.insert(*it)));
            notes.push(format!("{remark}: {}", distinct.join(", ")));
        }
        let quoting = match self.lms {
            Some(Lms::Blackboard) => csv::QuoteStyle::Always,
            _ => csv::QuoteStyle::Necessary,
        };
        Ok(Filled {
            file_name,
            bytes: Some(table::write(&rows, quoting)),
            notes: notes.iter().map(text::printable).collect(),
        })
    }

    fn mark<'a>(
        &self,
        person: &Person,
        grades: &[&'a Grade],
        remarks: &mut Remarks<'a>,
    ) -> Option<Score> {
        let mut remark = |text: &str| {
            remarks
                .entry(text.to_owned())
                .or_default()
                .extend(grades.iter().map(|grade| grade.evidence.submission.as_str()));
        };
        let mark = self.scaled(grades.first()?)?;
        if let Some(reason) = person.locked {
            remark(&format!("left out ({reason})"));
            return None;
        }
        if grades.iter().any(|grade| self.scaled(grade) != Some(mark)) {
            remark("left out (one student has several submissions, with different marks)");
            return None;
        }
        let old =
            person.cells.get(self.mark_column).and_then(|cell| number::parse(cell, b',').ok());
        if old.is_some_and(|old| old.round() != mark) {
            remark("replaces another grade");
        }
        if self.lms == Some(Lms::Moodle) && mark == Score::default() {
            remark("some versions of Moodle skip a 0 when they import, so check these");
        }
        if self.maximum.as_ref().is_some_and(|maximum| mark > maximum.round()) {
            remark("above the maximum, which the LMS may refuse");
        }
        Some(mark)
    }

    fn scaled(&self, grade: &Grade) -> Option<Score> {
        self.maximum.as_ref().map_or(grade.mark.score(), |maximum| grade.mark.score_out_of(maximum))
    }

    fn summary(&self, marked: usize, grades: &[Grade]) -> String {
        let out_of =
            grades.iter().map(|grade| grade.mark.max_points.round()).max().unwrap_or_default();
        let scaling = match self.maximum.as_ref().map(Points::round) {
            Some(maximum) if maximum != out_of => {
                format!("scaled from {out_of} to {maximum} points")
            }
            Some(_) => format!("out of {out_of} points"),
            None => {
                format!("out of {out_of} points and not scaled, as the roster gives no maximum")
            }
        };
        format!("{} for \"{}\", {scaling}", text::count(marked, "mark"), self.title)
    }
}
