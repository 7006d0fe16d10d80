use super::*;

const ERRORS: &[&str] = &[
    "No tile at 0 4",
    "no stone there",
    "Error",
    "ERROR: empty",
    "Empty",
    "Empty space!",
    "Invalid selection.",
    "That spot is empty, so there are no liberties.",
    "There isn't a piece at (0, 4).",
    "(0, 4) is empty",
    "0 4 is an empty point",
    "Row 0, column 4 is empty.",
    "Row: 0 Col: 4 is empty",
    "Error: no stone at row 0 col 4",
    "Error 404: stone not found",
    "No group at 0,4",
    "Nothing there, bye",
    "You picked a dash",
    "You chose a '-', which is not a stone",
    "That is an open intersection",
    "Please pick a point with a stone on it",
    "Please enter the row and column of a stone next time. That one is empty.",
    "You must choose b or w",
    "Try again.",
    "That point is empty, so the group size is 0.",
    "*** Oops! ***",
    "\x1b[31mNot a stone\x1b[0m",
    "Error: position (0, 4) does not contain a stone.",
    "The selected point is '-' (empty).",
    "- is not a stone",
    "Hey, that's just a space",
    "Pick a stone!",
    "Choose a black or white stone.",
    "Enter a point that has a stone.",
    "Select an occupied point",
    "Row 0 col 4 has no stone",
    "Which stone? There is none at 0 4",
    "What? That is an empty spot",
    "Note: there is no stone there",
    "Invalid input: 0 4",
    "Invalid row/column:",
    "Empty space at row 0, column 4",
    "Empty: 0, 4",
    "Empty point: (0, 4)",
    "No group size or liberties for an empty point",
    "Only b or w can be chosen",
    "Error: -1 is not a piece",
    "-1: not a valid piece",
    "7 isn't a stone",
    "Invalid piece: -",
    "Please enter a valid position.",
    "FoundBoards an open point",
    "No stone there (TODO: ask again)",
    "Todo está vacío",
    "Casilla vacía...",
    "N/A",
    "Casilla vacía",
    "Здесь нет камня",
    "这里没有棋子",
];

fn findings(stdout: &str, stderr: &str, usual: Option<&str>) -> Vec<Finding> {
    let usual =
        usual.map(|usual| GO.usual_output(&go_case("3 4", &MARKED, 6, 5), &run(usual)).unwrap());
    let expected = expect(&GO, "0 4\n", "Enter row & col: No tile at 0 4\n");
    GO.judge(&expected, &Execution { stderr: stderr.into(), ..run(stdout) }, usual.as_ref())
}

fn unmarked() -> String {
    plain(&MARKED).replace('*', "-").to_lowercase()
}

#[test]
fn only_the_message_check_applies_to_an_answer_without_a_result() {
    let applying = |case: Expected| (0..5).filter(|&check| case.applies(check)).collect::<Vec<_>>();
    assert_eq!(applying(expect(&GO, "0 4", "Enter row & col: No tile at 0 4\n")), [2]);
    assert_eq!(applying(go_case("3 4", &MARKED, 6, 0)), [0, 1, 3, 4]);
    assert_eq!(verdict("message = { when = 'Error' }", "All is well", ""), "does not apply");
}

#[test]
fn an_error_passes_in_any_wording_on_either_stream() {
    let mut misread = Vec::new();
    for (turn, &error) in ERRORS.iter().enumerate() {
        for prompt in prompts().skip(turn % 4).step_by(4) {
            let usual = format!("{prompt}{}{NUMBERS}", plain(&MARKED));
            for (stdout, stderr) in [
                (format!("{prompt}{error}\n"), ""),
                (format!("{}{prompt}\n{error}\nGoodbye!", unmarked()), ""),
                (format!("{prompt}{}{error}", unmarked()), ""),
                (prompt.clone(), error),
            ] {
                let found = faults(&findings(&stdout, stderr, Some(&usual)));
                let alone = faults(&findings(&stdout, stderr, None));
                // With nothing to compare with, a reply that no prompt sets off may be a title.
                let is_set_off = prompt.ends_with([':', '?', '>', '\n'])
                    || prompt.trim_end().ends_with([':', '?', '>']);
                if !found.is_empty() || (is_set_off && !alone.is_empty()) {
                    misread.push((error.into(), format!("{prompt:?}: {found:?}, alone {alone:?}")));
                }
            }
        }
    }
    assert_none(misread);
}

