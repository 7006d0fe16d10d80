//! Times, sizes and amounts as people write them.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Points;

/// A time such as "2s" or "500ms".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Time(pub Duration);

/// A size such as "512MiB".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Size(pub u64);

/// A number that is not negative.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Amount(#[schemars(with = "f64")] pub Points);

impl TryFrom<toml::Value> for Time {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = as_written(&value);
        const LONGEST: Duration = Duration::from_secs(24 * 3600);
        match parse_duration(&text)? {
            time if time.is_zero() || time > LONGEST => {
                Err(format!("`{text}` must be more than nothing and at most 24h"))
            }
            time => Ok(Self(time)),
        }
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = as_written(&value);
        parse_size(&text).map(Self)
    }
}

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let points = Points::from_f64(number).filter(|_| (0.0..=1e9).contains(&number));
        points.map(Self).ok_or_else(|| format!("{number} must be between 0 and 1000000000"))
    }
}

/// A bare number is then refused for its missing unit, not for its type.
fn as_written(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [
        ("ms", 0.001),
        ("s", 1.0),
        ("sec", 1.0),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3600.0),
        ("d", 86400.0),
    ];
    quantity(text, &units)
        .filter(|seconds| *seconds < 1e9)
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a time; write a number and a unit (ms, s, m, h or d), such as \"2s\""))
}

pub fn parse_size(text: &str) -> Result<u64, String> {
    let binary = |power| 1024f64.powi(power);
    let units = [
        ("b", 1.0),
        ("kib", binary(1)),
        ("mib", binary(2)),
        ("gib", binary(3)),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
    ];
    quantity(text, &units)
        .filter(|bytes| (1.0..=binary(4)).contains(bytes))
        .map(|bytes| bytes as u64)
        .ok_or_else(|| format!("`{text}` is not a size from 1B to 1024GiB; write a number and a unit, such as \"512MiB\""))
}

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some(number.parse::<f64>().ok()? * scale)
}
