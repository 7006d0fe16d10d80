//! Starting a problem, and the help that editors and shells get.

use std::collections::BTreeMap;

use crate::support::{BINARY, Desk, repository};

fn tree(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = desk.path(folder);
    let entries = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.path().is_file()).map(read).collect()
}

#[test]
fn a_blank_problem_verifies_at_once_and_with_every_suggestion_switched_on() {
    let desk = Desk::new();
    desk.run("new cases/sum").exits(0).says("casegrade verify cases/sum");
    desk.run("verify").exits(0).says("reference: graded, 100").says("first-only: graded");
    desk.run("bless --check").exits(0);

    let config = desk.read("cases/sum/problem.toml");
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let lines =
        config.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    desk.write("cases/sum/problem.toml", Vec::from_iter(lines).join("\n"));
    let result = desk.run("test cases/sum cases/sum/submissions/first-only --format json").result();
    assert_eq!(result["parts"][0]["score"], 17.5, "one case of weight 1, out of 4, times 70");
    assert_eq!(result["rules"][0]["name"], "no-globals");
}

#[test]
fn each_bundled_problem_is_copied_without_its_answers_and_verifies() {
    let desk = Desk::new();
    for problem in ["go", "n-in-a-row", "bill"] {
        desk.run(&format!("new {problem} --from {problem}"))
            .exits(0)
            .says("students can have them");
        desk.run(&format!("verify {problem}")).exits(0);
        desk.copy(&format!("cases/{problem}/secret"), &format!("original/{problem}"));
        assert!(
            tree(&desk, &format!("{problem}/secret"))
                == tree(&desk, &format!("original/{problem}"))
        );
        assert!(!desk.path(problem).join("submissions").exists());
    }
}

#[test]
fn the_binary_holds_no_model_answer() {
    let binary = std::fs::read(BINARY).unwrap();
    let holds = |path: &str| {
        let bytes = std::fs::read(repository(&format!("cases/{path}"))).unwrap();
        memchr::memmem::find(&binary, &bytes).is_some()
    };
    assert!(holds("go/starter/main.cpp"));
    for model in ["go/submissions/right/main.cpp", "n-in-a-row/submissions/right/function.cpp"] {
        assert!(!holds(model), "{model}");
    }
}

#[test]
fn a_seed_gives_a_course_its_own_secret_cases() {
    for problem in ["go", "n-in-a-row"] {
        let desk = Desk::new();
        for (folder, seed) in [("ours", 918273), ("again", 918273), ("theirs", 2)] {
            desk.run(&format!("new {folder} --from {problem} --seed {seed}")).exits(0);
        }
        desk.run("bless --check ours").exits(0);
        assert!(tree(&desk, "ours") == tree(&desk, "again"));
        assert!(tree(&desk, "ours/sample") == tree(&desk, "theirs/sample"));
        assert!(tree(&desk, "ours/secret") != tree(&desk, "theirs/secret"));
        assert!(!desk.read("ours/problem.toml").contains("918273"));
    }
}

#[test]
fn nothing_is_overwritten_and_a_refusal_leaves_nothing() {
    let desk = Desk::with(&[("mine/notes.txt", "keep"), ("file", "keep"), ("repo/.git/HEAD", "")]);
    desk.run("new mine").exits(2).says("mine already holds notes.txt");
    desk.run("new file").exits(2).says("not a folder");
    desk.run("new other --from bill --seed 1").exits(2).says("--from go or n-in-a-row");
    desk.run("new other --from chess").exits(2).says("bill, go, n-in-a-row");
    desk.run("new other --seed 1").exits(2).says("--from");
    assert_eq!(
        Vec::from_iter(tree(&desk, "").into_keys()),
        ["file", "mine/notes.txt", "repo/.git/HEAD"]
    );
    desk.run("new repo").exits(0);
}

#[test]
fn editors_are_pointed_at_a_schema_that_knows_the_keys() {
    let desk = Desk::new();
    desk.run("new go --from go").exits(0);
    assert!(desk.read("go/problem.toml").starts_with("#:schema ./problem.schema.json\n"));
    let printed = desk.run("schema").exits(0);
    assert_eq!(printed.stdout, desk.read("go/problem.schema.json"));
    let schema = printed.json();
    assert_eq!(schema["additionalProperties"], false);
    for key in ["format", "reference", "build", "limits", "compare", "part", "check", "rule"] {
        assert!(schema["properties"][key].is_object(), "{key}");
    }
}

#[test]
fn bash_completes_commands() {
    let desk = Desk::new();
    desk.write("completions", desk.run("completions bash").exits(0).stdout);
    let script = "source ./completions; COMP_WORDS=(casegrade gr); COMP_CWORD=1
                  _casegrade casegrade gr casegrade; echo \"${COMPREPLY[@]}\"";
    let mut bash = std::process::Command::new("bash");
    let output = bash.args(["-c", script]).current_dir(desk.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).split_whitespace().any(|word| word == "grade"));
}

#[test]
fn every_command_has_a_man_page_and_examples_in_its_help() {
    let desk = Desk::new();
    desk.run("man").exits(0).says(".TH casegrade 1");
    desk.run("man --out pages").exits(0);
    let pages = tree(&desk, "pages");
    assert!(pages.contains_key("casegrade-grade.1") && pages.contains_key("casegrade-pack.1"));
    let commands =
        pages.keys().filter_map(|page| page.strip_prefix("casegrade-")?.strip_suffix(".1"));
    // A longer name is that of a command's own subcommand.
    for command in commands.filter(|command| !command.contains('-')) {
        desk.run(&format!("{command} --help")).exits(0).says("Example");
    }
}
