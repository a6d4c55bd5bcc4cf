//! Every item, quest, stage, character and container that a cell names must exist.

use grs_core::Name;
use grs_core::database::story::Goal;
use grs_core::database::{Condition, Effect};
use grs_core::layer::after;
use grs_story::names::{self, FATE, HAS, QUEST, READ, STAGE};

use super::effects::{named, place_of_npc, verb_of};
use super::parts::NEXT;
use super::stocks::{self, PER_MEMBER};
use super::{dialog, items, misuse, quests};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, Mentions, Names};
use crate::schema::Naming;
use crate::sheets::{actors, rules};

const CHARACTER: Naming = Naming {
    noun: "character",
    code: Code::UnknownCharacter,
    help: "give it a row in an actors sheet; in an effect, a name with a space goes in \"quotes\"",
};

const CONTAINER: Naming = Naming {
    noun: "stock or character",
    code: Code::UnknownContainer,
    help: "define it in a stocks sheet, or name a character",
};

struct Checker<'a, 'r> {
    draft: &'a Draft<'a>,
    report: &'r mut Report,
    characters: Names<'a>,
    containers: Names<'a>,
}

pub(super) fn check<'a>(draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
    let [mut characters, mut containers] = [CHARACTER, CONTAINER].map(Names::new);
    let listed = draft.character_lists().chain([draft.names(&dialog::SPEC)]);
    let listed = listed.flat_map(|it| &it.defined).map(|(name, &place)| (name, place));
    for (name, place) in listed.chain(mentions.actors.iter().copied()) {
        characters.defined.extend([(name.clone(), place), (names::unspaced(name), place)]);
    }
    containers.defined.extend(
        characters
            .defined
            .iter()
            .chain(&draft.names(&stocks::SPEC).defined)
            .map(|(name, &place)| (name.clone(), place)),
    );
    let mut checker = Checker { draft, report, characters, containers };
    checker.check_stocks(mentions);
    checker.check_ways();
    draft.effects().for_each(|(effect, place)| _ = checker.check_effect(effect, place));
    for mention in mentions.facts.iter().filter(|it| !it.is_write) {
        checker.check_fact(&mention.fact, mention.place);
    }
    mentions.tests.iter().for_each(|&(test, place)| checker.check_test(test, place));
    misuse::check(draft, mentions, &checker.characters, checker.report);
}

impl<'a> Checker<'a, '_> {
    fn expect(&mut self, code: Code, name: &Name, place: Place<'a>) {
        let (actors, dialog, rules) = (&actors::SPEC, &dialog::SPEC, &rules::SPEC);
        let (names, sheets): (_, &[_]) = match code {
            Code::UnknownItem => (self.draft.names(&items::SPEC), &[&items::SPEC]),
            Code::UnknownQuest => (self.draft.names(&quests::SPEC), &[&quests::SPEC]),
            Code::UnknownCharacter => (&self.characters, &[actors, dialog, rules]),
            _ => (&self.containers, &[actors, dialog, rules, &stocks::SPEC]),
        };
        if !sheets.iter().any(|spec| self.draft.is_lost(spec)) {
            names.expect(name, place, self.report);
        }
    }

    fn expect_stage(&mut self, quest: &Name, stage: &Name, place: Place<'a>) {
        let outline = self.draft.outline(&quests::SPEC, quest);
        if let Some(outline) = outline.filter(|_| !self.draft.is_lost(&quests::SPEC)) {
            outline.part_names.expect(stage, place, self.report);
        }
    }

    fn check_stocks(&mut self, mentions: &Mentions) {
        let draft = self.draft;
        if !draft.has_lost_sheets() {
            let stocks = draft.database.story.stocks.iter().zip(draft.rows(&stocks::SPEC));
            let concepts = Vec::from_iter(stocks.flat_map(|(stock, row)| {
                stock.per_member.iter().map(|concept| (concept.clone(), row.place(PER_MEMBER)))
            }));
            let help = "write rules for it, with effects such as `stock sword`";
            mentions.expect_answers(&concepts, help, self.report);
        }
        for (id, &place) in &draft.names(&stocks::SPEC).defined {
            let lists = [&actors::SPEC, &dialog::SPEC];
            if let Some(other) = lists.iter().find_map(|it| draft.names(it).defined.get(id)) {
                let cause = format!(
                    "{} is a character too, in {other}, so this stock would also be that character's body",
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
        let draft = self.draft;
        let next_cell = |rule| draft.row_of_made_rule(rule).map(|row| row.place(NEXT));
        for quest in &draft.database.story.quests {
            if let (true, Some(&place)) =
                (quest.stages.is_empty(), draft.names(&quests::SPEC).defined.get(&quest.name))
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
