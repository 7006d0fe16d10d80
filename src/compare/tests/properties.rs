//! `PROPTEST_CASES` makes these run longer.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::boards::{LAYOUTS, draw};
use super::*;
use crate::model::{Entered, Mode};

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

/// Boards from nearly empty to crowded, each with a marked stone.
fn board() -> impl Strategy<Value = Vec<char>> {
    let cells = (1..200u32).prop_flat_map(|emptiness| {
        let cell = prop_oneof![emptiness => Just('-'), 4 => select(&['b', 'w', 'B', '*'][..])];
        proptest::collection::vec(cell, 81)
    });
    (cells, 0..81usize).prop_map(|(mut cells, stone)| {
        cells[stone] = 'B';
        cells
    })
}

fn rows(cells: &[char]) -> Vec<String> {
    cells.chunks(9).map(|row| row.iter().collect()).collect()
}

/// Bytes, and the pieces that mean something to some check.
fn noise() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "group,size,liberties,stones,count,board,row,at,enter,is,has,of,with,and,or,no,\
        twenty,one,x,to,3,4,0,1.5,1e9,-,:,(,),|,.,$,%,*,b,B,é,\u{a0},\u{fffc},\x1b,[,\x08,\r, , ,\n,\n,\
        - - - - b - - - -\n,---------\n,bw*------,0 1 2 3 4 5 6 7 8\n,| | | | | | | | | |\n";
    let pieces: Vec<Vec<u8>> = pieces.split(',').chain([","]).map(Vec::from).collect();
    let piece = prop_oneof![
        10 => select(pieces.clone()),
        20 => select(pieces).prop_map(|piece| [piece, b" ".into()].concat()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
        1 => Just(plain(&MARKED).into_bytes()),
    ];
    proptest::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// The pieces that mean something when outputs are read together.
fn prose() -> impl Strategy<Value = String> {
    let pieces = "Enter,n,sum,Error,not,no,prime,yes,A,B+,x1,than,or,and,is,x,Fizz,aB,é,不,1,2,3,0,7,-4,\
        1.5,2nd,:,: ,=,?,(,),%,+,.,',\n,\n,\n, , , , ,1 2 3 ,1\n2\n3\n";
    let pieces = Vec::from_iter(pieces.split(',').chain([","]));
    proptest::collection::vec(select(pieces), 0..10).prop_map(|pieces| pieces.concat())
}

static EVERY_KIND: LazyLock<Comparer> = LazyLock::new(|| {
    let kinds = [
        "output = { mode = 'exact' }",
        "output = { tolerance = 0.1, ignore-case = true }",
        "output = { mode = 'tokens', tolerance = 0.1 }",
        "any-order = {}",
        r"regex = { pattern = '(\d)(x)?' }",
        "grid = { rows = 1, columns = 2, cells = '34-', drawn-as = { '-' = ' ' } }",
        "grid = { rows = 2, columns = 3, cells = 'bB-*', marks = 'B' }",
    ];
    let mut checks = parse_checks(&kinds.map(|kind| format!("[[check]]\n{kind}\n")).concat());
    checks.push(Check { name: "Kattis".into(), kind: CheckKind::Kattis });
    compiled(&checks).unwrap()
});

fn is_safe(findings: &[Finding]) -> bool {
    findings.iter().all(|finding| match finding {
        Finding::Failed(mistake) | Finding::Unclear(mistake) => {
            !mistake.summary.contains(char::is_control) && mistake.summary.len() < 1000
        }
        _ => true,
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn changing_any_one_cell_loses_points(
        cells in board(),
        layout in select(&LAYOUTS[..]),
        at in 0..81usize,
        other in select(&['b', 'w', 'B', 'W', '*', '-', 'x'][..]),
    ) {
        let expected = go_case("3 4", &rows(&cells), 6, 5);
        let faults_of = |cells: &[char]| {
            faults(&GO.judge(&expected, &run(draw(layout, &rows(cells)) + NUMBERS), None))
        };
        prop_assert_eq!(faults_of(&cells), "");
        let mut changed = cells.clone();
        changed[at] = other;
        let lost = faults_of(&changed);
        prop_assert_eq!(lost.split(", ").any(|check| check.ends_with("board")), changed != cells);
    }

    #[test]
    fn changing_either_number_loses_its_points(
        wording in select(wordings(include_str!("numbers.txt")).collect::<Vec<_>>()),
        (row, column) in (0..9usize, 0..9usize),
        (size, liberties, other) in (1..12usize, 0..12usize, 0..12usize),
    ) {
        let faults_of = |printed_size, printed_liberties| {
            let (facts, printed) = ([row, column, size, liberties], [row, column, printed_size, printed_liberties]);
            faults(&super::numbers::judged("Enter row & col: {wording}", &wording, facts, printed))
        };
        prop_assert_eq!(faults_of(other, liberties), if other == size { "" } else { "Group size" });
        prop_assert_eq!(faults_of(size, other), if other == liberties { "" } else { "Liberties" });
    }

    #[test]
    fn the_modes_agree_with_their_plain_definitions(
        texts in proptest::array::uniform2(proptest::collection::vec(select(&b"ab \r\n"[..]), 0..7)),
        shared in proptest::collection::vec(select(&b"ab \n"[..]), 0..20),
    ) {
        let [expected, actual] = texts.map(|text| String::from_utf8([&shared[..], &text].concat()).unwrap());
        let passes = |mode| {
            let comparison = Comparison { mode, ..Comparison::default() };
            compare_text(&comparison, expected.as_bytes(), actual.as_bytes()).is_none()
        };
        let [wanted, got] = [&expected, &actual].map(|text| text.trim_end().split('\n').map(str::trim_end));
        prop_assert_eq!(passes(Mode::Exact), expected == actual);
        prop_assert_eq!(passes(Mode::Lines), wanted.eq(got));
        prop_assert_eq!(passes(Mode::Tokens), expected.split_whitespace().eq(actual.split_whitespace()));
    }

    #[test]
    fn no_answers_or_outputs_break_the_learning(
        frames in proptest::array::uniform4(prose()),
        cases in proptest::collection::vec(proptest::array::uniform3(prose()), 1..7),
        is_dialogue: bool,
    ) {
        let replies = |middle: &str, at: usize| vec![frames[at].clone(), format!("{middle}{}", frames[at + 1])];
        let case = |[stdin, answer, output]: &[String; 3]| {
            let (replies, printed) = (replies(answer, 0), replies(output, 2));
            let entered = vec![Entered { after: printed[0].len(), text: stdin.clone().into() }];
            (
                Input { stdin: stdin.clone().into(), ..Input::default() },
                Answer { stdout: replies.concat().into_bytes().into(), replies, ..Answer::default() },
                Execution { entered, ..run(printed.concat()) },
            )
        };
        let cases = Vec::from_iter(cases.iter().map(case));
        let checks = parse_checks("[[check]]\noutput = { mode = 'meaning' }");
        let known = Vec::from_iter(cases.iter().map(|(input, answer, _)| (input, answer)));
        let comparer = Comparer::new(&checks, is_dialogue, &known).unwrap();
        let expected = Vec::from_iter(known.iter().map(|it| comparer.expect(it.0, it.1, &[]).unwrap()));
        let runs = Vec::from_iter(expected.iter().zip(cases.iter().map(|case| &case.2)));
        let style = comparer.style(&runs);
        for (expected, run) in runs {
            prop_assert!(is_safe(&comparer.judge(expected, run, Some(&style))));
        }
    }

    #[test]
    fn no_output_breaks_a_check(start in noise(), answer in noise(), actual in noise()) {
        let [answer, actual] = [answer, actual].map(|end| [&start[..], &end].concat());
        let actual = Execution { stderr: start, ..run(actual) };
        for case in [go_case("3 4", &MARKED, 6, 5), expect(&GO, "0 4", "No tile")] {
            let usual_output = GO.usual_output(&case, &actual);
            prop_assert!(is_safe(&GO.judge(&case, &actual, usual_output.as_ref())));
        }
        let answer = Answer { stdout: answer.into(), ..Answer::default() };
        for comparer in [&*GO, &*EVERY_KIND] {
            let flags = ["space_change_sensitive".into()];
            if let Ok(expected) = comparer.expect(&Input::default(), &answer, &flags) {
                prop_assert!(is_safe(&comparer.judge(&expected, &actual, None)));
            }
        }
    }
}
