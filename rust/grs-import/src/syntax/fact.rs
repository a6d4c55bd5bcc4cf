//! Facts' values, where a bare word can only be text: in a facts sheet, a test or a command.

use grs_core::database::FactKind;
use grs_core::{Name, Value};

use super::translated_bool::translated_bool;
use super::words::unquoted;
use super::write::fact_and_rest;
use super::{Parser, split_list};
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Shown};

/// Reads `health=12` or `map:harbour`.
pub fn fact_from_text(item: &str) -> Result<(Name, Value), String> {
    let fact = Parser::default().fact(item);
    fact.map_err(|fault| Diagnostic::new(Place::file(""), fault).message)
}

/// Reads a value alone, as a facts sheet would for a fact of that `kind`.
pub fn value_from_text(kind: Option<FactKind>, text: &str) -> Result<Value, String> {
    Parser::default().value_of(kind, text).map_err(Fault::into_cause)
}

impl Parser {
    pub fn facts(&mut self, text: &str) -> Result<Vec<(Name, Value)>, Fault> {
        Ok(self.each(split_list(text), Self::fact))
    }

    fn fact(&mut self, item: &str) -> Result<(Name, Value), Fault> {
        let (fact, value) = fact_and_rest(item, Code::BadApply)?;
        if value.is_empty() || value.ends_with([',', ';']) {
            let cause = format!("{} is not a fact with its value", Shown(item));
            let help = "write `health:12 map:\"old town\"`, with spaces only between facts";
            return Err(Fault::new(Code::BadApply, cause).help(help));
        }
        Ok((fact, self.value_of(None, value)?))
    }

    pub fn value_of(&mut self, kind: Option<FactKind>, text: &str) -> Result<Value, Fault> {
        let as_text = || Value::text(unquoted(text).as_deref().unwrap_or(text));
        let is_bool = text.to_ascii_lowercase().parse::<bool>().is_ok();
        match kind {
            Some(FactKind::Text | FactKind::Actor) => Ok(as_text()),
            Some(FactKind::Bool) => self.yes_or_no(text).map(Value::Bool),
            Some(FactKind::Number) => self.try_number(text)?.ok_or_else(|| {
                let cause = format!("{} is not a number, as its `type` says", Shown(text));
                Fault::new(Code::BadNumber, cause)
            }),
            None if is_bool || translated_bool(text).is_some() => {
                self.yes_or_no(text).map(Value::Bool)
            }
            None if unquoted(text).is_some() => Ok(as_text()),
            None => Ok(self.try_number(text)?.unwrap_or_else(as_text)),
        }
    }
}
