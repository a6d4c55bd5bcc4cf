//! Cells that hold one number or one word.

use grs_core::database::{Delay, Priority};
use grs_core::{Score, Span, Time, Value, fold, limits};

use super::translated_bool::translated_bool;
use super::{Decimals, Parser, full_width};
use crate::diagnostic::{Code, Fault, Shown};

/// Returns what stands before the unit in `3t` or `3 turns`.
fn count_of_turns(text: &str) -> Option<&str> {
    let (count, unit) = text.split_at(text.find(['t', 'T', 'ｔ', 'Ｔ'])?);
    let unit = full_width::number(unit);
    let is_unit = ["t", "turn", "turns"].iter().any(|it| it.eq_ignore_ascii_case(&unit));
    Some(count.trim_end()).filter(|it| is_unit && it.ends_with(full_width::is_digit))
}

fn before_percent_sign(text: &str) -> Option<&str> {
    text.strip_suffix(['%', '％']).map(str::trim_end)
}

fn expected(what: &str, text: &str) -> Fault {
    Fault::new(Code::BadNumber, format!("{} is not {what}", Shown(text)))
}

impl Parser {
    /// Parses a number, or returns `None` if the text is no number at all. Whole numbers come back
    /// as `Int`.
    pub fn try_number(&mut self, text: &str) -> Result<Option<Value>, Fault> {
        if let Ok(whole) = text.parse() {
            return Ok(Some(Value::Int(whole)));
        }
        let plain = self.decimals.plain(&full_width::number(text))?;
        let number = plain.parse::<f64>().ok().filter(|number| number.is_finite());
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
        let (number, scale) = before_percent_sign(text).map_or((text, 1.0), |it| (it, 100.0));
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
        let percent = before_percent_sign(text);
        let odds =
            self.number_as(percent.unwrap_or(text), "a percentage from 0 to 100", in_range)?;
        // A spreadsheet keeps 50% as 0.5, which is what is left once the cell loses its format.
        if percent.is_none() && odds > 0.0 && odds < 1.0 && self.decimals != Decimals::Stored {
            let percent = (odds * 1e10).round() / 1e8;
            let cause = format!("{} could be {percent} percent, or less than one", Shown(text));
            let help = format!("write `{percent}%` or `{odds}%`");
            return Err(Fault::new(Code::AmbiguousNumber, cause).help(help));
        }
        Ok(odds)
    }

    pub fn yes_or_no(&mut self, text: &str) -> Result<bool, Fault> {
        if let Some((flag, warning)) = translated_bool(text) {
            self.note(warning);
            return Ok(flag);
        }
        match fold(&full_width::number(text)).as_str() {
            "true" | "yes" | "y" | "x" | "1" => Ok(true),
            "false" | "no" | "n" | "0" => Ok(false),
            _ => {
                Err(Fault::new(Code::BadBool, format!("{} is neither true nor false", Shown(text)))
                    .help("write `yes` or `no`, or leave the cell blank"))
            }
        }
    }
}
