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
    let host = TestHost::new(SHOP);
    cast(&host, 2, &["Em", "Mute", "Loop"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { open: true });
    host
}

#[test]
fn the_best_line_is_said_and_every_matching_option_is_offered() {
    let host = shop();
    host.story(|story| story.talk(&"em".into(), None, Some(&"Bo".into()))).unwrap();
    assert_eq!(
        host.told(),
        ["talk Em", "line: Hello, Bo.", "options: Buy | Who are you? | Story | Bye"]
    );
    host.choose("Who are you?");
    assert_eq!(host.told(), ["line: A baker.", "options: Buy | Story | Bye"]);
    host.choose("Bye");
    assert_eq!(host.told(), ["end Em"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { open: false, rich: true });
    host.talk("Em").unwrap();
    assert_eq!(host.told(), ["talk Em", "line: Welcome back.", "options: Story | Bye"]);
}

#[test]
fn a_silent_row_branches_and_a_node_with_no_options_ends_the_talk() {
    let host = shop();
    for (purchases, outcome) in [
        (0, ["line: The end.", "end Em"]),
        (1, ["line: Hello, Ann.", "options: Buy | Who are you? | Story | Bye"]),
    ] {
        host.talk("Em").unwrap();
        (0..purchases).for_each(|_| host.choose("Buy"));
        host.choose("Story");
        assert_eq!(host.told().last().unwrap(), "line: Once...");
        host.listen();
        assert_eq!(host.told(), outcome);
    }
}

#[test]
fn lines_last_their_own_time_unless_they_wait_for_the_player() {
    let host = shop();
    host.talk("Em").unwrap();
    host.choose("Story");
    host.advance(600.0);
    assert_eq!(host.told().last().unwrap(), "line: Once...");
    host.story(|story| story.end_talk());

    host.begin_story(Settings::default());
    host.talk("Em").unwrap();
    host.advance(600.0);
    host.choose("Story");
    host.told();
    host.advance(600.0);
    assert_eq!(host.told(), ["line: The end.", "end Em"]);
}

#[test]
fn no_bark_cuts_a_talk_off() {
    let host = shop();
    host.talk("Em").unwrap();
    let em = host.runtime.find_actor(&host, &"Em".into()).unwrap();
    let hurt = || host.runtime.dispatch(&host, em, &grs_core::Query::new("hurt", Vec::new()));
    assert!(!hurt());
    host.choose("Bye");
    assert!(hurt());
    assert_eq!((host.talk("Em"), host.last().text.as_str()), (Ok(()), "Hello, Ann."));
}

#[test]
fn a_stale_option_is_refused_and_the_rest_are_offered_anew() {
    let host = shop();
    host.talk("Em").unwrap();
    let offer = host.story(|story| story.options());
    host.set(StoreId::DEFAULT_WORLD, facts! { open: false });
    let before = (saved(&host), host.told()).0;
    assert_eq!(
        host.story(|story| story.choose(Choice::At(0))),
        Err("that option no longer holds.".into())
    );
    assert_eq!(
        (host.told(), saved(&host)),
        (vec!["options: Who are you? | Story | Bye".into()], before)
    );
    refused(&host, "that option is not from the present offer.", |it| {
        it.choose(Choice::Labelled(offer[3].label.clone()))
    });
    for index in [-1, 3, i64::MAX] {
        refused(&host, &format!("there is no option {index}: they run from 0 to 2."), |it| {
            it.choose(Choice::At(index))
        });
    }
}

#[test]
fn a_talk_that_cannot_open_says_why() {
    let host = shop();
    let talk =
        |npc: &'static str| move |story: &grs_story::Story| story.talk(&npc.into(), None, None);
    refused(&host, "there is no talk to choose in.", |story| story.choose(Choice::At(0)));
    refused(
        &host,
        "no sheet and no actor has the name `Mutte`. Did you mean `Mute`?",
        talk("Mutte"),
    );
    refused(&host, "no dialog sheet has the npc `Ann`.", talk("Ann"));
    refused(&host, "Em has no node `tael`. Did you mean `tale`?", |it| {
        it.talk(&"Em".into(), Some(&"tael".into()), None)
    });
    host.set(StoreId::DEFAULT_WORLD, facts! { open: false });
    refused(&host, "no row of Mute's node `start` matches now.", talk("Mute"));
    host.story(|story| story.kill(&"Loop".into(), &"old".into(), true)).unwrap();
    refused(&host, "Loop is dead (old).", talk("Loop"));
    host.talk("Em").unwrap();
    refused(&host, "a talk with Em is going on. Call end_talk() first.", talk("Mute"));
}

#[test]
fn a_talk_ends_when_its_npc_goes_or_it_runs_in_a_circle() {
    let host = shop();
    host.talk("Loop").unwrap();
    assert_eq!(host.told(), ["talk Loop", "end Loop"]);
    assert!(host.dropped_loop().contains("dialog.csv row 12, `next` cell `again`"));
    host.talk("Em").unwrap();
    host.told();
    let em = host.runtime.find_actor(&host, &"Em".into()).unwrap();
    host.engine(|engine| engine.remove_actor(em));
    assert_eq!((host.told(), host.options()), (vec!["end Em".into()], Vec::new()));
}

#[test]
fn a_saved_talk_goes_on_with_the_same_line_and_no_effect_twice() {
    let host = shop();
    host.talk("Em").unwrap();
    host.choose("Buy");
    let later = TestHost::new(SHOP);
    cast(&later, 2, &[]);
    load(&later, &saved(&host));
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
    let host = shop();
    let explain =
        |of_options| host.story(|it| it.explain_node(&"Em".into(), None, of_options)).unwrap();
    assert_eq!([explain(false).rules.len(), explain(true).rules.len()], [2, 4]);
    assert!(explain(false).to_string().contains("rich"));
}

#[test]
fn a_loaded_talk_outlasts_a_change_of_scene_only_if_that_comes_at_once() {
    for (seconds, goes_on) in [(0.1, true), (1.0, false)] {
        let host = shop();
        host.talk("Em").unwrap();
        reload(&host);
        host.advance(seconds);
        let em = host.runtime.find_actor(&host, &"Em".into()).unwrap();
        host.engine(|engine| engine.remove_actor(em));
        host.story(|story| story.kill(&"Mute".into(), &"old".into(), false)).unwrap();
        host.present();
        assert!(host.told().contains(&"fate Mute old".into()));
        enter(&host, "Em");
        host.present();
        assert_eq!(host.story(|story| story.is_talking()), goes_on);
    }
}
