//! Whether two numbers are the same, when each is written to its own number of decimals.

use crate::compare::meaning::printout::Piece;
use crate::compare::tolerance::{Tolerance, value};

/// A `float` is no more exact than this, and C++ prints no more digits unless it is asked to.
const FLOAT_ERROR: f64 = 2e-6;
const DEFAULT_DIGITS: usize = 6;
/// As far off as a constant such as 3.14 takes a result.
const ROUGH_ERROR: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Different,
    /// Rounded to a whole number, or just off in the last digit.
    Near,
    Same,
}

/// Decimals agree at the coarser of the two precisions, unless a tolerance is set.
pub fn agreement(tolerance: Tolerance, wanted: &str, got: &str) -> Agreement {
    if tolerance.accepts(wanted.as_bytes(), got.as_bytes()) {
        return Agreement::Same;
    }
    let (Some(exact), Some(yours)) = (value(wanted.as_bytes()), value(got.as_bytes())) else {
        return Agreement::Different;
    };
    let is_whole = |number: &str| !number.contains(['.', 'e', 'E']);
    if tolerance.is_set() || (is_whole(wanted) && yours.fract() == 0.0 && places(got) >= 0) {
        return Agreement::Different;
    }
    let (off, unit) = ((exact - yours).abs(), 10f64.powi(-places(wanted).min(places(got))));
    let rounds = off <= unit / 2.0 + exact.abs() * FLOAT_ERROR;
    let is_rounded_whole =
        is_whole(wanted) || (is_whole(got) && got.trim_start_matches('-').len() < DEFAULT_DIGITS);
    let is_near = match is_rounded_whole {
        true => rounds,
        false => off <= (unit * 1.5).max(exact.abs() * ROUGH_ERROR) || yours == exact.round(),
    };
    match (rounds && !is_rounded_whole, is_near) {
        (true, _) => Agreement::Same,
        (_, true) => Agreement::Near,
        _ => Agreement::Different,
    }
}

/// The best that any reading of a piece gives.
pub fn of_piece(tolerance: Tolerance, wanted: &str, piece: &Piece) -> Agreement {
    let readings = piece.readings().filter(|_| piece.is_number());
    readings.map(|got| agreement(tolerance, wanted, got)).max().unwrap_or(Agreement::Different)
}

/// How many decimals it is written to: 2 for `1.25`, and -1 for `1.25e3`.
fn places(number: &str) -> i32 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(300));
    (decimals as i32).saturating_sub(exponent.parse().unwrap_or(0)).clamp(-300, 300)
}
