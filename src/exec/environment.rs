//! The small fixed environment of every run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

/// Otherwise the order of a Python set differs from run to run.
const SAME_HASHES: (&str, &str) = ("PYTHONHASHSEED", "0");

#[cfg(not(windows))]
const FIXED: &[(&str, &str)] = &[
    (
        "PATH",
        if cfg!(target_os = "macos") {
            "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"
        } else {
            "/usr/local/bin:/usr/bin:/bin"
        },
    ),
    ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
    ("TZ", "UTC"),
    ("TERM", "dumb"),
    ("USER", "student"),
    SAME_HASHES,
];
#[cfg(windows)]
const FIXED: &[(&str, &str)] = &[("TZ", "UTC"), SAME_HASHES];

/// Windows programs find their libraries and the shell through these.
const INHERITED: &[&str] =
    if cfg!(windows) { &["PATH", "PATHEXT", "SYSTEMROOT", "WINDIR", "COMSPEC"] } else { &[] };

const TEMPORARY: &[&str] =
    if cfg!(windows) { &["USERPROFILE", "TEMP", "TMP"] } else { &["HOME", "TMPDIR"] };

pub fn variables(temporary: &Path, added: &[(String, String)]) -> BTreeMap<String, OsString> {
    let fixed = FIXED.iter().map(|&(name, value)| (name, value.into()));
    let inherited = INHERITED.iter().filter_map(|&name| Some((name, std::env::var_os(name)?)));
    let folders = TEMPORARY.iter().map(|&name| (name, temporary.into()));
    let added = added.iter().map(|(name, value)| (name.as_str(), value.into()));
    let all = fixed.chain(inherited).chain(folders).chain(added);
    all.map(|(name, value)| (name.to_owned(), value)).collect()
}
