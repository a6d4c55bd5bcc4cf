//! What chance decides at a visit to a node, and what it does not.

use grs_story::Choice;
use grs_tests::TestHost;

use crate::*;

const DICE: &str = "name,concept,response\nIdle,idle,One.\n,,Two.\n,,Three.
    == dialog\nnpc,node,criteria,say,option,reply,next,ends
    Bo,start,randomnum<50,Lucky?,,,,\n,,randomnum>=50,Dice?,,,,
    ,,randomnum<50,,Luck,You win.,,yes\n,,,,Again,,start,\n,,,,Bye,,,yes";

fn table(seed: u64) -> TestHost {
    let host = TestHost::seeded(DICE, seed);
    cast(&host, 2, &[]);
    host
}

fn is_lucky(host: &TestHost) -> bool {
    host.options()[0] == "Luck"
}

#[test]
fn each_visit_draws_anew_for_its_line_and_its_options() {
    for seed in 0..4 {
        let host = table(seed);
        host.talk("Bo").unwrap();
        let visits = (0..200).filter(|_| {
            let was_lucky = is_lucky(&host);
            assert_eq!(host.last().text, if was_lucky { "Lucky?" } else { "Dice?" });
            host.choose("Again");
            was_lucky
        });
        assert!((70..130).contains(&visits.count()));
    }
}

#[test]
fn an_offer_holds_until_the_choice_whoever_else_draws() {
    let host = table(1);
    let em = enter(&host, "Em");
    let wins = (0..100).filter(|_| {
        host.story(|story| story.end_talk());
        host.talk("Bo").unwrap();
        let offered = host.options();
        em.replies("idle", 3);
        assert_eq!(host.options(), offered);
        is_lucky(&host) && host.story(|story| story.choose(Choice::At(0))).map(|()| true).unwrap()
    });
    assert!((30..70).contains(&wins.count()));
}

#[test]
fn an_offer_holds_through_a_save() {
    for seed in 0..20 {
        let (host, later) = (table(seed), table(seed + 100));
        host.talk("Bo").unwrap();
        load(&later, &saved(&host));
        assert_eq!(later.options(), host.options());
    }
}

#[test]
fn a_once_only_line_wins_a_tie_wherever_its_row_stands() {
    let (once, again) = (",New faces.,norepeat,yes", ",Back again?,,yes");
    for (first, second) in [(once, again), (again, once)] {
        let sheets =
            format!("== dialog\nnpc,node,criteria,say,flags,ends\nBo,start,{first}\n,,{second}");
        for seed in 0..30 {
            let host = TestHost::seeded(&sheets, seed);
            cast(&host, 2, &[]);
            for _ in 0..2 {
                host.talk("Bo").unwrap();
                host.listen();
            }
            assert_eq!(host.heard(), ["New faces.", "Back again?"]);
        }
    }
}

#[test]
fn a_better_score_still_beats_a_once_only_line_and_chance_picks_among_several() {
    let sheets = "== dialog\nnpc,node,criteria,say,flags,ends
        Bo,start,,A,norepeat,yes\n,,,B,norepeat,yes\n,,,C,,yes\nCy,start,,A,norepeat,yes\n,,from=“Ann”,Ann!,,yes";
    let openings = std::collections::BTreeSet::from_iter((0..30).map(|seed| {
        let host = TestHost::seeded(sheets, seed);
        cast(&host, 3, &[]);
        for npc in ["Cy", "Bo", "Bo", "Bo"] {
            host.talk(npc).unwrap();
            host.listen();
        }
        host.heard().concat()
    }));
    assert_eq!(Vec::from_iter(openings), ["Ann!ABC", "Ann!BAC"]);
}
