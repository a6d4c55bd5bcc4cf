//! Finds stages of quests that nothing can complete, or that nothing leads to.

use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::database::{Change, Effect, Write};
use grs_core::layer::{after, under};
use grs_core::logic::{Demands, Logic, ValueSet};
use grs_core::{Name, Value};
use grs_story::STORY;
use grs_story::names::{GIVE_VERB, HAS, PARTY, QUEST_VERB, READ, STAGE, STOCK_VERB};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{fact_written, named, verb_of};
use super::flow::reachable;
use super::items;
use super::quests::{self, AWAITS, DONE};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::sheets::facts;
use crate::syntax;

const OR_AWAIT: &str = "if the game does it, or it is still to be written, say so under `awaits`";

/// What the sheets can bring about.
#[derive(Default)]
struct Achievable<'a> {
    /// The values that each of the world's facts can be given.
    world: FxHashMap<Name, Vec<ValueSet>>,
    actors: FxHashSet<Name>,
    /// The items that the party can get. `None` stands for any item.
    items: FxHashSet<Option<Name>>,
    /// The items that have nothing to read.
    blank_items: FxHashSet<Name>,
    /// The `quest` effects that name a stage, by quest. `None` stands for any quest.
    moves: FxHashMap<Option<Name>, Vec<Move<'a>>>,
}

struct Move<'a> {
    /// Where the effect moves the quest, or `None` if a fact gives that.
    goal: Option<Goal>,
    demands: Option<&'a Demands>,
}

/// The moves of one quest, by the stage that they lead to.
type MovesByGoal<'a> = FxHashMap<&'a Name, Vec<&'a Move<'a>>>;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    if draft.database.story.quests.is_empty() {
        return;
    }
    let logic = Logic::new(&draft.database);
    let achievable = Achievable::of(draft, &logic);
    for quest in &draft.database.story.quests {
        achievable.check_reach(draft, quest, report);
        let is_awaiting = |stage: &Stage| {
            let rows = draft.outline(&quests::SPEC, &quest.name).map(|it| it.rows_of(&stage.name));
            rows.unwrap_or_default().iter().any(|row| row.text(AWAITS).is_some())
        };
        let by_goal = achievable.moves_by_goal(quest);
        let may_be_stuck =
            |it: &&Stage| !is_awaiting(it) && !achievable.moves_on(quest, it, &by_goal);
        for stage in quest.stages.iter().filter(may_be_stuck) {
            let mut obstacle = |exit: &Exit| {
                let &rule = draft.made_rules.get(&exit.rule)?;
                let why = match &logic.rules[rule].as_ref()?.demands {
                    _ if !exit.has_criteria => format!(
                        "it has no `done`, and no effect moves it on, as {} would",
                        Shown(&format!("{QUEST_VERB} {} {}", quest.name, exit.goal))
                    ),
                    Ok(demands) => demands
                        .iter()
                        .find_map(|(fact, values)| achievable.lack(draft, fact, values, report))?,
                    Err(_) => "its tests cannot all hold".to_owned(),
                };
                Some((draft.rule_rows[rule].place(DONE), why))
            };
            // A stage that is meant to fail its quest says so in its first way out, which counts.
            let completing = stage
                .exits
                .iter()
                .enumerate()
                .filter(|(place, exit)| *place == 0 || exit.goal != Goal::Failed);
            let obstacles: Option<Vec<_>> = completing.map(|(_, exit)| obstacle(exit)).collect();
            if let Some((place, why)) = obstacles.and_then(|it| it.into_iter().next()) {
                let cause =
                    format!("nothing can complete the stage {}: {why}", Shown(stage.name.as_str()));
                report.add(place, Fault::new(Code::DeadEnd, cause).help(OR_AWAIT));
            }
        }
    }
}

