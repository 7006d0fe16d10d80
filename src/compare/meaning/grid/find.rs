//! Gathers rows into boards, and gives back the text around them.

use super::Shape;
use super::row::{self, Row};

#[derive(Debug)]
pub struct Board {
    rows: Vec<Row>,
    /// Row by row.
    pub cells: Vec<char>,
}

#[derive(Debug, Default)]
pub struct FoundBoards {
    pub boards: Vec<Board>,
    /// The height of the tallest stack of rows, for saying why it is no board.
    pub most_rows: usize,
}

/// A rule can look just like an empty row. Then the reading nearest to `expected` is taken.
pub fn boards(shape: &Shape, lines: &[&str], expected: &[char]) -> FoundBoards {
    let finder = GridFinder { shape, expected };
    let mut found = FoundBoards::default();
    let mut stack = Vec::new();
    for (number, line) in lines.iter().chain(&["end"]).enumerate() {
        match row::read(shape, number, line).filter(|_| number < lines.len()) {
            Some(row) => stack.push(row),
            None if stack.is_empty() || is_decoration(line) => {}
            None => {
                drop_rules(&mut stack);
                found.most_rows = found.most_rows.max(stack.len());
                found.boards.extend(finder.boards_in(&stack));
                stack.clear();
            }
        }
    }
    found
}

fn is_decoration(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
}

/// Drops what is spaced unlike the rows that are surely rows.
fn drop_rules(stack: &mut Vec<Row>) {
    let sure = stack.iter().filter(|row| !row.is_doubtful);
    let spacing = sure.fold(0, |bits, row| bits | row.spacing);
    stack.retain(|row| spacing == 0 || row.spacing & spacing != 0);
}

struct GridFinder<'a> {
    shape: &'a Shape,
    expected: &'a [char],
}

impl GridFinder<'_> {
    fn boards_in(&self, stack: &[Row]) -> Vec<Board> {
        let mut readings = self.readings(stack);
        let paragraphs = stack.chunk_by(|above, below| above.line + 1 == below.line);
        if paragraphs.clone().count() > 1 {
            readings.push(paragraphs.flat_map(|rows| self.nearest(self.readings(rows))).collect());
        }
        self.nearest(readings)
    }

    /// With every row, and without what may be a rule between every two.
    fn readings(&self, stack: &[Row]) -> Vec<Vec<Board>> {
        let every =
            |first, step| self.cut(&stack.iter().skip(first).step_by(step).collect::<Vec<_>>());
        let are_rules = |first: &usize| {
            let mut rules = stack.iter().skip(1 - first).step_by(2);
            let rule = rules.next().filter(|rule| rule.is_doubtful);
            rule.is_some_and(|rule| rules.all(|other| other.cells == rule.cells))
        };
        let ruled = (0..2).filter(are_rules).filter_map(|first| every(first, 2));
        let ruled: Vec<_> = ruled.filter(|boards| !boards.is_empty()).collect();
        let fills_stack =
            |boards: &Vec<Board>| 3 * boards.len() * self.shape.rows > 2 * stack.len();
        // The halves of one ruled board are not two views of the same position.
        let are_alike =
            |boards: &Vec<Board>| boards.windows(2).all(|pair| pair[0].overlaps(&pair[1]));
        let plain = every(0, 1)
            .filter(|boards| ruled.is_empty() || (fills_stack(boards) && are_alike(boards)));
        plain.into_iter().chain(ruled).collect()
    }

    fn nearest(&self, readings: Vec<Vec<Board>>) -> Vec<Board> {
        let distance = |boards: &Vec<Board>| {
            boards.iter().map(|board| self.distance(&board.cells)).min().unwrap_or(usize::MAX)
        };
        readings.into_iter().min_by_key(distance).unwrap_or_default()
    }

    /// Cuts a stack into boards so that only doubtful rows are left over.
    fn cut(&self, mut rows: &[&Row]) -> Option<Vec<Board>> {
        let height = self.shape.rows;
        let mut boards = Vec::new();
        loop {
            let starts = match rows.iter().position(|row| !row.is_doubtful) {
                Some(sure) => sure.saturating_sub(height - 1)..=sure,
                None if boards.is_empty() && rows.len() >= height => 0..=height,
                None => return Some(boards),
            };
            let windows =
                starts.filter_map(|start| Some((start, rows.get(start..start + height)?)));
            let (start, window) = windows
                .min_by_key(|(_, window)| self.distance(window.iter().flat_map(|r| &r.cells)))?;
            boards.push(Board {
                cells: window.iter().flat_map(|row| &row.cells).copied().collect(),
                rows: window.iter().map(|&row| row.clone()).collect(),
            });
            rows = &rows[start + height..];
        }
    }

    fn distance<'a>(&self, cells: impl IntoIterator<Item = &'a char>) -> usize {
        cells.into_iter().zip(self.expected).filter(|(cell, wanted)| cell != wanted).count()
    }
}

/// Stands in the text where a board was, so that no sentence runs across it.
pub const BOARD: char = '\u{fffc}';

impl Board {
    /// Whether both have something in the same row.
    fn overlaps(&self, other: &Self) -> bool {
        self.rows.iter().zip(&other.rows).any(|(a, b)| !a.is_doubtful && !b.is_doubtful)
    }

    /// Takes the board and its axis labels out of the lines.
    pub fn erase(&self, original: &[&str], lines: &mut [String]) {
        let (Some(top), Some(bottom)) = (self.rows.first(), self.rows.last()) else { return };
        let before = |row: &Row| &original[row.line][..row.span.start];
        let is_numbered = before(bottom).contains(|c: char| c.is_ascii_digit());
        for row in &self.rows {
            let mut before = before(row);
            if is_numbered {
                let unlabelled = before.trim_end_matches(|c: char| !c.is_alphanumeric());
                before = unlabelled.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(before);
            }
            let [before, after] = [before, &original[row.line][row.span.end..]].map(|text| {
                if text.chars().filter(|c| c.is_alphabetic()).count() > 1 { text } else { "" }
            });
            let line = &mut lines[row.line];
            line.clear();
            line.push_str(before);
            line.push(BOARD);
            line.push_str(after);
        }
        let has_text = |&line: &usize| !is_decoration(original[line]);
        let above = (0..top.line).rev().take(4).find(has_text);
        let below = (bottom.line + 1..lines.len()).take(4).find(has_text);
        for line in above.into_iter().chain(below) {
            if let Some(start) = axis_start(&lines[line], top.cells.len()) {
                lines[line].truncate(start);
            }
        }
    }
}

/// Where the column labels begin, if the line ends with them.
fn axis_start(line: &str, columns: usize) -> Option<usize> {
    let numbers = |first: usize| (first..first + columns).map(|n| n.to_string()).collect();
    let letters = |skipped| ('a'..='z').filter(|&c| c != skipped).take(columns).collect();
    let symbols = || line.char_indices().rev().filter(|(_, c)| c.is_alphanumeric());
    let ends_with = |axis: String| {
        let mut symbols = symbols();
        axis.chars().rev().try_fold(line.len(), |_, label| {
            symbols.next().filter(|(_, c)| c.eq_ignore_ascii_case(&label)).map(|(at, _)| at)
        })
    };
    let mut last = symbols().map(|(_, c)| c);
    match (last.next()?, last.next()?) {
        ('0'..='9', '0'..='9') => ends_with(numbers(0)).or_else(|| ends_with(numbers(1))),
        ('0'..='9', _) => None,
        _ => ends_with(letters(' ')).or_else(|| ends_with(letters('i'))),
    }
}
