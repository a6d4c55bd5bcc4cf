//! Finds the loops of steps that give the party something and cost it nothing.

use std::collections::{BTreeMap, BTreeSet};

use grs_import::Code;
use grs_studio::playthrough::{Action, Step};

use crate::explorer::{Answer, Explorer, NO_STEPS};
use crate::model::{Change, Kind, RowId, Variable, VariableId};
use crate::search::{Edge, Search};
use crate::world::{Moment, Move, World};
use crate::{Finding, Limit, trades};

/// The first search for a loop has this many states, and each further one twice as many.
const FIRST_STATES: usize = 32;
/// How many more times a loop must pay in a whole game before it is reported.
const ROUNDS_REPLAYED: usize = 3;
const MOST_REPLAYS: usize = 8;

/// What is known of the rows that give something.
#[derive(Default)]
pub(crate) struct Rewards {
    checked: BTreeSet<RowId>,
    /// The rows that no loop can rely on: they run only so often, or have been reported.
    unusable: BTreeSet<RowId>,
    is_in_doubt: bool,
}

/// A way that ends in a loop, and the index at which the loop starts.
type Lasso = (Vec<Edge>, usize);
type Gains = BTreeMap<VariableId, f64>;

/// Returns what a loop gains, if it gains anything and costs nothing.
fn profit(world: &World, gains: &Gains) -> Option<(VariableId, f64)> {
    let is_free =
        gains.iter().all(|(&it, &gain)| gain >= 0.0 || !world.model.variables[it].is_cost);
    let mut rewards =
        gains.iter().filter(|(it, gain)| **gain > 0.0 && world.model.variables[**it].is_reward);
    rewards.next().filter(|_| is_free).map(|(&variable, &gain)| (variable, gain))
}

fn add_gains(world: &World, gains: &mut Gains, [before, after]: [&Moment; 2]) {
    let count = |moment, variable| {
        crate::world::State { model: world.model, values: &world.values, moment }.count(variable)
    };
    for variable in
        BTreeSet::from_iter(before.values.iter().chain(&after.values).map(|it| it.0 as usize))
    {
        let gain = count(after, variable)
            .zip(count(before, variable))
            .map(|(after, before)| after - before);
        if let Some(gain) = gain.filter(|it| it.abs() > 1e-9) {
            *gains.entry(variable).or_default() += gain;
        }
    }
}

