//! What the player can do with items, stocks and bodies, and the deaths that the game can cause.

use std::collections::BTreeSet;

use grs_core::logic::ValueSet;
use grs_core::{Name, Value};
use grs_story::names::{ALIVE, DEAD};
use grs_studio::playthrough::Action;

use super::builder::{Builder, at_least, only_text};
use super::effects::Context;
use super::{Change, Kind, Row, Variable, VariableId, Write};

fn only(flag: bool) -> ValueSet {
    ValueSet::only(&Value::Bool(flag))
}

impl Builder<'_> {
    pub fn contents(&mut self, container: &Name, item: &Name) -> VariableId {
        let stock =
            self.database.story.stocks.iter().find(|it| it.id == *container).map(|it| &it.contents);
        let carried = || {
            self.database.actors.iter().find(|it| it.name == *container).map(|it| &it.story.carries)
        };
        let count = stock
            .or_else(carried)
            .into_iter()
            .flatten()
            .find(|it| it.0 == *item)
            .map_or(0, |it| it.1);
        let variable = Variable::Contents { container: container.clone(), item: item.clone() };
        self.model.variables.add(variable, Some(Value::Int(count.into())))
    }

    fn body(&mut self, npc: &Name) -> VariableId {
        let has_body = self.dead_from_start(npc).is_some();
        self.model.variables.add(Variable::Body(npc.clone()), Some(Value::Bool(has_body)))
    }

    pub fn add_death(&mut self, row: &mut Row, victim: &Name, how: ValueSet, has_body: bool) {
        row.writes.push(Write::to(self.fate(victim), how));
        row.writes.push(Write::to(self.body(victim), only(has_body)));
        // Only the first death counts, so the body depends on the fate.
        row.reads.push(self.fate(victim));
    }

    pub fn add_items(&mut self) {
        let party = self.party.clone();
        for item in &self.database.story.items {
            let held = self.item(&item.id);
            if let Some(rule) = item.on_use.as_ref().and_then(|it| self.rule(it)) {
                let mut row = Row::new(Kind::Player(Action::Use(item.id.clone())));
                row.source = Some(rule.source.clone());
                self.guard(&mut row, held, at_least(1));
                self.add_price(&mut row, rule);
                self.add_changes(&mut row, rule, Context::of(&party));
                self.add_row(row);
            }
            if item.read.is_some() {
                let (mut row, is_read) = (Row::new(Kind::Automatic), self.note_read(&item.id));
                self.guard(&mut row, held, at_least(1));
                self.guard(&mut row, is_read, only(false));
                if let Some(rule) = item.on_read.as_ref().and_then(|it| self.rule(it)) {
                    row.source = Some(rule.source.clone());
                    self.add_changes(&mut row, rule, Context::of(&party));
                }
                row.writes.iter_mut().for_each(|it| it.is_limited = true);
                row.writes.push(Write::to(is_read, only(true)));
                let row = self.add_row(row);
                self.model.row_of_note.insert(item.id.clone(), row);
            }
            self.model.variables[held].counter.note_test(1.0);
        }
    }

    pub fn add_containers(&mut self) {
        let (stocks, party) = (&self.database.story.stocks, self.party.clone());
        // The rows for opening come first, since they add to what containers may hold.
        for stock in stocks.iter().filter(|it| !it.per_member.is_empty()) {
            let opened = self
                .model
                .variables
                .add(Variable::Opened(stock.id.clone()), Some(Value::Bool(false)));
            let mut row = Row::new(Kind::Player(Action::Open(stock.id.clone())));
            self.guard(&mut row, opened, only(false));
            self.read_fates(&mut row, &party);
            self.add_answers(
                &mut row,
                &stock.per_member,
                Context { subjects: &party, stock: Some(&stock.id) },
            );
            row.writes.iter_mut().for_each(|it| it.is_limited = true);
            row.writes.push(Write::to(opened, only(true)));
            self.add_row(row);
        }
        let carried = self.database.actors.iter().map(|it| (&it.name, &it.story.carries));
        for (container, goods) in stocks.iter().map(|it| (&it.id, &it.contents)).chain(carried) {
            goods.iter().for_each(|(item, _)| _ = self.contents(container, item));
        }
        for id in 0..self.model.variables.all.len() {
            if let Variable::Contents { container, item } = self.model.variables.all[id].0.clone() {
                self.add_taking(id, container, item);
            }
        }
    }

    fn add_taking(&mut self, contents: VariableId, container: Name, item: Name) {
        let mut row = Row::new(Kind::Player(Action::Take {
            item: item.clone(),
            container: container.clone(),
        }));
        self.guard(&mut row, contents, at_least(1));
        if let Some(opened) = self.model.variables.find(&Variable::Opened(container.clone())) {
            self.guard(&mut row, opened, only(true));
        }
        if self.database.story.stocks.iter().all(|it| it.id != container) {
            let body = self.body(&container);
            self.guard(&mut row, body, only(true));
        }
        let held = self.item(&item);
        let count = self.model.variables[contents]
            .blank
            .as_ref()
            .and_then(Value::number)
            .unwrap_or_default()
            .max(1.0);
        let most = count.max(self.model.variables[held].counter.most);
        self.model.variables[contents].counter.note_test(most);
        row.writes.push(Write::new(contents, Change::By(Some(-count))));
        row.writes.push(Write::new(held, Change::By(Some(count))));
        self.add_row(row);
    }

    /// Lets the game kill each character whose fate the sheets test, if no effect of theirs can.
    pub fn add_deaths(&mut self) {
        let killed = BTreeSet::from_iter(
            self.model.rows.iter().flat_map(|it| &it.writes).map(|it| it.variable),
        );
        for id in (0..self.model.variables.all.len()).filter(|it| !killed.contains(it)) {
            let (Variable::Fate(npc), Some(tests)) =
                (self.model.variables.all[id].0.clone(), self.tests.get(&id))
            else {
                continue;
            };
            let mut ways = BTreeSet::from_iter(tests.iter().flat_map(|it| it.texts()).cloned());
            if ways.remove(&*ALIVE) {
                ways.insert(DEAD.clone());
            }
            for how in ways
                .into_iter()
                .filter(|_| self.dead_from_start(&npc).is_none())
                .collect::<Vec<_>>()
            {
                let mut row =
                    Row::new(Kind::Game(Action::Kill { npc: npc.clone(), how: how.clone() }));
                self.guard(&mut row, id, only_text(ALIVE.as_str()));
                self.add_death(&mut row, &npc, only_text(how.as_str()), true);
                self.add_row(row);
            }
        }
    }
}
