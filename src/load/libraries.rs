//! Reads `packages` and `jars`. Their names go into commands and scripts, so only plain ones are taken.

use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::config::BuildConfig;
use super::source::Source;
use crate::disk;
use crate::model::{File, Jar, Package, Problem};

/// Modules that are often taken for the packages that hold them.
const PACKAGES_OF_MODULES: [(&str, &str); 6] = [
    ("bs4", "beautifulsoup4"),
    ("cv2", "opencv-python"),
    ("PIL", "Pillow"),
    ("skimage", "scikit-image"),
    ("sklearn", "scikit-learn"),
    ("yaml", "PyYAML"),
];

pub fn read(problem: &mut Problem, config: &BuildConfig, source: &Source) -> Result<()> {
    for text in &config.packages {
        let package = package(text.get_ref()).map_err(|why| source.mistake(text.span(), why))?;
        problem.build.packages.push(package);
    }
    for text in &config.jars {
        let file_name = file_name_of_jar(text.get_ref()).ok_or_else(|| {
            let forms = "a jar is a file in lib/, such as \"algs4.jar\", or Maven's \"group:artifact:version\"";
            source.mistake(text.span(), forms)
        })?;
        let path = problem.folder.join("lib").join(&file_name);
        let file =
            contents_of_jar(&path)?.map(|bytes| File { name: format!("lib/{file_name}"), bytes });
        problem.build.jars.push(Jar { name: text.get_ref().clone(), path, file });
    }
    Ok(())
}

fn package(text: &str) -> Result<Package, String> {
    static BOUND: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[0-9]+(?:\.[0-9]+)*";
        let forms =
            format!(r"([<>]=?) *({number})|([=!]=) *({number}(?:\.\*)?)|(~=) *([0-9]+\.{number})");
        Regex::new(&format!("^ *(?:{forms}) *$")).expect("a fixed pattern")
    });
    let (name, rest) = text.split_at(text.find(['<', '>', '=', '!', '~']).unwrap_or(text.len()));
    let name = name.trim();
    if let Some((_, package)) = PACKAGES_OF_MODULES.iter().find(|it| it.0 == name) {
        return Err(format!("`{name}` is what a program imports; the package is `{package}`"));
    }
    let bound = |text| {
        let [operator, version] = BOUND.captures(text)?.extract().1;
        Some((operator.to_owned(), version.to_owned()))
    };
    let bounds: Option<Vec<_>> = rest.split_terminator(',').map(bound).collect();
    // pip would take such a name for a file to install.
    let is_file = [".whl", ".zip", ".gz"].iter().any(|ending| name.ends_with(ending));
    let package = bounds
        .filter(|_| is_plain(name) && !is_file)
        .map(|bounds| Package { name: name.to_owned(), bounds });
    package.ok_or_else(|| {
        "a package is its name for pip, and perhaps versions: \"numpy\" or \"numpy>=1.24,<3\""
            .to_owned()
    })
}

fn file_name_of_jar(text: &str) -> Option<String> {
    let parts = Vec::from_iter(text.strip_prefix("lib/").unwrap_or(text).split(':'));
    match parts[..] {
        _ if !parts.iter().all(|part| is_plain(part)) => None,
        [file] if file.ends_with(".jar") => Some(file.to_owned()),
        [_, artifact, version] if !text.contains('/') => Some(format!("{artifact}-{version}.jar")),
        _ => None,
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
}

/// A failed download can leave a web page under the jar's name, on which every build would fail.
fn contents_of_jar(path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = path.is_file().then(|| disk::read(path, disk::LARGEST_FILE)).transpose()?;
    Ok(bytes.filter(|bytes| zip::ZipArchive::new(Cursor::new(bytes)).is_ok()))
}
