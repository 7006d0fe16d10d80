//! Precompiled standard headers, shared by the submissions that start by including them.
//!
//! A source gets only headers that it includes itself, before any line of another kind. So a
//! forgotten `#include` still fails, and a `#define` above the includes still counts. Their order
//! does not matter: the C++ standard lets its headers be included in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError, RwLock};

use anyhow::Result;
use tempfile::TempDir;

use super::compile::Step;
use super::tools::Access;
use super::{Builder, Command, Recipe, driver};
use crate::model::{Ending, File};
use crate::scan;

const HEADER: &str = "casegrade-headers.h";
const MOST_SETS: usize = 8;

/// The time that a header takes to compile, with `<iostream>` as 100.
const COSTS: [(u32, &str); 6] = [
    (450, "bits/stdc++.h"),
    (220, "regex filesystem format"),
    (
        100,
        "iostream istream ostream fstream sstream iomanip random chrono thread locale complex iterator",
    ),
    (60, "string memory functional bitset stdexcept string_view"),
    (
        40,
        "vector algorithm map set queue stack deque list unordered_map unordered_set array tuple cmath math.h numeric optional",
    ),
    (
        3,
        "utility limits cctype cstdio cstdlib cstring climits ctime cstdint cstddef cfloat cassert exception \
         stdio.h stdlib.h string.h ctype.h limits.h time.h stdint.h stddef.h stdbool.h float.h assert.h",
    ),
];

/// Some headers, with the compiler and flags that they are for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderSet {
    compiler: String,
    flags: Vec<String>,
    names: BTreeSet<&'static str>,
}

#[derive(Default)]
pub struct Precompiled {
    ready: RwLock<Vec<(HeaderSet, TempDir)>>,
    /// How often a set was wanted with flags that nobody planned for.
    wanted: Mutex<BTreeMap<HeaderSet, usize>>,
}

impl HeaderSet {
    /// Headers share most of what they include, so all but the dearest add little.
    fn cost(&self) -> u32 {
        let costs = || self.names.iter().filter_map(|name| Some(standard_header(name)?.1));
        let dearest = costs().max().unwrap_or(0);
        dearest + (costs().sum::<u32>() - dearest) / 5
    }

    pub fn serves(&self, other: &Self) -> bool {
        self.compiler == other.compiler
            && self.flags == other.flags
            && self.names.is_subset(&other.names)
    }

    /// They leave the code as it is. Only the sanitizers read debugging information, and only
    /// link-time optimisation needs the linker's plug-in.
    fn lean_flags(&self) -> Vec<String> {
        let needs_more =
            |flag: &String| flag.starts_with("-fsanitize") || flag.starts_with("-flto");
        let lean = ["-g0", "-fno-use-linker-plugin"].map(str::to_owned);
        if self.flags.iter().any(needs_more) { Vec::new() } else { lean.into() }
    }

    fn shared_with(&self, other: &Self) -> Self {
        Self { names: &self.names & &other.names, ..self.clone() }
    }
}

/// The sets that save more time over all of `wishes` than they take to precompile.
pub fn worthwhile_headers(wishes: Vec<HeaderSet>) -> Vec<HeaderSet> {
    let mut counts = BTreeMap::<HeaderSet, i64>::new();
    for wish in wishes {
        *counts.entry(wish).or_default() += 1;
    }
    let mut commonest: Vec<&HeaderSet> = counts.keys().collect();
    commonest.sort_by_key(|set| -counts[set]);
    commonest.truncate(24);
    let mut candidates: BTreeSet<HeaderSet> = commonest
        .iter()
        .flat_map(|one| commonest.iter().map(|other| one.shared_with(other)))
        .collect();
    candidates.extend(counts.keys().cloned().reduce(|all, next| all.shared_with(&next)));

    let mut chosen: Vec<HeaderSet> = Vec::new();
    while chosen.len() < MOST_SETS {
        let saved = |wish| {
            chosen.iter().filter(|set| set.serves(wish)).map(HeaderSet::cost).max().unwrap_or(0)
        };
        let standing: Vec<_> =
            counts.iter().map(|(wish, count)| (wish, count, saved(wish))).collect();
        let gain = |candidate: &HeaderSet| {
            let cost = candidate.cost();
            let served = standing.iter().filter(|(wish, ..)| candidate.serves(wish));
            let saving: i64 = served
                .map(|(_, count, saved)| *count * i64::from(cost.saturating_sub(*saved)))
                .sum();
            saving - (4 * i64::from(cost) + 50)
        };
        match candidates.iter().map(|set| (gain(set), set)).max().filter(|(gain, _)| *gain > 0) {
            Some((_, best)) => chosen.push(best.clone()),
            None => break,
        }
    }
    chosen
}

impl Builder {
    /// The headers that would speed this build, unless it is in the cache already.
    pub fn header_wish(&self, recipe: &Recipe) -> Option<HeaderSet> {
        recipe.gcc().filter(|_| self.shortcuts)?;
        leading_headers(recipe, &self.access_if_unbuilt(recipe)?)
    }

