//! Whole classes of Go programs, generated from the model answer.

use std::fs;
use std::time::Duration;

use crate::measure::{Bench, GO, row, seconds, succeed};

/// Headers that a program may include beyond those it needs, each with its chance in percent.
const HEADERS: [(&str, u8); 6] = [
    ("string", 70),
    ("vector", 40),
    ("iomanip", 15),
    ("sstream", 10),
    ("algorithm", 10),
    ("cstdlib", 10),
];

/// What the model answer has, and what stands in its place.
type Slip = (&'static str, &'static str);
const NO_SLIP: Slip = ("main", "main");
const LAST_COLUMN: Slip = ("col < SIZE;\n}", "col < SIZE - 1;\n}");
const ONE_TOO_MANY: Slip = ("<< liberties", "<< liberties + 1");
const NEVER_MARKS: Slip = ("board[row][col] = static_cast<char>(std::toupper(colour));", "");
const UNSET: Slip = ("const int liberties =", "int liberties; liberties +=");

/// Every program differs; one in five has a bug, and one in thirty does not compile.
fn program(number: u64) -> String {
    let slip = match number % 30 {
        1 | 11 | 21 => LAST_COLUMN,
        6 | 16 | 26 => ONE_TOO_MANY,
        9 => ("int row, col;", "int row, col"),
        _ => NO_SLIP,
    };
    with_slip(number, slip)
}

/// Every other program is wrong: nearly right, mostly wrong, crashing, or with a variable unset.
fn half_wrong_program(number: u64) -> String {
    let slips = [LAST_COLUMN, ONE_TOO_MANY, NEVER_MARKS, UNSET];
    with_slip(
        number,
        if number.is_multiple_of(2) { NO_SLIP } else { slips[number as usize / 2 % 4] },
    )
}

fn with_slip(number: u64, (right, wrong): Slip) -> String {
    let mut random = fastrand::Rng::with_seed(number);
    let model = fs::read_to_string(format!("{GO}/submissions/right/main.cpp")).unwrap();
    let mut headers = vec!["iostream", "fstream", "cctype"];
    headers.extend(
        HEADERS.iter().filter(|(_, chance)| random.u8(..100) < *chance).map(|(name, _)| *name),
    );
    random.shuffle(&mut headers);
    let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    let body: String = model
        .lines()
        .filter(|line| !line.starts_with("#include"))
        .flat_map(|line| [line, "\n"])
        .collect();
    let body = body.replace("onBoard", &format!("inside{number}"));
    assert!(body.contains(right), "the model answer has changed");
    includes + &body.replace(right, wrong)
}

/// The same program without the C++ library, so that thousands compile in minutes.
pub fn lean_program(number: u64) -> String {
    let streams = r#"#include <cctype>
#include <cstdio>
namespace std {
struct ifstream { FILE *from; ifstream(const char *name) : from(fopen(name, "r")) {}
  void operator>>(char &cell) { fscanf(from, " %c", &cell); } };
const struct In { const In &operator>>(int &number) const { scanf("%d", &number); return *this; } } cin;
const struct Out { const Out &operator<<(int number) const { printf("%d", number); return *this; }
  const Out &operator<<(char cell) const { putchar(cell); return *this; }
  const Out &operator<<(const char *text) const { fputs(text, stdout); return *this; } } cout;
}
"#;
    let full = program(number);
    full.lines()
        .filter(|line| !line.starts_with("#include"))
        .fold(streams.to_owned(), |all, line| all + line + "\n")
}

pub fn write_class(bench: &Bench, size: u64, program: impl Fn(u64) -> String) -> String {
    let class = format!("class-{size}");
    for number in 0..size {
        bench.write(&format!("{class}/{number}/main.cpp"), program(number));
        bench.write(&format!("{class}/{number}/work-history.txt"), "Monday: wrote it.\n");
    }
    class
}

pub fn grade(bench: &Bench, problem: &str, class: &str) -> f64 {
    seconds(|| {
        succeed(&mut bench.casegrade(&[
            "grade",
            problem,
            class,
            "--out",
            &format!("marks-{class}"),
        ]))
    })
}

fn compile(bench: &Bench, class: &str) -> f64 {
    let line = format!(
        "ls {class} | xargs -P2 -I@ g++ -g -std=c++17 {class}/@/main.cpp -o built/@ 2>/dev/null; true"
    );
    seconds(|| bench.shell(&line))
}

pub fn half_wrong(bench: &Bench) {
    let class = write_class(bench, 120, half_wrong_program);
    bench.shell("mkdir built");
    let (compiling, ours) = (compile(bench, &class), grade(bench, GO, &class));
    bench.shell(&format!("test $(grep -c ',graded,100,' marks-{class}/gradebook.csv) = 60"));
    row("120 C++ submissions, half of them wrong", "`xargs -P2 g++`", (ours, compiling));
}

pub fn against_the_compiler(bench: &Bench) {
    for size in [60, 300] {
        let class = write_class(bench, size, program);
        bench.shell(&format!("rm -rf cache go built && mkdir built && cp -r '{GO}' go"));
        let (compiling, first) = (compile(bench, &class), grade(bench, "go", &class));
        row(&format!("{size} C++ submissions, empty cache"), "`xargs -P2 g++`", (first, compiling));
        let again = |work: &str| {
            row(
                &format!("{size} again, {work}"),
                "the first run",
                (grade(bench, "go", &class), first),
            )
        };
        again("unchanged");
        bench.shell(
            "sed -i 's/points = 80/points = 70/; s/points = 20/points = 30/' go/problem.toml",
        );
        again("after a rubric change");
        bench.write(&format!("{class}/0/main.cpp"), program(30_000));
        again("after one changed hand-in");
        bench.shell("echo ' ' >> go/sample/2.in");
        again("after one changed case");
    }
}

pub fn with_endless_loops(bench: &Bench) {
    // Long enough to pass any limit here, and still bounded.
    let endless = |number| {
        format!(
            "#include <ctime>\nint main() {{ while (clock() < 20 * CLOCKS_PER_SEC + {number}) {{}} }}\n"
        )
    };
    let class =
        write_class(
            bench,
            20,
            |number| if number % 10 == 0 { endless(number) } else { program(number) },
        );
    bench.shell(&format!(
        "cp -r '{GO}' go && printf '\\n[limits]\\ncpu = \"250ms\"\\n' >> go/problem.toml"
    ));
    let patient = grade(bench, "go", &class);
    bench.shell("rm -r cache && echo 'stop-after-timeouts = 3' >> go/problem.toml");
    row(
        "20 submissions of which 2 loop, `stop-after-timeouts = 3`",
        "without it",
        (grade(bench, "go", &class), patient),
    );
}

pub fn ten_times_the_size(bench: &Bench) {
    let [(small, _), (large, peak)] = [300, 3000].map(|size| {
        let class = write_class(bench, size, lean_program);
        bench.shell("rm -rf cache");
        let mut peak = 0;
        let time = seconds(|| peak = peak_memory(bench, &class));
        (time, peak)
    });
    row(
        &format!("3,000 submissions (own memory {} MiB at most)", peak / 1024),
        "300 submissions",
        (large, small),
    );
}

/// Grades a class, and gives the most that casegrade's main process had resident, in KiB.
fn peak_memory(bench: &Bench, class: &str) -> u64 {
    let mut child =
        bench.casegrade(&["grade", GO, class, "--out", &format!("marks-{class}")]).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak =
            line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(child.wait().unwrap().success());
    peak
}
