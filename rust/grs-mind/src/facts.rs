//! The facts that come with a stimulus.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use grs_core::layer::LayerFacts;
use grs_core::{Name, Value};

use crate::folding::on_one_line;
use crate::names::{SLOT, TAG, TEXT};
use crate::tags::Found;

#[derive(Debug)]
pub(crate) struct StimulusFacts {
    pub tags: Arc<[Found]>,
    /// The typed text, cut to the limit on characters.
    pub typed: String,
    /// The `text` fact, built on first use: it costs more than finding the tags, and few rules read
    /// it.
    pub text: OnceLock<Value>,
    pub others: Vec<(Name, Value)>,
}

impl StimulusFacts {
    fn text(&self) -> &Value {
        self.text.get_or_init(|| Value::text(&on_one_line(&self.typed)))
    }

    fn of_tag(&self, fact: &Name) -> Option<Value> {
        if fact.folded().starts_with(TAG) {
            Some(Value::Float(self.tags.iter().find(|it| it.info.fact == *fact)?.confidence))
        } else if fact.folded().starts_with(SLOT) {
            self.tags.iter().find(|it| it.info.slot_fact == *fact)?.slot().cloned().map(Value::Text)
        } else {
            None
        }
    }
}

impl LayerFacts for StimulusFacts {
    fn get(&self, fact: &Name) -> Option<Cow<'_, Value>> {
        if *fact == *TEXT {
            return Some(Cow::Borrowed(self.text()));
        }
        let other = self.others.iter().rfind(|(name, _)| name == fact);
        other.map(|(_, value)| Cow::Borrowed(value)).or_else(|| self.of_tag(fact).map(Cow::Owned))
    }

    fn all(&self) -> Vec<(Name, Value)> {
        let names = self.tags.iter().flat_map(|it| [&it.info.fact, &it.info.slot_fact]);
        let names = names.chain([&*TEXT]).chain(self.others.iter().map(|(name, _)| name));
        names.filter_map(|name| Some((name.clone(), self.get(name)?.into_owned()))).collect()
    }
}
