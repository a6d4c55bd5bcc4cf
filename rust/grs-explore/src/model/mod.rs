//! What each row of the sheets can read and write, worked out without playing.
//!
//! The engine decides all that happens. The model only tells a search which steps cannot matter to
//! its goal, so it may overstate what a row does, and must never understate it.

mod builder;
mod effects;
mod events;
mod facts;
mod feelings;
mod game_values;
mod quests;
mod talks;
mod things;
mod variables;

use grs_core::database::Source;
use grs_core::logic::ValueSet;
use grs_core::{Name, Rank, Value};
use grs_studio::playthrough::Action;
use rustc_hash::FxHashMap;
pub use variables::{Variable, VariableId, Variables};

pub type RowId = usize;
pub type NodeId = usize;

#[derive(Default)]
pub struct Model {
    pub variables: Variables,
    pub rows: Vec<Row>,
    pub nodes: Vec<Node>,
    pub quests: Vec<Quest>,
    /// The rows that write each variable, and those that read it.
    pub writers: Vec<Vec<RowId>>,
    pub readers: Vec<Vec<RowId>>,
    /// The row of each rule of a dialog or a quest.
    pub row_of_rule: FxHashMap<Name, RowId>,
    /// The row by which each note opens.
    pub row_of_note: FxHashMap<Name, RowId>,
    /// Each node, by its npc and its name.
    pub node_of: FxHashMap<(Name, Name), NodeId>,
    /// The numbers that each rule compares `randomnum` with.
    pub thresholds: FxHashMap<Name, Vec<f64>>,
    /// The steps that every play starts with.
    pub opening: Vec<Action>,
    /// The steps that give a first value to each fact that a layer would supply in the game.
    pub assumptions: Vec<(VariableId, Action)>,
    /// Whether the social layer runs in the search, to keep the feelings that the sheets move.
    pub follows_feelings: bool,
}

/// A row of a sheet, or one thing that the player or the game can do.
pub struct Row {
    pub kind: Kind,
    pub rule: Option<Name>,
    pub source: Option<Source>,
    pub guards: Vec<Guard>,
    /// Whether the row matches whenever its guards hold.
    pub has_only_guards: bool,
    pub reads: Vec<VariableId>,
    pub writes: Vec<Write>,
    /// For a row of dialog, this is where the talk goes on. `None` stays at the node.
    pub next: Option<Point>,
    pub call: Option<NodeId>,
    /// The best rank that a line can have among its rivals.
    pub rank: Option<Rank>,
}

pub enum Kind {
    /// The player takes this step outside a talk.
    Player(Action),
    /// The game takes this step.
    Game(Action),
    /// The game sends a query to an actor, which only these rules compete for.
    Event {
        concept: Name,
        who: Name,
        rules: Vec<Name>,
    },
    /// The player starts a talk at this node.
    Opening(Action, NodeId),
    Line(NodeId),
    /// With no rule, this is the game closing a menu that has no way out.
    Option(NodeId),
    /// The row runs by itself as soon as it can, as a quest's does.
    Automatic,
    Wait,
}

/// A test on one variable that must hold for a row to run.
pub struct Guard {
    pub variable: VariableId,
    pub passing: ValueSet,
    /// The rows that could make the test hold, each with the index of that write.
    pub enablers: Vec<(RowId, usize)>,
}

#[derive(Clone)]
pub struct Write {
    pub variable: VariableId,
    pub change: Change,
    /// The write happens only while this variable, a quest's status, passes the test.
    pub condition: Option<(VariableId, QuestTest)>,
    /// Whether the write happens a limited number of times, however often its row runs.
    pub is_limited: bool,
    /// Whether the write happens every time that its row runs.
    pub is_certain: bool,
}

#[derive(Clone)]
pub enum Change {
    To(ValueSet),
    /// The variable goes up by this much, or down if it is negative. The amount is infinite if only
    /// its sign is known, and `None` if not even that is.
    By(Option<f64>),
}

/// A quest that does not repeat never passes either test again once it has failed it.
#[derive(Clone, Copy, PartialEq)]
pub enum QuestTest {
    Unstarted,
    NotEnded,
}

/// A place in a talk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    Entry(NodeId),
    Menu(NodeId),
    End,
}

