//! Puts the values of facts into a text, and takes its choices.

use super::{
    Branch, Category, Choice, ChoiceKind, Format, Piece, Selector, fact_and_format, pieces, sum_in,
};
use crate::database::FactKind;
use crate::{Lack, Name, Value, bbcode, locale};

#[derive(Default)]
pub struct Filled {
    pub text: String,
    /// The text with the inserted values escaped, so that only the writer's tags act as tags.
    pub bbcode: String,
    pub missing: Vec<Name>,
    pub missing_sums: Vec<(Name, Lack)>,
}

/// What a text needs besides its facts.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    /// The language that the text is in, whose plural rules count.
    pub language: &'a str,
    /// The translation of each value that `{fact:tr}` may insert.
    pub values: &'a [(Name, String)],
}

impl<'a> Wording<'a> {
    pub fn of(language: &'a str) -> Self {
        Self { language, values: &[] }
    }
}

impl Format {
    /// Formats a value. Halves round away from zero, as in a spreadsheet, and text stays as it is.
    pub fn show(self, value: &Value) -> String {
        let (Self::Decimals(decimals), Some(number)) =
            (self, value.number().filter(|it| it.is_finite()))
        else {
            return value.to_string();
        };
        if let Some(whole) = value.whole() {
            let point = if decimals > 0 { "." } else { "" };
            return format!("{whole}{point}{}", "0".repeat(decimals));
        }
        let scale = libm::pow(10.0, decimals as f64);
        // Adding zero takes the sign off a negative zero.
        let rounded = Some((number * scale).round() / scale + 0.0).filter(|it| it.is_finite());
        format!("{:.decimals$}", rounded.unwrap_or(number))
    }
}

/// Fills in a text that is in the default language.
pub fn fill<'v>(template: &str, value_of: impl Fn(&Name) -> Option<&'v Value>) -> Filled {
    fill_in(template, Wording::of(locale::DEFAULT), value_of)
}

pub fn fill_in<'v>(
    template: &str,
    wording: Wording,
    value_of: impl Fn(&Name) -> Option<&'v Value>,
) -> Filled {
    if !template.bytes().any(|byte| byte == b'{' || byte == b'}') {
        let (text, bbcode) = (template.to_owned(), template.to_owned());
        return Filled { text, bbcode, ..Filled::default() };
    }
    let filled = Filled { text: String::with_capacity(template.len()), ..Filled::default() };
    let written = String::with_capacity(template.len());
    let mut filler = Filler { filled, written, slots: Vec::new(), wording, value_of: &value_of };
    pieces(template).for_each(|piece| filler.add(&piece, None));
    Filled { bbcode: bbcode::insert(&filler.written, &filler.slots), ..filler.filled }
}

struct Filler<'a, 'v> {
    filled: Filled,
    /// The writer's own text, with one byte in the place of each value.
    written: String,
    slots: Vec<(usize, String)>,
    wording: Wording<'a>,
    value_of: &'a dyn Fn(&Name) -> Option<&'v Value>,
}

enum Absence {
    Fact(Name),
    Sum(Name, Lack),
}

impl Filler<'_, '_> {
    /// `counted` is the innermost plural choice around the piece.
    fn add(&mut self, piece: &Piece, counted: Option<&Choice>) {
        match piece {
            Piece::Literal(own) | Piece::Stray(own) => self.add_own(own),
            Piece::Fact(placeholder) => self.add_value(placeholder, 0),
            Piece::Count => {
                counted.into_iter().for_each(|it| self.add_value(it.argument, it.offset))
            }
            Piece::Choice(choice) => {
                let counted =
                    if choice.kind == ChoiceKind::Select { counted } else { Some(&**choice) };
                let branch = self.branch_of(choice).or_else(|| choice.other());
                branch.iter().flat_map(|it| &it.pieces).for_each(|it| self.add(it, counted));
            }
        }
    }

    fn add_own(&mut self, own: &str) {
        self.filled.text.push_str(own);
        self.written.push_str(own);
    }

    fn add_value(&mut self, placeholder: &str, offset: i64) {
        let (fact, format) = fact_and_format(placeholder);
        match self.value(fact) {
            Ok(value) => {
                let translated = self.wording.values.iter().find(|(text, _)| {
                    format == Format::Translated && value.to_name().as_str() == text.as_str()
                });
                let shown =
                    translated.map_or_else(|| format.show(&less(value, offset)), |it| it.1.clone());
                self.filled.text.push_str(&shown);
                self.slots.push((self.written.len(), shown));
                return self.written.push('\0');
            }
            Err(Absence::Fact(fact)) => self.filled.missing.push(fact),
            Err(Absence::Sum(sum, lack)) => self.filled.missing_sums.push((sum, lack)),
        }
        ["{", placeholder, "}"].into_iter().for_each(|own| self.add_own(own));
    }

    fn value(&self, written: &str) -> Result<Value, Absence> {
        if let Some(sum) = sum_in(written) {
            let value = sum.value_with(self.value_of);
            return value.map_err(|lack| Absence::Sum(sum.written().clone(), lack));
        }
        let fact = Name::new(written);
        (self.value_of)(&fact).cloned().ok_or(Absence::Fact(fact))
    }

    fn branch_of<'c, 't>(&self, choice: &'c Choice<'t>) -> Option<&'c Branch<'t>> {
        let (fact, format) = fact_and_format(choice.argument);
        let value = self.value(fact).ok()?;
        if choice.kind == ChoiceKind::Select {
            return choice.find(|it| matches!(it, Selector::Word(word) if is_called(&value, word)));
        }
        let value = value.as_number()?;
        let shown = format.show(&value).parse().ok()?;
        choice.find(|it| it == Selector::Exactly(shown)).or_else(|| {
            let shown = format.show(&less(value, choice.offset));
            let category = Category::of(&shown, self.wording.language, choice.kind)?;
            choice.find(|it| it == Selector::Category(category))
        })
    }
}

fn less(value: Value, offset: i64) -> Value {
    let less = (offset != 0).then(|| value.as_number()?.plus(&Value::Int(-offset)));
    less.flatten().unwrap_or(value)
}

/// In a choice's word, `_` may stand for a space, and `true` and `false` are 1 and 0.
fn is_called(value: &Value, word: &str) -> bool {
    let spaced = |text: &str| Name::new(&text.replace('_', " "));
    match value {
        Value::Text(text) => spaced(text.as_str()) == spaced(word),
        number => {
            let mut kinds = [FactKind::Bool, FactKind::Number].into_iter();
            kinds.find_map(|it| Value::spelt(&word.into(), it)).is_some_and(|it| it.matches(number))
        }
    }
}
