//! The packages and jars that a problem declares. The tests make their own, so they need no network.

use std::process::Command;

use crate::support::{Desk, Ran, adding, installed, skipped};

const USES_PACKAGE: &str = "import sums\nprint(sums.add(*map(int, input().split())))\n";
const ACTIVATE: &str = ". venv/bin/activate";

fn declare(desk: &Desk, keys: &str) {
    desk.write("add/problem.toml", format!("[build]\n{keys}\n"));
}

/// The problem `add` with a package that is not installed yet, and an empty virtual environment.
fn with_venv() -> Option<Desk> {
    let desk = adding();
    declare(&desk, "packages = ['Course-Maths >= 1.9']");
    desk.write("class/ada/main.py", USES_PACKAGE);
    let venv = Command::new("python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(desk.path("venv"))
        .status();
    if !venv.is_ok_and(|status| status.success()) {
        skipped("Python's venv");
        return None;
    }
    Some(desk)
}

/// As pip would. The module is not named like its package.
fn install(desk: &Desk, version: &str, module: &str) {
    let python = std::fs::read_dir(desk.path("venv/lib")).unwrap().next().unwrap().unwrap();
    let site = format!("venv/lib/{}/site-packages", python.file_name().display());
    let metadata = format!("Metadata-Version: 2.1\nName: Course-Maths\nVersion: {version}\n");
    desk.write(&format!("{site}/sums.py"), module)
        .write(&format!("{site}/course_maths-1.dist-info/METADATA"), metadata)
        .write(&format!("{site}/course_maths-1.dist-info/RECORD"), "sums.py,,\n");
}

#[test]
fn nobody_is_marked_until_the_package_is_there_in_its_version_and_loads() {
    let Some(desk) = with_venv() else { return };
    let command = "venv/bin/python3 -I -m pip install \"Course-Maths>=1.9\"";
    let is_refused = |why: &str| {
        desk.run_after(ACTIVATE, "grade add class --out marks");
        let result = desk.result("marks", "ada");
        assert!(result["status"] == "incomplete" && result["score"].is_null(), "{result}");
        desk.run_after(ACTIVATE, "test add class/ada").exits(2).says(why).says(command);
        desk.run_after(ACTIVATE, "verify add").exits(2).says(why).says(command);
        desk.run_after(ACTIVATE, "doctor add").exits(0).says("missing Course-Maths").says(command);
    };
    is_refused("is not installed");
    install(&desk, "1.8", "from operator import add\n");
    is_refused("is installed in version 1.8");
    install(&desk, "1.10", "import its_own_dependency\n");
    is_refused("cannot be imported");

    install(&desk, "1.10", "from operator import add\n");
    desk.run_after(ACTIVATE, "verify add").exits(0);
    let found = &desk.run_after(ACTIVATE, "doctor add --format json").json()["libraries"][0];
    assert!(found["available"] == true && found["detail"] == "1.10", "{found}");
    desk.run_after(ACTIVATE, "test add class/ada").exits(0);
    // The cache must not remember the runs with the old version.
    install(&desk, "2.0", "from operator import mul as add\n");
    desk.run_after(ACTIVATE, "test add class/ada").exits(1);
}

#[test]
fn every_pack_carries_the_packages() {
    let Some(desk) = with_venv() else { return };
    let command = "pip install \"Course-Maths>=1.9\"\n";
    desk.run("pack add --for students --out kit.zip").exits(0);
    desk.unzip("kit.zip", "kit");
    assert!(desk.read("kit/TESTING.md").contains(command));
    desk.write("kit/main.py", USES_PACKAGE);
    let in_kit = format!("{ACTIVATE}; cd kit");
    desk.run_after(&in_kit, "test main.py").exits(2).says("pip install");
    desk.run_after(&in_kit, "doctor").says("missing Course-Maths");

    desk.run("pack add --for github --out student.yml").exits(0);
    assert!(desk.read("student.yml").contains(command));
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        desk.run("pack add --for gradescope --out grader.zip").exits(0);
        desk.unzip("grader.zip", "grader");
        assert!(desk.read("grader/setup.sh").contains(command));
    }
}

