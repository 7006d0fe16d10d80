//! Adds up the cases of each part.

use crate::model::{Case, CaseOutcome, Credit, Part, PartScore, Points, Problem, Scoring, Verdict};

pub struct Tally {
    pub parts: Vec<PartScore>,
    pub points: Points,
    pub max_points: Points,
}

/// A case that requires one that is still in doubt stands, since the whole result is held anyway.
pub fn skip_unmet_prerequisites(problem: &Problem, outcomes: &mut [CaseOutcome]) {
    for prerequisite in &problem.prerequisites {
        let is_unmet = |outcome: &&CaseOutcome| {
            !matches!(
                outcome.result.verdict,
                Verdict::Passed | Verdict::Unclear | Verdict::GraderError
            ) && prerequisite.requires.matches(&outcome.result.name)
        };
        let Some(unmet) = outcomes.iter().find(is_unmet) else { continue };
        let symptom: std::sync::Arc<str> =
            format!("skipped until {} passes", unmet.result.name).into();
        for outcome in
            outcomes.iter_mut().filter(|outcome| prerequisite.cases.matches(&outcome.result.name))
        {
            outcome.result.verdict = Verdict::Skipped;
            outcome.result.symptom = Some(symptom.clone());
            outcome.result.failure = None;
            for credit in outcome.credits.iter_mut().filter(|credit| **credit != Credit::NotCounted)
            {
                *credit = Credit::Nothing;
            }
        }
    }
}

/// `outcomes` has one entry for each of the problem's cases. A part with no case is left out.
pub fn tally(problem: &Problem, outcomes: &[CaseOutcome]) -> Tally {
    let mut shares: Vec<Option<Points>> = Vec::new();
    for (index, part) in problem.parts.iter().enumerate() {
        let credits = problem
            .cases
            .iter()
            .zip(outcomes)
            .map(|(case, outcome)| (case, &outcome.credits[index]));
        let is_full = |required: &usize| {
            shares[*required].as_ref().is_none_or(|share| *share == Points::from(1))
        };
        let is_open =
            part.requires.iter().all(is_full) && !earns_only_giveaways(part, credits.clone());
        shares.push(share(part, credits).map(|share| if is_open { share } else { Points::zero() }));
    }
    let earned: Vec<(&Part, Points)> = problem
        .parts
        .iter()
        .zip(shares)
        .filter_map(|(part, share)| Some((part, &share? * &part.points)))
        .collect();
    let shown = |(part, points): &(&Part, Points)| PartScore {
        name: part.name.clone(),
        score: points.round_below(&part.points),
        max_score: part.points.round(),
    };
    Tally {
        parts: earned.iter().map(shown).collect(),
        points: earned.iter().map(|(_, points)| points.clone()).sum(),
        max_points: earned.iter().map(|(part, _)| part.points.clone()).sum(),
    }
}

/// The points with every unclear output read as right, if there is any.
pub fn points_if_accepted(problem: &Problem, outcomes: &[CaseOutcome]) -> Option<Points> {
    outcomes.iter().find(|outcome| outcome.credits.contains(&Credit::Unclear))?;
    let mut accepted = outcomes.to_vec();
    let credits = accepted.iter_mut().flat_map(|outcome| &mut outcome.credits);
    credits.filter(|credit| **credit == Credit::Unclear).for_each(|credit| *credit = Credit::Full);
    Some(tally(problem, &accepted).points)
}

fn earns_only_giveaways<'a>(
    part: &Part,
    credits: impl Iterator<Item = (&'a Case, &'a Credit)>,
) -> bool {
    let Some(giveaways) = &part.giveaways else { return false };
    let mut others = credits
        .filter(|(case, credit)| **credit != Credit::NotCounted && !giveaways.matches(&case.name))
        .peekable();
    others.peek().is_some() && others.all(|(_, credit)| *credit == Credit::Nothing)
}

fn share<'a>(part: &Part, credits: impl Iterator<Item = (&'a Case, &'a Credit)>) -> Option<Points> {
    let (mut earned, mut total, mut worst, mut has_failed) =
        (Points::zero(), Points::zero(), Points::from(1), false);
    for (case, credit) in
        credits.filter(|(case, credit)| **credit != Credit::NotCounted && !case.weight.is_zero())
    {
        total = &total + &case.weight;
        let gain = match credit {
            Credit::Full => case.weight.clone(),
            Credit::Partial(share) => {
                worst = worst.min(share.clone());
                &case.weight * share
            }
            _ => {
                (worst, has_failed) = (Points::zero(), true);
                continue;
            }
        };
        if !(has_failed && part.scoring == Scoring::UntilFirstFailure) {
            earned = &earned + &gain;
        }
    }
    let share = if part.scoring == Scoring::AllOrNothing {
        worst
    } else {
        (&earned / &total).min(Points::from(1))
    };
    (!total.is_zero()).then_some(share)
}
