//! Reads one line as a row of a board.

use std::ops::Range;

use super::Shape;

/// A mark of the student's own, such as `x` for `*`, must not hide the rest of the board.
const MOST_FOREIGN_SYMBOLS: usize = 2;
/// The `spacing` of cells that are joined by a drawn line.
const JOINED: u64 = 1 << 63;

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    /// The bytes of the line from its first cell to its last.
    pub span: Range<usize>,
    pub cells: Vec<char>,
    /// A bit for each width of gap between its cells.
    pub spacing: u64,
    /// It could as well be a drawn rule, a banner or a heading of column numbers.
    pub is_doubtful: bool,
}

/// A character that is no separator.
#[derive(Clone, Copy)]
struct Glyph {
    start: usize,
    end: usize,
    /// Counted in characters.
    column: usize,
    drawn: char,
    cell: Option<char>,
}

impl Glyph {
    fn is_cell(&self) -> bool {
        self.cell.is_some()
    }

    fn gap_to(&self, next: &Self) -> usize {
        next.column - self.column - 1
    }
}

pub fn read(shape: &Shape, line: usize, text: &str) -> Option<Row> {
    if let Some(row) = with_blank_cells(shape, line, text) {
        return Some(row);
    }
    if text.len() < shape.columns {
        return None;
    }
    let mut glyphs = Vec::with_capacity(text.len().min(64));
    for (column, (start, drawn)) in text.char_indices().enumerate() {
        let cell = shape.cell(drawn).filter(|_| drawn != ' ');
        if cell.is_some() || !is_separator(drawn) {
            glyphs.push(Glyph { start, end: start + drawn.len_utf8(), column, drawn, cell });
        }
    }
    let mut pieces = Vec::with_capacity(glyphs.len());
    for piece in glyphs.chunk_by(|left, right| left.end == right.start) {
        let start = pieces.last().map_or(0, |last: &Range<usize>| last.end);
        pieces.push(start..start + piece.len());
    }
    let reader = Line { columns: shape.columns, line, text, glyphs: &glyphs, pieces: &pieces };
    reader.apart().or_else(|| reader.touching()).or_else(|| reader.clustered())
}

struct Line<'a> {
    columns: usize,
    line: usize,
    text: &'a str,
    glyphs: &'a [Glyph],
    /// The runs of glyphs that touch.
    pieces: &'a [Range<usize>],
}

