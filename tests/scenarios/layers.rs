//! Tests the layer interface, through a small layer that uses nothing else.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use grs_core::database::{Database, Effect, FactKind, Operand};
use grs_core::layer::{
    Call, FactFamily, FactRequest, Layer, LayerContext, LayerKind, Parameter, VerbKind,
    read_section, unread,
};
use grs_core::{ActorProfile, Engine, Name, Query, SaveError, Value};
use grs_tests::{Actor, TestHost, facts};
use serde_json::json;

/// The names of those whom an actor has befriended.
type Friends = BTreeMap<String, bool>;

static FRIENDSHIP: LayerKind = LayerKind {
    name: "friendship",
    node: "Friendship",
    requirement: "Friendship",
    counts_turns: false,
    verbs: &[VerbKind { name: "befriend", parameters: &[Parameter::Named("actor")] }],
    facts: &[FactFamily::of("likes.", FactKind::Bool)],
    has_sheets: |_| false,
    link: |_| Arc::new(Friendship::default()),
    read_actor_section: read_section::<Friends>,
    read_world_section: unread,
};

#[derive(Default)]
struct Friendship {
    facts_asked: AtomicUsize,
}

impl Layer for Friendship {
    fn fact(
        &self,
        FactRequest { engine, actor, .. }: FactRequest,
        fact: &Name,
    ) -> Option<Cow<'_, Value>> {
        self.facts_asked.fetch_add(1, Ordering::Relaxed);
        let other = fact.folded().strip_prefix("likes.")?;
        let friends = engine.section::<Friends>(actor, &FRIENDSHIP);
        Some(Cow::Owned(Value::Bool(friends.is_some_and(|it| it.contains_key(other)))))
    }

    fn perform(&self, context: &LayerContext, call: &Call, _: &Query) -> Option<Query> {
        context.with(|engine| {
            let friends = engine.section_mut::<Friends>(call.actor, &FRIENDSHIP)?;
            friends.insert(call.arguments[0].to_string().to_lowercase(), true);
            Some(Query::new(call.arguments[0].to_string().as_str(), Vec::new()))
        })
    }
}

/// Returns the test's database. The importer knows only GRS's own layers, so the effect is added
/// afterwards.
fn database() -> Arc<Database> {
    let mut database = grs_tests::database(
        "name,concept,criteria,response\nGift,gift|again,,\nGlad,bo,,glad
        Warm,hi,likes.bo=true,warm\nCool,hi,likes.bo=false,cool\nOther,other,likes.tom=true,x",
    );
    let gift = database.rules.iter_mut().find(|rule| rule.name.as_str() == "Gift").unwrap();
    let arguments = vec![Operand::Fact("giver".into())];
    let effect = Effect { verb: "befriend".into(), arguments, is_the_games: false };
    Arc::make_mut(gift).effects = vec![effect].into();
    Arc::new(database)
}

fn host() -> TestHost {
    let host = TestHost::with_layers(1, &[&grs_mind::MIND, &FRIENDSHIP]);
    host.engine(|engine| engine.load("game", database())).unwrap();
    host
}

fn member(host: &TestHost) -> Actor<'_> {
    let em = host.actor_with(ActorProfile::named("Em"));
    host.engine(|engine| engine.set_member(em.id, &FRIENDSHIP, true));
    em
}

#[test]
fn its_facts_have_a_default_and_exist_only_for_actors_that_have_joined() {
    let host = host();
    let layer = host.engine(|engine| engine.layer::<Friendship>(&FRIENDSHIP)).unwrap();
    assert_eq!(host.actor("Stranger").with_mind().reply("hi"), "");
    assert_eq!(layer.facts_asked.load(Ordering::Relaxed), 0);
    let em = member(&host).knowing(vec![("likes.bo".into(), Value::Bool(true))]);
    assert_eq!(em.reply("hi"), "cool");
    assert_eq!(em.reply_with("hi", vec![("likes.bo".into(), Value::Bool(true))]), "warm");
}

#[test]
fn its_verb_changes_its_section_and_sends_a_query_and_the_section_goes_with_the_memory() {
    let host = host();
    let em = member(&host);
    assert_eq!(em.reply_with("gift", facts! { giver: "Bo" }), "glad");
    em.remove();
    assert_eq!(member(&host).reply("hi"), "warm");

    let (saved, later) = (host.engine(|engine| engine.save_state()).unwrap(), self::host());
    assert_eq!(saved["actors"]["Em"]["layers"], json!({ "friendship": { "bo": true } }));
    later.engine(|engine| engine.load_state(saved)).unwrap();
    let em = member(&later);
    assert_eq!(em.reply("hi"), "warm");
    later.engine(Engine::reset);
    assert_eq!(em.reply("hi"), "cool");
}

#[test]
fn a_damaged_section_is_refused_and_one_of_an_unknown_layer_is_carried_along() {
    let host = host();
    let em = member(&host);
    em.reply_with("gift", facts! { giver: "Bo" });
    let saved = host.engine(|engine| engine.save_state()).unwrap();
    let mut damaged = saved.clone();
    damaged["actors"]["Em"]["layers"]["friendship"]["bo"] = json!("maybe");
    let error = host.engine(|engine| engine.load_state(damaged)).unwrap_err();
    assert!(
        matches!(error, SaveError::Damaged { place, .. } if place == "actors.Em.layers.friendship")
    );
    assert_eq!(em.reply("hi"), "warm");

    let without = TestHost::new("name,concept\nA,hi");
    without.engine(|engine| engine.load_state(saved.clone())).unwrap();
    without.actor_with(ActorProfile::named("Em")).send("hi");
    let again = without.engine(|engine| engine.save_state()).unwrap();
    assert_eq!(again["actors"]["Em"]["layers"], saved["actors"]["Em"]["layers"]);
}

#[test]
fn verbs_that_send_each_others_queries_come_to_an_end() {
    let host = host();
    member(&host).knowing(facts! { giver: "again" }).send("gift");
    assert!(host.dropped_loop().contains("`effects` cell"));
}
