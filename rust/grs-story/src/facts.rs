//! The facts that the layer supplies.

use grs_core::layer::after;
use grs_core::{Engine, Name, Value};

use crate::definitions::StoryLayer;
use crate::names::{self, FATE, HAS, PARTY, QUEST, READ, STAGE, UNSTARTED};
use crate::state::{State, key};
use crate::{inventory, party};

pub(crate) fn fact(layer: &StoryLayer, engine: &Engine, fact: &Name) -> Option<Value> {
    let prefix = &fact.folded()[..=fact.folded().find('.')?];
    let (state, name) = (State::of(engine), || after(prefix, fact));
    let progress = || state.quests.get(&key(&name()?));
    Some(match prefix {
        FATE => Value::Text(how_died(layer, engine, &name()?).unwrap_or(&names::ALIVE).clone()),
        HAS => Value::Int(inventory::held(engine).count(&name()?).into()),
        READ => Value::Bool(state.read.contains(&key(&name()?))),
        QUEST => Value::text(progress().map_or(UNSTARTED, |it| it.status.as_str())),
        STAGE => Value::Text(progress()?.stage.0.clone()),
        PARTY => party::best(layer, engine, &name()?)?,
        _ => return None,
    })
}

fn how_died<'a>(layer: &'a StoryLayer, engine: &'a Engine, npc: &Name) -> Option<&'a Name> {
    let spaced = || layer.remains.get(&Name::new(&npc.as_str().replace('_', " ")));
    let from_the_start = || layer.remains.get(npc).or_else(spaced)?.dead.as_ref();
    State::of(engine).death_of(npc).map(|(_, death)| &death.how.0).or_else(from_the_start)
}
