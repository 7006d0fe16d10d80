//! Help for a person who reads programs: which are copies, and what is hard to read.
//!
//! `tokens` and `statements` take a file apart without a grammar, so that a broken one is read too.
//! Nothing here changes a mark.

mod braced;
mod copies;
mod declared;
mod declared_in_braces;
mod declared_in_python;
mod indentation;
mod indented;
mod names;
mod repeats;
mod shape;
mod statements;
mod suggestions;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use self::copies::copies;
pub use self::shape::shape;
pub use self::suggestions::{Kind, Suggestion, suggestions};
