//! The student-by-case table, as the data from which the page's script draws it.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde_json::{Value, json};

use super::anchor;
use super::overview::{Name, Overview, band, cases_of, rules_of};
use crate::model::Grade;
use crate::report::words;
use crate::text::printable;

/// JSON that can stand inside a `script` element. `matrix.js` describes its fields.
pub fn data(grades: &[Grade], overview: &Overview) -> Result<String> {
    let parts = words::column_names(grades);
    let cases = Vec::from_iter(overview.cases.iter().map(|case| case.name));
    let used = grades.iter().flat_map(cases_of).map(|(_, case)| case.verdict);
    let verdicts = BTreeSet::from_iter(used).into_iter().map(|verdict| {
        let (sign, label) = (words::sign(verdict), words::verdict(verdict));
        json!({ "sign": sign, "label": label, "tone": words::tone(verdict), "failed": words::is_failure(verdict) })
    });
    let data = json!({
        "verdicts": Vec::from_iter(verdicts),
        "rows": Vec::from_iter(grades.iter().map(|grade| row(grade, &parts, &cases))),
        "parts": parts,
        "cases": Vec::from_iter(cases.iter().map(Name::to_string)),
    });
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

fn row(grade: &Grade, parts: &[&str], cases: &[Name]) -> Value {
    let Grade { evidence, mark, .. } = grade;
    let signs: HashMap<_, _> =
        cases_of(grade).map(|(name, case)| (name, words::sign(case.verdict))).collect();
    let broken = rules_of(grade).filter(|(_, is_broken)| *is_broken);
    json!({
        "anchor": anchor(grade),
        "name": words::who(grade),
        "submission": printable(&evidence.submission),
        "id": evidence.student_id().map(printable),
        "names": words::names(evidence).join(" "),
        "status": words::status(mark.status),
        "score": mark.score(),
        "band": band(grade),
        "review": mark.needs_review(),
        "late": evidence.receipt.late,
        "parts": words::column_scores(grade, parts),
        "broken": Vec::from_iter(broken.map(|(name, _)| name.to_string())),
        "signs": String::from_iter(cases.iter().map(|case| signs.get(case).unwrap_or(&' '))),
    })
}
