//! Checks a problem: its reference passes, and each sample submission gets its recorded result.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::batch::Grader;
use crate::build::{self, MissingTool, Purpose};
use crate::intake;
use crate::judge::Judge;
use crate::model::{
    Evidence, ExerciseEvidence, Expectation, Grade, Layout, Policy, RuleOutcome, Sample, Score,
    Stage, Status, Verdict,
};
use crate::parallel::{self, Tick};
use crate::report::reasons::Reasons;
use crate::{rules, score};

pub struct Verified {
    pub name: String,
    pub verdict: Verification,
    pub grade: Option<Grade>,
}

pub enum Verification {
    Right,
    /// With each way in which it differs from its record.
    Wrong(Vec<String>),
    Skipped(String),
}

/// The reference comes first, where the problem has one of its own.
pub fn verify(judge: &Judge, samples: &[Sample], one_done: Tick) -> Result<Vec<Verified>> {
    judge.ensure_every_part_counts()?;
    let problem = judge.problem;
    rules::ensure_readable(problem)?;
    let mut verified = Vec::new();
    if problem.reference.is_some() && problem.layout != Layout::Kattis {
        let evidence = Grader { is_reference: true, ..Grader::new(judge, Purpose::Trying) }
            .program(&judge.reference()?.program)?;
        let all_passed =
            Expectation { verdicts: Some(vec![Verdict::Passed]), ..Expectation::default() };
        verified.push(compared("reference", &all_passed, evidence));
    }
    for utility in problem.generator.iter().chain(&problem.input_validator) {
        judge.builder.utility(utility, problem)?;
    }
    verified.extend(parallel::map(samples, |sample| {
        verify_sample(judge, sample).inspect(|_| one_done())
    })?);
    Ok(verified)
}

fn verify_sample(judge: &Judge, sample: &Sample) -> Result<Verified> {
    let skipped = |reason: String| Verified {
        name: sample.name.clone(),
        verdict: Verification::Skipped(reason),
        grade: None,
    };
    let Some(expectation) = &sample.expectation else {
        return Ok(skipped("the name of its folder promises no verdict".to_owned()));
    };
    let (problem, grader) = (judge.problem, Grader::new(judge, Purpose::Grading));
    let is_kattis = problem.layout == Layout::Kattis;
    let wanted = build::wanted(&problem.build, &problem.rules, Purpose::Grading);
    let evidence = match grader.opened(&intake::open_path(&sample.path, &wanted)?) {
        // A package has examples in every language, and nobody has them all.
        Err(error) if is_kattis && error.is::<MissingTool>() => {
            return Ok(skipped(error.to_string()));
        }
        graded => graded?,
    };
    if is_kattis && matches!(evidence.stage, Stage::Rejected { .. }) {
        return Ok(skipped("its language is not one that casegrade knows".to_owned()));
    }
    Ok(compared(&sample.name, expectation, evidence))
}

fn compared(name: &str, expectation: &Expectation, evidence: ExerciseEvidence) -> Verified {
    let grade = score::grade(Evidence::of_program(name, evidence), &Policy::default(), None);
    let differences = differences(expectation, &grade);
    let verdict =
        if differences.is_empty() { Verification::Right } else { Verification::Wrong(differences) };
    Verified { name: name.to_owned(), verdict, grade: Some(grade) }
}

fn differences(expected: &Expectation, grade: &Grade) -> Vec<String> {
    let (evidence, mark) = (&grade.evidence.exercises[0], &grade.mark);
    let mut found = Vec::new();
    let mut compare = |what: &str, expected: Option<String>, got: String| {
        found.extend(
            expected
                .filter(|expected| *expected != got)
                .map(|expected| format!("{what}: expected {expected}, got {got}")),
        );
    };
    let names = |verdicts: &mut dyn Iterator<Item = Verdict>| list(verdicts.map(Verdict::name));
    let verdicts = || evidence.cases.iter().map(|case| case.verdict);
    let score = mark.score().unwrap_or(mark.standing().provisional_score);
    let broken = evidence
        .rules
        .iter()
        .filter(|rule| rule.outcome == RuleOutcome::Broken)
        .map(|rule| rule.name.as_str());

    compare(
        "status",
        expected.status.map(|status| status.name().to_owned()),
        mark.status.name().to_owned(),
    );
    compare("score", expected.score.map(|score| score.to_string()), score.to_string());
    for (name, points) in &expected.parts {
        let part = mark.exercises[0].parts.iter().find(|part| part.name == *name);
        compare(
            &format!("part {name}"),
            Some(points.to_string()),
            part.map_or("no such part".to_owned(), |part| part.score().to_string()),
        );
    }
    compare(
        "verdicts",
        expected.verdicts.as_ref().map(|all| names(&mut all.iter().copied())),
        names(&mut verdicts()),
    );
    compare(
        "broken rules",
        expected.broken.as_ref().map(|rules| list(rules.iter().map(String::as_str))),
        list(broken),
    );
    if !expected.some_of.is_empty()
        && !verdicts().any(|verdict| expected.some_of.contains(&verdict))
    {
        compare(
            "verdicts",
            Some(format!("one of {}", names(&mut expected.some_of.iter().copied()))),
            names(&mut verdicts()),
        );
    }
    if let Some(forbidden) = verdicts().find(|verdict| expected.none_of.contains(verdict)) {
        compare("verdicts", Some(format!("no {}", forbidden.name())), names(&mut verdicts()));
    }
    if expected.partial && (score == Score::default() || score == mark.max_points.round()) {
        compare("score", Some("some of the points".to_owned()), score.to_string());
    }
    if mark.status == Status::Incomplete && expected.status.is_none() {
        compare("status", Some("a result".to_owned()), Reasons::of(grade).note());
    }
    found
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    format!("[{}]", names.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", "))
}
