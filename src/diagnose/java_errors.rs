//! Says what the first error of `javac` means. Later ones often only follow from it.

use super::exceptions::line_of;
use super::meaning::{self, Meaning};
use crate::build::{self, Recipe};
use crate::model::Remark;

pub const MEANINGS: &[Meaning] = &[
    (
        "^';' expected",
        "Java expects a `;` on this line. One is missing, or something before that point is mistyped.",
    ),
    (
        r"^'[()\[\]]'(?: or '.')? expected",
        "Java expects a round or square bracket on this line. Check that each has its partner, and that no operator or comma is missing.",
    ),
    (
        "^reached end of file while parsing",
        "the file ends before all that it opened is closed. Usually a `}` is missing somewhere above.",
    ),
    (
        "^class, interface, (?:or )?enum.* expected",
        "this stands outside any class. Look above for a `}` too many, or a class that is never opened.",
    ),
    ("^unclosed string literal", "a string on this line has no closing quote."),
    (
        "^unclosed character literal",
        "single quotes hold exactly one character. A text takes double quotes.",
    ),
    ("^unclosed comment", "a comment that starts here has no `*/`."),
    (
        "^illegal character",
        "this line holds a character that is no part of Java, such as a curly quote from a document. Type it again.",
    ),
    (
        "^'else' without 'if'",
        "this `else` does not follow an `if`. Look for a `;` straight after the condition, or several statements without braces.",
    ),
    (
        "^illegal start of expression",
        "Java expects a value or a statement here. Something is missing on this line, or the method above lacks its `}`.",
    ),
    (
        "^<identifier> expected|^illegal start of type",
        "Java expects a declaration or a name here. A statement may stand outside any method, or a parameter may lack its type.",
    ),
    (
        "^not a statement",
        "this is no complete statement. A value must be assigned, returned or passed to a method.",
    ),
    (
        "^invalid method declaration; return type",
        "a method needs a return type, such as `void`. A constructor must have exactly the name of its class.",
    ),
    (
        r"^cannot find symbol: variable (\w+)",
        "{a variable} is not declared here. Check its spelling and capitals; a variable exists only within the braces in which it is declared.",
    ),
    (
        r"^cannot find symbol: method (\w+)",
        "no method {of this name} is found that takes these arguments. Check its spelling and capitals, and the type of what it is called on.",
    ),
    (
        r"^cannot find symbol: class (\w+)",
        "no class {of this name} is known here. Check its spelling and capitals, and that it is imported.",
    ),
    ("^package system does not exist", "`System` is written with a capital."),
    (
        r"^package \S+ does not exist",
        "a package or class before a dot is not found. Check its spelling; a library must be one that the assignment provides.",
    ),
    (
        "^incompatible types: possible lossy",
        "a number is put where a narrower type is needed, such as a `double` in an `int`. Change the type, or cast it.",
    ),
    (
        "^incompatible types: .* cannot be converted to boolean",
        "a `boolean` is needed, and another type is given. In a condition, `==` compares and `=` assigns.",
    ),
    (
        "^incompatible types: unexpected return value",
        "a value is returned where none may be, as from a `void` method.",
    ),
    ("^incompatible types", "a value has another type than the one that is needed here."),
    (
        "^bad operand type|^incomparable types",
        "an operator is used on types that it does not work with. Strings are compared with `equals` or `compareTo`.",
    ),
    (
        "^missing return statement",
        "the method that ends here can reach its end without a `return`. Java wants one on every path, also after a loop or a last `else if`.",
    ),
    (
        r"^variable (\w+) might not have been initialized",
        "{a variable} is not given a value on every path that leads here.",
    ),
    (
        r"^variable (\w+) is already defined",
        "{a variable} is declared twice. To change its value, leave out the type.",
    ),
    (
        r"^non-static (?:variable|method) (\w+)",
        "{a member} belongs to an object, and is used where there is none, as in `main`. Use it on an object, or declare it `static`.",
    ),
    (
        r"^(?:method|constructor) (\w+) in .* cannot be applied|^no suitable (?:method|constructor) found for (\w+)",
        "{a method} is called with other arguments than it takes. Check their number, order and types.",
    ),
    (
        "^unreported exception",
        "this can throw an exception that must be handled. Catch it, or add `throws` to the method.",
    ),
    (
        "^unreachable statement",
        "this line can never run, since what comes before it never goes on to it, as with a `return` or an endless loop.",
    ),
    (
        r"^\w+ cannot be dereferenced",
        "a dot follows a value such as an `int` or a `char`, which has no methods or fields.",
    ),
    (
        "^array required",
        "square brackets follow something that is no array. A string has `charAt`, and a list `get`.",
    ),
    (r"^(\w+)\S* has private access", "{a member} is `private`, so only its own class can use it."),
    (
        r"^(\w+) is not abstract and does not override",
        "{this class} lacks a method that its interface or superclass demands. Check the method's name and parameters.",
    ),
    (
        r"^\w+ (\w+) is public, should be declared in a file",
        "{this class} is `public`, so its file must have the same name.",
    ),
];

/// `log` is that of a build that failed.
pub fn explain(recipe: &Recipe, log: &str) -> Option<Remark> {
    recipe.language.filter(|language| language.is_java())?;
    let own = recipe.own_files();
    let (error, file) = build::compiler_errors(log).into_iter().find_map(|error| {
        let file = own.iter().find(|file| file.name == error.file.replace('\\', "/"))?;
        Some((error, file))
    })?;
    let (place, line) = line_of(file, error.line)?;
    Some(Remark { message: meaning::find(MEANINGS, &error.message, &line)?, place: Some(place) })
}
