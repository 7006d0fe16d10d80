//! Plays games towards a chosen end, which random play would seldom reach.

use super::board::{Board, Cell, Game};
use crate::solvers::dice::Dice;

/// One player is to take all of `cells`, `last` last, and nobody is to win before that.
pub struct Plan<'a> {
    pub game: &'static Game,
    pub player: usize,
    pub cells: &'a [Cell],
    pub last: Cell,
}

impl Plan<'_> {
    /// One try, in which about `idle` moves in a hundred do nothing for the plan.
    pub fn attempt(&self, dice: &mut Dice, idle: usize) -> Option<Board> {
        let mut board = Board::new(self.game);
        loop {
            let ours = board.mover() == self.player;
            let legal = board.legal_moves();
            let missing = self.cells.iter().filter(|&&cell| board.owner(cell).is_none()).count();
            if ours && missing == 1 && legal.contains(&self.last) {
                board.play(self.last);
                return Some(board);
            }
            let mut options = dice.shuffled(legal);
            options.retain(|cell| *cell != self.last && (ours || !self.cells.contains(cell)));
            if !dice.percent(idle) {
                options.sort_by_key(|cell| (!self.cells.contains(cell), !self.supports(*cell)));
            }
            board.play(options.into_iter().find(|&cell| !board.wins(cell))?);
        }
    }

    pub fn shortest(&self, dice: &mut Dice) -> Option<Board> {
        (0..8).filter_map(|_| self.attempt(dice, 0)).min_by_key(|board| board.moves.len())
    }

    fn supports(&self, (row, column): Cell) -> bool {
        self.game.gravity && self.cells.iter().any(|cell| cell.1 == column && cell.0 < row)
    }
}

/// Those of `cells` that can be taken after all the others.
pub fn possible_lasts(game: &Game, cells: &[Cell]) -> Vec<Cell> {
    let covered = |(row, column): Cell| cells.iter().any(|cell| cell.1 == column && cell.0 < row);
    cells.iter().copied().filter(|&cell| !(game.gravity && covered(cell))).collect()
}

/// Plays on until there are `moves` or the board is full. Lines are completed whenever possible
/// if `eager`, and otherwise only when nothing else is left.
pub fn play_on(dice: &mut Dice, mut board: Board, moves: usize, eager: bool) -> Board {
    while board.moves.len() < moves {
        let legal = dice.shuffled(board.legal_moves());
        match legal.iter().find(|&&cell| board.wins(cell) == eager).or(legal.first()) {
            Some(&cell) => board.play(cell),
            None => break,
        }
    }
    board
}

/// A full board, with a win on its last cell or with none at all.
pub fn full_board(dice: &mut Dice, game: &'static Game, won: bool) -> Board {
    loop {
        let board = play_on(dice, Board::new(game), game.area(), false);
        let before_win = board.before_win().map(|(before, _)| before.moves.len());
        if before_win == won.then_some(game.area() - 1) {
            return board;
        }
    }
}

/// Runs that are lines only to a program that steps over an edge and in at the other side.
pub fn wrapped_lines(game: &Game) -> Vec<Vec<Cell>> {
    let (rows, columns) = (game.rows, game.columns);
    let mut runs: Vec<Vec<Cell>> = Vec::new();
    for (row, column) in game.cells() {
        for (down, right) in [(0, 1), (1, 0), (1, 1), (1, columns - 1)] {
            let round = |step| ((row + step * down) % rows, (column + step * right) % columns);
            runs.push((0..game.line).map(round).collect());
        }
        for stride in [1, columns - 1, columns + 1] {
            let flat = game.cells().skip(row * columns + column).step_by(stride);
            runs.push(flat.take(game.line).collect());
        }
    }
    let broken = |run: &Vec<Cell>| {
        run.windows(2)
            .any(|pair| pair[0].0.abs_diff(pair[1].0).max(pair[0].1.abs_diff(pair[1].1)) > 1)
    };
    runs.retain(|run| run.len() == game.line && broken(run));
    runs
}
