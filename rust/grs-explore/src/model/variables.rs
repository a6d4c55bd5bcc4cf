//! The parts of a game's state that rows can tell apart, and how each is read from the engine.

use std::cell::OnceCell;

use grs_core::database::story::Goods;
use grs_core::{ActorId, Block, Engine, Name, Value};
use grs_story::Overview;
use rustc_hash::FxHashMap;

pub type VariableId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Item(Name),
    Read(Name),
    Contents {
        container: Name,
        item: Name,
    },
    Opened(Name),
    Status(Name),
    Stage(Name),
    /// The stages that a quest has left, to which an effect cannot send it back.
    Passed(Name),
    Fate(Name),
    Body(Name),
    /// A fact of an actor, or with no owner of the world.
    Fact {
        owner: Option<Name>,
        fact: Name,
    },
    /// How many seconds are left of that fact's lifetime.
    Lifetime {
        owner: Option<Name>,
        fact: Name,
    },
    /// Whether a rule is spent or cooling down. It is missing while the rule is neither.
    Spent {
        actor: Option<Name>,
        rule: Name,
    },
    /// The feelings that the sheets move in one judge, or with no name in every judge that has members.
    Feelings(Option<Name>),
    /// Which lines of a rule's groups can be drawn next.
    Rounds {
        actor: Option<Name>,
        rule: Name,
    },
}

#[derive(Default)]
pub struct Description {
    /// The value while the engine has nothing recorded.
    pub blank: Option<Value>,
    pub counter: Counter,
    /// The variables that decide whether a write to this one happens, as a quest's status does.
    pub depends_on: Vec<VariableId>,
    /// If waiting changes the variable, this is the most seconds that it can take.
    pub longest_wait: Option<f64>,
    /// Whether the game supplies the fact, with more values than can be tried.
    pub is_sampled: bool,
    /// Whether less of this is a cost to the player, and whether more of it is a reward.
    pub is_cost: bool,
    pub is_reward: bool,
    /// For feelings, these are the judges with their subjects.
    pub feelings: Vec<(Name, Name)>,
}

/// How rows count a variable up and down, which says when two large values behave alike.
#[derive(Clone, Default)]
pub struct Counter {
    pub rises: bool,
    pub falls: bool,
    /// Whether the exact value matters however large it is, as in a sum.
    pub is_opaque: bool,
    /// No test tells two values apart that are both below `least`, or both above `most`.
    pub least: f64,
    pub most: f64,
    /// The sum of the sizes of all known steps.
    pub steps: f64,
}

impl Counter {
    pub fn note_test(&mut self, number: f64) {
        (self.least, self.most) = (self.least.min(number), self.most.max(number));
    }

    /// Returns the value that stands for an endless supply.
    pub fn plenty(&self) -> f64 {
        (1000.0 * (self.steps + self.most - self.least + 1.0)).ceil()
    }

    pub fn is_plenty(&self, number: f64) -> bool {
        self.can_be_pumped() && number.abs() > self.plenty() / 2.0
    }

    /// Whether a loop may raise or lower the variable without end, and other rows undo that.
    pub fn can_be_pumped(&self) -> bool {
        let fits = self.plenty() < f64::from(grs_story::MOST_OF_AN_ITEM) / 2.0;
        self.rises && self.falls && !self.is_opaque && fits
    }

    /// Returns one value for all that behave like this one from now on.
    pub fn representative(&self, number: f64) -> f64 {
        match (self.rises, self.falls) {
            _ if self.is_opaque => number,
            (true, false) if number > self.most => f64::INFINITY,
            (false, true) if number < self.least => f64::NEG_INFINITY,
            _ if self.is_plenty(number) => number * f64::INFINITY,
            _ => number,
        }
    }
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<(Variable, Description)>,
    ids: FxHashMap<Variable, VariableId>,
    /// The variables of each container's contents.
    contents: FxHashMap<Name, Vec<VariableId>>,
    /// The place of each variable's rule in the catalog, since finding it is most of reading it.
    rule_places: OnceCell<Vec<Option<usize>>>,
}

impl std::ops::Index<VariableId> for Variables {
    type Output = Description;

    fn index(&self, id: VariableId) -> &Description {
        &self.all[id].1
    }
}

impl std::ops::IndexMut<VariableId> for Variables {
    fn index_mut(&mut self, id: VariableId) -> &mut Description {
        &mut self.all[id].1
    }
}

fn count(goods: &Goods, item: &Name) -> Value {
    Value::Int(goods.iter().find(|it| it.0 == *item).map_or(0, |it| it.1.into()))
}

