use std::time::Duration;

use grs_explore::{Limit, Limits};

use crate::*;

fn talk(rows: &str) -> String {
    format!(
        "== dialog\nnpc,node,criteria,say,option,effects,next,ends,allow\nEm,start,,,Bye.,,,yes,\n{rows}
        == items\nid,name,description\ngem,Gem,Red.\ncoin,Coin,Round.\n== stocks\nid,contents\npurse,coin:3"
    )
}

#[test]
fn an_option_whose_item_nobody_gives_is_never_reached_and_neither_is_its_node() {
    let found = findings(&talk(",,has.gem>0,,Show.,,shown,,\n,shown,,Pretty.,,,,yes,"));
    assert_eq!(
        found,
        ["never-reached dialog.csv row 3: talk Em", "never-reached dialog.csv row 4:"]
    );
}

#[test]
fn a_price_that_is_never_met_and_a_line_that_always_loses_are_never_reached() {
    assert_eq!(
        findings(&talk(",,,,Buy.,take coin 4,,,")),
        ["never-reached dialog.csv row 3: talk Em"]
    );
    assert_eq!(findings(&talk(",,,,Buy.,take coin 3,,,")), [""; 0]);
    let lines = ",,,,Come in.,flag met,inside,,\n,inside,,Who are you?,,,,yes,\n,,met=true,Welcome.,,,,yes,";
    assert_eq!(
        findings(&talk(lines)),
        ["never-reached dialog.csv row 4: talk Em, choose Come in."]
    );
}

#[test]
fn the_games_facts_chance_and_other_listeners_reach_every_line_that_they_can_tell_apart() {
    let criteria = [
        "",
        "hour<6",
        "hour>=6 hour<7 sky=“red”",
        "sky!=“red” sky=exists hour=9",
        "randomnum<1",
        "from=“Sam” hour=8",
        "Lise.debt>4 hour=7",
        "party.luck>9 hour=7",
        "hour>$dusk hour=10",
    ];
    let rows =
        criteria.iter().enumerate().map(|(index, it)| format!(",,{it},Line {index}.,,,,,\n"));
    let tie = ",,,Line 0 again.,,,,,\nLise,start,,Hi.,,,,,";
    assert_eq!(findings(&talk(&(String::from_iter(rows) + tie))), [""; 0]);
}

#[test]
fn feelings_count_as_the_games_facts() {
    let sheets = talk(",,affinity<-20,Go away.,,,,yes,") + "\n== factions\nname,parents\nEm,\nSam,";
    assert_eq!(findings(&sheets), [""; 0]);
}

#[test]
fn a_node_and_a_quest_that_the_game_opens_are_explored_once_they_are_allowed() {
    let secret = |allow: &str| {
        findings(&talk(&format!(",secret,,Psst.,,,,,{allow}\n,,has.gem>0,,Here.,,,yes,")))
    };
    assert_eq!(secret("").len(), 2);
    assert_eq!(secret("unreachable"), ["never-reached dialog.csv row 4: talk Em:secret"]);

    let quest = |allow: &str| {
        findings(
            &(talk(",,,,Spend.,take coin 3,,,")
                + &format!("\n== quests\nquest,stage,done,allow\nsave,keep,has.coin>0,{allow}")),
        )
    };
    assert_eq!(quest(""), ["never-reached quests.csv row 2:"]);
    assert!(quest("never-reached")[0].starts_with("softlock quests.csv row 2"));
}

#[test]
fn a_stage_that_an_earlier_row_always_takes_the_quest_past_is_never_reached() {
    let quests = "\n== quests\nquest,stage,done,next\njob,first,has.coin>0,done\n,,has.coin>1,bonus\n,bonus,yes,";
    assert_eq!(
        findings(&(talk(",,,,Work.,quest job,,,") + quests)),
        ["never-reached quests.csv row 4: talk Em, choose Work."]
    );
}

/// Returns switches that can be set in any order, and a row that no setting of them reaches.
fn switches(count: usize) -> String {
    let rows = (0..count).map(|it| format!(",,,,Switch {it}.,flag s{it} 1,,,\n"));
    let sum = Vec::from_iter((0..count).map(|it| format!("s{it}"))).join(" + ");
    let facts = String::from_iter((0..count).map(|it| format!("\ns{it},number,0")));
    talk(&format!("{},,{{= {sum}}}>{count},,All and more.,,,,", String::from_iter(rows)))
        + "\n== facts\nname,type,default"
        + &facts
}

#[test]
fn a_search_that_stops_early_says_so_and_claims_nothing() {
    assert_eq!(findings(&switches(5)).len(), 1);
    let usual = Limits::default();
    let limits = [
        (Limits { states: 300, ..usual }, Limit::States),
        (Limits { time: Duration::ZERO, ..usual }, Limit::Time),
        (Limits { memory: 200_000, ..usual }, Limit::Memory),
    ];
    for (limits, reason) in limits {
        let report = explore_with(&switches(30), &Settings { limits, ..Settings::default() });
        assert_eq!(
            (report.complete, report.stopped, report.findings.len()),
            (false, Some(reason), 0)
        );
        assert!(
            report.undecided.iter().any(|it| it.contains("“All and more.”")),
            "{:?}",
            report.undecided
        );
    }
}

#[test]
fn a_comparison_that_no_sampled_value_meets_is_left_open() {
    let report = explore_with(&talk(",,{= width * width}=49,,Square.,,,,"), &Settings::default());
    assert_eq!((report.complete, report.stopped, report.findings.len()), (false, None, 0));
}

#[test]
fn unrelated_quests_take_states_in_proportion_to_their_number() {
    let states = |count: usize| {
        let each = |row: &str| {
            String::from_iter((0..count).map(|it| row.replace('#', &it.to_string()) + "\n"))
        };
        let options = each(
            ",,quest.q#=“none”,,Job #.,quest q#,\n,,quest.q#=“open”,,Key #.,take key#; quest q# done,",
        );
        let (quests, items, stocks) =
            (each("q#,find,give coin"), each("key#,Key,Iron."), each("chest#,key#"));
        let sheets = format!(
            "== dialog\nnpc,node,criteria,say,option,effects,ends\nEm,start,,,Bye.,,yes\n{options}== quests\nquest,stage,effects
            {quests}== items\nid,name,description\ncoin,Coin,Round.\n{items}== stocks\nid,contents\n{stocks}"
        );
        let report = explore_with(&sheets, &Settings::default());
        assert!(report.complete && report.findings.is_empty(), "{:?}", described(&report));
        report.states
    };
    assert!(states(20) <= 10 * states(2));
}

#[test]
fn the_dearest_of_many_wares_is_reached_by_saving_up() {
    let (mut rows, mut items) = (
        ",,,,Work.,give coin 3,,,endless-reward".to_owned(),
        "\n== more items\nid,name,description".to_owned(),
    );
    for ware in 0..12 {
        rows += &format!("\n,,,,Buy {ware}.,take coin {}; give w{ware},,,", 10 + 7 * ware);
        rows += &format!("\n,,,,Sell {ware}.,take w{ware}; give coin 4,,,");
        items += &format!("\nw{ware},Ware,Dear.");
    }
    let report = explore_with(&(talk(&rows) + &items), &Settings::default());
    assert!(
        report.complete && report.findings.is_empty() && report.states < 5000,
        "{}",
        report.summary()
    );
}
