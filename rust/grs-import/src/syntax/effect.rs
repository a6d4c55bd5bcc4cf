//! The `effects` column, and the `arguments` of a verbs sheet.

use grs_core::database::{Effect, Effects, Operand, QUOTES, Verb};
use grs_core::{Name, Value};

use super::words::{split_items, unquoted};
use super::write::fact_taken;
use super::{Parser, Spaces, name, split_list};
use crate::diagnostic::{Code, Fault, Shown};

const FORM: &str =
    "write `verb argument argument`, with `;` between effects, as in `mood 5; ask Pet`";

impl Parser {
    /// Parses a cell of effects. Whether each verb exists is checked once every sheet is read.
    pub fn effects(&mut self, text: &str, declared: &[Verb]) -> Result<Effects, Fault> {
        if text.matches(QUOTES).count() % 2 == 1 {
            return Err(Fault::new(
                Code::BadEffect,
                format!("a quote in {} is not closed", Shown(text)),
            ));
        }
        Ok(self.each(split_items(text), |parser, item| parser.effect(item, declared)).into())
    }

    fn effect(&mut self, text: &str, declared: &[Verb]) -> Result<Effect, Fault> {
        let mut words = split_list(text);
        let verb = name(words.next().unwrap_or_default(), Spaces::Refused).map_err(|_| {
            Fault::new(Code::BadEffect, format!("{} does not start with a verb", Shown(text)))
                .help(FORM)
        })?;
        let arguments = words.map(|word| self.argument(word)).collect::<Result<_, _>>()?;
        let is_the_games = declared.iter().any(|it| it.name == verb);
        Ok(Effect { verb, arguments, is_the_games })
    }

    fn argument(&mut self, word: &str) -> Result<Operand, Fault> {
        if let Some(inside) = unquoted(word) {
            self.warn_of_quoted_fact(word);
            return Ok(Operand::Literal(Value::text(&inside)));
        }
        if let Some(sum) = self.sum(word) {
            return sum.map(Operand::Sum);
        }
        if let Some(Ok(fact)) = fact_taken(word) {
            return Ok(Operand::Fact(fact));
        }
        if word.contains(['{', '}', '$']) || word.contains(QUOTES) || word.ends_with(',') {
            let help = if word.ends_with(',') {
                FORM
            } else {
                "write a word, a number, \"a text\", `{fact}` or `{= a sum}`, with spaces between"
            };
            return Err(Fault::new(
                Code::BadEffect,
                format!("{} is not one argument", Shown(word)),
            )
            .help(help));
        }
        let value = match word.to_ascii_lowercase().parse() {
            Ok(flag) => Value::Bool(flag),
            Err(_) => self.try_number(word)?.unwrap_or_else(|| Value::text(word)),
        };
        Ok(Operand::Literal(value))
    }

    pub fn parameters(&mut self, text: &str) -> Result<Vec<Name>, Fault> {
        let parameters = self.each(split_list(text), |_, item| name(item, Spaces::Refused));
        let is_out_of_order = |pair: &&[Name]| {
            Verb::is_rest(&pair[0]) || (!Verb::is_required(&pair[0]) && Verb::is_required(&pair[1]))
        };
        match parameters.windows(2).find(is_out_of_order) {
            None => Ok(parameters),
            Some(pair) => {
                let (first, second) = (Shown(pair[0].as_str()), Shown(pair[1].as_str()));
                Err(Fault::new(Code::BadEffect, format!("{second} cannot come after {first}"))
                    .help("list those that are needed, then those with `?`, then one with `...`"))
            }
        }
    }
}
