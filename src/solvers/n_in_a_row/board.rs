//! One engine for every game in which a line of one's own pieces wins.

use std::fmt;

/// Row and column, with row 0 on top.
pub type Cell = (usize, usize);

pub const ACROSS: (isize, isize) = (0, 1);
pub const DOWN: (isize, isize) = (1, 0);
pub const FALLING: (isize, isize) = (1, 1);
pub const RISING: (isize, isize) = (-1, 1);
pub const DIRECTIONS: [(isize, isize); 4] = [ACROSS, DOWN, FALLING, RISING];

#[derive(Debug, PartialEq, Eq)]
pub struct Game {
    pub name: &'static str,
    pub rows: usize,
    pub columns: usize,
    /// The length of a winning line.
    pub line: usize,
    /// Pieces fall to the lowest free cell, so a move names only a column.
    pub gravity: bool,
    symbols: [char; 2],
}

pub const TIC_TAC_TOE: &Game =
    &Game { name: "TicTacToe", rows: 3, columns: 3, line: 3, gravity: false, symbols: ['O', 'X'] };
pub const CONNECT_FOUR: &Game =
    &Game { name: "ConnectFour", rows: 6, columns: 7, line: 4, gravity: true, symbols: ['W', 'B'] };
pub const GAMES: [&Game; 2] = [TIC_TAC_TOE, CONNECT_FOUR];

impl Game {
    pub fn area(&self) -> usize {
        self.rows * self.columns
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.area()).map(move |index| (index / columns, index % columns))
    }

    /// The cells from `start` to the edge.
    pub fn ray(&self, start: Cell, (down, right): (isize, isize)) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(start), move |&(row, column)| {
            let next = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
            (next.0 < self.rows && next.1 < self.columns).then_some(next)
        })
    }

    /// Every straight run of `length` cells in one direction.
    pub fn lines(&self, direction: (isize, isize), length: usize) -> Vec<Vec<Cell>> {
        let runs = self.cells().map(|start| self.ray(start, direction).take(length).collect());
        runs.filter(|run: &Vec<Cell>| run.len() == length).collect()
    }
}

#[derive(Clone)]
pub struct Board {
    pub game: &'static Game,
    /// The cells taken, in order. Player 0 moves first.
    pub moves: Vec<Cell>,
    owners: Vec<Option<usize>>,
}

impl Board {
    pub fn new(game: &'static Game) -> Self {
        Self { game, moves: Vec::new(), owners: vec![None; game.area()] }
    }

    /// The board after all of `moves`, if each is legal. Under gravity only their columns count.
    pub fn after(game: &'static Game, moves: &[Cell]) -> Option<Self> {
        let mut board = Self::new(game);
        for &aim in moves {
            board.play(board.landing(aim)?);
        }
        Some(board)
    }

    pub fn mover(&self) -> usize {
        self.moves.len() % 2
    }

    pub fn owner(&self, (row, column): Cell) -> Option<usize> {
        self.owners[row * self.game.columns + column]
    }

    /// Where a piece aimed at a cell of the board comes to rest, if there is room for it.
    pub fn landing(&self, (row, column): Cell) -> Option<Cell> {
        let rows = if self.game.gravity { 0..self.game.rows } else { row..row + 1 };
        rows.rev().map(|row| (row, column)).find(|&cell| self.owner(cell).is_none())
    }

    pub fn legal_moves(&self) -> Vec<Cell> {
        let aims = if self.game.gravity { self.game.columns } else { self.game.area() };
        self.game.cells().take(aims).filter_map(|aim| self.landing(aim)).collect()
    }

    /// Whether the mover would complete a line by taking `cell`.
    pub fn wins(&self, cell: Cell) -> bool {
        let own = |direction| {
            let beyond = self.game.ray(cell, direction).skip(1);
            beyond.take_while(|&next| self.owner(next) == Some(self.mover())).count()
        };
        let through = |(down, right): (isize, isize)| own((down, right)) + 1 + own((-down, -right));
        DIRECTIONS.into_iter().any(|direction| through(direction) >= self.game.line)
    }

    pub fn play(&mut self, cell @ (row, column): Cell) {
        self.owners[row * self.game.columns + column] = Some(self.mover());
        self.moves.push(cell);
    }

    /// The board as it stood just before the first winning move, and that move.
    pub fn before_win(&self) -> Option<(Self, Cell)> {
        let mut board = Self::new(self.game);
        for &cell in &self.moves {
            if board.wins(cell) {
                return Some((board, cell));
            }
            board.play(cell);
        }
        None
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = |owner: &Option<usize>| owner.map_or('.', |player| self.game.symbols[player]);
        let mut rows = self.owners.chunks(self.game.columns);
        rows.try_for_each(|row| writeln!(f, "{}", row.iter().map(symbol).collect::<String>()))
    }
}
