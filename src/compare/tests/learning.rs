use super::together::*;

fn learned(exercise: &Exercise) -> Vec<String> {
    let comparer = exercise.comparer();
    let lesson = comparer.lesson().unwrap();
    let checks = lesson.checks.iter().zip(&lesson.descriptions);
    let warnings = lesson.warnings.iter().map(|warning| format!("warning: {warning}"));
    checks.map(|(check, wants)| format!("{}: {wants}", check.name)).chain(warnings).collect()
}

fn names(exercise: &Exercise) -> Vec<String> {
    learned(exercise).iter().map(|line| line.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn numbers_are_named_by_the_words_beside_them() {
    let coins = ["Quarters", "Dimes", "Nickels", "Pennies", "warning"];
    assert_eq!(
        names(&change().worded("Change: {q} quarters, {d} dimes, {k} nickels, {p} pennies\n")),
        coins
    );
    assert_eq!(names(&sum().worded("The sum of {a} and {b} is {s}.\n")), ["Sum"]);
    assert_eq!(names(&sum().worded("Lab 3\n{a} + {b} = {s}\n")), ["Result"]);
    assert_eq!(
        names(&temperature().worded("{c} degrees Celsius is {f2} degrees Fahrenheit\n")),
        ["Degrees Fahrenheit"]
    );
}

#[test]
fn each_kind_of_result_is_told_in_plain_words() {
    assert_eq!(learned(&leap_year()), [r#"Choice: a choice among "leap year", "not a leap year""#]);
    assert_eq!(
        learned(&squares()),
        [
            "Sequence: numbers in order, with none missing and none added, such as 1 4 9 16 25 36 … 121 144"
        ]
    );
    assert_eq!(
        learned(&division()),
        [
            "Quotient: a number, as in Quotient: «3»",
            r#"Error message: an error message in any words and no result, where the answer has "Error" (2 times)"#
        ]
    );
}

#[test]
fn cases_that_are_too_few_or_too_alike_get_a_warning() {
    let warns = |exercise: &Exercise, words: &str| {
        let lines = learned(exercise);
        assert!(
            lines.iter().any(|it| it.starts_with("warning") && it.contains(words)),
            "{lines:?}"
        );
    };
    let mut few = sum();
    few.cases.truncate(3);
    warns(&few, "too little to learn from in 3 cases");
    warns(&change(), r#""Nickels" is always 0 or 1"#);
    warns(&sum().worded("Sum: {s}\nTotal: {s}\n"), r#""Total" always equals "Sum""#);
    warns(&sum().worded("You gave {a} and {b}\n"), "nothing in the answers changes");
    warns(&leap_year().worded("{leap?no|yes}\n"), "not to what");
}
