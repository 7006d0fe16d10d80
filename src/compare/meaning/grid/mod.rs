//! The grid check: which of the boards in an output is the answer, and which cells are wrong.

mod find;
mod row;

pub use find::BOARD;
use find::{Board, FoundBoards};

use crate::compare::BadCheck;
use crate::model::{self, Difference, Finding, GridCheck, Mistake};
use crate::text::{count, printable};

/// What a program with a board calls the input that picks a cell.
pub const COORDINATES: &str = "row column col r c x y coordinate coord";
/// What it may say of its board without telling anything.
pub const BOARD_TALK: &str = "board grid marked position point location game playing move";
const LARGEST_SIDE: usize = 1000;

/// The grid checks of a problem. Those of one shape share one search.
#[derive(Debug, Default)]
pub struct Grids {
    shapes: Vec<Shape>,
    aspects: Vec<Aspect>,
}

#[derive(Debug, PartialEq)]
struct Shape {
    rows: usize,
    columns: usize,
    /// Each character that may be drawn, and the cell that it stands for.
    alphabet: Vec<(char, char)>,
}

#[derive(Debug)]
struct Aspect {
    check: usize,
    shape: usize,
    marks: Vec<char>,
    rest: bool,
    origin: usize,
}

/// The boards of each shape in one output.
pub struct Boards(Vec<FoundBoards>);

impl Shape {
    fn new(check: &GridCheck) -> Result<Self, String> {
        let GridCheck { rows, columns, ref cells, .. } = *check;
        if !(1..=LARGEST_SIDE).contains(&rows) || !(2..=LARGEST_SIDE).contains(&columns) {
            return Err(format!(
                "a grid has 1 to {LARGEST_SIDE} rows and 2 to {LARGEST_SIDE} columns"
            ));
        }
        if cells.trim().is_empty() {
            return Err("`cells` must list the characters that a cell can hold".into());
        }
        let mut named = check.marks.chars().chain(check.drawn_as.keys().copied());
        if let Some(stranger) = named.find(|&cell| !cells.contains(cell)) {
            return Err(format!("{} is not among the `cells`", shown(stranger)));
        }
        let mut alphabet: Vec<_> = cells.chars().map(|cell| (cell, cell)).collect();
        for (&cell, drawings) in &check.drawn_as {
            for drawn in drawings.chars() {
                if alphabet.iter().any(|&(known, other)| known == drawn && other != cell) {
                    return Err(format!("{} stands for two different cells", shown(drawn)));
                }
                alphabet.push((drawn, cell));
            }
        }
        Ok(Self { rows, columns, alphabet })
    }

    fn cell(&self, drawn: char) -> Option<char> {
        self.alphabet.iter().find(|(known, _)| *known == drawn).map(|(_, cell)| *cell)
    }
}

impl Grids {
    pub fn add(&mut self, index: usize, check: &GridCheck) -> Result<(), String> {
        let shape = Shape::new(check)?;
        let known = self.shapes.iter().position(|other| *other == shape);
        self.aspects.push(Aspect {
            check: index,
            shape: known.unwrap_or(self.shapes.len()),
            marks: check.marks.chars().collect(),
            rest: check.rest || check.marks.is_empty(),
            origin: check.origin,
        });
        self.shapes.extend(known.is_none().then_some(shape));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.aspects.is_empty()
    }

    pub fn find(&self, lines: &[&str], expected: &[Option<Vec<char>>]) -> Boards {
        let found = self.shapes.iter().enumerate().map(|(index, shape)| {
            let cells = expected.get(index).and_then(Option::as_deref);
            find::boards(shape, lines, cells.unwrap_or_default())
        });
        Boards(found.collect())
    }

    /// The last board of each shape. Adds the checks that apply to `applying`.
    pub fn expect(
        &self,
        answer: &Boards,
        applying: &mut Vec<usize>,
    ) -> Result<Vec<Option<Vec<char>>>, BadCheck> {
        let last = answer.0.iter().map(|found| Some(found.boards.last()?.cells.clone()));
        let expected: Vec<_> = last.collect();
        for aspect in &self.aspects {
            let (shape, cells) = (&self.shapes[aspect.shape], &expected[aspect.shape]);
            let stranger = cells.iter().flatten().find(|&&cell| shape.cell(cell).is_none());
            if let Some(&cell) = stranger {
                let message =
                    format!("the answer's board holds {}, which `cells` lacks", shown(cell));
                return Err(BadCheck { index: aspect.check, message });
            }
        }
        for (index, finding) in self.judge(&expected, answer) {
            if finding != Finding::Passed {
                let message = "the answer shows several differently marked boards".into();
                return Err(BadCheck { index, message });
            }
            applying.push(index);
        }
        Ok(expected)
    }

    pub fn judge(&self, expected: &[Option<Vec<char>>], actual: &Boards) -> Vec<(usize, Finding)> {
        let findings = self.aspects.iter().filter_map(|aspect| {
            let expected = expected.get(aspect.shape)?.as_deref()?;
            Some((aspect.check, self.judge_aspect(aspect, expected, &actual.0[aspect.shape])))
        });
        findings.collect()
    }

