//! What must hold for any input and any seed.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

fn any_solver() -> impl Strategy<Value = Solver> {
    proptest::sample::select(&Solver::ALL[..])
}

fn map_texts(input: &Input, change: impl Fn(&str) -> Vec<u8>) -> Input {
    let mut changed = input.clone();
    changed.stdin = change(&text::decode(&input.stdin));
    for file in &mut changed.files {
        file.bytes = change(&text::decode(&file.bytes));
    }
    changed
}

/// Replaces a few bytes with noise, or with something that the formats give a meaning.
fn damage() -> impl Strategy<Value = Vec<(bool, Index, usize, Vec<u8>)>> {
    let meaningful = "[-0-9:/cbwB \n\r]{0,3}|9{25}|TicTacToe|ConnectFour|\u{feff}|é";
    let noise = proptest::collection::vec(any::<u8>(), 0..4);
    let patch = prop_oneof![3 => meaningful.prop_map(String::into_bytes), 1 => noise];
    proptest::collection::vec((any::<bool>(), any::<Index>(), 0..4usize, patch), 1..4)
}

proptest! {
    // PROPTEST_CASES makes a longer run of it.
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_input_gets_an_answer_or_a_message_with_its_line(
        solver in any_solver(), seed: u64, size in 0..12u32, damage in damage(),
    ) {
        let mut input = generate(solver, seed, size);
        for (in_file, at, length, patch) in damage {
            let file = input.files.first_mut().filter(|_| in_file);
            let bytes = file.map_or(&mut input.stdin, |file| &mut file.bytes);
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), patch);
        }
        match solve(solver, &input) {
            Ok(_) => {
                for smaller in shrink(solver, &input).take(5) {
                    prop_assert!(solve(solver, &smaller).is_ok());
                }
            }
            Err(bad) => {
                prop_assert!(bad.line.is_some());
                prop_assert!(!bad.to_string().contains(char::is_control), "{bad}");
                prop_assert_eq!(shrink(solver, &input).count(), 0);
            }
        }
    }

    #[test]
    fn the_way_a_file_was_saved_does_not_change_the_answer(
        solver in any_solver(), seed: u64, size in 0..8u32, way in 0..5,
    ) {
        let input = generate(solver, seed, size);
        let saved = map_texts(&input, |text| match way {
            0 => text.replace('\n', "\r\n").into_bytes(),
            1 => text.replace('\n', "\r").into_bytes(),
            2 => format!("\u{feff}{}\n\n", text.replace(' ', " \t")).into_bytes(),
            3 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        });
        prop_assert_eq!(solve(solver, &saved)?, solve(solver, &input)?);
    }
}

/// The assignments' own words, which ask more of an input than the solvers do.
fn assert_legal(solver: Solver, input: &Input) {
    let stdin = text::decode(&input.stdin);
    assert!(solve(solver, input).is_ok(), "{stdin}");
    if solver == Solver::Go {
        let board = text::decode(&input.files[0].bytes).replace(['b', 'w'], "-");
        return assert_eq!(board, [["-"; 9].join("  ").as_str(); 9].join("\n"));
    }
    for line in stdin.lines().skip(1) {
        let moves: Vec<_> = line.split(' ').skip(1).filter_map(|m| m.split_once(':')).collect();
        assert!(moves.windows(3).all(|turns| turns[0].0 == turns[2].0), "out of turn: {line}");
        let room = if line.starts_with("TicTacToe") { 1 } else { 6 };
        let uses = |place| moves.iter().filter(|other| other.1 == place).count();
        assert!(moves.iter().all(|(_, place)| uses(*place) <= room), "no room: {line}");
    }
}

#[test]
fn generated_inputs_are_legal_and_no_larger_than_asked() {
    for size in (0..=100).chain([u32::MAX]) {
        for seed in 0..5 {
            let input = generate(Solver::Go, u64::from(size) * 5 + seed, size);
            assert_legal(Solver::Go, &input);
            assert!(
                text::decode(&input.files[0].bytes).matches(['b', 'w']).count() <= size as usize
            );
        }
        let input = generate(Solver::NInARow, size.into(), size);
        assert_legal(Solver::NInARow, &input);
        let games = text::decode(&input.stdin);
        assert!(games.lines().all(|game| game.matches(':').count() <= size as usize));
    }
}

#[test]
fn shrinking_keeps_inputs_legal_and_always_makes_them_lighter() {
    for solver in Solver::ALL {
        let mut candidates = 0;
        for seed in 0..40 {
            let input = generate(solver, seed, seed as u32);
            if input.stdin.len() > 600 {
                continue;
            }
            for smaller in shrink(solver, &input) {
                assert_legal(solver, &smaller);
                assert!(weigh(solver, &smaller).unwrap() < weigh(solver, &input).unwrap());
                candidates += 1;
            }
        }
        assert!(candidates > 500, "only {candidates} candidates were checked");
    }
}

#[test]
fn fresh_cases_are_many_legal_distinct_and_differ_from_course_to_course() {
    for solver in Solver::ALL {
        let (ours, theirs) = (fresh_cases(solver, 1), fresh_cases(solver, 2));
        ours.iter().chain(&theirs).for_each(|(_, input)| assert_legal(solver, input));
        let names: BTreeSet<_> = ours.iter().map(|(name, _)| name).collect();
        assert!(names.len() >= 40 && names.len() == ours.len());
        let shared = ours.iter().filter(|case| theirs.contains(case)).count();
        assert!(shared <= 6, "{shared} cases are the same for both");
    }
}

#[test]
fn a_seed_keeps_its_meaning() {
    // Recorded, not derived: a change here gives every course other cases for its seed.
    let mut digest = crate::digest::Digest::default();
    for solver in Solver::ALL {
        digest.add_input(&generate(solver, 7, 30));
        for (name, input) in fresh_cases(solver, 7) {
            digest.add(name).add_input(&input);
        }
    }
    insta::assert_snapshot!(digest.hex(), @"28f778a9590ff4b97b1917a5459e5fcf8079ff72");
}

#[test]
fn go_cases_show_what_their_names_say() {
    for (name, input) in (0..20).flat_map(|seed| fresh_cases(Solver::Go, seed)) {
        let answer = solve(Solver::Go, &input).unwrap();
        let expected = match name.as_str() {
            name if name.starts_with("empty-point/") => "No tile",
            name if name.starts_with("no-liberties/") => "Liberties: 0\n",
            name if name.starts_with("corners/stone") => "Group size: 1\nLiberties: 2\n",
            name if name.contains("/only-") => "Liberties: 1\n",
            "diagonals/friends-do-not-join" => "Group size: 1\nLiberties: 4\n",
            "large/whole-board" => "Group size: 81\n",
            "large/spiral" => "Group size: 49\n",
            _ => "Group size",
        };
        assert!(answer.contains(expected), "{name}:\n{answer}");
    }
}

#[test]
fn n_in_a_row_cases_show_what_their_names_say() {
    for (name, input) in fresh_cases(Solver::NInARow, 3) {
        let answer = solve(Solver::NInARow, &input).unwrap();
        let (rounds, ties) = (answer.matches("Round").count(), answer.matches(": Tie\n").count());
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has(&["/tie-", "wrap", "gap", "full-columns"]) {
            assert_eq!(ties, rounds, "{name}");
        } else if !has(&["rounds/"]) {
            assert_eq!(ties, 0, "{name}");
        }
        assert!(!(has(&["last-cell", "full-board"]) && answer.contains('.')), "{name}");
        assert!(!has(&["hundred"]) || rounds == 100);
    }
}
