//! What Python's exceptions mean. The patterns are for the first line of the message.

use super::meaning::Exception;

pub const MEANINGS: &[Exception] = &[
    (
        "NameError",
        &[
            (
                r"^(?:cannot access )?free variable '([^']+)'",
                "{a variable} of the enclosing function is used before it is given a value.",
            ),
            (
                r"^(?:global )?name '(?:true|false|null|none)'",
                "Python spells these values `True`, `False` and `None`.",
            ),
            (
                r"^(?:global )?name '([^']+)' is not defined",
                "{a name} is not defined at this point. Check its spelling, and that it is given a value, defined or imported first. One function does not see the variables of another.",
            ),
            ("", "a name is used that is not defined at this point."),
        ],
    ),
    (
        "UnboundLocalError",
        &[(
            r"local variable '([^']+)'",
            "{a variable} is used before this function has given it a value. A name that is assigned anywhere in a function is local to it, and an assignment in an `if` or a loop may not have run.",
        )],
    ),
    (
        "TypeError",
        &[
            (
                r"^'NoneType' object|^(?:unsupported operand|bad operand|object of type|argument of type|'[<>=]+' not supported|can only concatenate|can't multiply|cannot unpack|\w+\(\) argument must).*\bNoneType\b",
                "`None` is used as if it were a value. A function that ends without `return` gives `None`, and so do `print` and methods such as `sort` and `append`.",
            ),
            (
                r#"^can only concatenate str \(not "(?:int|float)"\)|^must be str, not (?:int|float)|^unsupported operand type\(s\) for \+=?: '(?:int|float)' and 'str'"#,
                "a string and a number are joined with `+`. Convert one of them with `str`, `int` or `float`; `input` always gives a string.",
            ),
            (
                r"^'[<>=]+' not supported between instances of '(?:str' and '(?:int|float)|(?:int|float)' and 'str)'",
                "a string is compared with a number. Convert it with `int` or `float`; `input` always gives a string.",
            ),
            (
                r"^'(?:builtin_function_or_method|function|method)' object is not subscriptable",
                "square brackets follow a function. A call takes round brackets, and comes before any index.",
            ),
            (
                r"^(?:unsupported operand|object of type|argument of type|'[<>=]+' not supported).*'(?:builtin_function_or_method|function|method)'|^'(?:builtin_function_or_method|function|method)' object",
                "a function is used as if it were its result. To call it, put `()` after its name.",
            ),
            (
                r"^unsupported operand.*'str'|^can't multiply sequence by non-int of type 'str'",
                "arithmetic is done with a string. If it holds a number, convert it with `int` or `float`; `input` always gives a string.",
            ),
            (
                r"^not all arguments converted during string formatting",
                "`%` is applied to a string, so it formats the string and takes no remainder. Convert it with `int`, or give the format a place for each value.",
            ),
            (
                r"^can only concatenate (?:list|tuple)",
                "`+` joins a list only to a list, and a tuple only to a tuple. One item is written `[x]`, or `(x,)` with its comma.",
            ),
            (
                r"^unsupported operand|^bad operand|^can only concatenate|^can't multiply",
                "an operator is used on kinds of value that it does not work with, such as a number and a list.",
            ),
            (
                r"^'[<>=]+' not supported",
                "two values are compared that have no order between them, such as a number and a list.",
            ),
            (
                r"^'float' object cannot be interpreted as an integer|indices must be integers.*, not '?float",
                "a decimal number is used where a whole number is needed. `/` always gives a decimal; `//` divides whole numbers.",
            ),
            (
                r"object cannot be interpreted as an integer",
                "a whole number is needed, as by `range`, and another kind of value is given. For a list use its `len`, and for a string of digits `int`.",
            ),
            (
                r"indices must be integers",
                "an index is not a whole number. In `for x in items`, `x` is the item itself and not its position.",
            ),
            (
                r"^'type' object is not subscriptable|^type '\w+' is not subscriptable",
                "square brackets follow the name of a type, such as `range`. A call takes round brackets.",
            ),
            (
                r"object is not subscriptable",
                "square brackets follow a value that has no positions, such as a number or a set.",
            ),
            (
                r"object is not callable",
                "round brackets follow a value that is no function. An index takes square brackets and a product needs `*`; a variable may also have taken a function's name.",
            ),
            (
                r"^cannot unpack non-iterable",
                "a single value, such as a number, is assigned to several names.",
            ),
            (
                r"(?:object|') is not iterable|^can only (?:join|assign) an iterable",
                "a single value, such as a number, is used where a collection is needed: in a loop, after `in`, or to extend a list. To count, use `range`.",
            ),
            (
                r"^object of type '[^']+' has no len",
                "`len` is given a value that has no length, such as a number.",
            ),
            (
                r"object (?:does not|doesn't) support item (?:assignment|deletion)",
                "an item is changed in a value that does not allow it, such as a string or a tuple. Build a new one, or use a list.",
            ),
            (
                r"unhashable type",
                "a value that can change, such as a list, is used as a key or put in a set. A tuple can be used there.",
            ),
            (
                r"^(?:\S+\.)?(\w+)\(\) missing \d+ required",
                "{a function} is called without an argument that it needs.",
            ),
            (
                r"^(?:\S+\.)?(\w+)\(\) takes (?:from )?\d+ (?:to \d+ )?positional",
                "{a function} is called with more arguments than it takes. In a method, `self` counts as the first.",
            ),
            (
                r"^(?:\S+\.)?(\w+)(?:\(\) takes (?:no|exactly|at most|at least)| expected (?:at most |at least )?\d+ argument|\(\) got (?:an unexpected keyword|multiple values))",
                "{a function} is called with other arguments than it takes.",
            ),
            (
                r"^(?:int|float)\(\) argument must be",
                "`int` or `float` is given something other than one string or number. Convert the items of a list one at a time.",
            ),
            (
                r"^sequence item \d+: expected str",
                "`join` is given items that are not strings. Convert each with `str`.",
            ),
            ("", "an operation or a function is given a kind of value that it cannot work with."),
        ],
    ),
    (
        "ValueError",
        &[
            (
                r"^(?:invalid literal for int\(\) with base 10|could not convert string to float): '\s*[-+]?[\d.]+(?:(?: |\\t)+[-+]?[\d.]+)+(?:\s|\\n|\\r)*'?\n",
                "a text with several numbers is converted as if it were one. Cut it up with `split()`, and convert each piece.",
            ),
            (
                r"^(?:invalid literal for int\(\) with base 10|could not convert string to float): '(?:\s|\\n|\\r)*'\n",
                "an empty text is converted to a number. Look for a blank line, a read past the end of the input, or `split(' ')` in place of `split()`.",
            ),
            (
                r"^invalid literal for int\(\) with base 10: '\s*[-+]?\d*\.\d+(?:\s|\\n|\\r)*'\n",
                "`int` is given a text with a decimal point. Use `float` for that.",
            ),
            (r"^invalid literal for int\(\)", "`int` is given a text that is not a whole number."),
            (
                r"^could not convert string to float",
                "`float` is given a text that is not a number.",
            ),
            (
                r"^not enough values to unpack",
                "there are fewer values than names to assign them to.",
            ),
            (r"^too many values to unpack", "there are more values than names to assign them to."),
            (
                r"not in (?:list|tuple)\n|^substring not found",
                "`index` or `remove` looks for an item that is not there. Test with `in` first.",
            ),
            (
                r"^(?:max|min)\(\) (?:arg is an empty|iterable argument is empty)",
                "`max` or `min` is given an empty collection.",
            ),
            (
                r"^math domain error",
                "a mathematical function is given a number outside its range, such as a negative one for `sqrt`.",
            ),
            ("", "a function is given a value that it cannot work with."),
        ],
    ),
    (
        "IndexError",
        &[
            (r"^pop from (?:an )?empty", "an item is taken from an empty collection."),
            (
                r"^list assignment index",
                "an item is assigned or deleted at a position that the list does not have. Assigning does not make a list longer; `append` does.",
            ),
            (r"^Replacement index", "a format has more places than it is given values."),
            (
                r"index out of range",
                "an index is out of range. Positions run from 0 to one less than the length, so an empty list, tuple or string has none.",
            ),
            ("", "an item is asked for that is not there."),
        ],
    ),
    (
        "KeyError",
        &[(
            "",
            "a key is looked up or removed that is not there. Test with `in` first, or use a dictionary's `get`.",
        )],
    ),
    (
        "AttributeError",
        &[
            (
                r"^'NoneType' object has no attribute '([^']+)'",
                "{an attribute} is looked up on `None`. A variable was never given an object, or holds the result of a function that returns nothing, such as `sort` or `append`.",
            ),
            (
                r"^'tuple' object has no attribute '(append|extend|insert|remove|pop|sort|reverse)'",
                "a tuple cannot be changed, so it does not have {this method}. Use a list.",
            ),
            (
                r"^(?:partially initialized )?module '[^']+'.* has no attribute '([^']+)'",
                "the module does not have {this name}. Check the spelling, and that no file of yours is named like a library.",
            ),
            (
                r"has no attribute '([^']+)'",
                "the value before the dot does not have {this attribute}. Check the spelling, and what kind of value it is.",
            ),
            ("", "an attribute cannot be read or set on this value."),
        ],
    ),
    (
        "ZeroDivisionError",
        &[
            ("negative", "zero is raised to a negative power."),
            ("by zero|modulo", "a number is divided by zero, with `/`, `//` or `%`."),
            ("", "a number is divided by zero."),
        ],
    ),
    (
        "RecursionError",
        &[(
            "^maximum recursion",
            "calls are nested too deeply. Either the recursion never reaches a case that stops it, or it needs more levels than Python allows, usually 1,000.",
        )],
    ),
    (
        "EOFError",
        &[(
            "^EOF when reading a line",
            "`input` is called when no input is left. Each call reads a whole line, so the program asks for more lines than it is given.",
        )],
    ),
    (
        "FileNotFoundError",
        &[("", "a file or a folder is not found. Use just the name that the assignment gives.")],
    ),
    (
        "ModuleNotFoundError ImportError",
        &[
            (
                r"^No module named '?(?:[\w.]+\.)?(\w+)",
                "{a module} cannot be found. Check its spelling; it must be handed in, or be installed where the program is graded.",
            ),
            (
                r"^cannot import name '?(\w+)",
                "the module does not have {the name that is imported}. Check its spelling, and that two files do not import each other.",
            ),
            ("", "an import fails."),
        ],
    ),
    (
        "RuntimeError",
        &[(
            "changed (?:size )?during iteration|mutated during iteration",
            "a collection is changed while a loop goes through it. Loop over a copy, such as `list(items)`.",
        )],
    ),
    ("OverflowError", &[("", "a number is too large for this operation.")]),
    ("StopIteration", &[("", "`next` is called when no item is left.")]),
    ("AssertionError", &[("", "the condition of an `assert` is false.")]),
];
