//! Signs that a program which fails here, and which no repair mends, may work on its author's computer.
//!
//! A running program can write anything, secret input included. So the words for a run are fixed,
//! but for a module's name that stands in the student's own code.

use std::sync::LazyLock;

use regex::Regex;

use super::{complaints, pattern};
use crate::build::Recipe;
use crate::model::{CaseResult, FILE_NOT_RUN, File, NOT_RUN, Verdict};
use crate::{file_kinds, judge, scan, text};

/// A pattern, and the cause, in which `$1` stands for what the pattern caught.
type Sign = (&'static str, &'static str);

const IN_BUILD: &[Sign] = &[
    (
        r"error: '?([^\s:']+)(?:: No such file or directory|' file not found)",
        "it includes `$1`, which is not on this machine and not in the hand-in",
    ),
    (
        r"error: package ([\w.]*\.[\w.]*) does not exist",
        "it imports `$1`, which is not on this machine and not in the hand-in",
    ),
    (
        r"(?m)(?:error|undefined reference).*?[`'‘](_\w*[0-9A-Za-z]|\w+_s|getche?|kbhit|itoa|strupr|strlwr|strrev|stricmp|strcmpi|gets|errno_t|HANDLE|DWORD|Sleep|gotoxy|clrscr)['’]",
        "it uses `$1`, which Windows compilers have and this one has not",
    ),
    (
        r"did you forget to .#include <([\w.]+)>",
        "it does not include <$1>, which some compilers bring in with other headers",
    ),
    (
        r"error: (?:use of undeclared identifier |no member named )?['‘](?:std::)?(sort|reverse|find|count|(?:min|max)_element|accumulate|numeric_limits|pow|sqrt|round|floor|ceil|fabs|str(?:len|cmp|cpy|cat|cspn)|memset|setprecision|setw|INT_MAX|INT_MIN|u?int\d+_t)['’]",
        "it uses `$1` without its header, which some compilers bring in with others",
    ),
    (
        r"has incomplete type|has initializer but incomplete type",
        "it may lack an #include that some compilers bring in with others",
    ),
    (
        r"-std=(?:c|gnu)\+\+2|only available from C\+\+2|C\+\+2\d extension|is not a member of ['‘]std(?:::\w+)?['’]|['‘]std::(?:ranges|views|numbers)['’] has not|no member named ['‘](?:contains|starts_with|ends_with)|unknown type name ['‘](?:bool|constexpr)|['‘]nullptr['’] undeclared|reference to ['‘]\w+['’] is ambiguous|ISO C\+\+1\d does not allow",
        "it may need another version of the language than the one that it is built with",
    ),
    (
        r"preview feature|not supported in -source|symbol: +(?:variable IO|method (?:getFirst|getLast|reversed)\()|class, interface, enum, or record expected\n(?:static )?void main",
        "it needs a newer Java than this machine has",
    ),
    (
        r"(?m)^/\S+: note: previous (?:declaration|definition)|conflicting types for built-in",
        "it gives something a name that this system's library uses too",
    ),
    (
        r"multiple definition of|duplicate class|duplicate symbol",
        "two of its files define the same name; its own project may build only one of them",
    ),
    (
        r"-fpermissive|\[-W(?:narrowing|c\+\+11-narrowing)\]|cannot bind non-const lvalue reference|error: pasting|before ['‘]each['’]",
        "it breaks a rule of the language that some compilers let pass",
    ),
];

