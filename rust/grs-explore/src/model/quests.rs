//! The rows of quests, and the effect and the game's calls that move a quest.

use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::database::{Effect, NameKind};
use grs_core::logic::ValueSet;
use grs_core::{Name, Value};
use grs_import::Code;
use grs_story::Status;
use grs_story::names::{self, UNSTARTED};
use grs_studio::playthrough::Action;

use super::builder::{Builder, at_least, only_text};
use super::effects::{Context, literal, story_verb};
use super::{Change, Kind, QuestTest, Row, Variable, Write};

/// Whether a row of the quest can run again after it has run once.
fn can_run_again(quest: &Quest, stage: &Stage, exit: &Exit) -> bool {
    let (mut open, mut seen) = (vec![&exit.goal], Vec::new());
    while let Some(goal) = open.pop() {
        if let Goal::Stage(name) = goal
            && !seen.contains(&name)
        {
            seen.push(name);
            open.extend(quest.stage(name).into_iter().flat_map(|it| &it.exits).map(|it| &it.goal));
        }
    }
    quest.repeats || seen.contains(&&stage.name)
}

impl<'a> Builder<'a> {
    fn effects_on(&self, quest: &Quest) -> impl Iterator<Item = &'a Effect> {
        let effects = self.triggers.quest_effects.iter().copied();
        effects.filter(|it| literal(it, 0).is_none_or(|name| name.to_name() == quest.name))
    }

    pub fn add_quests(&mut self) {
        for quest in &self.database.story.quests {
            let (status, stage) = (self.status(&quest.name), self.stage(&quest.name));
            let has_start = self.effects_on(quest).next().is_some();
            self.model.quests.push(super::Quest {
                name: quest.name.clone(),
                status,
                stage,
                has_start,
            });
            if !has_start && self.is_started_by_game(quest) {
                let mut row =
                    Row::new(Kind::Game(Action::Quest { quest: quest.name.clone(), to: None }));
                let may_start = if quest.repeats {
                    only_text(Status::Open.as_str()).complement()
                } else {
                    only_text(UNSTARTED)
                };
                self.guard(&mut row, status, may_start);
                self.add_move(&mut row, quest, None);
                self.add_row(row);
            }
            for stage in &quest.stages {
                stage
                    .exits
                    .iter()
                    .filter(|it| it.has_criteria)
                    .for_each(|exit| self.add_exit(quest, stage, exit));
                if self.sources.is_awaited(&quest.name, &stage.name) {
                    stage.exits.iter().for_each(|exit| self.add_awaited(quest, stage, exit));
                }
            }
        }
    }

    /// A writer says that the game starts a quest by allowing that no play reaches its first stage.
    fn is_started_by_game(&self, quest: &Quest) -> bool {
        let first = quest
            .stages
            .first()
            .and_then(|it| self.sources.of_part(NameKind::Stage, &quest.name, &it.name));
        first.is_some_and(|row| self.sources.allows(&row, Code::NeverReached))
    }

    fn row_at(&mut self, kind: Kind, quest: &Quest, stage: &Stage) -> Row {
        let (mut row, variables) =
            (Row::new(kind), [self.status(&quest.name), self.stage(&quest.name)]);
        self.guard(&mut row, variables[0], only_text(Status::Open.as_str()));
        self.guard(&mut row, variables[1], only_text(stage.name.as_str()));
        row
    }

    fn add_exit(&mut self, quest: &'a Quest, stage: &Stage, exit: &Exit) {
        let Some(rule) = self.rule(&exit.rule) else { return };
        let mut row = self.row_at(Kind::Automatic, quest, stage);
        (row.rule, row.source) = (Some(rule.name.clone()), Some(rule.source.clone()));
        // A quest's criteria see no actor's facts, and its effects are the leader's.
        self.add_criteria(&mut row, rule, &[], true);
        self.add_price(&mut row, rule);
        self.add_changes(&mut row, rule, Context::of(&self.party.clone()));
        let is_limited = !can_run_again(quest, stage, exit);
        row.writes.iter_mut().for_each(|it| it.is_limited |= is_limited);
        self.add_destination(&mut row, quest, &exit.goal, None);
        let id = self.add_row(row);
        self.model.row_of_rule.insert(rule.name.clone(), id);
    }

    /// Lets the game complete a stage, and first hand over any items that doing so takes.
    fn add_awaited(&mut self, quest: &'a Quest, stage: &Stage, exit: &Exit) {
        let is_first = stage.exits.first().is_some_and(|it| it.rule == exit.rule);
        let Some(rule) = self.rule(&exit.rule).filter(|_| is_first || exit.goal != Goal::Failed)
        else {
            return;
        };
        let to = Some(Name::new(&exit.goal.to_string()));
        let mut row =
            self.row_at(Kind::Game(Action::Quest { quest: quest.name.clone(), to }), quest, stage);
        row.source = Some(rule.source.clone());
        self.add_move(&mut row, quest, Some(&exit.goal));
        self.add_row(row);
        for effect in rule.effects.iter().filter(|it| story_verb(it) == Some(names::TAKE_VERB)) {
            let Some(item) = literal(effect, 0).map(Value::to_name) else { continue };
            let count = literal(effect, 1).and_then(Value::whole).unwrap_or(1);
            let action = Action::Hold { item: item.clone(), count: count.try_into().unwrap_or(1) };
            let (mut row, item) = (self.row_at(Kind::Game(action), quest, stage), self.item(&item));
            self.guard(&mut row, item, at_least(count).complement());
            row.writes.push(Write::new(item, Change::By(Some(f64::INFINITY))));
            self.add_row(row);
        }
    }

    pub fn add_quest_effect(&mut self, row: &mut Row, effect: &Effect, context: Context) {
        let quests = &self.database.story.quests;
        let known = Vec::from_iter(quests.iter().map(|it| it.name.clone()));
        let named = self.names(row, &effect.arguments[0], context, &known);
        for quest in quests.iter().filter(|it| named.contains(&it.name)) {
            let Some(argument) = effect.arguments.get(1) else {
                self.add_move(row, quest, None);
                continue;
            };
            let stages = quest.stages.iter().map(|it| it.name.clone());
            let known = Vec::from_iter(stages.chain([Goal::DONE, Goal::FAILED].map(Name::new)));
            for goal in self.names(row, argument, context, &known) {
                self.add_move(row, quest, Some(&Goal::named(&goal)));
            }
        }
    }

    /// Adds the start of a quest, or a move to a goal with the effects of any row that leads there.
    fn add_move(&mut self, row: &mut Row, quest: &'a Quest, goal: Option<&Goal>) {
        let Some(first) = quest.stages.first() else { return };
        let test = if goal.is_some() { QuestTest::NotEnded } else { QuestTest::Unstarted };
        let condition = (!quest.repeats).then(|| (self.status(&quest.name), test));
        let start = Goal::Stage(first.name.clone());
        self.add_destination(row, quest, goal.unwrap_or(&start), condition);
        if goal.is_some_and(|it| !matches!(it, Goal::Stage(_))) {
            // A quest that ends before it has started counts as having ended at its first stage.
            let write = Write::to(self.stage(&quest.name), only_text(first.name.as_str()));
            row.writes.push(Write { condition, ..write });
        }
        for stage in &quest.stages {
            for exit in stage.exits.iter().filter(|it| Some(&it.goal) == goal) {
                let Some(rule) = self.rule(&exit.rule).filter(|it| self.triggers.enter(&it.name))
                else {
                    continue;
                };
                let (start, is_limited) = (row.writes.len(), !can_run_again(quest, stage, exit));
                self.add_changes(row, rule, Context::of(&self.party.clone()));
                self.triggers.leave();
                row.reads.extend(
                    [self.status(&quest.name), self.stage(&quest.name)]
                        .into_iter()
                        .filter(|_| row.writes.len() > start),
                );
                for write in &mut row.writes[start..] {
                    (write.is_certain, write.is_limited) = (false, write.is_limited || is_limited);
                    write.condition = write.condition.or(condition);
                }
            }
        }
    }

    fn add_destination(
        &mut self,
        row: &mut Row,
        quest: &Quest,
        goal: &Goal,
        condition: Option<(usize, QuestTest)>,
    ) {
        let (status, stage) = match goal {
            Goal::Stage(stage) => (Status::Open, only_text(stage.as_str())),
            Goal::Done => (Status::Done, ValueSet::default()),
            Goal::Failed => (Status::Failed, ValueSet::default()),
        };
        let mut writes = vec![
            Write::to(self.status(&quest.name), only_text(status.as_str())),
            Write::to(self.stage(&quest.name), stage),
        ];
        let may_go_back = |effect: &Effect| {
            effect.arguments.len() > 1
                && literal(effect, 1)
                    .is_none_or(|it| matches!(Goal::named(&it.to_name()), Goal::Stage(_)))
        };
        if self.effects_on(quest).any(may_go_back) {
            let passed = self.model.variables.add(Variable::Passed(quest.name.clone()), None);
            writes.push(Write::to(passed, ValueSet::anything()));
        }
        let variables = Vec::from_iter(writes.iter().map(|it| it.variable));
        variables.iter().for_each(|&it| self.model.variables[it].depends_on.clone_from(&variables));
        row.writes.extend(writes.into_iter().map(|write| Write { condition, ..write }));
    }
}
