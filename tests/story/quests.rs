use grs_core::{StoreId, Time, Value};
use grs_tests::{TestHost, facts};

use crate::*;

const SHEETS: &str = "name,concept,effects,applyworld
    Begin,begin,quest well,\nReport,report,quest well done,\nTrain,train,gain rank 1,\nRain,rain,,wet:true:5
    == facts\nname,type\nrope,bool\nfull,number\ndry,bool\nspin,bool
    == quests\nquest,title,stage,journal,done,fail,effects,next
    well,The well,rope,Find rope.,rope=true,dry=true,share xp 1,fill
    ,,,,party.rank>=2,,share xp 1000,tell
    ,,fill,Filled {full} of 3.,full>=3,,share xp 10,tell
    ,,tell,Tell her.,,,share xp 100; quest thanks,
    thanks,,start,Done.,yes,,flag hero,
    wait,,rain,,wet=true,,,sun\n,,sun,,wet=missing,,,
    wheel,,up,,spin=true,,,down\n,,down,,spin=true,,,up";

fn start(host: &TestHost, quest: &str) {
    assert_eq!(host.story(|story| story.move_quest(&quest.into(), None)), Ok(true));
}

#[test]
fn a_quest_runs_through_its_stages_and_pays_for_each_once() {
    let host = TestHost::new(SHEETS);
    let party = cast(&host, 1, &[]);
    party[0].send("begin");
    host.set(StoreId::DEFAULT_WORLD, facts! { rope: true, full: 2 });
    let journal = host.story(|story| story.journal());
    let texts = [&journal[0].title, &journal[0].text].map(|it| it.as_ref().unwrap().text.as_str());
    assert_eq!(
        (texts, journal[0].earlier[0].text.as_str()),
        (["The well", "Filled 2 of 3."], "Find rope.")
    );
    host.set(StoreId::DEFAULT_WORLD, facts! { full: 3 });
    for concept in ["begin", "report", "report", "begin"] {
        party[0].send(concept);
    }
    assert_eq!(host.quests(), ["well done tell", "thanks done start"]);
    assert_eq!(
        (numbers(&party, "xp"), host.world_fact("hero")),
        (vec![111], Some(Value::Bool(true)))
    );
}

#[test]
fn what_holds_already_counts_at_the_start_and_done_goes_before_fail() {
    let host = TestHost::new(SHEETS);
    cast(&host, 1, &[]);
    host.set(StoreId::DEFAULT_WORLD, facts! { rope: true, dry: true, full: 3 });
    start(&host, "well");
    assert_eq!(
        host.told(),
        ["quest well open rope", "quest well open fill", "quest well open tell"]
    );
}

#[test]
fn a_further_row_is_another_way_out_and_can_test_the_party() {
    let host = TestHost::new(SHEETS);
    let party = cast(&host, 2, &[]);
    start(&host, "well");
    for member in [0, 1] {
        party[member].send("train");
    }
    assert_eq!(host.quests(), ["well open rope"]);
    party[1].send("train");
    assert_eq!(
        (host.quests(), numbers(&party, "xp")),
        (vec!["well open tell".into()], vec![500, 500])
    );
}

#[test]
fn a_fact_that_expires_counts_as_a_change() {
    let host = TestHost::new(SHEETS);
    let party = cast(&host, 1, &[]);
    start(&host, "wait");
    party[0].send("rain");
    host.advance(4.9);
    assert_eq!(host.told().last().unwrap(), "quest wait open sun");
    host.advance(0.2);
    assert_eq!(host.told(), ["quest wait done sun"]);
}

#[test]
fn only_a_change_of_a_tested_fact_stirs_the_layer() {
    let host = TestHost::new(SHEETS);
    cast(&host, 1, &[]);
    start(&host, "well");
    let stirs = |fact: &str| {
        let write = |engine: &mut grs_core::Engine| {
            engine.write_fact(
                StoreId::DEFAULT_WORLD,
                fact.into(),
                Some(Value::Bool(false)),
                Time::ZERO,
            );
            engine.has_dirty_layer()
        };
        host.engine(write)
    };
    assert_eq!(["weather", "rope", "rope"].map(stirs), [false, true, false]);
}

#[test]
fn stages_that_lead_in_a_circle_are_stopped() {
    let host = TestHost::new(SHEETS);
    cast(&host, 1, &[]);
    host.set(StoreId::DEFAULT_WORLD, facts! { spin: true });
    start(&host, "wheel");
    assert!(host.dropped_loop().contains("quests.csv row 9, `next` cell `down`"));
    host.told();
    host.advance(1.0);
    assert_eq!((host.told().len(), host.problems.take().len()), (0, 0));
}

#[test]
fn an_unknown_quest_or_stage_is_refused_and_an_open_one_is_explained() {
    let host = TestHost::new(SHEETS);
    cast(&host, 1, &[]);
    refused(&host, "no loaded sheet has the quest `wel`. Did you mean `well`?", |it| {
        it.move_quest(&"wel".into(), None).map(drop)
    });
    refused(&host, "the quest `well` has no stage `fil`. Did you mean `fill`?", |it| {
        it.move_quest(&"well".into(), Some(&"fil".into())).map(drop)
    });
    refused(&host, "the quest `well` is not open.", |it| {
        it.explain_quest(&"well".into()).map(drop)
    });
    start(&host, "well");
    assert_eq!(host.story(|story| story.explain_quest(&"well".into())).unwrap().rules.len(), 3);
}

#[test]
fn only_a_quest_flagged_repeat_can_be_started_again_once_it_has_ended() {
    let host = TestHost::new(
        "name,concept\nA,a\n== facts\nname,type\nday,number\n== quests\nquest,flags,stage,effects,awaits\nrats,repeat,hunt,share xp 5,the game\nking,,find,,the game",
    );
    let party = cast(&host, 1, &[]);
    let moved = |quest: &str, to: Option<&str>| {
        host.story(|story| story.move_quest(&quest.into(), to.map(Into::into).as_ref())).unwrap()
    };
    for (round, ending) in ["done", "failed", "done"].into_iter().enumerate() {
        assert_eq!([moved("rats", None), moved("rats", None)], [true, false]);
        assert_eq!([moved("rats", Some(ending)), moved("rats", Some("done"))], [true, false]);
        assert_eq!([moved("king", None), moved("king", Some("done"))], [round == 0; 2]);
        reload(&host);
    }
    assert_eq!(numbers(&party, "xp"), [10]);
    assert_eq!(host.quests(), ["king done find", "rats done hunt"]);
}

#[test]
fn of_many_quests_that_test_a_fact_those_move_whose_open_stage_it_ends() {
    let rows = (0..8).map(|it| format!("q{it},first,Go.,day>{it}\n"));
    let host = TestHost::new(&format!(
        "name,concept\nA,a\n== facts\nname,type\nday,number\n== quests\nquest,stage,journal,done\n{}",
        String::from_iter(rows)
    ));
    host.begin_story_with(&[]);
    for quest in ["q2", "q3", "q7"] {
        assert_eq!(host.story(|story| story.move_quest(&quest.into(), None)), Ok(true));
    }
    let done_on = |day: i64| {
        host.set(host.engine(|engine| engine.world_store()), facts! { day: day });
        let journal = host.story(|story| story.journal());
        journal.iter().filter(|it| it.status == grs_story::Status::Done).count()
    };
    assert_eq!([1, 2, 4, 5, 9].map(done_on), [0, 0, 2, 2, 3]);
}
