//! C and C++ that Windows compilers take. Each edit keeps every line in its place.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::includes::INCLUDE;
use super::{Draft, pattern};
use crate::file_kinds::{base_name, is_c_or_cpp};
use crate::{scan, text};

const HEADERS: &str = "conio.h windows.h stdafx.h pch.h targetver.h sdkddkver.h tchar.h crtdbg.h \
    process.h dos.h io.h direct.h corecrt_math_defines.h";

/// Windows' own headers, and the statements that only pause or dress the console.
pub fn drop_console_code(draft: &mut Draft) {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:[;{}]|\belse\b)\s*(?:\(void\)\s*)?\b((_?getche?|clrscr|Sleep|SetConsole(?:Output)?CP|SetConsoleTitle[AW]?)\s*\([\w\s]*\))",
        )
    });
    let files = &draft.recipe.files;
    let is_had = |name: &str| files.iter().any(|it| base_name(&it.name).eq_ignore_ascii_case(name));
    let is_foreign = |name: &str| text::is_among(HEADERS, &name.to_lowercase()) && !is_had(name);
    let lacks_header = draft.submission.files.iter().any(|file| {
        INCLUDE
            .captures_iter(&String::from_utf8_lossy(&file.bytes))
            .any(|line| is_foreign(&line[2]))
    });
    let log = draft.log;
    draft.edit(is_c_or_cpp, |_, source| {
        let (code, mut edits, mut dropped) = (scan::code_only(source), Vec::new(), BTreeSet::new());
        for line in INCLUDE.captures_iter(source).filter(|line| is_foreign(&line[2])) {
            edits.push((line.get(0)?.range(), String::new()));
            dropped.insert(format!("<{}>", &line[2]));
        }
        for found in STATEMENT.captures_iter(&code) {
            let (call, name) = (found.get(1)?, &found[2]);
            let is_unknown = lacks_header || log.contains(name);
            let is_own =
                code.contains(&format!("void {name}")) || code.contains(&format!("int {name}"));
            if is_unknown && !is_own && code[call.end()..].trim_start().starts_with(';') {
                edits.push((call.range(), "\n".repeat(call.as_str().matches('\n').count())));
                dropped.insert(format!("{name}()"));
            }
        }
        let dropped = text::some_of(&Vec::from_iter(dropped));
        Some((applied(source, edits), format!("left out {dropped}, which only Windows has")))
    });
}

/// `scanf_s` takes a size after each string. `scanf` ignores that only if it comes last.
pub fn use_standard_names(draft: &mut Draft) {
    static CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"\b(scanf|printf)_s(\s*\(\s*"((?:\\.|[^"\\\n])*)")"#));
    static SIZE_BEFORE_MORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%\d*[sc\[].*%[^*%]"));
    draft.edit(is_c_or_cpp, |_, source| {
        let new = CALL.replace_all(source, |call: &Captures| {
            match &call[1] == "scanf" && SIZE_BEFORE_MORE.is_match(&call[3]) {
                true => call[0].to_owned(),
                false => format!("{}{}", &call[1], &call[2]),
            }
        });
        Some((
            new.into_owned(),
            "read Visual C++'s `scanf_s` and `printf_s` as `scanf` and `printf`".to_owned(),
        ))
    });
}

pub fn give_main_a_status(draft: &mut Draft) {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(void)\s+main\s*\([^;{]*\{"));
    static BARE_RETURN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(return)\s*;"));
    draft.edit(is_c_or_cpp, |_, source| {
        let code = scan::code_only(source);
        let head = MAIN.captures(&code)?;
        let (start, mut depth) = (head.get(0)?.end(), 1);
        let end = start
            + code[start..].bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            })?;
        let mut edits =
            vec![(head.get(1)?.range(), "int".to_owned()), (end..end, "return 0; ".to_owned())];
        for word in BARE_RETURN.captures_iter(&code[start..end]).filter_map(|it| it.get(1)) {
            edits.push((start + word.start()..start + word.end(), "return 0".to_owned()));
        }
        Some((
            applied(source, edits),
            "read `void main` as `int main`, which ends with status 0".to_owned(),
        ))
    });
}

/// An optimising compiler takes the end of a function without a `return` to be out of reach. Declared
/// `void`, the function builds only if nothing uses its value.
pub fn declare_void(draft: &mut Draft) {
    static WARNED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(.+?):(\d+):\d+: warning: (?:no return statement in function|non-void function does not return a value \[)",
        )
    });
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(?:int|long|float|double|char|bool|(?:std::)?string)\s+(?:\w+::)?(\w+)\s*\([^;{}]*(?:\{|;)",
        )
    });
    if !draft.log.contains("-Wreturn-type") {
        return;
    }
    let mut names = BTreeSet::new();
    for warning in WARNED.captures_iter(draft.log) {
        let file =
            draft.recipe.file(&warning[1]).map(|file| scan::code_only(&text::decode(&file.bytes)));
        let (Some(code), Ok(line)) = (file, warning[2].parse()) else { continue };
        let before = String::from_iter(code.split_inclusive('\n').take(line));
        let heads =
            HEAD.captures_iter(&before).filter(|head| head[0].ends_with('{') && &head[1] != "main");
        names.extend(heads.last().map(|head| head[1].to_owned()));
    }
    draft.edit(is_c_or_cpp, |_, source| {
        let code = scan::code_only(source);
        let to_void = |head: Captures| {
            let start = head.get(0)?.start();
            let type_name = start..start + head[0].find(char::is_whitespace)?;
            names.contains(&head[1]).then(|| (type_name, "void".to_owned()))
        };
        let edits = HEAD.captures_iter(&code).filter_map(to_void).collect();
        let names = text::some_of(&Vec::from_iter(names.iter().map(|name| format!("`{name}`"))));
        Some((applied(source, edits), format!("declared {names} `void`, since it has no `return`")))
    });
}

/// An edit that overlaps an earlier one is skipped.
fn applied(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut new, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if let Some(kept) =
            source.get(done..range.start).filter(|_| source.is_char_boundary(range.end))
        {
            new.extend([kept, &replacement]);
            done = range.end;
        }
    }
    new + &source[done..]
}
