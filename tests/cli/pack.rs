//! Packs for students, GitHub and Gradescope, unpacked and used as they would be.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Desk, Ran, installed};

const DOUBLER: &str = "read n; echo $((n * 2))";
/// Every part that students may not see holds the word HIDDEN, or the number 987.
const PROBLEM: [(&str, &str); 11] = [
    (
        "double/problem.toml",
        r#"format = 1
        reference = "solution.sh" # HIDDEN trick
        [[part]]
        name = "all"
        points = 10
        cases = ["sample", "secret/HIDDEN"]
        [[cases]]
        match = "secret/HIDDEN"
        args = ["HIDDEN"]
        "#,
    ),
    ("double/solution.sh", "# HIDDEN\nread n; echo $((n + n))"),
    ("double/notes.md", "HIDDEN"),
    ("double/statement.md", "Double it."),
    ("double/starter/main.sh", "read n"),
    ("double/submissions/right.sh", "# HIDDEN"),
    ("double/sample/1.in", "2\n"),
    ("double/sample/1.ans", "4\n"),
    ("double/secret/HIDDEN.in", "987\n"),
    ("double/secret/HIDDEN.ans", "1974\n"),
    ("double/secret/HIDDEN.files/data", "HIDDEN"),
];

#[test]
fn a_kit_holds_what_is_public_and_nothing_else() {
    let desk = Desk::with(&PROBLEM);
    desk.run("pack double --for students --out kit.zip").exits(0).says("1 of the 2 cases");
    let names = desk.unzip("kit.zip", "kit");
    assert_eq!(
        names.join(" "),
        "main.sh statement.md TESTING.md cases/double/problem.toml \
         cases/double/sample/1.ans cases/double/sample/1.in"
    );
    assert!(names.iter().all(|name| !desk.read(&format!("kit/{name}")).contains("HIDDEN")));
    assert!(desk.read("kit/TESTING.md").contains("casegrade test main.sh\n"));
    desk.run_in("kit", "test main.sh").exits(1);
    desk.write("kit/main.sh", DOUBLER);
    desk.run_in("kit", "test main.sh").exits(0).says("score 10 / 10");
}

#[test]
fn the_kits_of_the_bundled_problems_work_as_unpacked() {
    for (problem, file) in [("go", "main.cpp"), ("n-in-a-row", "function.cpp")] {
        let desk = Desk::new();
        desk.copy(&format!("cases/{problem}"), problem);
        desk.run(&format!("pack {problem} --for students --out kit.zip")).exits(0);
        let names = desk.unzip("kit.zip", "kit");
        assert!(names.iter().any(|name| name == file));
        assert!(!names.iter().any(|name| name.contains("secret") || name.contains("submissions")));
        desk.copy(&format!("cases/{problem}/submissions/right/{file}"), &format!("kit/{file}"));
        desk.run_in("kit", &format!("test {file}")).exits(0).says("score 100 / 100");
    }
}

#[test]
fn a_plain_folder_and_a_kattis_package_make_kits_too() {
    let desk = Desk::with(&[
        ("plain/1.in", "2\n"),
        ("plain/1.out", "4\n"),
        ("plain/secret/2.in", "987\n"),
        ("plain/secret/2.out", "1974\n"),
        ("kattis/problem.yaml", "name: Double\n"),
        ("kattis/problem_statement/problem.en.md", "Double it."),
        ("kattis/problem_statement/solution.en.md", "Add it to itself."),
        ("kattis/data/sample/1.in", "2\n"),
        ("kattis/data/sample/1.ans", "4\n"),
        ("kattis/data/secret/2.in", "987\n"),
        ("kattis/data/secret/2.ans", "1974\n"),
        ("kattis/submissions/accepted/solution.sh", DOUBLER),
    ]);
    for problem in ["plain", "kattis"] {
        desk.run(&format!("pack {problem} --for students --out kit.zip")).exits(0);
        let kit = format!("{problem}-kit");
        let names = desk.unzip("kit.zip", &kit).join(" ");
        assert!(!names.contains("secret") && !names.contains("solution"), "{names}");
        desk.write(&format!("{kit}/mine.sh"), DOUBLER);
        desk.run_in(&kit, "test mine.sh").exits(0).says("1 of 1 case passed");
    }
}

#[test]
fn a_kit_that_would_leak_the_solution_or_have_no_sample_is_refused() {
    let desk = Desk::with(&PROBLEM);
    std::os::unix::fs::symlink("../solution.sh", desk.path("double/starter/help.sh")).unwrap();
    let pack = || desk.run("pack double --for students --out kit.zip").exits(2);
    pack().says("would give away the solution double/solution.sh, as help.sh");
    fs::remove_dir_all(desk.path("double/sample")).unwrap();
    desk.write("double/problem.toml", "format = 1");
    pack().says("no case that students may see");
    assert!(!desk.path("kit.zip").exists());
}

#[test]
fn a_pack_replaces_an_earlier_pack_but_no_other_file() {
    let desk = Desk::with(&PROBLEM);
    let packed = || {
        desk.run("pack double --for students --out kit.zip").exits(0);
        fs::read(desk.path("kit.zip")).unwrap()
    };
    assert_eq!(packed(), packed());
    desk.run("pack double --for github --out double/notes.md").exits(2).says("not made by `pack`");
    assert_eq!(desk.read("double/notes.md"), "HIDDEN");
}

