//! Recognises the usual slips by experiment: change the input or the output as the slip would
//! need, and see whether the failed cases then pass. No build is needed, so any language will do.

use anyhow::Result;

use super::{Failed, JudgedProgram, paths};
use crate::judge::Runner;
use crate::model::{CheckKind, Ending, Execution, File, Input, Remark, RunKind, Verdict};

/// One case can pass by chance, so a change must mend each of this many that it applies to.
const MOST_TRIALS: usize = 4;
const MOST_CANDIDATES: usize = 20;
const LARGEST_GRID: usize = 64 * 1024;
/// What ends most loops that ask for more.
const REPLIES: &[u8] = b"\n0\n0\n-1\nn\nq\n";

type Change = fn(&Input) -> Option<Input>;

/// Each with what it shows, and with a question to ask where the problem has a board.
const CHANGES: [(Change, &str, &str); 4] = [
    (
        |input| with_first_two(input, |first, second| [second, first]),
        "the output is right when the first two numbers of the input change places.",
        " Are the row and the column swapped?",
    ),
    (
        |input| with_first_two(input, |first, second| [first + 1, second + 1]),
        "the output is right when the first two numbers of the input are one higher.",
        " Does the program count from 1, where the assignment counts from 0?",
    ),
    (
        with_files_transposed,
        "the output is right when the rows and columns of the input file change places. Are they \
         swapped where the file is read?",
        "",
    ),
    (
        with_file_name_first,
        "the program asks for the name of the file, which the input does not give. Open the file \
         that the assignment names.",
        "",
    ),
];
const PRINTS_TRANSPOSED: &str =
    "the output is right but for its rows and columns, which are swapped";
const WANTS_MORE: &str = "the program waits for more input than the assignment gives. At the end \
    of the input every read fails at once, so a loop that asks again never stops.";

pub(super) fn find(judged: &JudgedProgram, failed: &[Failed]) -> Result<Vec<Remark>> {
    let mut failed = failed.to_vec();
    failed.retain(|case| case.prepared.case.input.kind == RunKind::Program);
    let Some(&first) = failed.first().filter(|_| !judged.is_interactive()) else {
        return Ok(Vec::new());
    };
    let said = |message: &str| Ok(vec![Remark { message: message.to_owned(), place: None }]);
    // An error about a missing file can pass for the one that a few cases expect.
    if failed.len() > judged.passed()
        && let Some(remark) = paths::wrong_file(judged, first)
    {
        return Ok(vec![remark]);
    }
    let mut quick = failed.to_vec();
    quick.retain(|case| {
        matches!(case.verdict, Verdict::WrongOutput | Verdict::BadExit | Verdict::Crashed)
    });
    quick.truncate(MOST_CANDIDATES);
    let checks = &judged.judge.problem.checks;
    let has_board = checks.iter().any(|check| matches!(check.kind, CheckKind::Grid(_)));
    for (change, finding, question) in CHANGES {
        let trial =
            |input: &Input| change(input).map(|changed| judged.runner.run(&changed)).transpose();
        if mends(judged, &quick, trial)? {
            return said(&[finding, if has_board { question } else { "" }].concat());
        }
    }
    let transposed_output = |input: &Input| {
        let run = judged.runner.run(input)?;
        Ok(transposed(&run.stdout).map(|stdout| Execution { stdout, ..run }))
    };
    if mends(judged, &quick, transposed_output)? {
        return said(PRINTS_TRANSPOSED);
    }
    if wants_more(judged, first)? { said(WANTS_MORE) } else { Ok(Vec::new()) }
}

/// `trial` gives `None` for an input that it does not apply to.
fn mends(
    judged: &JudgedProgram,
    failed: &[Failed],
    trial: impl Fn(&Input) -> Result<Option<Execution>>,
) -> Result<bool> {
    let mut mended = 0;
    for &case in failed {
        let Some(run) = trial(&case.prepared.case.input)? else { continue };
        if !judged.passes(case, |_| Ok(run))? {
            return Ok(false);
        }
        mended += 1;
        if mended == MOST_TRIALS {
            break;
        }
    }
    // Other input can avoid a crash for many reasons.
    let has_output = failed.iter().any(|case| case.verdict != Verdict::Crashed);
    Ok(has_output && (mended > 1 || (mended == 1 && judged.passed() == 0)))
}