impl Line<'_> {
    /// `b - w`
    fn apart(&self) -> Option<Row> {
        self.runs(|piece| piece.len() == 1).find_map(|run| {
            if run.len() + 1 != self.columns {
                let glyphs = &self.glyphs[run.clone()];
                return (self.evenly_spaced(glyphs).and_then(|cells| self.row(cells)))
                    .or_else(|| self.row(self.without_margins(glyphs, run.start > 0)?));
            }
            // A prompt, or the next sentence, touches the cell at one end.
            let is_cell = |at: &usize| self.glyphs.get(*at).is_some_and(Glyph::is_cell);
            match run.start.checked_sub(1).filter(is_cell) {
                Some(start) => self.row(&self.glyphs[start..run.end]),
                None if is_cell(&run.end) => self.row(&self.glyphs[run.start..=run.end]),
                None => None,
            }
        })
    }

    /// `b-w`, or `b---+---w`
    fn touching(&self) -> Option<Row> {
        let long = self.pieces.iter().rev().filter(|piece| piece.len() >= self.columns);
        long.map(|piece| &self.glyphs[piece.clone()]).find_map(|glyphs| {
            let (prompt, tail) = glyphs.split_at(glyphs.len() - self.columns);
            let (head, sentence) = glyphs.split_at(self.columns);
            let are_cells = |glyphs: &[Glyph]| glyphs.iter().all(Glyph::is_cell);
            let is_word = |glyph: &Glyph| glyph.drawn.is_alphabetic() && !glyph.is_cell();
            let cells = if are_cells(tail) && !are_cells(prompt) {
                Some(tail)
            } else if are_cells(head) && sentence.first().is_some_and(is_word) {
                Some(head)
            } else {
                self.without_margins(glyphs, false)
            };
            self.joined(glyphs).or_else(|| self.row(cells?))
        })
    }

    /// `12 3 | 456`, or `--[B]-`
    fn clustered(&self) -> Option<Row> {
        self.runs(|piece| piece.iter().all(Glyph::is_cell))
            .find_map(|run| self.row(&self.glyphs[run]))
    }

    fn joined(&self, glyphs: &[Glyph]) -> Option<Row> {
        let step = (glyphs.len() - 1).checked_div(self.columns - 1).filter(|&step| step > 1)?;
        let joint = glyphs[1].drawn;
        let is_joined = !joint.is_alphanumeric()
            && glyphs.len() == step * (self.columns - 1) + 1
            && glyphs.chunks(step).all(|chunk| chunk[1..].iter().all(|g| g.drawn == joint));
        let cells: Vec<_> = glyphs.iter().step_by(step).copied().collect();
        Some(Row { spacing: JOINED, ..self.row(&cells).filter(|_| is_joined)? })
    }

    /// The stretches of pieces that pass the test, last first, as ranges of glyphs.
    fn runs(&self, test: impl Fn(&[Glyph]) -> bool + Copy) -> impl Iterator<Item = Range<usize>> {
        (self.pieces.rsplit(move |piece| !test(&self.glyphs[piece.clone()])))
            .filter_map(|run| Some(run.first()?.start..run.last()?.end))
    }

    /// The last stretch of just the right length whose gaps are all alike.
    fn evenly_spaced<'a>(&self, glyphs: &'a [Glyph]) -> Option<&'a [Glyph]> {
        let gap = |after: usize| &self.text[glyphs[after].end..glyphs[after + 1].start];
        let mut last = glyphs.len().checked_sub(1)?;
        while last > 0 {
            let alike = (0..last).rev().take_while(|&after| gap(after) == gap(last - 1)).count();
            if alike + 1 == self.columns {
                return Some(&glyphs[last - alike..=last]);
            }
            last -= alike;
        }
        None
    }

    /// Takes off row labels, a frame, and the end of a prompt.
    fn without_margins<'a>(&self, all: &'a [Glyph], follows_text: bool) -> Option<&'a [Glyph]> {
        let (mut glyphs, mut follows_text) = (all, follows_text);
        while let [first, inner @ .., last] = glyphs
            && glyphs.len() > self.columns
        {
            let surplus = glyphs.len() - self.columns;
            glyphs = if surplus == 2 && first.drawn == last.drawn {
                inner
            } else if !first.is_cell() {
                follows_text = true;
                &glyphs[1..]
            } else if !last.is_cell() {
                &glyphs[..glyphs.len() - 1]
            } else if (surplus == 1 && first.drawn.is_alphanumeric())
                || (follows_text && surplus < 4)
            {
                &glyphs[1..]
            } else {
                return None;
            };
        }
        Some(glyphs)
    }

    fn row(&self, glyphs: &[Glyph]) -> Option<Row> {
        if glyphs.len() != self.columns {
            return None;
        }
        let mut foreign: Vec<_> = glyphs.iter().filter(|g| !g.is_cell()).map(|g| g.drawn).collect();
        foreign.sort_unstable();
        foreign.dedup();
        let most = if glyphs.iter().any(Glyph::is_cell) { MOST_FOREIGN_SYMBOLS } else { 1 };
        if foreign.len() > most.min(self.columns / 3) {
            return None;
        }
        let gaps = glyphs.windows(2).map(|pair| pair[0].gap_to(&pair[1]));
        let drawn = || glyphs.iter().map(|glyph| glyph.drawn);
        let is_rule = drawn().eq(drawn().rev()) && !drawn().any(char::is_alphanumeric);
        let is_banner =
            !foreign.is_empty() && !glyphs.iter().any(|g| g.is_cell() && g.drawn.is_alphanumeric());
        let is_axis = drawn().zip(drawn().skip(1)).all(|(a, b)| a as u32 + 1 == b as u32);
        Some(Row {
            line: self.line,
            span: glyphs.first()?.start..glyphs.last()?.end,
            cells: glyphs.iter().map(|glyph| glyph.cell.unwrap_or(glyph.drawn)).collect(),
            spacing: gaps.fold(0, |bits, gap| bits | gap_bit(gap)),
            is_doubtful: is_rule || is_axis || is_banner,
        })
    }
}

/// `| b |   | w |`, where the problem lets a space be a cell.
fn with_blank_cells(shape: &Shape, line: usize, text: &str) -> Option<Row> {
    let blank = shape.cell(' ').filter(|_| text.contains(is_bar))?;
    let fields: Vec<_> = text.split(is_bar).collect();
    let (start, fields) = match fields.len().checked_sub(shape.columns)? {
        0 => (0, &fields[..]),
        1 | 2 => (text.find(is_bar)?, &fields[1..=shape.columns]),
        _ => return None,
    };
    let cell = |field: &&str| match field.trim().parse() {
        Ok(drawn) => shape.cell(drawn),
        Err(_) => field.trim().is_empty().then_some(blank),
    };
    let blanks = fields.iter().filter(|field| field.trim().is_empty()).count();
    let cells = fields.iter().map(cell).collect::<Option<_>>().filter(|_| blanks > 0)?;
    let end = text.rfind(is_bar).filter(|_| start > 0).unwrap_or(text.len());
    let spacing = gap_bit(fields.get(1)?.chars().count());
    Some(Row { line, span: start..end, cells, spacing, is_doubtful: blanks == shape.columns })
}

fn gap_bit(width: usize) -> u64 {
    1 << width.min(62)
}

fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║' | '¦')
}

fn is_separator(character: char) -> bool {
    matches!(
        character,
        '[' | ']' | '(' | ')' | '{' | '}' | '<' | '>' | ',' | ':' | ';' | '\'' | '"'
    ) || matches!(character, '\u{2500}'..='\u{259f}' | char::REPLACEMENT_CHARACTER)
        || character.is_whitespace()
        || is_bar(character)
}
