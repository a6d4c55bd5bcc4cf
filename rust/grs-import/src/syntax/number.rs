//! Cells that hold one number or one word.

use grs_core::database::{Delay, Priority};
use grs_core::{Score, Span, Time, Value, fold, limits};

use super::Parser;
use super::translated_bool::translated_bool;
use crate::diagnostic::{Code, Fault, Shown};

pub(super) fn is_between_digits(text: &str, offset: usize) -> bool {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    offset > 0 && is_digit(offset - 1) && is_digit(offset + 1)
}

/// Whether a point could mark thousands, as in `1.200`.
fn may_be_thousands(text: &str) -> bool {
    let (whole, rest) = text.trim_start_matches(['-', '+']).split_once('.').unwrap_or_default();
    let are_digits = whole.bytes().chain(rest.bytes()).all(|it| it.is_ascii_digit());
    are_digits && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}

/// Returns what stands before the unit in `3t` or `3 turns`.
fn count_of_turns(text: &str) -> Option<&str> {
    let (count, unit) = text.split_at(text.find(['t', 'T'])?);
    let is_unit = ["t", "turn", "turns"].iter().any(|it| it.eq_ignore_ascii_case(unit));
    Some(count.trim_end()).filter(|it| is_unit && it.ends_with(|last: char| last.is_ascii_digit()))
}

fn expected(what: &str, text: &str) -> Fault {
    Fault::new(Code::BadNumber, format!("{} is not {what}", Shown(text)))
}

impl Parser {
    /// Parses a number, or returns `None` if the text is no number at all. Whole numbers come back
    /// as `Int`.
    pub(super) fn try_number(&mut self, text: &str) -> Result<Option<Value>, Fault> {
        if let Ok(whole) = text.parse() {
            return Ok(Some(Value::Int(whole)));
        }
        let comma = text.find(',').filter(|&offset| is_between_digits(text, offset));
        let mut plain = text.replace('−', "-");
        if comma.is_some() {
            plain = plain.replacen(',', ".", 1);
        }
        let number = plain.parse::<f64>().ok().filter(|number| number.is_finite());
        if comma.is_some() && !(self.decimal_comma && number.is_some()) {
            let cause = format!(
                "{} has a comma between digits, which could mean a fraction, thousands or two tests",
                Shown(text)
            );
            let help = "write `4.5` or `1000`, and give a second test its sign, as in `>4,<5`";
            return Err(Fault::new(Code::DecimalComma, cause).help(help));
        }
        if self.decimal_comma && may_be_thousands(text) {
            let cause = format!(
                "{} is read as a fraction, though its point could mark thousands",
                Shown(text)
            );
            let help = format!("write `{}` or `{}`", text.replace('.', ""), text.replace('.', ","));
            self.note(Fault::new(Code::SuspectCell, cause).help(help));
        }
        let value = plain.parse().map(Value::Int).ok().or(number.map(Value::Float));
        Ok(value.map(|value| value.whole().map_or(value, Value::Int)))
    }

    pub fn number_as<T>(
        &mut self,
        text: &str,
        what: &str,
        convert: impl FnOnce(f64) -> Option<T>,
    ) -> Result<T, Fault> {
        let number = self.try_number(text)?.and_then(|value| value.number());
        number.and_then(convert).ok_or_else(|| expected(what, text))
    }

    /// Parses a number or a percentage.
    pub fn fraction(
        &mut self,
        text: &str,
        what: &str,
        is_in_range: fn(f64) -> bool,
    ) -> Result<f64, Fault> {
        let (number, scale) =
            text.strip_suffix('%').map_or((text, 1.0), |it| (it.trim_end(), 100.0));
        let number = self.try_number(number)?.and_then(|value| value.number());
        number
            .map(|it| it / scale)
            .filter(|&it| is_in_range(it))
            .ok_or_else(|| expected(what, text))
    }

    pub fn seconds(&mut self, text: &str) -> Result<Time, Fault> {
        let seconds =
            self.number_as(text, "a number of seconds from 0 to 1000000000", Time::from_seconds);
        seconds.map_err(|fault| match count_of_turns(text) {
            Some(_) => fault.help("only a rule's cooldown and a fact's lifetime can be in turns"),
            None => fault,
        })
    }

    /// Parses seconds, or turns as in `3t`.
    pub fn span(&mut self, text: &str) -> Result<Span, Fault> {
        match count_of_turns(text) {
            Some(_) => self.turns(text).map(Span::Turns),
            None => self.seconds(text).map(Span::Seconds),
        }
    }

    /// Parses a count of turns, with or without its `t`.
    pub fn turns(&mut self, text: &str) -> Result<u32, Fault> {
        let count =
            self.try_number(count_of_turns(text).unwrap_or(text))?.and_then(|it| it.whole());
        let count =
            count.and_then(|it| it.try_into().ok()).filter(|it| (1..=limits::TURNS).contains(it));
        count.ok_or_else(|| expected("a whole number of turns from 1 to 1000000", text))
    }

    pub fn delay(&mut self, text: &str) -> Result<Delay, Fault> {
        if text.eq_ignore_ascii_case("manual") {
            return Ok(Delay::Manual);
        }
        let seconds = self.number_as(text, "a number of seconds or `manual`", Time::from_seconds);
        seconds.map(Delay::For).map_err(|it| it.did_you_mean(grs_core::nearest(text, ["manual"])))
    }

    pub fn priority(&mut self, text: &str) -> Result<Priority, Fault> {
        if text.eq_ignore_ascii_case("nopriority") {
            return Ok(Priority::Background);
        }
        self.try_number(text)?.and_then(|value| value.whole()).map(Priority::Level).ok_or_else(
            || {
                expected("a whole number or `nopriority`", text)
                    .did_you_mean(grs_core::nearest(text, ["nopriority"]))
            },
        )
    }

    pub fn criterion_weight(&mut self, text: &str) -> Result<Score, Fault> {
        let what = "a weight: 0, or a number from 0.000001 to 1000000000 of either sign";
        self.number_as(text, what, Score::from_points)
    }

    pub fn line_weight(&mut self, text: &str) -> Result<f64, Fault> {
        let in_range = |weight: f64| (weight > 0.0 && weight <= limits::WEIGHT).then_some(weight);
        self.number_as(text, "a weight above 0 and up to 1000000000", in_range)
    }

    pub fn odds(&mut self, text: &str) -> Result<f64, Fault> {
        let in_range = |odds: f64| (0.0..=100.0).contains(&odds).then_some(odds);
        let number = text.strip_suffix('%').unwrap_or(text).trim_end();
        let odds = self.number_as(number, "a percentage from 0 to 100", in_range)?;
        // A spreadsheet keeps 50% as 0.5, which is what is left once the cell loses its format.
        if number == text && odds > 0.0 && odds < 1.0 {
            let cause = format!("{} is read as less than one percent", Shown(text));
            let help =
                format!("write `{}`, or `{odds}%` if that is meant", Value::Float(odds * 100.0));
            self.note(Fault::new(Code::SuspectCell, cause).help(help));
        }
        Ok(odds)
    }

    pub fn yes_or_no(&mut self, text: &str) -> Result<bool, Fault> {
        if let Some((flag, warning)) = translated_bool(text) {
            self.note(warning);
            return Ok(flag);
        }
        match fold(text).as_str() {
            "true" | "yes" | "y" | "x" | "1" => Ok(true),
            "false" | "no" | "n" | "0" => Ok(false),
            _ => {
                Err(Fault::new(Code::BadBool, format!("{} is neither true nor false", Shown(text)))
                    .help("write `yes` or `no`, or leave the cell blank"))
            }
        }
    }
}
