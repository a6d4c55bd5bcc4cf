//! Tests that a game's queries are recorded, sent as bytes and read in the editor.

use grs_core::{StoreId, Value};
use grs_studio::debugger::{
    FactOwner, HeardFilter, LiveFact, LiveStore, Log, QUERIES_KEPT, QUERIES_PER_FRAME, Request,
    TimelineFilter,
};
use grs_studio::playground::Playground;
use grs_tests::{TestHost, facts};
use proptest::prelude::*;

use crate::{ALL, YARD, keys, lines, project, texts};

const FATES: &str = "name,who,concept,criteria,odds,response,then
    Chat,,chat,,,A long story.,
    Shout,,shout,,,Look out!,
    Rare,,rare,,0,Never.,
    Hurt,,hit,hp<5,,Ow.,
    Quiet,,think,,,,
    Call,,call,,,Anyone?,Nobody reply
    == concepts\nname,priority,cooldown\nchat,1,\nshout,9,30";

fn watched(sheets: &str) -> TestHost {
    let host = TestHost::new(sheets);
    host.recorder.borrow_mut().set_watched(true);
    host
}

fn reports(host: &TestHost) -> Vec<u8> {
    host.runtime.with(|engine| host.recorder.borrow_mut().take_reports(engine))
}

fn log_of(host: &TestHost) -> Log {
    let mut log = Log::default();
    log.receive(&reports(host)).unwrap();
    log
}

fn outcomes(log: &Log) -> Vec<String> {
    let rows = log.timeline(&TimelineFilter::default(), ALL).rows;
    rows.iter().map(|row| format!("{}: {}", row.cells[3].text, row.cells[4].text)).collect()
}

fn story(log: &Log, id: usize) -> Vec<String> {
    texts(&log.detail(id, 0, "", ALL).unwrap().headline)
}

#[test]
fn each_way_that_a_query_can_end_is_told_with_its_cause() {
    let host = watched(FATES);
    let em = host.actor("Em");
    for concept in ["hit", "rare", "think", "chat", "chat", "shout"] {
        em.send(concept);
    }
    host.advance(10.0);
    em.send("shout");
    em.send("call");
    host.advance(10.0);
    em.set_paused(true);
    em.send("chat");
    let log = log_of(&host);
    assert_eq!(
        outcomes(&log),
        [
            "No match: No rule could fire for Em.",
            "Lost its odds: Rare won, but the line that it drew lost its odds.",
            "Fired silently: Quiet fired, and has no response.",
            "Interrupted: A long story.",
            "Busy: Em was busy with Chat, at priority 1, and this concept has 1.",
            "Spoke: Look out!",
            "Cooling down: The concept had 20 s of cooldown left.",
            "Spoke: Anyone?",
            "Unheard: Nobody was not in the scene.",
            "Paused: Em was paused, since its node could not process.",
        ]
    );
    assert_eq!(story(&log, 0)[2], "The nearest is Hurt: needs hp<5 (hp is missing).");
    assert_eq!(story(&log, 3)[2], "Cut short at 0:00.0 by Em, with Shout.");
    assert_eq!(story(&log, 4)[2], "Otherwise Chat would have won.");

    let hidden = Log::outcomes().iter().filter(|&&it| it != "Spoke").map(|&it| it.into()).collect();
    let spoke = TimelineFilter { hidden, ..TimelineFilter::default() };
    assert_eq!(keys(&log.timeline(&spoke, ALL)), ["5", "7"]);
    let typed = TimelineFilter { text: "STORY".into(), ..TimelineFilter::default() };
    assert_eq!(keys(&log.timeline(&typed, ALL)), ["3"]);
}

#[test]
fn each_term_has_the_value_that_it_saw_then_and_where_that_came_from() {
    let host = watched(
        "name,concept,criteria,applyactor,response
        A,hi,a=1 b=2 c=3 d=4 e=5 health<9,b:0,Hi\nB,hi,a=1,b:0,Hello
        == facts\nname,default\ne,5",
    );
    let em = host.actor("Em").knowing(facts! { b: 2 });
    host.set(StoreId(99), facts! { c: 3 });
    host.extra_stores.borrow_mut().push(StoreId(99));
    host.set(StoreId::DEFAULT_WORLD, facts! { a: 7, d: 0 });
    em.send_with("hi", facts! { a: 1, helth: 3 });
    host.set(StoreId::DEFAULT_WORLD, facts! { d: 4 });

    let rules = log_of(&host).detail(0, 0, "", ALL).unwrap().rules.rows;
    assert_eq!(
        lines(&rules),
        ["B | won, score 2 | says “Hello”", "A | needs d=4 health<9 | says “Hi”"]
    );
    assert_eq!(
        lines(&rules[1].children),
        [
            "d | d=4 | 0 | the world",
            "health | health<9 | missing | the query has helth",
            "concept | concept=\"hi\" | \"hi\" | GRS",
            "a | a=1 | 1 | the query",
            "b | b=2 | 2 | the actor",
            "c | c=3 | 3 | the actor's extra facts",
            "e | e=5 | 5 | the facts sheet",
        ]
    );
}