impl Explorer<'_> {
    pub fn check_rewards(&mut self, allowance: usize) -> Result<Answer, Limit> {
        let mut postponed = BTreeSet::new();
        loop {
            let Rewards { checked, unusable, is_in_doubt } = &self.rewards;
            let is_usable = |row| !unusable.contains(&row) && !postponed.contains(&row);
            let suspects = trades::suspects(self.model, is_usable, |row| !checked.contains(&row));
            match suspects.is_empty() {
                true if !postponed.is_empty() => return Ok(Answer::TooLarge),
                true if *is_in_doubt => return Ok(Answer::Unknowable(NO_STEPS)),
                true => return Ok(Answer::Settled),
                false => {}
            }
            for row in suspects {
                if !self.rewards.unusable.contains(&row) && !self.check_reward(row, allowance)? {
                    postponed.insert(row);
                }
            }
        }
    }

    /// Looks for a loop through a row, and returns whether that has been settled.
    fn check_reward(&mut self, row: RowId, allowance: usize) -> Result<bool, Limit> {
        let (mut search, mut most) =
            (Search::new(&mut self.world, vec![row], World::START), FIRST_STATES);
        loop {
            let stopped = search.run(&mut self.world, most.min(allowance), |_, _| false);
            let (loops, repeats) = self.loops(&search, row)?;
            let mut paying = loops.iter().take(MOST_REPLAYS);
            if let Some((giver, finding)) =
                paying.find_map(|(way, start)| self.endless_reward(&search, way, *start))
            {
                self.add(finding);
                self.rewards.unusable.insert(giver);
                self.rewards.checked.insert(row);
                return Ok(true);
            }
            stopped?;
            if search.is_finished() {
                self.rewards.is_in_doubt |= !loops.is_empty();
                self.rewards.unusable.extend((!repeats).then_some(row));
                self.rewards.checked.insert(row);
            }
            if search.is_finished() || most >= allowance {
                return Ok(search.is_finished());
            }
            most *= 2;
        }
    }

    /// Whether the player takes the edge alone, with no help from the game or from time.
    fn is_free(&self, edge: &Edge) -> bool {
        let is_the_players =
            |row: RowId| !matches!(self.model.rows[row].kind, Kind::Game(_) | Kind::Event { .. });
        !edge.is_assumed
            && matches!(self.world.transitions[edge.transition].made, Move::Row(row) if is_the_players(row))
    }

    fn gains(&self, edges: &[Edge]) -> Gains {
        let mut gains = Gains::new();
        for transition in edges.iter().map(|it| &self.world.transitions[it.transition]) {
            add_gains(
                &self.world,
                &mut gains,
                [transition.from, transition.to].map(|it| &*self.world.moments[it]),
            );
        }
        gains
    }

    /// Returns the ways that end in a paying loop, shortest first.
    /// Also returns whether any free loop runs the row.
    fn loops(&self, search: &Search, row: RowId) -> Result<(Vec<Lasso>, bool), Limit> {
        let runs_row = |edge: &Edge| self.world.transitions[edge.transition].rows.contains(&row);
        let (mut loops, mut repeats) = (Vec::new(), false);
        for (start, edge) in &search.pumps {
            let way = Vec::from_iter(search.way_to(edge.from).into_iter().chain([*edge]));
            loops.push((way, search.way_to(*start).len()));
        }
        // A cost that no row tests is in no state, so the shortest way round may have one needlessly.
        let has_hidden_cost = |edge: &Edge| {
            let cone = &search.states[edge.from].cone;
            self.gains(&[*edge]).iter().any(|(&it, &gain)| {
                gain < 0.0 && self.model.variables[it].is_cost && !cone.variables[it]
            })
        };
        let is_giving = |edge: &&Edge| runs_row(edge) && self.is_free(edge);
        let leads_to_row =
            search.leading_to(|it| search.states[it].edges.iter().any(|edge| is_giving(&edge)));
        for edge in search.edges().filter(is_giving).filter(|it| leads_to_row[it.to]) {
            self.world
                .limit_passed(0)
                .filter(|&it| it != Limit::States && it != Limit::Memory)
                .map_or(Ok(()), Err)?;
            let back = |is_open: &dyn Fn(&Edge) -> bool| {
                search.way_from(edge.to, |it| it == edge.from, is_open)
            };
            let Some(shortest) = back(&|it| self.is_free(it) && leads_to_row[it.to]) else {
                continue;
            };
            let cheapest = shortest
                .iter()
                .any(has_hidden_cost)
                .then(|| back(&|it| self.is_free(it) && !has_hidden_cost(it)));
            for rest in [shortest].into_iter().chain(cheapest.flatten()) {
                let way =
                    Vec::from_iter(search.way_to(edge.from).into_iter().chain([*edge]).chain(rest));
                loops.push((way, search.way_to(edge.from).len()));
            }
        }
        loops.retain(|(way, start)| {
            way[*start..].iter().all(|it| self.is_free(it)) && way[*start..].iter().any(runs_row)
        });
        repeats |= !loops.is_empty();
        loops.retain(|(way, start)| profit(&self.world, &self.gains(&way[*start..])).is_some());
        loops.sort_by_key(|(way, _)| (way.iter().any(|it| it.is_assumed), way.len()));
        Ok((loops, repeats))
    }

    /// Returns the finding for a loop with the row that gives the reward, if the loop pays again and
    /// again in a whole game.
    fn endless_reward(
        &mut self,
        search: &Search,
        way: &[Edge],
        start: usize,
    ) -> Option<(RowId, Finding)> {
        let (reward, gain) = profit(&self.world, &self.gains(&way[start..]))?;
        let mut steps = self.replayer.steps(&mut self.world, search, way)?;
        let mut loop_start = steps.len() - (way.len() - start);
        self.pays_again(&steps, loop_start).then_some(())?;
        // A loop that ends as the steps before it do is the same loop begun a step earlier.
        while loop_start > 0 && steps.last() == steps.get(loop_start - 1) {
            steps.pop();
            loop_start -= 1;
        }
        let gives = |&row: &RowId| {
            let mut writes = self.model.rows[row].writes.iter().filter(|it| it.variable == reward);
            self.model.rows[row].source.is_some()
                && writes.any(
                    |it| matches!(it.change, Change::By(step) if step.is_none_or(|it| it > 0.0)),
                )
        };
        let rows = Vec::from_iter(
            way[start..].iter().flat_map(|it| &self.world.transitions[it.transition].rows).copied(),
        );
        let has_effect = |&row: &RowId| {
            self.model.rows[row].source.is_some() && !self.model.rows[row].writes.is_empty()
        };
        let giver =
            rows.iter().copied().rfind(gives).or_else(|| rows.iter().copied().find(has_effect))?;
        let what = match &self.model.variables.all[reward].0 {
            Variable::Contents { container, item } => {
                format!("puts {gain} of `{item}` in `{container}`")
            }
            Variable::Item(item) => format!("gives {gain} of `{item}`"),
            Variable::Fact { fact, .. } => format!("raises `{fact}` by {gain}"),
            _ => return None,
        };
        let help = match self.model.rows[giver].kind {
            Kind::Player(Action::Use(_)) => "have the item `take` itself as it is used",
            _ => {
                "flag the row `norepeat`, give it criteria that its own effects make false, or \
                 make it cost more than it gives"
            }
        };
        let finding = Finding {
            message: format!("a loop of steps {what} each time round, at no cost and without end"),
            help: help.to_owned(),
            loop_start: Some(loop_start),
            ..self.finding(
                Code::EndlessReward,
                self.model.rows[giver].source.as_ref()?,
                &["effects", "on_use"],
                steps,
            )
        };
        Some((giver, finding))
    }

    fn pays_again(&mut self, steps: &[Step], loop_start: usize) -> bool {
        let Some(play) = self.replayer.after(steps) else { return false };
        (0..ROUNDS_REPLAYED).all(|_| {
            let before = Moment::of(self.model, &mut self.world.values, &play);
            let is_played = steps[loop_start..].iter().all(|step| play.take(step).is_ok());
            let (after, mut gains) =
                (Moment::of(self.model, &mut self.world.values, &play), Gains::new());
            add_gains(&self.world, &mut gains, [&before, &after]);
            is_played && profit(&self.world, &gains).is_some()
        })
    }
}
