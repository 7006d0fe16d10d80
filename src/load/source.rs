//! A TOML file whose mistakes are reported with their line.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::model::MIB;
use crate::{disk, text};

pub const LARGEST_CONFIGURATION: u64 = MIB;
const FORMAT: u32 = 1;

#[derive(Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<Spanned<u32>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::with_plain_line_ends(disk::read(path, LARGEST_CONFIGURATION)?);
        Ok(Self { path: path.to_owned(), text: text::decode(&bytes) })
    }

    /// Looks at `format` first, so that a newer file is not blamed for its newer keys.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        match self.deserialize::<Versioned>()?.format {
            Some(format) if *format.get_ref() != FORMAT => Err(self.mistake(
                format.span(),
                format!(
                    "this casegrade reads format {FORMAT}, not {}; a newer one may",
                    format.get_ref()
                ),
            )),
            _ => self.deserialize(),
        }
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            self.mistake(
                error.span().unwrap_or_default(),
                error
                    .message()
                    .trim()
                    .replace("expected a sequence", "expected a list, as in [\"a\", \"b\"]")
                    .replace(
                        "unknown field `dialogue`,",
                        "`dialogue` goes above the first [table];",
                    ),
            )
        })
    }

    fn line_index(&self, span: &Range<usize>) -> usize {
        self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    /// `problem.toml:12`.
    pub fn origin(&self, span: Range<usize>) -> String {
        format!("{}:{}", self.path.display(), self.line_index(&span) + 1)
    }

    pub fn mistake(&self, span: Range<usize>, message: impl Display) -> Error {
        let index = self.line_index(&span);
        let line = text::excerpt(self.text.lines().nth(index).unwrap_or_default().as_bytes(), 1);
        anyhow!("{}: {message}\n  line {} | {line}", self.origin(span), index + 1)
    }
}
