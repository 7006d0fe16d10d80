//! A problem's own checker, in the convention of Kattis or of testlib.

use anyhow::{Context, Result, bail, ensure};

use super::{Judge, PreparedCase, Runner};
use crate::exec::{Conversation, Request, Talk};
use crate::model::{
    Case, Content, Ending, Execution, Finding, Hindrance, Input, JudgedCase, Layout, Limits,
    Mistake, Placed, Points, Program, Protocol,
};
use crate::text;

const INPUT: &str = "casegrade/case.in";
const ANSWER: &str = "casegrade/case.ans";
const OUTPUT: &str = "casegrade/output.txt";
const FEEDBACK: &str = "casegrade/feedback/";
const FEEDBACK_FILES: [&str; 4] =
    ["teammessage.txt", "judgemessage.txt", "score.txt", "score_multiplier.txt"];

pub struct CheckerReply {
    pub finding: Finding,
    pub share: Option<Points>,
    /// For the judges alone.
    pub judge_message: String,
}

impl CheckerReply {
    const ACCEPTED: Self =
        Self { finding: Finding::Passed, share: None, judge_message: String::new() };

    fn rejected(message: &[u8]) -> Self {
        let summary = match text::excerpt(message.trim_ascii(), 5) {
            message if message.is_empty() => "the checker rejected it".to_owned(),
            message => message,
        };
        let mistake = Mistake::new("rejected by the checker", summary);
        Self { finding: Finding::Failed(mistake), ..Self::ACCEPTED }
    }

    pub fn finding_for(&self, check: &str) -> Finding {
        match &self.finding {
            Finding::Failed(mistake) => {
                Finding::Failed(Mistake { check: check.to_owned(), ..mistake.clone() })
            }
            other => other.clone(),
        }
    }
}

impl Judge<'_> {
    pub(super) fn consult_checker(&self, case: &Case, run: &Execution) -> Result<CheckerReply> {
        let check = |output: &[u8]| {
            self.with_checker_request(case, output, |request| self.builder.sandbox.run(request))
        };
        let checked = check(&run.stdout)?;
        // An interpreter that cannot start the checker also exits with 1, and says the same to any output.
        let is_suspect = self.protocol() == Protocol::Testlib
            && matches!(checked.ending, Ending::Exited(1 | 2))
            && !checked.stderr.is_empty()
            && !checked.stderr.starts_with(b"wrong")
            && !checked.stderr.starts_with(b"partially");
        if let Some(answer) = case.answer.as_ref().filter(|_| is_suspect) {
            let control = check(&answer.stdout)?;
            ensure!(
                (control.ending, &control.stderr) != (checked.ending, &checked.stderr),
                "the checker rejects the expected output too\n{}",
                text::excerpt(&control.stderr, 5)
            );
        }
        self.reply(case, &checked)
    }

    /// Gives no reply where the program's own ending decides the verdict.
    pub(super) fn converse(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
    ) -> Result<(Execution, Option<CheckerReply>)> {
        let mut talk = self.talk(runner, prepared, Talk::Plain)?;
        let has_failed = talk.program.ending != Ending::Exited(0)
            || talk.interactor.ending != Ending::Exited(42);
        let is_in_doubt = talk.program.hindrance == Some(Hindrance::Neighbours)
            || talk.program.ending.is_killed();
        if runner.is_just_too_slow(&talk.program) || (has_failed && is_in_doubt) {
            talk = self.talk(runner, prepared, Talk::Alone)?;
        }
        let mut run = talk.program;
        runner.hold_to_limits(&mut run);
        let rejected_first =
            talk.interactor_ended_first && talk.interactor.ending == Ending::Exited(43);
        let failed_first = talk.interactor_ended_first
            && !matches!(talk.interactor.ending, Ending::Exited(42 | 43))
            && !matches!(run.ending, Ending::Exceeded(_));
        if prepared.fault(&run, runner).is_some() && !rejected_first && !failed_first {
            return Ok((run, None));
        }
        // The interactor wrote to a program that had already left.
        const BROKEN_PIPE: i32 = 13;
        if talk.interactor.ending == Ending::Signalled(BROKEN_PIPE) {
            return Ok((
                run,
                Some(CheckerReply::rejected(b"the program ended before the conversation did")),
            ));
        }
        Ok((run, Some(self.reply(prepared.case, &talk.interactor)?)))
    }

    /// Runs a failed case of an interactive problem again, to show what each side said.
    pub(super) fn record(
        &self,
        program: &Program,
        prepared: &PreparedCase,
        judged: &mut JudgedCase,
    ) {
        if let Some(failure) = &mut judged.result.failure
            && let Ok(talk) = self.talk(&self.runner(program), prepared, Talk::Recorded)
        {
            failure.transcript = super::shown::transcript(&talk.program);
        }
    }

    fn talk(&self, runner: &Runner, prepared: &PreparedCase, how: Talk) -> Result<Conversation> {
        let input = Input { stdin: Vec::new(), ..prepared.case.input.clone() };
        runner.with_request(&input, |program| {
            self.with_checker_request(prepared.case, b"", |interactor| {
                self.builder.sandbox.converse(program, interactor, how)
            })
        })
    }

    fn protocol(&self) -> Protocol {
        self.problem.checker.as_ref().map(|checker| checker.protocol).unwrap_or_default()
    }

    fn with_checker_request<T>(
        &self,
        case: &Case,
        output: &[u8],
        send: impl FnOnce(&Request) -> Result<T>,
    ) -> Result<T> {
        let program = &self.checker.as_ref().context("the problem has no checker")?.program;
        let answer = case.answer.as_ref().map(|answer| answer.stdout.to_vec()).unwrap_or_default();
        let place =
            |name: &str, bytes| Placed { name: name.to_owned(), content: Content::Bytes(bytes) };
        let mut given = vec![
            place(INPUT, case.input.stdin.clone()),
            place(ANSWER, text::with_plain_line_ends(answer)),
        ];
        let (paths, stdin) = match self.protocol() {
            Protocol::Kattis => {
                given.push(place(&format!("{FEEDBACK}.keep"), Vec::new()));
                ([INPUT, ANSWER, FEEDBACK], output)
            }
            Protocol::Testlib => {
                given.push(place(OUTPUT, output.to_vec()));
                ([INPUT, OUTPUT, ANSWER], &[][..])
            }
        };
        let case_files: Vec<Placed> = case.input.files.iter().map(Placed::from).collect();
        send(&Request {
            command: [&program.command[..], &paths.map(str::to_owned), &case.checker_args].concat(),
            env: program.env.clone(),
            stdin,
            files: case_files.iter().chain(&program.files).chain(&given).collect(),
            readable: program.readable.clone(),
            limits: Limits { wall: Limits::TOOL.wall + self.limits.wall, ..Limits::TOOL },
            collect: FEEDBACK_FILES.map(|name| format!("{FEEDBACK}{name}")).to_vec(),
            ..Request::default()
        })
    }

    fn reply(&self, case: &Case, checked: &Execution) -> Result<CheckerReply> {
        let reply = match self.protocol() {
            Protocol::Kattis => kattis_reply(case, checked, self.problem.layout)?,
            Protocol::Testlib => testlib_reply(checked)?,
        };
        let Some(reply) = reply else {
            let how = match super::Fault::of(checked, &Limits::TOOL, false) {
                Some(fault) => fault.description.replace(", not 0", ""),
                None => "ended with exit status 0, where 42 accepts and 43 rejects".to_owned(),
            };
            bail!("the checker {how}\n{}", text::excerpt(&checked.stderr, 5));
        };
        // In a legacy Kattis package it is the group's total that is bounded.
        let is_in_range = reply.share.as_ref().is_none_or(|share| *share <= Points::from(1));
        ensure!(
            is_in_range || case.may_exceed_full_score,
            "the checker's score is above {}, the most for this case",
            case.full_score.round()
        );
        Ok(reply)
    }
}