impl Variables {
    pub fn find(&self, variable: &Variable) -> Option<VariableId> {
        self.ids.get(variable).copied()
    }

    pub(super) fn add(&mut self, variable: Variable, blank: Option<Value>) -> VariableId {
        *self.ids.entry(variable.clone()).or_insert_with(|| {
            if let Variable::Contents { container, .. } = &variable {
                self.contents.entry(container.clone()).or_default().push(self.all.len());
            }
            let is_goods = matches!(variable, Variable::Item(_) | Variable::Contents { .. });
            let description = Description {
                blank,
                is_cost: is_goods,
                is_reward: is_goods,
                ..Description::default()
            };
            self.all.push((variable, description));
            self.all.len() - 1
        })
    }

    pub fn of_container(&self, container: &Name) -> &[VariableId] {
        self.contents.get(container).map_or(&[], Vec::as_slice)
    }

    /// Returns each variable that is not blank with its value, in order.
    pub fn read(&self, engine: &mut Engine) -> Vec<(VariableId, Option<Value>)> {
        let mut values = self.read_story(Overview(engine));
        for (id, (_, it)) in self.all.iter().enumerate().filter(|it| !it.1.1.feelings.is_empty()) {
            values.push((id, super::feelings::read(engine, &it.feelings)));
        }
        let actor = |name: &Option<Name>| {
            name.as_ref().and_then(|it| engine.holder_of(it)).unwrap_or(ActorId::NOBODY)
        };
        let store = |owner| engine.actor_store(actor(owner)).unwrap_or(engine.world_store());
        let place = |(variable, _): &(Variable, Description)| match variable {
            Variable::Spent { rule, .. } => engine.catalog().place_of(rule),
            _ => None,
        };
        let places = self.rule_places.get_or_init(|| self.all.iter().map(place).collect());
        for (id, (variable, _)) in self.all.iter().enumerate() {
            let value = match variable {
                Variable::Fact { owner, fact } => engine
                    .stored_fact(store(owner), fact)
                    .and_then(|_| engine.stored_or_default(store(owner), fact)),
                Variable::Lifetime { owner, fact } => {
                    match engine.lifetime_left(store(owner), fact) {
                        Some(grs_core::Span::Seconds(left)) => Some(Value::Float(left.seconds())),
                        _ => None,
                    }
                }
                Variable::Spent { actor: who, .. } => {
                    places[id].and_then(|it| engine.block_at(actor(who), it)).map(|it| match it {
                        Block::CoolingDown(left) => Value::Float(left.seconds()),
                        _ => Value::text("spent"),
                    })
                }
                Variable::Rounds { actor: who, rule } => {
                    engine.describe_rounds(actor(who), rule).map(|it| Value::text(&it))
                }
                _ => None,
            };
            values.extend(value.map(|value| (id, Some(value))));
        }
        values.retain(|(id, value)| *value != self[*id].blank);
        values.sort_unstable_by_key(|it| it.0);
        values
    }

    fn read_story(&self, story: Overview) -> Vec<(VariableId, Option<Value>)> {
        let mut values = Vec::new();
        let mut set =
            |variable, value| values.extend(self.find(&variable).map(|id| (id, Some(value))));
        for (item, count) in story.items() {
            set(Variable::Item(item), Value::Int(count.into()));
        }
        story.notes_read().for_each(|note| set(Variable::Read(note.clone()), Value::Bool(true)));
        for (container, goods, is_opened) in story.containers() {
            set(Variable::Opened(container.clone()), Value::Bool(is_opened));
            for variable in self.of_container(container).iter().map(|&id| &self.all[id].0) {
                if let Variable::Contents { item, .. } = variable {
                    set(variable.clone(), count(&goods, item));
                }
            }
        }
        for progress in story.quests() {
            let quest = || progress.quest.clone();
            set(Variable::Status(quest()), Value::text(progress.status.as_str()));
            set(Variable::Stage(quest()), Value::Text(progress.stage.clone()));
            if self.find(&Variable::Passed(quest())).is_some() {
                let mut passed = Vec::from_iter(progress.earlier.iter().map(|it| it.0.folded()));
                passed.sort_unstable();
                set(Variable::Passed(quest()), Value::text(&passed.join(" ")));
            }
        }
        for (npc, how, has_body) in story.deaths() {
            set(Variable::Fate(npc.clone()), Value::Text(how.clone()));
            set(Variable::Body(npc.clone()), Value::Bool(has_body));
        }
        values
    }
}
