use crate::*;

const ITEMS: &str = "== items\nid,name,description\nkey,Key,Iron.\ncoin,Coin,Round.\n== stocks\nid,contents\nchest,key";

/// Em wants the key from the chest. `more` continues the dialog sheet.
fn errand(more: &str) -> String {
    format!(
        "== dialog\nnpc,node,criteria,say,option,effects,flags,next,ends,allow
        Em,start,quest.door=“none”,,Work?,quest door,,,yes,
        ,,quest.door=“open”,,Here.,take key; flag opened,,,yes,
        ,,,,Bye.,,,,yes,
        {more}
        == quests\nquest,stage,done,fail,awaits,allow\ndoor,open,opened=true,,,\n{ITEMS}"
    )
}

const PEDLAR: &str = "Bo,start,,,Sell.,take key; give coin,,,yes,\n,,,,Bye.,,,,yes,";

#[test]
fn a_sound_errand_has_no_findings() {
    assert_eq!(findings(&errand("")), [""; 0]);
}

#[test]
fn a_key_that_can_be_sold_is_a_softlock_at_the_stage_with_its_cause() {
    let report = explore_with(&errand(PEDLAR), &Settings::default());
    let [finding] = &report.findings[..] else { panic!("{:?}", described(&report)) };
    assert_eq!((finding.location.to_string(), &*finding.column), ("quests.csv row 2".into(), "B"));
    assert_eq!(finding.cause.as_ref().unwrap().to_string(), "dialog.csv row 5");
    assert_eq!(finding.message, "the quest `door` can no longer end after Bo, start: “Sell.”");
    assert_eq!(finding.steps.len(), 5);
}

#[test]
fn a_key_that_can_be_bought_back_or_a_quest_that_can_fail_is_none() {
    let refund = format!("{PEDLAR}\n,,,,Buy.,take coin; give key,,,yes,");
    assert_eq!(findings(&errand(&refund)), [""; 0]);
    let failing = errand(&PEDLAR.replace("give coin", "flag sold"))
        .replace("opened=true,,", "opened=true,sold=true,");
    assert_eq!(findings(&failing), [""; 0]);
}

#[test]
fn allow_silences_a_softlock_at_its_cell_or_its_cause_and_leaves_another_cause() {
    let at_cause = PEDLAR.replacen("yes,", "yes,softlock", 1);
    for sheets in [errand(&at_cause), errand(PEDLAR).replace("true,,,", "true,,,softlock")] {
        let report = explore_with(&sheets, &Settings::default());
        assert_eq!((report.findings.len(), report.allowed), (0, 1));
    }
    let found = findings(&errand(&format!("{at_cause}\nEm,start,,,Drop.,take key,,,yes,")));
    assert!(found.len() == 1 && found[0].contains("choose Drop."), "{found:?}");
}

#[test]
fn killing_the_quests_giver_is_one() {
    let found = findings(&errand(",,quest.door=“open”,,Die!,fate slain,,,yes,"));
    assert_eq!(found, ["softlock quests.csv row 2: talk Em, choose Work?, talk Em, choose Die!"]);
}

#[test]
fn a_softlock_that_needs_bad_luck_has_a_seed_that_brings_it() {
    let found =
        findings(&errand("Bo,start,,Hello.,,,,,yes,\n,,randomnum>=97,Mine!,,take key,,,yes,"));
    assert!(found.len() == 1 && found[0].contains("talk Bo (with the seed "), "{found:?}");
}

#[test]
fn the_game_can_complete_a_stage_by_a_fact_a_death_a_query_or_an_awaits_note() {
    let waiting = |done: &str, awaits: &str, more: &str| {
        let sheets = errand("").replace("opened=true,,", &format!("{done},,{awaits}"));
        findings(&format!("{sheets}\n{more}"))
    };
    assert_eq!(
        waiting("wolves>=5", "", "== facts\nname,type\nwolves,number\nopened,bool"),
        [""; 0]
    );
    assert_eq!(waiting("fate.Wolf!=“alive”", "", "== actors\nname,carries\nWolf,coin"), [""; 0]);
    assert_eq!(
        waiting("rung=true", "", "== rules\nname,concept,effects\nRing,bell,flag rung"),
        [""; 0]
    );
    assert_eq!(waiting("", "A cutscene.", ""), [""; 0]);
}

#[test]
fn a_fixed_fact_stays_as_it_is_and_a_written_one_can_be_left_to_the_game() {
    let sheets =
        errand("").replace("quest.door=“open”,,Here", "quest.door=“open” strength>=10,,Here");
    assert_eq!(findings(&sheets), [""; 0]);
    let weak = Settings {
        facts: vec![("strength".into(), grs_core::Value::Int(3))],
        ..Settings::default()
    };
    assert_eq!(
        described(&explore_with(&sheets, &weak))[0],
        "softlock quests.csv row 2: set strength:3, talk Em, choose Work?"
    );

    let trained = format!(
        "{sheets}\n== more dialog\nnpc,node,say,effects,flags\nCoach,start,Lift.,flag strength 5,norepeat"
    );
    assert!(findings(&trained)[0].starts_with("softlock"));
    let free = Settings { game_facts: vec!["strength".into()], ..Settings::default() };
    assert_eq!(described(&explore_with(&trained, &free)), [""; 0]);
}

