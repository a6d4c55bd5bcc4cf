//! Lists of names with numbers, as in `cat:10 rude:-20`.

use grs_core::Name;

use super::{Parser, Spaces, name, split_list};
use crate::diagnostic::{Code, Fault, Shown};

impl Parser {
    pub fn amounts(
        &mut self,
        text: &str,
        help: &str,
        number: impl Fn(&mut Self, &str) -> Result<f64, Fault>,
    ) -> Result<Vec<(Name, f64)>, Fault> {
        let amounts = self.each(split_list(text), |parser, item| {
            let (name, amount) = pair(item, help)?;
            Ok((name, number(parser, amount)?))
        });
        each_once(amounts.iter().map(|(name, _)| name))?;
        Ok(amounts)
    }
}

pub(crate) fn each_once<'a>(mut names: impl Iterator<Item = &'a Name>) -> Result<(), Fault> {
    let mut earlier = rustc_hash::FxHashSet::default();
    names.find(|&name| !earlier.insert(name)).map_or(Ok(()), |name| {
        Err(Fault::new(Code::BadList, format!("{} is listed twice", Shown(name.as_str()))))
    })
}

/// Writes names with their numbers as a cell has them.
pub(crate) fn amounts_text(amounts: &[(Name, f64)]) -> String {
    amounts.iter().map(|(name, number)| format!("{name}:{number}")).collect::<Vec<_>>().join(" ")
}

pub(crate) fn pair<'a>(item: &'a str, help: &str) -> Result<(Name, &'a str), Fault> {
    let parts = item
        .split_once([':', '='])
        .filter(|(_, rest)| !rest.is_empty() && !rest.ends_with([',', ';']));
    let (title, number) = parts.ok_or_else(|| {
        Fault::new(Code::BadList, format!("{} is not a name with a number", Shown(item))).help(help)
    })?;
    Ok((name(title, Spaces::Refused)?, number))
}
