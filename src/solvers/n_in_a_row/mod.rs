//! Replays recorded games of tic-tac-toe and Connect Four.

mod board;
mod cases;
mod generate;
mod plan;
mod shrink;

use std::fmt::Write;

pub use cases::fresh_cases;
pub use generate::generate;
pub use shrink::{shrink, weigh};

use super::{BadInput, STDIN, filled_lines, quoted};
use crate::model::Input;
use crate::text::count;
use board::{Board, Cell, GAMES};

const MOST_GAMES: usize = 100;

/// One line of the input.
#[derive(Clone)]
struct GameRecord {
    /// After every move, those that follow a win included.
    board: Board,
    /// The name on each move. A shorter list repeats.
    names: Vec<String>,
}

impl GameRecord {
    fn name(&self, turn: usize) -> &str {
        &self.names[turn % self.names.len()]
    }
}

pub fn solve(input: &Input) -> Result<String, BadInput> {
    let mut output = String::new();
    for (round, record) in (1..).zip(read(input)?) {
        let (result, board) = match record.board.before_win() {
            Some((mut board, cell)) => {
                let winner = record.name(board.moves.len());
                board.play(cell);
                (winner, board)
            }
            None => ("Tie", record.board.clone()),
        };
        _ = writeln!(output, "Round #{round}: {result}\n{board}");
    }
    Ok(output)
}

fn read(input: &Input) -> Result<Vec<GameRecord>, BadInput> {
    let bad = |line, cause: String| BadInput::at(STDIN, line, cause);
    let lines = filled_lines(&input.stdin);
    let Some(((line, first), games)) = lines.split_first() else {
        return Err(bad(1, "the number of games is missing".into()));
    };
    let Some(announced @ 1..=MOST_GAMES) = number(first.trim()) else {
        let found = quoted(first.trim());
        return Err(bad(*line, format!("{found} is not a number of games from 1 to {MOST_GAMES}")));
    };
    let records = games.iter().take(announced);
    let records = records
        .map(|(line, text)| read_record(text).map_err(|cause| bad(*line, cause)))
        .collect::<Result<Vec<_>, _>>()?;
    if games.len() != announced {
        let at = games.get(announced).or(games.last()).map_or(*line, |(line, _)| *line);
        let (promised, found) = (count(announced, "game"), games.len());
        return Err(bad(
            at,
            format!("line {line} announces {promised}, but the input has {found}"),
        ));
    }
    Ok(records)
}

fn read_record(text: &str) -> Result<GameRecord, String> {
    let mut words = text.split_ascii_whitespace();
    let name = words.next().unwrap_or_default();
    let game = GAMES.into_iter().find(|game| game.name == name);
    let game =
        game.ok_or_else(|| format!("{} is not `TicTacToe` or `ConnectFour`", quoted(name)))?;
    let mut record = GameRecord { board: Board::new(game), names: Vec::new() };
    let mut won = false;
    for (turn, word) in (1..).zip(words) {
        match read_move(&record.board, word) {
            Ok((name, cell)) => {
                won |= record.board.wins(cell);
                record.board.play(cell);
                record.names.push(name.to_owned());
            }
            // A move that is not played cannot be illegal.
            Err(_) if won => break,
            Err(fault) => return Err(format!("move {turn}, {}, {fault}", quoted(word))),
        }
    }
    Ok(record)
}

fn read_move<'a>(board: &Board, word: &'a str) -> Result<(&'a str, Cell), String> {
    let game = board.game;
    let (form, no_room) = match game.gravity {
        true => ("`Name:cColumn`", "is illegal: that column is full"),
        false => ("`Name:row/column`", "is illegal: that cell is taken"),
    };
    let parts = word.split_once(':').filter(|(name, _)| !name.is_empty());
    let aimed = parts.and_then(|(name, place)| {
        let (row, column) =
            if game.gravity { ("0", place.strip_prefix('c')?) } else { place.split_once('/')? };
        Some((name, number(row)?, number(column)?))
    });
    let (name, row, column) = aimed.ok_or_else(|| format!("is not of the form {form}"))?;
    if row >= game.rows || column >= game.columns {
        return Err(format!("is off the board of {} rows and {} columns", game.rows, game.columns));
    }
    Ok((name, board.landing((row, column)).ok_or(no_room)?))
}

/// Digits too many to hold still make a number, and one that is too large.
fn number(digits: &str) -> Option<usize> {
    let whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    whole.then(|| digits.parse().unwrap_or(usize::MAX))
}

fn write(records: &[GameRecord]) -> Input {
    let mut text = format!("{}\n", records.len());
    for record in records {
        text.push_str(record.board.game.name);
        for (turn, (row, column)) in record.board.moves.iter().enumerate() {
            _ = match record.board.game.gravity {
                true => write!(text, " {}:c{column}", record.name(turn)),
                false => write!(text, " {}:{row}/{column}", record.name(turn)),
            };
        }
        text.push('\n');
    }
    Input { stdin: text.into_bytes(), ..Input::default() }
}
