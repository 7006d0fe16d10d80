//! A fix in words: a hint for the student, and its size and its kinds for the instructor.

use super::view::Audience;
use crate::model::{Cause, ExerciseEvidence, Fix, FixedLine, Place, Remark, Slip};
use crate::text::{count, printable};

pub struct FixView<'a> {
    /// One for each edit. They name the line and the kind of slip, and leave the thinking to the student.
    pub hints: Vec<Remark>,
    /// Empty where the reader may not see them.
    pub lines: &'a [FixedLine],
    pub summary: String,
}

impl<'a> FixView<'a> {
    pub fn of(fix: &'a Fix, diagnoses: &[Remark], audience: Audience) -> Self {
        let changes = count(fix.causes.len(), "small change");
        let proof = format!(
            "{changes}, every {} passes.",
            if fix.rests_on_samples { "sample" } else { "case" }
        );
        let summary = match (audience, &fix.smallest_case) {
            (Audience::Instructor, _) => {
                format!("{} from passing: with {proof}", count(fix.characters(), "character"))
            }
            (_, Some(case)) => {
                format!("With {proof} The smallest case that fails now is {}.", printable(case))
            }
            (_, None) => format!("With {proof}"),
        };
        let is_shown = fix.is_shown || audience == Audience::Instructor;
        let lines = if is_shown { &fix.lines[..] } else { &[] };
        Self { hints: hints(fix, diagnoses), lines, summary }
    }

    pub fn diff(&self) -> Vec<(&'static str, String)> {
        self.lines.iter().flat_map(diff).collect()
    }
}

/// Rows with their kinds: the place, the line as it is, and the line as it should be.
pub fn diff(FixedLine { file, line, from, to }: &FixedLine) -> Vec<(&'static str, String)> {
    let row = |sign: char, code: &str| format!("{sign} {}", printable(code.replace('\t', "    ")));
    let mut rows = vec![("where", printable(format!("{file}:{line}")))];
    rows.extend(from.lines().map(|it| ("from", row('-', it))));
    rows.extend(to.lines().map(|it| ("to", row('+', it))));
    rows
}

/// A diagnosis that the fix bears out leads that line's hint.
pub fn hints(fix: &Fix, diagnoses: &[Remark]) -> Vec<Remark> {
    let joined = |cause: &Cause| {
        let mut hint = hint(cause);
        if let Some(diagnosis) = diagnoses.iter().find(|it| bears_out(cause, it)) {
            let (first, rest) = hint.message.split_at(1);
            let said = diagnosis.message.trim_end_matches('.');
            let stop = if said.ends_with('?') { "" } else { "." };
            hint.message = format!("{said}{stop} {}{rest}", first.to_uppercase());
        }
        hint
    };
    let mut hints = Vec::from_iter(fix.causes.iter().map(joined));
    hints.dedup();
    hints
}

/// The diagnoses that no hint has taken in.
pub fn set_apart(ExerciseEvidence { fix, diagnoses, .. }: &ExerciseEvidence) -> Vec<Remark> {
    let causes = || fix.iter().flat_map(|fix| &fix.causes);
    diagnoses.iter().filter(|it| !causes().any(|cause| bears_out(cause, it))).cloned().collect()
}

/// An edit of printed text says nothing about a warning on its line.
fn bears_out(cause: &Cause, diagnosis: &Remark) -> bool {
    let is_text = matches!(cause.slip, Slip::ExtraOutput | Slip::Wording | Slip::Spacing);
    !is_text && hint(cause).place == diagnosis.place
}

fn hint(Cause { slip, file, lines }: &Cause) -> Remark {
    let others = Vec::from_iter(lines.iter().skip(1).map(usize::to_string));
    let also = match others.len() {
        0 => String::new(),
        1 => format!(" See line {} too.", others[0]),
        _ => format!(" See lines {} too.", crate::text::some_of(&others)),
    };
    let place = lines.first().map(|&line| Place { file: file.clone(), line });
    Remark { message: format!("{}{also}", words(*slip).1), place }
}

/// What to call a slip that several students share.
pub fn title(slip: Slip) -> &'static str {
    words(slip).0
}

fn words(slip: Slip) -> (&'static str, &'static str) {
    match slip {
        Slip::Punctuation => (
            "Missing or stray punctuation",
            "a `;`, a `:`, an `=` or a bracket is missing here, or there is one too many.",
        ),
        Slip::ExtraOutput => (
            "Output that was not asked for",
            "this prints something that the assignment does not ask for.",
        ),
        Slip::Wording => (
            "Wording of the output",
            "compare the text here with the expected output, letter by letter.",
        ),
        Slip::Spacing => {
            ("Spaces and line ends", "look at the spaces and the line ends that are printed here.")
        }
        Slip::NumberFormat => {
            ("How a number is printed", "look at the form in which the number is printed.")
        }
        Slip::Placeholder => {
            ("Getting a value into a text", "look at how the values get into the text.")
        }
        Slip::MissingSelf => {
            ("A missing `self.`", "is each name here the method's own, or the object's?")
        }
        Slip::MissingCall => {
            ("A function that is not called", "a function is named here. Is it called?")
        }
        Slip::DroppedResult => {
            ("A result that is not kept", "this gives a new value. Where does that go?")
        }
        Slip::InputFormat => (
            "How the input is read",
            "look at how the input is read. Do the format and the arguments fit?",
        ),
        Slip::ExitStatus => (
            "What `main` returns",
            "look at what `main` returns. It tells whether the program succeeded.",
        ),
        Slip::LoopCondition => ("A loop's condition", "look at the loop's condition."),
        Slip::LoopStep => ("A loop's step", "look at how the loop moves on to its next round."),
        Slip::Condition => {
            ("A condition", "look at the condition. For which values should it hold?")
        }
        Slip::Operator => ("A wrong operator", "is each operator here the one that you mean?"),
        Slip::Constant => ("A wrong constant", "look at the fixed value that is written here."),
        Slip::OffByOne => ("Off by one", "something here is one too many or one too few."),
        Slip::Variable => ("A wrong variable", "is each variable here the one that you mean?"),
        Slip::UnknownName => {
            ("A name that does not exist", "a name here is not defined. Check how it is spelt.")
        }
        Slip::Order => ("Two values in the wrong order", "look at the order of the values."),
        Slip::FirstValue => {
            ("A variable's first value", "look at the value that a variable starts with.")
        }
        Slip::Type => (
            "A wrong type",
            "look at the types. Is each value a whole number, a fraction or a text, and does it fit?",
        ),
        Slip::Collection => (
            "Lists, items and positions",
            "which is a list here, which an item, and which a position?",
        ),
        Slip::PrintForReturn => {
            ("`print` for `return`", "this prints a value. Does the caller get it?")
        }
        Slip::MissingReturn => {
            ("A missing `return`", "what does the function return when it comes this far?")
        }
        Slip::NeedlessStatement => {
            ("A statement too many", "should this statement be here at all?")
        }
        Slip::Nesting => (
            "Code in the wrong loop or branch",
            "when should this run? Look at the loop, `if` or `else` that it belongs to.",
        ),
    }
}
