//! Looking an affinity up, and what deeds do to it.

use grs_social::Settings;
use grs_tests::TestHost;

use crate::{RULES, configure, judged, judges, saved, town};

fn kin(factions: &str, affinities: &str) -> TestHost {
    TestHost::new(&format!(
        "{RULES}\n== factions\nname,parents\n{factions}\n== affinities\nfrom,to,value\n{affinities}"
    ))
}

#[test]
fn the_subject_goes_before_its_ancestors_even_if_only_a_parent_has_a_view_of_it() {
    let host = kin("a,P\nP,\nb,Q\nQ,G\nG,\nc,Q\nd,G", "a,Q,10\nP,b,20\n,Q,30\n,G,40");
    assert_eq!(["b", "c", "d"].map(|it| host.affinity("a", it)), [20.0, 10.0, 40.0]);
}

#[test]
fn ancestors_that_are_liked_alike_go_by_nearness_and_then_as_listed() {
    let host = kin("a,P Q\nP,G\nQ,\nG,\nx,\ny,\nz,", "P,x,1\nQ,x,2\n,y,3\nG,y,4\n,z,5");
    assert_eq!(["x", "y", "z"].map(|it| host.affinity("a", it)), [1.0, 3.0, 5.0]);
    host.engine(|it| grs_social::set_affinity(it, &"a".into(), &"G".into(), 1.0)).unwrap();
    host.engine(|it| grs_social::set_affinity(it, &"a".into(), &"P".into(), -1.0)).unwrap();
    assert_eq!(["x", "y"].map(|it| host.affinity("a", it)), [2.0, 4.0]);
}

#[test]
fn oneself_is_100_and_sharing_a_trait_is_worth_nothing_unless_a_row_says() {
    let host = kin("a,brave club\nb,brave\nc,club\nbrave,\nclub,", "club,club,30\nc,c,5");
    let pairs = [("a", "a"), ("a", "b"), ("a", "c"), ("c", "c")];
    assert_eq!(
        pairs.map(|(judge, subject)| host.affinity(judge, subject)),
        [100.0, 0.0, 30.0, 5.0]
    );
}

#[test]
fn each_remembered_repeat_halves_a_deed_until_it_is_forgotten() {
    let host = town("");
    (0..7).for_each(|_| _ = host.deed("gift Sam Em", &[]));
    let values: Vec<f64> = judged(&host).into_iter().map(|it| it.1).collect();
    assert_eq!(values, [20.0, 10.0, 5.0, 2.5, 1.25, 0.625, 0.625]);
    assert_eq!((host.affinity("Em", "Sam"), host.memories("Em")), (38.75, 5));
    host.deed("gift Al Em", &[]);
    host.advance(59.9);
    assert_eq!(host.memories("Em"), 6);
    host.advance(0.1);
    assert_eq!((host.affinity("Em", "Sam"), host.memories("Em")), (38.75, 0));
    host.deed("gift Sam Em", &[]);
    assert_eq!(judged(&host), [("Em".into(), 20.0), ("Em".into(), 20.0)]);
}

#[test]
fn a_deed_lasts_half_an_hour_unless_its_row_says() {
    let host = town("");
    host.deed("hit Sam Em", &[]);
    host.deed("kill Al Em", &[]);
    host.advance(1799.0);
    assert_eq!(host.memories("Em"), 2);
    host.advance(1e6);
    assert_eq!(host.memories("Em"), 1);
}

#[test]
fn blame_falls_on_the_doers_first_parent_and_so_on_its_kind() {
    let host = town("");
    host.deed("kill Sam Bo", &["Cy"]);
    assert_eq!(["Sam", "gang", "Al"].map(|it| host.affinity("Cy", it)), [-50.0, -25.0, -25.0]);
    assert_eq!(host.why("Cy", "Al").certainty, 0.0);
    assert_eq!(
        host.why("Cy", "Al").to_string(),
        "Cy feels -25 about Al\n  Al is in gang, and this is what Cy feels about gang.\n  0 to begin with\n  \
         -25 in blame for kill by Sam to Bo, witnessed by Cy"
    );
}

#[test]
fn why_adds_up_from_the_sheet_through_each_deed_and_its_tellers() {
    let host = town("");
    host.deed("gift Di Em", &[]);
    host.advance(30.0);
    host.deed("kill Di Al", &["Em"]);
    host.deed("hit Di Em", &[]);
    host.meet("Em", "Bo");
    host.meet("Bo", "Cy");
    host.advance(30.0);
    assert_eq!(
        host.why("Cy", "Di").to_string(),
        "Cy feels +45 about Di\n  +50 as town then felt about town\n  \
         -10 for hit by Di to Em, witnessed by Em, who told Bo, who told Cy\n  \
         +5 from effects and forgotten deeds"
    );
    assert_eq!(
        host.why("Em", "Bo").to_string(),
        "Em feels +100 about Bo\n  +100 from the affinities sheet"
    );
    host.deed("gift Bo Em", &[]);
    assert!(
        host.why("Em", "Bo")
            .to_string()
            .ends_with("0 for gift by Bo to Em (judged +20), witnessed by Em")
    );
}

#[test]
fn the_doer_does_not_judge_and_a_faction_that_is_the_target_does_not_know_by_magic() {
    let host = town("");
    assert_eq!(host.deed("hit Em town", &["Em", "Cy", "Cy"]), 1);
    assert_eq!(judged(&host), [("Cy".into(), -20.0)]);
    assert_eq!(host.affinity("town", "Em"), 50.0);
}

