//! What a file's name says about it. Each list here is the only one of its kind.

/// The last part of a path whose parts are joined by `/`.
pub fn base_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, base)| base)
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let base = base_name(path);
    base.rsplit_once('.').map_or(base, |(stem, _)| stem)
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    base_name(path).rsplit_once('.').map_or_else(String::new, |(_, ending)| ending.to_lowercase())
}

pub fn is_cpp_source(path: &str) -> bool {
    ["cpp", "cc", "cxx", "c++", "cp"].contains(&&*extension(path))
}

pub fn is_c_or_cpp_source(path: &str) -> bool {
    extension(path) == "c" || is_cpp_source(path)
}

/// Of C or C++.
pub fn is_header(path: &str) -> bool {
    ["h", "hh", "hpp", "hxx", "h++", "tpp", "inl"].contains(&&*extension(path))
}

/// A source or a header.
pub fn is_c_or_cpp(path: &str) -> bool {
    is_c_or_cpp_source(path) || is_header(path)
}

/// A file or folder that a system or a tool writes unasked, and that no program needs.
pub fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 6] =
        [".DS_Store", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "Icon_"];
    name.starts_with("._")
        || name.starts_with("~$")
        || NAMES.iter().any(|junk| junk.eq_ignore_ascii_case(name))
}

pub fn is_hidden_or_junk(name: &str) -> bool {
    name.starts_with('.') || is_junk(name)
}
