//! `solve`: the reference solvers, used as a student's program is.

use std::fs;

use crate::support::{Desk, Ran};

const COURSE_BOARD: &str = "\
-  -  -  -  -  -  -  -  -
b  -  -  -  -  w  b  w  -
w  b  b  w  b  b  b  -  w
-  -  w  w  b  -  -  w  b
-  -  -  w  b  w  -  b  w
w  -  -  w  w  -  -  w  -
b  b  w  -  -  -  b  w  -
-  b  w  -  b  b  b  w  -
-  -  b  -  -  b  w  -  -";

pub fn solve(desk: &Desk, problem: &str, stdin: impl AsRef<[u8]>) -> Ran {
    let stdin = fs::File::open(desk.write("stdin", stdin).path("stdin")).unwrap();
    Ran::of(desk.command(["solve", problem]).stdin(stdin))
}

fn go(board: &str, point: &str) -> Ran {
    solve(&Desk::with(&[("go.txt", board)]), "go", point)
}

fn games(stdin: &str) -> Ran {
    solve(&Desk::new(), "n-in-a-row", stdin)
}

#[test]
fn go_gives_the_assignments_three_samples() {
    let expected = "\
Enter row & col: Board:
-  -  -  -  -  -  *  -  -
b  -  -  -  *  w  B  w  -
w  b  b  w  B  B  B  *  w
-  -  w  w  B  *  *  w  b
-  -  -  w  B  w  -  b  w
w  -  -  w  w  -  -  w  -
b  b  w  -  -  -  b  w  -
-  b  w  -  b  b  b  w  -
-  -  b  -  -  b  w  -  -
Group size: 6
Liberties: 5
";
    assert_eq!(go(COURSE_BOARD, "3 4\n").exits(0).stdout, expected);
    go(COURSE_BOARD, "2 0\n")
        .says("\nW  b  b  w  b  b  b  -  w\n*  -  w")
        .says("Group size: 1\nLiberties: 1\n");
    assert_eq!(go(COURSE_BOARD, "0 4\n").exits(0).stdout, "Enter row & col: No tile at 0 4\n");
}

#[test]
fn go_reads_other_sizes_capitals_and_any_spacing() {
    let expected =
        "Enter row & col: Board:\nB  *  b\nB  w  -\n*  -  w\nGroup size: 2\nLiberties: 2\n";
    assert_eq!(go("\u{feff}B-B\r\n\r\n b\tW -  \r\n- - w\r\n", "1\r\n0").exits(0).stdout, expected);
    go(&format!("{}\n", "w".repeat(19)).repeat(19), "18 18").says("size: 361\nLiberties: 0");
    go("b", "0 0 and more").says("size: 1\nLiberties: 0");
}

#[test]
fn go_reads_files_that_powershell_wrote() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let desk = Desk::new();
    desk.write("go.txt", utf16(COURSE_BOARD));
    solve(&desk, "go", utf16("3\r\n4\r\n")).exits(0).says("Group size: 6");
}

#[test]
fn go_names_the_line_and_the_cause_of_malformed_input() {
    let too_large = format!("{}\n", "-".repeat(20)).repeat(20);
    for (board, point, message) in [
        (
            "b - -\n- -\n- - -",
            "0 0",
            "go.txt, line 2: the board is ragged: this row has 2 cells, not 3",
        ),
        ("b -\n- - -\n- - -", "0 0", "go.txt, line 1: the board is ragged"),
        (
            "b - -\n- - -",
            "0 0",
            "go.txt, line 2: the board is not square: it has 2 rows of 3 cells",
        ),
        ("b -\n\n- x", "0 0", "go.txt, line 3: `x` is not `b`, `w` or `-`"),
        ("", "0 0", "go.txt, line 1: it holds no board"),
        (&too_large, "0 0", "the most is 19 x 19"),
        (COURSE_BOARD, "9 0", "standard input, line 1: the row `9` is off the board"),
        (COURSE_BOARD, "0\n-1", "standard input, line 2: the column `-1` is off the board"),
        (COURSE_BOARD, "99999999999999999999999 0", "is off the board"),
        (COURSE_BOARD, "3,4", "the row `3,4` is not a whole number"),
        (COURSE_BOARD, "3\n", "line 1: the column is missing"),
    ] {
        assert_eq!(go(board, point).exits(2).says(message).stdout, "");
    }
    solve(&Desk::new(), "go", "0 0").exits(2).says("cannot read go.txt");
}

#[test]
fn n_in_a_row_gives_the_assignments_example() {
    let input = "2\nTicTacToe Ana:0/0 Bo:1/1 Ana:0/1 Bo:2/2 Ana:0/2 Bo:1/0\nConnectFour Bo:c3 Ana:c3 Bo:c4\n";
    let expected = "Round #1: Ana\nOOO\n.X.\n..X\n\n\
                    Round #2: Tie\n.......\n.......\n.......\n.......\n...B...\n...WW..\n\n";
    assert_eq!(games(input).exits(0).stdout, expected);
}

#[test]
fn n_in_a_row_goes_by_turn_order_and_never_plays_what_follows_a_win() {
    let played = games("2\nTicTacToe A:0/0 A:1/0 A:0/1 B:1/1 c/3:0/2 B:0/0 junk\nTicTacToe");
    assert_eq!(
        played.exits(0).stdout,
        "Round #1: c/3\nOOO\nXX.\n...\n\nRound #2: Tie\n...\n...\n...\n\n"
    );
}

#[test]
fn n_in_a_row_names_the_line_and_the_cause_of_malformed_input() {
    let overflowing = format!("1\nConnectFour{}", " A:c0".repeat(7));
    for (input, message) in [
        ("", "line 1: the number of games is missing"),
        ("0\n", "line 1: `0` is not a number of games from 1 to 100"),
        ("101\n", "line 1: `101` is not a number of games"),
        ("2\nTicTacToe\n", "line 2: line 1 announces 2 games, but the input has 1"),
        ("1\nTicTacToe\nTicTacToe\n", "line 3: line 1 announces 1 game, but the input has 2"),
        ("1\nChess A:e4", "line 2: `Chess` is not `TicTacToe` or `ConnectFour`"),
        ("1\nTicTacToe A:1/1 B:1/1", "line 2: move 2, `B:1/1`, is illegal: that cell is taken"),
        (&overflowing, "line 2: move 7, `A:c0`, is illegal: that column is full"),
        ("1\nTicTacToe A:3/0", "move 1, `A:3/0`, is off the board"),
        ("1\nConnectFour A:c7", "move 1, `A:c7`, is off the board"),
        ("1\nConnectFour A:0/0", "is not of the form `Name:cColumn`"),
        ("1\nTicTacToe A:B:0/0", "is not of the form `Name:row/column`"),
        ("1\nTicTacToe \u{1b}[2J", "`\\x1b[2J`"),
    ] {
        assert_eq!(games(input).exits(2).says(message).stdout, "");
    }
}
