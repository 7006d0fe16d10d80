use super::*;

/// Empty rows at both edges, which a rule of dashes can be mistaken for.
const SPARSE: [&str; 9] = [
    "---------",
    "---------",
    "----*----",
    "---*B*---",
    "----*----",
    "---------",
    "---------",
    "---------",
    "---------",
];

/// Stones and marks in the corners, where labels and prompts touch them.
const CORNERS: [&str; 9] = [
    "B*------w",
    "*-------b",
    "b--------",
    "wwwwwwwww",
    "---------",
    "b-------b",
    "---------",
    "-bwbwbwb-",
    "w-------b",
];

/// What stands above the rows, how a row is drawn, the gap between cells, and what stands below.
/// In a row `R` is its cells, `N` its number from 0, `M` from 1, and `L` and `K` its letter.
pub const LAYOUTS: [[&str; 4]; 39] = [
    ["", "R\n", "  ", ""],
    ["\n", "R \n", " ", ""],
    ["\n", "R\r\n", "\t", ""],
    ["", "R\n", "", ""],
    ["\n", "R\n\n", "   ", ""],
    ["\n", "\nR", " ", " "],
    ["\n", "\nR", " ", ""],
    ["\n", "\nR", "", ""],
    ["\n  0 1 2 3 4 5 6 7 8\n", "N R\n", " ", ""],
    ["  0 1 2 3 4 5 6 7 8\n", "N R N\n", " ", "  0 1 2 3 4 5 6 7 8\n"],
    ["\n   1  2  3  4  5  6  7  8  9\n", "M  R\n", "  ", ""],
    ["\n 012345678\n", "NR\n", "", ""],
    ["\n  012345678\n", "N R N\n", "", ""],
    ["\n  A B C D E F G H J\n", "M R\n", " ", ""],
    ["\n  a b c d e f g h i\n", "K R K\n", " ", ""],
    ["\n  1 2 3 4 5 6 7 8 9\n", "L R\n", " ", ""],
    ["\n    0 1 2 3 4 5 6 7 8\n    - - - - - - - - -\n", "N | R\n", " ", ""],
    ["\n   c0 c1 c2 c3 c4 c5 c6 c7 c8\n", "rN R\n", "  ", ""],
    ["\n", "row N: R\n", " ", ""],
    ["\n", "N. R\n", " ", ""],
    ["\n", "N - R\n", " ", ""],
    ["\n", "N -> R\n", " ", ""],
    ["\n", "R (row N)\n", " ", ""],
    ["\n---------\n", "R\n", "", "---------\n"],
    ["\n---------\n", "R\n", "  ", "---------\n"],
    ["\n- - - - - - - - -\n", "R\n", " ", "- - - - - - - - -\n"],
    ["\n-------------------------\n", "R\n", "  ", "- - - - - - - - - - - - -\n"],
    ["\n* * * * * * * * *\n\n", "R\n", " ", "\n*********\n"],
    ["\n* * * * * * * * * * *\n", "* R *\n", " ", "* * * * * * * * * * *\n"],
    ["\n###########\n", "#R#\n", "", "###########\n"],
    ["\n+---------+\n", "|R|\n", "", "+---------+\n"],
    ["\n", "| R |\n+---+---+---+---+---+---+---+---+---+\n", " | ", ""],
    ["\n|-|-|-|-|-|-|-|-|-|\n", "|R|\n|-|-|-|-|-|-|-|-|-|\n", "|", ""],
    ["\n  ┌───────────────────┐\n", "N │ R │\n", " ", "  └───────────────────┘\n"],
    ["\n", "[R]\n", "][", ""],
    ["\n", "['R'],\n", "', '", ""],
    ["\n", "\x1b[43m\x1b[1;30mR\x1b[0m\n", "\x1b[0m \x1b[38;5;21m", ""],
    ["\n", "R\n|   |   |   |   |   |   |   |   |\n", "---", ""],
    ["\n", "R     * = liberty\n", " ", ""],
];

pub fn draw([above, line, gap, below]: [&str; 4], rows: &[impl AsRef<str>]) -> String {
    let row = |(number, row): (u8, &str)| {
        let filled = line.chars().map(|part| match part {
            'N' => number.to_string(),
            'M' => (number + 1).to_string(),
            'L' => char::from(b'A' + number).into(),
            'K' => char::from(b'a' + number).into(),
            'R' => spaced(row, gap),
            _ => part.into(),
        });
        filled.collect::<String>()
    };
    let rows: String = (0..).zip(rows.iter().map(AsRef::as_ref)).map(row).collect();
    format!("{above}{rows}{below}")
}

fn changed(rows: [&str; 9], change: impl Fn(&str) -> String) -> Vec<String> {
    rows.into_iter().map(change).collect()
}

