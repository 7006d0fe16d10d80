//! Programs that loop or sleep on every Go case.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::measure::{Bench, GO, row};

/// Each stands after the input is read. The alarm ends it, should casegrade not.
const WAITS: [(&str, &str); 4] = [
    ("a loop that misses its `i++`", "for (int i = 0, stones = 0; i < SIZE;) stones += i;"),
    ("a loop that reads the clock", "while (std::clock() < 20 * CLOCKS_PER_SEC) {}"),
    ("one long sleep", "sleep(20);"),
    ("many short sleeps", "for (int i = 0; i < 20; i++) sleep(1);"),
];

pub fn on_every_case(bench: &Bench) {
    let model = std::fs::read_to_string(format!("{GO}/submissions/right/main.cpp")).unwrap();
    let reading = "std::cin >> row >> col;";
    assert!(model.contains(reading), "the model answer has changed");
    let write = |code: &str| {
        let body = model.replace(reading, &format!("{reading} alarm(30); {code}"));
        bench.write("class/ann/main.cpp", format!("#include <ctime>\n#include <unistd.h>\n{body}"));
    };
    for (what, code) in WAITS {
        write(code);
        let start = Instant::now();
        let mut test = bench.casegrade(&["test", GO, "class/ann/main.cpp"]);
        let mut child = test.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let failures = lines.filter(|line| line.as_ref().unwrap().contains("FAIL"));
        let first = Vec::from_iter(failures.map(|_| start.elapsed().as_secs_f64()))[0];
        assert_eq!(child.wait().unwrap().code(), Some(1));
        let end = start.elapsed().as_secs_f64();
        println!("| `test` of {what} | first failure {first:.1} s, end {end:.1} s | | |");
    }
    for (what, code) in &WAITS[..2] {
        write(code);
        let times = (cpu_of_grade(bench, ""), cpu_of_grade(bench, "--no-shortcuts"));
        row(&format!("CPU time for `grade` of {what}"), "`--no-shortcuts`", times);
    }
}

fn cpu_of_grade(bench: &Bench, flag: &str) -> f64 {
    let line = format!(
        "TIMEFORMAT='%U %S'; {{ time \"$0\" grade '{GO}' class --out marks --no-cache -j2 {flag}; }} 2> cpu"
    );
    crate::measure::succeed(
        &mut bench.command("bash", &["-c", &line, env!("CARGO_BIN_EXE_casegrade")]),
    );
    let said = std::fs::read_to_string(bench.path("cpu")).unwrap();
    said.lines().last().unwrap().split(' ').map(|time| time.parse::<f64>().unwrap()).sum()
}
