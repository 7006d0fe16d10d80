//! The text that goes to a harness and comes back. Each line of a report is `name=value` pairs with
//! tabs between them.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::model::{EntryStatus, ReportEntry, Test};

/// A random token for each test that is asked for. The student's code does not know them, so it
/// cannot write a pass itself.
#[derive(Default)]
pub struct Proofs(Vec<(String, String)>);

impl Proofs {
    pub fn new(tests: &[Test]) -> Self {
        let secret = RandomState::new();
        let pair = |it: &Test| (it.id.clone(), format!("{:016x}", secret.hash_one(&it.id)));
        Self(tests.iter().map(pair).collect())
    }

    pub fn request(&self) -> String {
        self.0.iter().map(|(id, proof)| format!("{proof}\t{}\n", escaped(id))).collect()
    }

    /// Without a last line that was cut short.
    pub fn read(&self, report: &[u8]) -> Vec<ReportEntry> {
        let proofs = HashMap::from_iter(self.0.iter().map(|(id, proof)| (&**id, &**proof)));
        let report = String::from_utf8_lossy(report);
        let lines = report.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        lines.filter_map(|line| entry(line, &proofs)).collect()
    }
}

/// `None` for a pass without its proof. A score needs one too.
fn entry(line: &str, proofs: &HashMap<&str, &str>) -> Option<ReportEntry> {
    let fields = HashMap::<_, _>::from_iter(line.split('\t').filter_map(|it| it.split_once('=')));
    let field = |name| fields.get(name).map(|it| unescaped(it)).filter(|it| !it.is_empty());
    let test = Test {
        id: field("id").unwrap_or_default(),
        file: field("file").unwrap_or_default().trim_start_matches("./").to_owned(),
        name: field("name").unwrap_or_default(),
        weight: field("weight"),
        visibility: field("visibility"),
        hint: field("hint"),
    };
    let is_proven = proofs.is_empty()
        || proofs.get(&*test.id).is_some_and(|it| Some(it) == fields.get("proof"));
    let status = match *fields.get("status")? {
        "passed" if is_proven => EntryStatus::Passed,
        "failed" => EntryStatus::Failed,
        "not-run" => EntryStatus::NotRun,
        "skipped" => EntryStatus::Skipped,
        "returned" if proofs.is_empty() => EntryStatus::Returned,
        "raised" if proofs.is_empty() => EntryStatus::Raised,
        "end" => EntryStatus::End,
        _ => return None,
    };
    let (text, score) = (field("text").unwrap_or_default(), field("score").filter(|_| is_proven));
    Some(ReportEntry { status, text, test, score })
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t")
}

fn unescaped(text: &str) -> String {
    let pieces = text.split("\\\\").map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t"));
    Vec::from_iter(pieces).join("\\")
}
