//! The `then` column.

use grs_core::database::{FollowUp, Target};
use grs_core::{Name, Time, Value};

use super::write::fact_and_rest;
use super::{Parser, spaced_name, split_list};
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
        let target = match Target::from_keyword(target) {
            Some(keyword) => keyword,
            None => Target::Actor(spaced_name(target)?),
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
        Ok(FollowUp { target, concept, delay, facts: self.each(items, Self::passed_fact) })
    }

    fn passed_fact(&mut self, item: &str) -> Result<(Name, Value), Fault> {
        let (fact, value) = fact_and_rest(item, Code::BadThen)?;
        let is_change = value.starts_with("++")
            || value.starts_with("--")
            || value.eq_ignore_ascii_case("missing");
        if is_change {
            let cause = format!("{} changes a fact, but `then` only passes values on", Shown(item));
            return Err(Fault::new(Code::BadThen, cause).help("use `applyactor` or `applyworld`"));
        }
        Ok((fact, self.literal(value, Code::BadThen)?))
    }
}