#[test]
fn a_follow_up_to_anyone_tells_who_won_who_lost_and_who_was_not_asked() {
    let host = watched(
        "name,who,concept,response,delay,then
        Ask,,ask,Well?,1,any reply\nAnyone,,reply,Hm.,,\nBo,Bo,reply,Yes.,,\nLong,,long,La,99,",
    );
    let [em, _, _, _, singer] =
        [("Em", 0.0), ("Tom", 1.0), ("Bo", 2.0), ("Far", 99.0), ("Di", 3.0)]
            .map(|(name, x)| host.actor(name).at(x));
    singer.send("long");
    em.send("ask");
    host.advance(2.0);
    let log = log_of(&host);
    assert_eq!(log.detail(2, 0, "", ALL).unwrap().speakers, ["Bo", "Tom"]);
    let toms = texts(&log.detail(2, 1, "", ALL).unwrap().headline);
    assert_eq!(
        toms[..3],
        ["Spoke   Bo, “reply”, from Em", "Yes.", "Tom could have answered, and lost to Bo."]
    );
    assert!(toms.contains(&"Far was too far away.".into()), "{toms:?}");
    assert!(toms.iter().any(|it| it.starts_with("Di was busy with Long")), "{toms:?}");
}

#[test]
fn a_query_is_explained_by_the_rules_that_the_game_had_at_the_time() {
    let host = watched("name,concept,response\nOld,hi,Before");
    let em = host.actor("Em");
    em.reply("hi");
    host.load("game", "name,concept,response\nNew,hi,After");
    em.reply("hi");
    let log = log_of(&host);
    let rules = |id| lines(&log.detail(id, 0, "", ALL).unwrap().rules.rows);
    assert_eq!(
        [rules(0), rules(1)],
        [["Old | won, score 1 | says “Before”"], ["New | won, score 1 | says “After”"]]
    );
}

#[test]
fn nothing_is_sent_while_unwatched_and_yet_what_played_then_counts_as_heard() {
    let host = TestHost::new(YARD);
    let em = host.actor("Em");
    em.replies("hit", 3);
    assert!(reports(&host).is_empty());
    host.recorder.borrow_mut().set_watched(true);
    let log = log_of(&host);
    assert!(outcomes(&log).is_empty() && reports(&host).is_empty());
    let heard = log.heard(&HeardFilter { hides_unheard: true, ..HeardFilter::default() }, ALL);
    assert_eq!(lines(&heard.listing.rows), ["3 times | Hey! | Em | EmHit"]);
    assert_eq!(heard.summary, "1 of 7 lines heard");
    let bos = HeardFilter { text: "bo".into(), hides_heard: true, ..HeardFilter::default() };
    assert_eq!(log.heard(&bos, ALL).listing.total, 2);
}

#[test]
fn the_timeline_marks_where_queries_went_unrecorded() {
    let host = watched(YARD);
    let em = host.actor("Em");
    for (is_watched, count) in [(true, 1), (false, 3), (true, 1)] {
        host.recorder.borrow_mut().set_watched(is_watched);
        em.replies("hit", count);
    }
    let log = log_of(&host);
    assert_eq!(
        lines(&log.timeline(&TimelineFilter::default(), ALL).rows)[1],
        "3 queries not recorded"
    );
    assert_eq!(log.status(), "2 queries, 3 missed while hidden");
}

#[test]
fn the_log_is_bounded_and_says_what_it_lacks() {
    let (host, mut log) = (watched(YARD), Log::default());
    let em = host.actor("Em");
    for _frame in 0..=QUERIES_KEPT / QUERIES_PER_FRAME {
        em.replies("hit", QUERIES_PER_FRAME + 1);
        log.receive(&reports(&host)).unwrap();
    }
    assert_eq!(log.status(), "5,000 queries, 51 skipped in busy frames, 100 older dropped");
    assert!(log.detail(99, 0, "", ALL).is_none() && log.detail(100, 0, "", ALL).is_some());
    assert_eq!(keys(&log.timeline(&TimelineFilter::default(), 2)), ["5098", "5099"]);
    let staying = TimelineFilter { from: Some(0), ..TimelineFilter::default() };
    assert_eq!(keys(&log.timeline(&staying, 2)), ["100 gap", "100", "101"]);
}

