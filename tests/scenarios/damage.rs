//! Tests cells that a spreadsheet has altered, as they appear in a CSV file.

use grs_import::Compiled;
use grs_tests::{TestHost, compile, facts, places};

use crate::NOTHING;

fn matching(text: &str) -> Compiled {
    compile(&format!("name,criteria\nA,C\n== criteria\nname,fact,match\nC,x,\"{text}\""))
}

fn line(column: &str, text: &str) -> Compiled {
    compile(&format!("name,concept,response,{column}\nA,hi,Hi,\"{text}\""))
}

#[test]
fn a_failed_formula_is_one_error_wherever_it_would_be_used() {
    for text in ["#NAME?", "#REF!", "#ERROR!", "#WERT!", "#¿NOMBRE?", "Err:509"] {
        assert_eq!(places(&matching(text)), ["spreadsheet-damage criteria.csv:C2"]);
        for column in ["criteria", "then", "delay", "x_face"] {
            assert_eq!(places(&line(column, text)), ["spreadsheet-damage rules.csv:D2"]);
        }
        assert_eq!(places(&line("notes", text)), NOTHING);
    }
    let compiled =
        compile("name,concept,response\nA,hi,#NAME?\n#REF!,hi,Hi\n#Off,hi,#NAME?\nB,hi,#WINNING!");
    assert_eq!(
        places(&compiled),
        ["spreadsheet-damage rules.csv:C2", "spreadsheet-damage rules.csv:A3"]
    );
    assert!(
        compiled.diagnostics[0].message.contains("took this cell for a formula, and left `#NAME?`")
    );
}

#[test]
fn a_match_turned_into_a_date_is_named() {
    let dates = [
        "2-Jan",
        "Jan-02",
        "01. Mai",
        "1/2/2026",
        "01.05.2026",
        "2026-01-02",
        "1月2日",
        "02-janv",
        "1/2/2026 0:00",
    ];
    for text in dates {
        let compiled = matching(text);
        assert_eq!(places(&compiled), ["spreadsheet-damage criteria.csv:C2"], "{text}");
        assert!(compiled.diagnostics[0].message.contains("is a date"), "{text}");
    }
    assert_eq!(places(&matching("may-1")), ["unquoted-text criteria.csv:C2"]);
    assert_eq!(places(&matching("“2-Jan”")), NOTHING);
    assert_eq!(places(&line("delay", "5 sec")), ["bad-number rules.csv:D2"]);
}

#[test]
fn a_delay_turned_into_a_time_is_named() {
    for text in ["1:30", "01:30:00", "1:30:00 AM", "00:01.5"] {
        let compiled = line("delay", text);
        assert_eq!(places(&compiled), ["spreadsheet-damage rules.csv:D2"], "{text}");
        assert!(compiled.diagnostics[0].message.contains("is a time"));
    }
    assert_eq!(places(&compile("name,concept,response\nA,hi,10:30\n,,2-Jan")), NOTHING);
}

#[test]
fn a_translated_true_is_read_as_true_with_a_warning() {
    let sheets = "name,criteria,response\nA,Yes No,Hi
        == criteria\nname,fact,match,optional\nYes,a,WAHR,FALSCH\nNo,b,FAUX,";
    assert_eq!(
        places(&compile(sheets)),
        ["C2", "D2", "C3"].map(|it| format!("suspect-cell criteria.csv:{it}"))
    );
    let host = TestHost::new(sheets);
    let em = host.actor("em");
    assert_eq!(em.reply_with("hi", facts! { a: true, b: false }), "Hi");
    assert_eq!(em.reply_with("hi", facts! { a: false, b: false }), "");
}

#[test]
fn values_that_a_spreadsheet_has_changed_are_errors() {
    assert_eq!(places(&line("id", "1.23457E+11")), ["spreadsheet-damage rules.csv:D2"]);
    for text in ["CafÃ©", "Itâ€™s", "Caf\u{fffd}"] {
        assert_eq!(places(&line("x_a", text)), ["garbled-text rules.csv:D2"], "{text}");
    }
    for (column, text) in
        [("odds", "0.5%"), ("x_a", "NÃO"), ("x_a", "AMANHÃ…"), ("x_a", "Âge, château, mãe")]
    {
        assert_eq!(places(&line(column, text)), NOTHING, "{text}");
    }
    assert!(line("x_a", "CafÃ©").diagnostics[0].message.contains("`Café`"));
}

#[test]
fn a_line_may_be_garbled_on_purpose() {
    let sheet = "name,concept,response,allow\nA,hi,CafÃ©,garbled-text";
    assert_eq!(places(&compile(sheet)), NOTHING);
    let files = [("rules.csv", sheet)];
    let quick = grs_import::compile_without_lints(&grs_import::MemoryFolder(&files));
    assert_eq!(crate::texts(&quick), ["CafÃ©"]);
}
