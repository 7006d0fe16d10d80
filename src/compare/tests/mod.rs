mod boards;
mod learning;
mod messages;
mod numbers;
mod pieces;
mod properties;
mod texts;
mod together;

use std::sync::LazyLock;

use super::*;

/// The assignment's first sample, for the point 3 4.
const MARKED: [&str; 9] = [
    "------*--",
    "b---*wBw-",
    "wbbwBBB*w",
    "--wwB**wb",
    "---wBw-bw",
    "w--ww--w-",
    "bbw---bw-",
    "-bw-bbbw-",
    "--b--bw--",
];

const NUMBERS: &str = "Group size: 6\nLiberties: 5\n";

fn parse_checks(problem: &str) -> Vec<Check> {
    let problem: toml::Table = problem.parse().unwrap();
    let check = |table: &toml::Value| {
        let name = table.get("name").and_then(toml::Value::as_str).unwrap_or("Check").into();
        let kind = table.as_table().unwrap().iter().find_map(|(key, value)| {
            let value = value.clone();
            Some(match key.as_str() {
                "output" => CheckKind::Output(value.try_into().unwrap()),
                "grid" => CheckKind::Grid(value.try_into().unwrap()),
                "number" => CheckKind::Number(value.try_into().unwrap()),
                "choice" => CheckKind::Choice(value.try_into().unwrap()),
                "sequence" => CheckKind::Sequence(value.try_into().unwrap()),
                "message" => CheckKind::Message(value.try_into().unwrap()),
                "contains" => CheckKind::Contains(value.try_into().unwrap()),
                "lacks" => CheckKind::Lacks(value.try_into().unwrap()),
                "regex" => CheckKind::Regex(value.try_into().unwrap()),
                "any-order" => CheckKind::AnyOrder(value.try_into().unwrap()),
                "file" => CheckKind::File(value.try_into().unwrap()),
                "exit" => CheckKind::Exit(value.try_into().unwrap()),
                _ => return None,
            })
        });
        Check { name, kind: kind.unwrap() }
    };
    problem["check"].as_array().unwrap().iter().map(check).collect()
}

fn compiled(checks: &[Check]) -> Result<Comparer, BadCheck> {
    Comparer::new(checks, false, &[])
}

impl Comparer {
    /// The style that one run shows.
    fn usual_output(&self, expected: &Expected, run: &Execution) -> Option<Style> {
        Some(self.style(&[(expected, run)]))
    }
}

/// One check, written as in `problem.toml`.
fn comparer(check: &str) -> Result<Comparer, BadCheck> {
    compiled(&parse_checks(&format!("[[check]]\n{check}")))
}

static GO: LazyLock<Comparer> = LazyLock::new(|| {
    compiled(&parse_checks(include_str!("../../../cases/go/problem.toml"))).unwrap()
});

fn run(stdout: impl AsRef<[u8]>) -> Execution {
    Execution { stdout: stdout.as_ref().into(), ..Execution::default() }
}

fn expect(comparer: &Comparer, stdin: &str, answer: &str) -> Expected {
    let input = Input { stdin: stdin.into(), ..Input::default() };
    comparer
        .expect(&input, &Answer { stdout: Vec::from(answer).into(), ..Answer::default() }, &[])
        .unwrap()
}

/// What one check says of an output.
fn verdict(check: &str, answer: &str, actual: impl AsRef<[u8]>) -> String {
    let comparer = comparer(check).unwrap();
    said(&comparer.judge(&expect(&comparer, "", answer), &run(actual), None)[0])
}

fn said(finding: &Finding) -> String {
    match finding {
        Finding::NotApplicable => "does not apply".into(),
        Finding::Passed => "passed".into(),
        Finding::Failed(mistake) => mistake.summary.clone(),
        Finding::Unclear(mistake) => format!("unclear: {}", mistake.summary),
    }
}

/// The names of the checks that did not pass, with a `?` where the finding is unclear.
fn faults(findings: &[Finding]) -> String {
    let names = findings.iter().filter_map(|finding| match finding {
        Finding::Failed(mistake) => Some(mistake.check.clone()),
        Finding::Unclear(mistake) => Some(format!("{}?", mistake.check)),
        Finding::Passed | Finding::NotApplicable => None,
    });
    names.collect::<Vec<_>>().join(", ")
}

fn spaced(row: &str, gap: &str) -> String {
    row.chars().map(String::from).collect::<Vec<_>>().join(gap)
}

fn plain(rows: &[impl AsRef<str>]) -> String {
    rows.iter().map(|row| spaced(row.as_ref(), "  ") + "\n").collect()
}

fn go_case(point: &str, board: &[impl AsRef<str>], size: usize, liberties: usize) -> Expected {
    let board = plain(board);
    let answer =
        format!("Enter row & col: Board:\n{board}Group size: {size}\nLiberties: {liberties}\n");
    expect(&GO, point, &answer)
}

fn sample_findings(output: impl AsRef<[u8]>) -> Vec<Finding> {
    GO.judge(&go_case("3 4", &MARKED, 6, 5), &run(output), None)
}

fn sample_faults(output: impl AsRef<[u8]>) -> String {
    faults(&sample_findings(output))
}

/// The lines of a list of wordings, with `\n`, `\t`, `\e` and `\s` (a space) spelled out.
fn wordings(list: &str) -> impl Iterator<Item = String> {
    let lines = list.lines().filter(|line| !line.starts_with("//"));
    lines.map(|line| {
        line.replace("\\n", "\n").replace("\\t", "\t").replace("\\e", "\x1b").replace("\\s", " ")
    })
}

fn prompts() -> impl Iterator<Item = String> {
    wordings(include_str!("prompts.txt"))
}

/// Fails with every entry at once, which tells more than the first.
#[track_caller]
fn assert_none(mut misread: Vec<(String, String)>) {
    misread.sort();
    misread.dedup_by(|later, earlier| later.0 == earlier.0);
    let shown: Vec<_> = misread.iter().map(|(what, how)| format!("{what:?}\n    {how}")).collect();
    assert!(shown.is_empty(), "{} misread:\n{}", shown.len(), shown.join("\n"));
}
