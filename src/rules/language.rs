//! The languages that source rules read, and what a rule can ask for in each.

use super::Construct;
use crate::file_kinds;
use crate::model::{Features, Language};
use crate::text::is_among;

const PYTHON_CONSTRUCTS: &str = "break class comprehension constructor continue exception for \
    function if inheritance lambda loop operator-overload recursion switch ternary while";
const JAVA_CONSTRUCTS: &str = "array auto break class constructor continue copy-constructor \
    do-while enum exception for function if inheritance lambda loop new range-for recursion switch \
    template ternary while";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    /// With C++.
    C,
    Java,
    Python,
}

impl SourceLanguage {
    pub fn of_file(path: &str) -> Option<Self> {
        match &*file_kinds::extension(path) {
            "py" | "py3" | "pyw" => Some(Self::Python),
            "java" => Some(Self::Java),
            _ => file_kinds::is_c_or_cpp(path).then_some(Self::C),
        }
    }

    pub fn of(language: &Language) -> Option<Self> {
        language.extensions.iter().find_map(|extension| Self::of_file(&format!(".{extension}")))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C or C++",
            Self::Java => "Java",
            Self::Python => "Python",
        }
    }

    /// Why no program in this language could use the feature, if that is so.
    pub fn lacks(self, feature: Feature) -> Option<String> {
        let (language, is_c) = (self.name(), self == Self::C);
        match feature {
            Feature::Call(name) if name.contains(if is_c { "." } else { "::" }) => {
                Some(format!("`{name}` is not how a function is named in {language}"))
            }
            Feature::Header(name)
                if !is_c
                    && (name.contains(['<', '/', '"', ' ']) || file_kinds::is_header(name)) =>
            {
                Some(format!("`{name}` is nothing that {language} can import"))
            }
            Feature::Construct(name) if !self.has_construct(name) => {
                Some(format!("there is no construct `{name}` in {language}"))
            }
            _ => None,
        }
    }

    fn has_construct(self, name: &str) -> bool {
        match self {
            Self::C => Construct::named(name) != Ok(Construct::Comprehension),
            Self::Java => is_among(JAVA_CONSTRUCTS, name),
            Self::Python => is_among(PYTHON_CONSTRUCTS, name),
        }
    }
}

/// One of the things that a `require` or a `ban` names.
#[derive(Clone, Copy)]
pub enum Feature<'a> {
    Call(&'a str),
    Header(&'a str),
    Construct(&'a str),
}

impl<'a> Feature<'a> {
    pub fn all(features: &'a Features) -> impl Iterator<Item = Self> {
        (features.calls.iter().map(|name| Self::Call(name)))
            .chain(features.headers.iter().map(|name| Self::Header(name)))
            .chain(features.constructs.iter().map(|name| Self::Construct(name)))
    }
}