fn without_liberties(rows: [&str; 9]) -> Vec<String> {
    changed(rows, |row| row.replace('*', "-"))
}

fn unmarked(rows: [&str; 9]) -> Vec<String> {
    changed(rows, |row| row.replace('*', "-").to_lowercase())
}

fn check_layouts(wanted: &str, print: impl Fn([&str; 4], [&str; 9]) -> String) {
    let mut misread = Vec::new();
    for layout in LAYOUTS {
        for board in [MARKED, SPARSE, CORNERS] {
            let output = print(layout, board);
            let findings = GO.judge(&go_case("3 4", &board, 6, 5), &run(&output), None);
            if faults(&findings) != wanted {
                let said: Vec<_> = findings.iter().map(said).collect();
                misread.push((format!("{layout:?}"), format!("{said:?}\n{output}")));
            }
        }
    }
    assert_none(misread);
}

#[test]
fn a_board_is_found_in_every_layout_after_any_prompt() {
    for prompt in prompts().chain(["Row and column".into(), "Point ->".into(), "Row - ".into()]) {
        check_layouts("", |layout, board| format!("{prompt}{}{NUMBERS}", draw(layout, &board)));
    }
}

#[test]
fn axis_numbers_are_not_values() {
    check_layouts("", |layout, board| format!("Size:\n6\nLiberties:\n5\n{}", draw(layout, &board)));
    check_layouts("Liberties", |layout, board| {
        format!("Stones and liberties:\n{}\n6 stones", draw(layout, &board))
    });
}

#[test]
fn the_unmarked_board_may_come_first_or_last() {
    for between in ["", "\n", "\nEnter row & col: "] {
        check_layouts("", |layout, board| {
            let [first, second] = [draw(layout, &unmarked(board)), draw(layout, &board)];
            format!("{first}{between}{second}{NUMBERS}")
        });
    }
    check_layouts("", |layout, board| {
        format!("{}{NUMBERS}Restored:{}", draw(layout, &board), draw(layout, &unmarked(board)))
    });
}

#[test]
fn the_group_and_the_liberties_may_each_have_a_board() {
    check_layouts("", |layout, board| {
        let group = draw(layout, &without_liberties(board));
        let liberties = draw(layout, &changed(board, str::to_lowercase));
        format!("{group}Size: 6\n{liberties}Liberties: 5\n")
    });
    check_layouts("", |layout, board| {
        let steps = [unmarked(board), without_liberties(board), changed(board, str::to_owned)];
        steps.map(|step| draw(layout, &step)).join("\nThen:\n") + NUMBERS
    });
}

#[test]
fn each_check_sees_only_its_own_marks() {
    let with = |wanted, change: fn(&str) -> String| {
        check_layouts(wanted, |layout, board| draw(layout, &changed(board, change)) + NUMBERS);
    };
    with("Liberties on the board", |row| row.replace('*', "-"));
    with("Liberties on the board", |row| row.replace('*', "x"));
    with("Group on the board", str::to_lowercase);
    with("Group on the board", |row| row.replace('B', "X"));
    let over_opponents = changed(MARKED, |row| row.replace("wB", "*B"));
    assert_eq!(sample_faults(plain(&over_opponents) + NUMBERS), "Liberties on the board");
    let wrong_colour = changed(MARKED, |row| row.replace('B', "W"));
    assert_eq!(sample_faults(plain(&wrong_colour) + NUMBERS), "Group on the board");
}

#[test]
fn empty_points_may_be_drawn_in_other_ways() {
    for empty in [".", "+", "_", "·"] {
        check_layouts("", |layout, board| {
            draw(layout, &changed(board, |row| row.replace('-', empty))) + NUMBERS
        });
    }
    let blank = changed(MARKED, |row| row.replace('-', " "));
    for line in ["| R |\n", "N | R |\n-----\n", " R \n"] {
        assert_eq!(sample_faults(draw(["", line, " | ", ""], &blank) + NUMBERS), "", "{line}");
    }
}

#[test]
fn odd_drawings_are_read_too() {
    let beside = (unmarked(MARKED).iter().zip(MARKED))
        .map(|(left, right)| format!("{}     {}\n", spaced(left, " "), spaced(right, " ")))
        .collect();
    let bracketed = plain(&MARKED).replace('B', "[B]");
    let uneven = plain(&MARKED).replace("*  ", "*").replace("B ", "B");
    for board in [beside, bracketed, uneven] {
        assert_eq!(sample_faults(format!("{board}{NUMBERS}")), "", "{board}");
    }
    let dos = draw(["", "|R|\n", "|", NUMBERS], &MARKED);
    assert_eq!(
        sample_faults(dos.bytes().map(|b| if b == b'|' { 179 } else { b }).collect::<Vec<_>>()),
        ""
    );
}

