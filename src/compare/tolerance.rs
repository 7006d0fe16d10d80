//! When two written numbers count as the same.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Tolerance {
    pub fn validate(self) -> Result<Self, String> {
        match self.relative.filter(|relative| *relative >= 1.0) {
            Some(relative) => Err(format!(
                "a relative tolerance of {relative} would let any answer pass; it is a fraction, such as 1e-6"
            )),
            None => self.ensure_not_negative(),
        }
    }

    pub fn ensure_not_negative(self) -> Result<Self, String> {
        let mut limits = [self.absolute, self.relative].into_iter().flatten();
        match limits.find(|limit| !limit.is_finite() || *limit < 0.0) {
            Some(limit) => Err(format!("a tolerance must be a number from 0 up, not {limit}")),
            None => Ok(self),
        }
    }

    pub fn is_set(self) -> bool {
        self != Self::default()
    }

    /// The largest difference from `expected` that is allowed.
    pub fn around(self, expected: f64) -> f64 {
        self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * expected.abs())
    }

    /// A whole number must be met exactly, however long it is. A decimal may be off.
    pub fn accepts(self, expected: &[u8], actual: &[u8]) -> bool {
        let is_whole = !expected.iter().any(|byte| b".eE".contains(byte));
        if let (true, Some(actual)) = (is_whole, whole_number(actual)) {
            return whole_number(expected) == Some(actual);
        }
        let (Some(wanted), Some(got)) = (value(expected), value(actual)) else {
            return expected == actual;
        };
        if is_whole || !self.is_set() {
            return wanted == got;
        }
        // In binary 1.01 - 1.00 is a little more than 0.01.
        let rounding = 2.0 * f64::EPSILON * wanted.abs();
        (wanted - got).abs() <= self.around(wanted) + rounding
    }
}

/// Whether it is negative, and its digits, for a number such as `-012` or `12.00`.
fn whole_number(text: &[u8]) -> Option<(bool, &[u8])> {
    let unsigned = &text[sign_length(text)..];
    let (digits, fraction) = unsigned.split_at(digit_count(unsigned));
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    (fraction.iter().all(|byte| b".0".contains(byte)))
        .then(|| (text.starts_with(b"-") && zeros < digits.len(), &digits[zeros..]))
}

/// The value of a text that is one finite decimal number and nothing else.
pub fn value(text: &[u8]) -> Option<f64> {
    let number = str::from_utf8(text).ok().filter(|_| number_length(text) == text.len())?;
    number.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The length of the number, with its sign and exponent, that the text starts with, or 0.
pub fn number_length(text: &[u8]) -> usize {
    let sign = sign_length(text);
    let mut end = sign + digit_count(&text[sign..]);
    let mut digits = end - sign;
    if text.get(end) == Some(&b'.') {
        let fraction = digit_count(&text[end + 1..]);
        digits += fraction;
        end += 1 + fraction;
    }
    if digits == 0 {
        return 0;
    }
    if let [b'e' | b'E', exponent @ ..] = &text[end..] {
        let sign = sign_length(exponent);
        let digits = digit_count(&exponent[sign..]);
        end += if digits > 0 { 1 + sign + digits } else { 0 };
    }
    end
}

fn sign_length(text: &[u8]) -> usize {
    usize::from(matches!(text.first(), Some(b'+' | b'-')))
}

pub fn digit_count(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}
