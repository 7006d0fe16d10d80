//! What Python's syntax errors mean. The patterns are for the message, and below it the student's line.

use super::meaning::Meaning;

pub const KINDS: [&str; 3] = ["SyntaxError", "IndentationError", "TabError"];

pub const MEANINGS: &[Meaning] = &[
    ("^inconsistent use of tabs", "the indentation mixes tabs and spaces. Use only spaces."),
    (
        "^expected an indented block",
        "a line that ends in `:`, here or just above, has no indented line below it. An empty block needs `pass`.",
    ),
    (
        "^unexpected indent",
        "this line is indented further than the one before it, which opens no block.",
    ),
    ("^unindent does not match", "this line's indentation matches none of the blocks above it."),
    (
        r"^expected ':'\nelse\s+[^:\s]",
        "`else` takes no condition, only a `:`. For a further condition, write `elif`.",
    ),
    (
        "^expected ':'",
        "Python expects a `:` on this line. It ends the first line of an `if`, a loop, a `def` or a `class`.",
    ),
    ("^'.' was never closed", "a bracket that opens on this line is never closed."),
    ("^(?:f-string: )?unmatched '", "a bracket on this line has no partner."),
    (
        "^closing parenthesis",
        "a bracket is closed with another kind of bracket than the one that is open.",
    ),
    (
        "^unterminated triple|^EOF while scanning triple",
        "a string in triple quotes is never closed.",
    ),
    (
        "^unterminated (?:f-)?string|^EOL while scanning",
        "a string on this line has no closing quote.",
    ),
    (
        "^unexpected EOF",
        "the file ends in the middle of a statement. Look for a bracket that is not closed, or a block with nothing in it.",
    ),
    (
        "^Missing parentheses in call to 'print'",
        "`print` needs round brackets around what it prints.",
    ),
    (
        r"^(?:invalid syntax|cannot assign).*\n(?:if|elif|while)\b[\w\s.\[\]%+*/-]+=[^=]",
        "a condition has `=`, which assigns. To compare, write `==`.",
    ),
    (
        "^(?:cannot|can't) assign to|^.* is an illegal expression for augmented",
        "what is assigned to must be a variable, an item or an attribute. To compare, write `==`.",
    ),
    (
        "^invalid syntax. Maybe you meant '=='",
        "`=` stands where nothing can be assigned. To compare, write `==`.",
    ),
    (
        "^invalid syntax. Perhaps you forgot a comma",
        "two values stand side by side with nothing between them. A comma, an operator or a closing bracket may be missing.",
    ),
    (
        "^invalid (?:non-printable )?character",
        "this line holds a character that is no part of Python, such as a curly quote or a special space from a document. Type it again.",
    ),
    (
        "^invalid decimal literal",
        "a number runs into a letter. A name cannot start with a digit, and a product needs `*`.",
    ),
    ("^'return' outside function", "`return` stands outside any function. Check its indentation."),
    (
        "^'break' outside loop|^'continue' not properly in loop",
        "`break` or `continue` stands outside any loop. Check its indentation.",
    ),
    ("^expected 'except' or 'finally'", "the `try` above has no `except` or `finally`."),
    (
        r"^\(unicode error\) 'unicodeescape'",
        "a backslash in a string starts an escape. For the backslash itself, write two.",
    ),
    (
        r"^invalid syntax\n(?:else|elif)\b",
        "Python cannot read this `else` or `elif`. It must come straight after the block of an `if`, with the same indentation, and end in `:`.",
    ),
    (
        "",
        "Python cannot read the program at this line. Look here and just above for a missing bracket, quote, operator or `:`.",
    ),
];
