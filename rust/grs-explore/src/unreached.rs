//! Finds the lines, options and stages that no play reaches.

use grs_core::database::NameKind;
use grs_core::{Name, Value};
use grs_import::Code;
use grs_studio::playthrough::Step;

use crate::cone::Goal;
use crate::explorer::{Answer, Explorer, Question, TOO_MANY_VALUES};
use crate::model::{Change, Kind, RowId, Write};
use crate::search::{Edge, Search};
use crate::world::World;
use crate::{Finding, Limit};

/// The most states for a search that starts near where the last one ended.
const STATES_NEARBY: usize = 100;
/// A moment that is fewer steps into the game than this is no better a start than the game's own.
const LEAST_HEAD_START: usize = 8;
/// The most states that are spent on the steps that lead up to a row which is never reached.
const STATES_TO_APPROACH: usize = 2000;
/// What pays for fewer options than this is no currency.
const LEAST_WARES: usize = 4;

impl Explorer<'_> {
    fn rows_into(&self, quest: usize, stage: &Name) -> Vec<RowId> {
        let (variable, stage) = (self.model.quests[quest].stage, Value::Text(stage.clone()));
        let leads_there = |&row: &RowId| {
            let mut writes =
                self.model.rows[row].writes.iter().filter(|it| it.variable == variable);
            writes
                .any(|it| matches!(&it.change, Change::To(stages) if stages.contains(Some(&stage))))
        };
        self.model.writers[variable].iter().copied().filter(leads_there).collect()
    }

    /// Returns the options that buy a shop's wares, but for these rows and the ones that they need.
    /// Without them, a search can save up for one ware and not try every mix of the others.
    fn other_trades(&self, wanted: &[RowId]) -> Vec<RowId> {
        let rows = &self.model.rows;
        let guards = wanted.iter().flat_map(|&row| &rows[row].guards);
        let needed = Vec::from_iter(guards.flat_map(|it| &it.enablers).map(|it| it.0));
        let buyers = |(currency, writers): (usize, &Vec<RowId>)| {
            let pays = |it: &Write| {
                it.variable == currency && matches!(it.change, Change::By(Some(step)) if step < 0.0)
            };
            let buys = |&row: &RowId| {
                matches!(rows[row].kind, Kind::Option(_)) && rows[row].writes.iter().any(pays)
            };
            Vec::from_iter(writers.iter().copied().filter(buys))
        };
        let shops = self.model.writers.iter().enumerate().map(buyers);
        let trades = shops.filter(|it| it.len() >= LEAST_WARES).flatten();
        trades.filter(|it| !wanted.contains(it) && !needed.contains(it)).collect()
    }

    pub fn check_reach(&mut self, question: &Question, allowance: usize) -> Result<Answer, Limit> {
        let (goal, stage) = match question {
            &Question::Row(row) => (Goal::from(vec![row]), None),
            Question::Stage(quest, stage) => {
                let goal = Goal {
                    rows: self.rows_into(*quest, stage),
                    variable: Some(self.model.quests[*quest].stage),
                };
                (goal, Some((self.model.quests[*quest].name.clone(), stage.clone())))
            }
            _ => return Ok(Answer::Settled),
        };
        let is_reached = |_: &Search, world: &World| match &stage {
            Some(stage) => world.stages_reached.contains(stage),
            None => world.rows_reached[goal.rows[0]],
        };
        let earlier = Vec::from_iter(self.world.moments_before(self.latest));
        let nearby =
            earlier.iter().enumerate().take(earlier.len().saturating_sub(LEAST_HEAD_START));
        let nearby =
            nearby.filter(|it| (it.0 + 1).is_power_of_two()).map(|it| (*it.1, STATES_NEARBY));
        let trades = self.other_trades(&goal.rows);
        let thrifty = (!trades.is_empty()).then_some((World::START, allowance, &trades[..]));
        let nearby = nearby.map(|(start, most)| (start, most, &[][..]));
        for (start, most, left_out) in
            nearby.chain(thrifty).chain([(World::START, allowance, &[][..])])
        {
            let mut search = Search::without(&mut self.world, goal.clone(), start, left_out);
            search.run(&mut self.world, most, is_reached)?;
            if is_reached(&search, &self.world) {
                let reaching = search.edges().filter(|it| {
                    self.world.transitions[it.transition]
                        .rows
                        .iter()
                        .any(|row| goal.rows.contains(row))
                });
                let moment = reaching.last().map(|it| self.world.transitions[it.transition].to);
                // An early moment would lose the way to the late part of the story.
                self.latest = moment
                    .filter(|&it| self.world.moments_before(it).nth(LEAST_HEAD_START).is_some())
                    .unwrap_or(self.latest);
                return Ok(Answer::Settled);
            }
            if start == World::START && left_out.is_empty() && search.is_finished() {
                if !search.is_exhaustive() {
                    return Ok(Answer::Unknowable(TOO_MANY_VALUES));
                }
                let finding = match question {
                    Question::Stage(quest, stage) => self.unreached_stage(*quest, stage),
                    _ => self.unreached_row(goal.rows[0]),
                };
                finding.into_iter().for_each(|finding| self.add(finding));
                return Ok(Answer::Settled);
            }
        }
        Ok(Answer::TooLarge)
    }

    /// Returns the fewest steps until one of some rows runs. If that is an option, they may stop at
    /// its menu.
    fn steps_to(&mut self, rows: Vec<RowId>, stops_at_menu: bool) -> Option<Vec<Step>> {
        let runs = |world: &World, edge: &Edge| {
            world.transitions[edge.transition].rows.iter().find(|it| rows.contains(it)).copied()
        };
        let mut search = Search::new(&mut self.world, rows.clone(), World::START);
        let has_run = |search: &Search, world: &World| {
            search.latest_edges().iter().any(|it| runs(world, it).is_some())
        };
        _ = search.run(&mut self.world, STATES_TO_APPROACH, has_run);
        let (edge, row) = search.edges().find_map(|it| Some((*it, runs(&self.world, it)?)))?;
        let last = (!stops_at_menu || !matches!(self.model.rows[row].kind, Kind::Option(_)))
            .then_some(edge);
        let way = Vec::from_iter(search.way_to(edge.from).into_iter().chain(last));
        self.replayer.steps(&mut self.world, &search, &way)
    }

    fn unreached_row(&mut self, id: RowId) -> Option<Finding> {
        let (row, is_option) =
            (&self.model.rows[id], matches!(self.model.rows[id].kind, Kind::Option(_)));
        let node = &self.model.nodes[row.node()?];
        let steps = self.steps_to(node.rows().filter(|&it| it != id).collect(), true);
        let help = match (&steps, is_option) {
            (Some(_), true) => {
                "the steps lead to its node; there, its criteria never hold, or the party can never pay for it"
            }
            (Some(_), false) => {
                "the steps lead to its node; there, its criteria never hold, or another line always wins"
            }
            (None, _) => {
                "no other row of its node is reached either, so look at the rows that lead there"
            }
        };
        let (verb, column) = if is_option { ("chooses", "option") } else { ("reaches", "say") };
        Some(Finding {
            message: format!("no play {verb} {}", self.title(id)),
            help: help.to_owned(),
            ..self.finding(
                Code::NeverReached,
                row.source.as_ref()?,
                &[column, "node"],
                steps.unwrap_or_default(),
            )
        })
    }

    fn unreached_stage(&mut self, index: usize, stage: &Name) -> Option<Finding> {
        let (quest, stages) =
            (&self.model.quests[index], &self.database.story.quests[index].stages);
        let source = self.sources.of_part(NameKind::Stage, &quest.name, stage)?;
        let leads_there = |it: &&grs_core::database::story::Stage| {
            it.exits.iter().any(|exit| exit.goal.to_string() == stage.as_str())
        };
        let before =
            stages.iter().filter(leads_there).flat_map(|it| self.rows_into(index, &it.name));
        let steps = self.steps_to(before.collect(), false).unwrap_or_default();
        let help = match (quest.has_start, steps.is_empty()) {
            (false, _) => {
                "no effect starts this quest; if the game does, write `never-reached` under `allow` on the quest's \
                 first row, and it will be explored from there"
            }
            (true, false) => {
                "the steps lead to a stage before it, whose way on to this one is never taken"
            }
            (true, true) => "no play runs an effect or a row that leads there",
        };
        Some(Finding {
            message: format!("no play reaches the stage `{stage}` of the quest `{}`", quest.name),
            help: help.to_owned(),
            ..self.finding(Code::NeverReached, &source, &["stage"], steps)
        })
    }
}
