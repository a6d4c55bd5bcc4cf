//! Starts quests and moves them on.

use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::layer::{Call, Work, with_nearest};
use grs_core::{ActorId, Engine, Explanation, Name, Query};

use crate::names::{self, QUEST, STAGE};
use crate::state::{Progress, key};
use crate::story::query_among;
use crate::{STORY, Status, Story, StoryEvent};

pub(crate) fn tested(stage: &Stage) -> impl Iterator<Item = &Exit> {
    stage.exits.iter().filter(|exit| exit.has_criteria)
}

/// Builds the query for a stage's exits. Those that fail the quest go last, and otherwise the rows
/// keep their order.
fn exit_query(stage: &Stage) -> Query {
    let mut exits = Vec::from_iter(tested(stage));
    exits.sort_by_key(|exit| exit.goal == Goal::Failed);
    query_among(&names::EXIT, Vec::new(), exits.into_iter().map(|exit| &exit.rule))
}

fn effects_query() -> Query {
    Query::new(names::EXIT.clone(), Vec::new())
}

impl Story<'_> {
    fn progress(&self, quest: &Name) -> Option<Progress> {
        self.state(|state| state.quests.get(&key(quest)).cloned())
    }

    /// Marks every quest to be checked. The game calls this when a fact that it computes has
    /// changed, which the engine cannot see.
    pub fn recheck_quests(&self) {
        self.count_bag();
        self.with(Engine::touch_all);
    }

    pub(crate) fn check_quests(&self) {
        while let Some(name) = self.next_to_check() {
            let Some(quest) = self.layer.quests.get(&name) else { continue };
            if let Some(exit) =
                self.open_exit(quest).filter(|it| !self.context.is_runaway(&it.rule))
            {
                self.move_to_goal(quest, &exit.goal, Some(exit));
            }
        }
    }

    fn open_stage<'a>(&self, quest: &'a Quest) -> Option<&'a Stage> {
        let progress = self.progress(&quest.name).filter(|it| it.status == Status::Open)?;
        stage_at(quest, &progress).map_err(|why| self.report(why)).ok()
    }

    /// Returns the present stage's first exit whose criteria hold and that the party can pay for.
    fn open_exit<'a>(&self, quest: &'a Quest) -> Option<&'a Exit> {
        let stage = self.open_stage(quest).filter(|stage| tested(stage).next().is_some())?;
        let matching = self.context.matching(ActorId::NOBODY, &exit_query(stage));
        let open = matching.iter().find(|rule| {
            let can_pay = self.can_pay(self.leader(), &effects_query(), rule);
            self.session(|it| it.unpaid_quests.extend((!can_pay).then(|| quest.name.clone())));
            can_pay
        })?;
        tested(stage).find(|exit| exit.rule == *open)
    }

    fn move_to_goal(&self, quest: &Quest, goal: &Goal, exit: Option<&Exit>) {
        let name = &quest.name;
        self.context.spend(Work::Update, 2);
        let shown = self
            .progress(name)
            .and_then(|it| Some((self.facts_shown(quest, &it.stage.0)?, it.stage)));
        let (status, stage) = self.change(|state| {
            let start = match goal {
                Goal::Stage(stage) => key(stage),
                _ => key(quest.stages.first().map_or(name, |stage| &stage.name)),
            };
            let order = state.quests.get(&key(name)).map(|it| it.order);
            let fresh = Progress {
                order: order.unwrap_or_else(|| state.take_order()),
                status: Status::Open,
                stage: start,
                earlier: Vec::new(),
                shown: Default::default(),
            };
            let progress = state.quests.entry(key(name)).or_insert(fresh);
            progress.shown.extend(shown.map(|(facts, stage)| (stage, facts)));
            match goal {
                Goal::Done => progress.status = Status::Done,
                Goal::Failed => progress.status = Status::Failed,
                Goal::Stage(stage) => {
                    progress.earlier.push(std::mem::replace(&mut progress.stage, key(stage)));
                    progress.earlier.retain(|earlier| earlier.0 != *stage);
                    progress.shown.remove(&progress.stage);
                }
            }
            (progress.status, progress.stage.0.clone())
        });
        [QUEST, STAGE].into_iter().for_each(|prefix| self.touch(prefix, name));
        self.session(|session| session.quests_to_check.insert(name.clone()));
        self.with(|engine| engine.mark_dirty(&STORY));
        let rule = exit.map(|it| it.rule.clone());
        self.tell(StoryEvent::Quest { name: name.clone(), status, stage, exit: rule });
        if let Some(exit) = exit {
            self.context.run_effects(self.quest_leader(), &effects_query(), &exit.rule);
        }
    }

    /// Starts a quest, or moves it to a stage or to its end. Returns whether it moved: an ended
    /// quest stays ended unless it repeats, and a quest goes back only where its own `next` leads.
    pub fn move_quest(&self, quest: &Name, to: Option<&Name>) -> Result<bool, String> {
        let quest = self.layer.quest(quest)?;
        let Some(goal) = to.or(quest.stages.first().map(|it| &it.name)) else { return Ok(false) };
        let goal = goal_in(quest, goal)?;
        let is_start = matches!(&goal, Goal::Stage(it) if quest.stages.first().is_some_and(|first| first.name == *it));
        if quest.repeats
            && is_start
            && self.progress(&quest.name).is_some_and(|it| it.status != Status::Open)
        {
            self.change(|state| state.undo_start(&quest.name));
        }
        let Some(progress) = self.progress(&quest.name) else {
            self.move_to_goal(quest, &goal, None);
            return Ok(true);
        };
        let exit = exit_to(quest, &progress, &goal);
        let is_passed =
            |stage: &Name| progress.stage.0 == *stage || progress.earlier.contains(&key(stage));
        let goes_back = matches!(&goal, Goal::Stage(stage) if is_passed(stage)) && exit.is_none();
        let is_runaway = || exit.is_some_and(|exit| self.context.is_runaway(&exit.rule));
        if to.is_none() || progress.status != Status::Open || goes_back || is_runaway() {
            return Ok(false);
        }
        exit.iter()
            .try_for_each(|it| self.expect_payable(self.leader(), &effects_query(), &it.rule))?;
        self.move_to_goal(quest, &goal, exit);
        Ok(true)
    }

    /// Puts a quest at a stage or at its end as if it had started there, or with `None` undoes its
    /// start. No row's effects run.
    pub fn place_quest(&self, quest: &Name, at: Option<&Name>) -> Result<(), String> {
        let quest = self.layer.quest(quest)?;
        let goal = at.map(|at| goal_in(quest, at)).transpose()?;
        self.change(|state| state.undo_start(&quest.name));
        [QUEST, STAGE].into_iter().for_each(|prefix| self.touch(prefix, &quest.name));
        goal.iter().for_each(|goal| self.move_to_goal(quest, goal, None));
        Ok(())
    }

    /// Returns the effects that [`Self::move_quest`] would run.
    pub(crate) fn effects_of_move(&self, quest: &Name, to: &Name) -> Option<Vec<Call>> {
        let quest = self.layer.quests.get(quest)?;
        let progress = self.progress(&quest.name).filter(|it| it.status == Status::Open)?;
        let exit = exit_to(quest, &progress, &goal_in(quest, to).ok()?)?;
        Some(self.context.effects_of(self.leader(), &effects_query(), &exit.rule))
    }

    /// Explains whether the `done` and `fail` criteria of the quest's present stage hold.
    pub fn explain_quest(&self, quest: &Name) -> Result<Explanation, String> {
        let quest = self.layer.quest(quest)?;
        let closed = || format!("the quest `{}` is not open.", quest.name);
        let progress = self.progress(&quest.name).filter(|it| it.status == Status::Open);
        let query = exit_query(stage_at(quest, &progress.ok_or_else(closed)?)?);
        let explanation = self.context.explain(ActorId::NOBODY, &query).ok_or_else(closed)?;
        Ok(Explanation { who: quest.name.clone(), ..explanation })
    }
}

fn stage_at<'a>(quest: &'a Quest, progress: &Progress) -> Result<&'a Stage, String> {
    let (name, stage) = (&quest.name, &progress.stage.0);
    quest.stage(stage).ok_or_else(|| {
        format!(
            "the quest `{name}` is at the stage `{stage}`, which its sheet no longer has. It stays there \
             until something moves it on. If the stage has been renamed, write `{stage}` under its `was`."
        )
    })
}

fn exit_to<'a>(quest: &'a Quest, progress: &Progress, goal: &Goal) -> Option<&'a Exit> {
    let exits = quest.stage(&progress.stage.0)?.exits.iter();
    exits.filter(|exit| exit.goal == *goal).min_by_key(|exit| exit.has_criteria)
}

fn goal_in(quest: &Quest, name: &Name) -> Result<Goal, String> {
    let Goal::Stage(_) = Goal::named(name) else { return Ok(Goal::named(name)) };
    let unknown = || {
        let start = format!("the quest `{}` has no stage", quest.name);
        with_nearest(&start, name, quest.stages.iter().map(|stage| &stage.name))
    };
    Ok(Goal::Stage(quest.stage(name).ok_or_else(unknown)?.name.clone()))
}
