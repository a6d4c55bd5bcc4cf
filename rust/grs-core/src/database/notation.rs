//! Prints definitions as a writer would type them. The importer reads all of this back.

use std::fmt::{self, Display, Formatter, Write as _};

use super::{
    Change, Comparison, Condition, Delay, Effect, FollowUp, Operand, Pattern, Priority, Reference,
    Target, Term, Test, Write,
};
use crate::{Name, Value};

/// Any of these opens or closes a text. Inside a text, one written twice stands for itself.
pub const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// A value as it is written in a cell: text in quotes, and numbers in full.
pub struct Literal<'a>(pub &'a Value);

/// Displays items with a separator between them.
pub struct Listed<'a, T>(pub &'a [T], pub &'a str);

impl<T: Display> Display for Listed<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { self.1 })?;
        }
        Ok(())
    }
}

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Bool(flag) => flag.fmt(f),
            Value::Int(whole) => whole.fmt(f),
            Value::Float(number) => number.fmt(f),
            Value::Text(text) => write_quoted(text, f),
        }
    }
}

fn write_quoted(text: &Name, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for character in text.as_str().chars() {
        f.write_char(character)?;
        if QUOTES.contains(&character) {
            f.write_char(character)?;
        }
    }
    f.write_char('"')
}

fn write_in_list(name: &Name, f: &mut Formatter<'_>) -> fmt::Result {
    if name.as_str().contains(char::is_whitespace) { write_quoted(name, f) } else { name.fmt(f) }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (comparison, operand) = match self {
            Self::Missing => return f.write_str("missing"),
            Self::Exists => return f.write_str("exists"),
            Self::Compare(comparison, operand) => (comparison, operand),
        };
        f.write_str(match comparison {
            Comparison::Equal => "",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        })?;
        match operand {
            Operand::Literal(value) => Literal(value).fmt(f),
            Operand::Fact(name) => write!(f, "${name}"),
            Operand::Sum(sum) => sum.fmt(f),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (side_index, side) in self.sides.iter().enumerate() {
            for (index, test) in side.iter().enumerate() {
                let text = test.to_string();
                f.write_str(match (side_index, index) {
                    (0, 0) => "",
                    (_, 0) => "|",
                    // A comma between digits would read as a decimal point.
                    _ if text.starts_with(|c: char| c.is_ascii_digit()) => ",=",
                    _ => ",",
                })?;
                f.write_str(&text)?;
            }
        }
        Ok(())
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let pattern = self.pattern.to_string();
        let equals = if pattern.starts_with(['!', '<', '>']) { "" } else { "=" };
        write!(f, "{}{equals}{pattern}", self.fact)
    }
}

impl Display for Reference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negated { "!" } else { "" }, self.criterion)
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(references) => Listed(references, "|").fmt(f),
            Self::InPlace(condition) => condition.fmt(f),
        }
    }
}

impl Display for Write {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.fact)?;
        match &self.change {
            Change::Set(value) => Literal(value).fmt(f)?,
            Change::Copy(fact) => write!(f, "${fact}")?,
            Change::Compute(sum) => sum.fmt(f)?,
            Change::AddSum(sum) => write!(f, "++{sum}")?,
            Change::Erase => f.write_str("missing")?,
            Change::Add(step) => {
                let step = Literal(step).to_string();
                write!(f, "{}{step}", if step.starts_with('-') { "-" } else { "++" })?;
            }
        }
        if self.lifetime.is_zero() { Ok(()) } else { write!(f, ":{}", self.lifetime) }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.verb.fmt(f)?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}

/// Prints the operand as an effect's argument.
impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(fact) => write!(f, "{{{fact}}}"),
            Self::Sum(sum) => sum.fmt(f),
            Self::Literal(Value::Text(word)) if needs_no_quotes(word) => word.fmt(f),
            Self::Literal(value) => Literal(value).fmt(f),
        }
    }
}

fn needs_no_quotes(word: &Name) -> bool {
    word.as_str().starts_with(|it: char| it.is_ascii_alphabetic())
        && word.as_str().bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && word.folded().parse::<bool>().is_err()
}

impl Display for FollowUp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.target {
            Target::Speaker => f.write_str("self"),
            Target::Sender => f.write_str("from"),
            Target::Any => f.write_str("any"),
            Target::All => f.write_str("all"),
            Target::Actor(name) if Target::from_keyword(name.as_str()).is_some() => {
                write_quoted(name, f)
            }
            Target::Actor(name) => write_in_list(name, f),
            Target::Fact(fact) => write!(f, "{{{fact}}}"),
        }?;
        f.write_char(' ')?;
        write_in_list(&self.concept, f)?;
        if !self.delay.is_zero() {
            write!(f, " {}", self.delay)?;
        }
        self.facts.iter().try_for_each(|(fact, value)| write!(f, " {fact}:{}", Literal(value)))?;
        self.copies.iter().try_for_each(|(fact, source)| write!(f, " {fact}:{source}"))
    }
}

impl Display for Priority {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Background => f.write_str("nopriority"),
            Self::Level(level) => level.fmt(f),
        }
    }
}

impl Display for Delay {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::For(time) => time.fmt(f),
            Self::Manual => f.write_str("manual"),
        }
    }
}
