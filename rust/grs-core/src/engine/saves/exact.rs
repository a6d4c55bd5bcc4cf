//! Values written as text, since Godot's JSON rounds numbers, loses infinities, and writes some
//! control characters in a way that it cannot read back.

use std::fmt::Write;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::database::Priority;
use crate::{ActorId, Name, Pointee, Time, Value};

/// A number, a name or a value as a save holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact<T>(pub T);

pub trait AsText: Sized {
    const DESCRIPTION: &str;

    fn write(&self) -> String;

    /// Returns what [`Self::write`] would, if the value holds that text already.
    fn as_written(&self) -> Option<&str> {
        None
    }

    fn read(text: &str) -> Option<Self>;
}

impl<T: AsText> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_written() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.serialize_str(&self.0.write()),
        }
    }
}

impl<'de, T: AsText> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        T::read(&text)
            .map(Self)
            .ok_or_else(|| D::Error::custom(format!("expected {}", T::DESCRIPTION)))
    }
}

impl AsText for u64 {
    const DESCRIPTION: &str = "a whole number";

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl AsText for u32 {
    const DESCRIPTION: &str = "a whole number";

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl AsText for f64 {
    const DESCRIPTION: &str = "a number";

    fn write(&self) -> String {
        format!("{self:?}")
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number: &Self| !number.is_nan())
    }
}

impl AsText for Time {
    const DESCRIPTION: &str = "a count of microseconds";

    fn write(&self) -> String {
        self.ticks().to_string()
    }

    fn read(text: &str) -> Option<Self> {
        Self::from_saved(text.parse().ok()?)
    }
}

impl AsText for Priority {
    const DESCRIPTION: &str = "a whole number or `nopriority`";

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        let background = (text == Self::Background.to_string()).then_some(Self::Background);
        background.or_else(|| text.parse().ok().map(Self::Level))
    }
}

/// In a saved name, `%` and control characters become `%` and two hexadecimal digits.
impl AsText for Name {
    const DESCRIPTION: &str = "a name";

    fn write(&self) -> String {
        self.as_str().chars().fold(
            String::with_capacity(self.as_str().len()),
            |mut text, character| {
                if character == '%' || character.is_ascii_control() {
                    _ = write!(text, "%{:02x}", u32::from(character));
                } else {
                    text.push(character);
                }
                text
            },
        )
    }

    fn as_written(&self) -> Option<&str> {
        Some(self.as_str()).filter(|it| !it.bytes().any(|it| it == b'%' || it.is_ascii_control()))
    }

    fn read(text: &str) -> Option<Self> {
        if !text.as_bytes().contains(&b'%') {
            return Some(Self::new(text));
        }
        let mut pieces = text.split('%');
        let mut name = pieces.next()?.to_owned();
        for piece in pieces {
            let (digits, rest) = piece.split_at_checked(2)?;
            name.push(u8::from_str_radix(digits, 16).ok()?.into());
            name.push_str(rest);
        }
        Some(Self::new(&name))
    }
}

/// A name that keeps the memory id of the actor that it points to, after a `%@`.
#[derive(Clone)]
pub(crate) struct ActorName(pub Name);

impl AsText for ActorName {
    const DESCRIPTION: &str = "a name";

    fn write(&self) -> String {
        match self.0.pointee().and_then(|it| it.memory_id) {
            Some(id) => format!("{}%@{}", self.0.write(), id.write()),
            None => self.0.write(),
        }
    }

    fn read(text: &str) -> Option<Self> {
        let Some((name, id)) = text.split_once("%@") else { return Name::read(text).map(Self) };
        let pointee = Pointee { actor: ActorId::NOBODY, memory_id: Some(Name::read(id)?) };
        Some(Self(Name::read(name)?.pointing_to(&pointee)))
    }
}

impl AsText for Value {
    const DESCRIPTION: &str = "a value such as `int:3` or `text:rain`";

    fn write(&self) -> String {
        match self {
            Self::Bool(flag) => format!("bool:{flag}"),
            Self::Int(whole) => format!("int:{whole}"),
            Self::Float(number) => format!("float:{}", number.write()),
            Self::Text(text) => format!("text:{}", ActorName(text.clone()).write()),
        }
    }

    fn read(text: &str) -> Option<Self> {
        match text.split_once(':')? {
            ("bool", flag) => flag.parse().ok().map(Self::Bool),
            ("int", whole) => whole.parse().ok().map(Self::Int),
            ("float", number) => f64::read(number).map(Self::Float),
            ("text", text) => ActorName::read(text).map(|it| Self::Text(it.0)),
            _ => None,
        }
    }
}
