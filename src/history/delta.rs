//! Rebuilds an object from another and the delta between them.

use anyhow::{Context, Result, ensure};

use super::budget::Budget;
use super::pack;

const DAMAGED: &str = "its delta is damaged";

pub fn apply<'a>(base: &'a [u8], mut delta: &'a [u8], budget: &mut Budget) -> Result<Vec<u8>> {
    ensure!(pack::size(&mut delta) == Some(base.len()), DAMAGED);
    let size = pack::size(&mut delta).context(DAMAGED)?;
    budget.spend_on_object(size)?;
    let mut bytes = Vec::with_capacity(size);
    while !delta.is_empty() {
        let piece = next_piece(base, &mut delta).filter(|it| it.len() <= size - bytes.len());
        bytes.extend_from_slice(piece.context(DAMAGED)?);
    }
    ensure!(bytes.len() == size, DAMAGED);
    Ok(bytes)
}

/// An instruction either copies from the base, or brings its own bytes.
fn next_piece<'a>(base: &'a [u8], delta: &mut &'a [u8]) -> Option<&'a [u8]> {
    let instruction = *delta.split_off_first()?;
    if instruction & 0x80 == 0 {
        return delta.split_off(..usize::from(instruction)).filter(|piece| !piece.is_empty());
    }
    // Each of the other bits says whether one byte of the offset or the length is given.
    let mut number = |first_bit: usize, bytes: usize| {
        let mut given = (0..bytes).filter(|byte| instruction & (1 << (first_bit + byte)) != 0);
        given.try_fold(0, |sum, byte| {
            Some(sum | usize::from(*delta.split_off_first()?) << (8 * byte))
        })
    };
    let (offset, length) = (number(0, 4)?, number(4, 3)?);
    base.get(offset..)?.get(..if length == 0 { 0x10000 } else { length })
}
