use grs_tests::{all_places, compile, database};

use crate::*;

fn found(rows: &str) -> Vec<String> {
    all_places(&compile(&format!("{HEADER}\n{rows}")))
}

#[test]
fn sound_sheets_draw_no_remark_and_survive_being_stored() {
    assert_eq!(found(ROOM), NOTHING);
    assert_eq!(database(&sheets("")).behaviours.len(), 7);
}

#[test]
fn each_slip_is_reported_at_its_cell() {
    for (rows, expected) in [
        ("a,,call,b,,,,,", "unknown-behaviour D2"),
        ("a,,anim,x,,,b,,", "unknown-behaviour G2"),
        ("a,,anim,x,shock b,,,,", "unknown-behaviour E2"),
        ("a,,anim,x,,,,,\n,goal=“b”,anim,x,,,,,", "unknown-behaviour B3"),
        ("a,,call,a,,,,,", "call-cycle D2"),
        ("a,,call,b,,,,,\nb,,anim,x,,,,,\n,,call,a,,,,,", "call-cycle D4"),
        ("a,,aim,x,,,,,", "bad-step C2"),
        ("a,,say,Hello,,,,,", "bad-step C2"),
        ("a,,anim,x,,,b,,\nb,,call,c,,,,,\nc,,hold,,,,,,", "bad-step G2"),
        ("a,,,x,,,,,", "missing-value C2"),
        ("a,,anim,,,,,,", "missing-value D2"),
        ("a,,wait,soon,,,,,", "bad-number D2"),
        ("a,,wait,5 2,,,,,", "bad-number D2"),
        ("a,,hold,,,,,atomic,", "bad-flag H2"),
        ("a,,move,,,,,nowait,", "bad-flag H2"),
        ("a,,anim,x,,,,atmoic,", "bad-flag H2"),
        ("a,,anim,x,,object.sips:1,,,", "suspect-cell F2"),
        ("a,object.water>0,anim,x,,watr:--1,,,", "similar-name F2"),
        ("a,object.watr>0,anim,x,,water:--1,,,", "similar-name F2"),
        ("a,object.watr>0,anim,x,,water:--1,,,\n,object.water=0,anim,y,,,,,", "similar-name B2"),
        ("a,,anim,x,look,,,,", "bad-effect E2"),
        ("a,,anim,x,look Bo soon,,,,", "bad-effect E2"),
        ("a,,dispatch,cheers,,,,,", "unknown-concept D2"),
        ("a,,,,,,,,", "empty-group A2"),
        ("a,,anim,x,,,,,\na,,anim,y,,,,,", "duplicate-name A3"),
    ] {
        assert_eq!(found(rows), [expected.replace(' ', " behaviours.csv:")], "{rows}");
    }
}

#[test]
fn a_rule_that_favours_an_unknown_offer_is_told_the_nearest() {
    let compiled = compile(&sheets("== rules\nname,concept,criteria\nA,decide,offer=“drnik”"));
    assert_eq!(all_places(&compiled), ["unknown-behaviour rules.csv:C2"]);
    assert!(compiled.diagnostics[0].to_string().contains("drink"));
}

#[test]
fn a_chain_of_calls_of_any_length_is_checked() {
    let chain = |length: usize| {
        let calls = (0..length).map(|it| format!("b{it},,call,b{},,,,,\n", it + 1));
        found(&format!("{}b{length},,anim,x,,,,,", String::from_iter(calls)))
    };
    assert_eq!(chain(grs_performer::DEEPEST_CALL - 1), NOTHING);
    assert_eq!(chain(grs_performer::DEEPEST_CALL), ["limit behaviours.csv:D2"]);
    assert_eq!(chain(5000).len(), 1);
}
