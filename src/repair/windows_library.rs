//! Functions for strings that the C libraries of Windows have, and others lack.

use super::Draft;
use crate::file_kinds::is_c_or_cpp_source;
use crate::{scan, text};

/// The names of each function, and its definition, in which `@` stands for the name.
const FUNCTIONS: [(&str, &str); 4] = [
    (
        "strrev _strrev",
        "char *@(char *s) { char *a = s, *b = s, c; while (*b) b++; \
         for (; a < b && a < --b; a++) { c = *a; *a = *b; *b = c; } return s; }",
    ),
    (
        "strlwr _strlwr",
        "char *@(char *s) { char *a; for (a = s; *a; a++) if (*a >= 'A' && *a <= 'Z') *a += 32; return s; }",
    ),
    (
        "strupr _strupr",
        "char *@(char *s) { char *a; for (a = s; *a; a++) if (*a >= 'a' && *a <= 'z') *a -= 32; return s; }",
    ),
    (
        "stricmp _stricmp strcmpi _strcmpi",
        "int @(const char *a, const char *b) { for (;; a++, b++) { \
         int x = (unsigned char)*a, y = (unsigned char)*b; \
         if (x >= 'A' && x <= 'Z') x += 32; if (y >= 'A' && y <= 'Z') y += 32; \
         if (x != y || !x) return x - y; } }",
    ),
];

/// The definitions go above the first line, which keeps its number.
pub fn define_string_functions(draft: &mut Draft) {
    let log = draft.log;
    draft.edit(is_c_or_cpp_source, |_, source| {
        let (code, mut definitions, mut added) =
            (scan::code_only(source), String::new(), Vec::new());
        for (names, definition) in FUNCTIONS {
            for name in names.split(' ').filter(|name| scan::mentions(code.as_bytes(), name)) {
                let complaints = [
                    format!("reference to `{name}'"),
                    format!("‘{name}’ was not declared"),
                    format!("undeclared identifier '{name}'"),
                    format!("undeclared function '{name}'"),
                    format!("declaration of function ‘{name}’"),
                ];
                let is_own = code.contains(&format!("*{name}(char"))
                    || code.contains(&format!("int {name}("));
                if !is_own && complaints.iter().any(|it| log.contains(it)) {
                    definitions += &format!("static {}\n", definition.replace('@', name));
                    added.push(format!("`{name}`"));
                }
            }
        }
        let what = format!("added {}, which only Windows has", text::some_of(&added));
        (!added.is_empty()).then(|| (format!("{definitions}#line 1\n{source}"), what))
    });
}
