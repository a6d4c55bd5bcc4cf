//! Finds the rows of dialog that a search needs, so that the quests of one npc stay apart.
//!
//! An option can be left out if it only leads back to its menu or to the end of the talk, and the
//! menu has another sure way out.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Model, NodeId, Point, Row, RowId, Variable};

/// How a talk can end from a point, whatever the variables are, with no acting row on the way.
#[derive(Clone, Copy)]
enum Exit {
    ByOption(RowId),
    /// Every row of the point leads out.
    ByAny,
}

struct Talks<'a> {
    model: &'a Model,
    live: &'a FixedBitSet,
    acting: &'a FixedBitSet,
    exits: FxHashMap<Point, Exit>,
}

pub(super) struct Needs {
    pub rows: Vec<RowId>,
    /// The rows whose criteria matter.
    pub reading: Vec<RowId>,
}

/// Returns the rows that a talk from this node needs.
pub(super) fn needs(
    model: &Model,
    start: NodeId,
    live: &FixedBitSet,
    acting: &FixedBitSet,
) -> Needs {
    let mut open = vec![Point::Entry(start)];
    let points = model.reachable(open.iter().copied(), |row| live[row]);
    let mut talks = Talks { model, live, acting, exits: FxHashMap::default() };
    talks.find_exits(&points, |_| false);
    let leading_on = talks.points_that_lead_on(&points);
    let (mut needed, mut reading) = (FixedBitSet::with_capacity(model.rows.len()), Vec::new());
    let mut seen = FxHashSet::default();
    while let Some(point) = open.pop() {
        if !seen.insert(point) {
            continue;
        }
        let is_idle = talks.exits.contains_key(&point) && !leading_on.contains(&point);
        let rows = talks.rows_at(point, is_idle);
        needed.extend(rows.iter().copied());
        open.extend(model.onward(point, |row| needed[row]));
        match point {
            _ if is_idle => {}
            Point::Entry(node) => reading.extend(talks.deciding_lines(node)),
            _ => reading.extend(rows),
        }
    }
    Needs { rows: needed.ones().collect(), reading }
}

/// Returns the points at which a talk from this node might be left with no way to end.
pub fn points_that_may_trap(model: &Model, start: NodeId) -> Vec<Point> {
    let acting = FixedBitSet::with_capacity(model.rows.len());
    let mut live = acting.clone();
    live.insert_range(..);
    let mut points = model.reachable([Point::Entry(start)], |_| true);
    let mut talks = Talks { model, live: &live, acting: &acting, exits: FxHashMap::default() };
    let is_spent = |it: usize| {
        let (variable, description) = &model.variables.all[it];
        matches!(variable, Variable::Spent { .. }) && description.longest_wait.is_none()
    };
    talks.find_exits(&points, |row| row.guards.iter().any(|it| is_spent(it.variable)));
    points.retain(|point| *point != Point::End && !talks.exits.contains_key(point));
    points
}

