//! Writes a database as text.

use std::fmt::Display;

use grs_core::database::{
    Concept, Criterion, Database, Extra, Fact, FactKind, Group, Line, Listed, Literal, Order, Rule,
    Tier,
};
use grs_core::{Score, Span, Time};

use super::{ACTOR, CONCEPT, CRITERION, FACT, GROUP, LINE, ROWS, RULE, SHEET, VERB};
use crate::column::Column;
use crate::layers::{mind, performer, social, story};
use crate::patches;
use crate::read::Flags;

pub fn encode(database: &Database) -> String {
    let mut out = Writer(String::new());
    for verb in &database.verbs {
        out.start(VERB, verb.name.as_str());
        out.cell(Column::Arguments, Listed(&verb.parameters, " "));
    }
    for actor in &database.actors {
        out.start(ACTOR, actor.name.as_str());
        mind::stored::write_temperament(&actor.mind, &mut out);
        story::stored::write_remains(&actor.story, &mut out);
    }
    mind::stored::write(&database.mind, &mut out);
    social::stored::write(&database.social, &mut out);
    story::stored::write(&database.story, &mut out);
    performer::stored::write(&database.behaviours, &mut out);
    patches::stored::write(&database.renames, &mut out);
    database.facts.iter().for_each(|fact| out.fact(fact));
    database.concepts.iter().for_each(|concept| out.concept(concept));
    database.criteria.iter().for_each(|criterion| out.criterion(criterion));
    for rules in database.rules.chunk_by(|a, b| a.source.sheet == b.source.sheet) {
        out.start(SHEET, &rules[0].source.sheet);
        rules.iter().for_each(|rule| out.rule(rule));
    }
    database.groups.iter().for_each(|group| out.group(group));
    let rows: Vec<u32> = database.rules.iter().map(|rule| rule.source.row).collect();
    out.start(ROWS, &Listed(&rows, " ").to_string());
    out.0 + "\n"
}

pub(crate) struct Writer(String);

impl Writer {
    fn fact(&mut self, fact: &Fact) {
        self.start(FACT, fact.name.as_str());
        self.optional(Column::Type, fact.kind.map(FactKind::as_str));
        self.optional(Column::Default, fact.default.as_ref().map(Literal));
    }

    fn concept(&mut self, concept: &Concept) {
        self.start(CONCEPT, concept.name.as_str());
        self.optional(Column::Priority, concept.timing.priority);
        self.unless(Column::Cooldown, concept.timing.cooldown, Time::ZERO);
        self.unless(Column::Wait, concept.timing.wait, Time::ZERO);
    }

    fn criterion(&mut self, criterion: &Criterion) {
        self.start(CRITERION, criterion.name.as_str());
        self.cell(Column::Fact, &criterion.condition.fact);
        self.cell(Column::Match, &criterion.condition.pattern);
        self.unless(Column::Weight, criterion.weight, Score::ONE);
        self.unless(Column::Optional, criterion.optional, false);
    }

    fn rule(&mut self, rule: &Rule) {
        self.start(RULE, rule.name.as_str());
        self.cell(Column::Criteria, Listed(&rule.terms, " "));
        self.flags(rule.tier, Order::Shuffled, rule.once, rule.per_actor);
        self.cell(Column::Responses, Listed(&rule.groups, " "));
        self.cell(Column::ApplyActor, Listed(&rule.actor_writes, " "));
        self.cell(Column::ApplyWorld, Listed(&rule.world_writes, " "));
        self.unless(Column::Cooldown, rule.cooldown, Span::ZERO);
        self.cell(Column::Effects, Listed(&rule.effects, "; "));
        self.extra(&rule.extra);
    }

    fn group(&mut self, group: &Group) {
        self.start(GROUP, group.name.as_str());
        self.flags(Tier::Plain, group.order, group.one_round, group.per_actor);
        self.extra(&group.extra);
        group.lines.iter().for_each(|line| self.line(line));
    }

    fn line(&mut self, line: &Line) {
        let default = Line::default();
        self.start(LINE, &line.text);
        self.unless(Column::ResponseType, line.kind.as_str(), default.kind.as_str());
        self.flags(line.tier, Order::Shuffled, line.once, false);
        self.optional(Column::Delay, line.delay);
        self.unless(Column::Odds, line.odds, default.odds);
        self.unless(Column::ResayDelay, line.resay_delay, Time::ZERO);
        // A row needs some cell to count as a response.
        if line.weight != default.weight || line.text.is_empty() {
            self.cell(Column::Weight, line.weight);
        }
        self.optional(Column::Then, line.then.as_ref());
        self.cell(Column::Effects, Listed(&line.effects, "; "));
        self.optional(Column::Id, line.id.as_ref());
        self.cell(Column::Audio, &line.audio);
        self.extra(&line.extra);
    }

    fn flags(&mut self, tier: Tier, order: Order, no_repeat: bool, per_actor: bool) {
        let flags = Flags { no_repeat, per_actor, tier, order };
        self.cell(Column::Flags, Listed(&flags.words(), " "));
    }

    pub fn extra(&mut self, extra: &Extra) {
        extra.iter().for_each(|(header, cell)| self.field(header, cell));
    }

    pub fn start(&mut self, keyword: &str, title: &str) {
        self.0.extend(["\n", keyword, if title.is_empty() { "" } else { " " }, &escape(title)]);
    }

    pub fn unless<T: Display + PartialEq>(&mut self, column: Column, value: T, default: T) {
        self.optional(column, Some(value).filter(|value| *value != default));
    }

    pub fn optional(&mut self, column: Column, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.cell(column, value));
    }

    pub fn cell(&mut self, column: Column, value: impl Display) {
        self.field(column.header(), &value.to_string());
    }

    fn field(&mut self, header: &str, cell: &str) {
        if !cell.is_empty() {
            let header = escape(header).replace(':', "\\3a;");
            self.0.extend(["\t", &header, ": ", &escape(cell)]);
        }
    }
}

/// Control characters become `\n`, or their number as in `\1b;`.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' => escaped.push_str("\\\\"),
            '\n' => escaped.push_str("\\n"),
            hidden if hidden.is_control() => {
                escaped.push_str(&format!("\\{:x};", u32::from(hidden)))
            }
            plain => escaped.push(plain),
        }
    }
    escaped
}
