//! Makes up the objects that offer behaviours, since only the game's scenes have the real ones.

use std::collections::BTreeSet;

use grs_core::database::Database;
use grs_core::database::performer::{Behaviour, Step, StepKind};
use grs_core::layer::after;
use grs_core::logic::Logic;
use grs_core::{ActorId, Name, Time};
use grs_performer::names::{OBJECT, OF_OBJECT, SHOCK_VERB};
use grs_performer::{Offering, Settings};
use grs_studio::headless_host::HeadlessHost;

use super::record::Record;

/// Returns the behaviours that only an object can be offering, since no step or shock leads to them.
pub fn offered(database: &Database) -> Vec<&Behaviour> {
    let steps = database.behaviours.iter().flat_map(|it| &it.steps);
    let called = BTreeSet::from_iter(steps.flat_map(Step::behaviours));
    let shocks = database.effects().filter(|it| !it.is_the_games && it.verb.folded() == SHOCK_VERB);
    let by_shock = BTreeSet::<Name>::from_iter(
        shocks.filter_map(|it| Some(it.arguments.first()?.to_string().trim_matches('"').into())),
    );
    database
        .behaviours
        .iter()
        .filter(|it| !called.contains(&it.name) && !by_shock.contains(&it.name))
        .collect()
}

/// Whether the behaviour, or one that it calls, has an `invite`.
fn invites(database: &Database, behaviour: &Name) -> bool {
    let (mut open, mut seen) = (vec![behaviour.clone()], BTreeSet::new());
    while let Some(name) = open.pop() {
        let behaviours = database.behaviours.iter().filter(|it| it.name == name);
        for step in behaviours.flat_map(|it| &it.steps) {
            if step.kind == StepKind::Invite {
                return true;
            }
            open.extend(step.callee().filter(|callee| seen.insert(callee.clone())));
        }
    }
    false
}

/// Makes the actors performers. Each behaviour gets an object of its own, and each object that a rule
/// names offers them all. A behaviour that needs a partner is offered by the actors themselves.
pub fn set_up(host: &HeadlessHost<Record>, database: &Database, actors: &[ActorId]) {
    let (logic, offered) = (Logic::new(database), offered(database));
    let demands = || logic.satisfiable().flat_map(|(.., demands)| demands.iter());
    let facts = Vec::from_iter(
        demands()
            .filter_map(|(fact, values)| Some((after(OF_OBJECT, fact)?, values.samples().pop()?))),
    );
    let named =
        BTreeSet::from_iter(logic.satisfiable().flat_map(|(.., it)| it.texts(&OBJECT)).flatten());
    let all = Vec::from_iter(offered.iter().map(|it| it.name.clone()));
    let (for_two, alone): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|it| invites(database, it));
    let own = alone.iter().map(|it| (Name::new(&format!("a place to {it}")), vec![it.clone()]));
    let partners = host.runtime.with(|engine| {
        let names =
            actors.iter().filter(|_| !for_two.is_empty()).filter_map(|&it| engine.actor_name(it));
        Vec::from_iter(names.map(|name| (name.clone(), for_two.clone())))
    });
    for (name, offers) in
        own.chain(partners).chain(named.into_iter().map(|name| (name, all.clone())))
    {
        let character = host.runtime.find_actor(host, &name);
        let object = character.unwrap_or_else(|| host.add_object(&name));
        host.runtime.update(host, |engine| {
            for ((fact, value), store) in facts
                .iter()
                .filter_map(|it| Some((it, engine.actor_store(object)?)))
                .collect::<Vec<_>>()
            {
                engine.write_fact(store, fact.clone(), Some(value.clone()), Time::ZERO);
            }
            grs_performer::offer(
                engine,
                object,
                Offering { offers, slots: 1, is_character: character.is_some() },
            );
        });
    }
    for &actor in actors {
        host.runtime.update(host, |engine| grs_performer::join(engine, actor, Settings::default()));
    }
}
