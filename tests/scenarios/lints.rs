//! Tests each lint, on sheets where it should warn and where it should not.

use grs_tests::{all_places, compile};

use crate::NOTHING;

const CRITERIA: &str = "== criteria\nname,fact,match,weight,optional\n#allow: unused-criterion
    Hurt,hp,<30\nWell,hp,>70\nRain,sky,“rain”\nRich,gold,>$price\nHeavy,hp,<30,5\nMaybe,luck,1,2,yes\nBad,luck,0,-3,yes";

fn lints(sheets: &str) -> Vec<String> {
    all_places(&compile(sheets))
}

fn message(sheets: &str) -> String {
    compile(sheets).diagnostics.remove(0).message
}

fn rules(rows: &str) -> String {
    format!("name,concept,criteria,flags,response,cooldown,resaydelay\n{rows}\n{CRITERIA}")
}

#[test]
fn a_rule_that_contradicts_itself() {
    let with = |terms: &str| rules(&format!("A,hi,\"{terms}\",,Hi"));
    let impossible = [
        "Hurt Well",
        "Hurt !Hurt",
        "hp<3 hp>=3",
        "Rain sky=“snow”",
        "Rich !Rich",
        "hp=missing Hurt",
        "Hurt|Well hp=50",
        "Hurt|Rain hp>50 sky=missing",
        "hp>=1 hp<=1 hp!=1",
        "concept=“bye”",
        "randomnum>=100",
        "hp>5,<3",
    ];
    for terms in impossible {
        assert_eq!(lints(&with(terms)), ["contradiction rules.csv:C2"], "{terms}");
    }
    let possible = [
        "!Hurt !Well",
        "hp<=3 hp>=3",
        "hp>1 hp<2",
        "Hurt|Rain Well",
        "Maybe luck=0",
        "hp!=1 hp=missing",
        "Rich gold<0",
    ];
    for terms in possible {
        assert_eq!(lints(&with(terms)), NOTHING, "{terms}");
    }
    assert!(message(&with("Hurt Rain Well")).starts_with("`Hurt` and `Well` cannot both hold"));
}

#[test]
fn a_criterion_that_nothing_passes_is_reported_once_at_its_match() {
    let sheets =
        "name,criteria\nA,C\nB,C a=1\n== criteria\nname,fact,match\nC,sky,\"“rain”,“snow”\"";
    assert_eq!(lints(sheets), ["contradiction criteria.csv:C2"]);
    assert!(message(sheets).ends_with("join them with `|`"));
}

#[test]
fn a_rule_that_another_always_beats() {
    let beaten = [
        "A,hi,Hurt Rain,,a\nB,hi,Heavy,,b",
        "A,hi,hp<10,,a\nB,hi,Hurt hp<50,,b",
        "A,hi,Hurt,,a\nB,hi,,first,b",
        "A,hi,Hurt,last,a\nB,hi|bye,,,b",
        "A,hi,Hurt Maybe,,a\nB,,Heavy Maybe,,",
        "A,hi,Hurt|Rain,,a\nB,hi,Rain|Hurt,first,b",
        "A,hi,Rich,,a\nB,hi,Rich randomnum<100,,b\n,,,norepeat,c",
    ];
    for rows in beaten {
        assert_eq!(lints(&rules(rows)), ["always-beaten rules.csv:A2"], "{rows}");
    }
    assert!(
        message(&rules(beaten[0]))
            .contains("so does `B` (rules.csv, cell A3), which scores higher")
    );
}

#[test]
fn a_rule_that_ties_or_steps_in_is_not_beaten() {
    let rivals = [
        "Heavy,norepeat,b",
        "Heavy,,b,5",
        "Heavy,,b,,5",
        "Heavy Rain,,b",
        "Hurt,,b",
        "Hurt Maybe,,b",
        "Hurt hp<50 Bad,,b",
    ];
    for rival in rivals {
        assert_eq!(lints(&rules(&format!("A,hi,Hurt,,a\nB,hi,{rival}"))), NOTHING, "{rival}");
    }
    let nested = |flags: &str| {
        lints(&format!(
            "name,concept,flags,responses\nA,hi,,Outer\nB,hi,first,Outer
             == responses\nname,flags,responsetype,response\nOuter,,group,Inner\nInner,{flags},,Hi"
        ))
    };
    assert_eq!((nested("").len(), nested("norepeat").len()), (1, 0));
}

