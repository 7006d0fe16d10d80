//! `NAME.replies`: a dialogue's answer cut into replies, for a kit, which has no reference to ask.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Replies {
    #[serde(rename = "format")]
    _format: u32,
    replies: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vec<String>> {
    Ok(Source::read(path)?.parse::<Replies>()?.replies)
}

pub fn text_of_replies(replies: &[String]) -> String {
    format!("format = 1\nreplies = {}\n", toml::Value::from(replies.to_vec()))
}
