use super::features::{call, construct, header};
use super::{assert_all_in, decide, file, remarks};
use crate::model::RuleKind::{self, Ban, NoClass, NoGlobals, Require};
use crate::model::RuleOutcome::{self, Broken, Met, Undetermined};

const RECURSION: RuleKind = RuleKind::Recursion { touching: None };

#[track_caller]
fn assert_all(kind: &RuleKind, expected: RuleOutcome, programs: &[&str]) {
    assert_all_in("main.py", kind, expected, programs);
}

#[test]
fn recursion_is_found_in_all_its_forms() {
    let programs = [
        "def f(n):\n    return n and f(n - 1)",
        "def f(n): f(n - 1)\ndef main(): f(3)\nif __name__ == '__main__':\n    main()",
        "def even(n): return odd(n - 1)\ndef odd(n): return even(n - 1)\nprint(even(4))",
        "def outer():\n    def go(n): go(n - 1)\n    go(3)",
        "f = lambda n: n and f(n - 1)\nf(3)",
        "def depth(tree): return 1 + max(map(depth, tree))",
        "def flat(rows): return [x for row in rows for x in flat(row)]",
        "def f(n): print(f'{f(n - 1)}')",
        "import functools\n@functools.cache\ndef f(n): return f(n - 1)\nprint(f(3))",
        "class A:\n    def f(me, n): me.f(n - 1)\nA().f(3)",
        "class A:\n    @staticmethod\n    def f(n): A.f(n - 1)\nA.f(3)",
        "class Node:\n    def size(self): return 1 + self.left.size()",
        "class Node:\n    def insert(self, x):\n        if self.left: self.left.insert(x)\n        else: self.left = Node()",
        "def f(n):\r\n    print n\r\n    f(n - 1)\r\nf(3)",
        "def f(n): f(n - 1)\nprint(f(eval(input())))",
    ];
    assert_all(&RECURSION, Met, &programs);
    assert_all(&Ban(construct("recursion")), Broken, &programs);
}

#[test]
fn a_namesake_or_code_that_never_runs_is_no_recursion() {
    assert_all(
        &RECURSION,
        Broken,
        &[
            "import math\ndef sqrt(x): return math.sqrt(x)",
            "def sort(items): items.sort()",
            "def f(f): return f(1)",
            "class A:\n    def sum(self): return sum(self.items)",
            "class Stack:\n    def __init__(self): self.items = []\n    def pop(self): return self.items.pop()",
            "class A:\n    def f(self): pass\nclass B(A):\n    def f(self): super().f()",
            "def f(n): f(n - 1)\nprint(6)",
            "def f(n):\n    return 1\n    f(n - 1)",
            "def f(n):\n    if False: f(n - 1)",
            "def f():\n    def unused(): unused()",
        ],
    );
    assert_all(
        &RECURSION,
        Undetermined,
        &[
            "def f(n): return eval('f(n - 1)')",
            "def f(n): return globals()['f'](n - 1)",
            "def f(again, n): again(again, n - 1)\nf(f, 3)",
            "class A:\n    def pop(self, other): other.pop()",
            "class Node:\n    def __len__(self): return 1 + len(self.next)",
            "def f(n)\n    return 1",
        ],
    );
}

#[test]
fn touching_follows_a_constant() {
    let rule = RuleKind::Recursion { touching: Some("*".into()) };
    assert_all(
        &rule,
        Met,
        &["def f(b): b[0] = '*'; f(b)", "MARK = '*'\ndef f(b): print(MARK); f(b)"],
    );
    assert_all(&rule, Undetermined, &["def f(b):\n    if b[0] == '*': f(b)"]);
}

