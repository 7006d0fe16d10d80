use super::*;

/// Row, column, size and liberties, chosen so that each is sometimes mistakable for another.
const FACTS: [[usize; 4]; 6] =
    [[3, 4, 6, 5], [3, 4, 3, 4], [2, 0, 1, 0], [0, 1, 1, 1], [8, 7, 7, 8], [1, 2, 21, 12]];

const PROMPT: &str = "Enter row & col: ";
/// Pairing every wording with everything else is slow, so one in so many is taken.
const EVERY: usize = 7;

const REMARKS: [&str; 12] = [
    "Capitals = group, * = liberty",
    "* marks the liberties of the group",
    "Upper case stones are the group",
    "Results:",
    "=== GROUP AND LIBERTIES ===",
    "Group information",
    "Counting liberties...",
    "You chose {r} {c}",
    "Selected stone: ({r}, {c})",
    "Stone type: b",
    "Assignment 7",
    "Thanks for playing Go!",
];

fn fill(wording: &str, [row, column, size, liberties]: [usize; 4]) -> String {
    let placed = if wording.contains("{board}") { "" } else { "{board}" };
    format!("{placed}{wording}\n")
        .replace("{board}", &plain(&MARKED))
        .replace("{r}", &row.to_string())
        .replace("{c}", &column.to_string())
        .replace("{s}", &size.to_string())
        .replace("{l}", &liberties.to_string())
}

fn all_wordings() -> impl Iterator<Item = String> {
    wordings(include_str!("numbers.txt"))
}

/// The program is right on the other cases, which are read only where this one is not plain.
pub fn judged(frame: &str, wording: &str, facts: [usize; 4], printed: [usize; 4]) -> Vec<Finding> {
    let case = |[row, column, size, liberties]: [usize; 4], printed| {
        let expected = go_case(&format!("{row} {column}\n"), &MARKED, size, liberties);
        (expected, run(frame.replace("{wording}", &fill(wording, printed))))
    };
    let (expected, own) = case(facts, printed);
    GO.judge_if_plain(&expected, &own, None).unwrap_or_else(|| {
        let others =
            Vec::from_iter(FACTS.into_iter().filter(|it| *it != facts).map(|it| case(it, it)));
        let all = others.iter().map(|(expected, run)| (expected, run)).chain([(&expected, &own)]);
        GO.judge(&expected, &own, Some(&GO.style(&Vec::from_iter(all))))
    })
}

fn check(
    prompt: &str,
    wordings: impl IntoIterator<Item = String>,
    facts: [usize; 4],
    printed: [usize; 4],
    wanted: &str,
) -> Vec<(String, String)> {
    let misread = wordings.into_iter().filter_map(|wording| {
        let findings = judged(&format!("{prompt}{{wording}}"), &wording, facts, printed);
        let how = || format!("{prompt:?} {facts:?} {:?}", [1, 4].map(|at| said(&findings[at])));
        (faults(&findings) != wanted).then(|| (wording, how()))
    });
    misread.collect()
}

#[test]
fn every_wording_is_read_whatever_the_numbers() {
    assert_none(FACTS.into_iter().flat_map(|f| check(PROMPT, all_wordings(), f, f, "")).collect());
}

#[test]
fn every_wording_is_read_after_any_prompt() {
    // Where the board comes first, it stands between the prompt and the numbers.
    let direct = all_wordings().filter(|wording| wording.contains("{board}"));
    let some = direct.chain(all_wordings().step_by(EVERY).map(|wording| wording + "\n{board}"));
    let some: Vec<_> = some.filter(|wording| wording.matches("{board}").count() == 1).collect();
    let misread = prompts().flat_map(|prompt| check(&prompt, some.clone(), FACTS[0], FACTS[0], ""));
    assert_none(misread.collect());
}

#[test]
fn every_wording_is_read_beside_other_remarks() {
    let misread = (0..).zip(REMARKS).flat_map(|(turn, remark)| {
        let some = all_wordings().skip(turn % EVERY).step_by(EVERY);
        let around =
            some.flat_map(|words| [format!("{remark}\n{words}"), format!("{words}\n{remark}")]);
        check(PROMPT, around, FACTS[0], FACTS[0], "")
    });
    assert_none(misread.collect());
}

