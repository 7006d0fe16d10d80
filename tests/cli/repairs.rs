//! What works on a student's own computer is repaired where that is certain, and else flagged.

use crate::classroom::{assert_holds, assert_marks, assert_tells, page, utf16};
use crate::support::{ADDER, Desk, adding, installed};

const GRADE: &str = "grade add class --out out";
const PYTHON: &str = "print(sum(map(int, input().split()))";

fn cpp(top: &str, body: &str) -> String {
    format!("#include <iostream>\n{top}\nint main() {{ int a, b; std::cin >> a >> b; {body} }}\n")
}

fn java(class: &str, extra: &str) -> String {
    format!(
        "public class {class} {{ public static void main(String[] x) throws Exception {{\n\
         var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt(){extra}); }} }}"
    )
}

fn class(files: &[(&str, &str)]) -> Desk {
    let desk = adding();
    files.iter().for_each(|(name, text)| _ = desk.write(&format!("class/{name}"), text));
    desk
}

/// Grades the class, in which each must get full marks, with no flag, through the repair that is named.
#[track_caller]
fn assert_repaired(desk: &Desk, repairs: &[(&str, &str)]) {
    desk.run(GRADE).exits(0);
    assert_marks(desk, &Vec::from_iter(repairs.iter().map(|(name, _)| (*name, "100"))));
    for (name, repair) in repairs {
        assert_holds(&page(desk, &format!("feedback/{name}")), repair);
        assert_eq!(desk.result("out", name).get("review"), None, "{name}");
    }
}

#[test]
fn c_and_cpp_from_windows_are_repaired() {
    let (sum, header) =
        ("std::cout << add(a, b);", "inline int add(int a, int b) { return a + b; }");
    let desk = class(&[
        ("capitals/main.cpp", &cpp("#include \"Add.H\"", sum)),
        ("capitals/add.h", header),
        ("backslash/main.cpp", &cpp("#include \"lib\\add.h\"", sum)),
        ("backslash/lib/add.h", header),
        ("console/main.cpp", &cpp("#include <conio.h>", "std::cout << a + b; _getch();")),
        ("void/main.cpp", &cpp("", "std::cout << a + b; return;").replace("int main", "void main")),
        ("secure/main.c", &ADDER.replace("scanf", "scanf_s")),
        (
            "reversing/main.c",
            &ADDER
                .replace("a + b)", "a + b + strcmpi(strrev(s), \"CbA\"))")
                .replace("int a", "char s[] = \"aBc\"; int a"),
        ),
        ("unreturned/main.cpp", &cpp("int show(int n) { std::cout << n; }", "show(a + b);")),
        ("misnamed/main.c", &cpp("", "std::cout << a + b;")),
        ("draft/main.c", ADDER),
        ("draft/notes.c", "int unfinished("),
    ]);
    desk.write("class/wide/main.c", utf16(ADDER));
    assert_repaired(
        &desk,
        &[
            ("capitals", "read the include of Add.H"),
            ("backslash", "read the include of lib"),
            ("console", "which only Windows has"),
            ("void", "as int main"),
            ("secure", "scanf_s"),
            ("reversing", "added strrev"),
            ("unreturned", "since it has no return"),
            ("misnamed", "took main.c as main.cpp"),
            ("draft", "left out notes.c"),
            ("wide", "saved as plain UTF-8"),
        ],
    );
}

#[test]
fn c_that_cannot_be_repaired_for_certain_is_flagged_with_the_cause() {
    let desk = class(&[
        ("keys/main.cpp", &cpp("#include <conio.h>", "if (_kbhit()) a = 0; std::cout << a + b;")),
        ("library/main.cpp", &cpp("#include <graphics.h>", "")),
        ("older/main.cpp", &cpp("using namespace std; int size;", "size = a + b; cout << size;")),
        ("flushing/main.c", &ADDER.replace("printf(", "fflush(stdin); a++; printf(")),
        ("leftover/main.c", "int main(void) { return 0; }"),
        ("leftover/sum.c", ADDER),
        ("nameless/sum", ADDER),
        ("plain/main.c", &ADDER.replace("a + b", "a + c")),
    ]);
    desk.run(GRADE).exits(0);
    for (name, cause) in [
        ("keys", "it uses `_kbhit`"),
        ("library", "it includes `graphics.h`"),
        ("older", "another version of the language"),
        ("flushing", "fflush(stdin)"),
        ("leftover", "it could be sum.c"),
        ("nameless", "none of them could be graded"),
    ] {
        assert_eq!(desk.result("out", name)["score"], 0, "{name}");
        assert_tells(&desk, name, "review", cause);
    }
    assert_eq!(desk.result("out", "plain").get("review"), None);
}