#[test]
fn a_global_is_a_variable_that_a_function_shares() {
    assert_all(
        &NoGlobals,
        Met,
        &[
            "total = 0\nfor n in range(3):\n    total += n\nprint(total)",
            "def f(n): return n\nif __name__ == '__main__':\n    n = int(input())\n    f(n)",
            "LIMIT, _DAYS = 10, [1, 2]\ndef f(): return _DAYS[LIMIT]",
            "items = []\ndef f():\n    items = [1]\n    items.append(2)",
            "x = input()\ndef f(rows): return [x for x in rows], dict(x=1), rows.x",
            "e = f = input()\ndef g():\n    try: pass\n    except OSError as e: print(e)\n    with open('a') as f: f.read()",
            "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1",
            "score = dict()\nprint(sorted(score, key=lambda it: score[it]))",
            "import sys\ninput = sys.stdin.readline\nsquare = lambda x: x * x\ndef f(): square(input())",
            "from collections import namedtuple\nPoint = namedtuple('Point', 'x y')\ndef f(): Point(1, 2)",
            "class A:\n    SIZE = 3\n    def f(self): self.n = A.SIZE",
            "n = input()\ndef f(*args, n: int = 3, **rest): return n",
        ],
    );
    assert_all(
        &NoGlobals,
        Broken,
        &[
            "def f():\n    global count\n    count = 1",
            "seen = []\ndef f(x): seen.append(x)",
            "MEMO = {}\ndef f(n): MEMO[n] = 1",
            "GRID = [[0] * 3]\ndef f(): GRID[0][1] += 1",
            "def f(): return n\nif __name__ == '__main__':\n    n = int(input())",
            "def f(): return i\nfor i in (1, 2): f()",
            "class Ticket:\n    count = 0\n    def __init__(self): Ticket.count += 1",
            "def f(): f.calls += 1\nf.calls = 0",
        ],
    );
    assert_all(
        &NoGlobals,
        Undetermined,
        &[
            "worst = float('inf')\ndef f(): return worst",
            "rate = 0.2\ndef f(x): return x * rate",
            "N = 1\nN += 1\ndef f(): return N",
            "def f(n, memo={}): memo[n] = 1",
            "class A:\n    items = []\n    def f(self): self.items.append(1)",
            "def f(): globals()['n'] = 1",
        ],
    );
}

#[test]
fn other_files_are_followed_and_named() {
    let files = [
        file(
            "main.py",
            "import state\nfrom state import odd\ndef even(n):\n    state.seen.append(odd(n))",
        ),
        file("state.py", "import main\nseen = []\ndef odd(n): main.even(n)"),
    ];
    assert_eq!(decide(&RECURSION, &files).outcome, Met);
    let found = remarks(&decide(&NoGlobals, &files));
    assert!(found.len() == 1 && found[0].starts_with("main.py:4: `seen` is a global"), "{found:?}");
    let broken = [file("a.py", "x = 1"), file("b.py", "\n\ndef f(:\n    pass")];
    assert_eq!(
        remarks(&decide(&NoGlobals, &broken)),
        ["b.py:3: the parser does not understand the code here"]
    );
    let drafts = [file("a.py", "def f(): pass"), file("old.py", "def f(): global n")];
    assert_eq!(decide(&NoGlobals, &drafts).outcome, Undetermined);
}

#[test]
fn a_class_may_hold_data() {
    let with = |method: &str| format!("class A:\n    def __init__(self): self.n = 0\n    {method}");
    let (getter, text) = (
        "def n(self):\n        'Doc.'\n        return self.n",
        "def __str__(self): return str(self.n)",
    );
    assert_all(
        &NoClass,
        Met,
        &["def f(): pass", "class Oops(Exception): pass", &with(getter), &with(text)],
    );
    assert_all(
        &NoClass,
        Undetermined,
        &[
            &with("def is_big(self): return self.n > 9"),
            &with("def f(self): return [1 for _ in self.n]"),
        ],
    );
    assert_all(
        &NoClass,
        Broken,
        &[&with("def f(self): print(1); print(2)"), "class A:\n    def f(self): return 1"],
    );
}

