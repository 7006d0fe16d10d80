//! A folder for each submission, and a YAML file that says whose it is.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::{Uploads, extract, student};
use crate::intake::tree::Node;
use crate::intake::{Attempt, Fault, Origin, limits};
use crate::model::{Lms, MIB, Receipt, Student};
use crate::text;

const METADATA: &str = "submission_metadata.yml";

/// The keys are Ruby symbols, so their text starts with a colon.
#[derive(Deserialize)]
struct SubmissionMetadata {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

pub fn take(nodes: &mut Vec<Node>, zone: &TimeZone, uploads: &mut Uploads) -> Result<()> {
    let Some((_, metadata)) = extract(nodes, |node| (node.name == METADATA).then_some(())).pop()
    else {
        return Ok(());
    };
    let mut records = records(&metadata).with_context(|| format!("cannot read {METADATA}"))?;
    for (_, node) in extract(nodes, |node| records.contains_key(&node.name).then_some(())) {
        let Some(record) = records.remove(&node.name) else { continue };
        let time = record.created_at.map(|written| {
            local_time(&written, zone)
                .with_context(|| format!("{METADATA}: {}: {written:?} is not a time", node.name))
        });
        let receipt = Receipt { time: time.transpose()?, ..Receipt::default() };
        let serial = node.name.trim_start_matches("submission_").parse().unwrap_or(0);
        let mut members: Vec<_> = record.submitters.into_iter().flatten().map(person).collect();
        members.retain(|member| *member != Student::default());
        if members.is_empty() {
            nodes.push(node);
            continue;
        }
        // Each member of a group gets a result of their own.
        for member in members {
            let key = member.email.clone().or(member.id.clone()).unwrap_or(node.name.clone());
            let attempt = uploads.attempt((Lms::Gradescope, &key), member, receipt.clone(), serial);
            *attempt = Attempt {
                receipt: attempt.receipt.clone(),
                ..Attempt::of(node.clone(), Origin::Labelled)
            };
        }
    }
    for (name, record) in records {
        let who: Vec<_> =
            record.submitters.into_iter().flatten().filter_map(|who| who.name).collect();
        let who = who.join(", ");
        uploads
            .leftovers
            .push(format!("{name} ({who}): listed in {METADATA}, but not in the export"));
    }
    Ok(())
}

fn records(metadata: &Node) -> Result<BTreeMap<String, SubmissionMetadata>> {
    let blob = metadata.blob().filter(|blob| blob.size <= limits::METADATA);
    let blob = blob
        .with_context(|| format!("it is not a file of at most {} MiB", limits::METADATA / MIB))?;
    let bytes = blob.read(METADATA).map_err(Fault::into_error)?;
    ensure!(!bytes.trim_ascii().is_empty(), "it is empty; export the submissions again");
    let parse = |bytes: &[u8]| serde_norway::from_str(&text::decode(bytes));
    // An alias may point into the part that was skipped.
    Ok(parse(&without_results(&bytes)).or_else(|_| parse(&bytes))?)
}

/// Earlier autograders' output is nearly all of the file, and parsed it takes many times its size.
fn without_results(yaml: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut is_skipping = false;
    for line in yaml.split_inclusive(|&byte| byte == b'\n') {
        let unindented = line.strip_prefix(b"  ").unwrap_or(line);
        if !matches!(unindented.trim_ascii_end(), [] | [b'\''] | [b' ' | b'-', ..]) {
            is_skipping = line.starts_with(b"  :results:") || line.starts_with(b"  :history:");
        }
        if !is_skipping {
            kept.extend(line);
        }
    }
    kept
}

fn person(Submitter { name, sid, email }: Submitter) -> Student {
    let email = email.filter(|email| !email.is_empty());
    Student { email, ..student(sid.as_deref(), name.as_deref()) }
}

/// `2026-02-10 05:14:05.120000000 Z`, as a clock in `zone` shows it.
fn local_time(written: &str, zone: &TimeZone) -> Option<DateTime> {
    let compact = written
        .trim()
        .replace(" UTC", "Z")
        .replace(" Z", "Z")
        .replace(" +", "+")
        .replace(" -", "-");
    let instant =
        compact.parse::<jiff::Timestamp>().ok().or_else(|| format!("{compact}Z").parse().ok())?;
    zone.to_datetime(instant).with().subsec_nanosecond(0).build().ok()
}
