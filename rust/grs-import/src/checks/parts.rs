//! Finds the part of a conversation that a fact such as `any.job` is read of.

use grs_core::Name;
use grs_core::database::conversation::{Part, owners_and_fields};
use rustc_hash::FxHashMap;

/// The parts by their labels, each with its position among them all.
pub(super) struct Parts<'a>(FxHashMap<String, Vec<(usize, &'a Part)>>);

impl<'a> Parts<'a> {
    pub fn new(parts: impl IntoIterator<Item = &'a Part>) -> Self {
        let mut by_label: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, part) in parts.into_iter().enumerate() {
            by_label.entry(unspaced(part.label())).or_default().push((place, part));
        }
        Self(by_label)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the field of the first part that the fact belongs to. The fact that names a part's
    /// actor does not belong to that part.
    pub fn field_of(&self, fact: &Name) -> Option<Name> {
        let labels = owners_and_fields(fact).map(|(owner, _)| owner).chain([fact.clone()]);
        let parts = labels.filter_map(|label| self.0.get(&unspaced(&label))).flatten();
        let others = parts.filter(|(_, part)| part.fact() != Some(fact));
        let fields = others.filter_map(|&(place, part)| Some((place, part.field_of(fact)?)));
        fields.min_by_key(|it| it.0).map(|it| it.1)
    }
}

fn unspaced(label: &Name) -> String {
    label.folded().replace(char::is_whitespace, "_")
}