#[test]
fn only_plain_names_are_taken() {
    let desk = adding();
    for (key, value, message) in [
        ("packages", "numpy; echo hi", "a package is its name for pip"),
        ("packages", "numpy>=$(date)", "a package is its name for pip"),
        ("packages", "--pre", "a package is its name for pip"),
        ("packages", "sklearn", "the package is `scikit-learn`"),
        ("jars", "../secret/x.jar", "a jar is a file in lib/"),
        ("jars", "a:b:`date`", "a jar is a file in lib/"),
    ] {
        declare(&desk, &format!("{key} = ['{value}']"));
        desk.run("verify add").exits(2).says(message).says("problem.toml:2");
    }
}

const USES_JAR: &str = "import course.Sums;
public class Main {
    static int add(int a, int b) { return Sums.add(a, b); }
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(add(in.nextInt(), in.nextInt()));
    }
}";

/// Makes `add/lib/sums-1.0.jar`, whose `add` gives the value of `expression`.
fn make_jar(desk: &Desk, expression: &str) {
    let method = format!("public static int add(int a, int b) {{ return {expression}; }}");
    desk.write("jar/Sums.java", format!("package course; public class Sums {{ {method} }}"));
    Ran::of(Command::new("javac").args(["-d", ".", "Sums.java"]).current_dir(desk.path("jar")))
        .exits(0);
    let class = std::fs::read(desk.path("jar/course/Sums.class")).unwrap();
    desk.write("add/lib/sums-1.0.jar", crate::support::zip(&[("course/Sums.class", class)]));
}

#[test]
fn a_jar_reaches_programs_and_calls_and_nobody_is_marked_without_it() {
    if !installed("javac") {
        return;
    }
    let (desk, jars) = (adding(), "jars = ['edu.course:sums:1.0']");
    declare(&desk, jars);
    desk.write("add/sample/2.call", "add(2, 3)").write("add/sample/2.ans", "5\n");
    desk.write("work/Main.java", USES_JAR);
    let command = "mvn dependency:copy -Dartifact=edu.course:sums:1.0 -DoutputDirectory=";
    desk.run("test add work").exits(2).says(command);
    desk.run("verify add").exits(2).says(command);
    desk.run("doctor add").says("missing edu.course:sums:1.0").says(command);
    desk.run("pack add --for students --out kit.zip").exits(2).says(command);
    desk.write("add/lib/sums-1.0.jar", "<html>Not found</html>");
    desk.run("test add work").exits(2).says("is not a jar");

    make_jar(&desk, "a + b");
    desk.run("test add work").exits(0);
    desk.run("pack add --for students --out kit.zip").exits(0);
    desk.unzip("kit.zip", "kit");
    assert!(desk.read("kit/TESTING.md").contains("`lib/sums-1.0.jar`"));
    desk.write("kit/Main.java", USES_JAR).run_in("kit", "test cases .").exits(0);
    declare(&desk, &format!("{jars}\ncommand = 'javac Main.java'\nrun = 'java Main'"));
    desk.run("test add work").exits(0);
    make_jar(&desk, "a * b");
    assert_eq!(desk.run("test add work --format json").verdicts(), ["wrong-output"; 3]);
}

#[test]
fn a_jar_reaches_a_suite() {
    if !std::path::Path::new("/usr/share/java/junit4.jar").exists() || !installed("javac") {
        return skipped("JUnit 4");
    }
    let test = "public class MainTest { @org.junit.Test public void adds() {
        org.junit.Assert.assertEquals(course.Sums.add(2, 3), Main.add(2, 3)); } }";
    let config =
        "reference = 'Main.java'\n[build]\njars = ['sums-1.0.jar']\n[tests]\nframework = 'junit'";
    let desk = Desk::with(&[
        ("add/problem.toml", config),
        ("add/Main.java", USES_JAR),
        ("add/sample/MainTest.java", test),
        ("work/Main.java", USES_JAR),
    ]);
    make_jar(&desk, "a + b");
    desk.run("test add work").exits(0).says("1 of 1 case passed");
}
