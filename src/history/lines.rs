//! Compares two versions of a file by their lines.

use std::collections::HashMap;
use std::time::Instant;

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// Git looks this far for a zero byte.
const BINARY_SNIFF: usize = 8000;

/// How many lines were added, and how many removed.
pub fn changed(old: &[u8], new: &[u8], deadline: Instant) -> (usize, usize) {
    if is_binary(old) || is_binary(new) {
        return (0, 0);
    }
    let (old_count, new_count) = (lines(old).count(), lines(new).count());
    if old.is_empty() || new.is_empty() {
        return (new_count, old_count);
    }
    // Lines that only one side has cannot be kept. Without them a rewritten file is quick.
    let numbers: HashMap<_, _> = lines(old).zip(0_usize..).collect();
    let new: Vec<_> = lines(new).filter_map(|line| numbers.get(line).copied()).collect();
    let mut is_shared = vec![false; old_count];
    new.iter().for_each(|number| is_shared[*number] = true);
    let old: Vec<_> = lines(old).map(|line| numbers[line]).filter(|it| is_shared[*it]).collect();
    let steps = capture_diff_slices_deadline(Algorithm::RawMyers, &old, &new, Some(deadline));
    let equal = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    let kept: usize = equal.map(|step| step.old_range().len()).sum();
    (new_count - kept, old_count - kept)
}

/// How much of the larger file is in both, in percent.
pub fn likeness(old: &[u8], new: &[u8]) -> usize {
    let mut unmatched = HashMap::<_, usize>::new();
    pieces(old).for_each(|piece| *unmatched.entry(piece).or_default() += 1);
    let mut shared = 0;
    for piece in pieces(new) {
        if let Some(count @ 1..) = unmatched.get_mut(piece) {
            *count -= 1;
            shared += piece.len();
        }
    }
    shared * 100 / old.len().max(new.len()).max(1)
}

/// Git cuts a file so when it looks for renames.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(bytes).flat_map(|line| line.chunks(64))
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(BINARY_SNIFF)].contains(&0)
}
