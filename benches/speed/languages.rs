//! Classes in Python and Java, against a script that runs each case with the system's own tools.

use crate::measure::{Bench, row, side_by_side, succeed};

const CASES: usize = 20;

/// One exercise: the largest of some numbers, and their mean. `LARGEST` stands for how a student
/// finds the first, `IMPORTS` for what they import, and `STUDENT` for their number.
struct Class {
    work: &'static str,
    students: usize,
    file: &'static str,
    source: &'static str,
    imports: &'static [&'static str],
    /// The right way, and the one that one student in five takes.
    largest: [&'static str; 2],
    has_calls: bool,
    /// What the script does for a student before the cases, and for the case `$it`.
    plain: [&'static str; 2],
}

const PYTHON_IMPORTS: &[&str] = &["", "import sys", "", "import math", "", "import sys, math"];
const RUN_PYTHON: [&str; 2] = ["true", "python3 main.py < $it.in"];
const PYTHON: [Class; 3] = [
    Class {
        work: "Python programs",
        students: 100,
        file: "main.py",
        source: "# STUDENT\nIMPORTS\n\ndef main():\n    input()\n    \
            xs = [int(word) for word in input().split()]\n    \
            print('Largest:', LARGEST)\n    print(f'Mean: {sum(xs) / len(xs):.2f}')\n\n\
            if __name__ == '__main__':\n    main()\n",
        imports: PYTHON_IMPORTS,
        largest: ["max(xs)", "max(xs[1:])"],
        has_calls: false,
        plain: RUN_PYTHON,
    },
    Class {
        work: "Python functions, as calls",
        students: 100,
        file: "main.py",
        source: "# STUDENT\nIMPORTS\n\ndef largest(xs):\n    return LARGEST\n",
        imports: PYTHON_IMPORTS,
        largest: ["max(xs)", "max(xs[1:])"],
        has_calls: true,
        plain: [
            "true",
            "read -r call < $it.call; python3 -c \"from main import *; print(repr($call))\"",
        ],
    },
    Class {
        work: "Python programs with numpy",
        students: 20,
        file: "main.py",
        source: "# STUDENT\nIMPORTS\nimport numpy as np\n\ninput()\n\
            xs = np.array(input().split(), dtype=int)\n\
            print('Largest:', LARGEST)\nprint(f'Mean: {xs.mean():.2f}')\n",
        imports: PYTHON_IMPORTS,
        largest: ["xs.max()", "xs[1:].max()"],
        has_calls: false,
        plain: RUN_PYTHON,
    },
];

const JAVA: Class = Class {
    work: "Java programs",
    students: 30,
    file: "Main.java",
    source: "// STUDENT\nIMPORTS\npublic class Main {\n  public static void main(String[] args) {\n    \
        Scanner in = new Scanner(System.in);\n    int[] xs = new int[in.nextInt()];\n    \
        double sum = 0;\n    for (int i = 0; i < xs.length; i++) sum += xs[i] = in.nextInt();\n    \
        int largest = xs[xs.length - 1];\n    \
        for (int i = LARGEST; i < xs.length; i++) largest = Math.max(largest, xs[i]);\n    \
        System.out.println(\"Largest: \" + largest);\n    \
        System.out.printf(\"Mean: %.2f%n\", sum / xs.length);\n  }\n}\n",
    imports: &["import java.util.Scanner;", "import java.util.*;"],
    largest: ["0", "1"],
    has_calls: false,
    plain: ["javac Main.java", "java Main < $it.in"],
};

pub fn python(bench: &Bench) {
    PYTHON.iter().for_each(|class| measure(bench, class, 3));
}

pub fn java(bench: &Bench) {
    measure(bench, &JAVA, 1);
}

fn write_cases(bench: &Bench, has_calls: bool) {
    for case in 0..CASES {
        let mut random = fastrand::Rng::with_seed(case as u64);
        let numbers = Vec::from_iter((0..5).map(|_| random.u32(..1000)));
        let (largest, sum) = (numbers.iter().max().unwrap(), numbers.iter().sum::<u32>());
        let write = |ending: &str, text: String| bench.write(&format!("lab/{case}.{ending}"), text);
        if has_calls {
            write("call", format!("largest({numbers:?})\n"));
            write("ans", format!("{largest}\n"));
        } else {
            write(
                "in",
                format!("5\n{}\n", Vec::from_iter(numbers.iter().map(u32::to_string)).join(" ")),
            );
            write("ans", format!("Largest: {largest}\nMean: {}.{:02}\n", sum / 5, sum % 5 * 20));
        }
    }
}

fn measure(bench: &Bench, class: &Class, rounds: usize) {
    bench.shell("rm -rf lab class plain");
    write_cases(bench, class.has_calls);
    for student in 0..class.students {
        let source = (class.source.replace("STUDENT", &student.to_string()))
            .replace("IMPORTS", class.imports[student % class.imports.len()])
            .replace("LARGEST", class.largest[usize::from(student % 5 == 0)]);
        bench.write(&format!("class/{student}/{}", class.file), source);
    }
    let ([build, run], last) = (class.plain, CASES - 1);
    bench.write(
        "plain.sh",
        format!(
            "cd plain/$1 && {build}\nfor it in $(seq -f ../../lab/%g 0 {last}); do\n\
             {{ {run}; }} | cmp -s - $it.ans || touch wrong\ndone\n"
        ),
    );
    bench.shell("cp -r class plain");
    // Not a version manager's Python, whose slower start would flatter casegrade.
    let path = "/usr/bin:/bin";
    let ours = || {
        bench.shell("rm -rf cache marks");
        succeed(bench.casegrade(&["grade", "lab", "class", "--out", "marks"]).env("PATH", path));
    };
    let script = "ls plain | xargs -P2 -n1 sh plain.sh";
    let theirs = || succeed(bench.command("sh", &["-c", script]).env("PATH", path));
    let (times, wrong) = (side_by_side(rounds, ours, theirs), class.students / 5);
    bench.shell(&format!("test $(ls plain/*/wrong | wc -l) = {wrong}"));
    let right = class.students - wrong;
    bench.shell(&format!("test $(grep -c ',graded,100,' marks/gradebook.csv) = {right}"));
    row(
        &format!("{} {}, {CASES} cases each", class.students, class.work),
        "an `xargs -P2` script",
        times,
    );
}
