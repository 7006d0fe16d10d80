//! The marking pages, in a real browser, for a large class.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::browser::Browser;
use crate::class::{grade, lean_program, write_class};
use crate::measure::{Bench, GO, row, seconds};

/// What still feels instant.
const INSTANT: f64 = 0.2;

pub fn a_thousand_students(bench: &Bench) {
    if bench.command("chromium", &["--version"]).stderr(Stdio::null()).status().is_err() {
        return eprintln!("SKIPPED review: chromium is not installed");
    }
    let class = write_class(bench, 1000, lean_program);
    grade(bench, GO, &class);
    let mut command = bench.casegrade(&["review", &format!("marks-{class}"), "--no-open"]);
    let (mut address, mut browser) = (String::new(), Browser::start(&bench.path("")));
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let start =
        seconds(|| _ = BufReader::new(server.stdout.take().unwrap()).read_line(&mut address));
    println!("| `review` of 1,000 students: until it prints its address | {start:.3} s | | |");

    let report = |work: &str, mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        let slowest = times[times.len() - 1];
        let work = format!("{work} (slowest of {}: {slowest:.3} s)", times.len());
        row(&work, "what feels instant", (times[times.len() / 2], INSTANT));
    };
    let in_new_tabs = |browser: &mut Browser, address: &str| {
        let in_new_tab = |_| {
            browser.new_tab();
            // The browser starts a process for the tab, and a spare one for the next.
            std::thread::sleep(Duration::from_secs(1));
            seconds(|| browser.open(address))
        };
        Vec::from_iter((0..11).map(in_new_tab))
    };
    let first_screens = |browser: &mut Browser| in_new_tabs(browser, address.trim());
    report("a page of one word, for comparison", in_new_tabs(&mut browser, "data:text/html,word"));
    report("the first screen", first_screens(&mut browser));
    // The markers' file grows as the class is marked, so the last students are the slowest.
    let mut times = Vec::new();
    for _ in 0..999 {
        browser.press("1");
        times.push(seconds(|| browser.press("Enter")));
    }
    assert_eq!(browser.text(".progress"), "999 of 1000 finished");
    report("finishing a student and showing the next, over the class", times.clone());
    report("the same, for the last hundred", times.split_off(899));
    report("the first screen, with the class marked", first_screens(&mut browser));
    server.kill().and_then(|()| server.wait()).unwrap();
}
