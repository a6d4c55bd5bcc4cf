//! Options that are locked, timed or spoken, or that share a row with their line.

use grs_core::database::ResponseKind;
use grs_core::{StoreId, Time};
use grs_story::Choice;
use grs_tests::{compile, facts, places};

use crate::*;

const SHOP: &str = "== dialog\nnpc,node,criteria,say,option,reply,locked,effects,flags,ends
    Em,start,,Yes?,,,,,,
    ,,friend=true,,Gift,For you.,\"Not yet, {from}.\",give bun,norepeat,
    ,,,,Bun,Here.,It costs {= 1 + 1}.,take coin 2; give bun,,
    ,,friend=true,,Secret,Hush.,,,,
    ,,,,Bye,,,,,yes
    Door,start,,Shut.,,,,,,\n,,has.bun>0,,Open,,You need a bun.,,,yes
    == items\nid,name\ncoin,Coin\nbun,Bun";

fn last_told(host: &TestHost) -> String {
    host.told().pop().unwrap_or_default()
}

#[test]
fn a_locked_option_is_offered_with_its_text_and_cannot_be_chosen() {
    let host = scene(SHOP, &["Em"]);
    host.talk("Em").unwrap();
    assert_eq!(last_told(&host), "options: Gift [Not yet, Ann.] | Bun [It costs 2.] | Bye");
    refused(&host, "that option is locked: Not yet, Ann.", |it| it.choose(Choice::At(0)));
    refused(&host, "that option is locked: It costs 2.", |it| it.choose(Choice::At(1)));
}

