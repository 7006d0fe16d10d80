//! `hunt`: the smallest input on which a program is wrong.

use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, Ran, repository};

/// The bugs of `fixtures/hunt/go.cpp`, each with the fewest stones that can show it.
const GO_BUGS: [(&str, usize); 17] = [
    ("skips-last-row", 1),
    ("misses-last-point", 1),
    ("no-left-on-bottom-row", 2),
    ("white-joins-diagonally", 2),
    ("wraps-to-next-row", 2),
    ("takes-an-eye-for-a-stone", 2), // a corner has two neighbours
    ("never-no-liberties", 3),       // a stone in a corner, and those two
    ("square-counts-twice", 4),
    ("counts-prisoners", 4), // an enemy in a corner, its neighbours, and one to join them
    ("bay-counts-twice", 5), // three neighbours, and two to join them
    ("dead-group-crashes", 5), // two stones in a corner have three liberties
    ("dead-away-from-edges", 5), // a stone and its four neighbours
    ("eye-counts-twice", 7), // four neighbours, and three to join them
    ("at-most-15-liberties", 7), // n stones have at most 2n + 2 liberties
    ("spanning-group-is-short", 9),
    ("depth-of-12", 13),
    ("at-most-20-stones", 21),
];

/// The bugs of `fixtures/hunt/n-in-a-row.cpp`, each with the fewest moves that can show it.
/// The first player's nth move is move 2n - 1, and the second player's is move 2n.
const N_IN_A_ROW_BUGS: [(&str, usize); 18] = [
    ("one-digit-rounds", 0),
    ("splits-at-first-c", 1),
    ("no-small-rising-diagonal", 5),
    ("no-column-for-x", 6),
    ("last-line-wins", 6),
    ("top-row-not-cleared", 6), // one full column
    ("three-on-a-diagonal", 6), // columns of 1, 2 and 3 discs
    ("row-wraps", 7),
    ("row-stops-short", 7),
    ("only-from-an-end", 7),
    ("third-late-move-is-played", 8), // the quickest win takes 5
    ("full-means-tie", 9),
    ("exactly-four", 9),
    ("no-column-to-the-top", 9), // the winner needs five discs, or else has to move second
    ("no-rising-diagonal", 10),  // columns of 1, 2, 3 and 4 discs
    ("no-falling-diagonal-from-the-top", 18), // columns of 6, 5, 4 and 3 discs
    ("no-top-row", 24),          // four full columns
    ("last-mover-wins-a-full-board", 42),
];

/// A desk with a bundled problem, and `./planted`, whose argument chooses its bug.
fn with_planted_bugs(problem: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(&format!("cases/{problem}"), "problem");
    let source = repository(&format!("tests/fixtures/hunt/{problem}.cpp"));
    Ran::of(Command::new("g++").args([&source, "-o"]).arg(desk.path("planted"))).exits(0);
    desk
}

pub fn with_largest() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/fixtures/hunt/largest", "problem");
    desk
}

fn with_edited_solution(desk: &Desk, right: &str, wrong: &str) {
    let solution = desk.read("problem/solution.c");
    assert!(solution.contains(right));
    desk.write("wrong.c", solution.replace(right, wrong));
}

fn stones_or_moves(found: &Value) -> usize {
    match found["files"]["go.txt"].as_str() {
        Some(board) => board.matches(['b', 'w']).count(),
        None => found["stdin"].as_str().unwrap().matches(':').count(),
    }
}