#[test]
fn a_banned_call_is_the_librarys_under_any_name() {
    let roots = [
        "import math\nmath.sqrt(2)",
        "import math as m\nm.sqrt(2)",
        "from math import sqrt as root\nroot(2)",
        "from math import *\nsqrt(2)",
        "import math\nroot = math.sqrt\nroot(2)",
        "import math\nprint(*map(math.sqrt, [2]))",
    ];
    for name in ["sqrt", "math.sqrt"] {
        assert_all(&Ban(call(name)), Broken, &roots);
        assert_all(&Require(call(name)), Met, &roots);
        assert_all(
            &Ban(call(name)),
            Met,
            &["def sqrt(x): pass\nsqrt(2)", "sqrt = 2\nprint(sqrt, 'sqrt(2)')"],
        );
    }
    assert_all(&Ban(call("sort")), Broken, &["def sort(items): items.sort()"]);
    assert_all(
        &Ban(call("sort")),
        Met,
        &["sorted([])", "class A:\n    def sort(self): pass\nA().sort()"],
    );
    assert_all(
        &Ban(call("sort")),
        Undetermined,
        &["class A:\n    def sort(self, x): x.sort()", "getattr(a, b)()"],
    );
    assert_all(&Ban(call("list")), Met, &["def f(lst):\n    for x in list: print(len(list))"]);
    assert_all(&Ban(call("max")), Broken, &["max = max([1])"]);
    assert_all(
        &Ban(call("list")),
        Met,
        &["def f(x: list[int]): return isinstance(x, list) or type(x) == list"],
    );
    assert_all(&Ban(call("builtins.sum")), Met, &["import numpy\nnumpy.sum([1])"]);
    assert_all(&Ban(call("list.sort")), Broken, &["a = [1]\na.sort()"]);
    assert_all(&Ban(call("list.sort")), Undetermined, &["def f(a): a.sort()"]);
    assert_all(&Require(call("area")), Met, &["def area(): pass\narea()"]);
    assert_all(
        &Require(call("area")),
        Broken,
        &["def area(): pass\ndef unused(): area()\nprint(1)"],
    );
}

#[test]
fn a_header_is_an_import() {
    let imports =
        ["import sys, os.path", "from os import path as p", "import os\nos.path.join('a')"];
    assert_all(&Ban(header("os")), Broken, &imports);
    assert_all(&Ban(header("os.path")), Broken, &imports);
    assert_all(&Ban(header("os.path")), Met, &["import os", "import ossaudiodev # import os.path"]);
    assert_all(&Ban(header("os")), Undetermined, &["__import__('o' + 's')"]);
}

#[test]
fn each_construct_is_found_where_it_is_and_nowhere_else() {
    let plain = "def main(): pass\nif __name__ == '__main__':\n    main()";
    for (name, program) in [
        ("break", "while x: break"),
        ("class", "class A: pass"),
        ("comprehension", "{x for x in y}"),
        ("constructor", "class A:\n    def __init__(self): pass"),
        ("continue", "while x: continue"),
        ("exception", "raise x"),
        ("for", "for x in y: pass"),
        ("function", "def f(): pass"),
        ("if", "if x: pass"),
        ("inheritance", "class B(A): pass"),
        ("lambda", "f(lambda: 1)"),
        ("loop", "sum(x for x in y)"),
        ("operator-overload", "class A:\n    def __add__(self, other): pass"),
        ("switch", "match x:\n    case 1: pass"),
        ("ternary", "1 if x else 2"),
        ("while", "while x: pass"),
    ] {
        assert_all(&Ban(construct(name)), Broken, &[program]);
        assert_all(&Require(construct(name)), Met, &[program]);
        assert_all(&Ban(construct(name)), Met, &[plain]);
        assert_all(&Require(construct(name)), Broken, &[plain]);
    }
    assert_all(&Ban(construct("for")), Met, &["[x for x in y]"]);
    assert_all(&Require(construct("pointer")), Undetermined, &[plain]);
}

#[test]
fn what_is_too_much_to_follow_is_undetermined() {
    let stairs = String::from_iter((0..700).map(|depth| format!("{}if 'x':\n", " ".repeat(depth))));
    let programs = [
        format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("x = {}1", "lambda: ".repeat(1_000)),
        format!("x = a{}", ".a".repeat(100_000)),
        format!("def f():\n    pass\n{}    pass", "    #\n".repeat(100_000)),
        "def f(): f()\n".repeat(1_000),
        stairs + &" ".repeat(700) + "pass",
    ];
    let outcomes = programs.map(|text| decide(&NoGlobals, &[file("main.py", text)]).outcome);
    assert_eq!(outcomes, [Undetermined; 6]);
}
