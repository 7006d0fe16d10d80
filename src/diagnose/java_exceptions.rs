//! What Java's exceptions mean. The patterns are for the first line of the message, and below it the
//! class in which the exception was made.

use super::meaning::Exception;

pub const MEANINGS: &[Exception] = &[
    (
        "NullPointerException",
        &[
            (
                r#"because "[^"]*\]" is null"#,
                "an element of an array is `null`, and is used as an object. A new array of objects holds only `null` until each element is set.",
            ),
            (
                r"because the return value of .*?(\w+)\([^()]*\). is null",
                "{a method} returned `null`, and the result is used as if it were a value.",
            ),
            (
                r#"because "(?:(?:[^"]*\.)?(\w+)|[^"]*)" is null"#,
                "{a variable} is `null`, and is used as an object. It was never given one with `new`, or was given `null`.",
            ),
            ("", "`null` is used where an object is needed."),
        ],
    ),
    (
        "ArrayIndexOutOfBoundsException",
        &[
            (r"^Index -\d", "an array is given a negative index. Positions start at 0."),
            (
                r"^Index \d",
                "an index is past the end of an array. Positions run from 0 to `length - 1`, so an empty array has none.",
            ),
            ("", "a position lies outside an array. Positions run from 0 to `length - 1`."),
        ],
    ),
    (
        "StringIndexOutOfBoundsException",
        &[(
            "",
            "a position lies outside a string, or a range ends before it starts. Characters run from 0 to `length() - 1`.",
        )],
    ),
    (
        "IndexOutOfBoundsException",
        &[(
            "",
            "a position lies outside a list or the like. Positions run from 0 to `size() - 1`, so an empty list has none.",
        )],
    ),
    (
        "ArithmeticException",
        &[
            ("^/ by zero", "a whole number is divided by zero, with `/` or `%`."),
            ("", "a calculation has no result that its type can hold."),
        ],
    ),
    (
        "InputMismatchException",
        &[
            (
                r#"^For input string: "[-+]?\d+"\n"#,
                "a `Scanner` reads a number that is too large for its type. Use `long` and `nextLong` for large numbers.",
            ),
            (
                "",
                "a `Scanner` is asked for one kind of value, and the next word of the input is another, such as a decimal or a word for `nextInt`.",
            ),
        ],
    ),
    (
        "NoSuchElementException",
        &[
            (
                r"^No line found|\njava\.util\.Scanner$",
                "a `Scanner` is asked for more when nothing is left. The program reads more than it is given, or another `Scanner` has already taken the input.",
            ),
            (
                "",
                "a next item is asked for when none is left, as from a `Scanner`, an iterator or an empty collection.",
            ),
        ],
    ),
    (
        "NumberFormatException",
        &[
            (
                r#"^For input string: ""\n|^empty String"#,
                "an empty text is converted to a number. After `nextInt`, `nextLine` gives the empty rest of that line; splitting at one space can give empty pieces too.",
            ),
            (
                r#"^For input string: "[-+]?[\d.]+(?:\s+[-+]?[\d.]+)+\s*"\n"#,
                "a text with several numbers is converted as if it were one. Cut it up with `split`, and convert each piece.",
            ),
            (
                r#"^For input string: "[-+]?\d*\.\d+"\n"#,
                "a text with a decimal point is converted to a whole number. Use `Double.parseDouble` for that.",
            ),
            (
                r#"^For input string: "[-+]?\d+"\n"#,
                "a number is too large for the type that it is converted to.",
            ),
            (
                r"^Cannot parse null|^null\n",
                "`null` is converted to a number. `readLine` gives `null` when no input is left.",
            ),
            ("", "a text is converted to a number, and is not one of that type."),
        ],
    ),
    (
        "StackOverflowError",
        &[(
            "",
            "calls are nested too deeply. Either the recursion never reaches a case that stops it, or it needs more levels than the stack has room for.",
        )],
    ),
    (
        "ClassCastException",
        &[
            (
                r"cannot be cast to (?:class )?java\.lang\.Comparable",
                "objects are sorted or compared whose class does not implement `Comparable`.",
            ),
            (
                "",
                "an object is cast to a type that it does not have. Test with `instanceof` first.",
            ),
        ],
    ),
    (
        "ConcurrentModificationException",
        &[(
            "",
            "a collection is changed while something goes through it. In a loop, use the iterator's `remove`, or go through a copy.",
        )],
    ),
    ("NegativeArraySizeException", &[("", "an array is made with a negative size.")]),
    (
        "EmptyStackException",
        &[("", "the top of an empty stack is asked for. Test with `isEmpty` first.")],
    ),
    (
        "UnsupportedOperationException",
        &[(
            "",
            "an object is asked to do what it cannot. The lists from `List.of` and `Arrays.asList` cannot grow or shrink; copy one into an `ArrayList`.",
        )],
    ),
    (
        "IllegalFormatConversionException",
        &[(
            "",
            "a format does not match its value. `%d` is for whole numbers, `%f` for decimals and `%s` for anything.",
        )],
    ),
    (
        "MissingFormatArgumentException",
        &[("", "a format has more places than it is given values.")],
    ),
    (
        "UnknownFormatConversionException",
        &[(
            "",
            "a `%` in a format is not followed by a letter that Java knows. For a percent sign, write `%%`.",
        )],
    ),
    (
        "FileNotFoundException NoSuchFileException",
        &[("", "a file cannot be opened. Use just the name that the assignment gives.")],
    ),
    (
        "IllegalStateException",
        &[
            ("^Scanner closed", "a `Scanner` is used after it has been closed."),
            ("", "a method is called at a time when its object is not ready for it."),
        ],
    ),
    ("IllegalArgumentException", &[("", "a method is given a value that it does not accept.")]),
];
