//! Runs a program built with AddressSanitizer and UndefinedBehaviorSanitizer.

use anyhow::Result;

use super::report::{self, Report};
use super::{Failed, JudgedProgram, side_build};
use crate::build::{Built, Recipe};
use crate::judge::{Judge, Runner};
use crate::model::{Ending, Execution, File, Limits, MIB, Remark, Verdict};

const FLAGS: [&str; 5] = [
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-w",
];
/// Tells a finding from the program's own exit status.
pub const STATUS: i32 = 86;
const MOST_RERUNS: usize = 3;
/// Beyond the problem's limit. A diagnosis that needs more is not made.
const MEMORY_FOR_DIAGNOSIS: u64 = 128 * MIB;

/// What the sanitizers see in a few of the failed cases.
pub(super) fn find(judged: &JudgedProgram, failed: &[Failed]) -> Result<Vec<Remark>> {
    if judged.is_interactive() {
        return Ok(Vec::new());
    }
    let built = build(judged.judge, judged.recipe, false)?;
    let memory = judged.judge.limits.memory.saturating_add(MEMORY_FOR_DIAGNOSIS);
    let (runner, own) = (runner(judged.judge, &built, 1, memory), judged.recipe.own_files());
    let brief = Runner::new(judged.judge, &built.program, super::brief(runner.limits()));
    // One case of each verdict, then others.
    let is_first =
        |index: usize| failed[..index].iter().all(|it| it.verdict != failed[index].verdict);
    let (firsts, others): (Vec<_>, Vec<_>) = (0..failed.len()).partition(|&index| is_first(index));
    let mut found = Vec::new();
    for case in firsts.into_iter().chain(others).take(MOST_RERUNS).map(|index| failed[index]) {
        let is_slow = case.verdict == Verdict::TimeLimit;
        let run = if is_slow { &brief } else { &runner }.run(&case.prepared.case.input)?;
        // A run that came to its end had stack enough without the sanitizers.
        let is_ours =
            |it: &Report| it.meaning == report::ENDLESS && case.verdict == Verdict::WrongOutput;
        found.extend(reported(&run, &own).filter(|it| !is_ours(it)).map(Remark::from));
        if !found.is_empty() || matches!(run.ending, Ending::Exceeded(_)) {
            break;
        }
    }
    Ok(found)
}

pub fn reported(run: &Execution, own: &[&File]) -> Option<Report> {
    report::read(&run.stderr, own).filter(|_| run.ending == Ending::Exited(STATUS))
}

pub fn build(judge: &Judge, recipe: &Recipe, finds_leaks: bool) -> Result<Built> {
    // Some programs link only once a constant or an inline function has been optimised away.
    let choices = ["-O0", "-O1"].map(|level| [&FLAGS[..], &[level]].concat());
    let mut built = side_build::build(judge, recipe, &choices)?;
    // On macOS the sanitizers abort unless told not to, and Apple's refuse to look for leaks.
    let ending = format!("exitcode={STATUS}:abort_on_error=0");
    let address = format!(
        "{ending}:handle_abort=1:detect_stack_use_after_return=1:quarantine_size_mb=32:detect_leaks={}",
        u8::from(finds_leaks && !cfg!(target_os = "macos"))
    );
    let undefined = format!("{ending}:print_stacktrace=1");
    built
        .program
        .env
        .extend([("ASAN_OPTIONS".into(), address), ("UBSAN_OPTIONS".into(), undefined)]);
    Ok(built)
}

pub fn runner<'r>(judge: &'r Judge, built: &'r Built, slowdown: u32, memory: u64) -> Runner<'r> {
    // Writing a report takes time too.
    let cpu = judge.limits.cpu.saturating_mul(slowdown).max(Limits::default().cpu);
    let processes = judge.limits.processes.saturating_add(2);
    let limits = Limits { cpu, wall: Limits::wall_for(cpu), memory, processes, ..judge.limits };
    Runner::new(judge, &built.program, limits)
}
