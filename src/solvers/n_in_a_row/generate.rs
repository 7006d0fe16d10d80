//! Makes lists of games, leaning towards those that chance alone would rarely give.

use super::board::{Board, CONNECT_FOUR, Cell, DIRECTIONS, Game, TIC_TAC_TOE};
use super::plan::{Plan, play_on, possible_lasts, wrapped_lines};
use super::{GameRecord, MOST_GAMES, write};
use crate::model::Input;
use crate::solvers::dice::Dice;

pub const PLAIN_NAMES: [&str; 10] =
    ["Ana", "Bo", "Chen", "Dara", "Eli", "Femi", "Gus", "Hana", "Ivo", "Jun"];

/// Names that look like moves, symbols or each other, and one that outgrows a small buffer.
const AWKWARD_NAMES: [&str; 12] = [
    "c3po",
    "Marc",
    "R2/D2",
    "X",
    "O",
    "W",
    "B",
    "ana",
    "Anabel",
    "Jo-Ann_2",
    "7",
    "Maximiliana_Wolkenstein",
];

pub fn generate(dice: &mut Dice, most_moves: usize) -> Input {
    let (few, many) = (dice.within(2..=5), dice.within(6..=40));
    let games = dice.one_of([1, 1, few, few, few, many, many, many, many, MOST_GAMES]);
    write(&(0..games).map(|_| any_record(dice, most_moves)).collect::<Vec<_>>())
}

pub fn any_record(dice: &mut Dice, most_moves: usize) -> GameRecord {
    let game = dice.one_of([TIC_TAC_TOE, CONNECT_FOUR, CONNECT_FOUR]);
    let board = any_board(dice, game, most_moves.min(game.area()));
    let mut names = plain_names(dice);
    for name in &mut names {
        if dice.percent(15) {
            *name = dice.one_of(AWKWARD_NAMES).into();
        }
    }
    if dice.percent(2) {
        names.truncate(1);
    }
    GameRecord { board, names }
}

pub fn plain_names(dice: &mut Dice) -> Vec<String> {
    dice.shuffled(PLAIN_NAMES).into_iter().take(2).map(String::from).collect()
}

fn any_board(dice: &mut Dice, game: &'static Game, most: usize) -> Board {
    let some = dice.within(0..=most);
    let moves = dice.one_of([some, most]);
    let planned = match dice.below(10) {
        0..=2 => None,
        3 => Some(columns_filled(dice, game, moves)),
        _ => (0..3).find_map(|_| planned(dice, game).filter(|board| board.moves.len() <= most)),
    };
    let eager = dice.percent(30);
    match planned {
        Some(board) if dice.percent(70) => board,
        start => play_on(dice, start.unwrap_or_else(|| Board::new(game)), moves, eager),
    }
}

/// Keeps to one column until it is full.
fn columns_filled(dice: &mut Dice, game: &'static Game, moves: usize) -> Board {
    let mut board = Board::new(game);
    let columns = dice.shuffled(0..game.columns).into_iter();
    for cell in columns.flat_map(|column| (0..game.rows).rev().map(move |row| (row, column))) {
        if board.moves.len() < moves {
            board.play(cell);
        }
    }
    board
}

fn planned(dice: &mut Dice, game: &'static Game) -> Option<Board> {
    let cells = figure(dice, game)?;
    let last = dice.pick(&possible_lasts(game, &cells))?;
    let idle = dice.one_of([0, 0, 0, 40]);
    Plan { game, player: dice.below(2), cells: &cells, last }.attempt(dice, idle)
}

/// A line, or something that a careless program might take for one, or fail to.
fn figure(dice: &mut Dice, game: &Game) -> Option<Vec<Cell>> {
    let any_line = |dice: &mut Dice, length| {
        let direction = dice.one_of(DIRECTIONS);
        dice.pick(&game.lines(direction, length))
    };
    match dice.below(12) {
        0 => dice.pick(&wrapped_lines(game)),
        1 => {
            let length = dice.within(game.line..=game.columns);
            any_line(dice, length)
        }
        2 => {
            let length = game.line + dice.below(2);
            let mut gapped = any_line(dice, length)?;
            gapped.remove(dice.below(length));
            Some(gapped)
        }
        3 => {
            let (one, other) = (any_line(dice, game.line)?, any_line(dice, game.line)?);
            let crossing = one.iter().any(|cell| other.contains(cell));
            crossing
                .then(|| game.cells().filter(|c| one.contains(c) || other.contains(c)).collect())
        }
        _ => any_line(dice, game.line),
    }
}
