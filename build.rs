//! Lists the files that `casegrade new` starts problems from, so that the binary can hold them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Students install the binary too, so the model answers, which live here, stay out of it.
const LEFT_OUT: &str = "submissions";

fn main() -> io::Result<()> {
    let mut problems = vec![
        ("blank".to_owned(), PathBuf::from("templates/new"), None),
        ("meaning".to_owned(), PathBuf::from("templates/meaning"), None),
    ];
    for folder in
        children(Path::new("cases"))?.into_iter().filter(|it| it.join("problem.toml").exists())
    {
        problems.push((name(&folder), folder, Some(LEFT_OUT)));
    }
    let mut list = String::from("&[\n");
    for (problem, folder, left_out) in problems {
        for file in files_below(&folder)? {
            if file.split('/').next() != left_out {
                // Not absolute, as the list may outlive a move of the sources.
                let path = format!("/{}/{file}", folder.display());
                let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})");
                _ = writeln!(list, "({problem:?}, {file:?}, include_bytes!({path})),");
            }
        }
    }
    for folder in ["cases", "templates/new", "templates/meaning"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out).join("bundled.rs"), list + "]")
}

/// Relative, with `/` between folders.
fn files_below(folder: &Path) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for child in children(folder)? {
        if child.is_dir() {
            let inside = files_below(&child)?.into_iter();
            files.extend(inside.map(|file| format!("{}/{file}", name(&child))));
        } else {
            files.push(name(&child));
        }
    }
    Ok(files)
}

/// Sorted, and without hidden entries.
fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
