//! The Story layer: dialog, items, stocks and quests, and its columns of the actors sheet.

mod cell_rules;
mod dead_ends;
mod dialog;
mod effects;
mod flow;
mod goods;
mod items;
mod misuse;
mod parts;
mod quests;
mod references;
mod remains;
mod stocks;

use grs_core::database::conversation::owners_and_fields;
use grs_core::database::story::{Dialog, Speaker};
use grs_core::database::{Database, Effect};
use grs_core::layer::{LayerKind, after};
use grs_core::logic::Demands;
use grs_core::{Name, Value, supplied};
use grs_story::names::{FATE, FATE_VERB, HAS, PARTY, READ, SAY};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declaration::{ActorColumns, LayerImport, SheetImport, Speakers};
use crate::diagnostic::{Code, Report, Shown};
use crate::draft::{Draft, FactMention, Mentions};
use crate::sheets::{criteria, facts};

pub(crate) use dialog::OPTION_AUDIO;

pub(crate) struct Story;

impl LayerImport for Story {
    fn kind(&self) -> &'static LayerKind {
        &grs_story::STORY
    }

    fn sheets(&self) -> &'static [&'static dyn SheetImport] {
        &[&dialog::Dialogs, &items::Items, &stocks::Stocks, &quests::Quests]
    }

    fn actor_columns(&self) -> Option<&'static dyn ActorColumns> {
        Some(&remains::RemainsColumns)
    }

    fn check<'a>(&self, draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
        references::check(draft, mentions, report);
        // Any other error may hide a way through a talk or a quest, which would seem to be missing.
        let is_harmless = |code| {
            use Code::{BadFlag, BadNumber, DuplicateId, UnknownCharacter, UnknownItem};
            matches!(code, BadFlag | BadNumber | DuplicateId | UnknownItem | UnknownCharacter)
        };
        let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
        if !draft.has_lost_sheets() && errors.all(|it| is_harmless(it.code)) {
            flow::check(draft, report);
            dead_ends::check(draft, report);
        }
    }

    /// A use of `party.gold` is a use of its members' `gold` too.
    fn add_mentions<'a>(&self, draft: &'a Draft<'a>, mentions: &mut Mentions<'a>) {
        if self.sheets().iter().any(|sheet| draft.has_sheet(sheet.spec())) {
            let of_members =
                |it: &FactMention<'a>| Some(FactMention { fact: after(PARTY, &it.fact)?, ..*it });
            let of_members = Vec::from_iter(mentions.facts.iter().filter_map(of_members));
            mentions.facts.extend(of_members);
        }
        for step in draft.database.story.dialogs.iter().flat_map(Dialog::steps) {
            let name = step.speaker.as_ref().and_then(Speaker::name);
            let place = draft.row_of_made_rule(&step.rule).map(|row| row.place(dialog::SPEAKER));
            mentions.actors.extend(name.zip(place));
        }
        split_characters_facts(draft, mentions);
    }

    fn fact_written(&self, effect: &Effect) -> Option<(Name, Option<Value>)> {
        effects::fact_written(effect).map(|it| (it.fact, it.value))
    }

    /// The lines of a node compete only with each other.
    fn competes_apart(&self, _: &Database, demands: &Demands, is_made: bool) -> bool {
        is_made && demands.texts(&supplied::CONCEPT).is_some_and(|it| it.contains(&SAY))
    }

    /// A spoken option is the listener's, who may be anyone, and a reply is its `speaker`'s.
    fn credit_speakers<'a>(&self, database: &'a Database, speakers: &mut Speakers<'a>) {
        let nodes = database.story.dialogs.iter().flat_map(|it| &it.nodes);
        let options =
            FxHashMap::from_iter(nodes.flat_map(|it| &it.options).map(|it| (&it.rule, it)));
        for (rule, option) in
            database.rules.iter().filter_map(|it| Some((it, options.get(&it.name)?)))
        {
            let own = [option.is_spoken.then_some(&Speaker::Listener), option.speaker.as_ref()];
            for (group, speaker) in rule.groups.iter().zip(own) {
                speakers.extend(speaker.map(|it| (group, [it.name()].into())));
            }
        }
    }

    fn advice_for_bare_fact(&self, fact: &Name) -> Option<String> {
        match [HAS, READ, FATE].into_iter().find(|prefix| fact.folded().starts_with(prefix))? {
            HAS => Some(format!("this fact is a count, so write {}", Shown(&format!("{fact}>0")))),
            READ => Some(format!("to test the fact, write {}", Shown(&format!("{fact}=true")))),
            _ => Some(
                "to test a fate, write `_` for each space in the name: `fate.Old_Tom!=\"alive\"`"
                    .into(),
            ),
        }
    }

    fn advice_for_write(&self, fact: &Name) -> Option<&'static str> {
        let advice = "change it under `effects`, with `fate`, `give`, `take`, `quest` or `share`";
        fact.as_str().contains('.').then_some(advice)
    }

    fn verb_meant_by(&self, word: &Name) -> Option<&'static str> {
        matches!(word.folded(), "kill" | "die").then_some(FATE_VERB)
    }
}

/// Counts `Lise.debt` in a row of dialog as a use of `debt`.
fn split_characters_facts(draft: &Draft, mentions: &mut Mentions) {
    let characters = FxHashSet::from_iter(draft.database.characters_of_talks().map(|it| it.0));
    let has_dot = |it: &FactMention| !characters.is_empty() && it.fact.as_str().contains('.');
    let written = mentions.facts.iter().filter(|it| it.is_write && has_dot(it));
    let written = FxHashSet::from_iter(written.map(|it| it.fact.clone()));
    for FactMention { fact, place, .. } in mentions.facts.iter_mut().filter(|it| has_dot(it)) {
        let is_of_talk = place
            .subject
            .is_some_and(|it| [dialog::SPEC.item, criteria::SPEC.item].contains(&it.0));
        let is_own = written.contains(fact)
            || draft.names(&facts::SPEC).has(fact)
            || grs_story::STORY.family(fact).is_some();
        let field = owners_and_fields(fact).find(|it| characters.contains(&it.0)).map(|it| it.1);
        if let Some(field) = field.filter(|_| is_of_talk && !is_own) {
            mentions.of_other_actors.insert(field.clone());
            *fact = field;
        }
    }
}
