//! Rules out endless rewards by bookkeeping, so that an honest shop needs no search.
//!
//! Each row is a trade of goods and of places in a talk. Farkas's elimination combines the trades
//! until none costs anything. A row that is in no such combination with a gain is safe.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Change, Kind, Model, Point, RowId, Variable, VariableId};

/// With more combinations than this, every row that is left must be searched.
const MOST_TRADES: usize = 4000;
/// This stands for a gain of unknown size.
const LARGE: f64 = 1e9;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Good {
    Variable(VariableId),
    Entry(usize),
    Menu(usize),
    /// The turn of a line, which entering its node gives.
    Turn(RowId),
}

#[derive(Clone, Default, PartialEq)]
struct Trade {
    changes: BTreeMap<Good, f64>,
    /// The rewarding rows that the trade is made of.
    rows: BTreeSet<RowId>,
}

impl Trade {
    fn add(&mut self, good: Good, amount: f64) {
        *self.changes.entry(good).or_default() += amount;
        self.changes.retain(|_, amount| amount.abs() > 1e-9);
    }

    fn costs(&self) -> impl Iterator<Item = Good> {
        self.changes.iter().filter(|it| *it.1 < 0.0).map(|it| *it.0)
    }

    fn amount(&self, good: Good) -> f64 {
        self.changes.get(&good).copied().unwrap_or_default()
    }

    /// Returns the trade in which this one gives just as much of the good as the other takes.
    fn paying_for(&self, other: &Self, good: Good) -> Self {
        let (mut sum, times) = (other.clone(), -other.amount(good) / self.amount(good));
        self.changes.iter().for_each(|(&good, amount)| sum.add(good, amount * times));
        sum.changes.remove(&good);
        sum.rows.extend(&self.rows);
        sum
    }
}

/// Whether the player can run the row again and again, with no help from the game or from time.
pub fn is_repeatable(model: &Model, row: RowId) -> bool {
    let row = &model.rows[row];
    let is_spent =
        |variable: VariableId| matches!(model.variables.all[variable].0, Variable::Spent { .. });
    !matches!(row.kind, Kind::Game(_) | Kind::Event { .. } | Kind::Wait)
        && !row.guards.iter().any(|it| is_spent(it.variable))
}

fn trade_of(model: &Model, id: RowId) -> Trade {
    let (row, mut trade) = (&model.rows[id], Trade::default());
    for write in &row.writes {
        let (Change::By(step), description) = (&write.change, &model.variables[write.variable])
        else {
            continue;
        };
        let step = step.unwrap_or(LARGE).min(LARGE);
        let is_gain = step > 0.0 && !write.is_limited;
        if (description.is_cost || description.is_reward)
            && (is_gain || (step < 0.0 && write.is_certain))
        {
            trade.add(Good::Variable(write.variable), if step.is_finite() { step } else { 0.0 });
            trade.rows.extend((is_gain && description.is_reward).then_some(id));
        }
    }
    let opening =
        if let Kind::Opening(_, node) = row.kind { Some(Point::Entry(node)) } else { None };
    match row.kind {
        Kind::Line(_) => trade.add(Good::Turn(id), -1.0),
        Kind::Option(node) => trade.add(Good::Menu(node), -1.0),
        _ => {}
    }
    for point in row.points().chain(opening) {
        match point {
            Point::Entry(node) => trade.add(Good::Entry(node), 1.0),
            Point::Menu(node) => trade.add(Good::Menu(node), 1.0),
            Point::End => {}
        }
    }
    trade
}

fn trades(model: &Model, is_usable: impl Fn(RowId) -> bool) -> Vec<Trade> {
    let rows = (0..model.rows.len()).filter(|&it| is_repeatable(model, it) && is_usable(it));
    let mut trades = Vec::from_iter(rows.map(|row| trade_of(model, row)));
    for (id, node) in model.nodes.iter().enumerate() {
        let given = node.speeches().map(Good::Turn).chain([Good::Menu(id)]).map(|it| (it, 1.0));
        trades.push(Trade {
            changes: given.chain([(Good::Entry(id), -1.0)]).collect(),
            rows: BTreeSet::new(),
        });
    }
    // The places that a talk comes to for nothing are no cost, which settles most of a story at once.
    let (mut free, mut count) = (BTreeSet::<Good>::new(), usize::MAX);
    while std::mem::replace(&mut count, free.len()) != free.len() {
        for trade in &mut trades {
            trade.changes.retain(|good, _| !free.contains(good));
            if trade.costs().next().is_none() {
                free.extend(trade.changes.keys().filter(|it| !matches!(it, Good::Variable(_))));
            }
        }
    }
    trades.retain(|trade| trade.changes.values().any(|&amount| amount > 0.0));
    trades
}

/// Returns the rewarding rows of the smallest combinations that gain something and cost nothing,
/// among those that have a wanted row.
pub fn suspects(
    model: &Model,
    is_usable: impl Fn(RowId) -> bool,
    is_wanted: impl Fn(RowId) -> bool,
) -> BTreeSet<RowId> {
    let mut trades = trades(model, is_usable);
    let all = BTreeSet::from_iter(
        trades.iter().flat_map(|it| &it.rows).copied().filter(|&it| is_wanted(it)),
    );
    let gains = |trade: &&Trade| {
        let is_reward =
            |good: &Good| matches!(*good, Good::Variable(it) if model.variables[it].is_reward);
        trade.costs().next().is_none() && trade.changes.keys().any(is_reward)
    };
    loop {
        let found = trades.iter().filter(gains).flat_map(|it| &it.rows).copied();
        let found = BTreeSet::from_iter(found.filter(|it| all.contains(it)));
        let mut counts: BTreeMap<Good, [usize; 2]> = BTreeMap::new();
        for (good, amount) in trades.iter().flat_map(|it| &it.changes) {
            counts.entry(*good).or_default()[usize::from(*amount < 0.0)] += 1;
        }
        let costs = counts.into_iter().filter(|(_, [_, takers])| *takers > 0);
        let next =
            costs.min_by_key(|(_, [givers, takers])| givers * takers).filter(|_| found.is_empty());
        let Some((good, [givers, takers])) = next else { return found };
        if trades.len() + givers * takers > MOST_TRADES + model.rows.len() {
            return all;
        }
        let takers = Vec::from_iter(trades.extract_if(.., |it| it.amount(good) < 0.0));
        let givers = Vec::from_iter(trades.iter().filter(|it| it.amount(good) > 0.0).cloned());
        for sum in
            takers.iter().flat_map(|taker| givers.iter().map(|it| it.paying_for(taker, good)))
        {
            if sum.changes.values().any(|&it| it > 0.0) && !trades.contains(&sum) {
                trades.push(sum);
            }
        }
    }
}
