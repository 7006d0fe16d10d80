//! The rules as their callers see them.

#[cfg(feature = "parser")]
mod any_input;
#[cfg(feature = "parser")]
mod bounds;
#[cfg(feature = "parser")]
mod features;
mod hand_in;
#[cfg(feature = "parser")]
mod java;
#[cfg(feature = "parser")]
mod python;
#[cfg(feature = "parser")]
mod recursion;
#[cfg(feature = "parser")]
mod state;

use super::{Sources, check, validate};
use crate::model::RuleOutcome::Undetermined;
use crate::model::{Action, Features, File, Rule, RuleKind, RuleResult, Submission};

fn file(name: &str, bytes: impl AsRef<[u8]>) -> File {
    File { name: name.into(), bytes: bytes.as_ref().into() }
}

fn decide_for(kind: &RuleKind, submission: &Submission) -> RuleResult {
    let rule = Rule { name: "rule".into(), kind: kind.clone(), action: Action::Flag };
    let own: Vec<_> = submission.files.iter().collect();
    check(&[rule], submission, &Sources { own, ..Sources::default() }).remove(0).unwrap()
}

fn decide(kind: &RuleKind, files: &[File]) -> RuleResult {
    decide_for(kind, &Submission { files: files.into(), ..Submission::default() })
}

fn remarks(result: &RuleResult) -> Vec<String> {
    result.remarks.iter().map(ToString::to_string).collect()
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

/// Takes each text as `main.cpp`, and lists all that get another outcome.
#[cfg(feature = "parser")]
#[track_caller]
fn assert_all(kind: &RuleKind, expected: crate::model::RuleOutcome, programs: &[&str]) {
    assert_all_in("main.cpp", kind, expected, programs);
}

#[cfg(feature = "parser")]
#[track_caller]
fn assert_all_in(
    name: &str,
    kind: &RuleKind,
    expected: crate::model::RuleOutcome,
    programs: &[impl AsRef<str>],
) {
    let results =
        programs.iter().map(AsRef::as_ref).map(|text| (text, decide(kind, &[file(name, text)])));
    let wrong: Vec<_> = results
        .filter(|(_, result)| result.outcome != expected)
        .map(|(text, result)| format!("{text}\n  {:?} {:?}\n", result.outcome, remarks(&result)))
        .collect();
    assert!(wrong.is_empty(), "these should be {expected:?}:\n{}", wrong.join("\n"));
}

#[test]
fn another_language_is_undetermined() {
    let script = [file("main.js", "let count = 0;\nfunction f() { f(); }\n")];
    for kind in [RuleKind::NoGlobals, RuleKind::NoClass, RuleKind::Recursion { touching: None }] {
        assert_eq!(decide(&kind, &script).outcome, Undetermined);
    }
}

#[test]
fn extra_input_is_left_to_the_judge_and_the_order_is_kept() {
    let rules = [RuleKind::NoClass, RuleKind::ExtraInput, RuleKind::FileNames(strings(&["a.c"]))]
        .map(|kind| Rule { name: format!("{kind:?}"), kind, action: Action::Hold });
    let results = check(&rules, &Submission::default(), &Sources::default());
    let outcomes: Vec<_> = results.iter().map(|it| Some(it.as_ref()?.outcome.name())).collect();
    assert_eq!(outcomes, [Some("undetermined"), None, Some("broken")]);
}

#[test]
fn a_rule_that_means_nothing_is_refused() {
    let ban = |calls: &[&str], constructs: &[&str]| {
        let (calls, constructs) = (strings(calls), strings(constructs));
        validate(&RuleKind::Ban(Features { calls, constructs, ..Features::default() }))
    };
    assert_eq!(ban(&["std::sort"], &["goto"]), Ok(()));
    let unknown = ban(&[], &["lamda"]).unwrap_err();
    assert!(unknown.contains("did you mean `lambda`") && unknown.contains("do-while"), "{unknown}");
    assert!(ban(&["sort()"], &[]).is_err());
    assert!(ban(&[], &[]).is_err());
    assert!(validate(&RuleKind::WorkHistory(Vec::new())).is_err());
    assert!(validate(&RuleKind::Recursion { touching: Some(" ".into()) }).is_err());
}
