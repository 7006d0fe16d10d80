//! The parts of a language that a rule can require or ban.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Array,
    Asm,
    Auto,
    Break,
    Class,
    Comprehension,
    Constructor,
    Continue,
    CopyConstructor,
    Delete,
    Destructor,
    DoWhile,
    Enum,
    Exception,
    For,
    Function,
    Goto,
    If,
    Inheritance,
    Lambda,
    Loop,
    Macro,
    New,
    OperatorOverload,
    Pointer,
    RangeFor,
    Recursion,
    Reference,
    Struct,
    Switch,
    Template,
    Ternary,
    Union,
    UsingNamespace,
    Virtual,
    While,
}

const NAMES: &[(&str, Construct)] = &[
    ("array", Construct::Array),
    ("asm", Construct::Asm),
    ("auto", Construct::Auto),
    ("break", Construct::Break),
    ("class", Construct::Class),
    ("comprehension", Construct::Comprehension),
    ("constructor", Construct::Constructor),
    ("continue", Construct::Continue),
    ("copy-constructor", Construct::CopyConstructor),
    ("delete", Construct::Delete),
    ("destructor", Construct::Destructor),
    ("do-while", Construct::DoWhile),
    ("enum", Construct::Enum),
    ("exception", Construct::Exception),
    ("for", Construct::For),
    ("function", Construct::Function),
    ("goto", Construct::Goto),
    ("if", Construct::If),
    ("inheritance", Construct::Inheritance),
    ("lambda", Construct::Lambda),
    ("loop", Construct::Loop),
    ("macro", Construct::Macro),
    ("new", Construct::New),
    ("operator-overload", Construct::OperatorOverload),
    ("pointer", Construct::Pointer),
    ("range-for", Construct::RangeFor),
    ("recursion", Construct::Recursion),
    ("reference", Construct::Reference),
    ("struct", Construct::Struct),
    ("switch", Construct::Switch),
    ("template", Construct::Template),
    ("ternary", Construct::Ternary),
    ("union", Construct::Union),
    ("using-namespace", Construct::UsingNamespace),
    ("virtual", Construct::Virtual),
    ("while", Construct::While),
];

impl Construct {
    pub fn named(name: &str) -> Result<Self, String> {
        if let Some((_, construct)) = NAMES.iter().find(|(known, _)| *known == name) {
            return Ok(*construct);
        }
        let known: Vec<_> = NAMES.iter().map(|(known, _)| *known).collect();
        let advice = crate::text::nearest(name, known.iter().copied())
            .map_or_else(String::new, |near| format!(" (did you mean `{near}`?)"));
        Err(format!("unknown construct `{name}`{advice}; the known ones are {}", known.join(", ")))
    }
}
