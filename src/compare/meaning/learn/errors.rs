//! Learns which answers are error messages.

use super::Lesson;
use super::samples::Samples;
use crate::compare::meaning::message::complaint;
use crate::compare::meaning::printout::Printout;
use crate::compare::meaning::vocabulary::ALARMS;
use crate::compare::quoted;
use crate::model::{CheckKind, MessageCheck};
use crate::text::{count, is_among};

/// "Not prime" is a result. "No solution" is an error only where the other answers give numbers.
pub fn is_error(answer: &Printout, lacks_number: bool) -> bool {
    let is_grave =
        |word: &str| is_among(ALARMS, word) || is_among("must insufficient undefined", word);
    complaint(&answer.text).is_some() && (lacks_number || answer.stated_words().any(is_grave))
}

pub fn learn(samples: &Samples, lesson: &mut Lesson) {
    let is_elsewhere = |cue: &str| {
        samples.results.iter().chain(&samples.idle).any(|it| it.printout.text.contains(cue))
    };
    let mut cues: Vec<&str> = Vec::new();
    for text in samples.errors.iter().map(|it| &it.printout.text) {
        let Some(word) = complaint(text).filter(|_| !cues.iter().any(|cue| text.contains(cue)))
        else {
            continue;
        };
        let rest = &text[word.as_ptr().addr() - text.as_ptr().addr()..];
        let phrase = rest.split(|c: char| !c.is_alphabetic() && c != ' ').next().unwrap_or(word);
        cues.extend([word, phrase.trim_end()].into_iter().find(|cue| !is_elsewhere(cue)));
    }
    for cue in cues {
        let times = samples.errors.iter().filter(|it| it.printout.text.contains(cue)).count();
        let description = format!(
            "an error message in any words and no result, where the answer has {} ({})",
            quoted(cue),
            count(times, "time")
        );
        let check = MessageCheck { when: Some(cue.to_owned()), any_exit: true };
        lesson.add("Error message", CheckKind::Message(check), description);
    }
}
