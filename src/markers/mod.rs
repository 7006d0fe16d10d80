//! What markers do in `review`, as it is kept in `markers/NAME.jsonl`.
//!
//! A file is a list of steps, and is only ever added to. A statement names the earlier steps that
//! its author saw and replaces. So files can be joined in any order, and two statements about one
//! subject of which neither saw the other both stand, for a person to settle.

mod files;
mod ledger;
mod marking;
#[cfg(test)]
mod properties;
mod rubric;
mod step;

pub use files::{FOLDER, append, check_name, ensure_none_lost, read_steps};
pub use ledger::{Ledger, Stated, StepIds};
pub use marking::StudentLedger;
pub use rubric::RubricItem;
pub use step::{Assessment, Change, SeenConcern, Statement, Step, Subject, TOTAL, Whose};