    pub fn any_marked(&self, actual: &Boards) -> bool {
        let boards = |aspect: &Aspect| actual.0[aspect.shape].boards.iter();
        self.aspects.iter().any(|aspect| boards(aspect).any(|board| aspect.marks_on(board) > 0))
    }

    fn judge_aspect(&self, aspect: &Aspect, expected: &[char], found: &FoundBoards) -> Finding {
        let shape = &self.shapes[aspect.shape];
        let marked: Vec<_> = found.boards.iter().filter(|b| aspect.marks_on(b) > 0).collect();
        let Some(board) = marked.last().copied().or(found.boards.last()) else {
            return Finding::Failed(no_board(shape, found.most_rows));
        };
        if marked.iter().any(|earlier| aspect.contradicts(earlier, board)) {
            let summary =
                format!("you print {} that are marked differently", count(marked.len(), "board"));
            return Finding::Failed(Mistake::new("several boards", summary));
        }
        let is_anyones_mark = |cell: &char| {
            self.aspects
                .iter()
                .any(|other| other.shape == aspect.shape && other.marks.contains(cell))
        };
        let is_compared = |cells: [char; 2]| {
            aspect.marks.is_empty()
                || cells.iter().any(|cell| aspect.marks.contains(cell))
                || (aspect.rest && !cells.iter().any(is_anyones_mark))
        };
        let wrong: Vec<_> = (expected.iter().zip(&board.cells).enumerate())
            .filter(|&(_, (&wanted, &got))| wanted != got && is_compared([wanted, got]))
            .map(|(at, _)| at)
            .collect();
        if !wrong.is_empty() {
            return Finding::Failed(aspect.wrong_cells(shape, expected, &board.cells, &wrong));
        }
        // Marks that appear one at a time show the work. Several at once may be a second answer.
        let counts: Vec<_> = marked.iter().map(|board| aspect.marks_on(board)).collect();
        let steps = std::iter::once(&0).chain(&counts).zip(&counts);
        if steps.into_iter().all(|(before, now)| *now <= before + 1 || Some(now) == counts.last()) {
            return Finding::Passed;
        }
        let summary = "your last board is right, but an earlier one has only some of its marks";
        Finding::Unclear(Mistake::new("several boards", summary))
    }
}

impl Aspect {
    fn marks_on(&self, board: &Board) -> usize {
        board.cells.iter().filter(|cell| self.marks.contains(cell)).count()
    }

    fn contradicts(&self, earlier: &Board, last: &Board) -> bool {
        (earlier.cells.iter().zip(&last.cells))
            .any(|(was, is)| was != is && self.marks.contains(was))
    }

    fn wrong_cells(
        &self,
        shape: &Shape,
        expected: &[char],
        actual: &[char],
        wrong: &[usize],
    ) -> Mistake {
        let all_marks = |cells: &[char]| wrong.iter().all(|&at| self.marks.contains(&cells[at]));
        let sort = match (all_marks(expected), all_marks(actual)) {
            (true, false) => "marks missing",
            (false, true) => "too many marks",
            _ => "wrong cells",
        };
        let place = |at: usize| (at / shape.columns, at % shape.columns);
        let first = wrong[0];
        let [row, column] = <[usize; 2]>::from(place(first)).map(|n| n.saturating_add(self.origin));
        let (wanted, got) = (shown(expected[first]), shown(actual[first]));
        let mut summary = format!("row {row}, column {column} should be {wanted}, not {got}");
        if wrong.len() > 1 {
            summary += &format!(" (and {})", count(wrong.len() - 1, "more wrong cell"));
        }
        let safe = |&cell: &char| {
            if printable(cell.encode_utf8(&mut [0; 4])).chars().eq([cell]) { cell } else { '?' }
        };
        let rows = |cells: &[char]| {
            cells.chunks(shape.columns).map(|row| row.iter().map(safe).collect()).collect()
        };
        Mistake::new(sort, summary).showing(Difference::Grids(model::Grids {
            expected: rows(expected),
            actual: rows(actual),
            wrong: wrong.iter().copied().map(place).collect(),
            origin: self.origin,
        }))
    }
}

impl Boards {
    /// The lines, with `BOARD` in place of each row and without the axis labels.
    pub fn text_around(&self, lines: &[&str]) -> String {
        let mut text: Vec<_> = lines.iter().map(|&line| line.to_owned()).collect();
        for board in self.0.iter().flat_map(|found| &found.boards) {
            board.erase(lines, &mut text);
        }
        text.join("\n")
    }
}

fn no_board(shape: &Shape, most_rows: usize) -> Mistake {
    let Shape { rows, columns, .. } = *shape;
    if most_rows > rows / 2 {
        let summary =
            format!("expected {} of {columns} cells, yours has {most_rows}", count(rows, "row"));
        return Mistake::new("wrong shape", summary);
    }
    Mistake::new("no board", format!("your output has no {rows} x {columns} board"))
}

fn shown(cell: char) -> String {
    format!("`{}`", printable(cell.encode_utf8(&mut [0; 4])))
}