#[test]
fn a_wrong_number_fails_its_own_check_in_every_wording() {
    for (printed, wanted) in [
        ([3, 4, 7, 5], "Group size"),
        ([3, 4, 6, 4], "Liberties"),
        ([3, 4, 5, 6], "Group size, Liberties"),
    ] {
        assert_none(check(PROMPT, all_wordings(), FACTS[0], printed, wanted));
    }
}

fn faults_of(size: usize, liberties: usize, words: &str) -> String {
    let output = format!("Enter row & col: {}{words}\n", plain(&MARKED));
    faults(&GO.judge(&go_case("3 4", &MARKED, size, liberties), &run(output), None))
}

#[test]
fn numbers_may_be_spelled_out() {
    for (size, liberties, words) in [
        (1, 1, "The group has one stone and one liberty"),
        (1, 1, "A single stone with 1 liberty"),
        (4, 0, "The group has 4 stones and no liberties"),
        (4, 0, "Group size: 4\nNo liberties!"),
        (4, 0, "Group size: 4 no liberties"),
        (4, 0, "Group size: 4\nLiberties: none"),
        (4, 0, "Group size: 4\nThis group doesn't have any liberties"),
        (6, 5, "six\nstones\n5\nliberties"),
        (21, 12, "Twenty-one stones, twelve liberties"),
    ] {
        assert_eq!(faults_of(size, liberties, words), "", "{words}");
        assert_eq!(faults_of(size, liberties + 1, words), "Liberties", "{words}");
    }
}

#[test]
fn a_missing_number_is_not_made_up_from_another() {
    assert_eq!(faults_of(6, 6, "Group size: 6"), "Liberties");
    assert_eq!(faults_of(5, 5, "The group has 5 liberties"), "Group size");
    assert_eq!(faults_of(4, 3, "Group and liberties at row 3, column 4"), "Group size, Liberties");
    assert_eq!(faults_of(6, 0, "Group size: 6\nLiberties: not done yet"), "Liberties");
    assert_eq!(faults_of(6, 0, "Group size: 6\nLiberties:"), "Liberties");
    assert_eq!(faults_of(9, 5, "Board size: 9\nLiberties: 5"), "Group size");
}

#[test]
fn many_candidates_earn_nothing() {
    let each = |form: &str| (0..=81).map(|n| form.replace('#', &n.to_string())).collect::<String>();
    for guesses in [
        each("# "),
        each("#\n"),
        each("Group size: #\nLiberties: #\n"),
        each("# stones # liberties "),
        format!("Group size: {}\nLiberties: {}", each("# "), each("#, ")),
        format!("Group size:\n{}Liberties:\n{}", each("#\n"), each("#\n")),
        format!("{} stones\n{} liberties", each(" #"), each(" #")),
        "Group size: 0-81\nLiberties: 0 to 81".into(),
        "Group size: 6, 7 or 8\nLiberties: 5/6/7".into(),
    ] {
        for (size, liberties) in [(6, 5), (1, 0), (81, 0), (72, 81)] {
            assert_eq!(faults_of(size, liberties, &guesses), "Group size, Liberties", "{guesses}");
        }
    }
}

#[test]
fn two_readings_are_left_to_a_person_if_one_is_right() {
    assert_eq!(faults_of(6, 5, "Group size: 6\nGroup size: 7\nLiberties: 5"), "Group size?");
    assert_eq!(faults_of(6, 5, "Group size: 6\nLiberties: 4 or 5"), "Liberties?");
    assert_eq!(faults_of(6, 5, "Group size: 6\nLiberties: 3 or 4"), "Liberties");
    assert_eq!(faults_of(6, 5, "6 5"), "Group size?, Liberties?");
    assert_eq!(faults_of(6, 5, "Group size: 6\nWays out: 5"), "Liberties?");
    assert_eq!(faults_of(6, 5, "Group size: 6\nWays out: 4"), "Liberties");
}

#[test]
fn a_running_count_may_lead_up_to_the_result() {
    assert_eq!(faults_of(3, 5, "size: 1\nsize: 2\nsize: 3\nSize: 3\nLiberties: 5"), "");
    assert_eq!(faults_of(2, 5, "size: 1\nsize: 2\nsize: 3\nSize: 3\nLiberties: 5"), "Group size");
}

