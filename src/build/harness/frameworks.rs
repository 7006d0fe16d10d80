//! Where the test frameworks are, and which files belong to them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::{Job, ours, words};
use crate::build::jars::DEBIAN_JARS;
use crate::file_kinds::base_name;
use crate::model::{File, Framework, Suite};
use crate::scan::{is_framework_header, is_test_source};
use crate::text;

pub const JUNIT_4: &str = "junit4 hamcrest";
pub const JUNIT_5: &str = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params \
    junit-platform-commons junit-platform-engine junit-platform-launcher opentest4j apiguardian-api";
/// Where pip and Debian put packages, be it for another Python.
const FIND_PYTEST: &str = "import importlib.machinery as m, os, site, sys
places = sys.path + [site.getusersitepackages(), '/usr/lib/python3/dist-packages']
print(os.path.dirname(os.path.dirname(m.PathFinder.find_spec('pytest', places).origin)))";

/// How a suite includes each C++ framework where the system has it, the newest version first.
pub fn headers(framework: Framework) -> &'static [&'static str] {
    match framework {
        Framework::Catch2 => &["catch2/catch_all.hpp", "catch2/catch.hpp"],
        Framework::Doctest => &["doctest/doctest.h"],
        Framework::Googletest => &["gtest/gtest.h"],
        _ => &[],
    }
}

/// Whether a student's file is a test, or could stand in for part of the suite or its framework.
pub fn is_stray(suite: &Suite, file: &File) -> bool {
    const SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml tox.ini setup.cfg \
        pyproject.toml sitecustomize.py usercustomize.py junit-platform.properties";
    let top = file.name.split(['/', '.']).next().unwrap_or_default();
    let mut theirs =
        suite.folders.iter().flat_map(|folder| &folder.own).filter(|it| is_test_source(it));
    // A Python module may have its own tests below its functions.
    (is_test_source(file) && file.extension() != "py")
        || theirs.any(|it| base_name(&it.name) == base_name(&file.name))
        || is_framework_header(&file.name)
        || text::is_among(SETTINGS, base_name(&file.name))
        || text::is_among("unittest pytest _pytest gradescope_utils META-INF", top)
        || text::is_among("jar class pyc pth", &file.extension())
}

pub fn missing(framework: Framework) -> anyhow::Error {
    let pip = if framework == Framework::Pytest { "`pip install pytest` or " } else { "" };
    anyhow!(
        "{} is not installed; get it with {pip}`apt install {}`, or put it in the problem's lib/",
        framework.name(),
        framework.packages().join(" ")
    )
}

/// Where this machine has a framework, in a few words.
pub fn installed(job: &Job, framework: Framework) -> Result<String> {
    let found = match framework {
        Framework::Unittest => Some("part of Python".to_owned()),
        Framework::Pytest => pytest_folder(job).map(|folder| folder.display().to_string()),
        Framework::Junit => {
            let versions = [("4", JUNIT_4), ("5", JUNIT_5)].into_iter();
            let found = Vec::from_iter(versions.filter(|it| jars(it.1).is_some()).map(|it| it.0));
            (!found.is_empty()).then(|| format!("version {} in {DEBIAN_JARS}", found.join(" and ")))
        }
        _ => {
            let build = job.language.build.as_deref().and_then(shlex::split).unwrap_or_default();
            let compiler = Vec::from_iter(build.into_iter().take(1));
            system_header(job, &compiler, framework)?.map(|header| format!("<{header}>"))
        }
    };
    found.ok_or_else(|| missing(framework))
}

pub fn pytest_folder(job: &Job) -> Option<PathBuf> {
    let python =
        job.access.argv(&crate::build::Command::Direct(vec![super::python::interpreter(job)]));
    let find = || {
        let arguments = ["-c".to_owned(), FIND_PYTEST.to_owned()];
        let said = job.builder.sandbox.ask_installed_tool(Path::new(&python[0]), &arguments);
        Ok(said.map(|said| text::decode(&said).trim().to_owned()))
    };
    job.builder.found_frameworks.get(&python[0], find).ok()?.map(PathBuf::from)
}

/// Debian's jars of these names, if all are there.
pub fn jars(names: &str) -> Option<Vec<String>> {
    let path =
        |name: &str| Some(format!("{DEBIAN_JARS}/{name}.jar")).filter(|it| Path::new(it).is_file());
    names.split(' ').map(path).collect()
}

/// `compiler` is its name with its flags. The answer is never cached, since it changes on an install.
pub fn system_header(
    job: &Job,
    compiler: &[String],
    framework: Framework,
) -> Result<Option<String>> {
    let find = || {
        for header in headers(framework) {
            let probe =
                ours("probe.cpp", format!("#if !__has_include(<{header}>)\n#error\n#endif\n"));
            let command = [compiler, &words(&format!("-E {}", probe.name))].concat();
            if job.builder.run_step(&job.step(command, vec![probe]))?.products.is_some() {
                return Ok(Some((*header).to_owned()));
            }
        }
        Ok(None)
    };
    job.builder.found_frameworks.get(&format!("{compiler:?} {framework:?}"), find)
}
