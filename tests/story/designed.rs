//! Eight stories, with their exact outcomes.

use grs_tests::{TestHost, all_places, compile, facts};

use crate::*;

#[test]
fn a_spirit_that_is_eaten_leaves_shares_and_no_body() {
    let stage = TestHost::new(MARSH);
    let party = marsh(&stage, 4);
    stage.talk("Wisp").unwrap();
    assert_eq!(stage.told(), ["talk Wisp", "line: Eat me.", "options: Eat | Later | Never"]);
    stage.choose("Eat");
    assert_eq!(stage.told(), ["line: Thank you."]);
    stage.listen();
    assert_eq!(stage.told(), ["end Wisp", "fate Wisp eaten: Wisp goes out.", "remove Wisp"]);
    assert_eq!(numbers(&party, "xp"), [25; 4]);
    refused(&stage, "Wisp has left no body.", |story| story.open(&"Wisp".into()));

    stage.take("desk", "tonic").unwrap();
    stage.story(|story| story.use_item(&"tonic".into(), Some(&"Cy".into()))).unwrap();
    assert_eq!((numbers(&party, "xp"), stage.items()), (vec![25, 25, 105, 25], String::new()));
    assert_eq!(stage.problems.take(), NOTHING);
}

#[test]
fn putting_it_off_changes_nothing_and_refusing_leaves_a_body() {
    let stage = TestHost::new(MARSH);
    let party = marsh(&stage, 4);
    stage.talk("Wisp").unwrap();
    stage.choose("Later");
    stage.listen();
    assert_eq!((how_died(&stage, "Wisp"), numbers(&party, "xp")), (None, vec![0; 4]));
    stage.talk("Wisp").unwrap();
    stage.told();
    stage.choose("Never");
    stage.listen();
    let end =
        ["end Wisp", "fate Wisp ended_self: Wisp goes out.", "remove Wisp", "body Wisp at 1,0"];
    assert_eq!(stage.told(), [&["line: Then I will do it."][..], &end].concat());
    assert_eq!((stage.contents("Wisp"), numbers(&party, "xp")), ("coin:1".into(), vec![0; 4]));
}

#[test]
fn a_save_in_its_last_line_has_its_fate_and_pays_once() {
    let stage = TestHost::new(MARSH);
    let party = marsh(&stage, 4);
    let earlier = saved(&stage);
    stage.talk("Wisp").unwrap();
    stage.choose("Eat");
    let during = saved(&stage);
    let fate = stage.story(|story| story.fate(&"Wisp".into())).unwrap().unwrap();
    assert_eq!(
        (fate.how.as_str(), &fate.position[..], fate.is_standing),
        ("eaten", &[1.0, 0.0][..], true)
    );
    assert!(is_in_play(&stage, "Wisp"));

    let fresh = TestHost::new(MARSH);
    let others = marsh(&fresh, 4);
    for (stage, party) in [(&stage, &party), (&fresh, &others)] {
        load(stage, &during);
        assert!(!is_in_play(stage, "Wisp"));
        assert!(stage.told().contains(&"remove Wisp".into()));
        let loaded = stage.story(|story| story.fate(&"Wisp".into())).unwrap().unwrap();
        assert_eq!((loaded.how, loaded.position), (fate.how.clone(), fate.position.clone()));
        assert_eq!(numbers(party, "xp"), [25; 4]);
        load(stage, &earlier);
        assert_eq!((stage.told()[0].as_str(), is_in_play(stage, "Wisp")), ("restore Wisp", true));
        assert_eq!((stage.talk("Wisp"), numbers(party, "xp")), (Ok(()), vec![0; 4]));
    }
}

#[test]
fn a_givers_death_fails_only_the_quest_that_tests_it() {
    let stage = TestHost::new(MARSH);
    marsh(&stage, 1);
    stage.talk("Ferryman").unwrap();
    stage.listen();
    reload(&stage);
    stage.take("Sentry", "key").unwrap();
    let told = stage.told().into_iter().filter(|it| it.starts_with("quest"));
    assert_eq!(
        Vec::from_iter(told),
        ["quest bell open find", "quest escort open cross", "quest escort failed cross"]
    );
    assert_eq!(stage.quests(), ["bell open find", "escort failed cross"]);
}

#[test]
fn a_body_keeps_what_is_left_and_has_one_first_look() {
    let stage = TestHost::new(MARSH);
    marsh(&stage, 1);
    stage.open("Sentry").unwrap();
    assert_eq!(
        (stage.told(), stage.contents("Sentry")),
        (vec!["open Sentry: His hand is shut.".into()], "key:1 coin:1".into())
    );
    stage.take("Sentry", "key").unwrap();

    let later = TestHost::new(MARSH);
    marsh(&later, 1);
    load(&later, &saved(&stage));
    later.open("Sentry").unwrap();
    assert_eq!(later.told(), ["remove Sentry", "body Sentry at 3,0", "open Sentry"]);
    assert_eq!([later.contents("Sentry"), later.items()], ["coin:1", "key:1"]);
}

#[test]
fn a_letter_opens_once_the_chest_closes_and_counts_once() {
    let stage = TestHost::new(MARSH);
    let party = marsh(&stage, 2);
    stage.open("desk").unwrap();
    stage.take("desk", "letter").unwrap();
    assert_eq!(stage.told(), ["stocking desk", "open desk", "letter +1 = 1"]);
    stage.close_screen();
    assert_eq!(stage.told(), ["note letter: Dear Ann."]);
    for _ in 0..2 {
        stage.close_screen();
        stage.story(|story| story.read(&"letter".into(), None)).unwrap();
        assert_eq!(stage.told(), ["note letter: Dear Ann."]);
        stage.close_screen();
        reload(&stage);
        assert_eq!(stage.told(), ["remove Sentry", "body Sentry at 3,0"]);
    }
    assert_eq!(numbers(&party, "letters"), [1, 0]);
}

#[test]
fn a_chest_suits_the_party_without_dice_and_only_once() {
    for seed in 0..20 {
        let stage = TestHost::seeded(MARSH, seed);
        let party = marsh(&stage, 2);
        party[1].knowing(facts! { swords: 3, casts: true, spark: true });
        assert_eq!(stage.contents("chest"), "draught:2");
        stage.open("chest").unwrap();
        assert_eq!(stage.told(), ["stocking chest", "open chest"]);
        reload(&stage);
        stage.open("chest").unwrap();
        assert_eq!(stage.told()[2..], ["open chest"]);
        assert_eq!(stage.contents("chest"), "draught:2 axe:1 sword:1 ward:1");
    }
}

#[test]
fn a_dead_end_is_an_error_unless_it_awaits_something() {
    let sheets = |awaits: &str| {
        format!(
            "== dialog\nnpc,node,say,effects\nEm,start,Go.,quest tower
            == quests\nquest,stage,done,next,awaits\ntower,walk,yes,climb,\n,climb,at_top=true,,{awaits}"
        )
    };
    let compiled = compile(&sheets(""));
    assert_eq!(
        (all_places(&compiled), compiled.database),
        (vec!["dead-end quests.csv:C3".into()], None)
    );
    let stage = TestHost::new(&sheets("the tower's level"));
    cast(&stage, 1, &["Em"]);
    stage.talk("Em").unwrap();
    stage.advance(600.0);
    assert_eq!(stage.quests(), ["tower open climb"]);
}