#[test]
fn differently_marked_boards_earn_nothing() {
    let both = "Group on the board, Liberties on the board";
    for boards in [[CORNERS, MARKED], [MARKED, CORNERS]] {
        assert_eq!(sample_faults(boards.map(|board| plain(&board)).join("\n") + NUMBERS), both);
    }
}

#[test]
fn marks_may_appear_one_at_a_time_but_a_leap_is_unclear() {
    let step = |done: usize| {
        plain(&unmarked(MARKED)).replacen("b  b  b", &spaced(&"BBBbb"[3 - done..][..3], "  "), 1)
    };
    let last = plain(&MARKED) + NUMBERS;
    assert_eq!(sample_faults([step(1), step(2), step(3), last.clone()].join("\n")), "");
    assert_eq!(sample_faults([step(3), last].join("\n")), "Group on the board?");
}

#[test]
fn a_board_of_the_wrong_shape_fails() {
    let said_of = |board: String| said(&sample_findings(board + NUMBERS)[0]);
    assert_eq!(said_of(plain(&MARKED[..8])), "expected 9 rows of 9 cells, yours has 8");
    assert_eq!(
        said_of(plain(&MARKED) + &plain(&MARKED[8..])),
        "expected 9 rows of 9 cells, yours has 10"
    );
    for change in [|row: &str| row[..8].to_owned(), |row: &str| format!("{row}-")] {
        assert_eq!(said_of(plain(&changed(MARKED, change))), "your output has no 9 x 9 board");
    }
    let short = plain(&SPARSE[..8]) + "---------\n" + NUMBERS;
    assert_ne!(faults(&GO.judge(&go_case("3 4", &SPARSE, 6, 5), &run(short), None)), "");
}

#[test]
fn feedback_names_the_first_wrong_cell_and_marks_them_all() {
    let findings =
        sample_findings(plain(&changed(MARKED, |row| row.replace("**", "--"))) + NUMBERS);
    let Finding::Failed(mistake) = &findings[3] else { panic!("{findings:?}") };
    assert_eq!(mistake.summary, "row 3, column 5 should be `*`, not `-` (and 1 more wrong cell)");
    let Some(crate::model::Difference::Grids(grids)) = &mistake.evidence else {
        panic!("no boards")
    };
    assert_eq!((&*grids.expected[3], &*grids.actual[3]), ("--wwB**wb", "--wwB--wb"));
    assert_eq!(grids.wrong, [(3, 5), (3, 6)]);
}

#[test]
fn other_games_need_only_other_settings() {
    let noughts =
        "grid = { rows = 3, columns = 3, cells = 'XO.', drawn-as = { '.' = ' ' }, origin = 1 }";
    let drawn = " X |   | O \n---+---+---\n   | X |   \n---+---+---\n   |   | O \n";
    assert_eq!(verdict(noughts, "X.O\n.X.\n..O\n", drawn), "passed");
    assert_eq!(
        verdict(noughts, "X.O\n.X.\nO..\n", drawn),
        "row 3, column 1 should be `O`, not `.` (and 1 more wrong cell)"
    );
    assert_eq!(verdict(noughts, "...\n...\n...\n", ". . .\n. . .\n. . .\n"), "passed");
    let sudoku = "grid = { rows = 4, columns = 4, cells = '1234' }";
    let boxed = "    1 2   3 4\n1 | 2 1 | 4 3\n2 | 3 4 | 1 2\n  +-----+----\n3 | 1 2 | 3 4\n4 | 4 3 | 2 1\n";
    assert_eq!(verdict(sudoku, "2143\n3412\n1234\n4321\n", boxed), "passed");
}

#[test]
fn the_halves_of_a_ruled_board_are_not_two_boards() {
    let ruled = ["\n|-|-|-|-|-|-|-|-|-|\n", "|R|\n|-|-|-|-|-|-|-|-|-|\n", "|", ""];
    for stone in [0, 8] {
        let mut rows = ["---------"; 9];
        rows[stone] = "--B------";
        let expected = go_case("3 4", &rows, 6, 5);
        let faults_of = |boards: String| faults(&GO.judge(&expected, &run(boards + NUMBERS), None));
        assert_eq!(faults_of(draw(ruled, &rows)), "");
        assert_eq!(faults_of(plain(&unmarked(rows)) + &plain(&["---------"]) + &plain(&rows)), "");
        for stray in (0..9).filter(|&row| row != stone) {
            let mut wrong = rows;
            wrong[stray] = "--b------";
            assert_eq!(faults_of(draw(ruled, &wrong)), "Group on the board", "{stone} {stray}");
        }
    }
}
