//! The layout of a pack and of its index, as `gitformat-pack` gives it. `None` means damage.

use std::cmp::Ordering;

use super::objects::Id;

pub enum Form {
    Whole,
    DeltaOfOffset(usize),
    DeltaOfId(Id),
}

pub struct Entry<'a> {
    pub form: Form,
    /// When it is inflated.
    pub size: usize,
    /// From its zlib stream to the end of the pack.
    pub packed: &'a [u8],
}

/// Where in its pack an object is, by an index of version 2.
pub fn offset_of(index: &[u8], id: &Id) -> Option<usize> {
    let (fan_out, tables) = index.strip_prefix(b"\xfftOc\0\0\0\x02")?.split_at_checked(256 * 4)?;
    let (count, length) = (word(fan_out, 255)?, id.0.len());
    let (ids, tables) = tables.split_at_checked(count.checked_mul(length)?)?;
    // The checksums stand between the ids and the offsets.
    let offsets = tables.get(count * 4..)?;
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        match ids[middle * length..][..length].cmp(&id.0) {
            Ordering::Less => low = middle + 1,
            Ordering::Greater => high = middle,
            // Larger offsets have a table of their own, but a pack of 2 GiB is not read.
            Ordering::Equal => return word(offsets, middle),
        }
    }
    None
}

fn word(table: &[u8], place: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*table.get(place * 4..)?.first_chunk()?) as usize)
}

pub fn entry(pack: &[u8], offset: usize, id_length: usize) -> Option<Entry<'_>> {
    let mut rest = pack.get(offset..)?;
    let first = *rest.split_off_first()?;
    let high = if first & 0x80 == 0 { 0 } else { size(&mut rest)? };
    let size = high.checked_mul(16)? | usize::from(first & 0x0f);
    let form = match (first >> 4) & 7 {
        1..=4 => Form::Whole,
        6 => Form::DeltaOfOffset(offset.checked_sub(distance(&mut rest)?)?),
        7 => Form::DeltaOfId(Id(rest.split_off(..id_length)?.to_vec())),
        _ => return None,
    };
    Some(Entry { form, size, packed: rest })
}

/// Seven bits a byte, the lowest first.
pub fn size(rest: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..usize::BITS - 7).step_by(7) {
        let byte = *rest.split_off_first()?;
        size |= usize::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(size);
        }
    }
    None
}

/// Seven bits a byte, the highest first, with one added at each further byte.
fn distance(rest: &mut &[u8]) -> Option<usize> {
    let mut distance = 0_usize;
    loop {
        let byte = *rest.split_off_first()?;
        distance |= usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(distance);
        }
        distance = distance.checked_add(1)?.checked_mul(128)?;
    }
}
