//! Seccomp: closes what neither a view nor Landlock covers. A refused call returns an error.
//!
//! The filter is assembled here because it needs several errors, ranges of calls and questions to
//! the helper in one program, which `seccompiler` cannot express.

use std::ffi::{c_int, c_long};
use std::io::{self, Read};
use std::os::fd::{FromRawFd, OwnedFd};

use libc::sock_filter as Instruction;

use super::layers::Layers;
use super::policy::{self, Action, Rule, Test};
use super::sys;

/// Offsets in `seccomp_data`, on a little-endian machine.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;

const fn argument(index: u32) -> u32 {
    16 + 8 * index
}

/// Puts this process and all that it starts under the filter. Returns where the filter's
/// questions arrive, unless the kernel is too old or somebody else is listening already.
pub fn install(layers: &Layers) -> io::Result<Option<OwnedFd>> {
    let architecture = policy::ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let mut pass = [0; 8];
    std::fs::File::open("/dev/urandom")?.read_exact(&mut pass)?;
    let pass = *sys::PASS.get_or_init(|| u64::from_ne_bytes(pass));
    let rules = policy::rules(layers);
    // Letting a call go on after a question came with Linux 5.5, and handing over files with 5.9.
    if sys::kernel_is_at_least(5, 9) {
        let program = assemble(architecture, &rules, Some(pass));
        // From Linux 5.19 a signal no longer interrupts a call while we work on its answer.
        let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let patient = load(&program, listen | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
        if let Ok(fd) = patient.or_else(|_| load(&program, listen)) {
            // SAFETY: the kernel has just made this descriptor for us.
            return Ok(Some(unsafe { OwnedFd::from_raw_fd(fd as c_int) }));
        }
    }
    load(&assemble(architecture, &rules, None), 0).map(|_| None)
}

fn load(program: &[Instruction], flags: libc::c_ulong) -> io::Result<c_long> {
    let program =
        libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
    // Older kernels otherwise switch on a mitigation that slows the program by up to a third.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel copies the program, which outlives the call.
    sys::checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })
}

/// The first rule that matches decides. Without a `pass` there is nobody to ask.
fn assemble(architecture: u32, rules: &[Rule], pass: Option<u64>) -> Vec<Instruction> {
    let unknown = give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let mut program = vec![
        read(ARCHITECTURE),
        jump(libc::BPF_JEQ, architecture, 1, 0),
        unknown,
        read(NUMBER),
        jump(libc::BPF_JGE, policy::FIRST_UNKNOWN_CALL, 0, 1),
        unknown,
    ];
    for rule in rules {
        let action = match (rule.action, pass) {
            (Action::Refuse(error), _) => vec![give(libc::SECCOMP_RET_ERRNO | error as u32)],
            (Action::Ask, Some(pass)) => ask(pass),
            (Action::Ask, None) => continue,
        };
        let body = when(rule.test, action);
        for (index, &call) in rule.calls.iter().enumerate() {
            let later = (rule.calls.len() - 1 - index) as u8;
            let otherwise = if later == 0 { body.len() as u8 } else { 0 };
            program.push(jump(libc::BPF_JEQ, call as u32, later, otherwise));
        }
        program.extend(body);
    }
    program.push(give(libc::SECCOMP_RET_ALLOW));
    program
}

/// Does `action` if the test holds, and else goes on with the call's number loaded again.
fn when(test: Test, action: Vec<Instruction>) -> Vec<Instruction> {
    let skip = action.len() as u8;
    let check = match test {
        Test::Always => return action,
        Test::AnyBit(index, bits) => {
            vec![read(argument(index)), jump(libc::BPF_JSET, bits, 0, skip)]
        }
        Test::Masked(index, mask, value) => vec![
            read(argument(index)),
            statement(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mask),
            jump(libc::BPF_JEQ, value, 0, skip),
        ],
    };
    [check, action, vec![read(NUMBER)]].concat()
}

fn ask(pass: u64) -> Vec<Instruction> {
    vec![
        read(argument(5)),
        jump(libc::BPF_JEQ, pass as u32, 0, 3),
        read(argument(5) + 4),
        jump(libc::BPF_JEQ, (pass >> 32) as u32, 0, 1),
        give(libc::SECCOMP_RET_ALLOW),
        give(libc::SECCOMP_RET_USER_NOTIF),
    ]
}

fn statement(code: u32, k: u32) -> Instruction {
    Instruction { code: code as u16, jt: 0, jf: 0, k }
}

fn read(offset: u32) -> Instruction {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn give(verdict: u32) -> Instruction {
    statement(libc::BPF_RET | libc::BPF_K, verdict)
}

fn jump(comparison: u32, k: u32, jt: u8, jf: u8) -> Instruction {
    Instruction { jt, jf, ..statement(libc::BPF_JMP | comparison | libc::BPF_K, k) }
}