#[test]
fn feedback_gives_both_numbers() {
    let findings = sample_findings(plain(&MARKED) + "Group size: -6\nLiberties: 7");
    assert_eq!(said(&findings[1]), "expected 6, yours -6");
    assert_eq!(said(&findings[4]), "expected 5, yours 7");
}

#[test]
fn decimals_are_read_as_money_is_written() {
    let check = "number = { labels = ['total'], absolute-tolerance = 0.01 }";
    for right in
        ["Total: $1,234.50", "total 1234.5", "Total (with 15% tip): 1234.51.", "£1234.49 total"]
    {
        assert_eq!(verdict(check, "Total: 1234.50", right), "passed", "{right}");
    }
    assert_eq!(
        verdict(check, "Total: 1234.50", "Total: 1234.52"),
        "expected 1234.50, yours 1234.52"
    );
    assert_eq!(verdict(check, "Total: -3.50", "Total: -$3.50"), "passed");
    assert_ne!(verdict(check, "Total: 3.50", "Total: nan"), "passed");
    assert_ne!(verdict(check, "Total: 9007199254740993", "Total: 9007199254740992"), "passed");
    assert_eq!(verdict(check, "Total: 85%", "The total is 85 %"), "passed");
}

fn balance(expected: &str, form: &str, sign: &str) -> String {
    let output = form.replace('±', sign).replace('#', "12.50");
    verdict("number = { labels = ['balance'] }", &format!("Balance: {expected}"), output)
}

#[test]
fn a_minus_sign_counts_after_any_punctuation_and_beside_a_currency() {
    let forms = "|Balance|±#|;Balance....±#;Balance->±#;Balance=>±#;Balance: <±#>;Balance: [±#];\
        Balance: *±#*;Balance: \"±#\";Balance: €±#;Balance: ±€#;Balance: ±$ #;Balance: $ ±#;\
        Balance,±#;Balance:____±#;Balance: USD±#;Balance: ±USD #;Balance: ± #;\
        Balance - ±#;Balance ±#;Balance:±#;Balance is ±#;±# is the balance";
    for form in forms.split(';') {
        assert_eq!(balance("12.50", form, ""), "passed", "{form}");
        assert_eq!(balance("-12.50", form, ""), "expected -12.50, yours 12.50", "{form}");
        for minus in ["-", "−", "–"] {
            assert_eq!(balance("-12.50", form, minus), "passed", "{form} {minus}");
            assert_eq!(balance("12.50", form, minus), "expected 12.50, yours -12.50", "{form}");
        }
    }
    assert!(balance("12.50", "Balance: Ksh#", "").starts_with("unclear: you print 12.50"));
}

#[test]
fn a_dash_that_may_be_a_separator_is_read_either_way() {
    for form in ["Balance-#", "Balance----#", "Balance ($)-#", "Balance-$#"] {
        assert_eq!([balance("12.50", form, ""), balance("-12.50", form, "")], ["passed"; 2]);
        assert_eq!(balance("13.50", form, ""), "expected 13.50, yours 12.50");
    }
    assert_eq!(balance("-12.50", "Balance - #", ""), "expected -12.50, yours 12.50");
    assert_eq!(balance("-12.50", "Balance is-#", ""), "passed");
    assert_eq!(
        balance("12.50", "Balance is-#", ""),
        "unclear: expected 12.50, yours -12.50 if that dash is a minus sign"
    );
}

#[test]
fn a_currency_may_be_a_label() {
    assert_eq!(verdict("number = { labels = ['eur'] }", "EUR: 9", "USD 10\nEUR 9"), "passed");
}

#[test]
fn an_answer_that_gives_two_values_is_the_authors_mistake() {
    let answer = Answer { stdout: b"Sum: 1\nSum: 2\n".to_vec().into(), ..Answer::default() };
    let comparer = comparer("number = { labels = ['sum'] }").unwrap();
    let error = comparer.expect(&Input::default(), &answer, &[]).unwrap_err();
    assert_eq!(error.message, "the answer gives both 1 and 2 as \"sum\"");
}
