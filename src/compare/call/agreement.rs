//! Whether a returned value is the expected one, and if not, where they part.

use super::value::Value;
use crate::compare::tolerance::Tolerance;

#[derive(Debug)]
pub struct Disagreement {
    /// The way to the part that differs, as in `[2].name`.
    pub place: String,
    pub sort: &'static str,
    /// What the two values do not make plain.
    pub detail: Option<String>,
    /// A person may well count it as right.
    pub is_doubt: bool,
}

impl Disagreement {
    fn new(sort: &'static str, detail: Option<String>) -> Option<Self> {
        Some(Self { place: String::new(), sort, detail, is_doubt: false })
    }

    fn doubt(sort: &'static str) -> Option<Self> {
        Some(Self { place: String::new(), sort, detail: Some(sort.to_owned()), is_doubt: true })
    }
}

const WRONG: &str = "wrong value";

pub fn compare(expected: &Value, actual: &Value, tolerance: Tolerance) -> Option<Disagreement> {
    use Value::*;
    let differs = |is_same: bool| if is_same { None } else { Disagreement::new(WRONG, None) };
    let first_of = |pairs: Vec<(String, &Value, &Value)>| {
        let at = |(step, expected, actual): (String, &Value, &Value)| {
            let found = compare(expected, actual, tolerance)?;
            Some(Disagreement { place: step + &found.place, ..found })
        };
        pairs.into_iter().filter_map(at).min_by_key(|it| it.is_doubt)
    };
    let in_turn = |step: fn(usize) -> String| {
        let pairs = expected.parts().into_iter().zip(actual.parts()).enumerate();
        first_of(pairs.map(|(at, (expected, actual))| (step(at), expected, actual)).collect())
    };
    match (expected, actual) {
        (Void | Nothing, Void | Nothing) => None,
        (_, Opaque(_)) if matches!(expected, Named(..)) => {
            Disagreement::doubt("a value that cannot be compared")
        }
        (Bool(one), Bool(other)) => differs(one == other),
        (Whole(one), Whole(other)) => differs(one == other),
        (Text(one), Text(other)) => differs(one == other),
        // As in Python, C and C++ themselves.
        (Bool(_), Whole(_)) | (Whole(_), Bool(_)) if expected.number() == actual.number() => None,
        (Whole(_) | Decimal { .. }, Whole(_) | Decimal { .. }) => {
            // So small a number may be the result, or what rounding left of 0.
            let is_tiny =
                |it: &Value| it.number().is_some_and(|it| it.abs() < near_zero(expected, actual));
            match are_near(expected, actual, tolerance) {
                false
                    if matches!(expected, Decimal { .. })
                        && !tolerance.is_set()
                        && is_tiny(expected)
                        && is_tiny(actual) =>
                {
                    Disagreement::doubt("another number that is almost 0")
                }
                is_same => differs(is_same),
            }
        }
        (List(_), List(_)) | (Tuple(_), Tuple(_)) | (Set(_), Set(_)) | (Map(_), Map(_)) => {
            let size =
                |value: &Value| value.parts().len() / if matches!(value, Map(_)) { 2 } else { 1 };
            match (size(expected), size(actual)) {
                (wanted, got) if wanted != got => {
                    let sort = if got < wanted { "too few items" } else { "too many items" };
                    Disagreement::new(
                        sort,
                        (wanted > 8).then(|| format!("{got} items, not {wanted}")),
                    )
                }
                _ if matches!(expected, List(_) | Tuple(_)) => in_turn(|at| format!("[{at}]")),
                _ => {
                    in_turn(|_| String::new()).map(|it| Disagreement { place: String::new(), ..it })
                }
            }
        }
        (Named(name, fields), Named(other, others)) if name == other => {
            match fields.iter().map(|it| &it.0).eq(others.iter().map(|it| &it.0)) {
                true => first_of(
                    fields
                        .iter()
                        .zip(others)
                        .map(|((name, one), (_, other))| (format!(".{name}"), one, other))
                        .collect(),
                ),
                false => Disagreement::doubt("an object with other fields than the reference's"),
            }
        }
        _ if expected.kind() == actual.kind()
            || actual.parts().is_empty() && matches!(actual, Map(_)) =>
        {
            differs(false)
        }
        _ => Disagreement::new(
            "wrong type",
            Some(format!("{}, not {}", actual.kind(), expected.kind())),
        ),
    }
}

/// By default decimals may differ by a millionth of their size, but by no more than a thousandth
/// where a `double` has the digits. Where a whole number is expected, only that will do.
fn are_near(expected: &Value, actual: &Value, tolerance: Tolerance) -> bool {
    let (Some(wanted), Some(got)) = (expected.number(), actual.number()) else { return false };
    let size = wanted.abs();
    let allowed = match expected {
        Value::Whole(digits) => {
            return got.fract() == 0.0 && format!("{:.0}", got + 0.0) == *digits;
        }
        _ if tolerance.is_set() => tolerance.around(wanted) + 2.0 * f64::EPSILON * size,
        _ if size == 0.0 => near_zero(expected, actual),
        _ if is_float(expected) || is_float(actual) => 1e-5 * size,
        _ => (1e-6 * size).min(1e-3).max(1e-12 * size),
    };
    match wanted.is_finite() {
        true => (wanted - got).abs() <= allowed,
        false => wanted == got || (wanted.is_nan() && got.is_nan()),
    }
}

fn is_float(value: &Value) -> bool {
    matches!(value, Value::Decimal { is_float: true, .. })
}

fn near_zero(expected: &Value, actual: &Value) -> f64 {
    if is_float(expected) || is_float(actual) { 1e-6 } else { 1e-9 }
}
