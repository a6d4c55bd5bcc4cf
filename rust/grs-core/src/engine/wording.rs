//! Makes the text that the player reads from a line, its translation and its facts.

use crate::database::Line;
use crate::template::{self, Filled, Wording};
use crate::{LocalisedLine, Name, Response, Value, pacing};

pub(super) struct Worded {
    /// The text without its pacing tags.
    pub filled: Filled,
    /// The BBCode with its pacing tags, if it has any.
    pub paced: Option<Box<str>>,
    /// The facts that the line uses in any language.
    pub facts: Vec<(Name, Value)>,
}

impl Worded {
    pub fn new<'v>(
        line: &Line,
        localised: &'v LocalisedLine,
        value_of: impl Fn(&Name) -> Option<&'v Value>,
    ) -> Self {
        let own = |fact: &Name| localised.facts.iter().find(|it| it.0 == *fact).map(|it| &it.1);
        let language = localised.language.as_deref().unwrap_or_default();
        let wording = Wording { language, values: &localised.values };
        let fill =
            |text| template::fill_in(text, wording, |fact| own(fact).or_else(|| value_of(fact)));
        let text = localised.translation.as_deref().unwrap_or(&line.text);
        let plain = (text.contains('[') && line.kind.is_text()).then(|| pacing::without_tags(text));
        let plain = plain.as_deref().unwrap_or(text);

        let mut facts = localised.facts.clone();
        if line.text.contains('{') {
            let of_sheet = template::facts_in(&line.text).filter(|fact| own(fact).is_none());
            facts.extend(of_sheet.filter_map(|fact| value_of(&fact).map(|it| (fact, it.clone()))));
        }
        let paced = (plain.len() < text.len()).then(|| fill(text).bbcode.into());
        Self { filled: fill(plain), paced, facts }
    }
}

impl Response {
    pub(crate) fn reworded(&self, line: &Line, localised: LocalisedLine) -> Self {
        let kept = |fact: &Name| self.facts.iter().find(|it| it.0 == *fact).map(|it| &it.1);
        let Worded { filled, paced, .. } = Worded::new(line, &localised, kept);
        let Filled { text, bbcode, .. } = filled;
        Self { text, bbcode, paced, edition: localised.edition, ..self.clone() }
    }
}
