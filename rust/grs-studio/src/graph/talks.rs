//! The graph of one npc's talk.

use grs_core::Name;
use grs_core::database::NameKind;
use grs_core::database::story::{self, Address, Dialog, Node, Speaker, Step};
use indexmap::IndexSet;

use super::{Cells, ShapeKind, Vertex, Way, key_of_talk};
use crate::view::{Link, Span, Tone};
use crate::wording;

/// The npc's own nodes, and then those of other npcs that its rows lead to.
type Targets = IndexSet<(Name, Name)>;

impl Cells<'_> {
    pub(super) fn of_talk(&self, dialog: &Dialog) -> Vec<Vertex> {
        let mut nodes = Vec::from_iter(&dialog.nodes);
        let row = |node: &Node| self.db.sources.of_part(NameKind::Node, &dialog.npc, &node.name);
        nodes.get_mut(1..).unwrap_or_default().sort_by_key(|node| row(node).map(|it| it.row));
        let mut targets =
            Targets::from_iter(nodes.iter().map(|it| (dialog.npc.clone(), it.name.clone())));
        let mut vertices = Vec::new();
        for node in nodes {
            let title =
                Tone::Strong.of(&node.name).to(row(node).map(|it| self.link(&it, &["node"])));
            let mut vertex = Vertex {
                kind: ShapeKind::Node,
                texts: vec![title],
                rules: Vec::new(),
                ways: Vec::new(),
            };
            let mut lines = Vec::from_iter(node.lines.iter());
            lines.sort_by_key(|it| self.rule(&it.rule).map(|it| it.source.row));
            let speeches = Vec::from_iter(
                node.leading
                    .iter()
                    .chain(lines.into_iter().flat_map(|it| [it].into_iter().chain(&it.following))),
            );
            for step in &speeches {
                self.add_line(&mut vertex, step, speeches.len() > 1, (&dialog.npc, &mut targets));
            }
            for option in &node.options {
                let texts = self.option_texts(option);
                self.add_ways(&mut vertex, option, texts, (&dialog.npc, &mut targets));
            }
            vertices.push(vertex);
        }
        for (npc, node) in targets.iter().skip(vertices.len()) {
            let title = Tone::Strong
                .of(format!("{npc}: {node}"))
                .to(Link::Graph { name: key_of_talk(npc) });
            vertices.push(Vertex {
                kind: ShapeKind::Elsewhere,
                texts: vec![title],
                rules: Vec::new(),
                ways: Vec::new(),
            });
        }
        vertices
    }

    fn said(&self, step: &Step, part: usize, header: &str) -> Option<Span> {
        let speaker = match &step.speaker {
            Some(Speaker::Named(name)) => format!("{name}: "),
            Some(Speaker::Listener) => "The listener: ".to_owned(),
            None => String::new(),
        };
        let link = self.link(&self.rule(&step.rule)?.source, &[header]);
        Some(Tone::Plain.of(format!("{speaker}{}", self.text(&step.rule, part)?)).to(link))
    }

    /// Returns a row's criteria, its limits, and what it changes.
    fn notes(&self, step: &Step) -> Vec<Span> {
        let Some((entry, rule)) = self.library.rule(&step.rule).zip(self.rule(&step.rule)) else {
            return Vec::new();
        };
        let lines = || self.library.lines(entry);
        let remarks = [
            ("flags", lines().any(|it| it.once).then(|| "only once".to_owned())),
            (
                "cooldown",
                (!rule.cooldown.is_zero())
                    .then(|| format!("cools down for {}", wording::lifetime(rule.cooldown))),
            ),
            ("timeout", step.timeout.map(|it| format!("taken after {}", wording::seconds(it)))),
            ("locked", step.locked.as_ref().map(|_| "else locked".to_owned())),
            ("then", lines().find_map(|it| Some(format!("then {}", it.then.as_ref()?)))),
        ];
        let remarks = remarks.into_iter().filter_map(|(header, text)| {
            Some(Tone::Faint.of(text?).to(self.link(&rule.source, &[header])))
        });
        self.condition(rule, rule.row_criteria(), "criteria")
            .into_iter()
            .chain(self.changes(rule))
            .chain(remarks)
            .collect()
    }

    /// A line that leads away has its criteria and effects on its way, and any other in its box.
    fn add_line(
        &self,
        vertex: &mut Vertex,
        step: &Step,
        has_rivals: bool,
        targets: (&Name, &mut Targets),
    ) {
        let said = self.said(step, 0, "say");
        let bullet = if has_rivals { "• " } else { "" };
        vertex
            .texts
            .extend(said.clone().map(|it| Span { text: format!("{bullet}{}", it.text), ..it }));
        vertex.rules.push(step.rule.clone());
        if step.way == story::Way::Stays && step.call.is_none() {
            return vertex.texts.extend(self.notes(step));
        }
        let after = said.filter(|_| has_rivals).map(|it| Span {
            text: format!("after “{}”", it.text),
            tone: Tone::Faint,
            ..it
        });
        self.add_ways(vertex, step, after.into_iter().chain(self.notes(step)).collect(), targets);
    }

    fn option_texts(&self, option: &Step) -> Vec<Span> {
        let label = self.rule(&option.rule).zip(self.text(&option.rule, 0));
        let label = label
            .map(|(rule, text)| Tone::Strong.of(text).to(self.link(&rule.source, &["option"])));
        label.into_iter().chain(self.said(option, 1, "reply")).chain(self.notes(option)).collect()
    }

    fn add_ways(
        &self,
        vertex: &mut Vertex,
        step: &Step,
        mut texts: Vec<Span>,
        (npc, targets): (&Name, &mut Targets),
    ) {
        let cell = |header| self.rule(&step.rule).map(|it| self.link(&it.source, &[header]));
        let mut target = |it: &Address| {
            targets.insert_full((it.npc.as_ref().unwrap_or(npc).clone(), it.node.clone())).0
        };
        let rule = Some(step.rule.clone());
        if let Some(call) = &step.call {
            texts.push(Tone::Faint.of("calls").to(cell("call")));
            let after = vec![Tone::Faint.of("after that call").to(cell("call"))];
            vertex.ways.push(Way {
                texts: std::mem::replace(&mut texts, after),
                to: Some(target(call)),
                rule: rule.clone(),
            });
        }
        let to = match &step.way {
            story::Way::Next(next) => Some(target(next)),
            story::Way::Stays if step.call.is_some() => return,
            story::Way::Stays => None,
            story::Way::Ends => {
                texts.push(Tone::Bad.of("ends the talk").to(cell("ends")));
                None
            }
        };
        texts.extend(texts.is_empty().then(|| Tone::Faint.of("then").to(cell("next"))));
        vertex.ways.push(Way { texts, to, rule });
    }
}
