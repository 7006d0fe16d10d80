//! Positions with fewer stones that are likely to keep what made a program fail.

use super::position::{EMPTY, Position, STRAIGHT, opponent};
use super::read;
use crate::model::Input;
use crate::solvers::{BadInput, Weight, runs};

pub fn weigh(input: &Input) -> Result<Weight, BadInput> {
    read(input).map(|position| weight(&position))
}

/// Of two positions with as many stones, the one with the smaller group is the simpler.
fn weight(position: &Position) -> Weight {
    Weight { pieces: position.stones().len(), clutter: position.group().len() as u128 }
}

pub fn shrink(input: &Input) -> impl Iterator<Item = Input> + use<> {
    read(input).into_iter().flat_map(|position| {
        let limit = weight(&position);
        let ways = [thinned, walled_in, closed_up, slid, chosen_elsewhere, recoloured];
        let candidates = ways.into_iter().flat_map(move |way| way(&position));
        candidates.filter(move |candidate| weight(candidate) < limit).map(|kept| kept.input())
    })
}

fn without(position: &Position, stones: &[usize]) -> Position {
    let mut rest = position.clone();
    rest.fill(stones, EMPTY);
    rest
}

/// Without runs of stones: first those outside the group, then its furthest ones.
fn thinned(position: &Position) -> Vec<Position> {
    let mut group = position.group();
    let mut others = position.stones();
    others.retain(|stone| !group.contains(stone));
    others.sort_by_key(|&stone| position.neighbours(stone).any(|next| group.contains(&next)));
    group.reverse();
    let mut candidates = vec![without(position, &position.stones())];
    for stones in [others, group] {
        candidates.extend(runs(stones.len()).map(|run| without(position, &stones[run])));
    }
    candidates
}

/// A part of the group with no liberties or one. Taking a stone away would give it more.
fn walled_in(position: &Position) -> Vec<Position> {
    let (group, liberties) = (position.group(), position.liberties());
    let mut candidates = Vec::new();
    if liberties.len() > 1 {
        return candidates;
    }
    let parts = (1..group.len()).map(|kept| &group[..kept]);
    for part in group.chunks(1).chain(parts) {
        let mut walled = Position::empty(position.side, part[0]);
        walled.fill(part, position.colour());
        let mut wall = walled.liberties();
        wall.sort_by_key(|point| !liberties.contains(point));
        walled.fill(wall.get(liberties.len()..).unwrap_or_default(), opponent(position.colour()));
        candidates.push(walled);
    }
    candidates
}

/// Without one row or column, the gap closed from either side. This shortens rings and paths.
fn closed_up(position: &Position) -> Vec<Position> {
    let mut candidates = Vec::new();
    for way @ (down, right) in STRAIGHT {
        for cut in 0..position.side {
            candidates.extend(position.moved(|point| {
                let (row, column) = position.place(point);
                let along = if down == 0 { column } else { row };
                match (along as isize - cut as isize) * (down + right) {
                    0 => None,
                    ..0 => position.step(point, way),
                    _ => Some(point),
                }
            }));
        }
    }
    candidates
}

/// Pushed partly off the board, whose edge then does the work of the stones that fell.
fn slid(position: &Position) -> Vec<Position> {
    let mut candidates = Vec::new();
    for (down, right) in STRAIGHT {
        for far in 1..position.side as isize {
            candidates.extend(position.moved(|at| position.step(at, (down * far, right * far))));
        }
    }
    candidates
}

/// Without the chosen stone, another being chosen.
fn chosen_elsewhere(position: &Position) -> Vec<Position> {
    let rest = without(position, &[position.chosen]);
    rest.stones().into_iter().map(|chosen| Position { chosen, ..rest.clone() }).collect()
}

/// With one stone of the group given to the other side, so that its point stays taken.
fn recoloured(position: &Position) -> Vec<Position> {
    let given = |stone| {
        let mut changed = position.clone();
        changed.cells[stone] = opponent(position.colour());
        changed
    };
    position.group().into_iter().skip(1).map(given).collect()
}