    /// `recipe` is any of those that wished for `set`.
    pub fn precompile(&self, set: &HeaderSet, recipe: &Recipe) -> Result<()> {
        let access = self.access(recipe)?;
        let text: String = set.names.iter().map(|name| format!("#include <{name}>\n")).collect();
        let tail = ["-x", "c++-header", HEADER].map(str::to_owned);
        let command = Command::Direct(
            [std::slice::from_ref(&set.compiler), &set.flags, &set.lean_flags(), &tail].concat(),
        );
        let file = File { name: HEADER.to_owned(), bytes: text.into_bytes() };
        let folder = self.new_folder()?;
        if self
            .run_step_into(
                &Step::new(command, vec![file], recipe.settings, &access),
                folder.path(),
            )?
            .ending
            == Ending::Exited(0)
        {
            self.headers
                .ready
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .push((set.clone(), folder));
        }
        Ok(())
    }

    /// Which programs will be built again for a diagnosis is not known beforehand. So a class's
    /// headers are precompiled for those flags too, once a second build has asked.
    fn precompile_for_other_flags(&self, wish: &HeaderSet, recipe: &Recipe) {
        let ready = self.headers.ready.read().unwrap_or_else(PoisonError::into_inner);
        if ready.iter().any(|(set, _)| set.serves(wish)) {
            return;
        }
        let with_flags =
            ready.iter().map(|(set, _)| HeaderSet { flags: wish.flags.clone(), ..set.clone() });
        let Some(set) = with_flags.filter(|set| set.serves(wish)).min_by_key(HeaderSet::cost)
        else {
            return;
        };
        drop(ready);
        let mut wanted = self.headers.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = *wanted.entry(set.clone()).and_modify(|count| *count += 1).or_insert(1) == 2;
        drop(wanted);
        if is_due {
            // Without it the builds are only slower.
            _ = self.precompile(&set, recipe);
        }
    }

    pub(super) fn use_precompiled_headers(&self, recipe: &Recipe, step: &mut Step) {
        let Some(wish) = leading_headers(recipe, step.access) else { return };
        self.precompile_for_other_flags(&wish, recipe);
        let ready = self.headers.ready.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((set, folder)) =
            ready.iter().filter(|(set, _)| set.serves(&wish)).max_by_key(|(set, _)| set.cost())
        {
            let include =
                ["-include".to_owned(), folder.path().join(HEADER).to_string_lossy().into_owned()];
            step.command =
                Command::Direct([step.command.words(), &set.lean_flags(), &include].concat());
            step.also_readable.push(folder.path().to_owned());
        }
    }
}

/// The standard headers that every source of the build starts with.
fn leading_headers(recipe: &Recipe, access: &Access) -> Option<HeaderSet> {
    let gcc = recipe
        .gcc()
        .filter(|gcc| gcc.compiler().contains("++") && !access.version.contains("clang"))?;
    let compiled_apart = driver::independent_sources(recipe, &gcc);
    let names_of = |source: &&File| {
        let mut names = BTreeSet::new();
        read_leading(source, recipe, 0, &mut names);
        names
    };
    let sources = gcc.sources.iter().filter(|source| !compiled_apart.contains(source));
    let names =
        sources.map(names_of).reduce(|all, next| &all & &next).filter(|names| !names.is_empty())?;
    Some(HeaderSet { compiler: gcc.compiler().to_owned(), flags: gcc.compile_flags?, names })
}

/// Collects includes up to the first line of any other kind, looking into a leading local header.
fn read_leading(file: &File, recipe: &Recipe, depth: usize, names: &mut BTreeSet<&'static str>) {
    let text = scan::without_comments(&file.bytes);
    let text = String::from_utf8_lossy(&text);
    let mut lines = text
        .lines()
        .map(|line| line.split_whitespace().collect::<String>())
        .filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        let between = |open, close| line.strip_prefix(open)?.strip_suffix(close);
        if let Some((name, _)) = between("#include<", '>').and_then(standard_header) {
            names.insert(name);
        } else if let Some(local) = between("#include\"", '"') {
            if let Some(header) =
                recipe.file(&scan::resolve(&file.name, local)).filter(|_| depth < 8)
            {
                read_leading(header, recipe, depth + 1, names);
            }
            return;
        } else if line != "#pragmaonce" {
            // An include guard changes nothing, as long as the library cannot know its name.
            let guard = line.strip_prefix("#ifndef").filter(|name| {
                depth == 1 && !name.starts_with('_') && name.to_uppercase().contains("_H")
            });
            if guard.is_none_or(|name| lines.next() != Some(format!("#define{name}"))) {
                return;
            }
        }
    }
}

fn standard_header(name: &str) -> Option<(&'static str, u32)> {
    COSTS.iter().find_map(|(cost, names)| {
        Some((names.split_whitespace().find(|known| *known == name)?, *cost))
    })
}
