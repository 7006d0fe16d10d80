//! The finding of a choice check, from what an output says and from the program's habits.

use super::{Choice, Habits, Said, is_letter};
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::vocabulary::{is_affirmation, is_like, is_negation, is_telling};
use crate::compare::quoted;
use crate::model::{Finding, Mistake};

impl Choice {
    pub fn judge(
        &self,
        wanted: &[usize],
        (printout, given): (&Printout, &Given),
        habits: Option<&Habits>,
    ) -> Finding {
        let unknown = Habits::default();
        let habits = habits.unwrap_or(&unknown);
        let expected =
            quoted(Vec::from_iter(wanted.iter().map(|&it| &*self.options[it].text)).join(", "));
        let &[wanted] = wanted else {
            return self.judge_several(wanted, (printout, given), &expected);
        };
        let yours = |at: usize| quoted(printout.marked(at).replace(['«', '»'], ""));
        let mistake = |sort, at: usize| {
            Mistake::new(sort, format!("expected {expected}, yours says {}", yours(at)))
        };
        let unclear = |sort, at| Finding::Unclear(mistake(sort, at).at(printout.marked(at)));
        let several = || {
            Mistake::new(
                "several choices",
                format!("expected {expected}, yours gives more than one choice"),
            )
        };
        let is_new = |piece: &&Piece| piece.role == Role::News;
        let news = printout.pieces.iter().position(|it| is_new(&it) && !it.is_number());
        let news = news.or_else(|| printout.pieces.iter().position(|it| is_new(&it)));
        let habit = habits.option_in(printout);
        let news = news.or(habit.map(|(_, at)| at));
        // With no word for the subject, only the program's habits show a yes beside a no.
        let also_opposite = || {
            habits
                .clause_against(printout, wanted)
                .filter(|_| self.yes_and_no.is_some() && self.subject.is_empty())
        };
        match (self.said(printout, Some(wanted)), news) {
            (Said::Surely(option, at), _) if option == wanted => {
                match self.doubt(printout, wanted, at).or_else(also_opposite) {
                    Some(at) => unclear("several choices", at),
                    None => Finding::Passed,
                }
            }
            // Words that are read the same way on every case were probably misread.
            (Said::Surely(option, at), _) if habits.is_misread_as(option) => {
                unclear("other words", at)
            }
            // So were those beside words that the program keeps for the right option.
            (Said::Surely(_, at), _) if habits.tells_apart && self.has_unknown_words(printout) => {
                unclear("other words", at)
            }
            (Said::Surely(_, at), _) => Finding::Failed(mistake("wrong choice", at)),
            (Said::Several(_), _) if habits.mixes_options => Finding::Failed(several()),
            (Said::Several(at), _) => Finding::Unclear(several().at(printout.marked(at))),
            (Said::Perhaps(option, at), _) if option == wanted => match habit {
                Some((own, _)) if own != wanted => unclear("other words", at),
                _ if habits.is_vouched_for(self, wanted) && !printout.is_debugging(at) => {
                    Finding::Passed
                }
                _ => unclear("other words", at),
            },
            (said, Some(first)) => match habit {
                Some((own, at))
                    if own == wanted
                        && said == Said::Nothing
                        && self.is_own_word(printout, wanted, habits) =>
                {
                    match self.doubt(printout, wanted, at) {
                        Some(at) => unclear("several choices", at),
                        None => Finding::Passed,
                    }
                }
                Some((own, at)) if own != wanted => Finding::Failed(mistake("wrong choice", at)),
                _ if printout.has_alarm() && habits.mixes_options => {
                    Finding::Failed(mistake("wrong choice", first))
                }
                _ if habits.has_words || habits.tells_apart || !habits.is_known => {
                    unclear("other words", habit.map_or(first, |it| it.1))
                }
                _ => Finding::Failed(missing(&expected)),
            },
            (_, None) if habits.tells_apart => Finding::Unclear(missing(&expected)),
            (_, None) => Finding::Failed(missing(&expected)),
        }
    }

    /// Whether the unknown words that a program keeps for an option may stand for it.
    fn is_own_word(&self, printout: &Printout, option: usize, habits: &Habits) -> bool {
        // "failed" for F, from a program that gives every other letter.
        let letter = self.options[option].text.to_lowercase();
        let is_spelled_out = letter.len() == 1
            && printout.stated_words().any(|word| word.len() > 3 && word.starts_with(&letter));
        !printout.has_alarm()
            && match habits.knows_all_but(self, option) {
                true => is_spelled_out,
                false => habits.is_vouched_for(self, option),
            }
    }

    fn has_unknown_words(&self, printout: &Printout) -> bool {
        let known = || self.options.iter().flat_map(|it| &it.words).chain(&self.subject);
        let is_known = |word: &str| {
            is_negation(word)
                || is_affirmation(word)
                || is_letter(word)
                || known().any(|it| is_like(word, it))
        };
        printout.stated_words().any(|word| is_telling(word) && !is_known(word))
    }
}

pub(super) fn missing(expected: &str) -> Mistake {
    Mistake::new("missing", format!("expected {expected}, yours says nothing like it"))
}
