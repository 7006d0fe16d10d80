//! Classes of right submissions for a suite of twenty tests, against each framework's own build and run.

use crate::measure::{Bench, row, seconds, succeed};

const TESTS: usize = 20;
const JARS: &str = "junit-jupiter-api junit-jupiter-engine junit-platform-commons \
    junit-platform-engine junit-platform-launcher junit-platform-console junit-platform-reporting \
    opentest4j apiguardian-api picocli";

/// In the texts, `#` stands for the number of a function, and `FOLDER` for the name of its folder.
struct Suite {
    framework: &'static str,
    students: usize,
    /// Each file's name, its start, what it has for each function, and its end.
    work: &'static [[&'static str; 4]],
    tests: [&'static str; 4],
    /// What builds and runs it without casegrade.
    plain: &'static str,
}

const PYTHON: &[[&str; 4]] = &[["lab.py", "", "def f#(n): return [n] * #\n", "# STUDENT\n"]];
const CPP: &[[&str; 4]] = &[
    ["lab.h", "#pragma once\n#include <string>\n", "std::string f#(char c);\n", "// STUDENT\n"],
    [
        "lab.cpp",
        "#include \"lab.h\"\n",
        "std::string f#(char c) { return std::string(#, c); }\n",
        "",
    ],
];

const SUITES: [Suite; 6] = [
    Suite {
        framework: "unittest",
        students: 300,
        work: PYTHON,
        tests: [
            "test_FOLDER.py",
            "import unittest, lab\nclass T(unittest.TestCase):\n",
            "    def test_#(self): self.assertEqual(len(lab.f#(1)), #)\n",
            "",
        ],
        plain: "$PYTHON -m unittest",
    },
    Suite {
        framework: "pytest",
        students: 100,
        work: PYTHON,
        tests: ["test_FOLDER.py", "import lab\n", "def test_#(): assert len(lab.f#(1)) == #\n", ""],
        plain: "PYTHONPATH=$FRAMEWORK $PYTHON -m pytest -q",
    },
    Suite {
        framework: "junit",
        students: 40,
        work: &[[
            "Lab.java",
            "class Lab {\n",
            "static String f#(String s) { return s.repeat(#); }\n",
            "} // STUDENT\n",
        ]],
        tests: [
            "FOLDERTest.java",
            "import org.junit.jupiter.api.Assertions;\nclass FOLDERTest {\n",
            "@org.junit.jupiter.api.Test void t#() { Assertions.assertEquals(#, Lab.f#(\"a\").length()); }\n",
            "}\n",
        ],
        plain: "javac -cp $JARS *.java && java -cp $JARS:. org.junit.platform.console.ConsoleLauncher --scan-classpath .",
    },
    Suite {
        framework: "catch2",
        students: 20,
        work: CPP,
        tests: [
            "FOLDER.cpp",
            "#include <catch2/catch.hpp>\n#include \"lab.h\"\n",
            "TEST_CASE(\"t#\") { REQUIRE(f#('a').size() == #); }\n",
            "",
        ],
        plain: "echo '#include <catch2/catch.hpp>' | g++ -std=c++17 -DCATCH_CONFIG_MAIN -c -xc++ - -o main.o && g++ -std=c++17 *.cpp main.o && ./a.out",
    },
    Suite {
        framework: "doctest",
        students: 40,
        work: CPP,
        tests: [
            "FOLDER.cpp",
            "#include <doctest/doctest.h>\n#include \"lab.h\"\n",
            "TEST_CASE(\"t#\") { CHECK(f#('a').size() == #); }\n",
            "",
        ],
        plain: "echo '#include <doctest/doctest.h>' | g++ -std=c++17 -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN -c -xc++ - -o main.o && g++ -std=c++17 *.cpp main.o && ./a.out",
    },
    Suite {
        framework: "googletest",
        students: 100,
        work: CPP,
        tests: [
            "FOLDER.cpp",
            "#include <gtest/gtest.h>\n#include \"lab.h\"\n",
            "TEST(T, t#) { EXPECT_EQ(f#('a').size(), #u); }\n",
            "",
        ],
        plain: "g++ -std=c++17 *.cpp -lgtest_main -lgtest -pthread && ./a.out",
    },
];

fn text([_, start, each, end]: [&str; 4], numbers: std::ops::Range<usize>) -> String {
    let functions = String::from_iter(numbers.map(|it| each.replace('#', &it.to_string())));
    format!("{start}{functions}{end}")
}

pub fn against_the_frameworks(bench: &Bench) {
    let checkup = bench
        .casegrade(&["doctor", "--format", "json"])
        .stdout(std::process::Stdio::piped())
        .output();
    let checkup: serde_json::Value = serde_json::from_slice(&checkup.unwrap().stdout).unwrap();
    for Suite { framework, students, work, tests, plain } in SUITES {
        let found =
            checkup["frameworks"].as_array().unwrap().iter().find(|it| it["name"] == framework);
        let Some(place) =
            found.filter(|it| it["available"] == true).and_then(|it| it["detail"].as_str())
        else {
            eprintln!("SKIPPED: {framework} is not installed");
            continue;
        };
        bench.shell("rm -rf cache lab class plain marks");
        bench.write(
            "lab/problem.toml",
            format!("reference = 'solution'\n[tests]\nframework = '{framework}'\n"),
        );
        for (folder, numbers) in [("sample", 0..TESTS / 4), ("secret", TESTS / 4..TESTS)] {
            bench.write(
                &format!("lab/{folder}/{}", tests[0].replace("FOLDER", folder)),
                text(tests, numbers).replace("FOLDER", folder),
            );
        }
        for file in work {
            bench.write(&format!("lab/solution/{}", file[0]), text(*file, 0..TESTS));
            for student in 0..students {
                let own = text(*file, 0..TESTS).replace("STUDENT", &student.to_string());
                bench.write(&format!("class/{student}/{}", file[0]), own);
            }
        }
        let jars =
            Vec::from_iter(JARS.split(' ').map(|it| format!("/usr/share/java/{it}.jar"))).join(":");
        bench.write("plain.sh", format!("cd plain/$1 && {plain}"));
        bench.shell(
            "cp -r class plain && for it in plain/*; do cp lab/sample/* lab/secret/* $it; done",
        );
        // A version manager's stand-in for Python would slow the plain side.
        let line = format!(
            "export JARS={jars} FRAMEWORK='{place}' PYTHON=$(python3 -c 'import sys; print(sys.executable)'); \
             ls plain | xargs -P2 -n1 sh plain.sh 2>/dev/null"
        );
        let theirs = seconds(|| bench.shell(&line));
        let ours =
            seconds(|| succeed(&mut bench.casegrade(&["grade", "lab", "class", "--out", "marks"])));
        bench.shell(&format!("test $(grep -c ',graded,100,' marks/gradebook.csv) = {students}"));
        row(
            &format!("{students} right submissions, {framework}"),
            "its own build and run",
            (ours, theirs),
        );
    }
}
