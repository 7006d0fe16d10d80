//! One YAML file of a package, read key by key, since most keys have no bearing on grading.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde_norway::Value;

use crate::digest::Digest;
use crate::load::source::LARGEST_CONFIGURATION;
use crate::model::Points;
use crate::{disk, text};

#[derive(Clone, Default)]
pub struct Settings {
    pub path: PathBuf,
    value: Value,
}

impl Settings {
    /// A file that is not there has no settings.
    pub fn read(path: &Path, digest: &mut Digest) -> Result<Self> {
        if !path.is_file() {
            return Ok(Self { path: path.to_owned(), value: Value::Null });
        }
        let text = text::decode(&disk::read(path, LARGEST_CONFIGURATION)?);
        digest.add(&text);
        let value: Value =
            serde_norway::from_str(&text).with_context(|| path.display().to_string())?;
        ensure!(
            value.is_mapping() || value.is_null(),
            "{} must hold keys with values",
            path.display()
        );
        Ok(Self { path: path.to_owned(), value })
    }

    /// `key` may name a nested value, as in `limits.memory`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        key.split('.')
            .try_fold(&self.value, |value, part| value.get(part))
            .filter(|value| !value.is_null())
    }

    /// A list's items, or the words of a single value.
    pub fn words(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(Value::Sequence(items)) => items.iter().map(scalar).collect(),
            Some(single) => scalar(single).split_whitespace().map(str::to_owned).collect(),
            None => Vec::new(),
        }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(scalar)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            let number = text.parse().ok().filter(|number| (0.0..=1e9).contains(number));
            number.ok_or_else(|| self.unsupported(&format!("`{key}: {text}`")))
        };
        self.text(key).map(parse).transpose()
    }

    pub fn points(&self, key: &str) -> Result<Option<Points>> {
        Ok(self.number(key)?.and_then(Points::from_f64))
    }

    pub fn unsupported(&self, what: &str) -> Error {
        anyhow!("{}: {what} is not supported", self.path.display())
    }
}

fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => serde_norway::to_string(other).unwrap_or_default().trim().to_owned(),
    }
}
