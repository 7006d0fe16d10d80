//! The work of a problem's author.

pub mod bless;
pub mod verify;
