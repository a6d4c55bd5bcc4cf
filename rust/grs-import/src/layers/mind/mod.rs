//! The Mind layer: the lexicon, the questions, and its columns of the actors sheet.

mod askers;
mod check;
mod lexicon;
mod matching;
mod questions;
mod temperament;

use grs_core::Name;
use grs_core::database::Database;
use grs_core::layer::LayerKind;
use grs_mind::names::{MEMORY, TAG};

use crate::declaration::{ActorColumns, LayerImport, SheetImport, Speakers};
use crate::diagnostic::{Report, Shown};
use crate::draft::{Draft, Mentions};

pub(crate) struct Mind;

impl LayerImport for Mind {
    fn kind(&self) -> &'static LayerKind {
        &grs_mind::MIND
    }

    fn sheets(&self) -> &'static [&'static dyn SheetImport] {
        &[&lexicon::Lexicon, &questions::Questions]
    }

    fn actor_columns(&self) -> Option<&'static dyn ActorColumns> {
        Some(&temperament::TemperamentColumns)
    }

    fn check<'a>(&self, draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
        check::check(draft, mentions, report);
    }

    /// The tag `recall` looks at these facts.
    fn reads_fact(&self, fact: &Name) -> bool {
        fact.folded().starts_with(MEMORY)
    }

    fn credit_speakers<'a>(&self, database: &'a Database, speakers: &mut Speakers<'a>) {
        askers::credit_askers(database, speakers);
    }

    fn advice_for_bare_fact(&self, fact: &Name) -> Option<String> {
        let advice =
            || format!("a tag is a number from 0 to 1, so write {}", Shown(&format!("{fact}>0")));
        fact.folded().starts_with(TAG).then(advice)
    }
}