#[test]
fn a_member_who_sees_a_deed_beside_its_faction_counts_it_once() {
    for witnesses in [["town", "Cy"], ["Cy", "town"]] {
        let host = town("");
        host.deed("hit Sam Em", &witnesses);
        assert_eq!(["town", "Cy"].map(|it| host.affinity(it, "Sam")), [-20.0, -20.0]);
    }
}

#[test]
fn a_secret_passes_its_target_by_and_a_victims_deed_everyone_else() {
    let host = town("");
    host.deed("steal Sam Em", &["Bo"]);
    assert_eq!(judges(&host), ["Bo"]);
    host.deed("whisper Sam Em", &["Bo"]);
    assert_eq!(judges(&host), ["Em"]);
}

#[test]
fn traits_hand_down_each_motivation_and_the_nearest_counts() {
    let host = TestHost::new(&format!(
        "{RULES}\n== factions\nname,parents,motivations\nSam,,\npious,,faith:1 peace:0.5\nmonk,pious,peace:100%\nEm,monk,faith:0\nBo,pious,
        == deeds\nname,bearings\npray,faith:30 peace:10"
    ));
    host.deed("pray Sam", &["Em", "Bo"]);
    assert_eq!(judged(&host), [("Em".into(), 10.0), ("Bo".into(), 35.0)]);
}

#[test]
fn joining_and_leaving_change_what_is_inherited_and_refuse_a_cycle() {
    let host = town("");
    let join = |who: &str, it: &str| {
        host.engine(|engine| grs_social::join(engine, &who.into(), &it.into()))
    };
    let leave = |who: &str, it: &str| {
        host.engine(|engine| grs_social::leave(engine, &who.into(), &it.into()))
    };
    assert_eq!((join("gang", "town"), join("gang", "town")), (Ok(true), Ok(false)));
    assert_eq!(host.affinity("Em", "Sam"), 50.0);
    let before = saved(&host);
    assert_eq!(
        join("town", "Sam").unwrap_err(),
        "`town` cannot join `Sam`, or it would be its own ancestor."
    );
    assert_eq!(
        leave("Sam", "town").unwrap_err(),
        "`Sam` is in `town` only through `gang`. Leave that instead."
    );
    assert_eq!(saved(&host), before);
    assert_eq!((leave("Sam", "gang"), leave("Sam", "gang")), (Ok(true), Ok(false)));
    assert_eq!(["Sam", "Al"].map(|it| host.affinity("Em", it)), [0.0, 50.0]);
    assert_eq!((join("Sam", "gang"), host.affinity("Em", "Sam")), (Ok(true), 50.0));
}

#[test]
fn an_unknown_name_is_an_error_that_changes_nothing() {
    let host = town("");
    let before = saved(&host);
    let error = |deed, witnesses| host.deed_among(deed, Some(witnesses)).unwrap_err();
    assert_eq!(error("hti Sam Em", &[]), "no loaded deeds sheet has `hti`. Did you mean `hit`?");
    assert_eq!(
        error("hit Samm Em", &[]),
        "no factions sheet and no actor has the name `Samm`. Did you mean `Sam`?"
    );
    assert!(error("hit Sam Zed", &[]).contains("`Zed`"));
    assert!(error("hit Sam Em", &["Bo", "Zed"]).contains("`Zed`"));
    assert!(
        host.engine(|it| grs_social::set_affinity(it, &"Em".into(), &"Bo".into(), f64::NAN))
            .is_err()
    );
    assert!(host.engine(|it| grs_social::feel(it, &"Em".into(), [1.0, f64::NAN, 0.0])).is_err());
    assert_eq!((saved(&host), host.changes.take()), (before, vec![]));
    let barks = TestHost::new(RULES);
    assert_eq!(
        barks.deed_among("hit Sam Em", None).unwrap_err(),
        "no loaded database has a factions sheet."
    );
    assert_eq!(saved(&barks)["layers"], serde_json::json!({}));
}

#[test]
fn a_full_memory_loses_its_slightest_deed_and_still_tires_of_repeats() {
    let host = town("");
    configure(&host, Settings { most_deeds: 4, ..Settings::default() });
    for deed in
        ["hit Sam Em", "hit Al Em", "kill Cy Em", "hit Di Em"].into_iter().chain(["gift Sam Em"; 3])
    {
        host.deed(deed, &[]);
    }
    assert_eq!(judged(&host).last(), Some(&("Em".into(), 5.0)));
    let kept = host.society(|view| view.memories(&"Em".into()));
    assert_eq!(
        Vec::from_iter(kept.iter().map(|it| it.deed.kind.as_str())),
        ["kill", "gift", "gift", "gift"]
    );
}

#[test]
fn of_too_many_feelings_those_that_have_moved_least_go() {
    let strangers: String = (0..40).map(|number| format!("\ns{number}")).collect();
    let host = town(&format!("== more factions\nname{strangers}"));
    configure(&host, Settings { most_feelings: 8, ..Settings::default() });
    host.deed("hit Sam Em", &[]);
    host.engine(|it| grs_social::set_affinity(it, &"Em".into(), &"Al".into(), 1.0)).unwrap();
    (0..40).for_each(|number| _ = host.deed(&format!("gift s{number} Em"), &[]));
    assert_eq!(
        ["Sam", "Al", "s0", "s39"].map(|it| host.affinity("Em", it)),
        [-40.0, 1.0, 0.0, 20.0]
    );
    assert_eq!(
        saved(&host)["layers"]["social"]["characters"]["Em"]["feelings"].as_array().unwrap().len(),
        8
    );
}
