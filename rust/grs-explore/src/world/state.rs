//! A moment of play, as the values of the model's variables.

use std::rc::Rc;

use grs_core::{Name, Value};
use grs_story::{Overview, TalkPosition};
use grs_studio::playthrough::Playthrough;
use rustc_hash::FxHashMap;

use super::Log;
use crate::model::{Guard, Model, NodeId, QuestTest, RowId, VariableId, Write};

/// Numbers each value that has been seen, so that a moment is small and quick to compare.
#[derive(Default)]
pub struct Values {
    all: Vec<Option<Value>>,
    ids: FxHashMap<(Option<u64>, Option<Name>), u32>,
}

impl Values {
    pub fn id(&mut self, value: Option<&Value>) -> u32 {
        let text = if let Some(Value::Text(text)) = value { Some(text.clone()) } else { None };
        // Adding 0 makes -0 the same as 0.
        let number = value.and_then(Value::number).map(|it| (it + 0.0).to_bits());
        *self.ids.entry((number, text)).or_insert_with(|| {
            self.all.push(value.cloned());
            self.all.len() as u32 - 1
        })
    }

    pub fn get(&self, id: u32) -> Option<&Value> {
        self.all[id as usize].as_ref()
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Moment {
    /// The variables that are not blank, in order, each with the number of its value.
    pub values: Box<[(u32, u32)]>,
    pub talk: Option<Rc<Talk>>,
    /// The npc and the node of each talk that will open where it was cut short.
    pub bookmarks: Vec<(Name, Name)>,
}

/// A talk that waits for the player's choice.
#[derive(PartialEq, Eq, Hash)]
pub struct Talk {
    pub position: TalkPosition,
    pub node: Option<NodeId>,
    /// The options that are on offer and not locked.
    pub options: Vec<RowId>,
}

impl Moment {
    pub fn of(model: &Model, table: &mut Values, play: &Playthrough<Log>) -> Self {
        let (values, bookmarks) = play.with(|engine| {
            let bookmarks =
                Overview(engine).bookmarks().map(|(npc, node)| (npc.clone(), node.clone()));
            let bookmarks = bookmarks.collect();
            (model.variables.read(engine), bookmarks)
        });
        let talk = play.position().map(|position| {
            let open = play.options().into_iter().filter(|it| it.locked.is_none());
            Rc::new(Talk {
                node: model.node_of.get(&(position.npc.clone(), position.node.clone())).copied(),
                options: open.filter_map(|it| model.row_of_rule.get(&it.rule).copied()).collect(),
                position,
            })
        });
        let values =
            values.iter().map(|(variable, value)| (*variable as u32, table.id(value.as_ref())));
        Self { values: values.collect(), talk, bookmarks }
    }

    /// Estimates the memory that the moment takes, with its entries in the tables.
    pub fn bytes(&self) -> usize {
        let talk =
            self.talk.as_ref().map_or(0, |it| 2 * size_of::<Talk>() + size_of_val(&it.options[..]));
        3 * size_of::<Self>() + size_of_val(&*self.values) + talk
    }
}

#[derive(Clone, Copy)]
pub struct State<'a> {
    pub model: &'a Model,
    pub values: &'a Values,
    pub moment: &'a Moment,
}

impl<'a> State<'a> {
    pub fn get(self, variable: VariableId) -> Option<&'a Value> {
        match self.moment.values.binary_search_by_key(&variable, |it| it.0 as usize) {
            Ok(place) => self.values.get(self.moment.values[place].1),
            Err(_) => self.model.variables[variable].blank.as_ref(),
        }
    }

    /// Returns a counter's value. One that is missing counts from 0.
    pub fn count(self, variable: VariableId) -> Option<f64> {
        self.get(variable).map_or(Some(0.0), Value::number)
    }

    pub fn is(self, variable: VariableId, text: &str) -> bool {
        matches!(self.get(variable), Some(Value::Text(it)) if it.folded() == text)
    }

    pub fn fails(self, guard: &Guard) -> bool {
        guard.holds(self.get(guard.variable)) == Some(false)
    }

    /// Whether the write can still happen, now or later.
    pub fn allows(self, write: &Write) -> bool {
        write.condition.is_none_or(|(status, test)| {
            self.is(status, grs_story::names::UNSTARTED)
                || (test == QuestTest::NotEnded
                    && self.is(status, grs_story::Status::Open.as_str()))
        })
    }
}
