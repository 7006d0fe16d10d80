//! Finds the label that the words on one side of a number are about.

use super::token::{Label, Token, Token::*};

/// How far from a number its label is looked for, in tokens.
pub const REACH: usize = 40;

/// What joins a label to the number after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connective {
    /// "size: 6", "size is 6"
    Stated,
    /// "a size of 6", "the box has 6"
    Owned,
    /// "size 6"
    Adjacent,
    /// "size after step 6"
    Unlinked,
}

#[derive(Clone, Copy, Debug)]
pub struct Before {
    pub label: Option<Label>,
    /// The vague word that `label` was put in place of.
    pub replaced: Option<Label>,
    pub link: Connective,
    pub crosses_line: bool,
    /// The words are a prompt, or are also about something else.
    pub is_aside: bool,
    pub is_unrelated: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct After {
    pub label: Label,
    /// How many tokens it takes.
    pub length: usize,
    /// A sign or a verb stands between: "6 is the size".
    pub is_distant: bool,
    pub crosses_line: bool,
    /// It has a number of its own further on.
    pub is_taken: bool,
    /// A colon or a verb follows it.
    pub goes_on: bool,
}

/// The words before a number without the signs that end them, and what those signs amount to.
pub fn split_link(tokens: &[Token]) -> (&[Token], Connective, bool) {
    let is_link = |token: &Token| {
        matches!(token, Colon | Is | Has | With | Of | Bar | Open | LineEnd | Preposition | Comma)
    };
    let (words, signs) =
        tokens.split_at(tokens.iter().rposition(|t| !is_link(t)).map_or(0, |at| at + 1));
    let link = match signs.iter().rfind(|sign| !matches!(sign, Open | LineEnd | Bar)) {
        Some(Colon | Is) => Connective::Stated,
        Some(Has | With | Of) => Connective::Owned,
        Some(Preposition) if signs.contains(&Is) => Connective::Stated,
        None if matches!(words.last(), Some(Label(_))) => Connective::Adjacent,
        _ => Connective::Unlinked,
    };
    (words, link, signs.contains(&LineEnd))
}

/// `topic` is the last label that is still without a number.
pub fn before(tokens: &[Token], topic: Option<Label>) -> Before {
    let (words, link, crosses_line) = split_link(tokens);
    let words = without_asides(words);
    let mut clauses = words.rsplit(|t| matches!(t, Colon | Comma | And | Bar | Has | Is | LineEnd));
    let says_something = |clause: &&[Token]| {
        clause.iter().any(|token| matches!(token, Label(_) | Word | Unrelated | Ask | Given))
    };
    // "The words that were found: 5" goes on about the same thing.
    let is_tail = |clause: &[Token]| {
        let start = words.len() - clause.len();
        let follows = matches!(
            (words[..start].last(), clause),
            (Some(Is | Has), _) | (Some(Comma), [Preposition, ..])
        );
        follows && clause.len() < 4 && head(clause).is_none()
    };
    if clauses.clone().next().is_some_and(is_tail) && link == Connective::Stated {
        clauses.next();
    }
    let clause = clauses.find(says_something).unwrap_or_default();
    let is_unrelated = clause.contains(&Unrelated);
    let label = match head(clause) {
        Some(label) if label.is_loose && is_unrelated => None,
        Some(label) if label.is_vague => clauses.find_map(head).or(topic).or(Some(label)),
        label => label,
    };
    let is_aside = is_unrelated || clause.contains(&Given) || is_prompt(&words);
    let replaced =
        head(clause).filter(|&own| own.is_vague && label.is_some_and(|l| l.check != own.check));
    Before { label, replaced, link, crosses_line, is_aside, is_unrelated }
}

/// Whether the words since the last colon ask for input.
pub fn is_prompt(words: &[Token]) -> bool {
    words.iter().rev().take_while(|&&token| token != Colon).any(|&token| token == Ask)
}

/// Drops what only qualifies a label: "price (without tax)", "total with tax and tip".
fn without_asides(words: &[Token]) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::with_capacity(words.len());
    let mut rest = words;
    while let [token, after @ ..] = rest {
        let clause = kept.rsplit(|token| matches!(token, Colon | Comma | And)).next();
        let subject = matches!(token, Open | With).then(|| head(clause?)).flatten();
        let aside = match (token, subject) {
            (Open, Some(_)) => after.iter().position(|&t| t == Close).map(|close| close + 1),
            (With, Some(label)) if !label.is_loose => {
                Some(after.iter().take_while(|t| !matches!(t, Colon | Is | Comma)).count())
            }
            _ => None,
        };
        kept.extend(aside.is_none().then_some(token));
        rest = &after[aside.unwrap_or(0)..];
    }
    kept
}

