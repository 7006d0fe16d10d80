//! Decides whether a submission keeps the rules about its source and its hand-in.

mod construct;
mod fit;
mod hand_in;
mod language;
#[cfg_attr(not(feature = "parser"), path = "without_parser.rs")]
mod source;
#[cfg(test)]
mod tests;

use crate::model::{
    Features, File, Language, Place, Remark, Rule, RuleKind, RuleOutcome, RuleResult, Submission,
};
use construct::Construct;
pub use fit::ensure_readable;
pub use source::{compiled_lines, possibly_unset};

/// What the source rules read, and how the program is started.
#[derive(Default)]
#[cfg_attr(not(feature = "parser"), expect(dead_code))]
pub struct Sources<'a> {
    /// The student's files that the build is given.
    pub own: Vec<&'a File>,
    /// The instructor's files.
    pub supplied: Vec<&'a File>,
    pub language: Option<&'a Language>,
    /// The names of the files that must be handed in.
    pub required: &'a [String],
    /// The name of the file in which the program starts.
    pub main: Option<&'a str>,
    /// Calls or tests can reach any function.
    pub has_harness: bool,
}

/// One result for each rule, or `None` where only running the program can tell.
pub fn check(
    rules: &[Rule],
    submission: &Submission,
    sources: &Sources,
) -> Vec<Option<RuleResult>> {
    let kinds: Vec<_> =
        rules.iter().map(|rule| &rule.kind).filter(|it| is_about_source(it)).collect();
    let findings = if kinds.is_empty() { Vec::new() } else { source::decide(&kinds, sources) };
    let mut findings = findings.into_iter();
    let mut decide = |kind: &RuleKind| match kind {
        RuleKind::ExtraInput => None,
        RuleKind::ArchiveName(name) => Some(hand_in::archive_name(name, submission)),
        RuleKind::FileNames(names) => Some(hand_in::file_names(names, submission)),
        RuleKind::WorkHistory(patterns) => Some(hand_in::work_history(patterns, submission)),
        _ => findings.next(),
    };
    rules.iter().map(|rule| Some(decide(&rule.kind)?.into_result(rule))).collect()
}

pub fn is_about_hand_in(kind: &RuleKind) -> bool {
    matches!(kind, RuleKind::ArchiveName(_) | RuleKind::FileNames(_) | RuleKind::WorkHistory(_))
}

fn is_about_source(kind: &RuleKind) -> bool {
    !is_about_hand_in(kind) && !matches!(kind, RuleKind::ExtraInput)
}

/// Refuses a rule that could never be met, or never be broken.
pub fn validate(kind: &RuleKind) -> Result<(), String> {
    match kind {
        RuleKind::Recursion { touching } => none_blank(touching.as_slice(), "`touching`"),
        RuleKind::Require(features) | RuleKind::Ban(features) => validate_features(features),
        RuleKind::ArchiveName(name) => none_blank(std::slice::from_ref(name), "the archive's name"),
        RuleKind::FileNames(names) | RuleKind::WorkHistory(names) if names.is_empty() => {
            Err("the list of names is empty".into())
        }
        RuleKind::FileNames(names) | RuleKind::WorkHistory(names) => none_blank(names, "a name"),
        RuleKind::NoGlobals | RuleKind::NoClass | RuleKind::ExtraInput => Ok(()),
    }
}

fn validate_features(Features { calls, headers, constructs }: &Features) -> Result<(), String> {
    if calls.is_empty() && headers.is_empty() && constructs.is_empty() {
        return Err("it names no calls, headers or constructs".into());
    }
    none_blank(headers, "a header")?;
    let is_name = |part: &str| {
        !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let is_path = |call: &str, joint: &str| call.split(joint).all(is_name);
    if let Some(call) = calls.iter().find(|call| !is_path(call, "::") && !is_path(call, ".")) {
        return Err(format!(
            "`{call}` is not a function's name, such as `qsort`, `std::sort` or `math.sqrt`"
        ));
    }
    constructs.iter().try_for_each(|name| Construct::named(name).map(drop))
}

fn none_blank(texts: &[String], what: &str) -> Result<(), String> {
    if texts.iter().any(|text| text.trim().is_empty()) {
        return Err(format!("{what} is empty"));
    }
    Ok(())
}

/// What was found about one rule.
#[derive(Debug, Default)]
struct RuleFindings {
    faults: Vec<Remark>,
    doubts: Vec<Remark>,
}

impl RuleFindings {
    fn broken(message: impl AsRef<str>) -> Self {
        Self { faults: vec![remark(message, None)], doubts: Vec::new() }
    }

    fn undetermined(message: impl AsRef<str>) -> Self {
        Self { faults: Vec::new(), doubts: vec![remark(message, None)] }
    }

    /// One sure fault decides the rule, whatever else is in doubt.
    fn into_result(self, rule: &Rule) -> RuleResult {
        const MOST_REMARKS: usize = 20;
        let (outcome, mut remarks) = match (self.faults.is_empty(), self.doubts.is_empty()) {
            (false, _) => (RuleOutcome::Broken, self.faults),
            (true, false) => (RuleOutcome::Undetermined, self.doubts),
            (true, true) => (RuleOutcome::Met, Vec::new()),
        };
        remarks.dedup();
        if remarks.len() > MOST_REMARKS {
            let left_out = remarks.drain(MOST_REMARKS..).count();
            remarks.push(remark(format!("and {left_out} more"), None));
        }
        let (name, action) = (rule.name.clone(), rule.action.clone());
        RuleResult { name, outcome, action, remarks }
    }
}

/// Messages quote names that students chose, so they are made safe to show here.
fn remark(message: impl AsRef<str>, place: Option<Place>) -> Remark {
    let place = place.map(|place| Place { file: crate::text::printable(place.file), ..place });
    Remark {
        message: crate::text::excerpt(message.as_ref().replace('\n', "\\n").as_bytes(), 1),
        place,
    }
}