#[test]
fn cpp_named_as_c_is_not_repaired_where_the_problem_fixes_the_name() {
    let desk = class(&[("ann/main.c", &cpp("", "std::cout << a + b;"))]);
    desk.write("add/problem.toml", "[build]\nfiles = ['main.c']\n");
    desk.run(GRADE).exits(0);
    assert_eq!(desk.result("out", "ann")["score"], 0);
    assert_tells(&desk, "ann", "review", "it includes `iostream`");
}

#[test]
fn no_repair_hides_a_file_that_the_program_needs() {
    let desk = class(&[
        ("ada/main.cpp", &cpp("int add(int, int);", "std::cout << add(a, b);")),
        ("ada/add.cpp", "int add(int a, int b) { return a + b }"),
    ]);
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "build-failed")]);
    assert_tells(&desk, "ada", "build_log", "add.cpp:1");

    desk.write("class/ada/older.cpp", "int add(int a, int b) { return a + b; }")
        .run(GRADE)
        .exits(0);
    assert_marks(&desk, &[("ada", "build-failed")]);
    assert_tells(&desk, "ada", "review", "which was not made: left out add.cpp");
}

#[test]
fn a_source_that_the_problems_own_command_refuses_is_flagged_and_not_edited() {
    let desk = class(&[("ada/main.c", &format!("#include <conio.h>\n{ADDER}"))]);
    desk.write("add/problem.toml", "build.command = 'gcc main.c -o program.exe'")
        .run(GRADE)
        .exits(0);
    assert_marks(&desk, &[("ada", "build-failed")]);
    assert_tells(&desk, "ada", "review", "left out <conio.h>");
}

#[test]
fn java_projects_are_built_as_their_ide_builds_them() {
    if !installed("javac") {
        return;
    }
    let offset = " + new java.util.Scanner(new java.io.File(\"src/offset.txt\")).nextInt()";
    let desk = class(&[
        ("maven/src/main/java/Sum.java", &java("Sum", "")),
        (
            "maven/src/test/java/SumTest.java",
            "import org.junit.Test; class SumTest { @Test void adds() {} }",
        ),
        ("renamed/ada_lab1.java", &java("Sum", "")),
        ("eclipse/src/Sum.java", &java("Sum", offset)),
        ("eclipse/src/offset.txt", "0"),
    ]);
    desk.write("class/latin/Sum.java", [b"// Zo\xeb\n", java("Sum", "").as_bytes()].concat());
    assert_repaired(
        &desk,
        &[
            ("maven", "left out test/java/SumTest.java"),
            ("renamed", "as Sum.java"),
            ("eclipse", "with the sources in src/"),
            ("latin", "saved as plain UTF-8"),
        ],
    );
}

#[test]
fn a_starter_project_may_come_back_whole_and_supplied_mains_are_no_fault_of_its() {
    if !installed("javac") {
        return;
    }
    let driver = format!("package lab; {}", java("Driver", " + Work.zero()"));
    let desk = class(&[
        ("ada/src/main/java/lab/Driver.java", &driver),
        (
            "ada/src/main/java/lab/Work.java",
            "package lab; class Work { static int zero() { return 0; } }",
        ),
    ]);
    desk.write("add/include/lab/Driver.java", &driver);
    desk.write("add/problem.toml", "build.files = ['Work.java']");
    assert_repaired(&desk, &[("ada", "the problem supplies its own")]);

    desk.write("add/include/lab/Tool.java", driver.replace("Driver", "Tool")).run(GRADE).exits(2);
    assert_marks(&desk, &[("ada", "incomplete")]);
    desk.write("add/problem.toml", "[build]\nfiles = ['Work.java']\nrun = 'java -cp . lab.Driver'");
    assert_repaired(&desk, &[("ada", "the problem supplies its own")]);
}

