//! The few words that mean the same in every problem. No word of any one problem belongs here.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::text::is_among;

/// They hold a sentence together and name nothing.
const FUNCTION_WORDS: &str = "a an the is are was were be been am it its this that thats these \
    those your youre you my our of in on at to for from by with and or as has have had will would \
    so then there here i we s give given get got gets need needs needed equal equals";
/// They could name the result of any problem.
const RESULT_WORDS: &str = "result answer output";
/// They could name any value.
const VALUE_WORDS: &str = "value number num no string str word text entered input";
pub const ASKING: &str = "enter input type choose pick select give provide which what where";
/// Complaints that no result is worded with.
pub const ALARMS: &str = "error err invalid illegal sorry oops whoops wrong bad cannot unable";
/// A clause that starts with one of these turns the input down. "Sorry" may start a result.
pub const REFUSALS: &str = "error invalid illegal";
const DEBUGGING: &str = "debug dbg trace log tmp temp raw internal expected";

const ENGLISH_NEGATIONS: &str =
    "not no non never neither nor isnt arent aint doesnt cant cannot false nope nah";
const OTHER_NEGATIONS: &str = "nicht kein keine nein falsch não nao falso pas faux niet geen nee \
    nie ne nu nem nije není neni inte ikke ej ei değil degil değildir degildir hayır bukan tidak \
    không khong не нет ні δεν όχι नहीं nahi ليس لا לא";
/// These scripts leave no spaces, or join a negation to its verb.
const JOINED_NEGATIONS: [&str; 9] =
    ["不", "非", "否", "ない", "ません", "아니", "아닙", "않", "ไม่"];
const NEGATING_PREFIXES: [&str; 6] = ["not", "non", "un", "in", "im", "dis"];
const AFFIRMATIONS: &str = "yes true yep yeah yup si sí sim ja oui evet ya tak да verdadero";

/// In each family, a value that goes by one member goes by no other. `/` stands between members.
const FAMILIES: [&str; 14] = [
    "sum total addition",
    "difference subtraction",
    "product multiplication",
    "quotient division",
    "low small little / high big large",
    "simple / compound",
    "mean average / median",
    "area / perimeter circumference / volume",
    "normal healthy optimal optimum ideal",
    "largest biggest greatest highest maximum max larger bigger greater higher longest / \
     smallest lowest least minimum min smaller lower lesser shortest",
    "celsius centigrade c / fahrenheit farenheit f / kelvin k",
    "second sec s / minute min / hour hr h / day / week / month / year",
    "millimeter millimetre mm / centimeter centimetre cm / meter metre m / \
     kilometer kilometre km / inch inche / foot feet ft / yard / mile mi",
    "gram g / kilogram kilo kg / ounce oz / pound lb",
];

pub fn is_function_word(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());
    ALL.contains(word)
}

pub fn names_any_result(word: &str) -> bool {
    is_among(RESULT_WORDS, word)
}

/// Whether a word tells one value from another.
pub fn is_telling(word: &str) -> bool {
    !(is_function_word(word) || names_any_result(word) || is_among(VALUE_WORDS, word))
}

pub fn is_debugging(word: &str) -> bool {
    is_among(DEBUGGING, word)
}

pub fn is_english_negation(word: &str) -> bool {
    is_among(ENGLISH_NEGATIONS, word)
}

pub fn is_negation(word: &str) -> bool {
    is_english_negation(word)
        || is_among(OTHER_NEGATIONS, word)
        || (!word.is_ascii() && JOINED_NEGATIONS.iter().any(|it| word.contains(it)))
}

pub fn is_affirmation(word: &str) -> bool {
    is_among(AFFIRMATIONS, word)
}

/// "nonprime" for "prime", and "invalid" for "valid".
pub fn is_opposite(word: &str, of: &str) -> bool {
    NEGATING_PREFIXES.iter().filter_map(|it| word.strip_prefix(it)).any(|rest| is_like(rest, of))
}

