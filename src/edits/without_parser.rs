//! What stands in for `source` in a build without the `parser` feature.

use super::{Edit, Mutant, Outputs};
use crate::model::File;

pub enum Source {}

impl Source {
    pub fn read(_: &File) -> Option<Self> {
        None
    }

    pub fn edits(&self, _: &Outputs) -> Vec<Edit> {
        match *self {}
    }

    pub fn punctuation(&self) -> Vec<Edit> {
        match *self {}
    }

    pub fn probe(&self, _: &Edit) -> Option<Edit> {
        match *self {}
    }

    pub fn can_share_build(&self, _: &Edit) -> bool {
        match *self {}
    }

    pub fn with_switches(&self, _: &[(usize, &Edit)]) -> Vec<u8> {
        match *self {}
    }
}

pub fn mutants(file: &File, _: &[usize]) -> anyhow::Result<Vec<Mutant>> {
    anyhow::bail!(
        "cannot plant bugs in {}: this casegrade was built without the `parser` feature, so it cannot read source code",
        file.name
    )
}