#[test]
fn a_java_array_may_take_over_half_of_the_memory_limit() {
    if installed("javac") {
        let desk = adding();
        desk.write("Sum.java", java("Sum", " + (new int[70_000_000])[69_999_999]"));
        desk.run("test add Sum.java").exits(0);
    }
}

#[test]
fn scripts_keep_their_project_and_lose_their_encoding() {
    let desk = class(&[
        ("data/src/main.py", &format!("{PYTHON} + int(open('data/zero.txt').read()))")),
        ("data/data/zero.txt", "0"),
        ("package/src/main.py", &format!("from src.zero import zero\n{PYTHON} + zero)")),
        ("package/src/zero.py", "zero = 0"),
        ("backslash/main.py", &format!("{PYTHON} + int(open('Data\\\\zero.txt').read()))")),
        ("backslash/data/zero.txt", "0"),
        ("bash/main.sh", "read a b\r\nif true; then\r\necho $((a + b))\r\nfi\r\n"),
    ]);
    desk.write("class/latin/main.py", [b"name = 'Zo\xeb'\n", PYTHON.as_bytes(), b")"].concat());
    assert_repaired(
        &desk,
        &[
            ("data", "with the sources in src/"),
            ("package", "with the sources in src/"),
            ("backslash", "where the program looks for it"),
            ("bash", "Unix line ends"),
            ("latin", "saved as plain UTF-8"),
        ],
    );
}

#[test]
fn a_students_copy_of_a_cases_file_is_never_put_in_its_place() {
    let desk =
        class(&[("ada/main.py", "print(open('mine/sum.txt').read())"), ("ada/other/sum.txt", "3")]);
    desk.write("add/sample/1.files/sum.txt", "3").run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "0")]);
}

#[test]
fn test_takes_a_whole_program_whose_files_have_the_supplied_names() {
    let desk = adding();
    desk.write("add/problem.toml", "build.files = ['function.cpp']");
    desk.write("add/include/function.h", "int add(int, int);");
    desk.write("add/include/main.cpp", cpp("#include \"function.h\"", "std::cout << add(a, b);"));
    desk.write("own/function.h", "struct Adder { int add(int, int); };");
    desk.write(
        "own/function.cpp",
        "#include \"function.h\"\nint Adder::add(int a, int b) { return a + b; }",
    );
    desk.write("own/main.cpp", cpp("#include \"function.h\"", "std::cout << Adder().add(a, b);"));
    desk.run("test add own").exits(0).says("does not build with the supplied files");
    desk.run("grade add own --out out").exits(0).says("build-failed");
}

#[test]
fn an_error_is_flagged_unless_it_is_a_plain_slip() {
    let desk = class(&[
        ("pasted/main.cpp", &cpp("", "\u{a0} std::cout << a + b;")),
        ("older/main.py", &format!("from collections import NoLongerHere\n{PYTHON})")),
        ("semicolon/main.c", &ADDER.replace("b;", "b")),
        ("index/main.py", "print([][1])"),
    ]);
    desk.run(GRADE).exits(0);
    let is_flagged = |name| desk.result("out", name).get("review").is_some();
    assert_eq!(
        ["pasted", "older", "semicolon", "index"].map(is_flagged),
        [true, true, false, false]
    );
}

#[test]
fn rules_read_the_source_as_it_was_handed_in() {
    let desk = class(&[("ada/main.c", &format!("#include <conio.h>\n{ADDER}"))]);
    let rule = "[[rule]]\nname = 'portable'\nkind = 'ban'\nheaders = ['conio.h']\naction = 'zero'";
    desk.write("add/problem.toml", rule).run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "0")]);
}
