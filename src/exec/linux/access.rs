//! Which parts of the file system a run may read. The most specific rule wins.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/opt",
    "/nix/store",
    "/gnu/store",
    "/sys/devices/system/cpu",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
];

/// How those entries of /etc begin that toolchains read. The rest may hold secrets.
const SETTINGS: &[&str] = &[
    "alternatives",
    "clang",
    "crypto-policies",
    "fpc",
    "java",
    "ld-musl",
    "ld.so.cache",
    "mono",
    "nsswitch.conf",
    "perl",
    "php",
    "python",
];
const ACCOUNTS: &[&str] = &["/etc/passwd", "/etc/group"];

/// Folders of /usr and /usr/local without which nothing compiles, so they are never hidden whole.
const ESSENTIAL: &[&str] = &["", "bin", "sbin", "lib", "lib64", "libexec", "include", "share"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    System,
    Granted,
    Hidden,
}

/// Rules by real path, so parents come before their children.
#[derive(Clone, Default)]
pub struct Access {
    rules: BTreeMap<PathBuf, Rule>,
    /// The links that lead to what is readable, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Access {
    pub fn new(hidden: &[OsString]) -> Self {
        let mut access = Self::default();
        let is_setting = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            SETTINGS.iter().any(|start| name.starts_with(start))
        };
        let settings = entries(Path::new("/etc")).filter(is_setting);
        for path in SYSTEM.iter().chain(ACCOUNTS).map(PathBuf::from).chain(settings) {
            access.show(&path, Rule::System);
        }
        for path in hidden {
            let path = resolve(Path::new(path), &mut BTreeMap::new());
            if !is_essential(&path) {
                access.rules.insert(path, Rule::Hidden);
            }
        }
        access
    }

    pub fn granting(&self, readable: &[OsString]) -> Self {
        let mut access = self.clone();
        readable.iter().for_each(|path| access.show(Path::new(path), Rule::Granted));
        access
    }

    fn show(&mut self, path: &Path, rule: Rule) {
        if path.exists() {
            let path = resolve(path, &mut self.links);
            self.rules.insert(path, rule);
        }
    }

    /// Replaces a readable folder by its entries, so that something else can be put among them.
    pub fn split(&mut self, folder: &Path) {
        let Some(rule) = self.rules.get(folder).copied().filter(|rule| *rule != Rule::Hidden)
        else {
            return;
        };
        self.rules.remove(folder);
        for entry in entries(folder) {
            match fs::read_link(&entry) {
                Ok(target) => drop(self.links.insert(entry, target)),
                Err(_) => drop(self.rules.entry(entry).or_insert(rule)),
            }
        }
    }

    /// The places where readable turns into hidden or back, parents first.
    pub fn borders(&self) -> impl Iterator<Item = (&Path, Rule)> {
        let rules = self.rules.iter().map(|(path, rule)| (path.as_path(), *rule));
        rules.filter(|(path, rule)| {
            let around = path.parent().map_or(Rule::Hidden, |parent| self.rule_at(parent));
            (around == Rule::Hidden) != (*rule == Rule::Hidden)
        })
    }

    pub fn rule_at(&self, path: &Path) -> Rule {
        path.ancestors().find_map(|above| self.rules.get(above).copied()).unwrap_or(Rule::Hidden)
    }

    /// What is hidden inside readable folders.
    pub fn holes(&self) -> impl Iterator<Item = &Path> {
        self.borders().filter(|(_, rule)| *rule == Rule::Hidden).map(|(path, _)| path)
    }
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_essential(path: &Path) -> bool {
    let below = path.strip_prefix("/usr/local").or_else(|_| path.strip_prefix("/usr"));
    let below = below.or_else(|_| path.strip_prefix("/"));
    below.is_ok_and(|below| ESSENTIAL.iter().any(|name| below == Path::new(name)))
}

/// The real path, also of something that is not there yet. Notes each link on the way.
fn resolve(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>) -> PathBuf {
    let mut real = PathBuf::from("/");
    follow(&mut real, path, links, &mut 40);
    real
}

fn follow(real: &mut PathBuf, path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>, hops: &mut u32) {
    for part in path.components() {
        match part {
            Component::CurDir => continue,
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if *hops > 0
            && let Ok(target) = fs::read_link(&real)
        {
            *hops -= 1;
            links.insert(real.clone(), target.clone());
            real.pop();
            follow(real, &target, links, hops);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_rule_wins_also_through_links() {
        let temporary = tempfile::tempdir().unwrap();
        let top = temporary.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("cache/program/answers")).unwrap();
        std::os::unix::fs::symlink("cache", top.join("alias")).unwrap();
        let hidden = ["cache", "alias/program/answers", "alias/program/later"];
        let access = Access::new(&hidden.map(|name| top.join(name).into()))
            .granting(&[top.join("alias/program").into()]);
        assert_eq!(access.rule_at(&top.join("cache/program/main")), Rule::Granted);
        for name in ["cache/other", "cache/program/answers/1.ans", "cache/program/later/x"] {
            assert_eq!(access.rule_at(&top.join(name)), Rule::Hidden, "{name}");
        }
        assert_eq!(access.links[&top.join("alias")], Path::new("cache"));
    }

    #[test]
    fn hiding_a_system_folder_leaves_the_compilers() {
        let access = Access::new(&["/", "/usr", "/usr/bin", "/usr/src/course"].map(Into::into));
        assert_eq!(access.rule_at(Path::new("/usr/bin/g++")), Rule::System);
        assert_eq!(access.rule_at(Path::new("/usr/src/course/1.ans")), Rule::Hidden);
        assert_eq!(access.rule_at(Path::new("/etc/shadow")), Rule::Hidden);
    }
}