fn wants_more(judged: &JudgedProgram, case: Failed) -> Result<bool> {
    if !matches!(case.verdict, Verdict::TimeLimit | Verdict::OutputLimit | Verdict::BadExit) {
        return Ok(false);
    }
    let input = &case.prepared.case.input;
    let more = Input { stdin: [&input.stdin, REPLIES].concat(), ..input.clone() };
    let limits = super::brief(judged.runner.limits());
    let runner = Runner::new(judged.judge, judged.runner.program(), limits);
    Ok(runner.run(&more)?.ending == Ending::Exited(0))
}

fn with_first_two(input: &Input, change: fn(i64, i64) -> [i64; 2]) -> Option<Input> {
    let text = std::str::from_utf8(&input.stdin).ok()?.trim_start();
    let (first, after) = text.split_at(text.find(char::is_whitespace)?);
    let (gap, after) = after.split_at(after.find(|it: char| !it.is_whitespace())?);
    let (second, rest) = after.split_at(after.find(char::is_whitespace).unwrap_or(after.len()));
    let [first, second] =
        change(first.parse::<i32>().ok()?.into(), second.parse::<i32>().ok()?.into());
    let stdin = format!("{first}{gap}{second}{rest}").into_bytes();
    (stdin != input.stdin).then(|| Input { stdin, ..input.clone() })
}

fn with_files_transposed(input: &Input) -> Option<Input> {
    let [file] = input.files.as_slice() else { return None };
    let file = File { name: file.name.clone(), bytes: transposed(&file.bytes)? };
    Some(Input { files: vec![file], ..input.clone() })
}

fn with_file_name_first(input: &Input) -> Option<Input> {
    let [file] = input.files.as_slice() else { return None };
    Some(Input { stdin: [file.name.as_bytes(), b"\n", &input.stdin].concat(), ..input.clone() })
}

/// Turns each block of lines that have equally many cells. `None` where that changes nothing.
fn transposed(bytes: &[u8]) -> Option<Vec<u8>> {
    let text = std::str::from_utf8(bytes).ok().filter(|text| text.len() <= LARGEST_GRID)?;
    let rows: Vec<_> = text.split('\n').map(|line| (line, cells(line))).collect();
    let mut lines = Vec::new();
    for block in rows.chunk_by(|(_, above), (_, below)| above.len() == below.len()) {
        let (first, first_cells) = &block[0];
        if block.len() < 2
            || first_cells.len() < 2
            || block.iter().any(|(line, _)| line.contains(':'))
        {
            lines.extend(block.iter().map(|(line, _)| (*line).to_owned()));
            continue;
        }
        let after_cell = &first.trim_start()[first_cells[0].len()..];
        let gap = &after_cell[..after_cell.len() - after_cell.trim_start().len()];
        let column = |index: usize| {
            block.iter().map(|(_, cells)| cells[index]).collect::<Vec<_>>().join(gap)
        };
        lines.extend((0..first_cells.len()).map(column));
    }
    Some(lines.join("\n").into_bytes()).filter(|turned| turned != bytes)
}

/// The words of a line, or the characters of a line that is one word.
fn cells(line: &str) -> Vec<&str> {
    match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        [word] => word.split_inclusive(|_| true).collect(),
        words => words.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_grid_in_an_output_is_turned() {
        let turned =
            |text: &str| transposed(text.as_bytes()).map(|it| String::from_utf8(it).unwrap());
        assert_eq!(
            turned("Board:\na  b  c\nd  e  f\n\nSize: 2\nFree: 1\n").unwrap(),
            "Board:\na  d\nb  e\nc  f\n\nSize: 2\nFree: 1\n"
        );
        assert_eq!(turned("Xé\n.O").unwrap(), "X.\néO");
        assert_eq!(turned("1 2\n2 1\n"), None);
    }
}