const IN_STANDARD_ERROR: &[Sign] = &[
    (
        r"Missing parentheses in call to 'print'|name '(?:raw_input|xrange)' is not defined",
        "it is written in Python 2",
    ),
    (
        r"SyntaxError: f-string|(?m)^ImportError: cannot import name .* \(/usr/|^AttributeError: module '",
        "it may need another version of Python, or another system",
    ),
    (
        r"HeadlessException|no display name|libawt|couldn't connect to display",
        "it opens a window, and there is no screen here",
    ),
    (
        r"Cannot run program|FileNotFoundError: .*'(?:cls|cmd|pause)'",
        "it starts a program that is not on this machine",
    ),
    (
        r"Main method is not static|Main method not found",
        "its `main` needs a newer Java, or an IDE such as BlueJ, to start it",
    ),
    (r"attempted relative import", "it must be started as a package, with `python -m`"),
    (
        r"Inappropriate ioctl|/dev/tty|GetPassWarning|System\.console\(\)|java\.io\.Console",
        "it talks to the terminal itself, and not through its input and output",
    ),
];

const IN_SOURCE: &[Sign] = &[
    (
        r"\b(?:fflush|rewind)\s*\(\s*stdin\s*\)|\bcin\s*\.\s*sync\s*\(",
        "it discards input with `fflush(stdin)` or the like, which works only on some systems",
    ),
    (r#"["']\\r(?:\\n)?["']"#, "it looks for the line ends of Windows"),
    (
        r#"(?s)[;{(]\s*long\s+(?:int\s+)?[a-km-z].*\bscanf(?:_s)?\s*\(\s*"[^"l]*%d"#,
        "it may read a `long` with `%d`, which works on Windows, where a `long` has 32 bits",
    ),
    (r"%\d*I64[du]", "it uses the format `%I64d`, which only Windows has"),
    (r#"["'](?:[A-Za-z]:[/\\]|/Users/|/home/)"#, "it names a path on its author's own computer"),
];

/// First errors of GCC, Clang and `javac` that no compiler would let pass. Those about a function or a
/// type are not among them, since libraries differ.
const PLAIN_ERRORS: &str = "expected (?:['‘][,;)}=]|declaration|initializer)|['‘][;)]['’] expected|\
    missing terminating|unclosed|end of file|without a previous|without 'if'|lvalue required|#error|\
    ['‘][a-z][0-9A-Za-z]*['’] undeclared|undeclared identifier '[a-z]'|too (?:few|many) arguments|not have been initialized|\
    missing return|unreported exception|already defined|static context";
/// What Python and Java throw alike on every system. An error in reading the input is not among them.
const PLAIN_EXCEPTIONS: &str = "(?:Index|ZeroDivision|UnboundLocal|Recursion|Indentation|Tab|StackOverflow)Error|\
    SyntaxError: (?:expected|unterminated|unmatched|'.' was never)|(?:OutOfBounds|Arithmetic)Exception";

/// Few hand in what they never built, so an error is in doubt unless it is known to be plain. That
/// does not go for a problem's own command, which students are told to build with.
pub fn causes_in_build(log: &str, is_own_command: bool) -> Vec<String> {
    static FIRST_ERROR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)(?:\d: (?:fatal )?error: |undefined reference).*"));
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(PLAIN_ERRORS));
    static SIGNS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(IN_BUILD));
    let unknown = || {
        let is_in_doubt = !is_own_command && !PLAIN.is_match(FIRST_ERROR.find(log)?.as_str());
        is_in_doubt.then(|| "another compiler or library may take what this one refuses".to_owned())
    };
    Vec::from_iter(found(&SIGNS, IN_BUILD, log).next().or_else(unknown))
}

