//! The rows of dialog, and the ways in which a talk can start.

use grs_core::database::NameKind;
use grs_core::database::story::{self, Address, Speaker, Step, Way};
use grs_core::logic::{Logic, ValueSet};
use grs_core::{Name, Value, supplied};
use grs_import::Code;
use grs_story::names::ALIVE;
use grs_studio::playthrough::Action;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::effects::Context;
use super::{Kind, Node, NodeId, Point, Row, RowId};

impl<'a> Builder<'a> {
    pub fn add_talks(&mut self) {
        let dialogs = &self.database.story.dialogs;
        let nodes =
            || dialogs.iter().flat_map(|it| it.nodes.iter().map(move |node| (&it.npc, node)));
        self.model.node_of =
            nodes().map(|(npc, it)| (npc.clone(), it.name.clone())).zip(0..).collect();
        nodes().for_each(|(npc, node)| self.add_node(npc, node));
        self.rank_lines();
        self.close_endless_menus();
        let called = self.model.rows.iter().filter_map(|row| row.call.map(Point::Entry));
        for point in self.model.reachable(Vec::from_iter(called), |_| true) {
            if let Point::Entry(node) = point {
                self.model.nodes[node].is_called = true;
            }
        }
        let firsts = Vec::from_iter(
            dialogs.iter().filter_map(|it| self.node(&it.npc, &it.nodes.first()?.name)),
        );
        firsts.iter().for_each(|&node| self.add_openings(node, false));
        // A writer says that the game opens a talk at a node by allowing that nothing leads there.
        for id in 0..self.model.nodes.len() {
            let Node { npc, name, openings, .. } = &self.model.nodes[id];
            let row =
                self.sources.of_part(NameKind::Node, npc, name).filter(|_| openings.is_empty());
            if row.is_some_and(|row| self.sources.allows(&row, Code::Unreachable)) {
                self.add_openings(id, true);
            }
        }
    }

    fn node(&self, npc: &Name, node: &Name) -> Option<NodeId> {
        self.model.node_of.get(&(npc.clone(), node.clone())).copied()
    }

    fn add_node(&mut self, npc: &Name, node: &'a story::Node) {
        let id = self.model.nodes.len();
        let mut lines = |steps: &[Step]| {
            Vec::from_iter(steps.iter().map(|it| self.add_step(Kind::Line(id), npc, it, true)))
        };
        let leading = lines(&node.leading);
        let lines = node
            .lines
            .iter()
            .map(|it| (lines(std::slice::from_ref(it))[0], lines(&it.following)))
            .collect();
        // An option that the party cannot pay for still keeps a menu from ending, unless it is locked.
        let has_free_option =
            node.options.iter().filter_map(|it| self.rule(&it.rule)).any(|rule| {
                let is_once = self.answers.lines(rule).any(|it| it.once);
                rule.row_criteria().is_empty()
                    && rule.effects.is_empty()
                    && rule.cooldown.is_zero()
                    && !is_once
            });
        let option = |it: &Step| {
            self.add_step(Kind::Option(id), npc, it, has_free_option || it.locked.is_some())
        };
        let options = node.options.iter().map(option).collect();
        let thresholds = node
            .steps()
            .filter_map(|it| self.model.thresholds.get(&it.rule))
            .flatten()
            .copied()
            .collect();
        let (npc, name) = (npc.clone(), node.name.clone());
        self.model.nodes.push(Node {
            npc,
            name,
            leading,
            lines,
            options,
            openings: Vec::new(),
            is_called: false,
            thresholds,
        });
    }

    fn add_step(&mut self, kind: Kind, npc: &Name, step: &Step, is_hidden_by_price: bool) -> RowId {
        let subjects = match (&step.speaker, &kind) {
            (Some(Speaker::Named(name)), Kind::Line(_)) => vec![name.clone()],
            (Some(Speaker::Listener), Kind::Line(_)) => self.listeners.clone(),
            _ => vec![npc.clone()],
        };
        let mut row = Row::new(kind);
        let target = |it: &Address| self.node(it.npc.as_ref().unwrap_or(npc), &it.node);
        row.call = step.call.as_ref().and_then(target);
        row.next = match &step.way {
            Way::Stays => None,
            Way::Next(next) => Some(target(next).map_or(Point::End, Point::Entry)),
            Way::Ends => Some(Point::End),
        };
        let speaker = match &step.speaker {
            Some(Speaker::Named(name)) => vec![name.clone()],
            _ if step.speaker.is_some() || step.is_spoken => self.listeners.clone(),
            _ => Vec::new(),
        };
        let others = Vec::from_iter(
            step.addresses().filter_map(|it| it.npc.clone()).chain(speaker).filter(|it| it != npc),
        );
        self.read_fates(&mut row, &others);
        if let Some(rule) = self.rule(&step.rule) {
            (row.rule, row.source) = (Some(rule.name.clone()), Some(rule.source.clone()));
            self.add_rule(&mut row, rule, Context::of(&subjects));
            if is_hidden_by_price {
                self.add_price(&mut row, rule);
            }
            self.model.row_of_rule.insert(rule.name.clone(), self.model.rows.len());
        }
        self.add_row(row)
    }

