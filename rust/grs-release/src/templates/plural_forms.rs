//! Writes gettext's `Plural-Forms` header from CLDR's rules.

use grs_core::template::{Category, ChoiceKind};

/// CLDR's rules for whole numbers go by the last two digits, apart from a few small numbers.
const PERIOD: usize = 100;

pub(super) fn header(locale: &str) -> Option<String> {
    let all = Category::of_usual_numbers(locale, ChoiceKind::Plural);
    let (small, usual) = (all.get(..PERIOD)?, all.get(PERIOD..2 * PERIOD)?);
    let mut forms = all.clone();
    forms.sort_by_key(|it| *it as u8);
    forms.dedup();
    let index =
        |category: &Category| forms.iter().position(|it| it == category).unwrap_or_default();
    let exceptions = (0..PERIOD).filter(|&n| small[n] != usual[n]);
    let mut tests = Vec::from_iter(exceptions.map(|n| format!("n=={n} ? {} : ", index(&small[n]))));
    let mut periodic = Vec::from_iter(forms.iter().filter(|it| usual.contains(it)));
    let last = periodic.pop()?;
    for form in periodic {
        let numbers = Vec::from_iter((0..PERIOD).filter(|&n| usual[n] == *form));
        let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("n%100>={first} && n%100<={last}"),
            _ => format!("n%100=={}", run[0]),
        });
        tests.push(format!("{} ? {} : ", Vec::from_iter(runs).join(" || "), index(form)));
    }
    Some(format!("nplurals={}; plural=({}{});", forms.len(), tests.concat(), index(last)))
}