#[test]
fn huge_facts_and_many_reloads_are_bounded_too() {
    let kept = |log: &Log| log.timeline(&TimelineFilter::default(), 0).total;
    let (host, mut log) = (watched(YARD), Log::default());
    let em = host.actor("Em").knowing(facts! { attacker: "x".repeat(1 << 20).as_str() });
    for _frame in 0..20 {
        em.reply("hit");
        log.receive(&reports(&host)).unwrap();
    }
    assert_eq!(kept(&log), 15);
    for _reload in 0..20 {
        host.load("game", YARD);
        em.reply("idle");
        log.receive(&reports(&host)).unwrap();
    }
    assert_eq!(kept(&log), 8);
}

#[test]
fn a_query_goes_to_the_playground_with_its_facts_and_a_note_of_what_differs() {
    let host = watched(YARD);
    let em = host.actor("Em").knowing(facts! { hits: 2 });
    em.send("idle");
    em.send_with("hit", facts! { health: 5, attacker: "7" });
    let log = log_of(&host);
    let (snapshot, _, notes) = log.for_playground(1, 0, |_| true).unwrap();
    let mut playground = Playground::new(project(YARD).library().clone(), 1);
    playground.take_snapshot(snapshot, notes);
    let view = playground.view("", ALL);
    assert_eq!(texts(&view.headline), ["EmHitBadly wins", "That hurt, 7."]);
    let fields = view.fields.iter().map(|it| format!("{}={} {:?}", it.fact, it.text, it.holder));
    assert_eq!(
        fields.collect::<Vec<_>>(),
        ["attacker=\"7\" Query", "health=5 Query", "hits=2 Speaker"]
    );
    assert!(texts(playground.transcript())[1].starts_with("Em was busy with AnyoneIdle"));
}

#[test]
fn an_edit_keeps_a_facts_type_where_it_can_and_leaves_a_bound_one_alone() {
    let (host, id) = (watched(YARD), StoreId::DEFAULT_WORLD);
    let facts = facts! { speed: 1.5, lit: true, bound: 1 }.into_iter().map(|(name, value)| {
        LiveFact { is_bound: name.as_str() == "bound", name, value: Some(value), time_left: None }
    });
    let store = LiveStore { id, title: "The world".into(), facts: facts.collect() };
    host.recorder.borrow_mut().show_facts(FactOwner::World, vec![store]);
    let log = log_of(&host);
    let edited = |fact, text| match log.edit(id, fact, text) {
        Ok(Request::SetFact { value, .. }) => format!("{value:?}"),
        other => other.unwrap_err(),
    };
    assert_eq!(edited("speed", "2"), format!("{:?}", Some(Value::Float(2.0))));
    assert_eq!(edited("lit", "no"), format!("{:?}", Some(Value::Bool(false))));
    assert_eq!(edited("lit", " "), "None");
    assert_eq!(edited("bound", "2"), "The game computes bound, so it cannot be set here.");
    assert_eq!(edited(" ", "2"), "Give the fact a name.");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn watching_changes_nothing_in_the_game(
        seed: u64,
        steps in prop::collection::vec((0..3_usize, 0..4_usize, 0.0..3.0_f64), 1..60),
    ) {
        let sheets = "name,concept,criteria,odds,cooldown,applyactor,response,then
            A,a,randomnum<60,70,,n:++1:4,a1 {randomnum},any b 0.2\n,,,,,,a2,all c
            B,b,,,2,,b1,from a\nB2,b,randomnum>30,,,,b2,\nB3,b,,,,,b3,
            C,c,n>=1,50,,,c1,\n,,,,,,c2,\nD,d,,,,,d1,self a
            == concepts\nname,priority,wait,cooldown\nb,2,3,\nd,5,,1";
        let [plain, watched] = [false, true].map(|is_watched| {
            let host = TestHost::seeded(sheets, seed);
            host.recorder.borrow_mut().set_watched(is_watched);
            let actors = ["Em", "Bo", "Tom"].map(|name| host.actor(name));
            for &(actor, concept, seconds) in &steps {
                actors[actor].send(["a", "b", "c", "d"][concept]);
                host.advance(seconds);
                reports(&host);
            }
            host.log()
        });
        prop_assert_eq!(plain, watched);
    }

    #[test]
    fn damaged_reports_cause_no_panic(place: prop::sample::Index, byte: u8) {
        let host = watched(FATES);
        let em = host.actor("Em");
        ["hit", "chat", "chat", "shout"].iter().for_each(|concept| _ = em.send(concept));
        let (mut bytes, mut log) = (reports(&host), Log::default());
        let start = bytes.len() / 2;
        *place.get_mut(&mut bytes[start..]) = byte;
        _ = log.receive(&bytes);
        for id in 0..outcomes(&log).len() {
            prop_assert!(log.detail(id, 0, "", ALL).is_some());
        }
    }
}
