//! Steps through one period of a loop, and proves that it repeats for ever.
//!
//! A period is a series of known instructions, on private memory, that ends where it began. Call a
//! place (a part of a register, a flag, a byte) varying if it differs between the period's two
//! ends, or if the period computes it from a varying one. Suppose that no varying place reaches a
//! branch, a jump target, an address or an instruction that can fault. The next period starts with
//! the same values in all other places. So it runs the same instructions on the same addresses, and
//! leaves those same values again. By induction, so does every later one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use iced_x86::{OpAccess, Register, UsedMemory};
use libc::user_regs_struct as Registers;

use super::effect::{Effect, may_write};
use super::memory::Memory;
use super::places::{self, Places};
use super::tracee::Tracee;

/// A loop that has changed more bytes than this is at work, and slow to examine.
const MOST_CHANGED: usize = 512;
const MOST_PASSES: usize = 8;
const CODE_SEGMENT_OF_64_BITS: u64 = 0x33;

struct Step {
    effect: Rc<Effect>,
    touched: Vec<(Range<u64>, OpAccess)>,
}

#[derive(Clone, PartialEq)]
struct Varying {
    places: Places,
    bytes: BTreeSet<u64>,
}

/// `Some` is the proof. Counts `steps_left` down.
pub fn find(tracee: &mut Tracee, steps_left: &mut usize) -> Option<()> {
    let (memory, start) = (Memory::of(tracee)?, (tracee.registers()?, tracee.vector_state()?));
    // With these bits of `mxcsr` set, no floating-point value faults.
    let masks_faults = u16::from_le_bytes([start.1[24], start.1[25]]) & 0x1F80 == 0x1F80;
    (masks_faults && start.0.cs == CODE_SEGMENT_OF_64_BITS).then_some(())?;
    let (mut effects, mut steps) = (BTreeMap::new(), Vec::new());
    let (mut first_values, mut changed) = (BTreeMap::new(), BTreeSet::new());
    let mut now = start.0;
    loop {
        *steps_left = steps_left.checked_sub(1)?;
        let decode = || Some(Rc::new(Effect::of(&memory.code_at(now.rip)?, now.rip)?));
        let effect = effects.entry(now.rip).or_insert_with(decode).clone()?;
        let locate = |used: &UsedMemory| {
            Some((bytes_of(used, &now).filter(|it| memory.is_private(it))?, used.access()))
        };
        let touched: Vec<_> = effect.memory.iter().map(locate).collect::<Option<_>>()?;
        let written = || touched.iter().filter(|it| may_write(it.1)).map(|it| &it.0);
        for bytes in written() {
            for (address, value) in bytes.clone().zip(memory.read(bytes)?) {
                first_values.entry(address).or_insert(value);
            }
        }
        tracee.step()?;
        for bytes in written() {
            for (address, value) in bytes.clone().zip(memory.read(bytes)?) {
                match first_values.get(&address) == Some(&value) {
                    true => changed.remove(&address),
                    false => changed.insert(address),
                };
            }
        }
        steps.push(Step { effect, touched });
        now = tracee.registers()?;
        // This may be only an inner loop's turn, so a failure is not the end.
        if now.rip == start.0.rip && changed.len() <= MOST_CHANGED {
            let places = places::differing(&start, &(now, tracee.vector_state()?));
            if repeats(&steps, Varying { places, bytes: changed.clone() }).is_some() {
                return Some(());
            }
        }
    }
}

fn bytes_of(used: &UsedMemory, registers: &Registers) -> Option<Range<u64>> {
    let start = used.virtual_address(0, |register, _, _| match register {
        Register::FS => Some(registers.fs_base),
        Register::GS => Some(registers.gs_base),
        _ if register.is_segment_register() => Some(0),
        _ if register.is_gpr64() => places::general(registers).get(register.number()).copied(),
        _ => None,
    })?;
    Some(start..start.checked_add(used.memory_size().size() as u64)?).filter(|it| !it.is_empty())
}

/// Widens the varying places until a period adds none.
fn repeats(period: &[Step], mut varying: Varying) -> Option<()> {
    for _ in 0..MOST_PASSES {
        let mut after = varying.clone();
        period.iter().try_for_each(|step| after.follow(step))?;
        after.places |= varying.places;
        after.bytes.extend(&varying.bytes);
        if after == varying {
            return Some(());
        }
        varying = after;
    }
    None
}

impl Varying {
    /// `None` if something that varies decides what the step does.
    fn follow(&mut self, Step { effect, touched }: &Step) -> Option<()> {
        let mut loads = touched.iter().filter(|it| it.1 != OpAccess::Write);
        let varies = self.places & effect.reads != 0
            || loads.any(|it| self.bytes.range(it.0.clone()).next().is_some());
        if self.places & effect.addressing != 0 || varies && effect.decides {
            return None;
        }
        let stores = touched.iter().filter(|it| may_write(it.1)).flat_map(|it| it.0.clone());
        if varies {
            self.places |= effect.writes;
            self.bytes.extend(stores);
        } else {
            // A store that may not happen counts as a load too, so its bytes did not vary.
            self.places &= !effect.overwrites;
            stores.for_each(|address| _ = self.bytes.remove(&address));
        }
        Some(())
    }
}
