use grs_core::StoreId;
use grs_story::{Choice, Settings};
use grs_tests::{TestHost, facts};

use crate::*;

const SHOP: &str = r#"== dialog
    npc,node,criteria,say,option,reply,effects,next,ends,flags
    Em,start,,"Hello, {from}.",,,,,,
    ,,rich=true,Welcome back.,,,,,,
    ,,open=true,,Buy,Here.,give bun,,,
    ,,,,Who are you?,A baker.,,,,norepeat
    ,,,,Story,,,tale,,
    ,,,,Bye,,,,yes,
    ,tale,,Once...,,,,more,,
    ,more,has.bun>0,,,,,start,,
    ,,,The end.,,,,,,
    Mute,start,open=true,Oh.,,,,,,
    Loop,start,,,,,,again,,
    ,again,,,,,,start,,
    == items
    id,name
    bun,Bun
    == rules
    name,concept,response
    Ouch,hurt,Ouch!"#;

fn shop() -> TestHost {
    let stage = TestHost::new(SHOP);
    cast(&stage, 2, &["Em", "Mute", "Loop"]);
    stage.set(StoreId::DEFAULT_WORLD, facts! { open: true });
    stage
}

#[test]
fn the_best_line_is_said_and_every_matching_option_is_offered() {
    let stage = shop();
    stage.story(|story| story.talk(&"em".into(), None, Some(&"Bo".into()))).unwrap();
    assert_eq!(
        stage.told(),
        ["talk Em", "line: Hello, Bo.", "options: Buy | Who are you? | Story | Bye"]
    );
    stage.choose("Who are you?");
    assert_eq!(stage.told(), ["line: A baker.", "options: Buy | Story | Bye"]);
    stage.choose("Bye");
    assert_eq!(stage.told(), ["end Em"]);
    stage.set(StoreId::DEFAULT_WORLD, facts! { open: false, rich: true });
    stage.talk("Em").unwrap();
    assert_eq!(stage.told(), ["talk Em", "line: Welcome back.", "options: Story | Bye"]);
}

#[test]
fn a_silent_row_branches_and_a_node_with_no_options_ends_the_talk() {
    let stage = shop();
    for (purchases, outcome) in [
        (0, ["line: The end.", "end Em"]),
        (1, ["line: Hello, Ann.", "options: Buy | Who are you? | Story | Bye"]),
    ] {
        stage.talk("Em").unwrap();
        (0..purchases).for_each(|_| stage.choose("Buy"));
        stage.choose("Story");
        assert_eq!(stage.told().last().unwrap(), "line: Once...");
        stage.listen();
        assert_eq!(stage.told(), outcome);
    }
}

#[test]
fn lines_last_their_own_time_unless_they_wait_for_the_player() {
    let stage = shop();
    stage.talk("Em").unwrap();
    stage.choose("Story");
    stage.advance(600.0);
    assert_eq!(stage.told().last().unwrap(), "line: Once...");
    stage.story(|story| story.end_talk());

    stage.begin_story(Settings::default());
    stage.talk("Em").unwrap();
    stage.advance(600.0);
    stage.choose("Story");
    stage.told();
    stage.advance(600.0);
    assert_eq!(stage.told(), ["line: The end.", "end Em"]);
}

#[test]
fn no_bark_cuts_a_talk_off() {
    let stage = shop();
    stage.talk("Em").unwrap();
    let em = stage.runtime.find_actor(&stage, &"Em".into()).unwrap();
    let hurt = || stage.runtime.dispatch(&stage, em, &grs_core::Query::new("hurt", Vec::new()));
    assert!(!hurt());
    stage.choose("Bye");
    assert!(hurt());
    assert_eq!((stage.talk("Em"), stage.last().text.as_str()), (Ok(()), "Hello, Ann."));
}