/// The families that some words are in, and their members there, with a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kin {
    families: u64,
    members: u64,
}

static KIN: LazyLock<HashMap<&str, Kin>> = LazyLock::new(|| {
    let mut all = HashMap::<&str, Kin>::new();
    let members = (0..).zip(FAMILIES).flat_map(|(at, it)| it.split(" / ").map(move |it| (at, it)));
    for (member, (family, words)) in members.enumerate() {
        for word in words.split(' ') {
            let kin = all.entry(word).or_default();
            *kin = kin.with(Kin { families: 1 << family, members: 1 << member });
        }
    }
    all
});

impl Kin {
    pub fn of(word: &str) -> Self {
        let word = if word.len() == 1 { word.to_lowercase().into() } else { singular(word) };
        let word = if word.len() == 3 { word.trim_end_matches('s') } else { &word };
        KIN.get(word).copied().unwrap_or_default()
    }

    pub fn with(self, other: Self) -> Self {
        Self { families: self.families | other.families, members: self.members | other.members }
    }

    pub fn shares_member(self, other: Self) -> bool {
        self.members & other.members != 0
    }

    pub fn is_rival_of(self, other: Self) -> bool {
        self.families & other.families != 0 && !self.shares_member(other)
    }
}

pub fn is_in_a_family(word: &str) -> bool {
    Kin::of(word).families != 0
}

/// "max" and "largest"
pub fn are_synonyms(word: &str, other: &str) -> bool {
    Kin::of(word).shares_member(Kin::of(other))
}

/// "smallest" and "largest", "miles" and "km"
pub fn are_rivals(word: &str, other: &str) -> bool {
    Kin::of(word).is_rival_of(Kin::of(other))
}

pub fn singular(word: &str) -> std::borrow::Cow<'_, str> {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(root), _) if root.len() > 2 => format!("{root}y").into(),
        (_, Some(root)) if root.len() > 2 && !root.ends_with('s') => root.into(),
        _ => word.into(),
    }
}

/// The same word but for its ending or a slip of the finger.
pub fn is_like(word: &str, known: &str) -> bool {
    if word.bytes().next() != known.bytes().next() {
        return false;
    }
    let shared = word.chars().zip(known.chars()).take_while(|(a, b)| a == b).count();
    let shorter = word.chars().count().min(known.chars().count());
    singular(word) == singular(known)
        || (shared >= 4 && 5 * shared >= 3 * shorter)
        || slips(&singular(word), &singular(known)).is_some_and(|slips| slips <= 2)
}

/// "q" or "qtrs" for "quarters", both in lower case.
pub fn abbreviates(word: &str, known: &str) -> bool {
    let short = if word.len() > 2 { word.trim_end_matches('s') } else { word };
    let mut letters = known.chars();
    short.len() <= 3
        && short.chars().next() == known.chars().next()
        && short.chars().all(|letter| letters.any(|it| it == letter))
}

/// How many slips of the finger turn `stem` into `word`, if few enough for its length.
pub fn slips(word: &str, stem: &str) -> Option<usize> {
    let allowed = match stem.len() {
        0..4 => return None,
        4..7 => 1,
        _ => 2,
    };
    let is_compound = stem.len() >= 7 && word.len() <= stem.len() + 6 && word.contains(stem);
    if is_compound {
        return Some(allowed + 1);
    }
    if word.bytes().next() != stem.bytes().next() || word.len().abs_diff(stem.len()) > allowed {
        return None;
    }
    // A changed consonant makes another word of a short one: "black" is no slip for "blank".
    let is_plausible = match stem.len() {
        4 => word.len() == 4 && stem.chars().all(|c| word.contains(c)),
        5 | 6 => {
            word.len() != stem.len()
                || stem.chars().all(|c| "aeiou".contains(c) || word.contains(c))
        }
        _ => true,
    };
    let slips = is_plausible.then(|| strsim::osa_distance(word, stem))?;
    (slips <= allowed).then_some(slips)
}
