//! The pieces of text that may point at a place in every answer.

use crate::compare::meaning::printout::Printout;

const MOST_WORDS: usize = 4;

/// The texts that end just before a piece and hold no number, the longest first.
pub fn before(printout: &Printout, at: usize) -> Vec<String> {
    let (pieces, text) = (&printout.pieces, &printout.text);
    let words = (at.saturating_sub(MOST_WORDS)..at)
        .rev()
        .take_while(|&it| !pieces[it].is_number() && pieces[it].clause == pieces[at - 1].clause);
    let mut cues =
        Vec::from_iter(words.map(|it| &text[pieces[it].span.start..pieces[at].span.start]));
    cues.reverse();
    cues.push(printout.gap_before(at));
    // A minus sign belongs to the number.
    tidy(cues.into_iter().map(|cue| cue.trim_end_matches(['-', '$', '['])))
}

/// The same, for those that start just after it.
pub fn after(printout: &Printout, at: usize) -> Vec<String> {
    let (pieces, text) = (&printout.pieces, &printout.text);
    let words = (at + 1..pieces.len())
        .take(MOST_WORDS)
        .take_while(|&it| !pieces[it].is_number() && pieces[it].clause == pieces[at + 1].clause);
    let mut cues =
        Vec::from_iter(words.map(|it| &text[pieces[at + 1].span.start..pieces[it].span.end]));
    cues.reverse();
    cues.push(printout.gap_before(at + 1));
    tidy(cues.into_iter())
}

fn tidy<'a>(cues: impl Iterator<Item = &'a str>) -> Vec<String> {
    cues.map(str::trim).filter(|cue| !cue.is_empty()).map(str::to_owned).collect()
}
