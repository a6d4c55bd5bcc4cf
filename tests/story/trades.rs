//! A row's effects are a whole trade.

use grs_core::{StoreId, Value};
use grs_story::Choice;
use grs_tests::{TestHost, facts};

use crate::*;

const SHOP: &str = "name,concept,criteria,flags,response,applyworld,effects
    Toll,pass,who=“Ada”,norepeat,Go on.,passed:true,flag paid; take coin 5\nHalt,pass,,,Halt!,,
    == items\nid,name,on_use\ncoin,Coin,\nsword,Sword,\ngem,Gem,\nbox,Box,give gem; take box; take coin 4
    == dialog\nnpc,node,flags,say,option,reply,applyworld,effects,ends
    Ada,start,,Yes?,,,,,
    ,,norepeat,,Sword,Yours.,sold:true,give sword; take coin 50,yes
    ,,,,Twice,Thanks.,,take coin 2; take coin 2,yes
    ,,,,Loan,Even.,,give coin 7; take coin 10,yes
    == quests\nquest,stage,done,effects\ndebt,pay,yes,take coin 9; give gem
    == behaviours\nname,responsetype,response,effects\ndrink,anim,sip,take coin 9; flag drunk";

fn shop() -> TestHost {
    let host = TestHost::new(SHOP);
    cast(&host, 1, &[]);
    give(&host, "coin", 3);
    host
}

fn choose(host: &TestHost, place: i64) -> Result<(), String> {
    host.story(|story| story.choose(Choice::At(place)))
}

#[test]
fn an_option_that_cannot_be_paid_for_does_nothing_and_the_game_is_told() {
    let host = shop();
    enter(&host, "Ada");
    host.talk("Ada").unwrap();
    host.told();
    assert_eq!(choose(&host, 0), Err("`take` needs 50 of `coin`, and the party has 3.".into()));
    assert_eq!(host.told(), ["unpaid coin 3 of 50"]);
    assert_eq!((host.items(), host.world_fact("sold")), ("coin:3".into(), None));

    give(&host, "coin", 47);
    host.choose("Sword");
    assert_eq!(
        (host.items(), host.world_fact("sold")),
        ("sword:1".into(), Some(Value::Bool(true)))
    );
}

#[test]
fn a_trade_counts_all_that_the_row_gives_and_takes_in_order() {
    let host = shop();
    enter(&host, "Ada");
    host.talk("Ada").unwrap();
    assert!(choose(&host, 1).is_err());
    assert_eq!(host.items(), "coin:3");
    host.choose("Loan");
    assert_eq!(host.items(), "");
}

#[test]
fn a_bark_that_cannot_be_paid_for_gives_way_to_the_next_best_and_is_not_used_up() {
    let host = shop();
    let ada = enter(&host, "Ada");
    assert_eq!(ada.replies("pass", 2), "Halt!Halt!");
    assert_eq!(["paid", "passed"].map(|fact| host.world_fact(fact)), [None, None]);
    assert_eq!((host.told().len(), host.problems.take().len()), (2, 1));
    give(&host, "coin", 2);
    assert_eq!((ada.reply("pass"), host.items()), ("Go on.".into(), "".into()));
}

#[test]
fn an_item_whose_use_cannot_be_paid_for_is_kept() {
    let host = shop();
    give(&host, "box", 1);
    assert!(host.story(|story| story.use_item(&"box".into(), None)).is_err());
    assert_eq!(host.items(), "coin:3 box:1");
}

#[test]
fn a_quest_waits_until_its_stage_can_be_paid_for() {
    let host = shop();
    assert_eq!(host.story(|story| story.move_quest(&"debt".into(), None)), Ok(true));
    assert_eq!((host.quests(), host.items()), (vec!["debt open pay".into()], "coin:3".into()));
    give(&host, "coin", 6);
    assert_eq!((host.quests(), host.items()), (vec!["debt done pay".into()], "gem:1".into()));
}

#[test]
fn a_step_that_cannot_be_paid_for_fails() {
    let host = shop();
    host.set(StoreId::DEFAULT_WORLD, facts! { drunk: false });
    host.performer("Ned", false).set_goal("drink");
    host.play(2.0);
    assert!(host.acts().last().is_some_and(|it| it.ends_with("drink failed")));
    assert_eq!(
        (host.world_fact("drunk"), host.items()),
        (Some(Value::Bool(false)), "coin:3".into())
    );
}

const HAND_IN: &str = "name,concept,effects\nTax,witnessed,take coin
    == items\nid,name\ncoin,Coin\nsword,Sword\n== factions\nname,parents\nAda,\nAnn,\n== deeds\nname,impact\nbuy,5
    == dialog\nnpc,node,say,option,effects,ends\nAda,start,Yes?,,,
    ,,,Debt,quest debt done; give sword,yes\n,,,Both,give sword; quest debt done; take coin 5,yes
    ,,,Wages,quest job done; take coin 5,yes\n,,,Seen,give sword; deed buy Ann Ada; take coin 5,yes
    == quests\nquest,stage,effects,awaits\ndebt,pay,take coin 2,Ada\njob,work,give coin 10,Ada";

fn counter(coins: i64) -> TestHost {
    let host = TestHost::new(HAND_IN);
    cast(&host, 1, &["Ada"]);
    give(&host, "coin", coins);
    for quest in ["debt", "job"] {
        assert_eq!(host.story(|story| story.move_quest(&quest.into(), None)), Ok(true));
    }
    host.talk("Ada").unwrap();
    host
}

#[test]
fn the_row_of_a_quest_that_an_effect_completes_is_part_of_the_trade() {
    for (coins, option, is_paid, items) in [
        (1, 0, false, "coin:1"),
        (2, 0, true, "sword:1"),
        (6, 1, false, "coin:6"),
        (7, 1, true, "sword:1"),
        (1, 2, true, "coin:6"),
    ] {
        let host = counter(coins);
        assert_eq!((choose(&host, option).is_ok(), host.items()), (is_paid, items.into()));
        assert_eq!(host.quests().concat().contains("done"), is_paid);
    }
}

#[test]
fn a_rule_that_an_effect_sets_off_cannot_spend_the_price() {
    for coins in [5, 6] {
        let host = counter(coins);
        host.choose("Seen");
        assert_eq!(host.items(), "sword:1");
    }
}

#[test]
fn a_line_that_cannot_be_paid_for_gives_way_to_the_others_of_its_group() {
    let host = TestHost::new(
        "name,concept,flags,response,effects
        Hi,hi,,A,\n,,,B,\n,,,T,take coin 2\n== items\nid,name\ncoin,Coin",
    );
    let ann = cast(&host, 1, &[])[0];
    let lines = ann.replies("hi", 30);
    assert_eq!([lines.matches('A').count(), lines.matches('B').count()], [15, 15]);
    give(&host, "coin", 2);
    assert_eq!((ann.replies("hi", 30).matches('T').count(), host.items()), (1, "".into()));
}
