use crate::*;

/// Bo's menu has these rows, and a way out.
fn shop(rows: &str) -> String {
    format!(
        "== dialog\nnpc,node,criteria,say,option,effects,flags,cooldown,applyworld,next,ends\nBo,start,,,Bye.,,,,,,yes\n{rows}
        == items\nid,name,description\ncoin,Coin,Round.\napple,Apple,Red.\n== stocks\nid,contents\npurse,coin:7"
    )
}

#[test]
fn a_free_gift_and_free_experience_are_endless() {
    for effect in ["give apple", "share xp 5", "gain xp 5 {from}", "stock apple 1 purse"] {
        let found = findings(&shop(&format!(",,,,Please.,{effect},,,,,")));
        assert_eq!(
            found,
            ["endless-reward dialog.csv row 3: talk Bo, | choose Please."],
            "{effect}"
        );
    }
    let by_line = findings(&shop("Em,start,,Take this.,,give coin,,,,,"));
    assert_eq!(by_line, ["endless-reward dialog.csv row 3: | talk Em"]);
}

#[test]
fn a_gift_that_runs_out_or_costs_something_is_not() {
    let rows = [
        ",,,,Once.,give apple,norepeat,,,,",
        ",,has.apple<3,,Up to three.,give apple,,,,,",
        ",,given=missing,,Flagged.,give apple; flag given,,,,,",
        ",,,,Daily.,give apple,,3600,,,",
        ",,,,Buy.,take coin 3; give apple,,,,,\n,,,,Sell.,take apple; give coin 3,,,,,",
        ",,,,Buy.,take coin 3,,,,sold,\n,sold,,Here.,,give apple,,,,start,",
        ",,has.apple=0,,Borrow.,give apple,,,,,\n,,,,Return.,take apple,,,,,",
        ",,gold>=5,,Buy.,give apple,,,gold:--5,,",
        ",,,,Buy.,share gold -5; give apple,,,,,",
        ",,,,Chat.,gain patience 1,,,visits:++1,,\n,,visits>3,,Me again.,,,,,,",
    ];
    rows.iter().for_each(|rows| assert_eq!(findings(&shop(rows)), [""; 0], "{rows}"));
}

#[test]
fn selling_for_more_than_the_price_is_endless_and_the_purchase_is_not_blamed() {
    let found = findings(&shop(
        ",,,,Buy.,take coin 3; give apple,,,,,\n,,,,Sell.,take apple; give coin 4,,,,,",
    ));
    assert!(
        found.len() == 1
            && found[0].starts_with("endless-reward dialog.csv row 4: take coin from purse"),
        "{found:?}"
    );
    assert!(
        found[0].ends_with("| choose Buy., choose Sell.")
            || found[0].ends_with("| choose Sell., choose Buy."),
        "{found:?}"
    );
}

#[test]
fn selling_a_free_refill_is_endless_though_the_refill_is_not() {
    let rows = ",,has.apple=0,,Refill.,give apple,,,,,\n,,,,Eat.,take apple,,,,,\nEm,start,,,Sell.,take apple; give coin,,,,,yes\n,,,,Bye.,,,,,,yes";
    let found = findings(&shop(rows));
    assert!(
        found.len() == 1 && found[0].starts_with("endless-reward dialog.csv row 5"),
        "{found:?}"
    );
}

#[test]
fn only_the_source_of_endless_coins_is_reported() {
    let found = findings(&shop(",,,,Beg.,give coin,,,,,\n,,,,Buy.,take coin 30; give apple,,,,,"));
    assert_eq!(found, ["endless-reward dialog.csv row 3: talk Bo, | choose Beg."]);
}

#[test]
fn an_item_that_is_never_used_up_and_a_quest_that_repeats_for_nothing_are_endless() {
    let tonic = "== dialog\nnpc,node,say\nBo,start,Hi.\n== items\nid,name,on_use\ntonic,Tonic,share xp 10\n== stocks\nid,contents\nshelf,tonic";
    assert_eq!(
        findings(tonic),
        ["endless-reward items.csv row 2: take tonic from shelf, | use tonic"]
    );
    assert_eq!(findings(&tonic.replace("share xp", "take tonic; share xp")), [""; 0]);

    let bounty = shop(",,,,Work.,quest job,,,,,")
        + "\n== quests\nquest,stage,done,effects,flags\njob,do,has.coin>0,give apple,repeat";
    assert!(findings(&bounty)[0].starts_with("endless-reward quests.csv row 2"));
    assert_eq!(findings(&bounty.replace("give apple,repeat", "give apple,")), [""; 0]);
}

#[test]
fn a_reward_for_what_the_game_reports_is_no_loop_of_choices() {
    assert_eq!(
        findings(&(shop("") + "\n== rules\nname,concept,effects\nKill,killed,share xp 5")),
        [""; 0]
    );
}
