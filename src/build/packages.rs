//! Checks a problem's Python packages, with the interpreter and the confinement that its runs get.

use std::path::Path;

use anyhow::{Result, ensure};

use super::tools::{self, Access};
use super::{Builder, Command};
use crate::exec::Request;
use crate::file_kinds::base_name;
use crate::model::{Ending, File, Limits, Package, Placed};
use crate::text;

const SCRIPT: &str = include_str!("../../templates/harness/python/casegrade_packages.py");

/// What one Python has of some packages.
#[derive(Clone)]
pub struct FoundPackages {
    /// For each, its version, or why it will not do.
    pub versions: Vec<Result<String, String>>,
    /// How to get those that will not do.
    pub remedy: String,
}

impl Builder {
    /// Asked once in each command and never cached, since the answer changes on an install.
    pub(super) fn find_packages(
        &self,
        packages: &[Package],
        access: &Access,
    ) -> Result<FoundPackages> {
        let is_python = |name: &&str| base_name(name).starts_with("python");
        let name = access.tool_names().find(is_python).unwrap_or("python3");
        let python = access.argv(&Command::Direct(vec![name.to_owned()])).remove(0);
        self.found_packages.get(&format!("{python} {packages:?} {:?}", access.readable), || {
            let said = self.ask_for_packages(&python, packages, access)?;
            let (kind, lines) = said.split_once('\n').unwrap_or_default();
            let version =
                |(package, line): (&Package, &str)| match line.split_once('\t').unwrap_or_default()
                {
                    ("", _) => Err("is not installed where runs can see it".to_owned()),
                    (version, _) if !package.allows(version) => {
                        Err(format!("is installed in version {version}"))
                    }
                    (version, "") => Ok(version.to_owned()),
                    (_, error) => Err(format!("cannot be imported in a run ({error})")),
                };
            let versions = Vec::from_iter(packages.iter().zip(lines.split('\n')).map(version));
            ensure!(versions.len() == packages.len(), "{python} does not list its packages");
            // A virtual environment does not help where the problem names its interpreter by a path.
            let is_closed = (kind == "managed" || tools::is_system(Path::new(&python)))
                && name == base_name(name);
            Ok(FoundPackages { versions, remedy: remedy(&python, is_closed, packages) })
        })
    }

    fn ask_for_packages(
        &self,
        python: &str,
        packages: &[Package],
        access: &Access,
    ) -> Result<String> {
        let script =
            Placed::from(&File { name: "casegrade_packages.py".to_owned(), bytes: SCRIPT.into() });
        let start = [python, "-B", &script.name].map(str::to_owned);
        let run = self.sandbox.run(&Request {
            command: start.into_iter().chain(packages.iter().map(|it| it.name.clone())).collect(),
            env: access.env.clone(),
            files: vec![&script],
            readable: access.readable.clone(),
            limits: Limits::TOOL,
            ..Request::default()
        })?;
        ensure!(
            run.ending == Ending::Exited(0),
            "the problem's packages cannot be checked with {python}, which must be Python 3.8 or later\n{}",
            text::excerpt(&run.stderr, 12)
        );
        Ok(text::decode(&run.stdout))
    }
}

/// `is_closed` where the system owns this Python, so that pip would refuse or install for one user.
fn remedy(python: &str, is_closed: bool, packages: &[Package]) -> String {
    let (python, wanted) = (super::command::quoted(python), Package::arguments(packages));
    if is_closed {
        format!(
            "run `{python} -m venv ~/casegrade-venv && . ~/casegrade-venv/bin/activate && pip install {wanted}`, \
             and start casegrade in that shell"
        )
    } else {
        // With `-I`, pip neither counts nor makes an install for one user, which runs cannot see.
        format!("run `{python} -I -m pip install {wanted}`")
    }
}