impl<'a> Achievable<'a> {
    fn of(draft: &Draft, logic: &'a Logic) -> Self {
        let mut achievable = Self::default();
        achievable
            .items
            .extend(draft.references(&items::SPEC).iter().map(|(item, _)| Some(item.clone())));
        for (rule, logic) in draft.database.rules.iter().zip(&logic.rules) {
            let demands = logic.as_ref().and_then(|it| it.demands.as_ref().ok());
            rule.effects.iter().for_each(|effect| achievable.add_effect(effect, demands));
            rule.world_writes.iter().for_each(|write| achievable.add_write(write));
            achievable.actors.extend(rule.actor_writes.iter().map(|write| write.fact.clone()));
        }
        draft
            .lines()
            .flat_map(|(_, line, _)| line.effects.iter())
            .for_each(|it| achievable.add_effect(it, None));
        for sets in achievable.world.values_mut() {
            *sets = vec![ValueSet::union_of(sets)];
        }
        let blank = draft.database.story.items.iter().filter(|it| it.read.is_none());
        achievable.blank_items.extend(blank.map(|it| it.id.clone()));
        achievable
    }

    fn add_write(&mut self, write: &Write) {
        self.world.entry(write.fact.clone()).or_default().push(match &write.change {
            Change::Set(value) => ValueSet::only(value),
            Change::Add(_) | Change::AddSum(_) | Change::Compute(_) => ValueSet::numbers(),
            Change::Copy(_) => ValueSet::anything(),
            Change::Erase => ValueSet::missing(),
        });
    }

    fn add_effect(&mut self, effect: &Effect, demands: Option<&'a Demands>) {
        match (verb_of(effect), fact_written(effect)) {
            (Some(GIVE_VERB | STOCK_VERB), _) => _ = self.items.insert(named(effect, 0)),
            (Some(QUEST_VERB), _) if effect.arguments.len() > 1 => {
                let goal = named(effect, 1).map(|it| Goal::named(&it));
                self.moves.entry(named(effect, 0)).or_default().push(Move { goal, demands });
            }
            (_, Some(flag)) if flag.is_flag => {
                let values = flag.value.map_or_else(ValueSet::anything, |it| ValueSet::only(&it));
                self.world.entry(flag.fact).or_default().push(values);
            }
            (_, sum) => self.actors.extend(sum.map(|it| it.fact)),
        }
    }

