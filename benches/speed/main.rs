//! casegrade's speed, as ratios measured side by side. `docs/speed.md` has the method.
//!
//! `cargo bench` runs everything; `cargo bench -- class compare` runs the parts named.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/browser.rs"]
mod browser;
mod class;
mod languages;
mod loops;
mod measure;
mod review;
mod runs;
mod suites;

use measure::Bench;

type Part = fn(&Bench);

fn main() {
    let parts: [(&str, Part); 12] = [
        ("trivial", runs::trivial_cases),
        ("student", runs::students_test),
        ("compare", runs::large_output),
        ("class", class::against_the_compiler),
        ("half-wrong", class::half_wrong),
        ("python", languages::python),
        ("java", languages::java),
        ("looping", class::with_endless_loops),
        ("waiting", loops::on_every_case),
        ("suites", suites::against_the_frameworks),
        ("review", review::a_thousand_students),
        ("scale", class::ten_times_the_size),
    ];
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = named.iter().find(|name| parts.iter().all(|(known, _)| known != name)) {
        eprintln!(
            "there is no part `{unknown}`; there are: {}",
            parts.map(|(name, _)| name).join(", ")
        );
        std::process::exit(2);
    }
    println!("| work | casegrade | against | ratio |\n|---|---|---|---|");
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            part(&Bench::new());
        }
    }
}
