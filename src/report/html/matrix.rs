//! The student-by-case table, as the data from which the page's script draws it.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde_json::{Value, json};

use super::overview::{Overview, band};
use super::{anchor, needs_review};
use crate::model::{Grade, RuleOutcome};
use crate::report::words;
use crate::text::printable;

/// JSON that can stand inside a `script` element. `matrix.js` describes its fields.
pub fn data(grades: &[Grade], overview: &Overview) -> Result<String> {
    let all_parts = grades.iter().flat_map(|grade| &grade.parts);
    let parts = words::distinct(all_parts.map(|part| &*part.name));
    let cases = Vec::from_iter(overview.cases.iter().map(|case| case.name));
    let used = grades.iter().flat_map(|grade| &grade.cases).map(|case| case.verdict);
    let verdicts = BTreeSet::from_iter(used).into_iter().map(|verdict| {
        let (sign, label) = (words::sign(verdict), words::verdict(verdict));
        json!({ "sign": sign, "label": label, "tone": words::tone(verdict), "failed": words::is_fault(verdict) })
    });
    let data = json!({
        "verdicts": Vec::from_iter(verdicts),
        "rows": Vec::from_iter(grades.iter().map(|grade| row(grade, &parts, &cases))),
        "parts": parts,
        "cases": cases,
    });
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

fn row(grade: &Grade, parts: &[&str], cases: &[&str]) -> Value {
    let signs: HashMap<_, _> =
        grade.cases.iter().map(|case| (&*case.name, words::sign(case.verdict))).collect();
    let part = |name| {
        words::part_named(grade, name).filter(|_| words::was_checked(grade)).map(|part| part.score)
    };
    let broken =
        grade.rules.iter().filter(|rule| rule.outcome == RuleOutcome::Broken && !rule.waived);
    json!({
        "anchor": anchor(grade),
        "name": words::who(grade),
        "submission": printable(&grade.submission),
        "id": grade.student.as_ref().and_then(|student| student.id.as_ref()).map(printable),
        "status": words::status(grade.status),
        "score": grade.score,
        "band": band(grade),
        "review": needs_review(grade),
        "late": grade.receipt.late,
        "parts": Vec::from_iter(parts.iter().map(|name| part(name))),
        "broken": Vec::from_iter(broken.map(|rule| &rule.name)),
        "signs": String::from_iter(cases.iter().map(|case| signs.get(case).unwrap_or(&' '))),
    })
}
