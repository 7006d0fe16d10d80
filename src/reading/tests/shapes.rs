use super::*;

const CPP: &str = r#"#include <vector>
#define LIMIT_ 19
typedef struct { int row_, column_; } Point_;
enum Colour_ { black_, white_ };
class Board_ {
    std::vector<std::vector<int>> cells_;
public:
    Board_(int side_) : cells_(side_) {}
    int gap_(const Point_ &a_, Point_ *b_) const;
};
int Board_::gap_(const Point_ &a_, Point_ *b_) const {
    int best_ = 0, *none_ = nullptr;
    for (auto &line_ : cells_) {
        best_ = std::min(best_, a_.row_ - b_->row_) * sin(line_.size());
    }
    auto const [x_, y_] = a_;
    printf("%d", best_ * INT_MAX);
    return best_ + LIMIT_ + black_;
}
"#;

const JAVA: &str = r#"package school.lab_;
import java.util.*;
public class Bank_ {
    private final Map<String, List<Integer>> sums_ = new HashMap<>();
    enum Kind_ { IN_, OUT_ }
    record Sum_(int cents_) { int twice_(Sum_ other_) { return cents_ + other_.cents_(); } }
    static int least_(int[] values_, int start_) {
        int best_ = start_, count_ = 0;
        for (int value_ : values_) { best_ = Math.min(best_, value_ - count_); }
        return best_;
    }
    public static void main(String[] args_) {
        Bank_ bank_ = new Bank_();
        bank_.sums_.forEach((key_, list_) -> System.out.println(key_ + list_ + Kind_.IN_));
    }
}
"#;

const PYTHON: &str = r#"import math
class Tally_:
    def __init__(self, start_=0):
        self.total_ = start_
    def add_(self, *values_):
        for index_, value_ in enumerate(sorted(values_, key=lambda v_: -v_)):
            if value_ > 0:
                low_, high_ = min(value_, 3), value_ - index_
                self.total_ += low_ * math.sin(high_)
        print(f"{self.total_:.2f} of {len(values_)}")
tally_ = Tally_(start_=4)
tally_.add_(*[n_ * 2 for n_ in range(9)])
with open('log') as log_:
    print(log_.read().split()[0], tally_.total_)
"#;

const PROGRAMS: [(&str, &str); 3] = [("a.cpp", CPP), ("A.java", JAVA), ("a.py", PYTHON)];

fn of(name: &str, text: &str) -> String {
    shape(&[file(name, text)], &[]).unwrap().digest
}

/// The programs' own names end in `_`.
fn renamed(text: &str) -> String {
    regex::Regex::new(r"([a-zA-Z])_\b").unwrap().replace_all(text, "${1}2").into_owned()
}

#[test]
fn names_comments_spacing_and_encodings_do_not_count() {
    for (name, text) in PROGRAMS {
        let expected = of(name, text);
        assert_eq!(expected.len(), 16);
        assert_eq!(of(name, &renamed(text)), expected, "{name}");
        let respaced = match name {
            "a.py" => text.replace("    ", "  ").replace(":\n", ": # it's\n\n").replace(", ", ","),
            _ => text.replace(";", " /* \" */ ; // it's\n").replace(">>", "> >"),
        };
        assert_eq!(of(name, &respaced), expected, "{name}");
        for bytes in resaved(text) {
            assert_eq!(shape(&[File { name: name.into(), bytes }], &[]).unwrap().digest, expected);
        }
    }
    let documented = PYTHON.replace("Tally_:\n", "Tally_:\n    '''Adds\nup.'''\n");
    assert_eq!(of("a.py", &documented), of("a.py", PYTHON));
}

#[test]
fn any_other_change_counts() {
    let changes: [&[(&str, &str)]; 3] = [
        &[
            ("min", "max"),
            ("sin", "cos"),
            ("size", "empty"),
            ("INT_MAX", "INT_MIN"),
            ("a_.row_ - b_->row_", "b_->row_ - a_.row_"),
            ("a_.row_", "a_.column_"),
            ("+ black_", "+ white_"),
            ("%d", "%d "),
            ("19", "9"),
        ],
        &[("min", "max"), ("value_ - count_", "count_ - value_"), ("HashMap", "TreeMap")],
        &[
            ("min", "max"),
            ("sin", "cos"),
            ("key=", "reverse="),
            ("value_ - index_", "index_ - value_"),
            ("        print", "            print"),
            (".2f", ".3f"),
        ],
    ];
    for ((name, text), changes) in PROGRAMS.into_iter().zip(changes) {
        for (old, new) in changes {
            assert_ne!(of(name, &text.replace(old, new)), of(name, text), "{name}: {old}");
        }
    }
}

#[test]
fn a_library_function_is_not_the_variable_or_the_wrapper_of_its_name() {
    let with = |text: &str, more: &str, word| format!("{text}\n{}\n", more.replace('@', word));
    for (name, text, more) in [
        ("a.py", PYTHON, "@ = @(1, 2)"),
        ("a.py", PYTHON, "class A:\n  def @(self): return @(self.all)"),
        ("a.cpp", CPP, "int @(int a, int b, int c) { return @(a, @(b, c)); }"),
        ("a.cpp", CPP, "int f(int @) { return std::@(@, 1); }"),
    ] {
        assert_ne!(of(name, &with(text, more, "min")), of(name, &with(text, more, "max")));
    }
}

#[test]
fn each_function_may_rename_its_own_variables() {
    let with =
        |name| format!("{CPP} int f(int i) {{ return i; }} int g(int {name}) {{ return {name}; }}");
    assert_eq!(of("a.cpp", &with("i")), of("a.cpp", &with("k")));
}

#[test]
fn files_may_be_renamed_and_come_in_any_order() {
    let cpp = |header: &str| {
        let main = format!("#include \"{header}\"\nint main() {{ return one() - two(); }}");
        let part = |name| file(&format!("{name}.cpp"), &format!("int {name}() {{ return 1; }}"));
        vec![file(header, CPP), file("main.cpp", &main), part("one"), part("two")]
    };
    let python = |module: &str| {
        let main = format!("import {module}\n{module}.Tally_().add_(1)");
        vec![file(&format!("{module}.py"), PYTHON), file("main.py", &main)]
    };
    for (first, mut second) in [(cpp("a.h"), cpp("z.hpp")), (python("a"), python("z"))] {
        second.reverse();
        second.push(file("notes.txt", "mine"));
        assert_eq!(shape(&first, &[]).unwrap(), shape(&second, &[]).unwrap());
    }
}

#[test]
fn short_programs_and_starter_code_have_no_shape() {
    assert_eq!(shape(&[file("a.c", "int main() { return 0; }")], &[]), None);
    assert_eq!(shape(&[], &[]), None);
    for (name, text) in PROGRAMS {
        let little = renamed(text).replace("= 0", "= 1 + 2");
        assert_eq!(shape(&[file(name, &little)], &[file(name, text)]), None);
        let start = text.lines().take(3).collect::<Vec<_>>().join("\n");
        assert_eq!(
            shape(&[file(name, text)], &[file(name, &start)]).unwrap().digest,
            of(name, text)
        );
    }
}