#[test]
fn a_stale_option_is_refused_and_the_rest_are_offered_anew() {
    let stage = shop();
    stage.talk("Em").unwrap();
    let offer = stage.story(|story| story.options());
    stage.set(StoreId::DEFAULT_WORLD, facts! { open: false });
    let before = (saved(&stage), stage.told()).0;
    assert_eq!(
        stage.story(|story| story.choose(Choice::At(0))),
        Err("that option no longer holds.".into())
    );
    assert_eq!(
        (stage.told(), saved(&stage)),
        (vec!["options: Who are you? | Story | Bye".into()], before)
    );
    refused(&stage, "that option is not from the present offer.", |it| {
        it.choose(Choice::Labelled(offer[3].clone()))
    });
    for index in [-1, 3, i64::MAX] {
        refused(&stage, &format!("there is no option {index}: they run from 0 to 2."), |it| {
            it.choose(Choice::At(index))
        });
    }
}

#[test]
fn a_talk_that_cannot_open_says_why() {
    let stage = shop();
    let talk =
        |npc: &'static str| move |story: &grs_story::Story| story.talk(&npc.into(), None, None);
    refused(&stage, "there is no talk to choose in.", |story| story.choose(Choice::At(0)));
    refused(
        &stage,
        "no sheet and no actor has the name `Mutte`. Did you mean `Mute`?",
        talk("Mutte"),
    );
    refused(&stage, "no dialog sheet has the npc `Ann`.", talk("Ann"));
    refused(&stage, "Em has no node `tael`. Did you mean `tale`?", |it| {
        it.talk(&"Em".into(), Some(&"tael".into()), None)
    });
    stage.set(StoreId::DEFAULT_WORLD, facts! { open: false });
    refused(&stage, "no row of Mute's node `start` matches now.", talk("Mute"));
    stage.story(|story| story.kill(&"Loop".into(), &"old".into(), true)).unwrap();
    refused(&stage, "Loop is dead (old).", talk("Loop"));
    stage.talk("Em").unwrap();
    refused(&stage, "a talk with Em is going on. Call end_talk() first.", talk("Mute"));
}

#[test]
fn a_talk_ends_when_its_npc_goes_or_it_runs_in_a_circle() {
    let stage = shop();
    stage.talk("Loop").unwrap();
    assert_eq!(stage.told(), ["talk Loop", "end Loop"]);
    assert!(stage.dropped_loop().contains("dialog.csv row 12, `next` cell `again`"));
    stage.talk("Em").unwrap();
    stage.told();
    let em = stage.runtime.find_actor(&stage, &"Em".into()).unwrap();
    stage.engine(|engine| engine.remove_actor(em));
    assert_eq!((stage.told(), stage.options()), (vec!["end Em".into()], Vec::new()));
}

#[test]
fn a_saved_talk_goes_on_with_the_same_line_and_no_effect_twice() {
    let stage = shop();
    stage.talk("Em").unwrap();
    stage.choose("Buy");
    let later = TestHost::new(SHOP);
    cast(&later, 2, &[]);
    load(&later, &saved(&stage));
    assert_eq!(later.told(), NOTHING);
    enter(&later, "Em");
    later.present();
    assert_eq!(
        later.told(),
        ["talk Em", "line: Here.", "options: Buy | Who are you? | Story | Bye"]
    );
    assert_eq!(later.items(), "bun:1");
}

#[test]
fn a_node_is_explained_among_its_own_rows() {
    let stage = shop();
    let explain =
        |of_options| stage.story(|it| it.explain_node(&"Em".into(), None, of_options)).unwrap();
    assert_eq!([explain(false).rules.len(), explain(true).rules.len()], [2, 4]);
    assert!(explain(false).to_string().contains("rich"));
}

#[test]
fn a_loaded_talk_outlasts_a_change_of_scene_only_if_that_comes_at_once() {
    for (seconds, goes_on) in [(0.1, true), (1.0, false)] {
        let stage = shop();
        stage.talk("Em").unwrap();
        reload(&stage);
        stage.advance(seconds);
        let em = stage.runtime.find_actor(&stage, &"Em".into()).unwrap();
        stage.engine(|engine| engine.remove_actor(em));
        stage.story(|story| story.kill(&"Mute".into(), &"old".into(), false)).unwrap();
        stage.present();
        assert!(stage.told().contains(&"fate Mute old".into()));
        enter(&stage, "Em");
        stage.present();
        assert_eq!(stage.story(|story| story.is_talking()), goes_on);
    }
}
