//! What chance decides at a visit to a node, and what it does not.

use grs_story::Choice;
use grs_tests::TestHost;

use crate::*;

const DICE: &str = "name,concept,response\nIdle,idle,One.\n,,Two.\n,,Three.
    == dialog\nnpc,node,criteria,say,option,reply,next,ends
    Bo,start,randomnum<50,Lucky?,,,,\n,,randomnum>=50,Dice?,,,,
    ,,randomnum<50,,Luck,You win.,,yes\n,,,,Again,,start,\n,,,,Bye,,,yes";

fn table(seed: u64) -> TestHost {
    let stage = TestHost::seeded(DICE, seed);
    cast(&stage, 2, &[]);
    stage
}

fn is_lucky(stage: &TestHost) -> bool {
    stage.options()[0] == "Luck"
}

#[test]
fn each_visit_draws_anew_for_its_line_and_its_options() {
    for seed in 0..4 {
        let stage = table(seed);
        stage.talk("Bo").unwrap();
        let visits = (0..200).filter(|_| {
            let was_lucky = is_lucky(&stage);
            assert_eq!(stage.last().text, if was_lucky { "Lucky?" } else { "Dice?" });
            stage.choose("Again");
            was_lucky
        });
        assert!((70..130).contains(&visits.count()));
    }
}

#[test]
fn an_offer_holds_until_the_choice_whoever_else_draws() {
    let stage = table(1);
    let em = enter(&stage, "Em");
    let wins = (0..100).filter(|_| {
        stage.story(|story| story.end_talk());
        stage.talk("Bo").unwrap();
        let offered = stage.options();
        em.replies("idle", 3);
        assert_eq!(stage.options(), offered);
        is_lucky(&stage) && stage.story(|story| story.choose(Choice::At(0))).map(|()| true).unwrap()
    });
    assert!((30..70).contains(&wins.count()));
}

#[test]
fn an_offer_holds_through_a_save() {
    for seed in 0..20 {
        let (stage, later) = (table(seed), table(seed + 100));
        stage.talk("Bo").unwrap();
        load(&later, &saved(&stage));
        assert_eq!(later.options(), stage.options());
    }
}

#[test]
fn a_once_only_line_wins_a_tie_wherever_its_row_stands() {
    let (once, again) = (",New faces.,norepeat,yes", ",Back again?,,yes");
    for (first, second) in [(once, again), (again, once)] {
        let sheets =
            format!("== dialog\nnpc,node,criteria,say,flags,ends\nBo,start,{first}\n,,{second}");
        for seed in 0..30 {
            let stage = TestHost::seeded(&sheets, seed);
            cast(&stage, 2, &[]);
            for _ in 0..2 {
                stage.talk("Bo").unwrap();
                stage.listen();
            }
            assert_eq!(stage.heard(), ["New faces.", "Back again?"]);
        }
    }
}

#[test]
fn a_better_score_still_beats_a_once_only_line_and_chance_picks_among_several() {
    let sheets = "== dialog\nnpc,node,criteria,say,flags,ends
        Bo,start,,A,norepeat,yes\n,,,B,norepeat,yes\n,,,C,,yes\nCy,start,,A,norepeat,yes\n,,from=“Ann”,Ann!,,yes";
    let openings = std::collections::BTreeSet::from_iter((0..30).map(|seed| {
        let stage = TestHost::seeded(sheets, seed);
        cast(&stage, 3, &[]);
        for npc in ["Cy", "Bo", "Bo", "Bo"] {
            stage.talk(npc).unwrap();
            stage.listen();
        }
        stage.heard().concat()
    }));
    assert_eq!(Vec::from_iter(openings), ["Ann!ABC", "Ann!BAC"]);
}