    fn rank_lines(&mut self) {
        let logic = Logic::new(self.database);
        let ranks = FxHashMap::from_iter(
            logic.rules.iter().flatten().map(|it| (&it.definition.name, it.bound)),
        );
        for row in &mut self.model.rows {
            row.rank = row.rule.as_ref().and_then(|rule| ranks.get(rule)).copied();
        }
    }

    /// Lets the game close each menu from which no row leads to the end of the talk.
    fn close_endless_menus(&mut self) {
        let model = &self.model;
        let points = (0..model.nodes.len()).flat_map(|it| [Point::Entry(it), Point::Menu(it)]);
        let mut sources: FxHashMap<Point, Vec<Point>> = FxHashMap::default();
        for point in points {
            // The end of a called node leads back to the caller, so it is no way out.
            let is_called = |to: &Point| {
                model
                    .rows_at(point)
                    .iter()
                    .any(|&it| model.rows[it].call.map(Point::Entry) == Some(*to))
            };
            for to in model.onward(point, |_| true).into_iter().filter(|it| !is_called(it)) {
                sources.entry(to).or_default().push(point);
            }
        }
        let (mut open, mut can_end) = (vec![Point::End], FxHashSet::default());
        while let Some(point) = open.pop() {
            can_end.insert(point);
            open.extend(sources.remove(&point).into_iter().flatten());
        }
        for node in (0..self.model.nodes.len()).filter(|&it| !can_end.contains(&Point::Menu(it))) {
            let row = self.add_row(Row { next: Some(Point::End), ..Row::new(Kind::Option(node)) });
            self.model.nodes[node].options.push(row);
        }
    }

    fn add_openings(&mut self, start: NodeId, names_node: bool) {
        let (npc, name) =
            (self.model.nodes[start].npc.clone(), self.model.nodes[start].name.clone());
        let entries = self.model.reachable([Point::Entry(start)], |_| true).into_iter();
        let nodes = Vec::from_iter(
            entries.filter_map(|it| if let Point::Entry(node) = it { Some(node) } else { None }),
        );
        let rows = nodes.iter().flat_map(|&node| self.model.nodes[node].rows());
        let is_of_listener =
            |fact: &Name| fact.folded().split('.').next() == Some(supplied::FROM.folded());
        let minds_listener =
            rows.filter_map(|row| self.rule(self.model.rows[row].rule.as_ref()?)).any(|rule| {
                let conditions = self.conditions(rule);
                conditions
                    .iter()
                    .flat_map(|it| it.facts())
                    .chain(rule.facts_taken())
                    .any(is_of_listener)
                    || conditions
                        .iter()
                        .any(|it| it.fact == *supplied::WHO && it.texts().next().is_none())
            });
        let others =
            self.listeners.iter().skip(1).filter(|it| minds_listener && **it != npc).cloned();
        for listener in Vec::from_iter([None].into_iter().chain(others.map(Some))) {
            let action = Action::Talk {
                npc: npc.clone(),
                node: names_node.then(|| name.clone()),
                listener: listener.clone(),
            };
            let mut row = Row::new(Kind::Opening(action, start));
            for actor in [&npc].into_iter().chain(&listener) {
                let fate = self.fate(actor);
                self.guard(&mut row, fate, ValueSet::only(&Value::Text(ALIVE.clone())));
            }
            self.read_fates(
                &mut row,
                &Vec::from_iter(self.party.iter().filter(|_| minds_listener).cloned()),
            );
            let row = self.add_row(row);
            nodes.iter().for_each(|&node| self.model.nodes[node].openings.push(row));
        }
    }
}