/// `log` is the compiler's, and `cases` are those of a program that fails some.
pub fn causes_in_runs(own: &[&File], log: &str, cases: &[CaseResult]) -> Vec<String> {
    static THROWN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^Traceback|^Exception in thread|^[A-Za-z]*Error\b"));
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(PLAIN_EXCEPTIONS));
    static OF_RUNS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(IN_STANDARD_ERROR));
    static OF_SOURCE: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(IN_SOURCE));
    let (mut causes, mut complaints) = (Vec::from_iter(cause_of_no_run(cases)), complaints(cases));
    for file in own {
        // What the student's own module lacks, it lacks on any system.
        complaints =
            complaints.replace(&format!("module '{}' has no", file_kinds::stem(&file.name)), "");
    }
    let complaints = &complaints;
    if !complaints.trim().is_empty() {
        causes.extend(found(&OF_RUNS, IN_STANDARD_ERROR, complaints));
    }
    let is_named = |module: &&str| own.iter().any(|file| scan::mentions(&file.bytes, module));
    let module = judge::missing_module(complaints).filter(is_named);
    causes.extend(module.map(|module| format!("it {}", judge::lacks_module(module))));
    let code = Vec::from_iter(own.iter().map(|file| scan::without_comments(&file.bytes))).concat();
    causes.extend(found(&OF_SOURCE, IN_SOURCE, &String::from_utf8_lossy(&code)));
    let is_cut_short =
        |case: &CaseResult| case.verdict.is_fault() && case.verdict != Verdict::WrongOutput;
    if cases.iter().any(is_cut_short) && log.contains("-Wreturn-type") {
        causes.push(
            "a function can end without its `return`, which an unoptimised build may survive"
                .to_owned(),
        );
    }
    let never_ends =
        cases.iter().all(|case| matches!(case.verdict, Verdict::BadExit | Verdict::Skipped));
    if causes.is_empty() && never_ends && THROWN.is_match(complaints) && !PLAIN.is_match(complaints)
    {
        causes.push(
            "every run ends in an exception, which another system or version may not raise"
                .to_owned(),
        );
    }
    causes
}

/// Where calls or tests never reached the student's code, its marks say little about that code.
fn cause_of_no_run(cases: &[CaseResult]) -> Option<String> {
    let mistakes = || cases.iter().flat_map(|case| &case.failure).flat_map(|it| &it.mistakes);
    let is_not_run =
        |case: &CaseResult| case.symptom.as_ref().is_some_and(|it| it.ends_with(NOT_RUN));
    let is_plain = |summary: &str| {
        ["SyntaxError", "IndentationError", "TabError"].iter().any(|it| summary.contains(it))
    };
    if mistakes().any(|it| is_plain(&it.summary)) {
        None
    } else if mistakes().any(|it| it.sort == FILE_NOT_RUN) {
        Some("a whole file of tests cannot be loaded with it, which may cost tests that it would pass".to_owned())
    } else {
        cases.iter().all(is_not_run).then(|| "nothing in it can be called; its names or signatures may be other than those asked for".to_owned())
    }
}

/// Where a program gets nowhere, another in the hand-in may be the one that its author ran.
pub fn other_programs(recipe: &Recipe) -> Option<String> {
    let (language, main) = (recipe.language?, recipe.file(recipe.main.as_ref()?)?);
    let is_fixed = recipe.is_supplied(main) || recipe.settings.files.contains(&main.name);
    if is_fixed || recipe.settings.harness.serves_all_cases {
        return None;
    }
    let mut others = Vec::from_iter(recipe.files.iter().filter(|file| {
        language.extensions.contains(&file.extension())
            && *file != main
            && !recipe.is_supplied(file)
            && !file.name.to_lowercase().contains("test")
            && !file.name.ends_with("__init__.py")
    }));
    match language.build {
        Some(_) => others = scan::with_main(&others, language),
        None => others.retain(|file| !scan::mentions(&main.bytes, file_kinds::stem(&file.name))),
    }
    let names = text::some_of(&Vec::from_iter(others.iter().map(|file| &file.name)));
    (!others.is_empty()).then(|| {
        text::printable(format!("{} was taken for the program, and it could be {names}", main.name))
    })
}

fn compiled(signs: &[Sign]) -> Vec<Regex> {
    signs.iter().map(|(sign, _)| pattern(sign)).collect()
}

fn found<'a>(
    patterns: &'a [Regex],
    signs: &'a [Sign],
    text: &'a str,
) -> impl Iterator<Item = String> + 'a {
    patterns.iter().zip(signs).filter_map(move |(pattern, (_, words))| {
        let mut cause = String::new();
        pattern.captures(text)?.expand(words, &mut cause);
        Some(text::printable(cause))
    })
}
