//! Eight small stories, with the clock stopped.

use grs_tests::TestHost;

use crate::{RULES, enter, judged};

fn forest() -> TestHost {
    TestHost::new(&format!(
        "{RULES}\n== factions\nname,parents
        spirits,\nspirit,spirits\nrealm,\nhouse,\nhorde,\nplayer,
        ranger,realm\ncaptain,house realm\ncrier,realm\nraider,horde\nwarlord,horde
        == affinities\nfrom,to,value
        ranger,spirits,80\n,captain,50\ncaptain,spirits,0\n,realm,80\n,house,50
        realm,spirits,40\n,ranger,60\nhouse,ranger,-30\nhorde,spirits,-60
        warlord,raider,50\nraider,warlord,70
        == deeds\nname,impact\nfell,-50\nrob,-20"
    ))
}

#[test]
fn a_lone_witness_who_dies_untold_changes_nobody_else() {
    let host = forest();
    let ranger = enter(&host, "ranger");
    host.deed("fell player spirit", &["ranger"]);
    let why = host.why("ranger", "player");
    assert_eq!((why.affinity, why.certainty), (-40.0, 40.0));
    let dead =
        grs_core::ActorProfile { is_disabled: true, ..grs_core::ActorProfile::named("ranger") };
    host.runtime.set_profile(&host, ranger.id, dead, false);
    assert_eq!((host.meet("ranger", "captain"), host.broadcast("ranger", "realm")), (0, 0));
    assert_eq!(["captain", "realm"].map(|it| host.affinity(it, "player")), [0.0, 0.0]);
}

#[test]
fn the_best_liked_parent_counts_and_a_listener_judges_afresh() {
    let host = forest();
    assert_eq!(host.affinity("captain", "ranger"), 60.0);
    host.deed("fell player spirit", &["ranger"]);
    judged(&host);
    assert_eq!(host.meet("ranger", "captain"), 1);
    assert_eq!(judged(&host), [("captain".into(), 0.0)]);
    assert_eq!((host.memories("captain"), host.affinity("captain", "player")), (0, 0.0));
}

#[test]
fn hearsay_counts_as_far_as_the_teller_is_liked_and_only_once() {
    let host = forest();
    host.deed("fell player spirit", &["raider"]);
    assert_eq!(host.affinity("raider", "player"), 30.0);
    for news in [1, 0] {
        assert_eq!(host.meet("warlord", "raider"), news);
        assert_eq!(host.affinity("warlord", "player"), 15.0);
    }
}

#[test]
fn a_broadcast_gives_the_members_their_factions_view_to_go_on_from() {
    let host = forest();
    host.deed("fell player spirit", &["ranger", "crier"]);
    assert_eq!(host.affinity("ranger", "player"), -40.0);
    host.broadcast("crier", "realm");
    let views = || ["realm", "captain", "ranger"].map(|it| host.affinity(it, "player"));
    assert_eq!(views(), [-20.0, -20.0, -20.0]);
    assert_eq!(host.memories("ranger"), 0);
    host.deed("rob player ranger", &[]);
    assert_eq!(views(), [-20.0, -20.0, -40.0]);
}

#[test]
fn a_lover_keeps_her_house_and_its_feud_with_everyone_else() {
    let host = TestHost::new(&format!(
        "{RULES}\n== factions\nname,parents\nred,\nblue,\nshe,red\nhe,blue\ncousin,blue
        == affinities\nfrom,to,value\nred,blue,-80\nblue,red,-80\nshe,he,90\nhe,she,90"
    ));
    assert_eq!(["he", "cousin"].map(|it| host.affinity("she", it)), [90.0, -80.0]);
    assert!(host.society(|view| view.is_in(&"she".into(), &"red".into())));
}

#[test]
fn a_motivation_can_outweigh_a_friendship() {
    let host = TestHost::new(&format!(
        "{RULES}\n== factions\nname,motivations\nplayer,\npartner,\nchief,justice:1
        == affinities\nfrom,to,value\nchief,partner,25
        == deeds\nname,impact,bearings\nreport,-40,justice:+60"
    ));
    host.deed("report player partner", &["chief"]);
    assert_eq!(judged(&host), [("partner".into(), -40.0), ("chief".into(), 50.0)]);
}

#[test]
fn one_insult_brings_a_swing_on_a_bad_day_and_a_shrug_on_a_good_one() {
    for (day, after, answer) in
        [("-50 40 0", [-70.0, 50.0], "swing"), ("50 0 0", [30.0, 10.0], "shrug")]
    {
        let host = TestHost::new(&format!(
            "name,concept,criteria,response\nSwing,witnessed,pleasure<=-60 arousal>=45,swing\nShrug,witnessed,,shrug
            == factions\nname,baseline\nplayer,\nhost,{day}\n== deeds\nname,impact\ninsult,-20"
        ));
        enter(&host, "host");
        host.deed("insult player host", &[]);
        assert_eq!(host.emotion("host")[..2], after);
        assert_eq!(host.heard(), [answer]);
    }
}

#[test]
fn each_reach_informs_one_guard_more() {
    let host = TestHost::new(
        "name,concept,response,delay\nSaw,witnessed,{who} by {reach},0
        == factions\nname,parents\nplayer,\nguards,\nnorth,guards\nsouth,guards
        attacked,north\nwatching,south\nlistening,south\nsquadmate,north\nstranger,south
        == deeds\nname,impact,reach\nvictim,-50,victim\nsight,-50,sight\nshout,-50,shout\nradio,-50,radio\nhive,-50,hive",
    );
    let guards = [
        ("attacked", 0.0),
        ("watching", 3.0),
        ("listening", 6.0),
        ("squadmate", 90.0),
        ("stranger", 99.0),
    ];
    let actors = guards.map(|(name, x)| enter(&host, name).at(x));
    host.blind.borrow_mut().push(actors[2].id);
    let reaches = ["victim", "sight", "shout", "radio", "hive"];
    let all: Vec<_> =
        guards.iter().zip(reaches).map(|((name, _), by)| format!("{name} by {by}")).collect();
    for (count, reach) in (1..).zip(reaches) {
        assert_eq!(host.open_deed(&format!("{reach} player attacked")), count);
        assert_eq!(host.heard(), all[..count]);
        host.advance(0.0);
    }
}
