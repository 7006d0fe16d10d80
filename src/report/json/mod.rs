//! `results.json`, with one result to a line. Its types are apart from the model's, and their
//! names are promises: a field may be added, but never changed or removed.

mod findings;
mod results;

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

pub use findings::Failure;

use crate::model::Grade;

const FORMAT: u64 = 1;

pub fn write(grades: &[Grade], mut out: impl Write) -> Result<()> {
    write!(out, "{{\"format\": {FORMAT}, \"results\": ")?;
    let results = grades.iter().flat_map(|grade| {
        (0..grade.evidence.exercises.len()).map(|index| results::ProblemResult::of(grade, index))
    });
    write_list(results, &mut out)?;
    if grades.iter().any(|grade| grade.evidence.assignment.is_some()) {
        write!(out, ", \"totals\": ")?;
        write_list(grades.iter().map(results::Total::of), &mut out)?;
    }
    Ok(out.write_all(b"}\n")?)
}

fn write_list(items: impl Iterator<Item = impl Serialize>, out: &mut impl Write) -> Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        // By way of bytes, so that a closed pipe stays an `io::Error`.
        out.write_all(&serde_json::to_vec(&item)?)?;
    }
    Ok(out.write_all(b"\n]")?)
}
