//! A workflow that runs the sample cases in a student's repository.

use anyhow::{Result, ensure};

use super::{folder_name, libraries};
use crate::model::Assignment;

const WORKFLOW: &str = include_str!("../../../templates/pack/student.yml");
const INSTALL_STEP: &str = include_str!("../../../templates/pack/student-packages.step");
const LAST_STEP: &str = "      - name: Run the sample cases";

/// `source` is where casegrade is installed from; by default a variable of the repository says.
pub fn workflow(assignment: &Assignment, source: Option<&str>) -> Result<String> {
    let name = folder_name(assignment);
    for text in [name].into_iter().chain(source) {
        ensure!(!text.contains("${{"), "GitHub would read `{text}` as an expression");
    }
    // A JSON string is a YAML string.
    let quoted = serde_json::to_string::<str>;
    let install = match libraries::pip_arguments(assignment) {
        packages if packages.is_empty() => packages,
        packages => INSTALL_STEP.replace("@PACKAGES@", &packages),
    };
    Ok(WORKFLOW
        .replace(LAST_STEP, &(install + LAST_STEP))
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("\"@SOURCE@\"", &quoted(source.unwrap_or("${{ vars.CASEGRADE_SOURCE }}"))?)
        .replacen("\"@PROBLEM@\"", &quoted(name)?, 1))
}
