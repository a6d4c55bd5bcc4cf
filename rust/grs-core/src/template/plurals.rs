//! The plural and ordinal categories of each language, from CLDR.

use fixed_decimal::Decimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

use super::{Choice, ChoiceKind, Piece, Selector};
use crate::locale;

/// A form counts as needed if a whole number up to this one takes it. The others are for fractions
/// and for millions, where `other` will do.
const USUAL_NUMBERS: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Category {
    Zero,
    One,
    Two,
    Few,
    Many,
    Other,
}

const CATEGORIES: [(&str, Category, PluralCategory); 6] = [
    ("zero", Category::Zero, PluralCategory::Zero),
    ("one", Category::One, PluralCategory::One),
    ("two", Category::Two, PluralCategory::Two),
    ("few", Category::Few, PluralCategory::Few),
    ("many", Category::Many, PluralCategory::Many),
    ("other", Category::Other, PluralCategory::Other),
];

fn rules(language: &str, kind: ChoiceKind) -> Option<PluralRules> {
    let whole = Locale::try_from_str(&language.replace('_', "-"));
    let locale = whole.or_else(|_| Locale::try_from_str(locale::language_of(language))).ok()?;
    let is_ordinal = kind == ChoiceKind::Ordinal;
    let kind = if is_ordinal { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
    PluralRules::try_new(locale.into(), kind.into()).ok()
}

impl Category {
    pub(super) fn named(word: &str) -> Option<Self> {
        CATEGORIES.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1)
    }

    pub fn as_str(self) -> &'static str {
        CATEGORIES[self as usize].0
    }

    fn of_cldr(category: PluralCategory) -> Self {
        CATEGORIES.iter().find(|it| it.2 == category).map_or(Self::Other, |it| it.1)
    }

    /// Returns the category of a number as it is shown, since English says "1 mile" but "1.0 miles".
    pub(super) fn of(shown: &str, language: &str, kind: ChoiceKind) -> Option<Self> {
        let number = Decimal::try_from_str(shown).ok()?;
        Some(Self::of_cldr(rules(language, kind)?.category_for(&number)))
    }

    /// Returns the category of each usual whole number, from 0 up.
    pub fn of_usual_numbers(language: &str, kind: ChoiceKind) -> Vec<Self> {
        let rules = rules(language, kind);
        let category = |number| Some(Self::of_cldr(rules.as_ref()?.category_for(number)));
        (0..=USUAL_NUMBERS).filter_map(category).collect()
    }
}

/// Returns a number for gettext's rules, which know only whole ones, that takes the same form as a
/// number that is shown.
pub fn whole_number_like(shown: &str, language: &str) -> i32 {
    const MILLION: u64 = 1_000_000;
    /// Where only fractions take `other`, as in Russian, they read most like two.
    const LIKE_A_FRACTION: usize = 2;
    match shown.trim_start_matches('-').parse::<u64>() {
        Ok(whole) => whole.min(MILLION + whole % MILLION) as i32,
        Err(_) => {
            let category =
                Category::of(shown, language, ChoiceKind::Plural).unwrap_or(Category::Other);
            let usual = Category::of_usual_numbers(language, ChoiceKind::Plural);
            usual.iter().rposition(|it| *it == category).unwrap_or(LIKE_A_FRACTION) as i32
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FormProblem {
    /// Each missing form comes with the first number that takes it.
    #[error("the choice by `{fact}` lacks {}", needs(forms, language))]
    Missing { fact: String, forms: Vec<(Category, i64)>, language: String },
    #[error("{language} never uses the form `zero`, so the choice by `{fact}` needs `=0` for it")]
    UnusedZero { fact: String, language: String },
}

fn needs(forms: &[(Category, i64)], language: &str) -> String {
    let need = |(form, number): &(Category, i64)| {
        format!("the form `{}`, which {language} needs for {number}", form.as_str())
    };
    Vec::from_iter(forms.iter().map(need)).join(", and ")
}

/// Finds a choice that gives the wrong words for some number in this language.
pub fn form_problem(text: &str, language: &str) -> Option<FormProblem> {
    super::find(text, |piece| match piece {
        Piece::Choice(choice) if choice.kind != ChoiceKind::Select => problem_of(choice, language),
        _ => None,
    })
}

fn problem_of(choice: &Choice, language: &str) -> Option<FormProblem> {
    let categories = Category::of_usual_numbers(language, choice.kind);
    let (fact, language) = (choice.argument.to_owned(), language.to_owned());
    if choice.has(Selector::Category(Category::Zero))
        && !choice.has(Selector::Exactly(0.0))
        && !categories.contains(&Category::Zero)
    {
        return Some(FormProblem::UnusedZero { fact, language });
    }
    // Nothing is ever the 0th.
    let numbers = categories
        .into_iter()
        .zip(choice.offset..)
        .skip((choice.kind == ChoiceKind::Ordinal).into());
    let mut forms = Vec::<(Category, i64)>::new();
    for (form, number) in numbers {
        let is_met =
            choice.has(Selector::Category(form)) || choice.has(Selector::Exactly(number as f64));
        if !is_met && forms.iter().all(|it| it.0 != form) {
            forms.push((form, number));
        }
    }
    (!forms.is_empty()).then_some(FormProblem::Missing { fact, forms, language })
}