#[test]
fn unused_criteria_groups_and_concepts() {
    let sheets = "name,concept,criteria,responses\nA,idle,!Used,Outer\n#B,idle,Unused,Spare
        == criteria\nname,fact,match\nUsed,a,1\nUnused,a,2\n== concepts\nname,priority\nidel,1
        == responses\nname,responsetype,response\nOuter,group,Inner\nInner,,Hi\nSpare,,Bye";
    assert_eq!(
        lints(sheets),
        [
            "unused-concept concepts.csv:A2",
            "unused-criterion criteria.csv:A3",
            "unused-group responses.csv:A4",
            "similar-name rules.csv:B2"
        ]
    );
    assert!(message(sheets).ends_with("did you mean `idle`?"));
    assert_eq!(lints("name,who,response\nA,em,Hm?\n== concepts\nname,priority\nhit,1"), NOTHING);
}

#[test]
fn a_then_that_no_rule_answers() {
    let with = |then: &str| {
        format!(
            "name,who,concept,criteria,flags,response,then\nA,Em,hi,,,Hi,{then}\nB,Bo,reply,,,Hello
             C,,topic,about=“cats”,,Meow\nD,,gossip,from=“Al”,,Really?\nE,,,,last,Hm"
        )
    };
    let unanswered = [
        ("any relpy", "no rule answers the concept `relpy`; did you mean `reply`?"),
        ("any reply.", "no rule answers the concept `reply.`; did you mean `reply`?"),
        ("Boo reply", "no rule lets `Boo` answer the concept `reply`; did you mean `Bo`?"),
        ("self reply", "no rule lets `Em` answer"),
        ("any topic about:“dogs”", "no rule for the concept `topic` fits"),
        ("all gossip", "no rule for the concept `gossip` fits"),
        (
            "reply 0.5",
            "`reply` is read as whom to ask, and `0.5` as the concept; did you mean `any",
        ),
    ];
    let cut_short = compile(&with(" all hands."));
    assert!(cut_short.diagnostics[0].to_string().contains("if a comma cut this off a line"));
    for (then, cause) in unanswered {
        assert_eq!(lints(&with(then)), ["unanswered-then rules.csv:G2"], "{then}");
        assert!(message(&with(then)).starts_with(cause), "{}", message(&with(then)));
    }
    for then in [
        "any reply",
        "from reply",
        "bo reply",
        "Al topic",
        "self topic about:“Cats”",
        "self reply who:“Bo”",
    ] {
        assert_eq!(lints(&with(then)), NOTHING, "{then}");
    }
    assert_eq!(
        lints("name,concept,criteria,response,then\nA,hi,,Hi,any x\nB,,from=exists,What?"),
        NOTHING
    );
}

#[test]
fn a_chain_that_never_ends() {
    let header =
        "name,who,concept,criteria,flags,response,odds,then,applyactor\nIn,,hi,,,Hi,,any ping";
    let with = |rows: &str| format!("{header}\nPing,Em,ping,,,a,,Bo pong 1\n{rows}");
    let endless = with("Pong,Bo,pong,,,b,,from ping\n,,,,,c,,Em ping");
    assert_eq!(lints(&endless), ["endless-chain rules.csv:H3"]);
    assert!(message(&endless).contains("`pong`, then `ping`, then `pong` again"));
    assert_eq!(
        lints("name,concept,response,then\nA,a,Again,self a"),
        ["endless-chain rules.csv:D2"]
    );

    let ending = [
        "Pong,Bo,pong,,,b",
        "Pong,Bo,pong,,norepeat,b,,from ping",
        "Pong,Bo,pong,,,b,90,from ping",
        "Pong,Bo,pong,,,b,,from ping\n,,,,,Enough.",
        "Pong,Bo,pong,n<3|missing,,b,,from ping,n:++1",
        "Pong,Bo,pong,,,b,,from ping,n:++1\nStop,Bo,pong,n>3,,Enough.",
        "Pong,Bo,pong,,,b,,from ping\n== concepts\nname,cooldown\nping,60",
    ];
    for rows in ending {
        assert_eq!(lints(&with(rows)), NOTHING, "{rows}");
    }
}

#[test]
fn a_fact_used_as_both_text_and_number_is_reported_where_it_is_the_exception() {
    let sheets = "name,concept,criteria,applyworld\nA,a,level=“3”\nB,b,level>2\nC,c,level<9,level:“top”\nD,d,,level:++1
        E,e,from=3 size=1|“big”";
    assert_eq!(
        lints(sheets),
        ["mixed-types rules.csv:C2", "mixed-types rules.csv:D4", "mixed-types rules.csv:C6"]
    );
    assert!(
        message(sheets)
            .contains("is tested as text here, but rules.csv, cell C3 tests it as a number")
    );
    assert_eq!(lints("name,concept,criteria\nA,a,met=true\nB,b,met>0"), NOTHING);
}

