//! Whether two runs graded the same problem. It may have been edited or moved between them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::model::{Assignment, Case};

const MOST_CASE_DIGESTS: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// The name of the problem or the assignment.
    pub problem: String,
    pub problem_hash: String,
    /// Format 1 has none of the following.
    pub problem_folder: Option<PathBuf>,
    pub is_assignment: bool,
    /// The lowest digests of its cases, which are a sample that two versions agree on.
    pub case_digests: BTreeSet<String>,
}

impl Identity {
    pub fn of(assignment: &Assignment) -> Self {
        let exercises = &assignment.exercises;
        let mut digests =
            BTreeSet::from_iter(exercises.iter().flat_map(|it| &it.cases).map(case_digest));
        let suites = exercises.iter().filter_map(|it| it.build.harness.suite.as_ref());
        let tests = suites.flat_map(|it| &it.folders).flat_map(|it| &it.own);
        digests.extend(tests.map(|file| Digest::default().add(&file.name).hex()[..12].to_owned()));
        let hashes = Vec::from_iter(exercises.iter().map(|it| format!("{} {}", it.name, it.hash)));
        Self {
            problem: assignment.name.clone(),
            problem_hash: match assignment.is_lone_problem {
                true => exercises[0].hash.clone(),
                false => Digest::default().add_all(&hashes).hex(),
            },
            problem_folder: dunce::canonicalize(&assignment.folder).ok(),
            is_assignment: !assignment.is_lone_problem,
            case_digests: digests.into_iter().take(MOST_CASE_DIGESTS).collect(),
        }
    }

    /// `has_same_work` says whether some student handed in the same files in both runs.
    pub fn is_same_as(&self, earlier: &Self, has_same_work: impl FnOnce() -> bool) -> bool {
        if self.is_assignment != earlier.is_assignment {
            return false;
        }
        if self.problem_hash == earlier.problem_hash {
            return true;
        }
        let (Some(folder), Some(earlier_folder)) = (&self.problem_folder, &earlier.problem_folder)
        else {
            return self.problem == earlier.problem && has_same_work();
        };
        let shared = self.case_digests.intersection(&earlier.case_digests).count();
        let (now, then) = (self.case_digests.len(), earlier.case_digests.len());
        match earlier_folder.exists() {
            // Next week's problem may be unpacked over this week's.
            _ if folder == earlier_folder => shared > 0 || has_same_work(),
            // A copy has most of the cases of its original. Next week's problem may reuse some.
            true => 2 * shared > now.max(then),
            false => {
                2 * shared >= now.min(then).max(1)
                    || (self.problem == earlier.problem && has_same_work())
            }
        }
    }
}

/// Of the starts alone, since cases can be very large.
fn case_digest(case: &Case) -> String {
    let files = case.input.files.iter().map(|file| &file.bytes);
    let texts = [&case.input.stdin]
        .into_iter()
        .chain(files)
        .chain(case.answer.iter().map(|it| &*it.stdout));
    let mut digest = Digest::default();
    for text in texts {
        let start = text.iter().take(4096).filter(|byte| !byte.is_ascii_whitespace());
        digest.add(Vec::from_iter(start.copied()));
    }
    digest.hex()[..12].to_owned()
}