#[test]
fn a_cooldown_is_waited_out_and_a_lifetime_can_be_missed() {
    let sheets = |rows: &str| {
        format!(
            "== dialog\nnpc,node,criteria,say,applyworld,flags,cooldown,effects\n{rows}
            == quests\nquest,stage,done\nrun,go,laps>=2"
        )
    };
    assert_eq!(findings(&sheets("Em,start,,Go!,laps:++1,,60,quest run")), [""; 0]);
    let timed = sheets(
        "Em,start,,Go!,gate:true:5,norepeat,,quest run\nBo,start,gate=true,Made it.,laps:2,,,",
    );
    assert_eq!(findings(&timed), ["softlock quests.csv row 2: talk Em, wait 5"]);
}

#[test]
fn a_talk_that_traps_the_player_is_one_and_a_menu_that_the_game_closes_is_none() {
    let trap = "Bo,start,,,Pay.,take coin,,,yes,\n,,has.coin>9,,Leave.,,,,yes,never-reached";
    let found = findings(&errand(&trap.replacen("yes,", "yes,never-reached", 1)));
    assert_eq!(found, ["softlock quests.csv row 2: talk Em, choose Work?, talk Bo"]);
    assert_eq!(findings(&errand("Bo,start,,,Again.,,,,,endless-talk")), [""; 0]);
}

#[test]
fn a_quest_that_repeats_can_lock_in_its_second_round() {
    let sheets = format!(
        "== dialog\nnpc,node,say,effects\nEm,start,Fetch.,quest door
        == quests\nquest,stage,done,effects,flags\ndoor,open,has.key>0,take key,repeat\n{ITEMS}"
    );
    let found = findings(&sheets);
    assert!(found.len() == 1 && found[0].matches("talk Em").count() == 2, "{found:?}");
}

#[test]
fn an_endless_purse_hides_no_softlock_and_a_counter_that_goes_both_ways_invents_none() {
    let rich = format!(
        "{PEDLAR}\n,,,,Beg.,give coin,,,,endless-reward\n,,has.coin<3,,I am poor.,flag poor,,,,\n,,,,Gamble.,take coin 2,,,,"
    );
    let found = findings(&errand(&rich));
    assert!(found.len() == 1 && found[0].contains("choose Sell."), "{found:?}");

    let moody = errand(",,,,Praise.,gain trust 2,,,,\n,,,,Scold.,gain trust -3,,,,");
    assert_eq!(findings(&moody.replace("quest.door=“open”,,Here", "trust=7,,Here")), [""; 0]);
}

#[test]
fn a_shop_that_buys_and_sells_for_an_endless_wage_is_settled() {
    let shop = |more: &str| {
        findings(&format!(
            "npc,node,criteria,say,option,effects,ends,cooldown
            Smith,start,,Hi.,,,,
            ,,quest.arm=“none”,,Work?,quest arm,yes,
            ,,,,Buy.,take coin 10; give sword,yes,
            ,,,,Sell.,take sword; give coin 4,yes,
            ,,{more},,Chop.,give coin,yes,60
            ,,,,Bye.,,yes,
            == items\nid,name,description\nsword,S,x\ncoin,C,x
            == quests\nquest,stage,done\narm,buy,has.sword>0"
        ))
    };
    assert_eq!(shop(""), [""; 0]);
    assert_eq!(shop("quest.arm=“none”"), ["softlock quests.csv row 2: talk Smith, choose Work?"]);
}

#[test]
fn feelings_that_only_the_sheets_move_are_followed() {
    let sheets = "npc,node,criteria,say,option,effects,flags,ends
        Ann,start,,Hi.,,,,
        ,,affinity>=50,Darling!,,,,
        ,,quest.woo=“none”,,Woo.,quest woo,,yes
        ,,,,Flowers.,affinity {from} 20,norepeat,yes
        ,,quest.woo=“open”,,Insult.,affinity {from} -30,norepeat,yes
        ,,affinity>=20 quest.woo=“open”,,Kiss.,quest woo done,,yes
        ,,,,Bye.,,,yes
        == factions\nname,parents\nAnn,\nPlayer,
        == quests\nquest,stage\nwoo,go";
    let expected = [
        "softlock quests.csv row 2: talk Ann, choose Woo., talk Ann, choose Insult.",
        "never-reached rules.csv row 3: talk Ann",
    ];
    assert_eq!(findings(sheets), expected);
    assert_eq!(findings(&sheets.replace("20,norepeat", "20,")), [""; 0]);
    assert_eq!(findings(&format!("{sheets}\n== deeds\nname,impact\ngift,40")), [""; 0]);
}
