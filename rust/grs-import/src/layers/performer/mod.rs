//! The Performer layer: behaviours.

mod behaviours;
mod calls;
mod cells;
mod check;
mod object_facts;

use grs_core::database::Database;
use grs_core::layer::{LayerKind, after};
use grs_core::logic::Demands;
use grs_core::{Name, supplied};
use grs_performer::names::{DECIDE, OF_OBJECT, idles};

use crate::declaration::{LayerImport, SheetImport};
use crate::diagnostic::{Place, Report};
use crate::draft::{Draft, Mentions};

pub(crate) struct Performer;

impl LayerImport for Performer {
    fn kind(&self) -> &'static LayerKind {
        &grs_performer::PERFORMER
    }

    fn sheets(&self) -> &'static [&'static dyn SheetImport] {
        &[&behaviours::Behaviours]
    }

    fn check<'a>(&self, draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
        check::check(draft, mentions, report);
    }

    fn lint(&self, draft: &Draft, mentions: &Mentions, report: &mut Report) {
        object_facts::lint(draft, mentions, report);
    }

    fn other_writes<'a>(&self, draft: &'a Draft<'a>) -> Vec<(&'a Name, Place<'a>)> {
        object_facts::writes(draft)
    }

    fn other_texts<'a>(&self, draft: &'a Draft<'a>) -> Vec<(&'a str, Place<'a>)> {
        let steps = behaviours::steps(draft);
        steps.map(|(step, row)| (step.text.as_str(), row.place(behaviours::RESPONSE))).collect()
    }

    /// An object stores as `sips` the fact that rules see as `object.sips`.
    fn saved_name_of(&self, fact: &Name) -> Option<Name> {
        after(OF_OBJECT, fact)
    }

    fn concepts(&self) -> Vec<&'static Name> {
        idles().into_iter().chain([&*DECIDE]).collect()
    }

    /// A rule that names no concept answers none of a performer's.
    fn competes_apart(&self, database: &Database, demands: &Demands, is_made: bool) -> bool {
        let is_own = |concept: &Name| *concept == *DECIDE || idles().contains(&concept);
        !is_made
            && !database.behaviours.is_empty()
            && demands.texts(&supplied::CONCEPT).is_some_and(|it| it.iter().all(is_own))
    }

    fn advice_for_write(&self, fact: &Name) -> Option<&'static str> {
        let advice = "change an object's fact under a step's `applyobject`, without `object.`";
        fact.folded().starts_with(OF_OBJECT).then_some(advice)
    }
}