#[test]
fn prompts_greetings_and_headings_are_no_message() {
    let mut misread = Vec::new();
    for prompt in prompts() {
        for rest in [
            "",
            "\nThanks for playing!\n",
            "You entered 0 4\n",
            "\nPress any key to continue . . .",
            "Board:\n{board}",
            "\nHere is the board\n{board}b = black, - = empty\n",
            "\nTODO\n",
            "\nTODO: print an error for an empty point\n",
            "\nNot implemented yet\n",
            "\nCalculating group...\n",
            "\nSearching the neighbours...\n",
            "\nValid move! Stone found.\n",
            "\n- Done -\n",
            "Group size: 0\nLiberties: 0\n",
            "{board}The group has 0 stones and no liberties\n",
        ] {
            let stdout = prompt.clone() + &rest.replace("{board}", &unmarked());
            let usual = format!("{prompt}{}{NUMBERS}", plain(&MARKED));
            for usual in [None, Some(&*usual)] {
                let stderr = "sh: 1: pause: not found\nTERM environment variable not set.\n";
                let found = faults(&findings(&stdout, stderr, usual));
                if found != "Empty point" {
                    misread.push((rest.into(), format!("{prompt:?} {}: {found}", usual.is_some())));
                }
            }
        }
    }

    assert_none(misread);
}

#[test]
fn what_a_program_always_prints_is_no_message() {
    for always in ["Made by Ada Quill", "Gracias por jugar", "Error: no stone there"] {
        let usual = format!("Point: {}{NUMBERS}{always}\n", plain(&MARKED));
        let said_of = |stdout: String| said(&findings(&stdout, "", Some(&usual))[2]);
        assert_eq!(
            said_of(format!("Point: {always}\n")),
            "expected an error message, yours prints none"
        );
        assert_eq!(said_of(format!("Point: Vacío\n{always}\n")), "passed");
        assert_eq!(said_of(format!("Point: Vacío: 0 4\n{always}\n")), "passed");
    }
}

#[test]
fn a_message_must_come_with_no_result() {
    let said_of = |rest: &str| said(&findings(&format!("Point: No tile\n{rest}"), "", None)[2]);
    let start = "expected an error message and no result, yours prints";
    assert_eq!(said_of(&plain(&MARKED)), format!("{start} a marked board"));
    assert_eq!(said_of("Group size: 1\n"), format!("{start} \"Group size: 1\""));
    assert_eq!(said_of("Group size: 0\nLiberties: 2\n"), format!("{start} \"Liberties: 2\""));
}

/// The faults of a reply, from a program that otherwise prints `usual` before its result.
fn faults_of_reply(reply: &str, usual: &str) -> String {
    let usual = format!("Point: {usual}\n{}{NUMBERS}", plain(&MARKED));
    faults(&findings(&format!("Point: {reply}\n"), "", Some(&usual)))
}

#[test]
fn what_may_or_may_not_be_an_error_is_left_to_a_person() {
    for reply in [
        "No stone there.\nGroup size: 0\nLiberties: 0",
        "Group size: 0\nLiberties: 0\nThat spot is empty",
        "Casilla vacía\n0 stones, 0 liberties",
        "Error: -1 is a bad piece",
        "Checking whether the point is empty...",
        "Calculando grupo...",
        "Please enter a location that has a stone: ",
        "Neighbours visited successfully",
    ] {
        assert_eq!(faults_of_reply(reply, ""), "Empty point?", "{reply}");
    }
}

#[test]
fn naming_the_cell_is_an_error_unless_the_program_always_does() {
    for reply in ["You picked -", "You picked: -", "Position (0, 4) is '-'. Exiting."] {
        assert_eq!(faults_of_reply(reply, ""), "", "{reply}");
        assert_ne!(faults_of_reply(reply, &reply.replace('-', "b")), "", "{reply}");
    }
    assert_eq!(faults(&findings("Point: You picked -\n", "", None)), "Empty point?");
}

#[test]
fn a_lone_line_without_a_complaint_may_be_a_title() {
    assert_eq!(faults(&findings("Go Group Finder\n", "", None)), "Empty point?");
}
