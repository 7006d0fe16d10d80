//! C++ in a file named `.c`, which `g++` and some IDEs build as C++.

use std::sync::LazyLock;

use regex::Regex;

use super::{Draft, pattern};

pub fn take_as_cpp(draft: &mut Draft) {
    // Only the headers of C++ have no extension.
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:\./)?(.+\.c):\d+:\d+: fatal error: '?([a-z_]+|bits/stdc\+\+\.h)(?:: No such file|' file not found)",
        )
    });
    for (_, [old, header]) in COMPLAINT.captures_iter(draft.log).map(|found| found.extract()) {
        draft.rename(old, &format!("{old}pp"), &format!("since it includes <{header}>"));
    }
}