pub struct Node {
    pub npc: Name,
    pub name: Name,
    pub leading: Vec<RowId>,
    /// The competing lines, each with the rows that follow it.
    pub lines: Vec<(RowId, Vec<RowId>)>,
    pub options: Vec<RowId>,
    /// The rows that start a talk which can come to this node.
    pub openings: Vec<RowId>,
    /// Whether a `call` can lead here, so that the node's end need not end the talk.
    pub is_called: bool,
    /// The numbers that the node's rows compare `randomnum` with.
    pub thresholds: Vec<f64>,
}

pub struct Quest {
    pub name: Name,
    pub status: VariableId,
    pub stage: VariableId,
    /// Whether any effect of the sheets starts the quest.
    pub has_start: bool,
}

impl Row {
    pub fn new(kind: Kind) -> Self {
        let (rule, source, guards, reads, writes, next, call, rank) = Default::default();
        Self { kind, rule, source, guards, has_only_guards: true, reads, writes, next, call, rank }
    }

    /// Whether the row matches at every visit.
    pub fn is_unconditional(&self) -> bool {
        self.has_only_guards && self.guards.is_empty()
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Kind::Line(node) | Kind::Option(node) = self.kind { Some(node) } else { None }
    }

    /// Returns the points that a row of dialog leads to: the node that it calls, and then its own way on.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let stays = if let Kind::Option(node) = self.kind { Some(Point::Menu(node)) } else { None };
        self.call.map(Point::Entry).into_iter().chain(self.next.or(stays))
    }
}

impl Guard {
    /// Returns `None` for a fraction, which the engine compares with a margin.
    pub fn holds(&self, value: Option<&Value>) -> Option<bool> {
        let is_fraction = value.and_then(Value::number).is_some_and(|it| it.fract() != 0.0);
        (!is_fraction).then(|| self.passing.contains(value))
    }
}

impl Node {
    /// Returns every row that is no option.
    pub fn speeches(&self) -> impl Iterator<Item = RowId> {
        let lines = self.lines.iter().flat_map(|(head, rest)| std::iter::once(head).chain(rest));
        self.leading.iter().chain(lines).copied()
    }

    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.speeches().chain(self.options.iter().copied())
    }
}

impl Model {
    /// Returns the points that a talk may come to straight from this one, by the rows that pass the
    /// filter.
    pub fn onward(&self, point: Point, is_open: impl Fn(RowId) -> bool) -> Vec<Point> {
        let points = |row: RowId| self.rows[row].points();
        match point {
            Point::End => Vec::new(),
            Point::Menu(node) => {
                let options = &self.nodes[node].options;
                let has_one =
                    options.iter().any(|&it| is_open(it) && self.rows[it].is_unconditional());
                let options = options.iter().copied().filter(|&it| is_open(it));
                options.flat_map(points).chain((!has_one).then_some(Point::End)).collect()
            }
            Point::Entry(id) => {
                let node = &self.nodes[id];
                let heads = || node.lines.iter().map(|it| it.0).filter(|&it| is_open(it));
                let may_stay = heads().any(|it| self.rows[it].next.is_none())
                    || !heads().any(|it| self.rows[it].is_unconditional());
                let rows = node.speeches().filter(|&it| is_open(it));
                rows.flat_map(points).chain(may_stay.then_some(Point::Menu(id))).collect()
            }
        }
    }

    /// Returns the starts, and every point that they lead to by the rows that pass the filter.
    pub fn reachable(
        &self,
        starts: impl IntoIterator<Item = Point>,
        is_open: impl Fn(RowId) -> bool,
    ) -> Vec<Point> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut points = Vec::from_iter(starts.into_iter().filter(|&it| seen.insert(it)));
        let mut next = 0;
        while let Some(&point) = points.get(next) {
            points.extend(self.onward(point, &is_open).into_iter().filter(|&it| seen.insert(it)));
            next += 1;
        }
        points
    }

    /// Returns the rows that can run at a point.
    pub fn rows_at(&self, point: Point) -> Vec<RowId> {
        match point {
            Point::Entry(node) => self.nodes[node].speeches().collect(),
            Point::Menu(node) => self.nodes[node].options.clone(),
            Point::End => Vec::new(),
        }
    }
}
