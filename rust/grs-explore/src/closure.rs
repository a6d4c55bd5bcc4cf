//! Finds every row that could run from a moment on, if nothing that is written were ever undone.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::cone::Cone;
use crate::model::{Guard, Kind, NodeId, Point, RowId, VariableId};
use crate::world::State;

pub struct Closure<'a> {
    state: State<'a>,
    /// Only this cone's rows can run, and only its variables are known.
    cone: &'a Cone,
    /// The one step that is taken, or `None` if any number of steps are.
    step: Option<RowId>,
    pub rows: FixedBitSet,
    pub written: FixedBitSet,
    pub points: FxHashSet<Point>,
    to_check: Vec<RowId>,
}

impl<'a> Closure<'a> {
    pub fn of_all_play(state: State<'a>, cone: &'a Cone) -> Self {
        Self::new(state, cone, None, cone.rows.ones().collect())
    }

    /// Finds the rows that could run as part of one step, or of the talk that it opens.
    pub fn of_step(state: State<'a>, cone: &'a Cone, step: RowId) -> Self {
        Self::new(state, cone, Some(step), vec![step])
    }

    fn new(state: State<'a>, cone: &'a Cone, step: Option<RowId>, to_check: Vec<RowId>) -> Self {
        let rows = FixedBitSet::with_capacity(state.model.rows.len());
        let written = FixedBitSet::with_capacity(state.model.variables.all.len());
        let mut closure =
            Self { state, cone, step, rows, written, points: FxHashSet::default(), to_check };
        while let Some(row) = closure.to_check.pop() {
            closure.check(row);
        }
        closure
    }

    /// Returns the guards that fail now, and that none of the closure's rows could make hold.
    pub fn obstacles(&self, row: RowId) -> impl Iterator<Item = &'a Guard> {
        let rows = &self.state.model.rows;
        let enables = |&(row, write): &(RowId, usize)| {
            self.rows[row] && self.state.allows(&rows[row].writes[write])
        };
        rows[row].guards.iter().filter(move |guard| {
            self.cone.variables[guard.variable]
                && self.state.fails(guard)
                && !guard.enablers.iter().any(enables)
        })
    }

    /// Whether a line matches now, and none of the closure's rows could change that.
    pub fn is_sure(&self, line: RowId) -> bool {
        let holds = |guard: &Guard| {
            let variable = guard.variable;
            self.cone.variables[variable]
                && !self.written[variable]
                && guard.holds(self.state.get(variable)) == Some(true)
        };
        let row = &self.state.model.rows[line];
        self.cone.rows[line] && row.has_only_guards && row.guards.iter().all(holds)
    }

    fn check(&mut self, id: RowId) {
        let row = &self.state.model.rows[id];
        let may_run = match row.kind {
            Kind::Line(node) => return self.check_lines(node),
            Kind::Option(node) => self.points.contains(&Point::Menu(node)),
            Kind::Automatic => true,
            _ => self.step.is_none_or(|step| step == id),
        };
        if may_run {
            self.run_unless_blocked(id);
        }
    }

    fn check_lines(&mut self, id: NodeId) {
        if !self.points.contains(&Point::Entry(id)) {
            return;
        }
        let model = self.state.model;
        let node = &model.nodes[id];
        node.leading.iter().for_each(|&row| _ = self.run_unless_blocked(row));
        let sure = node.lines.iter().filter(|it| self.is_sure(it.0));
        let best_sure = sure.map(|it| model.rows[it.0].rank).max();
        let mut may_stay = best_sure.is_none();
        for (head, rest) in node.lines.iter().filter(|it| Some(model.rows[it.0].rank) >= best_sure)
        {
            if self.run_unless_blocked(*head) {
                may_stay |= model.rows[*head].next.is_none();
                rest.iter().for_each(|&row| _ = self.run_unless_blocked(row));
            }
        }
        if may_stay {
            self.reach(Point::Menu(id));
        }
    }

    /// Returns whether the row can run.
    fn run_unless_blocked(&mut self, id: RowId) -> bool {
        if self.rows[id] || !self.cone.rows[id] || self.obstacles(id).next().is_some() {
            return self.rows[id];
        }
        self.rows.insert(id);
        let row = &self.state.model.rows[id];
        for write in row.writes.iter().filter(|it| self.state.allows(it)).collect::<Vec<_>>() {
            self.note_write(write.variable);
        }
        let opening =
            if let Kind::Opening(_, node) = row.kind { Some(Point::Entry(node)) } else { None };
        row.points().chain(opening).for_each(|point| self.reach(point));
        true
    }

    fn note_write(&mut self, variable: VariableId) {
        if self.cone.variables[variable] {
            let is_first = !self.written.put(variable);
            let readers = self.state.model.readers[variable].iter().copied();
            // A line that has run may now stop matching, and so let a rival through.
            self.to_check
                .extend(readers.filter(|&it| self.cone.rows[it] && (is_first || !self.rows[it])));
        }
    }

    fn reach(&mut self, point: Point) {
        if self.points.insert(point) {
            match point {
                Point::Entry(node) if self.state.model.nodes[node].speeches().next().is_none() => {
                    self.reach(Point::Menu(node));
                }
                Point::Entry(node) => {
                    self.to_check.extend(self.state.model.nodes[node].speeches().take(1))
                }
                _ => self.to_check.extend(self.state.model.rows_at(point)),
            }
        }
    }
}