fn assert_finds_each_nearly_at_its_smallest(
    problem: &str,
    bugs: impl IntoIterator<Item = (&'static str, usize)>,
    seed: u64,
) {
    let desk = with_planted_bugs(problem);
    let mut too_large = Vec::new();
    for (bug, fewest) in bugs {
        desk.run(&format!("test problem --case sample -- ./planted {bug}")).exits(0);
        desk.run(&format!("test problem --case secret -- ./planted {bug}")).exits(1);
        let hunt =
            desk.run(&format!("hunt problem --seed {seed} --format json -- ./planted {bug}"));
        let found = hunt.exits(1).json();
        let size = stones_or_moves(&found);
        println!(
            "{bug}: {size} for {fewest}, after {} + {}",
            found["tried"], found["tried_to_shrink"]
        );
        assert!(size >= fewest, "{bug} cannot show on {found}");
        too_large.extend((size > fewest + 2).then_some((bug, size)));
    }
    assert_eq!(too_large, [], "with seed {seed}");
}

#[test]
fn subtle_go_bugs_are_found_within_two_stones_of_the_smallest() {
    assert_finds_each_nearly_at_its_smallest("go", GO_BUGS.into_iter().step_by(4), 1);
}

#[test]
fn subtle_n_in_a_row_bugs_are_found_within_two_moves_of_the_smallest() {
    assert_finds_each_nearly_at_its_smallest(
        "n-in-a-row",
        N_IN_A_ROW_BUGS.into_iter().step_by(4),
        1,
    );
}

#[test]
#[ignore = "takes minutes"]
fn slow_every_subtle_bug_is_found_nearly_at_its_smallest_with_any_seed() {
    for seed in 1..=3 {
        assert_finds_each_nearly_at_its_smallest("go", GO_BUGS, seed);
        assert_finds_each_nearly_at_its_smallest("n-in-a-row", N_IN_A_ROW_BUGS, seed);
    }
}

fn assert_no_right_program_is_accused(inputs: usize) {
    let desk = Desk::new();
    let right = [
        ("go", "right"),
        ("go", "other-words"),
        ("go", "globals-and-loops"),
        ("n-in-a-row", "right"),
    ];
    for (problem, name) in right {
        let problem = repository(&format!("cases/{problem}"));
        let program = format!("{problem}/submissions/{name}");
        let args = ["hunt", &problem, &program, "--format=json", &format!("--inputs={inputs}")];
        let hunt = Ran::of(&mut desk.command(args)).exits(0).json();
        assert_eq!(
            (&hunt["found"], &hunt["tried"], &hunt["unclear"]),
            (&false.into(), &inputs.into(), &0.into())
        );
    }
}

#[test]
fn right_programs_are_not_accused() {
    assert_no_right_program_is_accused(100);
}

#[test]
#[ignore = "takes minutes"]
fn slow_right_programs_are_not_accused_in_10000_inputs() {
    assert_no_right_program_is_accused(10_000);
}

#[test]
fn the_same_seed_gives_the_same_result_however_many_run_at_once() {
    let desk = with_planted_bugs("go");
    let hunt = |options| {
        desk.run(&format!("hunt problem {options} -- ./planted bay-counts-twice")).exits(1).stdout
    };
    let alone = hunt("--seed 5 --jobs 1");
    assert_eq!(alone, hunt("--seed 5 --jobs 7"));
    assert_ne!(alone.replace("seed 5", "seed 6"), hunt("--seed 6"));
    insta::assert_snapshot!(alone);
}

#[test]
fn a_saved_find_is_a_case_that_the_program_fails_and_the_reference_passes() {
    let desk = with_planted_bugs("go");
    let found =
        desk.run("hunt problem --save --format json -- ./planted skips-last-row").exits(1).json();
    let name = found["saved"].as_str().unwrap();
    assert!(name.starts_with("secret/found/"));
    assert_eq!(desk.read(&format!("problem/{name}.files/go.txt")), found["files"]["go.txt"]);
    desk.run("test problem --case found -- ./planted skips-last-row").exits(1);
    desk.run("bless problem --check").exits(0);
}

#[test]
fn with_a_generator_and_a_validator_any_problem_shrinks() {
    let desk = with_largest();
    // Wrong only where a number above 900 follows another.
    with_edited_solution(&desk, "number > largest", "number > largest && largest <= 900");
    let found = desk.run("hunt problem wrong.c --format json").exits(1).json();
    assert_eq!((&found["stdin"], &found["expected"]), (&"2\n901 902\n".into(), &"902 1\n".into()));
    desk.run("hunt problem problem/solution.c --inputs 50")
        .exits(0)
        .says("No failure found in 50 inputs");
}

#[test]
fn without_a_validator_only_what_the_generator_made_is_shown() {
    let desk = with_largest();
    desk.write(
        "problem/problem.toml",
        "format = 1\nreference = 'solution.c'\ngenerator = 'generator.c'",
    );
    with_edited_solution(&desk, "times++", "times = 1");
    let found = desk.run("hunt problem wrong.c --format json").exits(1).json();
    let numbers: Vec<&str> = found["stdin"].as_str().unwrap().split_whitespace().collect();
    assert!(matches!(numbers[..], ["2", first, second] if first == second), "{numbers:?}");
}

#[test]
fn files_that_the_generator_writes_become_the_cases_files() {
    let desk = Desk::with(&[
        ("problem/problem.toml", "format = 1\nreference = 'count.sh'\ngenerator = 'make.sh'"),
        ("problem/make.sh", "seq $2 > data.txt"),
        ("problem/count.sh", "wc -l < data.txt"),
        ("problem/1.in", ""),
        ("problem/1.files/data.txt", "1\n"),
        ("problem/1.ans", "1\n"),
        ("wrong.sh", "head -n 2 data.txt | wc -l"),
    ]);
    let found = desk.run("hunt problem wrong.sh --format json").exits(1).json();
    assert_eq!(found["files"], serde_json::json!({"data.txt": "1\n2\n3\n"}));
}

#[test]
fn a_time_out_is_shrunk_too() {
    let desk = with_largest();
    desk.write(
        "problem/problem.toml",
        desk.read("problem/problem.toml") + "[limits]\ncpu = '400ms'",
    );
    let spin = "while (number < 0 && clock() < 5 * CLOCKS_PER_SEC) {}\n if (number > largest)";
    with_edited_solution(&desk, "if (number > largest)", spin);
    desk.write("wrong.c", format!("#include <time.h>\n{}", desk.read("wrong.c")));
    let found = desk.run("hunt problem wrong.c --format json").exits(1).json();
    assert_eq!((&found["stdin"], &found["verdict"]), (&"1\n-1\n".into(), &"time-limit".into()));
}

#[test]
fn a_fault_of_the_problem_is_never_laid_on_the_program() {
    let stops = "#include <stdio.h>\nint main(void) { fputs(\"out of ideas\", stderr); return 3; }";
    for (file, text, message) in [
        ("generator.c", stops, "out of ideas"),
        ("solution.c", stops, "the reference ended with exit status 3"),
        ("validator.c", stops, "refused every generated input"),
        ("problem.toml", "format = 1", "has no reference solution"),
        ("problem.toml", "format = 1\nreference = 'solution.c'", "names no `generator`"),
    ] {
        let desk = with_largest();
        desk.write("right.c", desk.read("problem/solution.c"))
            .write(&format!("problem/{file}"), text);
        desk.run("hunt problem right.c --inputs 5").exits(2).says(message);
    }
}

#[test]
fn grade_can_show_the_smallest_failure_but_never_a_secret_case_and_marks_stay() {
    let desk = with_largest();
    with_edited_solution(&desk, "largest = -1000", "largest = 0");
    desk.write("class/ada.c", desk.read("wrong.c"))
        .write("class/bo.c", desk.read("problem/solution.c"));
    desk.write("problem/secret/smallest.in", "1 -1\r\n")
        .write("problem/secret/smallest.ans", "-1 1\n");
    desk.run("grade problem class --out plain").exits(0);
    desk.write(
        "problem/problem.toml",
        desk.read("problem/problem.toml") + "[feedback]\nsmallest-failure = true",
    );
    desk.run("grade problem class --out marks").exits(0);
    desk.run("grade problem class --out again").exits(0);

    let (plain, hunted) = (desk.result("plain", "ada.c"), desk.result("marks", "ada.c"));
    assert!(plain["smallest_failure"].is_null());
    assert_eq!(hunted["smallest_failure"]["stdin"], "1\n-2");
    assert_eq!((&hunted["score"], &hunted["cases"]), (&plain["score"], &plain["cases"]));
    assert_eq!(desk.result("again", "ada.c"), hunted);
    assert!(desk.result("marks", "bo.c")["smallest_failure"].is_null());
}