/// The label that a clause is about.
pub fn head(clause: &[Token]) -> Option<Label> {
    let labels = || clause.iter().enumerate().filter_map(|(at, token)| Some((at, token.label()?)));
    let firmest = labels().map(|(_, label)| (label.is_loose, label.is_vague)).min()?;
    let mut rivals = labels().filter(|(_, label)| (label.is_loose, label.is_vague) == firmest);
    // The first in "tax on the total", but the last in "total tax".
    let first = rivals.next()?;
    let (_, main) = rivals.fold(first, |main, next| if next.0 == main.0 + 1 { next } else { main });
    surest(clause, main.check)
}

fn surest(tokens: &[Token], check: usize) -> Option<Label> {
    let labels = tokens.iter().filter_map(|token| token.label());
    labels.filter(|label| label.check == check).min_by_key(|label| label.place)
}

/// What each of several numbers would be, after "width and height" or a table's heading.
/// `None` stands for a part of the input.
pub fn columns(tokens: &[Token]) -> Vec<Option<Label>> {
    let mut columns = Vec::new();
    for token in tokens {
        match *token {
            Given => columns.push(None),
            Label(label)
                if surest(tokens, label.check) == Some(label)
                    && !columns.contains(&Some(label)) =>
            {
                columns.push(Some(label));
            }
            _ => {}
        }
    }
    columns
}

pub fn after(tokens: &[Token]) -> Option<After> {
    let tokens = &tokens[..tokens.len().min(REACH)];
    let (label, length, is_distant) = label_after(tokens)?;
    let rest = &tokens[length..];
    let words = rest
        .iter()
        .take_while(|t| matches!(t, Word | Preposition | Of | At | Open | Close))
        .count();
    let signs = rest[words..].iter().take_while(|t| matches!(t, Colon | Is | Has | Bar | LineEnd));
    let signs = if rest.get(words) == Some(&LineEnd) { 0 } else { signs.count() };
    let is_taken = match &rest[words + signs..] {
        [Number(_), Number(_), ..] | [Number(_), Comma, Number(_), ..] => false,
        [Number(_), next @ ..] => match label_after(next) {
            Some((other, length, false)) if other.check != label.check => {
                matches!(
                    next[length..],
                    [Colon | Is, Number(_), ..] | [Colon | Is, LineEnd, Number(_), ..]
                )
            }
            _ => true,
        },
        _ => false,
    };
    let goes_on = matches!(rest.get(words), Some(Colon | Is));
    let crosses_line = tokens[0] == LineEnd;
    let is_heading = crosses_line && rest.first() != Some(&LineEnd);
    (!is_heading).then_some(After { label, length, is_distant, crosses_line, is_taken, goes_on })
}

fn label_after(tokens: &[Token]) -> Option<(Label, usize, bool)> {
    let mut at = usize::from(tokens.first() == Some(&Close) && tokens.get(1) != Some(&Colon));
    let signs =
        tokens[at..].iter().take(2).take_while(|t| matches!(t, Is | Colon | Bar | Open | LineEnd));
    let signs = signs.count();
    at += signs;
    at += tokens[at..]
        .iter()
        .take(4)
        .take_while(|t| matches!(t, Word | Preposition | Of | Is))
        .count();
    let (start, mut label) = (at, tokens.get(at)?.label()?);
    // "5 total words", "5 is the count of words"
    let next = at + 1 + usize::from(label.is_vague && tokens.get(at + 1) == Some(&Of));
    if let Some(Label(firm)) = tokens.get(next)
        && label.is_loose
        && !firm.is_loose
        && !matches!(tokens.get(next + 1), Some(Colon | Is | Number(_)))
    {
        (at, label) = (next, *firm);
    }
    // "6 words in the text"
    let continues = |token: &Token| match token {
        Label(other) => other.check == label.check || (other.is_loose && !label.is_loose),
        _ => matches!(token, Word | Preposition | Of),
    };
    let tail = &tokens[at..at + tokens[at..].iter().take_while(|token| continues(token)).count()];
    let is_ours = |(at, token): (usize, &Token)| match token {
        Label(other) => other.check == label.check || matches!(tail[at - 1], Preposition | Of),
        _ => false,
    };
    let end = at + tail.iter().enumerate().rposition(is_ours)? + 1;
    Some((surest(&tokens[start..end], label.check)?, end, signs > 0))
}
