//! Puts a problem's jars on the class path. They lie in each build and run as supplied files.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::command;
use crate::disk;
use crate::file_kinds::stem;
use crate::model::{BuildSettings, File, Jar, Language};

pub const DEBIAN_JARS: &str = "/usr/share/java";
pub const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Those that a program in this language gets.
pub fn files<'a>(settings: &'a BuildSettings, language: Option<&Language>) -> Vec<&'a File> {
    let jars = settings.jars.iter().filter(|_| language.is_some_and(Language::is_java));
    jars.filter_map(|jar| jar.file.as_ref()).collect()
}

/// Its file, or how to get it.
pub fn require(jar: &Jar) -> Result<&File> {
    jar.file.as_ref().ok_or_else(|| {
        let path = std::path::absolute(&jar.path).unwrap_or_else(|_| jar.path.clone());
        let folder = command::quoted(&disk::folder_of(&path).to_string_lossy());
        let of_debian = format!("{DEBIAN_JARS}/{}", disk::file_name(&path));
        let (state, anew) = match path.exists() {
            true => ("is not a jar", "remove it and "),
            false => ("is missing", ""),
        };
        let remedy = if jar.has_coordinates() {
            format!("run `mvn dependency:copy -Dartifact={} -DoutputDirectory={folder}`", jar.name)
        } else if Path::new(&of_debian).is_file() {
            format!("run `mkdir -p {folder} && cp {of_debian} {folder}`")
        } else {
            "put the jar there".to_owned()
        };
        anyhow!("the problem needs {}, which {state}; {anew}{remedy}", jar.path.display())
    })
}

/// A class path on the command line hides the variable `CLASSPATH`, so it gets the jars too. They
/// come last, so that none stands in for a class of the student's.
pub fn extend_class_path(argv: &mut [String], jars: &[String]) {
    let is_java = argv.first().is_some_and(|tool| ["java", "javac"].contains(&stem(tool)));
    let option = argv.iter().position(|it| ["-cp", "-classpath", "--class-path"].contains(&&**it));
    if let Some(path) = option.filter(|_| is_java).and_then(|at| argv.get_mut(at + 1)) {
        path.extend(jars.iter().flat_map(|jar| [SEPARATOR, jar]));
    }
}
