//! `mode = "meaning"` on whole programs. A program is a wording, with `{name}` for each value.

use super::*;

/// For each case, its input and the values that a right program has to give.
pub struct Exercise {
    pub cases: Vec<(String, Vec<(&'static str, String)>)>,
    pub reference: &'static str,
}

impl Exercise {
    pub fn new<T: Copy>(
        reference: &'static str,
        inputs: &[T],
        solve: impl Fn(T) -> (String, Vec<(&'static str, String)>),
    ) -> Self {
        Self { cases: inputs.iter().map(|&input| solve(input)).collect(), reference }
    }

    pub fn worded(self, reference: &'static str) -> Self {
        Self { reference, ..self }
    }

    /// `{name?a|b|c}` picks a text by a value from 0. With `{name:text}`, 0 is left out.
    fn output(&self, wording: &str, case: usize) -> String {
        let value = |name: &str| &self.cases[case].1.iter().find(|it| it.0 == name).unwrap().1;
        let field = regex::Regex::new(r"\{(\w+)(?:([?:])([^}]*))?\}").unwrap();
        let fill = |found: &regex::Captures| match (
            value(&found[1]),
            found.get(2).map(|it| it.as_str()),
        ) {
            (value, None) => value.clone(),
            (value, Some("?")) => {
                found[3].split('|').nth(value.parse().unwrap()).unwrap().to_owned()
            }
            (value, _) if value == "0" => String::new(),
            (value, _) => format!("{value}{}", &found[3]),
        };
        field.replace_all(wording, fill).into_owned()
    }

    fn answers(&self) -> Vec<(Input, Answer)> {
        let answer = |(case, (stdin, _)): (usize, &(String, _))| {
            let stdout = self.output(self.reference, case).into_bytes().into();
            (
                Input { stdin: stdin.clone().into(), ..Input::default() },
                Answer { stdout, ..Answer::default() },
            )
        };
        self.cases.iter().enumerate().map(answer).collect()
    }

    pub fn comparer(&self) -> Comparer {
        let answers = self.answers();
        let checks = parse_checks("[[check]]\noutput = { mode = 'meaning' }");
        Comparer::new(&checks, false, &Vec::from_iter(answers.iter().map(|(a, b)| (a, b)))).unwrap()
    }

    fn findings(&self, output: impl Fn(usize) -> String) -> Vec<Finding> {
        let comparer = self.comparer();
        let expect =
            |(input, answer): &(Input, Answer)| comparer.expect(input, answer, &[]).unwrap();
        let expected = Vec::from_iter(self.answers().iter().map(expect));
        let runs = Vec::from_iter((0..expected.len()).map(|case| run(output(case))));
        let all = Vec::from_iter(expected.iter().zip(&runs));
        let style = comparer.style(&all);
        let judge = |(expected, run): &(&Expected, &Execution)| {
            let plain = comparer.judge_if_plain(expected, run, None);
            plain.unwrap_or_else(|| comparer.judge(expected, run, Some(&style))).remove(0)
        };
        all.iter().map(judge).collect()
    }

    /// A sign for each case: `.` passed, `?` unclear, `x` failed.
    fn verdicts(&self, output: impl Fn(usize) -> String) -> (String, String) {
        let findings = self.findings(output);
        let signs = findings.iter().map(|it| ['-', '.', '?', 'x'][usize::from(it.gravity())]);
        (
            signs.collect(),
            findings.iter().find(|it| !it.is_no_mistake()).map(said).unwrap_or_default(),
        )
    }

    #[track_caller]
    fn each(&self, wordings: &[&str], is_fine: impl Fn(&str) -> bool) {
        let judged = wordings
            .iter()
            .map(|wording| (wording, self.verdicts(|case| self.output(wording, case))));
        let misread = judged.filter(|(_, (signs, _))| !is_fine(signs));
        assert_none(
            misread
                .map(|(wording, how)| {
                    ((*wording).to_owned(), format!("{:?}: {how:?}", self.reference))
                })
                .collect(),
        );
    }

    #[track_caller]
    fn passes(&self, wordings: &[&str]) {
        self.each(&[&[self.reference], wordings].concat(), |signs| {
            signs.chars().all(|it| it == '.')
        });
    }

    #[track_caller]
    fn holds(&self, wordings: &[&str]) {
        self.each(wordings, |signs| signs.contains('?') && !signs.contains('x'));
    }

    #[track_caller]
    fn refuses(&self, wordings: &[&str]) {
        self.each(wordings, |signs| signs.contains(['?', 'x']));
    }

    /// A program that prints the next case's values on three cases loses just those.
    #[track_caller]
    fn loses_three(&self, wordings: &[&str], [a, b, c]: [usize; 3]) {
        let is_wrong = |case| [a, b, c].contains(&case);
        let wanted = String::from_iter(
            (0..self.cases.len()).map(|case| if is_wrong(case) { 'x' } else { '.' }),
        );
        let judged = wordings.iter().map(|it| {
            (it, self.verdicts(|case| self.output(it, case + usize::from(is_wrong(case)))))
        });
        assert_none(
            judged
                .filter(|(_, how)| how.0 != wanted)
                .map(|(it, how)| ((*it).to_owned(), format!("{how:?}")))
                .collect(),
        );
    }
}

macro_rules! values {
    ($($name:ident = $value:expr),*) => { vec![$((stringify!($name), $value.to_string())),*] };
}

pub fn clock() -> Exercise {
    let inputs = [15009, 3725, 59, 7200, 86399, 4000, 61, 45296, 600, 30015];
    Exercise::new("Seconds: Hours: {h}\nMinutes: {m}\nSeconds: {s}\n", &inputs, |n: u32| {
        let (h, m, s) = (n / 3600, n / 60 % 60, n % 60);
        (
            format!("{n}\n"),
            values!(n = n, h = h, m = m, s = s, time = format!("{h:02}:{m:02}:{s:02}")),
        )
    })
    .worded("Hours: {h}\nMinutes: {m}\nSeconds: {s}\n")
}

pub fn change() -> Exercise {
    let inputs = [95, 41, 7, 68, 30, 99, 14, 55, 83, 26];
    Exercise::new(
        "Enter the cents: Quarters: {q}\nDimes: {d}\nNickels: {k}\nPennies: {p}\n",
        &inputs,
        |n: u32| {
            let (q, rest) = (n / 25, n % 25);
            (
                format!("{n}\n"),
                values!(n = n, q = q, rest = rest, d = rest / 10, k = rest % 10 / 5, p = rest % 5),
            )
        },
    )
}

pub fn sum() -> Exercise {
    let inputs = [
        (3, 4),
        (10, -25),
        (0, 8),
        (120, 305),
        (-6, -7),
        (9, 9),
        (1, 0),
        (47, 53),
        (2, 15),
        (80, 6),
    ];
    Exercise::new("Sum: {s}\n", &inputs, |(a, b): (i32, i32)| {
        (format!("{a} {b}\n"), values!(a = a, b = b, s = a + b, d = a - b))
    })
}

pub fn larger() -> Exercise {
    let inputs = [
        (3, 4),
        (10, -25),
        (0, 8),
        (420, 305),
        (-6, -7),
        (9, 19),
        (1, 0),
        (47, 53),
        (22, 15),
        (8, 60),
    ];
    Exercise::new("Largest: {max}\n", &inputs, |(a, b): (i32, i32)| {
        (
            format!("{a}\n{b}\n"),
            values!(a = a, b = b, max = a.max(b), min = a.min(b), which = usize::from(b > a)),
        )
    })
}

pub fn temperature() -> Exercise {
    let inputs = [0.0, 100.0, 36.6, -40.0, 21.3, -7.7, 451.0, 12.34, 5.0, 68.9];
    Exercise::new("Enter Celsius: Fahrenheit: {f2}\n", &inputs, |c: f64| {
        let f = c * 1.8 + 32.0;
        let places = |places: usize| format!("{f:.places$}");
        let comma = places(2).replace('.', ",");
        (
            format!("{c}\n"),
            values!(
                c = c,
                f0 = places(0),
                f1 = places(1),
                f2 = places(2),
                f6 = places(6),
                comma = comma
            ),
        )
    })
}

pub fn leap_year() -> Exercise {
    let inputs = [2024, 1900, 2000, 2023, 1996, 2100, 4, 1999, 2400, 1066];
    Exercise::new("{n} is {leap?not |}a leap year\n", &inputs, |n: u32| {
        let is_leap = n.is_multiple_of(400) || (n.is_multiple_of(4) && !n.is_multiple_of(100));
        (format!("{n}\n"), values!(n = n, leap = usize::from(is_leap)))
    })
}

pub fn triangle() -> Exercise {
    let inputs = [
        [3, 3, 3],
        [3, 4, 4],
        [3, 4, 5],
        [7, 7, 7],
        [5, 5, 8],
        [6, 7, 8],
        [1, 1, 1],
        [9, 2, 9],
        [10, 11, 12],
        [2, 3, 4],
    ];
    Exercise::new(
        "The triangle is {kind?equilateral|isosceles|scalene}.\n",
        &inputs,
        |sides: [u32; 3]| {
            let kind = std::collections::BTreeSet::from(sides).len() - 1;
            (
                format!("{} {} {}\n", sides[0], sides[1], sides[2]),
                values!(kind = kind, a = sides[0]),
            )
        },
    )
}

pub fn squares() -> Exercise {
    Exercise::new("Squares: {spaced}\n", &[5, 1, 8, 2, 12, 3, 10, 4, 7, 6], |n: u32| {
        let list = |range: std::ops::RangeInclusive<u32>, form: &str, gap: &str| {
            let item =
                |it: u32| form.replace('i', &it.to_string()).replace('#', &(it * it).to_string());
            Vec::from_iter(range.map(item)).join(gap)
        };
        let values = values!(
            n = n,
            spaced = list(1..=n, "#", " "),
            commas = list(1..=n, "#", ", "),
            lines = list(1..=n, "#", "\n"),
            table = list(1..=n, "i\t#", "\n"),
            sentences = list(1..=n, "The square of i equals #.", "\n"),
            short = list(1..=n - 1, "#", " "),
            long = list(1..=n + 1, "#", " "),
            early = list(0..=n, "#", " "),
            long_table = list(1..=n + 1, "Term i: #", "\n")
        );
        (format!("{n}\n"), values)
    })
}

pub fn division() -> Exercise {
    let inputs =
        [(12, 4), (7, 0), (90, 9), (-35, 5), (64, 2), (0, 0), (100, 4), (81, 3), (18, 1), (44, 4)];
    Exercise::new("{bad?Quotient: |Error: division by zero}{q}\n", &inputs, |(a, b): (i32, i32)| {
        let q = a.checked_div(b).map_or_else(String::new, |it| it.to_string());
        (
            format!("{a} {b}\n"),
            values!(q = q, any = a.checked_div(b).unwrap_or(a + 1), bad = usize::from(b == 0)),
        )
    })
}

pub fn fizz_buzz() -> Exercise {
    Exercise::new("{lines}\n", &[15, 1, 3, 5, 20, 7, 31, 10], |n: u32| {
        let list = |n: u32, both: &str, gap: &str| {
            let item = |it: u32| match (it % 3, it % 5) {
                (0, 0) => both.to_owned(),
                (0, _) => "Fizz".to_owned(),
                (_, 0) => "Buzz".to_owned(),
                _ => it.to_string(),
            };
            Vec::from_iter((1..=n).map(item)).join(gap)
        };
        let values = values!(
            lines = list(n, "FizzBuzz", "\n"),
            small = list(n, "FizzBuzz", ", ").to_lowercase(),
            unjoined = list(n, "Fizz", "\n"),
            long = list(n + 1, "FizzBuzz", "\n")
        );
        (format!("{n}\n"), values)
    })
}

pub fn reversal() -> Exercise {
    let inputs = ["hello", "stressed", "rust code", "abc", "one two three", "drawer"];
    Exercise::new("Text: Reversed: {back}\n", &inputs, |text: &str| {
        (format!("{text}\n"), values!(text = text, back = String::from_iter(text.chars().rev())))
    })
}

#[test]
fn numbers_are_found_by_their_place_when_their_labels_are_unknown() {
    clock().passes(&[
        "{time}",
        "Enter seconds: {n} seconds is {h} hours, {m} minutes and {s} seconds",
        "{h}h {m}m {s}s",
        "Horas: {h}\nMinutos: {m}\nSegundos: {s}",
        "{s} seconds\n{m} minutes\n{h} hours",
        "H:M:S - {h}:{m}:{s}",
    ]);
    clock().worded("{time}\n").passes(&["{h} hours {m} minutes {s} seconds", "{h}\n{m}\n{s}"]);
    change().passes(&[
        "Give the amount{q} quarters {d} dimes {k} nickels {p} pennies",
        "{n} cents makes {q} quarters and {rest} cents\nwhich is {d} dimes, {k} nickels and {p} pennies",
        "{q}q {d}d {k}n {p}p",
        "{q: quarters\n}{d: dimes\n}{k: nickels\n}{p: pennies\n}",
        "25c: {q}\n10c: {d}\n5c: {k}\n1c: {p}",
        "{q} x 25\n{d} x 10\n{k} x 5\n{p} x 1",
        "Pennies Nickels Dimes Quarters\n{p} {k} {d} {q}",
    ]);
}

#[test]
fn prompts_echoes_and_asides_are_wording() {
    sum().passes(&[
        "Two numbers for the sum\n{a} + {b} = {s}",
        "The sum of x and y is {s}",
        "Sum (if valid): {s}",
        "If added up, they make: {s}",
        "Lab 3, version 2\nEnter 2 numbers: s={s}",
        "La somme de {a} et {b} vaut {s}.",
        "合計は{s}です",
        "Sum: {s}\nDifference: {d}",
        "{s}",
    ]);
    larger().passes(&[
        "{max} is bigger than {min}",
        "max({a}, {b}) = {max}",
        "Smallest: {min}\nLargest: {max}",
        "Of {a} and {b}, {max} wins",
    ]);
}

#[test]
fn a_label_that_contradicts_the_answer_never_passes() {
    clock().refuses(&[
        "{h} minutes {m} hours {s} seconds",
        "{h} days {m} minutes {s} seconds",
        "{s}:{m}:{h}",
    ]);
    change().refuses(&[
        "Dimes: {q}\nQuarters: {d}\nNickels: {k}\nPennies: {p}",
        "{q} quarters {d} dimes {k} nickels",
        "Dimes Quarters Nickels Pennies\n{q} {d} {k} {p}",
        "Pennies | Nickels | Dimes | Quarters\n{q} | {d} | {k} | {p}",
        "Dimes, quarters, nickels, pennies: {q}, {d}, {k}, {p}",
        "Dimes  Quarters  Nickels  Pennies\n-----  --------  -------  -------\n{q}  {d}  {k}  {p}",
    ]);
    larger().refuses(&[
        "Smallest: {max}",
        "The smallest number is {max}",
        "Largest: {min}\nSmallest: {max}",
        "{a} {b}",
        "{min} is bigger than {max}",
        "You typed {max} and {min}",
        "Largest: {a}\nLargest: {b}",
    ]);
    sum().refuses(&[
        "debug {s}\nSum: {d}",
        "[dbg] total={s}\n{d}",
        "The product is {s}",
        "{a} - {b} = {s}",
        "Sum: {s} or {d}",
    ]);
    temperature().refuses(&["{f2} Celsius", "{c} F is {f2} C", "Kelvin: {f2}"]);
}

#[test]
fn decimals_agree_at_the_coarser_precision_and_a_whole_number_is_held() {
    temperature().passes(&["{f1}", "{c} C = {f6} F", "Ergebnis: {comma} °F"]);
    temperature().holds(&["Fahrenheit: {f0}"]);
}

#[test]
fn naming_the_input_instead_of_its_value_is_held() {
    larger().holds(&["the {which?first|second} is bigger"]);
}

#[test]
fn yes_and_no_are_told_apart_by_negation() {
    let right = [
        "{leap?False|True}",
        "Year? {leap?no leap year|leap year}",
        "{n} {leap?isn't|is} a leap year",
        "Leap: {leap?no|yes}",
        "{n} {leap?no es|es} bisiesto",
        "{n} ist {leap?kein|ein} Schaltjahr",
        "{leap?Common year|Leap year}",
        "Checks whether a year is a leap year or not\n{leap?NO|YES}",
    ];
    let inverted = [
        "{leap?True|False}",
        "{n} is {leap?|not }a leap year",
        "{n} {leap?es|no es} bisiesto",
        "Not a leap year: {leap?no|yes}",
        "{n} is a leap year\n{n} is not a leap year",
        "{leap?Apples|Pears}",
    ];
    leap_year().passes(&right);
    leap_year().refuses(&inverted);
    leap_year().worded("{leap?no|yes}\n").passes(&right[..6]);
    leap_year().worded("{leap?no|yes}\n").refuses(&inverted);
}

#[test]
fn a_category_may_have_other_words() {
    triangle().passes(&[
        "{kind?EQUILATERAL|ISOSCELES|SCALENE}",
        "Equilateral, isosceles or scalene? It is {kind?equilatral|isoceles|scalene}",
        "{kind?gleichseitig|gleichschenklig|unregelmäßig}",
    ]);
    triangle().refuses(&[
        "{kind?isosceles|equilateral|scalene}",
        "equilateral isosceles scalene",
        "{kind?equilateral|isosceles|isosceles}",
        "Triangle {a}",
    ]);
}

#[test]
fn a_sequence_may_have_any_layout_but_no_other_items() {
    let right = [
        "[{commas}]",
        "How many? {lines}",
        "n\tsquare\n{table}",
        "{sentences}",
        "The first {n} squares are: {spaced}\nBye",
    ];
    let wrong =
        ["{short}", "{long}", "{early}", "{long_table}", "debug: {spaced}\nSquares: {early}"];
    for reference in
        ["Squares: {spaced}\n", "{lines}\n", "The first {n} are [{commas}]\n", "{sentences}\n"]
    {
        squares().worded(reference).passes(&right);
        squares().worded(reference).refuses(&wrong);
    }
    fizz_buzz().passes(&["Up to? {small}"]);
    fizz_buzz().refuses(&["{unjoined}", "{long}"]);
    reversal().passes(&["{back}", "{text} backwards is {back}"]);
    reversal().refuses(&["Reversed: {text}"]);
}

#[test]
fn an_error_may_have_any_words_but_good_news_is_none() {
    division().passes(&["{bad?= |No se puede dividir}{q}", "{bad?|Too few pieces to share}{q}"]);
    division().refuses(&[
        "{bad?|Everything went fine.}{q}",
        "{bad?|No errors.}{q}",
        "{q}",
        "{bad?|Error\n}Result: {any}",
    ]);
}

#[test]
fn a_program_that_is_wrong_on_three_cases_loses_those_three() {
    clock().loses_three(&["{time}", "{h}h {m}m {s}s"], [1, 4, 7]);
    change().loses_three(
        &["Give the amount{q} quarters {d} dimes {k} nickels {p} pennies", "{q} {d} {k} {p}"],
        [0, 3, 8],
    );
    sum().loses_three(&["Ergebnis {s}", "Sum (if valid): {s}"], [0, 3, 8]);
    leap_year().loses_three(&["{leap?False|True}", "{leap?kein|ein} Schaltjahr"], [0, 3, 6]);
    triangle().loses_three(&["{kind?equilateral|isosceles|scalene}"], [0, 4, 7]);
    squares().loses_three(&["[{commas}]"], [0, 3, 8]);
}

#[test]
fn with_one_case_labels_decide_and_doubt_is_unclear() {
    let mut kit = change();
    kit.cases.truncate(1);
    kit.passes(&["{p} pennies, {k} nickels, {d} dimes, {q} quarters"]);
    kit.holds(&["{q} {d} {k} {p}"]);
    kit.each(&["Quarters: {d}\nDimes: {q}\nNickels: {k}\nPennies: {p}"], |signs| signs == "x");
}

#[test]
fn a_trace_may_lead_up_to_the_result() {
    let last = Exercise::new("Square: {value}\n", &[5, 1, 8, 2, 12, 3, 10, 4, 7, 6], |n: u32| {
        let trace = |range: &mut dyn Iterator<Item = u32>| {
            String::from_iter(range.map(|it| format!("square of {it} is {}\n", it * it)))
        };
        (
            format!("{n}\n"),
            values!(value = n * n, up = trace(&mut (1..=n)), past = trace(&mut (1..=n + 1))),
        )
    });
    last.passes(&["{up}"]);
    last.refuses(&["{past}"]);
    squares().passes(&["{sentences}\nThat makes {n} squares"]);
}

#[test]
fn a_list_that_is_printed_back_is_an_echo() {
    let inputs: [&[i32]; 6] = [
        &[3, 1, 4, 1, 5],
        &[9, 2],
        &[7, 8, 9],
        &[5, -3, 0, 12],
        &[6, 4, 2, 8, 1, 3],
        &[20, 10, 30],
    ];
    let sorting = || {
        Exercise::new("Sorted: {after}\n", &inputs, |list: &[i32]| {
            let spaced = |list: &[i32]| Vec::from_iter(list.iter().map(i32::to_string)).join(" ");
            let mut sorted = list.to_vec();
            sorted.sort_unstable();
            let sum: i32 = list.iter().sum();
            (
                spaced(list) + "\n",
                values!(before = spaced(list), after = spaced(&sorted), sum = sum),
            )
        })
    };
    sorting().passes(&["Before: [{before}]\nAfter: [{after}]"]);
    sorting().refuses(&["Sorted: {before}", "Original: {after}\nSorted: {before}"]);
    sorting().worded("You gave {before}\nSum: {sum}\n").passes(&["{sum}"]);
}

#[test]
fn a_bound_is_no_value_and_opposites_have_no_other_words() {
    sum().refuses(&["The sum is more than {s}", "The sum is not {s}"]);
    let guess = leap_year().worded("Too {leap?low|high}\n");
    guess.passes(&["That is too {leap?small|big}"]);
    guess.refuses(&["Too {leap?big|small}", "Guess {leap?lower|higher}"]);
    leap_year()
        .worded("{leap?Common|Leap}\n")
        .holds(&["Leap: {leap?False|True}\nCommon: {leap?True|False}"]);
}

#[test]
fn the_input_may_lead_a_sequence_unless_it_could_be_an_item() {
    let downwards = |step: fn(u32) -> u32| {
        Exercise::new("{items}\n", &[40, 9, 16, 33, 12, 21], move |n: u32| {
            let items = std::iter::successors(Some(step(n)), |&it| (it > 1).then(|| step(it)));
            let items = Vec::from_iter(items.map(|it| it.to_string()));
            (format!("{n}\n"), values!(n = n, items = items.join(" "), length = items.len()))
        })
    };
    downwards(|it| it / 2).passes(&["{n} {items}", "{items}\n{length}"]);
    downwards(|it| it - 1).holds(&["{n} {items}"]);
    squares().refuses(&["Squares: 1 4 9 16\nSquares: {spaced}"]);
}

#[test]
fn results_in_a_form_that_has_no_slots_are_held() {
    let mut coins = change();
    for (_, values) in &mut coins.cases {
        let count = |name: &str| values.iter().find(|it| it.0 == name).unwrap().1.parse().unwrap();
        let each = [("q", 25), ("d", 10), ("k", 5), ("p", 1)]
            .map(|(name, worth)| format!("Moneda {worth}\n").repeat(count(name)));
        values.push(("each", each.concat()));
    }
    coins.each(&["{each}"], |signs| signs.contains('?'));
    coins.passes(&["({q}, 'quarters')\n({d}, 'dimes')\n({k}, 'nickels')\n({p}, 'pennies')"]);
}

#[test]
fn a_letter_is_told_from_an_article_and_from_another_script() {
    let sizes = [31, 3, 12, 25, 8, 39, 17, 40, 21, 14, 77];
    let reference = "{band?Band: D|Band: C|Band: B|Band: A|Band: A|Error: too large}\n";
    let bands = Exercise::new(reference, &sizes, |n: u32| {
        (format!("{n}\n"), values!(n = n, band = (n / 10).min(5)))
    });
    bands.passes(&[
        "Size? {band?D|C|B|A|A|Please give a size below fifty}",
        "{band?d|c|b|a|a|Too large}",
        "{band?D등급|C등급|B등급|A등급|A등급|너무 큽니다}",
    ]);
    bands.refuses(&["{band?D|C|B|A|That is a full size|Too large}"]);
}

#[test]
fn a_row_too_many_fails_the_shortest_sequence_too() {
    let squares = squares();
    let table = |case: usize| {
        let rows = 1..=squares.cases[case].0.trim().parse::<u32>().unwrap().max(2);
        String::from_iter(rows.map(|it| format!("Row {} is {}\n", it + 10, it * it)))
    };
    assert_eq!(squares.verdicts(table).0, ".x........");
}

#[test]
fn a_table_is_read_by_its_heading() {
    change().passes(&[
        "Quarters Dimes Nickels Pennies\n{q} {d} {k} {p}",
        "Pennies | Nickels | Dimes | Quarters\n{p} | {k} | {d} | {q}",
        "Dimes  Quarters  Nickels  Pennies\n-----  --------  -------  -------\n{d}  {q}  {k}  {p}",
    ]);
}

#[test]
fn a_sequence_is_learned_though_one_answer_equals_its_input() {
    let inputs = [(1, 2, 3), (4, 9, 5), (2, 7, 2), (5, 3, 8), (10, 5, 6), (6, 11, 4), (3, 8, 7)];
    let steps =
        Exercise::new("Terms: {all}\n", &inputs, |(first, second, count): (u32, u32, u32)| {
            let terms =
                |count| (0..count).map(|it| (first + it * first.abs_diff(second)).to_string());
            let (all, long) = (Vec::from_iter(terms(count)), Vec::from_iter(terms(count + 1)));
            (
                format!("{first} {second} {count}\n"),
                values!(all = all.join(" "), long = long.join(" ")),
            )
        });
    steps.passes(&["Start, next and count? [{all}]"]);
    steps.refuses(&["Terms: {long}"]);
}

#[test]
fn a_dash_that_always_follows_the_colon_is_no_minus_sign() {
    change().passes(&["Quarters :-{q}\nDimes :-{d}\nNickels :-{k}\nPennies :-{p}"]);
    change().refuses(&["Quarters: -{q}\nDimes: -{d}\nNickels: -{k}\nPennies: -{p}"]);
    let sums = Exercise::new("Total: {total}\n", &[(3, 4), (10, 25), (6, 9), (47, 5)], |(a, b)| {
        (format!("{a} {b}\n"), values!(a = a, b = b, total = a + b))
    });
    sums.passes(&["Your total is :-{total}", "Two numbers :-{a} + {b} = {total}"]);
}

#[test]
fn a_result_may_go_by_the_name_of_its_operation() {
    let inputs = [(12, 4), (90, 9), (35, 5), (64, 2), (100, 4), (81, 3), (18, 6)];
    let reference = "Sum: {s}\nDifference: {d}\nProduct: {p}\nQuotient: {q}\n";
    let arithmetic = Exercise::new(reference, &inputs, |(a, b)| {
        (format!("{a} {b}\n"), values!(s = a + b, d = a - b, p = a * b, q = a / b))
    });
    arithmetic.passes(&["Division {q}\nMultiplication {p}\nSubtraction {d}\nAddition {s}"]);
    arithmetic.refuses(&["Division {s}\nMultiplication {d}\nSubtraction {p}\nAddition {q}"]);
}

#[test]
fn a_result_beside_an_error_message_is_held() {
    sum().holds(&["Two numbers: Invalid entry!\n{s}", "Sum: {s}\nError, start over."]);
    squares().holds(&["Illegal count\n{spaced}"]);
    sum().passes(&[
        "Invalid numbers end the program.\nEnter two numbers: {s}",
        "Sum: {s}\nEnter two more: Error: no input",
    ]);
}

#[test]
fn an_error_message_on_every_case_costs_only_the_cases_that_want_one() {
    division().each(&["Error: bad divisor\n{bad?Quotient: |}{q}"], |signs| signs == ".x...x....");
    division().holds(&["Error: bad divisor\n{bad?Quotient: |Cannot divide by zero}{q}"]);
}

fn rectangle(reference: &'static str) -> Exercise {
    let inputs = [(12, 4), (90, 9), (35, 5), (64, 2), (100, 7), (81, 3), (18, 6)];
    Exercise::new(reference, &inputs, |(w, h)| {
        (format!("{w}\n{h}\n"), values!(w = w, h = h, area = w * h, around = 2 * (w + h)))
    })
}

#[test]
fn a_row_of_numbers_under_one_label_is_held() {
    let rectangle = rectangle("Area: {area}\n");
    rectangle.holds(&["Area: {area} {around}", "Area = {area}, {around}, {w}."]);
    rectangle.passes(&["Area: {area}, {around} around", "Area: {area} ({w}, {h})"]);
}

#[test]
fn a_prompt_with_no_verb_names_the_input_too() {
    let rectangle = rectangle("Width: Height: Area: {area}\n");
    rectangle.holds(&["Width: Height: Width: {area}"]);
    rectangle.passes(&["Width: Height: {area}", "Width? Height? Surface: {area}"]);
}

#[test]
fn a_second_value_under_the_same_label_is_held() {
    rectangle("Area: {area}\n").holds(&["Flaeche = {area}Flaeche = {around}done"]);
}

#[test]
fn a_result_that_is_always_left_out_is_held_if_the_others_are_right() {
    let both = rectangle("Area: {area}\nPerimeter: {around}\n");
    both.holds(&["Area: {area}"]);
    both.each(&["Area: {w}"], |signs| !signs.contains(['.', '?']));
}

#[test]
fn a_note_may_be_named_by_its_worth() {
    let inputs = [16, 12, 7, 28, 35, 9, 21, 44, 13, 39];
    let notes = Exercise::new("Tens: {t}\nFives: {f}\nOnes: {o}\n", &inputs, |n: u32| {
        (format!("{n}\n"), values!(t = n / 10, f = n % 10 / 5, o = n % 5))
    });
    notes.passes(&["{o: $1 bills}\n{f: $5 bills}\n{t: $10 bills}\n"]);
    notes.refuses(&["{o: $5 bills}\n{f: $1 bills}\n{t: $10 bills}\n"]);
}
