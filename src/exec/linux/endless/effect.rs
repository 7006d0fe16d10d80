//! What one instruction reads and writes, for those whose result depends on nothing else.

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, InstructionInfoFactory, OpAccess, OpKind, Register,
    UsedMemory,
};

use super::places::{self, Places};

/// Also with a `v` in front. Left out are calls of the kernel, clocks, counters and random
/// numbers, the x87, and all that reads or sets a mode, such as `pushf` and `stmxcsr`.
const KNOWN: &str = "adc add addpd addps addsd addss and andn andnpd andnps andpd andps blsi \
    blsmsk blsr bswap bt btc btr bts bzhi call cbw cdq cdqe cmova cmovae cmovb cmovbe cmove cmovg \
    cmovge cmovl cmovle cmovne cmovno cmovnp cmovns cmovo cmovp cmovs cmp cmpsd cmpss cmpxchg \
    comisd comiss cqo cvtdq2pd cvtsd2si cvtsd2ss cvtsi2sd cvtsi2ss cvtss2sd cvttsd2si cvttss2si \
    cwd cwde dec div divpd divps divsd divss endbr64 fmadd132sd fmadd213sd fmadd231sd fmsub132sd \
    fmsub213sd fmsub231sd fnmadd132sd fnmadd213sd fnmadd231sd idiv imul inc ja jae jb jbe je jg \
    jge jl jle jmp jne jno jnp jns jo jp js kmovd kmovq kord kortestd ktestd lea leave maxsd maxss \
    minsd minss mov movapd movaps movbe movd movdqa movdqa64 movdqu movdqu64 movdqu8 movhlps \
    movhpd movhps movlhps movlpd movlps movmskpd movq movsd movss movsx movsxd movupd movups movzx \
    mul mulpd mulps mulsd mulss neg nop not or orpd orps packuswb paddb paddd paddq pand pandn \
    pause pbroadcastb pbroadcastd pcmpb pcmpeqb pcmpeqd pcmpgtb pcmpgtd pcmpistri pminub pmovmskb \
    pop popcnt por pshufb pshufd pshuflw psrldq psubb psubd psubq ptestmb ptestnmb punpckhbw \
    punpckhdq punpckhqdq punpckhwd punpcklbw punpckldq punpcklqdq punpcklwd push pxor pxorq ret \
    roundsd sarx sbb seta setae setb setbe sete setg setge setl setle setne setno setnp setns seto \
    setp sets shlx shrx shufpd shufps sqrtsd sqrtss sub subpd subps subsd subss test ucomisd \
    ucomiss unpckhpd unpcklpd unpcklps xadd xchg xor xorpd xorps";
/// These are known too. With some inputs they leave a result or a flag as it was.
const KNOWN_TO_KEEP: &str = "bsf bsr lzcnt rol ror sal sar shl shld shr shrd tzcnt";

#[derive(Default)]
pub struct Effect {
    pub reads: Places,
    pub writes: Places,
    /// Those of `writes` that keep nothing of their old value.
    pub overwrites: Places,
    /// What its addresses are made of.
    pub addressing: Places,
    /// Whether what it reads decides where it goes on, or whether it faults.
    pub decides: bool,
    pub memory: Vec<UsedMemory>,
}