#[test]
fn the_last_step_of_the_workflow_tests_a_students_repository() {
    let desk = Desk::with(&PROBLEM);
    desk.run("pack double --for students --out kit.zip").exits(0);
    desk.unzip("kit.zip", "repo");
    desk.write("repo/main.sh", DOUBLER).write("runner/casegrade/bin/.keep", "");
    std::os::unix::fs::symlink(BINARY, desk.path("runner/casegrade/bin/casegrade")).unwrap();
    desk.run("pack double --for github --out test.yml").exits(0).says("CASEGRADE_SOURCE");
    desk.run("pack double --for github --out test.yml --install-from 'a: \"b'").exits(0);

    let workflow: Value = serde_norway::from_str(&desk.read("test.yml")).unwrap();
    assert_eq!(workflow["env"], json!({"PROBLEM": "double", "CASEGRADE_SOURCE": "a: \"b"}));
    let step = &workflow["jobs"]["test"]["steps"].as_array().unwrap().last().unwrap()["run"];
    let mut bash = Command::new("bash");
    bash.args(["-ec", step.as_str().unwrap()]).current_dir(desk.path("repo"));
    bash.env("PROBLEM", "double")
        .env("CASEGRADE_CACHE_DIR", desk.cache())
        .env_remove("GITHUB_ACTIONS");
    bash.env("HOME", desk.path("runner")).env("RUNNER_TEMP", desk.path("runner"));
    Ran::of(&mut bash).exits(0).says("score 10 / 10");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod gradescope {
    use super::*;

    /// Compiles a stand-in that starts the casegrade under test, which need not be static itself.
    fn stand_in(desk: &Desk, flag: &str) {
        let source = format!(
            "#include <unistd.h>\nint main(int n, char **v) {{ return execv({BINARY:?}, v); }}"
        );
        desk.write("stand-in.c", source);
        let mut gcc = Command::new("gcc");
        Ran::of(gcc.args([flag, "stand-in.c", "-o", "stand-in"]).current_dir(desk.path("")))
            .exits(0);
    }

    /// Lays a pack out as Gradescope does.
    fn autograder(flags: &str) -> Desk {
        let desk = Desk::with(&PROBLEM);
        stand_in(&desk, "-static");
        desk.run(&format!("pack double --for gradescope --out up.zip --binary stand-in {flags}"))
            .exits(0);
        let names = desk.unzip("up.zip", "autograder/source");
        assert_eq!(names[..3], ["setup.sh", "run_autograder", "casegrade"]);
        let script = |folder| desk.path(folder).join("run_autograder");
        std::os::unix::fs::symlink(script("autograder/source"), script("autograder")).unwrap();
        desk
    }

    fn results(desk: &Desk, program: &str) -> Value {
        desk.write("autograder/submission/main.sh", program);
        let mut bash = Command::new("bash");
        bash.arg(desk.path("autograder/run_autograder")).env_remove("GITHUB_ACTIONS");
        Ran::of(bash.env("AUTOGRADER_ROOT", desk.path("autograder"))).exits(0);
        serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap()
    }

    #[test]
    fn run_autograder_marks_a_submission_and_keeps_secret_cases_secret() {
        let desk = autograder("--show-secret after_due_date");
        assert_eq!(results(&desk, DOUBLER)["score"], 10);
        let echoing = results(&desk, "read n; echo $n >&2; echo 4");
        assert_eq!(echoing["score"], 5);
        let tests = echoing["tests"].as_array().unwrap().iter();
        assert_eq!(
            Value::from_iter(tests.map(|test| json!([test["status"], test["visibility"]]))),
            json!([
                ["failed", "after_due_date"],
                ["passed", "visible"],
                ["failed", "after_due_date"]
            ])
        );
        assert!(!echoing.to_string().contains("987") && !echoing.to_string().contains("1974"));
        if installed("shellcheck") {
            let mut shellcheck = Command::new("shellcheck");
            shellcheck.args(["setup.sh", "run_autograder"]);
            Ran::of(shellcheck.current_dir(desk.path("autograder/source"))).exits(0);
        }
    }

    #[test]
    fn there_are_results_even_when_grading_fails_and_they_are_no_mark() {
        let desk = autograder("");
        for (file, damage) in
            [("cases/double/problem.toml", "format = 99"), ("casegrade", "exit 139")]
        {
            desk.write(&format!("autograder/source/{file}"), damage);
            let results = results(&desk, DOUBLER);
            assert_eq!(
                (results.get("score"), &results["tests"][0]["name"]),
                (None, &json!("Not graded"))
            );
        }
    }

    #[test]
    fn the_running_binary_is_packed_with_its_libraries() {
        let desk = Desk::with(&PROBLEM);
        desk.run("pack double --for gradescope --out up.zip").exits(0);
        let names = desk.unzip("up.zip", "autograder/source");
        assert!(names.iter().any(|name| name.starts_with("lib/libc.")), "{names:?}");
        std::fs::copy(
            desk.path("autograder/source/run_autograder"),
            desk.path("autograder/run_autograder"),
        )
        .unwrap();
        assert_eq!(results(&desk, DOUBLER)["score"], 10);
    }

    #[test]
    fn a_binary_that_may_not_run_there_is_refused() {
        let desk = Desk::with(&PROBLEM);
        stand_in(&desk, "-pie");
        let pack = |binary| {
            desk.run(&format!("pack double --for gradescope --out up.zip --binary {binary}"))
        };
        pack("stand-in").exits(2).says("stand-in is not statically linked").says("+crt-static");
        pack("stand-in.c").exits(2).says("stand-in.c is not a Linux executable");
        assert!(!desk.path("up.zip").exists());
    }
}
