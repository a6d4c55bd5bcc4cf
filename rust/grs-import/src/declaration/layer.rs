//! How one layer's sheets are imported, and what the core's checks need to know of the layer.

use std::collections::BTreeSet;

use grs_core::database::{Database, Effect};
use grs_core::layer::LayerKind;
use grs_core::logic::Demands;
use grs_core::{Name, Value};
use rustc_hash::FxHashMap;

use super::sheet::{ActorColumns, SheetImport};
use crate::diagnostic::{Place, Report};
use crate::draft::{Draft, Mentions};

/// Who may say the lines of each group. `None` stands for anyone.
pub(crate) type Speakers<'a> = FxHashMap<&'a Name, BTreeSet<Option<&'a Name>>>;

/// A layer needs only the first two methods. Those from `add_mentions` on are hints, which keep the
/// core's lints from raising false alarms and let its messages give the layer's own advice.
pub(crate) trait LayerImport: Sync {
    /// Returns the layer's facts and verbs, as its own crate declares them.
    fn kind(&self) -> &'static LayerKind;

    fn sheets(&self) -> &'static [&'static dyn SheetImport];

    fn actor_columns(&self) -> Option<&'static dyn ActorColumns> {
        None
    }

    /// Reports the errors that show once all sheets are read. It runs if the folder uses the layer.
    fn check<'a>(&self, _draft: &'a Draft<'a>, _mentions: &Mentions<'a>, _report: &mut Report) {}

    /// Reports what is legal and likely a mistake. It runs if the folder uses the layer, and no
    /// error has hidden any name.
    fn lint(&self, _draft: &Draft, _mentions: &Mentions, _report: &mut Report) {}

    /// Adds the facts and actors that the cells name in ways that only this layer understands.
    fn add_mentions<'a>(&self, _draft: &'a Draft<'a>, _mentions: &mut Mentions<'a>) {}

    /// Returns the fact that one of the layer's effects writes, and its value if the cell tells it.
    fn fact_written(&self, _effect: &Effect) -> Option<(Name, Option<Value>)> {
        None
    }

    /// Returns the facts that the layer's own columns write, each with its cell.
    fn other_writes<'a>(&self, _draft: &'a Draft<'a>) -> Vec<(&'a Name, Place<'a>)> {
        Vec::new()
    }

    /// Returns the texts that may hold a `{fact}` and are no responses, each with its cell.
    fn other_texts<'a>(&self, _draft: &'a Draft<'a>) -> Vec<(&'a str, Place<'a>)> {
        Vec::new()
    }

    /// Whether the layer itself reads this fact, so that writing it is of use with no rule to test
    /// it.
    fn reads_fact(&self, _fact: &Name) -> bool {
        false
    }

    /// Returns the name under which a save holds a fact, if rules see it under another.
    fn saved_name_of(&self, _fact: &Name) -> Option<Name> {
        None
    }

    /// Returns the concepts that the layer asks of actors.
    fn concepts(&self) -> Vec<&'static Name> {
        Vec::new()
    }

    /// Whether a rule competes only with the other rules that this layer claims. `is_made` says
    /// whether the rule was made from a layer's cells. A made rule that no layer claims competes
    /// with none.
    fn competes_apart(&self, _database: &Database, _demands: &Demands, _is_made: bool) -> bool {
        false
    }

    /// Corrects who says the lines of groups that the layer plays for other rules.
    fn credit_speakers<'a>(&self, _database: &'a Database, _speakers: &mut Speakers<'a>) {}

    /// Returns the advice for one of the layer's facts that stands under `criteria` with no test.
    fn advice_for_bare_fact(&self, _fact: &Name) -> Option<String> {
        None
    }

    /// Returns the advice for a rule that writes one of the layer's facts.
    fn advice_for_write(&self, _fact: &Name) -> Option<&'static str> {
        None
    }

    /// Returns the layer's verb for which an unknown verb is an everyday word.
    fn verb_meant_by(&self, _word: &Name) -> Option<&'static str> {
        None
    }
}
