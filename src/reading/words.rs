//! The languages that can be read, and the words that belong to them.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::file_kinds::{extension, is_c_or_cpp};
use crate::text::is_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    /// Headers too, whichever of the two they are in.
    Cpp,
    Java,
    Python,
}

const TYPES: &str = "void char short int long float double signed unsigned bool boolean auto";
const SPECIFIERS: &str = "const static extern inline volatile register typedef struct union enum \
    class constexpr consteval mutable virtual explicit friend typename thread_local public private \
    protected final abstract synchronized transient native default";
const C: &str = "void char short int long float double signed unsigned bool auto const static \
    extern inline volatile register typedef struct union enum if else for while do switch case \
    default break continue return goto sizeof true false";
const CPP: &str = "class constexpr consteval mutable virtual explicit friend typename thread_local \
    public private protected final override namespace using template operator new delete this try \
    catch throw noexcept nullptr decltype and or not xor co_return co_await co_yield";
const JAVA: &str = "void char short int long float double boolean byte static volatile enum class \
    interface public private protected final abstract synchronized transient native default if \
    else for while do switch case break continue return new this super try catch finally throw \
    throws extends implements instanceof import package assert yield null true false";
const PYTHON: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    try while with yield";

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        match &*extension(path) {
            "c" => Some(Self::C),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => is_c_or_cpp(path).then_some(Self::Cpp),
        }
    }

    pub fn has_directives(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn is_keyword(self, word: &str) -> bool {
        static KEYWORDS: LazyLock<[HashSet<&str>; 4]> = LazyLock::new(|| {
            let set = |lists: &[&'static str]| lists.iter().flat_map(|it| it.split(' ')).collect();
            [set(&[C]), set(&[C, CPP]), set(&[JAVA]), set(&[PYTHON])]
        });
        KEYWORDS[self as usize].contains(word)
    }
}

pub fn is_type(keyword: &str) -> bool {
    keyword == "byte" || is_among(TYPES, keyword)
}

/// A keyword that may stand before a type.
pub fn is_specifier(keyword: &str) -> bool {
    is_among(SPECIFIERS, keyword)
}

/// The language calls a function of this name, so its author cannot rename it.
pub fn is_called_by_language(name: &str) -> bool {
    is_among("main toString equals hashCode compareTo", name)
        || (name.starts_with("__") && name.ends_with("__"))
}

/// A library's function whose name people also give to things of their own.
pub fn is_library_function(name: &str) -> bool {
    const NAMES: &str = "min max abs sum len all any round floor ceil pow sqrt sort sorted reverse \
        reversed swap count find index list set dict tuple str int input range map filter next \
        size length empty clear front back top begin end push pop add remove insert erase append \
        get put contains first last";
    is_among(NAMES, name)
}
