//! `results.json`, with one result to a line.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::Grade;

const FORMAT: u64 = 1;

pub fn write(grades: &[Grade], mut out: impl Write) -> Result<()> {
    write!(out, "{{\"format\": {FORMAT}, \"results\": [")?;
    for (index, grade) in grades.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        // By way of bytes, so that a closed pipe stays an `io::Error`.
        out.write_all(&serde_json::to_vec(grade)?)?;
    }
    Ok(out.write_all(b"\n]}\n")?)
}

pub fn read(path: &Path) -> Result<Vec<Grade>> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    #[derive(Deserialize)]
    struct Results {
        format: u64,
        results: Vec<Grade>,
    }
    let known = |format| {
        ensure!(
            format <= FORMAT,
            "it has format {format}, and this casegrade reads format {FORMAT}; update casegrade"
        );
        Ok(())
    };
    let attempt = || match parse::<Results>(path) {
        Ok(Results { format, results }) => known(format).map(|()| results),
        // A newer format is the better explanation of whatever could not be read.
        Err(error) => {
            known(parse::<Version>(path).map_or(FORMAT, |version| version.format)).and(Err(error))
        }
    };
    attempt().with_context(|| format!("cannot read the results in {}", path.display()))
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    Ok(serde_json::from_reader(BufReader::new(File::open(path)?))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{class, written};

    fn read_text(text: &str) -> Result<Vec<Grade>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read(file.path())
    }

    #[test]
    fn results_come_back_as_they_were_written() {
        for grades in [class(), Vec::new()] {
            assert_eq!(read_text(&written(|out| write(&grades, out))).unwrap(), grades);
        }
    }

    #[test]
    fn a_newer_format_is_refused_whatever_it_holds() {
        for text in [r#"{"format": 2, "results": []}"#, r#"{"results": {"a": 1}, "format": 2}"#] {
            let error = format!("{:#}", read_text(text).unwrap_err());
            assert!(error.contains("format 2") && error.contains("update casegrade"), "{error}");
        }
    }

    #[test]
    fn a_file_cut_short_is_an_error() {
        let error = format!("{:#}", read_text(r#"{"format": 1, "results": ["#).unwrap_err());
        assert!(error.starts_with("cannot read the results in "), "{error}");
    }
}
