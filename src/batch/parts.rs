//! From judged cases to the evidence for each part.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::{Credit, JudgedCase, Part, PartEvidence, Problem, Share, Verdict};

/// `judged` has one entry for each of the problem's cases. Those whose prerequisites failed become
/// skipped. A part with no case is left out.
pub fn part_evidence(problem: &Problem, judged: &mut [JudgedCase]) -> Vec<PartEvidence> {
    let requirements = apply_prerequisites(problem, judged);
    let evidence = |(index, part): (usize, &Part)| {
        let mut shares: Vec<Share> = Vec::new();
        for ((case, judged), requires) in problem.cases.iter().zip(&*judged).zip(&requirements) {
            let credit = judged.credits[index].clone();
            if credit == Credit::NotCounted || case.weight.is_zero() {
                continue;
            }
            let share = Share {
                is_giveaway: part.giveaways.as_ref().is_some_and(|it| it.matches(&case.name)),
                unclear: Vec::from_iter((credit == Credit::Unclear).then(|| case.name.clone())),
                requires: requires.iter().cloned().collect(),
                weight: case.weight.clone(),
                credit,
            };
            match shares.last_mut().filter(|last| count_alike(last, &share)) {
                Some(last) => last.weight = &last.weight + &share.weight,
                None => shares.push(share),
            }
        }
        (!shares.is_empty()).then(|| PartEvidence {
            name: part.name.clone(),
            max_points: part.points.clone(),
            scoring: part.scoring,
            requires: part.requires.iter().map(|&it| problem.parts[it].name.clone()).collect(),
            shares,
        })
    };
    problem.parts.iter().enumerate().filter_map(evidence).collect()
}

fn count_alike(one: &Share, other: &Share) -> bool {
    (&one.credit, one.is_giveaway, &one.unclear, &one.requires)
        == (&other.credit, other.is_giveaway, &other.unclear, &other.requires)
}

/// Skips the cases that require a failed one. Gives, for each case, the unclear ones that it requires.
fn apply_prerequisites(problem: &Problem, judged: &mut [JudgedCase]) -> Vec<BTreeSet<Arc<str>>> {
    let mut requirements = vec![BTreeSet::new(); judged.len()];
    for prerequisite in &problem.prerequisites {
        let (mut unclear, mut failed) = (BTreeSet::new(), None);
        for (JudgedCase { result, .. }, requires) in judged.iter().zip(&requirements) {
            if !prerequisite.requires.matches(&result.name) {
                continue;
            }
            unclear.extend(requires.iter().cloned());
            match result.verdict {
                Verdict::Passed | Verdict::GraderError => {}
                Verdict::Unclear => _ = unclear.insert(result.name.clone()),
                _ => failed = failed.or_else(|| Some(result.name.clone())),
            }
        }
        let symptom = failed.map(|name| Arc::from(format!("skipped until {name} passes")));
        for (case, requires) in judged.iter_mut().zip(&mut requirements) {
            match &symptom {
                _ if !prerequisite.cases.matches(&case.result.name) => {}
                Some(symptom) => skip(case, symptom),
                None => requires.extend(unclear.iter().cloned()),
            }
        }
    }
    requirements
}

fn skip(case: &mut JudgedCase, symptom: &Arc<str>) {
    case.result.verdict = Verdict::Skipped;
    case.result.symptom = Some(symptom.clone());
    case.result.failure = None;
    for credit in case.credits.iter_mut().filter(|credit| **credit != Credit::NotCounted) {
        *credit = Credit::Nothing;
    }
}
