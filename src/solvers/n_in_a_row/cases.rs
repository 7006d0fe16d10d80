//! The situations that a set of n-in-a-row cases must hold.

use super::board::{
    ACROSS, Board, CONNECT_FOUR, Cell, DIRECTIONS, DOWN, FALLING, GAMES, Game, RISING, TIC_TAC_TOE,
};
use super::generate::{any_record, plain_names};
use super::plan::{Plan, full_board, play_on, possible_lasts, wrapped_lines};
use super::{GameRecord, MOST_GAMES, write};
use crate::model::Input;
use crate::solvers::dice::Dice;

struct Cases<'a> {
    dice: &'a mut Dice,
    made: Vec<(String, Input)>,
}

pub fn fresh_cases(dice: &mut Dice) -> Vec<(String, Input)> {
    let mut cases = Cases { dice, made: Vec::new() };
    for (game, folder) in GAMES.into_iter().zip(["tic-tac-toe", "connect-four"]) {
        cases.wins(game, folder);
        cases.endings(game, folder);
    }
    cases.wide_board();
    cases.names();
    cases.rounds();
    cases.made
}

impl Cases<'_> {
    fn add(&mut self, name: impl Into<String>, boards: impl IntoIterator<Item = Board>) {
        let named = |board| GameRecord { board, names: plain_names(self.dice) };
        let records: Vec<GameRecord> = boards.into_iter().take(MOST_GAMES).map(named).collect();
        self.made.push((name.into(), write(&records)));
    }

    /// Games in which a player takes a figure: one for each cell that can complete it.
    fn taking(&mut self, game: &'static Game, figures: &[Vec<Cell>]) -> Vec<Board> {
        let mut boards = Vec::new();
        let first = self.dice.below(2);
        for cells in figures {
            for last in possible_lasts(game, cells) {
                let plan = Plan { game, player: (first + boards.len()) % 2, cells, last };
                boards.extend((0..40).find_map(|_| plan.attempt(self.dice, 20)));
            }
        }
        boards
    }

    fn wins(&mut self, game: &'static Game, folder: &str) {
        let sides = [
            ("top", ACROSS, (0, 0)),
            ("bottom", ACROSS, (game.rows - 1, 0)),
            ("left", DOWN, (0, 0)),
            ("right", DOWN, (0, game.columns - 1)),
        ];
        let kinds = [
            ("row", ACROSS),
            ("column", DOWN),
            ("falling-diagonal", FALLING),
            ("rising-diagonal", RISING),
        ];
        for (kind, direction) in kinds {
            let lines = game.lines(direction, game.line);
            for (side, along, corner) in sides {
                let touches = |cell: &Cell| game.ray(corner, along).any(|edge| edge == *cell);
                let at_side: Vec<_> =
                    lines.iter().filter(|line| line.iter().any(touches)).cloned().collect();
                // Where every line touches the side, the case below says it all.
                if at_side.len() < lines.len() {
                    let boards = self.taking(game, &at_side);
                    self.add(format!("{folder}/{kind}-at-{side}-edge"), boards);
                }
            }
            let boards = self.taking(game, &lines);
            self.add(format!("{folder}/every-{kind}"), boards);
        }
    }

    fn endings(&mut self, game: &'static Game, folder: &str) {
        let lines = DIRECTIONS.map(|direction| game.lines(direction, game.line)).concat();
        let some_lines: Vec<_> = self.dice.shuffled(lines).into_iter().take(8).collect();
        let dice = &mut *self.dice;
        let last_cell: Vec<_> = (0..3).map(|_| full_board(dice, game, true)).collect();
        let full: Vec<_> = (0..3).map(|_| full_board(dice, game, false)).collect();
        let unfinished = [1, 2, game.area() / 2, game.area() - 1]
            .map(|moves| Board::after(game, &full[0].moves[..moves]));
        self.add(format!("{folder}/win-on-the-last-cell"), last_cell);
        self.add(format!("{folder}/tie-on-a-full-board"), full);
        self.add(format!("{folder}/tie-unfinished"), unfinished.into_iter().flatten());
        self.add(format!("{folder}/tie-with-no-moves"), [Board::new(game)]);

        let wins = self.taking(game, &some_lines);
        let short = wins.iter().filter_map(|board| Some(board.before_win()?.0));
        self.add(format!("{folder}/tie-one-move-short-of-a-line"), short);
        for (name, more) in [("one-move-after-a-win", 1), ("more-lines-after-a-win", game.area())] {
            let longer =
                |won: &Board| play_on(self.dice, won.clone(), won.moves.len() + more, true);
            let boards: Vec<_> = wins.iter().map(longer).collect();
            self.add(format!("{folder}/{name}"), boards);
        }
        let mut wrapped = Vec::new();
        for run in self.dice.shuffled(wrapped_lines(game)) {
            let boards = self.taking(game, &[run]).into_iter();
            wrapped.extend(boards.filter(|board| board.before_win().is_none()).take(1));
        }
        self.add(format!("{folder}/lines-do-not-wrap-round-edges"), wrapped);
    }

    /// What only a board wider than a winning line allows.
    fn wide_board(&mut self) {
        let game = CONNECT_FOUR;
        let fives = [ACROSS, FALLING, RISING].map(|direction| game.lines(direction, 5)).concat();
        let mut fives: Vec<_> = self.dice.shuffled(fives).into_iter().take(12).collect();
        let boards = self.taking(game, &fives);
        self.add("connect-four/five-in-a-line", boards);
        for (index, five) in fives.iter_mut().enumerate() {
            five.remove(1 + index % 3);
        }
        let mut gapped = self.taking(game, &fives);
        gapped.retain(|board| board.before_win().is_none());
        self.add("connect-four/four-with-a-gap", gapped);
        let stacks = (0..game.columns).map(|column| Board::after(game, &[(0, column); 6]));
        self.add("connect-four/full-columns", stacks.flatten());
    }

    fn names(&mut self) {
        let sets: [(&str, &[&str]); 5] = [
            ("like-moves", &["c3po", "R2/D2"]),
            ("like-symbols", &["X", "O"]),
            ("one-starts-the-other", &["Ana", "Anabel"]),
            ("long", &["Maximiliana_Wolkenstein", "Bartholomew-Fitzwilliam"]),
            ("same-for-both-players", &["Sam", "Sam"]),
        ];
        for (name, names) in sets {
            let mut names: Vec<String> = names.iter().map(|&name| name.into()).collect();
            let mut records = Vec::new();
            for game in [TIC_TAC_TOE, CONNECT_FOUR, CONNECT_FOUR, TIC_TAC_TOE] {
                let line = self.dice.pick(&game.lines(ACROSS, game.line));
                let boards = self.taking(game, line.as_slice()).into_iter().take(2);
                records.extend(boards.map(|board| GameRecord { board, names: names.clone() }));
                names.reverse();
            }
            self.made.push((format!("names/{name}"), write(&records)));
        }
    }

    fn rounds(&mut self) {
        for (name, games) in [("one-game", 1), ("ten-games", 10), ("hundred-games", MOST_GAMES)] {
            let mixed = |_| any_record(self.dice, CONNECT_FOUR.area());
            let records: Vec<GameRecord> = (0..games).map(mixed).collect();
            self.made.push((format!("rounds/{name}"), write(&records)));
        }
        let dice = &mut *self.dice;
        let fresh = GAMES.map(|game| [full_board(dice, game, true), Board::new(game)]).concat();
        self.add("rounds/each-starts-on-an-empty-board", [fresh.clone(), fresh].concat());
    }
}
