//! The `then` column, and a conversation's `speaker`, which names an actor in the same ways.

use grs_core::database::conversation::Part;
use grs_core::database::{FollowUp, Operand, Target};
use grs_core::{Name, Time};

use super::write::{fact_and_rest, fact_taken};
use super::{Parser, full_width, spaced_name, split_list};
use crate::diagnostic::{Code, Fault, Shown};

const FORM: &str = "write `TARGET CONCEPT [SECONDS] [fact:value ...]`, as in `any reply 0.5`, \
                    with \"quotes\" round a name that has spaces";

impl Parser {
    pub fn follow_up(&mut self, text: &str) -> Result<FollowUp, Fault> {
        let mut items = split_list(text).peekable();
        let (Some(target), Some(concept)) = (items.next(), items.next()) else {
            let cause = format!("{} needs both whom to ask and a concept", Shown(text));
            return Err(Fault::new(Code::BadThen, cause).help(FORM));
        };
        let target = match (Target::from_keyword(target), fact_taken(&full_width::signs(target))) {
            (Some(keyword), _) => keyword,
            (_, Some(fact)) => Target::Fact(fact?),
            _ => Target::Actor(spaced_name(target)?),
        };
        let concept = spaced_name(concept)?;
        let delay = match items.next_if(|item| !item.contains([':', '=', '：', '＝'])) {
            None => Time::ZERO,
            Some(word) if word.starts_with(char::is_alphabetic) => {
                let cause = format!("{} is neither seconds nor `fact:value`", Shown(word));
                return Err(Fault::new(Code::BadThen, cause).help(FORM));
            }
            Some(seconds) => self.seconds(seconds)?,
        };
        let mut then = FollowUp { target, concept, delay, facts: Vec::new(), copies: Vec::new() };
        for (fact, passed) in self.each(items, Self::passed_fact) {
            match passed {
                Operand::Literal(value) => then.facts.push((fact, value)),
                source => then.copies.push((fact, source)),
            }
        }
        Ok(then)
    }

    fn passed_fact(&mut self, item: &str) -> Result<(Name, Operand), Fault> {
        let (fact, value) = fact_and_rest(item, Code::BadThen)?;
        let is_change = value.starts_with("++")
            || value.starts_with("--")
            || value.eq_ignore_ascii_case("missing");
        if is_change {
            let cause = format!("{} changes a fact, but `then` only passes values on", Shown(item));
            return Err(Fault::new(Code::BadThen, cause).help("use `applyactor` or `applyworld`"));
        }
        self.warn_of_quoted_fact(value);
        let computed = self.computed(value);
        let literal = || self.literal(value, Code::BadThen).map(Operand::Literal);
        Ok((fact, computed.unwrap_or_else(literal)?))
    }
}

/// Parses who says a row of a conversation.
pub(crate) fn part(text: &str) -> Result<Part, Fault> {
    let plain = full_width::signs(text);
    match (Part::from_keyword(text), fact_taken(&plain).transpose()?) {
        (Some(keyword), _) => Ok(keyword),
        (_, Some(fact)) if fact == *grs_core::supplied::FROM => Ok(Part::Sender),
        (_, Some(fact)) if fact == *grs_core::supplied::WHO => Ok(Part::Asked),
        (_, Some(fact)) => Ok(Part::Fact(fact)),
        _ => spaced_name(text).map(Part::Actor).map_err(|fault| match plain.contains(['|', ',']) {
            true => fault.help("a line has one speaker; for one of several, write `any`, and `any=\"Em\"|\"Bo\"` under the named row's `criteria`"),
            false => fault,
        }),
    }
}
