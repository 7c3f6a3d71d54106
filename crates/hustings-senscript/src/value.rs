//! Values. To a script every value is text; a number is spelt out only when its text is needed.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use crate::budget::Charge;
use crate::number;

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// `3`
    Integer,
    /// `3.0`
    Real,
    /// ` 3.0`, as an expression gives it.
    SpacedReal,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Unset,
    Number(Spelling, f64),
    Text(Rc<Text>),
}

#[derive(Debug)]
pub(crate) struct Text {
    text: Box<str>,
    /// Parsed once, however many nodes receive the text.
    number: Option<f64>,
    _charge: Option<Charge>,
}

impl Value {
    /// What a text costs beyond its bytes, with the allocator's share.
    pub(crate) const TEXT_OVERHEAD: usize = size_of::<Text>() + 48;

    pub(crate) fn real(x: f64) -> Self {
        Self::Number(Spelling::Real, x)
    }

    pub(crate) fn integer(n: i64) -> Self {
        Self::Number(Spelling::Integer, n as f64)
    }

    /// The value of a text that is an integer in its usual spelling, which needs no memory.
    pub(crate) fn plain_integer(text: &str) -> Option<Self> {
        let usual = matches!(text.as_bytes(), [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
        text.parse::<i32>().ok().filter(|_| usual).map(|n| Self::integer(n.into()))
    }

    pub(crate) fn from_text(text: String, charge: Option<Charge>) -> Self {
        Self::Text(Rc::new(Text { number: number::parse(&text), text: text.into(), _charge: charge }))
    }

    pub(crate) fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
    }

    #[inline]
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(_, x) => Some(*x),
            Self::Text(text) => text.number,
            Self::Unset => None,
        }
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(&text.text),
            _ => Cow::Owned(self.to_string()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unset => f.write_str("null"),
            Self::Number(Spelling::Integer, n) => (n as i64).fmt(f),
            Self::Number(Spelling::Real, x) => number::write_real(f, x),
            Self::Number(Spelling::SpacedReal, x) => f.write_str(" ").and_then(|()| number::write_real(f, x)),
            Self::Text(ref text) => f.write_str(&text.text),
        }
    }
}

/// What `send` sends. Cheap to clone, and not `Send`. Displays as its text.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) value: Value,
    characters: usize,
}

impl Message {
    pub(crate) fn new(value: Value) -> Self {
        Self { characters: value.text().chars().count(), value }
    }

    /// The length of the text, which sets time and energy. It is cached.
    #[inline]
    pub fn characters(&self) -> usize {
        self.characters
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::new(Value::from_text(text.into(), None))
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.value.text() == other.value.text()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
