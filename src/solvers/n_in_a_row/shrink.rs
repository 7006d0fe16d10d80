//! Inputs with fewer games, fewer moves or plainer names that are likely to keep a failure.

use std::rc::Rc;

use super::board::{Board, Cell, DIRECTIONS};
use super::generate::PLAIN_NAMES;
use super::plan::{Plan, possible_lasts};
use super::{GameRecord, read, write};
use crate::model::Input;
use crate::solvers::dice::Dice;
use crate::solvers::{BadInput, Weight, runs};

pub fn weigh(input: &Input) -> Result<Weight, BadInput> {
    read(input).map(|records| weight(&records))
}

fn weight(records: &[GameRecord]) -> Weight {
    let oddness = |record: &GameRecord| {
        let odd = |turn: &usize| record.name(*turn) != PLAIN_NAMES[turn % 2];
        (0..record.board.moves.len()).filter(odd).count()
    };
    Weight {
        pieces: records.iter().map(|record| record.board.moves.len()).sum(),
        clutter: records
            .iter()
            .map(|record| (record.board.game.area() + oddness(record)) as u128)
            .sum(),
    }
}

pub fn shrink(input: &Input) -> impl Iterator<Item = Input> + use<> {
    let records: Rc<[GameRecord]> = read(input).unwrap_or_default().into();
    let (limit, length) = (weight(&records), records.len());
    let edits = [dropped, emptied].into_iter().flat_map({
        let records = records.clone();
        move |edit| {
            let records = records.clone();
            runs(length).map(move |run| {
                [&records[..run.start], &edit(&records[run.clone()]), &records[run.end..]].concat()
            })
        }
    });
    let ways = [cut, replanned, without_pairs, renamed].into_iter();
    let steps = ways.flat_map(move |way| (0..length).map(move |index| (way, index)));
    let changes = steps.flat_map(move |(way, index)| {
        let records = records.clone();
        way(&records[index])
            .into_iter()
            .map(move |record| [&records[..index], &[record], &records[index + 1..]].concat())
    });
    let candidates = edits.chain(changes);
    candidates.filter(move |kept| !kept.is_empty() && weight(kept) < limit).map(|kept| write(&kept))
}

fn dropped(_: &[GameRecord]) -> Vec<GameRecord> {
    Vec::new()
}

fn emptied(records: &[GameRecord]) -> Vec<GameRecord> {
    records.iter().filter_map(|record| with_moves(record, &[])).collect()
}

/// The same players making other moves, if those are legal.
fn with_moves(record: &GameRecord, moves: &[Cell]) -> Option<GameRecord> {
    Some(GameRecord { board: Board::after(record.board.game, moves)?, names: record.names.clone() })
}

/// Only the start of the game; or without a run of moves.
fn cut(record: &GameRecord) -> Vec<GameRecord> {
    let moves = &record.board.moves;
    let starts = (1..moves.len()).map(|kept| moves[..kept].to_vec());
    let gaps = runs(moves.len()).map(|run| [&moves[..run.start], &moves[run.end..]].concat());
    starts.chain(gaps).filter_map(|moves| with_moves(record, &moves)).collect()
}

/// Without one move of each player, so that all other moves keep their player.
fn without_pairs(record: &GameRecord) -> Vec<GameRecord> {
    let moves = &record.board.moves;
    let mut candidates = Vec::new();
    for early in 0..moves.len() {
        for late in (early + 1..moves.len()).step_by(2) {
            let mut between = moves[early + 1..late].to_vec();
            between.chunks_mut(2).for_each(<[Cell]>::reverse);
            let kept = [&moves[..early], &between, &moves[late + 1..]].concat();
            candidates.extend(with_moves(record, &kept));
        }
    }
    candidates
}

/// The quickest games to the same decisive cells. Taking moves out seldom finds these, since
/// the discs above fall and the turns shift.
fn replanned(record: &GameRecord) -> Vec<GameRecord> {
    let (game, moves) = (record.board.game, &record.board.moves);
    let decided = record.board.before_win().map_or(moves.len(), |(board, _)| board.moves.len() + 1);
    let Some(turn) = decided.checked_sub(1) else { return Vec::new() };
    let own: Vec<Cell> = moves[..decided].iter().rev().step_by(2).copied().collect();

    let mut figures = DIRECTIONS.map(|direction| game.lines(direction, game.line)).concat();
    figures.retain(|line| line.iter().all(|cell| own.contains(cell)));
    // What a program mistakes for a line is some part of the last mover's pieces.
    let parts = runs(own.len() - 1).map(|run| [&own[..=run.start], &own[run.end + 1..]].concat());
    figures.extend(parts);

    let dice = &mut Dice::new(0);
    let mut candidates = Vec::new();
    for cells in &figures {
        let mut lasts = possible_lasts(game, cells);
        lasts.retain(|&last| last == moves[turn] || cells.len() <= game.line);
        for (last, player) in lasts.into_iter().flat_map(|last| [(last, 0), (last, 1)]) {
            let Some(board) = Plan { game, player, cells, last }.shortest(dice) else { continue };
            if decided < moves.len() {
                let one_more = board.legal_moves().into_iter().take(1);
                let longer: Vec<Cell> = board.moves.iter().copied().chain(one_more).collect();
                candidates.extend(with_moves(record, &longer));
            }
            candidates.push(GameRecord { board, names: record.names.clone() });
        }
    }
    candidates.sort_by_key(|candidate| candidate.board.moves.len());
    candidates
}

fn renamed(record: &GameRecord) -> Vec<GameRecord> {
    let [first, second, ..] = PLAIN_NAMES;
    let pairs = match record.names.as_slice() {
        [one, other, ..] => vec![[first, second], [first, other], [one, second]],
        _ => vec![[first, second]],
    };
    let named =
        |names: [&str; 2]| GameRecord { names: names.map(String::from).into(), ..record.clone() };
    pairs.into_iter().map(named).collect()
}
