//! Marks a Go group and its liberties.

mod generate;
mod position;
mod scenes;
mod shrink;

pub use generate::{fresh_cases, generate};
pub use shrink::{shrink, weigh};

use super::{BadInput, STDIN, filled_lines, quoted};
use crate::model::Input;
use crate::text::count;
use position::{BLACK, EMPTY, Position, WHITE};

pub const BOARD_FILE: &str = "go.txt";
pub const PROMPT: &str = "Enter row & col: ";
const LONGEST_SIDE: usize = 19;

pub fn solve(input: &Input) -> Result<String, BadInput> {
    let mut position = read(input)?;
    if position.colour() == EMPTY {
        let (row, column) = position.place(position.chosen);
        return Ok(format!("{PROMPT}No tile at {row} {column}\n"));
    }
    let (group, liberties) = (position.group(), position.liberties());
    for &stone in &group {
        position.cells[stone].make_ascii_uppercase();
    }
    position.fill(&liberties, '*');
    Ok(format!(
        "{PROMPT}Board:\n{}\nGroup size: {}\nLiberties: {}\n",
        position.drawn(),
        group.len(),
        liberties.len()
    ))
}

/// Whether a row and a column have been typed, after which the program asks for no more.
pub fn has_point(stdin: &[u8]) -> bool {
    filled_lines(stdin).iter().flat_map(|(_, line)| line.split_whitespace()).count() >= 2
}

fn read(input: &Input) -> Result<Position, BadInput> {
    let file = input.files.iter().find(|file| file.name == BOARD_FILE).ok_or(BadInput {
        origin: BOARD_FILE,
        line: None,
        cause: "there is no such file in the working folder".into(),
    })?;
    let (side, cells) = read_board(&file.bytes)?;
    Ok(Position { side, cells, chosen: read_point(&input.stdin, side)? })
}

fn read_board(bytes: &[u8]) -> Result<(usize, Vec<char>), BadInput> {
    let bad = |line, cause: String| BadInput::at(BOARD_FILE, line, cause);
    let rows = filled_lines(bytes)
        .into_iter()
        .map(|(line, text)| Ok((line, read_row(&text).map_err(|cause| bad(line, cause))?)))
        .collect::<Result<Vec<_>, BadInput>>()?;
    let Some((last_line, _)) = rows.last() else { return Err(bad(1, "it holds no board".into())) };
    // Where the height agrees with some row, it is the other rows that are wrong.
    let agreed = rows.iter().any(|(_, row)| row.len() == rows.len());
    let side = if agreed { rows.len() } else { rows[0].1.len() };
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != side) {
        let cells = count(row.len(), "cell");
        return Err(bad(*line, format!("the board is ragged: this row has {cells}, not {side}")));
    }
    if rows.len() != side {
        let shape = format!("{} of {}", count(rows.len(), "row"), count(side, "cell"));
        return Err(bad(*last_line, format!("the board is not square: it has {shape}")));
    }
    if side > LONGEST_SIDE {
        let cause = format!("the board is {side} x {side}; the most is {0} x {0}", LONGEST_SIDE);
        return Err(bad(rows[0].0, cause));
    }
    Ok((side, rows.into_iter().flat_map(|(_, row)| row).collect()))
}

fn read_row(text: &str) -> Result<Vec<char>, String> {
    let cells = text.chars().filter(|cell| !cell.is_whitespace());
    cells
        .map(|cell| match cell.to_ascii_lowercase() {
            known @ (BLACK | WHITE | EMPTY) => Ok(known),
            _ => Err(format!("{} is not `b`, `w` or `-`", quoted(&cell.to_string()))),
        })
        .collect()
}

/// Like a student's program, this never looks at what follows the column.
fn read_point(stdin: &[u8], side: usize) -> Result<usize, BadInput> {
    let lines = filled_lines(stdin);
    let mut words = lines
        .iter()
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (*line, word)));
    let mut coordinate = |name: &str| {
        let Some((line, word)) = words.next() else {
            let line = lines.last().map_or(1, |(line, _)| *line);
            return Err(BadInput::at(STDIN, line, format!("the {name} is missing")));
        };
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        let fault = match word.parse::<usize>() {
            Ok(number) if number < side => return Ok(number),
            _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("is off the board, which runs from 0 to {}", side - 1)
            }
            _ => "is not a whole number".into(),
        };
        Err(BadInput::at(STDIN, line, format!("the {name} {} {fault}", quoted(word))))
    };
    Ok(coordinate("row")? * side + coordinate("column")?)
}