impl Talks<'_> {
    fn live_rows(&self, point: Point) -> Vec<RowId> {
        Vec::from_iter(self.model.rows_at(point).into_iter().filter(|&it| self.live[it]))
    }

    /// An option that `runs_out` may stay at its menu, since it cannot do so for ever.
    fn find_exits(&mut self, points: &[Point], runs_out: impl Fn(&Row) -> bool) {
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for &point in points.iter().rev() {
                if !self.exits.contains_key(&point)
                    && let Some(exit) = self.exit(point, &runs_out)
                {
                    self.exits.insert(point, exit);
                    is_growing = true;
                }
            }
        }
    }

    fn exit(&self, point: Point, runs_out: &impl Fn(&Row) -> bool) -> Option<Exit> {
        let (Point::Entry(node) | Point::Menu(node)) = point else { return Some(Exit::ByAny) };
        let (rows, model) = (self.live_rows(point), self.model);
        let has_exit = |to: Point| to == Point::End || self.exits.contains_key(&to);
        let leads_out = |&id: &RowId| {
            let is_last = model.rows[id].next.is_none() && runs_out(&model.rows[id]);
            !self.acting[id] && (is_last || model.rows[id].points().all(has_exit))
        };
        let is_free = |&id: &RowId| {
            !model.rows[id].writes.iter().any(|it| {
                model.rows[id].reads.contains(&it.variable)
                    && matches!(model.variables.all[it.variable].0, Variable::Item(_))
            })
        };
        match point {
            Point::Menu(_) => {
                let mut sure = rows.iter().filter(|&&it| model.rows[it].is_unconditional());
                let any =
                    || rows.iter().all(|it| leads_out(it) && is_free(it)).then_some(Exit::ByAny);
                sure.find(|it| leads_out(it)).map(|&it| Exit::ByOption(it)).or_else(any)
            }
            _ => {
                let onward = model.onward(Point::Entry(node), |row| self.live[row]);
                (rows.iter().all(|&it| !self.acting[it]) && onward.into_iter().all(has_exit))
                    .then_some(Exit::ByAny)
            }
        }
    }

    /// Returns the points from which a talk may come to an acting row.
    fn points_that_lead_on(&self, points: &[Point]) -> FxHashSet<Point> {
        let mut sources: FxHashMap<Point, Vec<Point>> = FxHashMap::default();
        for &point in points {
            for to in self.model.onward(point, |row| self.live[row]) {
                sources.entry(to).or_default().push(point);
            }
        }
        let mut open = Vec::from_iter(points.iter().copied().filter(|&it| self.acts_at(it)));
        let mut found = FxHashSet::default();
        while let Some(point) = open.pop() {
            found.insert(point);
            open.extend(sources.remove(&point).into_iter().flatten());
        }
        found
    }

    /// A called node counts as acting, since its end leads back to rows that may be.
    fn acts_at(&self, point: Point) -> bool {
        let (Point::Entry(node) | Point::Menu(node)) = point else { return false };
        self.model.nodes[node].is_called || self.live_rows(point).iter().any(|&it| self.acting[it])
    }

    fn rows_at(&self, point: Point, is_idle: bool) -> Vec<RowId> {
        let mut rows = self.live_rows(point);
        if let (Point::Menu(node), Some(&Exit::ByOption(exit))) = (point, self.exits.get(&point))
            && !self.model.nodes[node].is_called
        {
            let mut idle = FxHashSet::from_iter([point]);
            rows.retain(|&it| it == exit || (!is_idle && self.leads_on(it, node, &mut idle)));
        }
        rows
    }

    /// Whether an option may come to an acting row before it comes back to its menu. `idle` holds
    /// the points from which that is known not to happen.
    fn leads_on(&self, option: RowId, menu: NodeId, idle: &mut FxHashSet<Point>) -> bool {
        let (mut open, mut seen) =
            (Vec::from_iter(self.model.rows[option].points()), FxHashSet::default());
        // Entering the node again draws another `randomnum`, which may bring other options.
        let draws_again =
            |point| point == Point::Entry(menu) && !self.model.nodes[menu].thresholds.is_empty();
        let mut leads_on = self.acting[option];
        while let Some(point) = open.pop().filter(|_| !leads_on) {
            if !idle.contains(&point) && seen.insert(point) {
                leads_on = self.acts_at(point) || draws_again(point);
                open.extend(self.model.onward(point, |row| self.live[row]));
            }
        }
        idle.extend(seen.into_iter().filter(|_| !leads_on));
        leads_on
    }

    /// Returns the lines of a node whose criteria decide where the talk goes or what acts.
    fn deciding_lines(&self, id: NodeId) -> Vec<RowId> {
        let (node, rows) = (&self.model.nodes[id], &self.model.rows);
        let decides = |&row: &RowId| {
            self.live[row]
                && (self.acting[row] || rows[row].next.is_some() || rows[row].call.is_some())
        };
        let lines = Vec::from_iter(node.lines.iter().filter(|it| self.live[it.0]));
        let has_default = lines.iter().any(|it| rows[it.0].is_unconditional());
        let usual = lines.first().filter(|_| has_default).and_then(|it| rows[it.0].next);
        let are_alike = lines.iter().all(|(head, rest)| {
            let (row, is_acting) = (&rows[*head], self.acting[*head]);
            !is_acting && row.call.is_none() && row.next == usual && !rest.iter().any(decides)
        });
        // A line that leads to another npc also depends on whether that one is alive.
        let is_own =
            !matches!(usual, Some(Point::Entry(next)) if self.model.nodes[next].npc != node.npc);
        let heads = lines.iter().map(|it| it.0).filter(|_| !(are_alike && is_own));
        let in_order = node.leading.iter().chain(lines.iter().flat_map(|it| &it.1)).copied();
        in_order.filter(decides).chain(heads).collect()
    }
}
