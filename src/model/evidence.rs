//! What judging found. No setting and no decision has a part in it, and it holds no mark.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    CaseResult, Credit, Failure, Fix, Isolation, ManualPart, Points, Receipt, Remark, RuleResult,
    Scoring, Student,
};

/// For one student's hand-in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub submission: String,
    pub student: Option<Student>,
    pub receipt: Receipt,
    /// The assignment's name. A lone problem has none, and is the only exercise.
    pub assignment: Option<String>,
    pub exercises: Vec<ExerciseEvidence>,
    /// The names of the files that came with the programs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The files that fit no exercise.
    pub unplaced: Vec<String>,
    /// Of the code that no exercise took, since a person may have marked it.
    pub unplaced_code_hash: Option<String>,
    /// Choices made on the student's behalf that concern no single exercise.
    pub guesses: Vec<String>,
    /// What was done to make the hand-in usable, where that concerns no single exercise.
    pub repairs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseEvidence {
    pub problem: String,
    pub isolation: Isolation,
    pub stage: Stage,
    pub parts: Vec<PartEvidence>,
    /// Only a class has them, since nobody is there to mark them in `test` or on Gradescope.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub manual_parts: Vec<ManualPart>,
    /// None for a program so short that many would write it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    pub rules: Vec<RuleResult>,
    pub cases: Vec<CaseResult>,
    pub unclear: Vec<UnclearCase>,
    /// The name of the group of programs whose unclear outputs are in doubt in the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likeness: Option<String>,
    /// Choices made on the student's behalf that a person should look at.
    pub guesses: Vec<String>,
    /// What may have cost marks, and may not be the student's mistake. They hold no data of a case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside_causes: Vec<String>,
    /// What was done to make the hand-in usable.
    pub repairs: Vec<String>,
    /// Likely causes of the failures. They hold no data of a secret case.
    pub diagnoses: Vec<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The smallest generated input on which the program is wrong.
    pub smallest_failure: Option<Box<Failure>>,
    /// What the program printed on the first case, where it passed.
    pub first_output: Option<String>,
    pub provenance: Provenance,
}

/// How far judging got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The student is on the roster, and handed in nothing.
    Missing,
    /// Nothing usable was handed in. `digest` tells one such hand-in from another.
    Rejected {
        cause: String,
        digest: String,
    },
    /// Text or a link was typed into the LMS in place of a program.
    Typed {
        digest: String,
    },
    BuildFailed {
        log: String,
    },
    /// The build was ended at this limit, such as "2 GiB of memory".
    BuildStopped {
        limit: String,
        log: String,
    },
    /// casegrade itself failed.
    Aborted {
        cause: String,
        log: Option<String>,
    },
    #[default]
    Ran,
}

/// All that is needed to score one part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PartEvidence {
    pub name: String,
    pub max_points: Points,
    pub scoring: Scoring,
    /// Earlier parts that must have full marks.
    pub requires: Vec<String>,
    /// In the order of the cases.
    pub shares: Vec<Share>,
}

/// Neighbouring cases that count alike for a part, with their weights added up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub weight: Points,
    pub credit: Credit,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_giveaway: bool,
    /// For an unclear credit: it is earned once these cases are accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unclear: Vec<Arc<str>>,
    /// Unclear cases that these require. It is lost once one of them is rejected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<Arc<str>>,
}

/// A case whose output can be read two ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnclearCase {
    pub name: Arc<str>,
    /// Of its input and answer, so that an edited case is asked about again. Format 1 had none.
    pub digest: String,
}

/// What produced a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub casegrade: String,
    pub compiler: Option<String>,
    pub problem_hash: String,
    pub submission_hash: Option<String>,
}

impl Evidence {
    /// For a program that belongs to no student.
    pub fn of_program(name: &str, exercise: ExerciseEvidence) -> Self {
        Self { submission: name.to_owned(), exercises: vec![exercise], ..Self::default() }
    }

    /// The name of the assignment, or of the lone problem.
    pub fn title(&self) -> &str {
        let problem = || self.exercises.first().map_or("", |only| &only.problem);
        self.assignment.as_deref().unwrap_or_else(problem)
    }

    /// Empty for a lone problem, so that renaming it changes nothing.
    pub fn exercise_name(&self, exercise: usize) -> &str {
        if self.assignment.is_some() { &self.exercises[exercise].problem } else { "" }
    }

    /// `sample/1` in a lone problem, and `ex1/sample/1` in an assignment.
    pub fn qualified(&self, exercise: usize, name: &str) -> String {
        super::qualified(self.exercise_name(exercise), name)
    }

    pub fn member(&self) -> super::ClassMember {
        (self.submission.clone(), self.student_id().map(str::to_owned))
    }

    pub fn student_id(&self) -> Option<&str> {
        self.student.as_ref()?.id.as_deref()
    }
}

impl Stage {
    pub fn log(&self) -> Option<&str> {
        match self {
            Self::BuildFailed { log } | Self::BuildStopped { log, .. } => Some(log),
            Self::Aborted { log, .. } => log.as_deref(),
            _ => None,
        }
    }
}

impl Share {
    pub fn new(weight: Points, credit: Credit) -> Self {
        Self { weight, credit, is_giveaway: false, unclear: Vec::new(), requires: Vec::new() }
    }
}

/// The same for programs that differ only in names, comments and spacing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub digest: String,
    /// How many the student added to the starter code.
    pub tokens: usize,
}
