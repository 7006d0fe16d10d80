//! The Python packages and the Java jars that a problem declares.

use std::cmp::Ordering;
use std::path::PathBuf;

use super::File;

/// Its parts hold only letters, digits and `._-*<>=!~`.
#[derive(Clone, Debug)]
pub struct Package {
    /// As pip knows it, which need not be the name that is imported.
    pub name: String,
    /// Each an operator and a version, such as `>=` and `1.24`.
    pub bounds: Vec<(String, String)>,
}

impl Package {
    /// As pip takes it.
    pub fn requirement(&self) -> String {
        let bounds = self.bounds.iter().map(|(operator, version)| format!("{operator}{version}"));
        format!("{}{}", self.name, Vec::from_iter(bounds).join(","))
    }

    /// The requirements as words of a command. Double quotes mean the same to every shell.
    pub fn arguments<'a>(packages: impl IntoIterator<Item = &'a Self>) -> String {
        let mut words =
            Vec::from_iter(packages.into_iter().map(|it| format!("\"{}\"", it.requirement())));
        words.sort();
        words.dedup();
        words.join(" ")
    }

    /// Only the numbers of a version count, so `2.0rc1` is `2.0`.
    pub fn allows(&self, installed: &str) -> bool {
        self.bounds.iter().all(|(operator, version)| {
            let (mut found, mut wanted) = (numbers(installed), numbers(version));
            let given = wanted.len();
            let length = if version.ends_with('*') { given } else { given.max(found.len()) };
            found.resize(length, 0);
            wanted.resize(length, 0);
            match (operator.as_str(), found.cmp(&wanted)) {
                ("~=", order) => order.is_ge() && found.starts_with(&wanted[..given - 1]),
                ("!=", order) => order.is_ne(),
                (_, Ordering::Less) => operator.contains('<'),
                (_, Ordering::Equal) => operator.contains('='),
                (_, Ordering::Greater) => operator.contains('>'),
            }
        })
    }
}

fn numbers(version: &str) -> Vec<u64> {
    let release = version.split(|it: char| !it.is_ascii_digit() && it != '.').next();
    release
        .unwrap_or_default()
        .split_terminator('.')
        .map(|it| it.parse().unwrap_or(u64::MAX))
        .collect()
}

#[derive(Clone, Debug)]
pub struct Jar {
    /// As the problem declares it.
    pub name: String,
    /// Where it belongs.
    pub path: PathBuf,
    /// Named as in the problem's folder. `None` where it is missing, or is no jar.
    pub file: Option<File>,
}

impl Jar {
    pub fn has_coordinates(&self) -> bool {
        self.name.contains(':')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_pip_does() {
        for (operator, version, allowed, refused) in [
            (">=", "1.24", "1.100.0", "1.9.9"),
            (">", "1.24", "1.24.1", "1.24.0"),
            ("<", "2", "1.99", "2.0.0"),
            ("<=", "2", "2.0", "2.0.1"),
            ("==", "1.24", "1.24.0+local", "1.24.2"),
            ("==", "1.24.*", "1.24.2", "1.25"),
            ("!=", "1.24.*", "1.25", "1.24.2"),
            ("~=", "1.4", "1.9", "2.0"),
            ("~=", "1.4.2", "1.4.5", "1.5.0"),
        ] {
            let package =
                Package { name: "p".into(), bounds: vec![(operator.into(), version.into())] };
            assert!(package.allows(allowed) && !package.allows(refused), "{operator}{version}");
        }
    }
}
