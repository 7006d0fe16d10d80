//! The work of a problem's author.

pub mod audit;
pub mod bless;
pub mod verify;
