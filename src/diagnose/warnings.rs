//! Asks the compiler what it suspects, and puts that in plain words.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::report::own_place;
use super::{Failed, JudgedProgram, side_build};
use crate::model::{File, Place, Remark};

const WARNINGS: [&str; 6] = [
    "-Wall",
    "-Wempty-body",
    "-Wno-unused",
    "-Wunused-value",
    "-Wno-sign-compare",
    "-Wno-array-bounds",
];
const ANALYZER: [&str; 4] =
    ["-O0", "-fanalyzer", "-fdiagnostics-path-format=none", "-fno-diagnostics-show-caret"];
const ZEROED: [&str; 3] = ["-O2", "-ftrivial-auto-var-init=zero", "-fno-diagnostics-show-caret"];
const UNSET: &str = "before it is given a value";
const UNSET_ADVICE: &str =
    "Until then it holds whatever was left in memory, which differs from one computer to the next.";

/// Words of GCC or Clang, and what they mean.
const MEANINGS: [(&[&str], &str); 9] = [
    (
        &["control reaches end of non-void", "no return statement in", "does not return a value"],
        "the function can reach its end without a `return`, and its result is then unpredictable",
    ),
    (
        &["-Wreturn-local-addr", "-Wreturn-stack-address"],
        "this returns the address of a local variable, which is gone once the function returns",
    ),
    (
        &["assignment used as truth value", "result of an assignment as a condition"],
        "this condition assigns with `=`; to compare, write `==`",
    ),
    (&["-Wempty-body"], "the `;` ends this statement, so what follows it always runs"),
    (
        &["-Wmisleading-indentation"],
        "without braces only the first statement belongs to this one, whatever the indentation",
    ),
    (
        &["expects argument of type", "expects a matching", "format specifies type"],
        "the format does not match the values given for it",
    ),
    (
        &["comparison with string literal", "comparison against a string literal"],
        "this compares the addresses of two strings, not their text; use `strcmp`",
    ),
    (&["statement has no effect"], "this statement computes a value and does nothing with it"),
    (
        &["-Winfinite-recursion"],
        "this function calls itself on every path, so the recursion never ends",
    ),
];

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?):(\d+):(?:\d+:)? (warning|note): (.*)$").expect("the pattern is valid")
});

/// `suspects` are variables that are declared without a value.
pub(super) fn find(
    judged: &JudgedProgram,
    failed: &[Failed],
    suspects: &[(String, Place)],
) -> Result<Vec<Remark>> {
    let (judge, own) = (judged.judge, judged.recipe.own_files());
    let with = |flags: &[&'static str]| [&WARNINGS, flags].concat();
    let mut found = Vec::new();
    // GCC's analyzer knows only C, and sees more where nothing has been optimised away.
    if own.iter().any(|file| file.name.ends_with(".c"))
        && let Ok(built) = side_build::build(judge, judged.recipe, &[with(&ANALYZER)])
    {
        found = read(&built.log, &own);
    }
    if found.iter().any(is_about_unset) {
        return Ok(found);
    }
    let built = side_build::build(judge, judged.recipe, &[with(&ZEROED), with(&["-O2"])])?;
    found.extend(read(&built.log, &own));
    // Compilers miss unset arrays and references. The run shows those.
    if let (true, Some(&case), [(_, place), ..]) = (found.is_empty(), failed.first(), suspects)
        && judged.passes(case, |input| judge.runner(&built.program).run(input))?
    {
        let names: Vec<_> = suspects.iter().take(4).map(|(name, _)| format!("`{name}`")).collect();
        let message = format!(
            "a variable is probably used {UNSET}: a failed case passes when all variables start \
             as zero. Look at {}.",
            crate::text::printable(names.join(", "))
        );
        found.push(Remark { message, place: Some(place.clone()) });
    }
    Ok(found)
}

pub fn is_about_unset(remark: &Remark) -> bool {
    remark.message.contains(UNSET)
}

/// The warnings in a compiler's log that can explain a failure, each once.
pub fn read(log: &str, own: &[&File]) -> Vec<Remark> {
    let messages: Vec<_> = log.lines().filter_map(|line| MESSAGE.captures(line)).collect();
    let mut found: Vec<Remark> = Vec::new();
    for group in
        messages.chunk_by(|_, next| &next[3] == "note").filter(|group| &group[0][3] == "warning")
    {
        // A warning that lands in a library's header has a note that points back.
        let place = group.iter().find_map(|message| own_place(&message[1], &message[2], own));
        let Some(message) = explain(&group[0][4]).filter(|_| place.is_some()) else { continue };
        let remark = Remark { message, place };
        let subject = |it: &Remark| it.message.split('`').nth(1).map(str::to_owned);
        let is_same_variable = |other: &Remark| {
            is_about_unset(other) && is_about_unset(&remark) && subject(other) == subject(&remark)
        };
        if !found.iter().any(|other| *other == remark || is_same_variable(other)) {
            found.push(remark);
        }
    }
    found
}

fn explain(warning: &str) -> Option<String> {
    if !warning.contains("uninitialized") {
        let meaning =
            MEANINGS.iter().find(|(signs, _)| signs.iter().any(|sign| warning.contains(sign)));
        return meaning.map(|(_, meaning)| (*meaning).to_owned());
    }
    let is_name = |name: &&str| {
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_.[]".contains(it))
    };
    let quoted = warning.split(['\'', '‘', '’']).nth(1).and_then(|name| name.rsplit("::").next());
    let subject = quoted.filter(is_name).map_or("a variable".into(), |name| format!("`{name}`"));
    let verb = if warning.contains("is used uninitialized") { "is" } else { "can be" };
    Some(format!("{subject} {verb} used {UNSET}. {UNSET_ADVICE}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(log: &str) -> Vec<String> {
        let main = File { name: "main.c".into(), bytes: vec![b'\n'; 30] };
        let first_sentence =
            |remark: &Remark| remark.to_string().split(". ").next().unwrap().to_owned();
        read(log, &[&main]).iter().map(first_sentence).collect()
    }

    #[test]
    fn each_unset_variable_is_named_once_in_the_students_own_file() {
        let log = "main.c:7:9: warning: use of uninitialized value ‘sum’ [CWE-457] [-Wanalyzer-use-of-uninitialized-value]
main.c:9:2: warning: 'sum' may be used uninitialized [-Wmaybe-uninitialized]
main.c:3:2: warning: unused variable 'x' [-Wunused-variable]
driver.c:4:2: warning: 'theirs' is used uninitialized [-Wuninitialized]
/usr/include/c++/12/ostream:221:25: warning: 'p.Point::row' is used uninitialized [-Wuninitialized]
main.c:5:7: note: 'p.Point::row' was declared here";
        assert_eq!(
            explained(log),
            [
                "main.c:7: `sum` can be used before it is given a value",
                "main.c:5: `row` is used before it is given a value",
            ]
        );
    }
}
