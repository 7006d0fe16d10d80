//! Sets of registers and flags, one bit for each part that can be written alone.

use iced_x86::{Register, RflagsBits};
use libc::user_regs_struct as Registers;

pub type Places = u128;

/// The parts of a general register, which has a bit for each from bit 0 on.
const PARTS: [u64; 4] = [0xFF, 0xFF00, 0xFFFF_0000, 0xFFFF_FFFF_0000_0000];
pub const STACK_POINTER: Places = 0b1111 << (4 * 4);
const XMM0: Places = 1 << 64;
/// All vector state but `xmm0` to `xmm15`. No instruction overwrites the whole of it.
pub const WIDE: Places = 1 << 80;
/// Each flag, with its bit in `rflags`.
const FLAGS: [(u32, u32); 6] = {
    type F = RflagsBits;
    [(F::CF, 0), (F::PF, 2), (F::AF, 4), (F::ZF, 6), (F::SF, 7), (F::OF, 11)]
};

pub fn of_flags(flags: u32) -> Places {
    Places::from(flags) << 96
}

/// `None` for the kinds that we do not follow, such as those of the x87.
pub fn of_register(register: Register) -> Option<Places> {
    let number = register.full_register().number();
    if register.is_gpr() {
        let is_high_byte = (Register::AH..=Register::BH).contains(&register);
        let parts = if is_high_byte { 0b10 } else { (2 << register.size().ilog2()) - 1 };
        Some(parts << (4 * number))
    } else if register.is_vector_register() && number < 16 {
        Some(XMM0 << number | if register.is_xmm() { 0 } else { WIDE })
    } else {
        (register.is_vector_register() || register.is_k()).then_some(WIDE)
    }
}

/// In the order of their numbers.
pub fn general(it: &Registers) -> [u64; 16] {
    let Registers { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, .. } = *it;
    let Registers { r8, r9, r10, r11, r12, r13, r14, r15, .. } = *it;
    [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15]
}

/// Where two states differ, each being the registers and their `xsave` area.
pub fn differing(old: &(Registers, [u8; 4096]), new: &(Registers, [u8; 4096])) -> Places {
    let mut places = 0;
    let mut note = |differs: bool, place: Places| places |= if differs { place } else { 0 };
    for (number, (before, after)) in general(&old.0).into_iter().zip(general(&new.0)).enumerate() {
        for (part, mask) in PARTS.into_iter().enumerate() {
            note((before ^ after) & mask != 0, 1 << (4 * number + part));
        }
        let xmm = 160 + 16 * number..176 + 16 * number;
        note(old.1[xmm.clone()] != new.1[xmm], XMM0 << number);
    }
    for (flag, bit) in FLAGS {
        note((old.0.eflags ^ new.0.eflags) >> bit & 1 != 0, of_flags(flag));
    }
    note(old.1[416..] != new.1[416..], WIDE);
    places
}