    fn moves_of(&self, quest: &Quest) -> impl Iterator<Item = &Move<'a>> {
        [Some(quest.name.clone()), None].into_iter().filter_map(|it| self.moves.get(&it)).flatten()
    }

    fn moves_by_goal(&self, quest: &Quest) -> MovesByGoal<'_> {
        let mut by_goal = MovesByGoal::default();
        for it in self.moves_of(quest) {
            if let Some(stage) = it.goal.as_ref().and_then(stage_of) {
                by_goal.entry(stage).or_default().push(it);
            }
        }
        by_goal
    }

    /// Whether an effect can take the quest from this stage to a later one, or complete it.
    fn moves_on(&self, quest: &Quest, stage: &Stage, by_goal: &MovesByGoal) -> bool {
        let (fact, here) =
            (under(STAGE, &quest.name), ValueSet::only(&Value::Text(stage.name.clone())));
        let earlier = std::cell::LazyCell::new(|| {
            reachable(
                [&stage.name, &quest.stages[0].name],
                links(quest).map(|(from, to)| (to, from)),
            )
        });
        // A move to one of the stage's own exits nearly always settles it, so those are tried first.
        let direct = stage.exits.iter().filter_map(|exit| by_goal.get(stage_of(&exit.goal)?));
        let moves = direct.flatten().copied().chain(self.moves_of(quest));
        moves.filter(|it| it.demands.is_none_or(|it| it.allows(&fact, &here))).any(|it| {
            match &it.goal {
                Some(goal) if stage.exits.first().is_some_and(|exit| exit.goal == *goal) => true,
                Some(goal @ Goal::Stage(name)) => {
                    stage.exits.iter().any(|exit| exit.goal == *goal) || !earlier.contains(name)
                }
                Some(Goal::Failed) => false,
                Some(Goal::Done) | None => true,
            }
        })
    }

    /// Says why the fact can never have one of the values. The game may kill anyone and start any
    /// quest, so fates and quests are never the reason.
    fn lack(
        &self,
        draft: &Draft,
        fact: &Name,
        values: &ValueSet,
        report: &mut Report,
    ) -> Option<String> {
        let is_declared = |fact: &Name| draft.names(&facts::SPEC).has(fact);
        // A comparison of two facts is named by its text.
        if is_declared(fact)
            || *fact == *grs_core::supplied::CONCEPT
            || syntax::word(fact.as_str()).is_err()
        {
            return None;
        }
        let shown = Shown(fact.as_str());
        if let Some(item) = after(HAS, fact).or_else(|| after(READ, fact)) {
            let is_met =
                values.contains(Some(&Value::Int(0))) || !draft.names(&items::SPEC).has(&item);
            let is_blank = || after(READ, fact).is_some() && self.blank_items.contains(&item);
            let is_found = self.items.contains(&None) || self.items.contains(&Some(item.clone()));
            return match (is_met, is_found) {
                (false, false) => {
                    Some(format!("no stock, body or effect gives {}", Shown(item.as_str())))
                }
                (false, true) if is_blank() => {
                    Some(format!("{} has nothing to read", Shown(item.as_str())))
                }
                _ => None,
            };
        }
        if values.contains(None) {
            return None;
        }
        if let Some(own) = after(PARTY, fact) {
            let is_known = is_declared(&own) || self.actors.contains(&own);
            return (!is_known).then(|| {
                format!("no effect changes {}, and no facts sheet lists it", Shown(own.as_str()))
            });
        }
        match self.world.get(fact) {
            _ if STORY.family(fact).is_some_and(|it| it.name.ends_with('.')) => None,
            Some(written) if written.iter().any(|it| values.meets(it)) => None,
            Some(_) => Some(format!("nothing gives {shown} such a value")),
            None if self.actors.contains(fact) => Some(format!(
                "{shown} is an actor's fact, which a quest tests as {}",
                Shown(&format!("{PARTY}{fact}"))
            )),
            None => {
                Some(match report.nearest(fact.as_str(), self.world.keys().map(Name::as_str)) {
                    Some(set) => {
                        format!("nothing sets {shown}, though something sets {}", Shown(set))
                    }
                    None => format!(
                        "no `flag` or `applyworld` sets {shown}, and no facts sheet lists it"
                    ),
                })
            }
        }
    }

    fn check_reach(&self, draft: &Draft, quest: &Quest, report: &mut Report) -> Option<()> {
        let goals: Vec<&Goal> =
            self.moves_of(quest).map(|it| it.goal.as_ref()).collect::<Option<_>>()?;
        let starts = goals.into_iter().filter_map(stage_of).chain([&quest.stages.first()?.name]);
        let (reached, stages) = (
            reachable(starts, links(quest)),
            &draft.outline(&quests::SPEC, &quest.name)?.part_names,
        );
        for stage in quest.stages.iter().filter(|it| !reached.contains(&it.name)) {
            let cause = format!("nothing leads to the stage {}", Shown(stage.name.as_str()));
            let help = "name it under another stage's `next`, since a blank there ends the quest";
            report.add(
                *stages.defined.get(&stage.name)?,
                Fault::new(Code::Unreachable, cause).help(help),
            );
        }
        Some(())
    }
}

fn stage_of(goal: &Goal) -> Option<&Name> {
    match goal {
        Goal::Stage(name) => Some(name),
        Goal::Done | Goal::Failed => None,
    }
}

fn links(quest: &Quest) -> impl Iterator<Item = (&Name, &Name)> {
    quest.stages.iter().flat_map(|stage| {
        stage.exits.iter().filter_map(move |exit| Some((&stage.name, stage_of(&exit.goal)?)))
    })
}
