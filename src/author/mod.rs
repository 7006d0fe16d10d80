//! The work of a problem's author.

pub mod audit;
pub mod bless;
pub mod checks;
mod files;
pub mod new;
pub mod pack;
pub mod verify;