fn kattis_reply(case: &Case, checked: &Execution, layout: Layout) -> Result<Option<CheckerReply>> {
    let [for_student, for_staff, score, multiplier] =
        FEEDBACK_FILES.map(|name| checked.files.get(&format!("{FEEDBACK}{name}")));
    Ok(match checked.ending {
        Ending::Exited(42) => {
            let share = match (score, multiplier) {
                (Some(_), Some(_)) => {
                    bail!("the checker wrote both score.txt and score_multiplier.txt")
                }
                (Some(score), None) => Some(&number(score)? / &case.full_score),
                (None, multiplier) => {
                    multiplier.map(|multiplier| number(multiplier)).transpose()?
                }
            };
            Some(CheckerReply { share, ..CheckerReply::ACCEPTED })
        }
        Ending::Exited(43) if layout == Layout::Kattis => Some(CheckerReply {
            judge_message: for_staff
                .map(|it| text::excerpt(it.trim_ascii(), 5))
                .unwrap_or_default(),
            ..CheckerReply::rejected(for_student.map_or(&[], Vec::as_slice))
        }),
        Ending::Exited(43) => {
            Some(CheckerReply::rejected(for_student.or(for_staff).map_or(&[], Vec::as_slice)))
        }
        _ => None,
    })
}

/// The prefix decides before the exit status, which is ambiguous for a partly right answer.
fn testlib_reply(checked: &Execution) -> Result<Option<CheckerReply>> {
    let said = checked.stderr.trim_ascii();
    let first_word =
        |rest: &[u8]| number(rest.split(|byte| b") \n".contains(byte)).next().unwrap_or_default());
    let share = match (said.strip_prefix(b"partially correct ("), said.strip_prefix(b"points ")) {
        (Some(percent), _) => Some(&first_word(percent)? / &Points::from(100)),
        (_, Some(fraction)) => Some(first_word(fraction)?),
        _ => None,
    };
    Ok(match (share, checked.ending) {
        (Some(share), Ending::Exited(_)) => Some(if share == Points::from(1) {
            CheckerReply::ACCEPTED
        } else {
            CheckerReply { share: Some(share), ..CheckerReply::rejected(said) }
        }),
        (None, Ending::Exited(0)) => Some(CheckerReply::ACCEPTED),
        // An interpreter that fails also exits with 1, but says so with a traceback.
        (None, Ending::Exited(1 | 2 | 4 | 8))
            if !said.starts_with(b"Traceback") && !said.starts_with(b"Exception in") =>
        {
            Some(CheckerReply::rejected(said))
        }
        _ => None,
    })
}

fn number(bytes: &[u8]) -> Result<Points> {
    let number = text::decode(bytes).trim().parse().ok().filter(|number| *number >= 0.0);
    number.and_then(Points::from_f64).with_context(|| {
        format!("the checker's score `{}` is not a number", text::excerpt(bytes, 1))
    })
}
