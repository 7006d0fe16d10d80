//! Adds up the cases of each part.

use crate::model::{Credit, Forfeit, PartEvidence, PartMark, Points, Reply, Scoring, Share};

/// A person's reply to the unclear output of the case with this name.
pub type Replies<'a> = &'a dyn Fn(&str) -> Option<Reply>;

pub fn mark_parts(parts: &[PartEvidence], replies: Replies) -> Vec<PartMark> {
    let mut marks = Vec::new();
    let mut short_of_full: Vec<&str> = Vec::new();
    for part in parts {
        let earned = Vec::from_iter(part.shares.iter().map(|share| earned(share, replies)));
        let plain = weighted(&part.shares, &earned);
        let unmet = part.requires.iter().find(|name| short_of_full.contains(&name.as_str()));
        let (fraction, forfeit) = match (unmet, part.scoring) {
            (Some(name), _) => (Points::zero(), Some(Forfeit::Requires(name.clone()))),
            _ if earns_only_giveaways(&part.shares, replies) => {
                (Points::zero(), Some(Forfeit::OnlyGiveaways))
            }
            (None, Scoring::Share) => (plain.clone(), None),
            (None, Scoring::AllOrNothing) => {
                let worst = earned.iter().min().cloned().flatten().unwrap_or_default();
                (worst.min(Points::from(1)), Some(Forfeit::AllOrNothing))
            }
            (None, Scoring::UntilFirstFailure) => {
                let passed = earned.iter().take_while(|earned| earned.is_some()).count();
                (weighted(&part.shares, &earned[..passed]), Some(Forfeit::AfterFirstFailure))
            }
        };
        if fraction < Points::from(1) {
            short_of_full.push(&part.name);
        }
        marks.push(PartMark {
            name: part.name.clone(),
            points: &fraction * &part.max_points,
            max_points: part.max_points.clone(),
            forfeit: forfeit.filter(|_| fraction < plain),
        });
    }
    marks
}

/// The fraction of its weight that a share earns. None where its cases failed.
fn earned(share: &Share, replies: Replies) -> Option<Points> {
    if share.requires.iter().any(|case| replies(case) == Some(Reply::Rejected)) {
        return None;
    }
    let is_accepted = || share.unclear.iter().all(|case| replies(case) == Some(Reply::Accepted));
    match &share.credit {
        Credit::Full => Some(Points::from(1)),
        Credit::Partial(fraction) => Some(fraction.clone()),
        Credit::Unclear if is_accepted() => Some(Points::from(1)),
        Credit::Unclear | Credit::Nothing | Credit::NotCounted => None,
    }
}

/// The fraction of the whole weight that the first `earned.len()` shares earn.
fn weighted(shares: &[Share], earned: &[Option<Points>]) -> Points {
    let gain = |(share, earned): (&Share, &Option<Points>)| Some(&share.weight * earned.as_ref()?);
    let gained: Points = shares.iter().zip(earned).filter_map(gain).sum();
    (&gained / &shares.iter().map(|share| share.weight.clone()).sum()).min(Points::from(1))
}

/// An unclear output may be right, so it keeps the giveaways until a person rejects it.
fn earns_only_giveaways(shares: &[Share], replies: Replies) -> bool {
    let hopeful = |case: &str| replies(case).or(Some(Reply::Accepted));
    let mut others = shares.iter().filter(|share| !share.is_giveaway).peekable();
    others.peek().is_some() && others.all(|share| earned(share, &hopeful).is_none())
}