#[test]
fn a_locked_option_opens_once_it_holds_and_a_spent_one_is_not_offered() {
    let host = scene(SHOP, &["Em"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { friend: true });
    give(&host, "coin", 2);
    host.talk("Em").unwrap();
    assert_eq!(last_told(&host), "options: Gift | Bun | Secret | Bye");
    host.choose("Gift");
    host.set(StoreId::DEFAULT_WORLD, facts! { friend: false });
    host.choose("Bun");
    assert_eq!(
        (last_told(&host), host.items()),
        ("options: Bun [It costs 2.] | Bye".into(), "bun:2".into())
    );
}

#[test]
fn a_menu_that_is_all_locked_does_not_trap_the_player() {
    let host = scene(SHOP, &["Door"]);
    host.talk("Door").unwrap();
    assert_eq!(last_told(&host), "options: Open [You need a bun.]");
    host.listen();
    assert_eq!(host.told(), ["end Door"]);
}

#[test]
fn an_open_menu_follows_the_partys_purse() {
    let host = scene(SHOP, &["Em"]);
    host.talk("Em").unwrap();
    host.story(|story| story.give(&"coin".into(), 2)).unwrap();
    assert_eq!(last_told(&host), "options: Gift [Not yet, Ann.] | Bun | Bye");
    host.story(|story| story.give(&"coin".into(), 2)).unwrap();
    assert_eq!(host.told(), ["coin +2 = 4"]);
}

const STALL: &str = "== dialog\nnpc,node,say,option,locked,effects,ends
    Em,start,Yes?,,,,\n,,,Pay {price},Short.,take coin {= price * 1},yes\n,,,Bye,,,yes\n== items\nid,name\ncoin,Coin";

#[test]
fn a_price_that_has_changed_since_it_was_shown_is_not_charged() {
    let host = scene(STALL, &["Em"]);
    give(&host, "coin", 10);
    host.set(StoreId::DEFAULT_WORLD, facts! { price: 5 });
    host.talk("Em").unwrap();
    host.set(StoreId::DEFAULT_WORLD, facts! { price: 9 });
    assert!(host.story(|story| story.choose(Choice::At(0))).is_err());
    assert_eq!((last_told(&host), host.items()), ("options: Pay 9 | Bye".into(), "coin:10".into()));
}

#[test]
fn a_price_that_makes_no_sense_is_reported() {
    let host = scene(STALL, &["Em"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { price: 4.5 });
    host.talk("Em").unwrap();
    let problems = host.problems.take();
    assert!(problems[0].contains("whole number"), "{problems:?}");
}

const BOMB: &str = "== dialog\nnpc,node,criteria,say,option,reply,timeout,ends
    Em,start,,Which wire?,,,,\n,,,,Red,Phew.,,yes\n,,,,Freeze,Boom.,5,yes\n,,calm=true,,Think,Hm.,2,";

fn time_left(host: &TestHost) -> Option<f64> {
    host.story(|story| story.time_left()).map(Time::seconds)
}

#[test]
fn an_option_is_taken_at_its_timeout_unless_the_player_has_chosen() {
    let host = scene(BOMB, &["Em"]);
    host.talk("Em").unwrap();
    assert_eq!(last_told(&host), "options: Red | Freeze (5 s)");
    host.advance(4.5);
    assert_eq!((time_left(&host), host.told()), (Some(0.5), vec![]));
    host.advance(0.5);
    assert_eq!((time_left(&host), last_told(&host)), (None, "line: Boom.".into()));
    host.listen();
    said(&host);
    assert_eq!(play(&host, "Em", &["Red"]), ["Em: Which wire?", "Em: Phew."]);
    host.advance(60.0);
    assert_eq!(said(&host), NOTHING);
}

#[test]
fn the_soonest_timeout_counts_and_starts_anew_with_each_offer() {
    let host = scene(BOMB, &["Em"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { calm: true });
    host.talk("Em").unwrap();
    assert_eq!(last_told(&host), "options: Red | Freeze | Think (2 s)");
    host.advance(5.0);
    assert_eq!((said(&host).len(), time_left(&host)), (3, Some(1.0)));
}

#[test]
fn a_timeout_can_be_held_and_a_load_gives_the_player_all_of_it_again() {
    let host = scene(BOMB, &["Em"]);
    host.talk("Em").unwrap();
    host.advance(2.0);
    host.story(|story| story.hold_timeout(true));
    host.advance(60.0);
    host.story(|story| story.hold_timeout(false));
    host.advance(1.0);
    assert_eq!(time_left(&host), Some(2.0));
    reload(&host);
    assert_eq!(time_left(&host), Some(5.0));
    host.advance(5.0);
    assert_eq!(last_told(&host), "line: Boom.");
}

#[test]
fn the_listener_says_a_spoken_option_under_its_id_before_the_reply() {
    let sheets = "== dialog\nnpc,node,id,say,option,reply,flags,audio,option_audio,effects,ends
        Em,start,,Yes?,,,,,,,\n,,ask,,\"One bun, {who}.\",Here.,spoken,em.ogg,ann.ogg,give bun,
        ,,bye,,Bye.,,spoken,bye.ogg,,,yes\n== items\nid,name\nbun,Bun";
    let host = scene(sheets, &["Em"]);
    assert_eq!(
        play(&host, "Em", &["One bun, Em.", "Bye."]),
        ["Em: Yes?", "Ann: One bun, Em.", "Em: Here.", "Ann: Bye."]
    );
    let takes = host.responses.take().into_iter().skip(1);
    let takes =
        takes.filter(|it| it.kind == ResponseKind::Say).map(|it| format!("{} {}", it.id, it.audio));
    assert_eq!(Vec::from_iter(takes), ["ask ann.ogg", "ask.reply em.ogg", "bye bye.ogg"]);
    assert_eq!((host.items(), is_talking(&host)), ("bun:1".into(), false));
}

#[test]
fn a_row_with_a_line_and_an_option_gives_its_other_cells_to_the_option() {
    let sheets = "== dialog\nnpc,node,criteria,say,option,effects,next,ends
        Em,start,rich=true,Tea?,Please.,give tea,two,\n,,,Tea?,No.,,,yes\n,two,,Here.,,,,
        == items\nid,name\ntea,Tea";
    let host = scene(sheets, &["Em"]);
    host.talk("Em").unwrap();
    assert_eq!(host.told(), ["talk Em", "line: Tea?", "options: No."]);
    host.choose("No.");
    host.set(StoreId::DEFAULT_WORLD, facts! { rich: true });
    said(&host);
    assert_eq!(host.items(), "");
    assert_eq!(play(&host, "Em", &["Please."]), ["Em: Tea?", "Em: Here."]);
    assert_eq!(host.items(), "tea:1");
}

#[test]
fn an_options_cells_on_another_row_are_errors() {
    let check = |row: &str| {
        places(&compile(&format!(
            "== dialog\nnpc,node,say,option,locked,timeout,flags,option_audio,ends\nEm,start,{row},yes"
        )))
    };
    assert_eq!(check("Hi.,,No.,,,"), ["misplaced-value dialog.csv:E2"]);
    assert_eq!(check("Hi.,,,3,,"), ["misplaced-value dialog.csv:F2"]);
    assert_eq!(check("Hi.,Bye.,,0,,"), ["bad-number dialog.csv:F2"]);
    assert_eq!(check("Hi.,Bye.,,,,a.ogg"), ["misplaced-value dialog.csv:H2"]);
    assert_eq!(check("Hi.,,,,spoken,"), ["bad-flag dialog.csv:G2"]);
}
