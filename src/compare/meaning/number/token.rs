//! The labels, numbers, words and signs that an output is made of.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// An index into the numerals.
    Number(usize),
    Label(Label),
    /// One of a check's `unrelated` words.
    Unrelated,
    Word,
    Is,
    Has,
    With,
    Of,
    Preposition,
    At,
    And,
    Or,
    /// A verb with which a prompt begins.
    Ask,
    /// One of a check's `given` words.
    Given,
    /// `:`, `=`, `?`, an arrow, a dash or a row of dots.
    Colon,
    Comma,
    Bar,
    Open,
    Close,
    Stop,
    LineEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// Counted among the number checks.
    pub check: usize,
    /// Its place in the check's lists.
    pub place: usize,
    pub is_loose: bool,
    /// "count", "total": it takes its meaning from a label before it, if there is one.
    pub is_vague: bool,
}

#[derive(Clone, Debug)]
pub struct Numeral {
    /// In digits, without thousands separators.
    pub value: String,
    pub form: Form,
    /// The place in the text at which its digits end.
    pub end: Option<usize>,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Digits,
    Percentage,
    Spelled,
    /// "no", which is a number only before what it counts.
    Denial,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    /// No dash, or one that only separates: "size - 6".
    Plus,
    Minus,
    /// "size-6", "size----6"
    Either,
    /// "size is-6"
    LikelyMinus,
}

impl Token {
    pub fn label(self) -> Option<Label> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }

    pub fn number(self) -> Option<usize> {
        if let Self::Number(index) = self { Some(index) } else { None }
    }
}
