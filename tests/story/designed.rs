//! Eight stories, with their exact outcomes.

use grs_tests::{TestHost, all_places, compile, facts};

use crate::*;

#[test]
fn a_spirit_that_is_eaten_leaves_shares_and_no_body() {
    let host = TestHost::new(MARSH);
    let party = marsh(&host, 4);
    host.talk("Wisp").unwrap();
    assert_eq!(host.told(), ["talk Wisp", "line: Eat me.", "options: Eat | Later | Never"]);
    host.choose("Eat");
    assert_eq!(host.told(), ["line: Thank you."]);
    host.listen();
    assert_eq!(host.told(), ["end Wisp", "fate Wisp eaten: Wisp goes out.", "remove Wisp"]);
    assert_eq!(numbers(&party, "xp"), [25; 4]);
    refused(&host, "Wisp has left no body.", |story| story.open(&"Wisp".into()));

    host.take("desk", "tonic").unwrap();
    host.story(|story| story.use_item(&"tonic".into(), Some(&"Cy".into()))).unwrap();
    assert_eq!((numbers(&party, "xp"), host.items()), (vec![25, 25, 105, 25], String::new()));
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn putting_it_off_changes_nothing_and_refusing_leaves_a_body() {
    let host = TestHost::new(MARSH);
    let party = marsh(&host, 4);
    host.talk("Wisp").unwrap();
    host.choose("Later");
    host.listen();
    assert_eq!((how_died(&host, "Wisp"), numbers(&party, "xp")), (None, vec![0; 4]));
    host.talk("Wisp").unwrap();
    host.told();
    host.choose("Never");
    host.listen();
    let end =
        ["end Wisp", "fate Wisp ended_self: Wisp goes out.", "remove Wisp", "body Wisp at 1,0"];
    assert_eq!(host.told(), [&["line: Then I will do it."][..], &end].concat());
    assert_eq!((host.contents("Wisp"), numbers(&party, "xp")), ("coin:1".into(), vec![0; 4]));
}

#[test]
fn a_save_in_its_last_line_has_its_fate_and_pays_once() {
    let host = TestHost::new(MARSH);
    let party = marsh(&host, 4);
    let earlier = saved(&host);
    host.talk("Wisp").unwrap();
    host.choose("Eat");
    let during = saved(&host);
    let fate = host.story(|story| story.fate(&"Wisp".into())).unwrap().unwrap();
    assert_eq!(
        (fate.how.as_str(), &fate.position[..], fate.is_standing),
        ("eaten", &[1.0, 0.0][..], true)
    );
    assert!(is_in_play(&host, "Wisp"));

    let fresh = TestHost::new(MARSH);
    let others = marsh(&fresh, 4);
    for (host, party) in [(&host, &party), (&fresh, &others)] {
        load(host, &during);
        assert!(!is_in_play(host, "Wisp"));
        assert!(host.told().contains(&"remove Wisp".into()));
        let loaded = host.story(|story| story.fate(&"Wisp".into())).unwrap().unwrap();
        assert_eq!((loaded.how, loaded.position), (fate.how.clone(), fate.position.clone()));
        assert_eq!(numbers(party, "xp"), [25; 4]);
        load(host, &earlier);
        assert_eq!((host.told()[0].as_str(), is_in_play(host, "Wisp")), ("restore Wisp", true));
        assert_eq!((host.talk("Wisp"), numbers(party, "xp")), (Ok(()), vec![0; 4]));
    }
}

#[test]
fn a_givers_death_fails_only_the_quest_that_tests_it() {
    let host = TestHost::new(MARSH);
    marsh(&host, 1);
    host.talk("Ferryman").unwrap();
    host.listen();
    reload(&host);
    host.take("Sentry", "key").unwrap();
    let told = host.told().into_iter().filter(|it| it.starts_with("quest"));
    assert_eq!(
        Vec::from_iter(told),
        ["quest bell open find", "quest escort open cross", "quest escort failed cross"]
    );
    assert_eq!(host.quests(), ["bell open find", "escort failed cross"]);
}

#[test]
fn a_body_keeps_what_is_left_and_has_one_first_look() {
    let host = TestHost::new(MARSH);
    marsh(&host, 1);
    host.open("Sentry").unwrap();
    assert_eq!(
        (host.told(), host.contents("Sentry")),
        (vec!["open Sentry: His hand is shut.".into()], "key:1 coin:1".into())
    );
    host.take("Sentry", "key").unwrap();

    let later = TestHost::new(MARSH);
    marsh(&later, 1);
    load(&later, &saved(&host));
    later.open("Sentry").unwrap();
    assert_eq!(later.told(), ["remove Sentry", "body Sentry at 3,0", "open Sentry"]);
    assert_eq!([later.contents("Sentry"), later.items()], ["coin:1", "key:1"]);
}

#[test]
fn a_letter_opens_once_the_chest_closes_and_counts_once() {
    let host = TestHost::new(MARSH);
    let party = marsh(&host, 2);
    host.open("desk").unwrap();
    host.take("desk", "letter").unwrap();
    assert_eq!(host.told(), ["stocking desk", "open desk", "letter +1 = 1"]);
    host.close_screen();
    assert_eq!(host.told(), ["note letter: Dear Ann."]);
    for _ in 0..2 {
        host.close_screen();
        host.story(|story| story.read(&"letter".into(), None)).unwrap();
        assert_eq!(host.told(), ["note letter: Dear Ann."]);
        host.close_screen();
        reload(&host);
        assert_eq!(host.told(), ["remove Sentry", "body Sentry at 3,0"]);
    }
    assert_eq!(numbers(&party, "letters"), [1, 0]);
}

#[test]
fn a_chest_suits_the_party_without_dice_and_only_once() {
    for seed in 0..20 {
        let host = TestHost::seeded(MARSH, seed);
        let party = marsh(&host, 2);
        party[1].knowing(facts! { swords: 3, casts: true, spark: true });
        assert_eq!(host.contents("chest"), "draught:2");
        host.open("chest").unwrap();
        assert_eq!(host.told(), ["stocking chest", "open chest"]);
        reload(&host);
        host.open("chest").unwrap();
        assert_eq!(host.told()[2..], ["open chest"]);
        assert_eq!(host.contents("chest"), "draught:2 axe:1 sword:1 ward:1");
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
    let host = TestHost::new(&sheets("the tower's level"));
    cast(&host, 1, &["Em"]);
    host.talk("Em").unwrap();
    host.advance(600.0);
    assert_eq!(host.quests(), ["tower open climb"]);
}
