//! Marks: exact while they are computed, rounded once to be shown.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An exact amount. It is stored as text, such as `"200/3"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(BigRational);

impl Points {
    pub fn zero() -> Self {
        Self::default()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The decimal that a person wrote, not the binary fraction nearest to it.
    pub fn from_f64(number: f64) -> Option<Self> {
        number.to_string().parse().ok()
    }

    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or_default()
    }

    /// To the nearest hundredth, halves away from zero.
    pub fn round(&self) -> Score {
        let hundredths = (self * &Self::from(100)).0.round();
        Score(hundredths.to_i64().unwrap_or(i64::MAX))
    }

    /// Rounds, but never up to `max`: full marks mean that nothing was wrong.
    pub fn round_below(&self, max: &Self) -> Score {
        let (rounded, full) = (self.round(), max.round());
        if self < max && rounded == full && full.0 > 0 { Score(full.0 - 1) } else { rounded }
    }
}

impl From<i64> for Points {
    fn from(whole: i64) -> Self {
        Self(BigRational::from_integer(whole.into()))
    }
}

impl From<Score> for Points {
    fn from(score: Score) -> Self {
        &Self::from(score.0) / &Self::from(100)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a number")]
pub struct NotANumber(String);

impl FromStr for Points {
    type Err = NotANumber;

    /// Reads `7`, `-7.25` or `22/3`.
    fn from_str(text: &str) -> Result<Self, NotANumber> {
        let fraction = match text.split_once('.') {
            Some((whole, decimals)) if decimals.bytes().all(|b| b.is_ascii_digit()) => {
                format!("{whole}{decimals}/1{}", "0".repeat(decimals.len()))
            }
            _ => text.to_owned(),
        };
        fraction.parse().map(Self).map_err(|_| NotANumber(text.to_owned()))
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for &Points {
            type Output = Points;
            fn $method(self, other: Self) -> Points {
                Points((&self.0).$method(&other.0))
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul);

impl Div for &Points {
    type Output = Points;

    /// A share of nothing is nothing.
    fn div(self, other: Self) -> Points {
        if other.is_zero() { Points::zero() } else { Points(&self.0 / &other.0) }
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A rounded amount, in hundredths. It is shown and stored as `80` or `66.67`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i64);

impl Score {
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_f64().to_string())
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_i64(self.0 / 100),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self((f64::deserialize(deserializer)? * 100.0).round() as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(text: &str) -> Points {
        text.parse().unwrap()
    }

    #[test]
    fn decimals_are_exact() {
        let sum = &Points::from_f64(0.1).unwrap() + &Points::from_f64(0.2).unwrap();
        assert_eq!(sum, points("3/10"));
        assert_eq!(points("-7.25"), points("-29/4"));
    }

    #[test]
    fn nearly_full_marks_are_never_shown_as_full() {
        assert_eq!(points("99.999").round_below(&points("100")).to_string(), "99.99");
        assert_eq!(points("100").round_below(&points("100")).to_string(), "100");
        assert_eq!(points("200/3").round_below(&points("100")).to_string(), "66.67");
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for text in ["", "ten", "1/0", "1.2.3", "NaN", "."] {
            assert!(text.parse::<Points>().is_err(), "{text:?}");
        }
    }
}