impl Effect {
    pub fn of(code: &[u8], address: u64) -> Option<Self> {
        let instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
        let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
        // It only sets parts of registers to zero, which the decoder counts as mixing them all.
        if name == "vzeroupper" {
            return Some(Self::default());
        }
        let is_in = |list: &str| list.split(' ').any(|it| it == name.trim_start_matches('v'));
        let keeps = is_in(KNOWN_TO_KEEP);
        // These reach further than their operands say.
        let is_odd = instruction.is_string_instruction()
            || instruction.is_call_far_indirect()
            || instruction.is_jmp_far_indirect()
            || name.starts_with("bt") && instruction.op0_kind() == OpKind::Memory
            || name == "pop" && instruction.op0_register().full_register() == Register::RSP;
        if is_odd || !(keeps || is_in(KNOWN)) {
            return None;
        }

        let mut factory = InstructionInfoFactory::new();
        let info = factory.info(&instruction);
        let undefined = instruction.rflags_undefined();
        let mut effect = Self {
            reads: places::of_flags(instruction.rflags_read()),
            writes: places::of_flags(instruction.rflags_modified()),
            overwrites: places::of_flags(instruction.rflags_modified() & !undefined),
            addressing: 0,
            decides: instruction.flow_control() != FlowControl::Next
                || instruction.op_mask() != Register::None
                || ["div", "idiv", "cmpxchg"].contains(&&*name),
            memory: info.used_memory().to_vec(),
        };
        for used in info.used_registers() {
            let (register, access) = (used.register(), used.access());
            // No known instruction changes a segment.
            if register.is_segment_register() && !may_write(access) {
                continue;
            }
            let place = places::of_register(register)?;
            effect.reads |= if access == OpAccess::Write { 0 } else { place };
            effect.writes |= if may_write(access) { place } else { 0 };
            effect.overwrites |= if access == OpAccess::Write { place & !places::WIDE } else { 0 };
        }
        for register in effect.memory.iter().flat_map(|it| [it.base(), it.index()]) {
            effect.addressing |= places::of_register(register).unwrap_or(0);
        }
        // The stack pointer moves by a fixed amount, whatever is pushed or popped.
        if instruction.is_stack_instruction() || name == "leave" {
            effect.writes &= !places::STACK_POINTER;
        }
        effect.overwrites &= if keeps { 0 } else { effect.writes };
        Some(effect)
    }
}

pub fn may_write(access: OpAccess) -> bool {
    !matches!(access, OpAccess::Read | OpAccess::CondRead)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_comes_from_outside_is_unknown() {
        let syscall_rdtsc_rdrand_cpuid_lsl_pushf_stmxcsr_rep_movsd: [&[u8]; 8] = [
            b"\x0F\x05",
            b"\x0F\x31",
            b"\x0F\xC7\xF0",
            b"\x0F\xA2",
            b"\x0F\x03\xC0",
            b"\x9C",
            b"\x0F\xAE\x18",
            b"\xF3\xA5",
        ];
        for code in syscall_rdtsc_rdrand_cpuid_lsl_pushf_stmxcsr_rep_movsd {
            assert!(Effect::of(code, 0).is_none(), "{code:x?}");
        }
    }

    #[test]
    fn an_instruction_that_keeps_part_of_a_register_does_not_clean_it() {
        let (xmm0, rax) = (Register::XMM0, Register::RAX);
        let keepers: [(&str, &[u8], Register); 14] = [
            ("movhps", b"\x0F\x16\x03", xmm0),
            ("movlps", b"\x0F\x12\x03", xmm0),
            ("movhpd", b"\x66\x0F\x16\x03", xmm0),
            ("movlpd", b"\x66\x0F\x12\x03", xmm0),
            ("movhlps", b"\x0F\x12\xC1", xmm0),
            ("movlhps", b"\x0F\x16\xC1", xmm0),
            ("movsd", b"\xF2\x0F\x10\xC1", xmm0),
            ("sqrtsd", b"\xF2\x0F\x51\xC1", xmm0),
            ("cvtsi2sd", b"\xF2\x0F\x2A\xC3", xmm0),
            ("cvtsd2ss", b"\xF2\x0F\x5A\xC1", xmm0),
            ("roundsd", b"\x66\x0F\x3A\x0B\xC1\x00", xmm0),
            ("bsf", b"\x48\x0F\xBC\xC3", rax),
            ("cmove", b"\x48\x0F\x44\xC3", rax),
            ("mov al", b"\x88\xD8", rax),
        ];
        for (name, code, register) in keepers {
            let (effect, place) = (Effect::of(code, 0).unwrap(), places::of_register(register));
            assert_ne!(place.unwrap() & !effect.overwrites, 0, "{name}");
        }
    }
}
