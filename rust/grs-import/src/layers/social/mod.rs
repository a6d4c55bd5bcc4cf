//! The Social layer: factions, affinities and deeds.

mod affinities;
mod ancestry;
mod cells;
mod check;
mod deeds;
mod factions;

use grs_core::Name;
use grs_core::layer::LayerKind;
use grs_social::names::{self, DOER, IN, KNOWS};

use crate::declaration::{LayerImport, SheetImport};
use crate::diagnostic::{Report, Shown};
use crate::draft::{Draft, Mentions};

pub(crate) struct Social;

impl LayerImport for Social {
    fn kind(&self) -> &'static LayerKind {
        &grs_social::SOCIAL
    }

    fn sheets(&self) -> &'static [&'static dyn SheetImport] {
        &[&factions::Factions, &affinities::Affinities, &deeds::Deeds]
    }

    fn check<'a>(&self, draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
        check::check(draft, mentions, report);
    }

    /// A test of `doer` names an actor.
    fn add_mentions<'a>(&self, _: &'a Draft<'a>, mentions: &mut Mentions<'a>) {
        let doers = Vec::from_iter(mentions.texts_tested(&DOER));
        mentions.actors.extend(doers);
    }

    fn concepts(&self) -> Vec<&'static Name> {
        names::concepts().into()
    }

    fn advice_for_bare_fact(&self, fact: &Name) -> Option<String> {
        let advice = || format!("to test the fact, write {}", Shown(&format!("{fact}=true")));
        [IN, KNOWS].iter().any(|prefix| fact.folded().starts_with(prefix)).then(advice)
    }
}
