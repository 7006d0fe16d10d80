//! Tells whether an executable runs on any x86-64 Linux, whatever libraries that has.

pub const MAGIC: &[u8] = b"\x7fELF";
pub const DYNAMIC: &str = "not statically linked";
const X86_64: usize = 62;
/// The kind of program header that names a dynamic loader.
const INTERPRETER: usize = 3;

/// What keeps it from that, completing "it is …".
pub fn obstacle(bytes: &[u8]) -> Option<&'static str> {
    if !bytes.starts_with(MAGIC) {
        return Some("not a Linux executable");
    }
    let is_64_bit_little_endian = bytes.get(4..6) == Some(&[2, 1]);
    if !is_64_bit_little_endian || number(bytes, 18, 2) != Some(X86_64) {
        return Some("not built for x86-64");
    }
    match header_kinds(bytes) {
        None => Some("damaged"),
        Some(kinds) if kinds.contains(&INTERPRETER) => Some(DYNAMIC),
        Some(_) => None,
    }
}

fn header_kinds(bytes: &[u8]) -> Option<Vec<usize>> {
    let table = bytes.get(number(bytes, 32, 8)?..)?;
    let (size, count) = (number(bytes, 54, 2)?, number(bytes, 56, 2).filter(|count| *count > 0)?);
    (0..count).map(|index| number(table, index * size, 4)).collect()
}

fn number(bytes: &[u8], start: usize, length: usize) -> Option<usize> {
    let digits = bytes.get(start..start.checked_add(length)?)?.iter().rev();
    usize::try_from(digits.fold(0, |sum: u64, &digit| sum << 8 | u64::from(digit))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn executable(machine: u8, kinds: &[u8]) -> Vec<u8> {
        let mut bytes = vec![0; 64];
        bytes[..6].copy_from_slice(b"\x7fELF\x02\x01");
        (bytes[18], bytes[32], bytes[54], bytes[56]) = (machine, 64, 56, kinds.len() as u8);
        bytes.extend(kinds.iter().flat_map(|&kind| [kind].into_iter().chain([0; 55])));
        bytes
    }

    #[test]
    fn only_a_static_x86_64_executable_will_do() {
        assert_eq!(obstacle(&executable(62, &[1, 2])), None);
        assert_eq!(obstacle(&executable(62, &[6, 3, 1])), Some("not statically linked"));
        assert_eq!(obstacle(&executable(183, &[1])), Some("not built for x86-64"));
        assert_eq!(obstacle(b"MZ"), Some("not a Linux executable"));
    }

    #[test]
    fn a_file_cut_short_in_its_headers_is_refused() {
        let whole = executable(62, &[1, 1]);
        assert!((0..64 + 56 + 4).all(|length| obstacle(&whole[..length]).is_some()));
    }
}