#[test]
fn a_broken_placeholder() {
    let with = |text: &str| lints(&format!("name,concept,response\nA,hi,{text}"));
    for text in [
        "Hi {name",
        "Hi name}",
        "Hi {}",
        "Hi {player name}",
        "Hi {$name}",
        "{a{b}",
        "{gap:.1f}",
        "{gap:0.}",
        "{gap:0.0000000}",
        "{:0}",
        "{{name}",
        "やあ｛name｝",
    ] {
        assert_eq!(with(text), ["bad-placeholder rules.csv:C2"], "{text}");
    }
    for text in ["Hi { name }", "{{literal}}", "{{{name}}}", "{名前}さん", "{gap:0.00}"] {
        assert_eq!(with(text), NOTHING, "{text}");
    }
}

#[test]
fn a_name_in_one_row_that_is_a_slip_away_from_a_familiar_one() {
    let familiar = "name,who,concept,criteria,response,then
        A,Em,greet,health<1 door1=1,a\nB,Em,greet,health=2 door1=1,b\nC,Em,greet,health>3 door1=1,c\nD,,bye,,d";
    let with = |row: &str| lints(&format!("{familiar}\nZ,{row}"));
    let slips = [
        ("Em.,x,,z", "B"),
        ("Ｅｍ,x,,z", "B"),
        ("Emm,x,,z", "B"),
        ("Bo,gerete,,z", ""),
        ("Bo,geret,,z", "C"),
        ("Bo,x,helth=1,z", "D"),
        ("Bo,x,randomnun<5,z", ""),
        ("Bo,x,,z,Emm bye", "F"),
        ("Ed,x,,z", ""),
        ("Bo,greet2,door2=1,z", ""),
        ("Bo,great,wealth=1,z", ""),
        ("Bo,greets,,z", ""),
    ];
    for (row, column) in slips {
        let expected = (!column.is_empty()).then(|| format!("similar-name rules.csv:{column}6"));
        assert_eq!(with(row), Vec::from_iter(expected), "{row}");
    }
    let seldom = "name,who,concept\nA,Em,a\nB,Em,b\nC,Em.,c\nD,Emm,d";
    assert_eq!(lints(seldom), ["similar-name rules.csv:B4"]);
}

#[test]
fn a_warning_is_silenced_for_a_row_its_variants_or_a_sheet() {
    let with = |allow: [&str; 3]| {
        lints(&format!(
            "name,concept,response,allow\nA,a,{{,{}\n,,}},{}\nB,b,{{,\n{}",
            allow[0], allow[1], allow[2]
        ))
    };
    let at = |rows: &[u32]| {
        rows.iter().map(|it| format!("bad-placeholder rules.csv:C{it}")).collect::<Vec<_>>()
    };
    assert_eq!(with(["unused-group", "", "# allow me: a remark"]), at(&[2, 3, 4]));
    assert_eq!(with(["", "bad-placeholder", ""]), at(&[2, 4]));
    assert_eq!(with(["unused-group Bad_Placeholder", "", ""]), at(&[4]));
    assert_eq!(with(["", "", "# Allow: bad-placeholder"]), NOTHING);

    let compiled = compile("name,concept,odds,response,allow\nA,a,lots,Hi,bad-number unused-grup");
    assert_eq!(
        all_places(&compiled),
        ["bad-number rules.csv:C2", "bad-allow rules.csv:E2", "bad-allow rules.csv:E2"]
    );
    assert!(compiled.diagnostics[2].message.ends_with("did you mean `unused-group`?"));
}

#[test]
fn an_error_sets_off_no_lint_and_hides_no_unrelated_one() {
    let misspelt =
        "name,concept,criteria\nA,hi,Hrut\nB,hi,a=1 a=2\n== criteria\nname,fact,match\nHurt,hp,<5";
    assert_eq!(lints(misspelt), ["unknown-criterion rules.csv:C2", "contradiction rules.csv:C3"]);
    let flagged = "name,concept,flags,response,then\nA,hi,,a,any x\nB,hi,first norepat,b";
    assert_eq!(lints(flagged), ["unanswered-then rules.csv:E2", "bad-flag rules.csv:C3"]);
}
