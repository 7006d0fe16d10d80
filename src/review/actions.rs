//! What a marker can ask for, and how what they typed is read.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::markers::Change;
use crate::model::{Place, Points, Reply};
use crate::sheets::parse_number;

const LONGEST_TEXT: usize = 20_000;

#[derive(Deserialize)]
pub struct Request {
    /// The student on the screen.
    pub student: Option<Shown>,
    /// The chosen line.
    pub place: Option<Place>,
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub id: String,
    pub version: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    /// Puts an item on the chosen line or the whole, or takes it off.
    Toggle {
        item: String,
    },
    Comment {
        text: String,
    },
    /// An empty text takes the points away again, here and in `SetMark`.
    SetPart {
        part: String,
        points: String,
    },
    SetMark {
        points: String,
    },
    /// Lets the fixed programs count, or takes that back.
    CreditFix {
        credits: bool,
    },
    Finish,
    Reopen,
    Reply {
        names: Vec<String>,
        reply: Option<Reply>,
    },
    /// Of statements that disagree, keeps that of this step.
    Settle {
        step: String,
        reply_to: Option<String>,
    },
    CarryOver {
        keeps: bool,
        /// Where the earlier points disagree, the step whose points are kept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        step: Option<String>,
    },
    DropUnknown,
    SaveItem(ItemForm),
    RemoveItem {
        item: String,
    },
    RestoreItem {
        item: String,
    },
    SettleItem {
        item: String,
        author: String,
    },
    ReplyToAll {
        students: Vec<(Shown, Vec<String>)>,
        reply: Reply,
    },
    Divide {
        markers: String,
    },
    HideNames {
        hides: bool,
    },
    Undo,
    Redo,
}

/// A summary in words, and the changes.
pub type Proposal = (String, Vec<Change>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemForm {
    /// Empty for a new one, which is also applied.
    pub item: String,
    pub text: String,
    pub points: String,
    pub is_credit: bool,
    /// The label of a `Target`.
    pub target: String,
}

/// None for an empty text.
pub fn read_points(text: &str, most: Option<&Points>) -> Result<Option<Points>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let points = parse_number(text, b',')?;
    ensure!(points >= Points::zero(), "{text:?} is negative; write 0 or more");
    match most {
        Some(most) if points.round() > most.round() => {
            bail!("{text:?} is more than {}", most.round())
        }
        Some(most) => Ok(Some(points.min(most.clone()))),
        None => Ok(Some(points)),
    }
}

/// More than full marks is more often a slip than extra credit, so it takes a `!`.
pub fn read_mark(text: &str, full: &Points) -> Result<Option<Points>> {
    let (meant, full) = (text.trim().strip_suffix('!'), full.round());
    let mark = read_points(meant.unwrap_or(text), None)?;
    if let Some(mark) = mark.as_ref().map(Points::round).filter(|_| meant.is_none()) {
        ensure!(mark <= full, "{mark} is more than {full}. For extra credit, write {mark}!");
    }
    Ok(mark)
}

pub fn read_text(text: &str) -> Result<String> {
    ensure!(text.len() <= LONGEST_TEXT, "That is longer than {LONGEST_TEXT} bytes.");
    Ok(text.trim().to_owned())
}
