//! Tests how mistakes in sheets are reported.

use grs_import::DiskFolder;
use grs_tests::{compile, places};

const MISSPELT: &str = "name,criteria,responses\n\nEmIdleClose,PlayerClsoe,EmIdel
    == criteria\nname,fact,match\nPlayerClose,distance,<300\n== responses\nname,response\nEmIdle,Hi";

#[test]
fn a_diagnostic_names_the_cause_the_cell_and_the_nearest_name() {
    let compiled = compile(MISSPELT);
    assert_eq!(
        compiled.diagnostics[0].to_string(),
        "error[unknown-criterion]: no criterion is named `PlayerClsoe`\n  \
         --> rules.csv, cell B3 (rule `EmIdleClose`)\n  \
         help: did you mean `PlayerClose`?"
    );
    assert_eq!(
        serde_json::to_value(&compiled.diagnostics[1]).unwrap(),
        serde_json::json!({
            "severity": "error", "code": "unknown-group", "file": "rules.csv", "row": 3, "column": "C",
            "message": "no group is named `EmIdel`; did you mean `EmIdle`?",
        })
    );
    assert!(compiled.database.is_none());
}

#[test]
fn one_run_collects_every_error_without_echoes() {
    let compiled = compile(
        "name,criteria,flags,responses,applyactor
         A,Broken Nope hp<x AlsoNope,frist,G,a b
         bad name,Nope,,Gone,
         == criteria\nname,fact,match,weight\nBroken,x,<<,heavy
         == responses\nname,responsetype,response,odds\nG,group,Lost,lots",
    );
    assert_eq!(
        places(&compiled),
        [
            "bad-match criteria.csv:C2",
            "bad-number criteria.csv:D2",
            "unknown-group responses.csv:C2",
            "bad-number responses.csv:D2",
            "bad-match rules.csv:B2",
            "unknown-criterion rules.csv:B2",
            "unknown-criterion rules.csv:B2",
            "bad-flag rules.csv:C2",
            "bad-apply rules.csv:E2",
            "bad-apply rules.csv:E2",
            "bad-name rules.csv:A3",
            "unknown-criterion rules.csv:B3",
            "unknown-group rules.csv:D3",
        ]
    );
}

#[test]
fn an_unreadable_sheet_does_not_make_its_names_unknown() {
    let compiled = compile("name,criteria\nA,C\n== criteria\nname,fact,match\nC,x,\"1");
    assert_eq!(places(&compiled), ["unclosed-quote criteria.csv:C2"]);
}

#[test]
fn columns_past_z_have_two_letters() {
    let gap = ",".repeat(26);
    let compiled = compile(&format!("name,who{gap}cooldown\nA,em{gap}x"));
    assert_eq!(places(&compiled), ["bad-number rules.csv:AB2"]);
}

#[test]
fn a_message_shows_a_writers_text_as_plain_text() {
    let compiled = compile(&format!("name,who,cooldown\nA,em,\u{1b}[31m{}", "x".repeat(500)));
    let text = compiled.diagnostics[0].to_string();
    assert!(!text.contains('\u{1b}') && text.len() < 250, "{text}");
}

#[test]
fn a_missing_folder_is_one_error() {
    let scratch = tempfile::tempdir().unwrap();
    let compiled = grs_import::compile(&DiskFolder(scratch.path().join("gone")));
    assert_eq!(
        compiled.diagnostics.iter().map(|it| it.code.as_str()).collect::<Vec<_>>(),
        ["unreadable"]
    );
}

#[test]
fn a_habit_from_elsewhere_gets_the_advice_that_fits_it() {
    let cases = [
        ("applyactor", "hits+=1", "did you mean `hits:++1`?"),
        ("applyactor", "gold-=5", "did you mean `gold:--5`?"),
        ("applyactor", "n:+1", "did you mean `n:++1`?"),
        ("applyactor", "hits++", "did you mean `hits:++1`?"),
        ("applyactor", "gold--", "did you mean `gold:--1`?"),
        ("conditions", "health<30", "did you mean `criteria`?"),
        ("criteria", "health<30 AND armor>2", "put only a space between them"),
        ("criteria", "health<30 && armor>2", "put only a space between them"),
        ("criteria", "health<30 or armor>2", "or write two rules"),
        ("criteria", "not health<30", "`!=` in a test"),
        ("criteria", "health<30%", "with no unit or `%`"),
        ("criteria", "alive=yes", "did you mean `true`?"),
        ("criteria", "health<30, armor>2", "`health<30 armor>2`"),
        ("criteria", "health<30,armor>2", "`health<30 armor>2`"),
        ("who", "Em, Bo", "as in `Em|Bo`"),
        ("who", "Em Bo", "did you mean `Em|Bo`?"),
        ("who", "Anyone", "leave the cell blank"),
    ];
    for (column, cell, advice) in cases {
        let compiled = compile(&format!(
            "name,concept,{column}\nA,hi,\"{cell}\"\n== more rules\nname,who,concept\nB,Em|Bo,bye"
        ));
        assert!(compiled.diagnostics[0].message.ends_with(advice), "{}", compiled.diagnostics[0]);
    }
    for heading in ["Angry ones", "Angry"] {
        let compiled = compile(&format!("name,concept,response\nA,hit,one\n{heading}\n,,two"));
        assert!(compiled.diagnostics[0].message.ends_with("move its text to a `notes` column"));
    }
}
