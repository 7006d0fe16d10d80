//! Seeded properties of several markers who each work on a copy, and swap files now and then.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Ledger, Statement, Step, Whose};
use crate::model::{Evidence, Marking, Points};

const MARKERS: [&str; 3] = ["ana", "bo", "cy"];

#[derive(Clone, Debug)]
enum Deed {
    SetMark(i64),
    Undo,
    Redo,
    CopyFrom(usize),
}

fn deeds() -> impl Strategy<Value = Vec<(usize, Deed)>> {
    let deed = prop_oneof![
        3 => (1..4i64).prop_map(Deed::SetMark),
        2 => Just(Deed::Undo),
        1 => Just(Deed::Redo),
        2 => (0..MARKERS.len()).prop_map(Deed::CopyFrom),
    ];
    prop::collection::vec((0..MARKERS.len(), deed), 0..14)
}

fn student() -> Evidence {
    Evidence { submission: "ada".to_owned(), ..Evidence::default() }
}

/// A folder has a file for each marker.
fn ledger(files: &[Vec<Step>]) -> Ledger {
    Ledger::new(files.concat(), &[student().member()])
}

fn marking(files: &[Vec<Step>]) -> Marking {
    ledger(files).student(&student()).marking(&[])
}

fn step(files: &[Vec<Step>], marker: &str, deed: &Deed) -> Option<Step> {
    let (ledger, evidence) = (ledger(files), student());
    match deed {
        Deed::SetMark(points) => {
            let own = ledger.student(&evidence);
            let mut assessment = own.assessment();
            (assessment.mark, assessment.out_of) = (Some(Points::from(*points)), own.maxima());
            let whose = Whose::of(&evidence, None);
            let change = own.restate(Statement::Assessment { whose, assessment });
            Some(Step::new(marker, String::new(), vec![change]))
        }
        Deed::Undo => Some(ledger.to_undo(marker).ok()?.undoing(marker, String::new())),
        Deed::Redo => Some(ledger.to_redo(marker)?.0.undoing(marker, String::new())),
        Deed::CopyFrom(_) => None,
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn files_join_in_any_order_to_a_mark_that_a_marker_saw_or_to_a_hold(deeds in deeds()) {
        let mut folders = vec![vec![Vec::new(); MARKERS.len()]; MARKERS.len()];
        for (who, deed) in deeds {
            if let Some(step) = step(&folders[who], MARKERS[who], &deed) {
                folders[who][who].push(step);
            }
            if let Deed::CopyFrom(other) = deed {
                for (file, theirs) in folders[other].clone().into_iter().enumerate() {
                    if theirs.len() > folders[who][file].len() {
                        folders[who][file] = theirs;
                    }
                }
            }
        }
        let mut files = Vec::from_iter((0..MARKERS.len()).map(|who| folders[who][who].clone()));
        let joined = marking(&files);
        for _ in 0..MARKERS.len() {
            files.rotate_left(1);
            prop_assert_eq!(&marking(&files), &joined);
            prop_assert_eq!(&marking(&Vec::from_iter(files.iter().rev().cloned())), &joined);
        }
        if joined.holds.is_empty() && joined.mark.is_some() {
            let explains = |seen: Marking| seen.mark == joined.mark || !seen.holds.is_empty();
            prop_assert!(folders.iter().map(|it| marking(it)).any(explains));
        }
    }
}
