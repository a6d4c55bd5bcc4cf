//! The graph of one quest.

use grs_core::Name;
use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::database::{Effect, NameKind, Operand};
use grs_story::names::QUEST_VERB;

use super::{Cells, ShapeKind, Vertex, Way};
use crate::library::Entry;
use crate::view::{Span, Tone};

impl<'a> Cells<'a> {
    /// The first vertex stands for the time before the quest starts, and the stages follow it.
    pub(super) fn of_quest(&self, quest: &Quest) -> Vec<Vertex> {
        let moves = self.moves(quest);
        let title =
            quest.title.as_ref().and_then(|rule| Some((self.text(rule, 0)?, self.rule(rule)?)));
        let title =
            title.map(|(text, rule)| Tone::Plain.of(text).to(self.link(&rule.source, &["title"])));
        let mut texts = Vec::from_iter([Tone::Strong.of(&quest.name)].into_iter().chain(title));
        texts.extend(quest.repeats.then(|| Tone::Faint.of("can be started again")));
        let has_row =
            |goal: &Goal| quest.stages.iter().flat_map(|it| &it.exits).any(|it| it.goal == *goal);
        let mut ways = Vec::new();
        for (entry, goal) in
            moves.iter().filter(|(_, goal)| goal.as_ref().is_none_or(|it| !has_row(it)))
        {
            let goal =
                goal.clone().or_else(|| Some(Goal::Stage(quest.stages.first()?.name.clone())));
            ways.extend(
                goal.map(|goal| way(quest, self.by(entry).into_iter().collect(), &goal, None)),
            );
        }
        if ways.iter().all(|it| it.to != Some(1)) && !quest.stages.is_empty() {
            ways.insert(
                0,
                Way {
                    texts: vec![Tone::Faint.of("if the game starts it")],
                    to: Some(1),
                    rule: None,
                },
            );
        }
        let stages = quest.stages.iter().map(|stage| self.of_stage(quest, stage, &moves));
        [Vertex {
            kind: ShapeKind::Elsewhere,
            texts,
            rules: Vec::from_iter(quest.title.clone()),
            ways,
        }]
        .into_iter()
        .chain(stages)
        .collect()
    }

    /// Returns each rule with an effect on the quest, and where the effect moves it if it says so.
    fn moves(&self, quest: &Quest) -> Vec<(&'a Entry, Option<Goal>)> {
        let name = |argument: &Operand| {
            if let Operand::Literal(value) = argument { Some(value.to_name()) } else { None }
        };
        let goal = |effect: &Effect| {
            let is_its = !effect.is_the_games && effect.verb.folded() == QUEST_VERB;
            (is_its && name(effect.arguments.first()?)? == quest.name)
                .then(|| effect.arguments.get(1).and_then(name))
        };
        let library = self.library;
        let of_entry = |entry: &'a Entry| {
            let effects = entry
                .rules()
                .flat_map(|it| it.effects.iter())
                .chain(library.lines(entry).flat_map(|it| it.effects.iter()));
            Vec::from_iter(
                effects.filter_map(goal).map(|to| (entry, to.map(|it| Goal::named(&it)))),
            )
        };
        library.entries.iter().flat_map(of_entry).collect()
    }

    fn by(&self, entry: &Entry) -> Option<Span> {
        let link =
            self.library.databases[entry.db].cell_link(&entry.rule.as_ref()?.source, &["effects"]);
        Some(Tone::Plain.of(format!("by {}", entry.title)).to(link))
    }

    fn of_stage(&self, quest: &Quest, stage: &Stage, moves: &[(&Entry, Option<Goal>)]) -> Vertex {
        let row = self.db.sources.of_part(NameKind::Stage, &quest.name, &stage.name);
        let link = |header| row.as_ref().map(|it| self.link(it, &[header]));
        let mut texts = vec![Tone::Strong.of(&stage.name).to(link("stage"))];
        texts.extend(
            stage
                .journal
                .as_ref()
                .and_then(|it| self.text(it, 0))
                .map(|it| Tone::Plain.of(it).to(link("journal"))),
        );
        let is_awaited = self.db.sources.is_awaited(&quest.name, &stage.name);
        texts.extend(is_awaited.then(|| Tone::Faint.of("awaits the game").to(link("awaits"))));
        let ways = stage.exits.iter().filter_map(|exit| self.of_exit(quest, exit, moves));
        Vertex {
            kind: ShapeKind::Node,
            texts,
            rules: Vec::from_iter(stage.journal.clone()),
            ways: ways.collect(),
        }
    }

    fn of_exit(&self, quest: &Quest, exit: &Exit, moves: &[(&Entry, Option<Goal>)]) -> Option<Way> {
        let rule = self.rule(&exit.rule)?;
        let is_failure = exit.goal == Goal::Failed
            && exit.rule.folded().rsplit('.').take(2).any(|it| it == "fail");
        let header = if is_failure { "fail" } else { "done" };
        let mut texts =
            Vec::from_iter(self.condition(rule, rule.terms.get(1..).unwrap_or_default(), header));
        let cell = self.link(&rule.source, &[header]);
        texts.extend(
            (texts.is_empty() && exit.has_criteria)
                .then(|| Tone::Faint.of("at once").to(cell.clone())),
        );
        texts.extend(
            moves
                .iter()
                .filter(|it| it.1.as_ref() == Some(&exit.goal))
                .filter_map(|it| self.by(it.0)),
        );
        texts.extend(texts.is_empty().then(|| Tone::Faint.of("by the game").to(cell)));
        texts.extend(self.changes(rule));
        Some(way(quest, texts, &exit.goal, Some(&exit.rule)))
    }
}

fn way(quest: &Quest, mut texts: Vec<Span>, goal: &Goal, rule: Option<&Name>) -> Way {
    texts.extend(match goal {
        Goal::Stage(_) => None,
        Goal::Done => Some(Tone::Strong.of("the quest is done")),
        Goal::Failed => Some(Tone::Bad.of("the quest fails")),
    });
    let to =
        quest.stages.iter().position(|it| matches!(goal, Goal::Stage(name) if *name == it.name));
    Way { texts, to: to.map(|it| it + 1), rule: rule.cloned() }
}
