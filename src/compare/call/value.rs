//! A value as the harnesses write it, which is much as their languages do.

use std::cmp::Ordering;

use crate::compare::tolerance::number_length;

const DEEPEST: usize = 200;

#[derive(Clone, Debug)]
pub enum Value {
    /// What a function without a result gives in C, C++ and Java.
    Void,
    /// `None`, `null` and the like.
    Nothing,
    Bool(bool),
    /// The digits, which may be too many for any number type.
    Whole(String),
    Decimal {
        number: f64,
        is_float: bool,
    },
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// In the order of `Value::order`. Empty braces are a map.
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// An object or a constant. A field may have no name.
    Named(String, Vec<(String, Value)>),
    /// What the harness could not write as data, such as a function.
    Opaque(String),
}

impl Value {
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader { rest: text };
        reader.value(0).filter(|_| reader.rest.trim().is_empty())
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(digits) => digits.parse().ok(),
            Self::Decimal { number, .. } => Some(*number),
            Self::Bool(is_true) => Some(f64::from(*is_true)),
            _ => None,
        }
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Named(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        }
    }

    pub fn opaque_part(&self) -> Option<&str> {
        match self {
            Self::Opaque(what) => Some(what),
            _ => self.parts().into_iter().find_map(Self::opaque_part),
        }
    }

    /// Completes "it is …".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Void | Self::Nothing => "nothing",
            Self::Bool(_) => "a truth value",
            Self::Whole(_) | Self::Decimal { .. } => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Named(..) | Self::Opaque(_) => "an object",
        }
    }

    /// Lines up the members of two sets, with `1` beside `1.0`.
    fn order(&self, other: &Self) -> Ordering {
        fn key(value: &Value) -> (&str, &str) {
            match value {
                Value::Text(text) | Value::Named(text, _) => (value.kind(), text),
                _ if value.number().is_some() => ("", ""),
                _ => (value.kind(), ""),
            }
        }
        // Decimals that differ only by rounding must not decide the order of the tuples that hold them.
        let coarse = |value: &Self| value.number().unwrap_or(0.0) as f32 + 0.0;
        let by_parts = || {
            let (own, others) = (self.parts(), other.parts());
            let first = own.iter().zip(&others).map(|(a, b)| a.order(b)).find(|it| it.is_ne());
            first.unwrap_or(own.len().cmp(&others.len()))
        };
        let by_digits = || match (self, other) {
            (Self::Whole(own), Self::Whole(others)) => own.cmp(others),
            (Self::Whole(_), _) | (_, Self::Whole(_)) if coarse(self).abs() > 1e7 => {
                matches!(self, Self::Whole(_)).cmp(&matches!(other, Self::Whole(_)))
            }
            _ => Ordering::Equal,
        };
        let by_number = coarse(self).total_cmp(&coarse(other));
        key(self).cmp(&key(other)).then(by_number).then_with(by_digits).then_with(by_parts)
    }
}

struct Reader<'a> {
    rest: &'a str,
}

/// What stands between commas: a field's name, a value, and the value after a colon.
type Item = (String, Value, Option<Value>);

impl<'a> Reader<'a> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.trim_start().strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn name(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let is_end = |it: char| !(it.is_alphanumeric() || "_.$-".contains(it));
        self.advance(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        self.rest = self.rest.trim_start();
        let values = |items: Vec<Item>| Vec::from_iter(items.into_iter().map(|item| item.1));
        let digits = number_length(self.rest.as_bytes());
        if depth > DEEPEST {
            None
        } else if digits > 0 {
            let number = self.advance(digits);
            match number.contains(['.', 'e', 'E']) {
                true => {
                    Some(Value::Decimal { number: number.parse().ok()?, is_float: self.take("f") })
                }
                false => Some(Value::Whole(number.to_owned())),
            }
        } else if self.rest.starts_with(['"', '\'']) {
            self.text().map(Value::Text)
        } else if self.take("<") {
            let what = self.advance(self.rest.find('>')?);
            self.take(">").then(|| Value::Opaque(what.to_owned()))
        } else if self.take("[") {
            Some(Value::List(values(self.items("]", depth)?)))
        } else if self.take("(") {
            Some(Value::Tuple(values(self.items(")", depth)?)))
        } else if self.take("{") {
            let mut items = self.items("}", depth)?;
            items.sort_by(|left, right| left.1.order(&right.1));
            Some(match items.iter().all(|item| item.2.is_some()) {
                true => {
                    Value::Map(items.into_iter().filter_map(|it| Some((it.1, it.2?))).collect())
                }
                false => Value::Set(values(items)),
            })
        } else {
            self.named(depth)
        }
    }

    fn named(&mut self, depth: usize) -> Option<Value> {
        let decimal = |number| Value::Decimal { number, is_float: false };
        Some(match self.name() {
            "" => return None,
            "void" => Value::Void,
            "None" | "null" | "NULL" | "nullptr" | "nullopt" => Value::Nothing,
            "True" | "true" => Value::Bool(true),
            "False" | "false" => Value::Bool(false),
            "inf" | "Infinity" => decimal(f64::INFINITY),
            "-inf" | "-Infinity" => decimal(f64::NEG_INFINITY),
            "nan" | "NaN" => decimal(f64::NAN),
            "b" if self.rest.starts_with(['"', '\'']) => {
                Value::Named("bytes".to_owned(), vec![(String::new(), Value::Text(self.text()?))])
            }
            name if self.take("(") => match self.items(")", depth)? {
                items if name == "set" && items.is_empty() => Value::Set(Vec::new()),
                items => Value::Named(
                    name.to_owned(),
                    items.into_iter().map(|it| (it.0, it.1)).collect(),
                ),
            },
            name => Value::Named(name.to_owned(), Vec::new()),
        })
    }

    fn items(&mut self, closing: &str, depth: usize) -> Option<Vec<Item>> {
        let mut items = Vec::new();
        while !self.take(closing) {
            let (before, mut field) = (self.rest, self.name());
            if !self.take("=") {
                (self.rest, field) = (before, "");
            }
            let value = self.value(depth + 1)?;
            let mapped = if self.take(":") { Some(self.value(depth + 1)?) } else { None };
            items.push((field.to_owned(), value, mapped));
            if !self.take(",") && !self.rest.trim_start().starts_with(closing) {
                return None;
            }
        }
        Some(items)
    }

    fn text(&mut self) -> Option<String> {
        let mut characters = self.rest.chars();
        let (quote, mut text) = (characters.next()?, String::new());
        loop {
            match characters.next()? {
                character if character == quote => break,
                '\\' => {
                    let escape = characters.next()?;
                    let digits =
                        [('x', 2), ('u', 4), ('U', 8)].into_iter().find(|it| it.0 == escape);
                    text.push(match (escape, digits) {
                        (_, Some((_, count))) => {
                            let code = String::from_iter(characters.by_ref().take(count));
                            char::from_u32(u32::from_str_radix(&code, 16).ok()?)
                                .unwrap_or('\u{fffd}')
                        }
                        ('n', _) => '\n',
                        ('t', _) => '\t',
                        ('r', _) => '\r',
                        _ => escape,
                    });
                }
                character => text.push(character),
            }
        }
        self.rest = characters.as_str();
        Some(text)
    }
}
