//! Finds the moments from which an open quest can no longer end.

use std::collections::BTreeMap;

use grs_core::Value;
use grs_core::database::NameKind;
use grs_import::Code;
use grs_story::Status;

use crate::cone::{Goal, points_that_may_trap};
use crate::explorer::{Answer, Explorer, NO_STEPS, TOO_MANY_VALUES};
use crate::model::{Change, Kind, NodeId, RowId, Variable, VariableId, Write};
use crate::search::{Edge, Search, StateId};
use crate::world::{Move, World};
use crate::{Finding, Limit};

/// The most states that are spent on finding shorter steps for a softlock that is already known.
const STATES_TO_SHORTEN: usize = 3000;
/// How many ways into one softlock are replayed before giving up on showing it.
const MOST_REPLAYS: usize = 8;

impl Explorer<'_> {
    /// `more_rows` are rows to try besides those that bear on the quest.
    pub fn check_quest(
        &mut self,
        quest: usize,
        more_rows: &[RowId],
        allowance: usize,
    ) -> Result<Answer, Limit> {
        let status = self.model.quests[quest].status;
        let goal = Goal {
            rows: [&self.model.writers[status][..], more_rows].concat(),
            variable: Some(status),
        };
        let mut search = Search::new(&mut self.world, goal.clone(), World::START);
        let stopped = search.run(&mut self.world, allowance, |_, _| false);
        self.latest = search.states.last().map_or(World::START, |it| it.moment);
        let (found, shown) = self.report_softlocks(quest, &search);
        stopped?;
        let mut is_shown = shown == found;
        if found > 0
            && search.has_reduced
            && (search.is_finished() || allowance <= STATES_TO_SHORTEN)
        {
            let mut whole = Search::new(&mut self.world, goal, World::START).in_every_order();
            _ = whole.run(&mut self.world, STATES_TO_SHORTEN, |_, _| false);
            is_shown |= self.report_softlocks(quest, &whole).1 > 0;
        }
        let doubtful = self.stuck_states(status, &search, false);
        let is_doubtful = |&it: &StateId| doubtful[it] && self.is_open(status, &search, it);
        Ok(match found {
            _ if !search.is_finished() => Answer::TooLarge,
            0 if (0..search.states.len()).any(|it| is_doubtful(&it)) => {
                Answer::Unknowable(TOO_MANY_VALUES)
            }
            1.. if !is_shown && shown == 0 => Answer::Unknowable(NO_STEPS),
            _ => Answer::Settled,
        })
    }

    fn is_open(&self, status: VariableId, search: &Search, state: StateId) -> bool {
        self.world.state(search.states[state].moment).is(status, Status::Open.as_str())
    }

    /// Marks the states from which the quest cannot end. With `is_strict`, it marks only those for
    /// which everything has been tried.
    fn stuck_states(&self, status: VariableId, search: &Search, is_strict: bool) -> Vec<bool> {
        let ends = |edge: &Edge| self.world.transitions[edge.transition].ended.contains(&status);
        let may_end = search.leading_to(|id| {
            let state = &search.states[id];
            !state.is_expanded || (is_strict && state.is_partial) || state.edges.iter().any(ends)
        });
        may_end.into_iter().map(|it| !it).collect()
    }

    /// Reports a softlock for each row that can cause one. Returns how many such rows there are, and
    /// for how many steps were found.
    fn report_softlocks(&mut self, quest: usize, search: &Search) -> (usize, usize) {
        let status = self.model.quests[quest].status;
        let stuck = self.stuck_states(status, search, true);
        let is_locked = Vec::from_iter(
            (0..stuck.len()).map(|it| stuck[it] && self.is_open(status, search, it)),
        );
        let leads_to_lock = search.leading_to(|it| is_locked[it]);
        let mut causes: BTreeMap<Option<RowId>, Vec<Option<Edge>>> = BTreeMap::new();
        causes.extend((stuck[0] && leads_to_lock[0]).then(|| (None, vec![None])));
        for edge in
            search.edges().filter(|it| !stuck[it.from] && stuck[it.to] && leads_to_lock[it.to])
        {
            causes.entry(self.cause(search, edge)).or_default().push(Some(*edge));
        }
        let mut shown = 0;
        for (&cause, edges) in &causes {
            let way = |edge: &Option<Edge>| {
                let rest = search.way_from(
                    edge.map_or(0, |it| it.to),
                    |it| is_locked[it],
                    |it| !it.is_assumed,
                )?;
                let start = edge.iter().flat_map(|it| search.way_to(it.from)).chain(*edge);
                Some(Vec::from_iter(start.chain(rest)))
                    .filter(|way| way.iter().all(|it| !it.is_assumed))
            };
            let mut ways =
                Vec::from_iter(edges.iter().filter_map(way).take(MOST_REPLAYS * MOST_REPLAYS));
            ways.sort_by_key(Vec::len);
            let finding = ways
                .iter()
                .take(MOST_REPLAYS)
                .find_map(|way| self.softlock(quest, search, way, cause));
            shown += usize::from(finding.is_some());
            finding.into_iter().for_each(|finding| self.add(finding));
        }
        (causes.len(), shown)
    }

    /// Returns the row to blame for an edge: one that takes an item which matters, or else the first
    /// that changes anything which does.
    fn cause(&self, search: &Search, edge: &Edge) -> Option<RowId> {
        let transition = &self.world.transitions[edge.transition];
        if matches!(transition.made, Move::Wait(_)) {
            return self.model.rows.iter().position(|it| matches!(it.kind, Kind::Wait));
        }
        let (rows, cone) = (&transition.rows, &search.states[edge.from].cone);
        let has_cell = |row: &&RowId| self.model.rows[**row].source.is_some();
        let takes = |write: &Write| {
            let is_item = matches!(self.model.variables.all[write.variable].0, Variable::Item(_));
            is_item
                && cone.variables[write.variable]
                && matches!(write.change, Change::By(Some(step)) if step < 0.0)
        };
        let taker = rows.iter().find(|&&it| self.model.rows[it].writes.iter().any(takes));
        taker
            .or(rows.iter().find(|&&it| cone.acting[it]))
            .or(rows.iter().find(has_cell))
            .or(rows.first())
            .copied()
    }

    fn softlock(
        &mut self,
        index: usize,
        search: &Search,
        way: &[Edge],
        cause: Option<RowId>,
    ) -> Option<Finding> {
        let (quest, steps) =
            (&self.model.quests[index], self.replayer.steps(&mut self.world, search, way)?);
        let last = search.states[way.last().map_or(0, |it| it.to)].moment;
        let stage = self.world.get(last, quest.stage).map(Value::to_name)?;
        let source = self.sources.of_part(NameKind::Stage, &quest.name, &stage).unwrap_or_default();
        let row = cause.map(|it| &self.model.rows[it]);
        let after = match row.map(|it| &it.kind) {
            None => "once it has started".to_owned(),
            Some(Kind::Player(action) | Kind::Game(action) | Kind::Opening(action, _)) => {
                format!("after the step `{action}`")
            }
            Some(Kind::Event { concept, .. }) => format!("after the game has sent `{concept}`"),
            Some(Kind::Wait) => "once some time has passed".to_owned(),
            Some(_) => match cause.map(|it| self.title(it)).filter(|it| !it.is_empty()) {
                Some(title) => format!("after {title}"),
                None => "after the last of these steps".to_owned(),
            },
        };
        Some(Finding {
            message: format!("the quest `{}` can no longer end {after}", quest.name),
            help: format!(
                "give the player another way to complete the stage `{stage}`, let the quest `fail`, or rule \
                 that step out; if the game completes the stage, say so under `awaits`"
            ),
            cause: row.and_then(|it| it.source.as_ref()).map(|it| self.sources.location(it)),
            ..self.finding(Code::Softlock, &source, &["stage"], steps)
        })
    }

    /// Returns the first node of each talk in which the player might be stuck. That would keep every
    /// open quest from ending.
    pub fn talks_that_may_trap(&self) -> Vec<NodeId> {
        let openings = self.model.rows.iter().filter(|_| !self.model.quests.is_empty());
        let mut nodes =
            Vec::from_iter(openings.filter_map(|it| {
                if let Kind::Opening(_, node) = it.kind { Some(node) } else { None }
            }));
        nodes.dedup();
        nodes.retain(|&node| !points_that_may_trap(self.model, node).is_empty());
        nodes
    }

    pub fn check_talk(&mut self, node: NodeId, allowance: usize) -> Result<Answer, Limit> {
        let points = points_that_may_trap(self.model, node).into_iter();
        let rows = Vec::from_iter(points.flat_map(|point| self.model.rows_at(point)));
        let mut search = Search::new(&mut self.world, rows.clone(), World::START);
        search.run(&mut self.world, allowance, |_, _| false)?;
        let is_free = |id: StateId| self.world.moments[search.states[id].moment].talk.is_none();
        if search
            .leading_to(|id| is_free(id) || !search.states[id].is_expanded)
            .iter()
            .all(|&it| it)
        {
            return Ok(if search.is_finished() { Answer::Settled } else { Answer::TooLarge });
        }
        let mut answer = Answer::Settled;
        for quest in 0..self.model.quests.len() {
            match self.check_quest(quest, &rows, allowance)? {
                Answer::Settled => {}
                open => answer = open,
            }
        }
        Ok(answer)
    }
}
