//! The solvers against answers that are not ours: `cargo test -- --ignored outside_`.
//!
//! CASEGRADE_OUTSIDE_DATA names a folder with `tic-tac-toe-endgames.csv` (David Aha's set, from the
//! UCI Machine Learning Repository) and `connect-four-unfinished.txt` (Pascal Pons's test games).

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::solvers::solve;
use crate::support::{Desk, installed};

fn data(name: &str) -> String {
    let folder =
        std::env::var("CASEGRADE_OUTSIDE_DATA").expect("CASEGRADE_OUTSIDE_DATA is not set");
    let path = Path::new(&folder).join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The result and the cells of each game, whose players are `First` and `Second`.
fn replay(game: &str, games: &[Vec<String>]) -> Vec<(String, String)> {
    let (desk, mut results) = (Desk::new(), Vec::new());
    for hundred in games.chunks(100) {
        let mut input = format!("{}\n", hundred.len());
        for moves in hundred {
            let named = ["First", "Second"].iter().cycle().zip(moves);
            let named: String = named.map(|(name, place)| format!(" {name}:{place}")).collect();
            input.push_str(&format!("{game}{named}\n"));
        }
        for round in solve(&desk, "n-in-a-row", input).exits(0).stdout.split_terminator("\n\n") {
            let (result, board) = round.split_once(": ").unwrap().1.split_once('\n').unwrap();
            results.push((result.to_owned(), board.replace('\n', "")));
        }
    }
    assert_eq!(results.len(), games.len());
    results
}

fn has_line(cells: &[usize]) -> bool {
    let lines =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    lines.iter().any(|line| line.iter().all(|cell| cells.contains(cell)))
}

/// Moves that end in `board`, with no line before the last of them.
fn moves_to(board: &str) -> Vec<String> {
    let [first, second] = ['x', 'o'].map(|mark| {
        let mut cells: Vec<usize> = board.match_indices(mark).map(|(cell, _)| cell).collect();
        while has_line(&cells[..cells.len() - 1]) {
            cells.rotate_left(1);
        }
        cells
    });
    let cells = (0..first.len() + second.len()).map(|turn| [&first, &second][turn % 2][turn / 2]);
    cells.map(|cell| format!("{}/{}", cell / 3, cell % 3)).collect()
}

#[test]
#[ignore = "needs CASEGRADE_OUTSIDE_DATA"]
fn outside_all_958_tic_tac_toe_endgames_agree() {
    let table = data("tic-tac-toe-endgames.csv").replace(',', "");
    let rows: Vec<(&str, &str)> = table.lines().skip(1).map(|row| row.split_at(9)).collect();
    assert_eq!(rows.len(), 958);
    let games: Vec<_> = rows.iter().map(|(board, _)| moves_to(board)).collect();
    for ((board, label), (result, cells)) in rows.into_iter().zip(replay("TicTacToe", &games)) {
        // A game that ends early, and that the first mover did not win, the second mover won.
        let expected = match (label, board.contains('b')) {
            ("positive", _) => "First",
            (_, true) => "Second",
            (_, false) => "Tie",
        };
        assert_eq!(result, expected, "{board}");
        assert_eq!(cells, board.replace('x', "O").replace('o', "X").replace('b', "."));
    }
}

#[test]
#[ignore = "needs CASEGRADE_OUTSIDE_DATA"]
fn outside_all_3000_unfinished_connect_four_games_are_ties() {
    let text = data("connect-four-unfinished.txt");
    let columns = |game: &str| game.bytes().map(|digit| usize::from(digit - b'1')).collect();
    let games: Vec<Vec<usize>> = text.lines().map(columns).collect();
    assert_eq!(games.len(), 3000);
    let moves: Vec<Vec<_>> =
        games.iter().map(|game| game.iter().map(|at| format!("c{at}")).collect()).collect();
    for (game, (result, cells)) in games.iter().zip(replay("ConnectFour", &moves)) {
        let (mut expected, mut heights) = (['.'; 42], [0; 7]);
        for (&column, disc) in game.iter().zip("WB".chars().cycle()) {
            expected[(5 - heights[column]) * 7 + column] = disc;
            heights[column] += 1;
        }
        assert_eq!((&*result, cells), ("Tie", String::from_iter(expected)), "{game:?}");
    }
}

struct GnuGo(Child, BufReader<ChildStdout>);

impl GnuGo {
    fn start() -> Option<Self> {
        let debians = "/usr/games/gnugo";
        let program = if Path::new(debians).exists() { debians } else { "gnugo" };
        installed(program).then(|| {
            let mut command = Command::new(program);
            command.args(["--mode", "gtp"]).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child = command.spawn().unwrap();
            let replies = BufReader::new(child.stdout.take().unwrap());
            Self(child, replies)
        })
    }

    /// The words of the reply; none for a refusal, such as that of an illegal move.
    fn ask(&mut self, command: String) -> BTreeSet<String> {
        writeln!(self.0.stdin.as_mut().unwrap(), "{command}").unwrap();
        let lines = (&mut self.1).lines().map(Result::unwrap).skip_while(String::is_empty);
        let reply = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        reply.strip_prefix('=').unwrap_or_default().split_whitespace().map(String::from).collect()
    }
}

impl Drop for GnuGo {
    fn drop(&mut self) {
        // Waiting closes its input, at which it quits.
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs gnugo"]
fn outside_gnugo_agrees_on_1000_positions() {
    let Some(mut gnugo) = GnuGo::start() else { return };
    let (desk, mut dice) = (Desk::new(), fastrand::Rng::with_seed(1));
    for side in [9, 9, 9, 5, 13, 19].into_iter().cycle().take(1000) {
        let vertex =
            |at: usize| format!("{}{}", &"ABCDEFGHJKLMNOPQRST"[at % side..][..1], side - at / side);
        gnugo.ask(format!("boardsize {side}"));
        gnugo.ask("clear_board".into());
        // Played, not set up, so that gnugo itself removes groups with no liberties.
        let blacks_share = dice.u8(20..80);
        for _ in 0..dice.usize(1..side * side * 3 / 2) {
            let colour = if dice.u8(..100) < blacks_share { "black" } else { "white" };
            gnugo.ask(format!("play {colour} {}", vertex(dice.usize(..side * side))));
        }
        let [black, white] =
            ["black", "white"].map(|colour| gnugo.ask(format!("list_stones {colour}")));
        let cell = |at: String| {
            if black.contains(&at) {
                'b'
            } else if white.contains(&at) {
                'w'
            } else {
                '-'
            }
        };
        let cells: Vec<char> = (0..side * side).map(vertex).map(cell).collect();
        let stones: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] != '-').collect();
        let chosen = dice.choice(stones).unwrap();

        let group = gnugo.ask(format!("worm_stones {}", vertex(chosen)));
        let liberties = gnugo.ask(format!("findlib {}", vertex(chosen)));
        let draw = |cell: &dyn Fn(usize) -> char| {
            let row =
                |row: usize| Vec::from_iter((0..side).map(|at| cell(row * side + at).to_string()));
            Vec::from_iter((0..side).map(|number| row(number).join("  "))).join("\n")
        };
        let marked = draw(&|at| match vertex(at) {
            point if group.contains(&point) => cells[at].to_ascii_uppercase(),
            point if liberties.contains(&point) => '*',
            _ => cells[at],
        });
        desk.write("go.txt", draw(&|at| cells[at]));
        let answer = solve(&desk, "go", format!("{} {}\n", chosen / side, chosen % side)).exits(0);
        let numbers = format!("Group size: {}\nLiberties: {}", group.len(), liberties.len());
        assert_eq!(answer.stdout, format!("Enter row & col: Board:\n{marked}\n{numbers}\n"));
    }
}
