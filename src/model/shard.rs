//! One of several machines' shares of a class.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl Shard {
    /// Decided by the name alone, so a late arrival moves nobody else.
    pub fn holds(&self, submission: &str) -> bool {
        let [a, b, c, d, ..] = *blake3::hash(submission.as_bytes()).as_bytes();
        u32::from_le_bytes([a, b, c, d]) % self.of + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, of): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, of: of.parse().ok()? })
        };
        let shard = text
            .split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("write K/N with K from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
