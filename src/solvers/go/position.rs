//! A board with one chosen point. Points are numbered row by row.

use super::BOARD_FILE;
use crate::model::{File, Input};

pub const BLACK: char = 'b';
pub const WHITE: char = 'w';
pub const EMPTY: char = '-';

/// The side of the boards that students' programs are given.
pub const SIDE: usize = 9;

pub const STRAIGHT: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
pub const DIAGONAL: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

pub fn opponent(colour: char) -> char {
    if colour == BLACK { WHITE } else { BLACK }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub side: usize,
    pub cells: Vec<char>,
    pub chosen: usize,
}

impl Position {
    pub fn empty(side: usize, chosen: usize) -> Self {
        Self { side, cells: vec![EMPTY; side * side], chosen }
    }

    pub fn colour(&self) -> char {
        self.cells[self.chosen]
    }

    /// Row and column.
    pub fn place(&self, point: usize) -> (usize, usize) {
        (point / self.side, point % self.side)
    }

    pub fn step(&self, point: usize, (down, right): (isize, isize)) -> Option<usize> {
        let (row, column) = self.place(point);
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (row < self.side && column < self.side).then(|| row * self.side + column)
    }

    pub fn neighbours(&self, point: usize) -> impl Iterator<Item = usize> {
        STRAIGHT.into_iter().filter_map(move |direction| self.step(point, direction))
    }

    pub fn points_where(&self, wanted: impl Fn(char) -> bool) -> Vec<usize> {
        (0..self.cells.len()).filter(|&point| wanted(self.cells[point])).collect()
    }

    pub fn stones(&self) -> Vec<usize> {
        self.points_where(|cell| cell != EMPTY)
    }

    pub fn fill(&mut self, points: &[usize], cell: char) {
        for &point in points {
            self.cells[point] = cell;
        }
    }

    /// The stones joined to the chosen one, which comes first. None on an empty point.
    pub fn group(&self) -> Vec<usize> {
        let mut group = Vec::new();
        if self.colour() != EMPTY {
            self.join(self.chosen, &mut group);
        }
        group
    }

    fn join(&self, point: usize, group: &mut Vec<usize>) {
        if self.cells[point] == self.colour() && !group.contains(&point) {
            group.push(point);
            self.neighbours(point).for_each(|next| self.join(next, group));
        }
    }

    pub fn liberties(&self) -> Vec<usize> {
        let mut liberties = Vec::new();
        if self.colour() != EMPTY {
            self.breathe(self.chosen, &mut vec![false; self.cells.len()], &mut liberties);
        }
        liberties
    }

    fn breathe(&self, point: usize, seen: &mut [bool], liberties: &mut Vec<usize>) {
        if std::mem::replace(&mut seen[point], true) {
            return;
        }
        if self.cells[point] == EMPTY {
            liberties.push(point);
        } else if self.cells[point] == self.colour() {
            self.neighbours(point).for_each(|next| self.breathe(next, seen, liberties));
        }
    }

    /// Every point put where `to` says, or dropped. `None` if the chosen point is dropped.
    pub fn moved(&self, to: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let mut moved = Self::empty(self.side, to(self.chosen)?);
        for stone in self.stones() {
            if let Some(point) = to(stone) {
                moved.cells[point] = self.cells[stone];
            }
        }
        Some(moved)
    }

    /// In the course's format: two spaces between cells, and no newline at the end.
    pub fn drawn(&self) -> String {
        let mut text = String::new();
        for (point, &cell) in self.cells.iter().enumerate() {
            match self.place(point) {
                (0, 0) => {}
                (_, 0) => text.push('\n'),
                _ => text.push_str("  "),
            }
            text.push(cell);
        }
        text
    }

    pub fn input(&self) -> Input {
        let (row, column) = self.place(self.chosen);
        Input {
            kind: crate::model::RunKind::Program,
            stdin: format!("{row} {column}\n").into_bytes(),
            files: vec![File { name: BOARD_FILE.into(), bytes: self.drawn().into_bytes() }],
            args: Vec::new(),
        }
    }
}
