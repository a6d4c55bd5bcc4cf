//! Every node, item, quest, stage, character and container that a cell names must exist.

use grs_core::Name;
use grs_core::database::story::{Goal, Way};
use grs_core::database::{Condition, Effect};
use grs_core::layer::after;
use grs_story::names::{self, FATE, HAS, QUEST, READ, STAGE};
use rustc_hash::FxHashMap;

use super::effects::{named, place_of_npc, verb_of};
use super::misuse;
use crate::check::{expect, expect_answers};
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::lint::mentions::Mentions;
use crate::read::{Draft, Names};
use crate::sheet::Record;

struct Checker<'a, 'r> {
    draft: &'a Draft<'a>,
    lost_kinds: &'a [SheetKind],
    report: &'r mut Report,
    characters: Names<'a>,
    containers: Names<'a>,
}

pub(super) fn check<'a>(
    draft: &'a Draft<'a>,
    mentions: &Mentions<'a>,
    lost_kinds: &[SheetKind],
    report: &mut Report,
) {
    let story = &draft.story;
    let [mut characters, mut containers] = ["character", "stock or character"].map(Names::new);
    let listed = [&draft.actors, &story.dialogs.names, &draft.social.factions];
    let listed = listed.into_iter().flat_map(|it| &it.defined).map(|(name, &place)| (name, place));
    for (name, place) in listed.chain(mentions.actors.iter().copied()) {
        characters.defined.extend([(name.clone(), place), (names::unspaced(name), place)]);
    }
    containers.defined.extend(
        characters
            .defined
            .iter()
            .chain(&story.stocks.defined)
            .map(|(name, &place)| (name.clone(), place)),
    );
    let mut checker = Checker { draft, lost_kinds, report, characters, containers };
    checker.check_lists(mentions);
    checker.check_ways();
    draft.effects().for_each(|(effect, place)| _ = checker.check_effect(effect, place));
    for mention in mentions.facts.iter().filter(|it| !it.is_write) {
        checker.check_fact(&mention.fact, mention.place);
    }
    mentions.tests.iter().for_each(|&(test, place)| checker.check_test(test, place));
    misuse::check(draft, mentions, &checker.characters, checker.report);
}

/// The row of each rule that a cell has become.
pub(super) fn rows_of_rules<'a>(draft: &'a Draft) -> FxHashMap<&'a Name, (usize, Record<'a>)> {
    let rules = draft.database.rules.iter().zip(&draft.rule_rows).enumerate();
    let own = rules.filter(|(_, (rule, _))| draft.made_rules.names.contains(&rule.name));
    own.map(|(place, (rule, &row))| (&rule.name, (place, row))).collect()
}

impl<'a> Checker<'a, '_> {
    fn expect(&mut self, code: Code, name: &Name, place: Place<'a>) {
        use SheetKind::{Actors, Dialog, Items, Quests, Rules, Stocks};
        let (names, sheets): (_, &[_]) = match code {
            Code::UnknownItem => (&self.draft.story.items, &[Items]),
            Code::UnknownQuest => (&self.draft.story.quests.names, &[Quests]),
            Code::UnknownCharacter => (&self.characters, &[Actors, Dialog, Rules]),
            _ => (&self.containers, &[Actors, Dialog, Rules, Stocks]),
        };
        if !sheets.iter().any(|kind| self.lost_kinds.contains(kind)) {
            expect(name, names, code, || place, self.report);
        }
    }

    fn expect_stage(&mut self, quest: &Name, stage: &Name, place: Place<'a>) {
        let stages = self.draft.story.quests.parts(quest);
        if let Some(stages) = stages.filter(|_| !self.lost_kinds.contains(&SheetKind::Quests)) {
            expect(stage, stages, Code::UnknownStage, || place, self.report);
        }
    }

    fn check_lists(&mut self, mentions: &Mentions) {
        let story = &self.draft.story;
        story
            .items_listed
            .iter()
            .for_each(|(item, place)| self.expect(Code::UnknownItem, item, *place));
        if self.lost_kinds.is_empty() {
            let help = "write rules for it, with effects such as `stock sword`";
            expect_answers(&story.concepts_listed, mentions, help, self.report);
        }
        for (id, &place) in &story.stocks.defined {
            if let Some(other) =
                self.draft.actors.defined.get(id).or(story.dialogs.names.defined.get(id))
            {
                let cause = format!(
                    "{} is a character too, in {other}, whose body would be this stock",
                    Shown(id.as_str())
                );
                self.report.add(
                    place,
                    Fault::new(Code::DuplicateName, cause)
                        .help("rename the stock, or list these items under `carries`"),
                );
            }
        }
    }

    fn check_ways(&mut self) {
        let (draft, rows) = (self.draft, rows_of_rules(self.draft));
        let next_cell = |rule| rows.get(rule).map(|(_, row)| row.place(Column::Next));
        for dialog in draft
            .database
            .story
            .dialogs
            .iter()
            .filter(|_| !self.lost_kinds.contains(&SheetKind::Dialog))
        {
            for step in dialog.nodes.iter().flat_map(|node| node.steps()) {
                if let (Way::Next(node), Some(nodes), Some(place)) =
                    (&step.way, draft.story.dialogs.parts(&dialog.npc), next_cell(&step.rule))
                {
                    expect(node, nodes, Code::UnknownNode, || place, self.report);
                }
            }
        }
        for quest in &draft.database.story.quests {
            if let (true, Some(&place)) =
                (quest.stages.is_empty(), draft.story.quests.names.defined.get(&quest.name))
            {
                self.report
                    .add(place, Fault::new(Code::MissingValue, "this quest needs a `stage`"));
            }
            for exit in quest.stages.iter().flat_map(|stage| &stage.exits) {
                if let (Goal::Stage(stage), Some(place)) = (&exit.goal, next_cell(&exit.rule)) {
                    self.expect_stage(&quest.name, stage, place);
                }
            }
        }
    }

    fn check_effect(&mut self, effect: &Effect, place: Place<'a>) -> Option<()> {
        if let Some(fault) = misuse::in_effect(effect) {
            self.report.add(place, fault);
            return None;
        }
        let mut expect = |code, at| named(effect, at).map(|name| self.expect(code, &name, place));
        match verb_of(effect)? {
            names::GIVE_VERB | names::TAKE_VERB | names::STOCK_VERB => {
                expect(Code::UnknownItem, 0);
                expect(Code::UnknownContainer, 2)
            }
            names::QUEST_VERB => {
                expect(Code::UnknownQuest, 0);
                let Goal::Stage(stage) = Goal::named(&named(effect, 1)?) else { return None };
                named(effect, 0).map(|quest| self.expect_stage(&quest, &stage, place))
            }
            names::FATE_VERB => expect(Code::UnknownCharacter, place_of_npc(effect)),
            _ => expect(Code::UnknownCharacter, 2),
        }
    }

    fn check_fact(&mut self, fact: &Name, place: Place<'a>) {
        use Code::{UnknownCharacter, UnknownItem, UnknownQuest};
        let families = [
            (FATE, UnknownCharacter),
            (HAS, UnknownItem),
            (READ, UnknownItem),
            (QUEST, UnknownQuest),
            (STAGE, UnknownQuest),
        ];
        for (prefix, code) in families {
            after(prefix, fact).inspect(|name| self.expect(code, name, place));
        }
    }

    fn check_test(&mut self, test: &Condition, place: Place<'a>) {
        if let Some(quest) = after(STAGE, &test.fact) {
            test.texts().for_each(|stage| self.expect_stage(&quest, stage, place));
        }
    }
}
