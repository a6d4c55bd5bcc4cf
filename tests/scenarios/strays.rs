//! Tests tables and rows that lie among the sheets, and are no part of the game.

use grs_import::{MemoryFolder, sheet_kind, stored, survey};
use grs_tests::workbooks::{xlsx, xlsx_rows};
use grs_tests::{all_places, compile, compile_over, database, places};

use crate::NOTHING;

const RULES: &str = "name,concept,response\nA,hit,Ow";

#[test]
fn a_table_that_has_only_a_sheets_header_is_ignored_with_a_warning() {
    for table in [
        "Name,Priority\nWrite Bo,High\nFix the gate,Low",
        "Name,Priority\nWrite Bo,1\nFix the gate,2\nAct 2: cut,2",
        "Name,Priority,Owner,Due\nWrite Bo,Soon,Sam,May",
        "Name,Who\nWrite Bo,Sam\nFix the gate,Kim",
        "From,To,Value\nPier,Farm,3",
        "Name,Impact\nLate voices,High\nCrunch,Low",
        "Name,Match\nReds,Away",
    ] {
        let as_tab = ("plan.xlsx", xlsx(&[("Week 1 plan", xlsx_rows(table))]), "[Week 1 plan]");
        for (name, bytes, tab) in [as_tab, ("plan.csv", table.into(), "")] {
            let files = [("rules.csv", RULES.into()), (name, bytes)];
            let folder = MemoryFolder(&files);
            let compiled = grs_import::compile(&folder);
            assert_eq!(all_places(&compiled), [format!("not-a-sheet {name}{tab}:0")], "{table}");
            assert_eq!(compiled.database, Some(database(RULES)), "{table}");
            assert_eq!(survey(&folder).sheet_files, ["rules.csv"], "{table}");
            assert!(sheet_kind(&folder, name).is_none(), "{table}");
        }
    }
    let compiled = compile(&format!("{RULES}\n== plan\nName,Priority\nWrite Bo,High"));
    assert!(compiled.diagnostics[0].message.contains("in cell B2, `High` is not a whole number"));
}

#[test]
fn a_real_sheet_keeps_its_errors() {
    for (table, error) in [
        ("concepts\nname,priority\nother,High", "bad-number concepts.csv:B2"),
        ("barks\nname,response,delay\nG,Hi,soon", "bad-number barks.csv:C2"),
        (
            "loot\nid,contents\nchest,swrd\n== items\nid,name\nsword,Sword",
            "unknown-item loot.csv:B2",
        ),
        ("events\nname,priority\nhit,High", "bad-number events.csv:B2"),
        ("crimes\nname,impact\ntheft,-20\nmurder,lots", "bad-number crimes.csv:B3"),
    ] {
        assert_eq!(places(&compile(&format!("{RULES}\n== {table}"))), [error]);
    }
    assert_eq!(places(&compile("== barks\nname,who\nTwo words,Em")), ["bad-name barks.csv:A2"]);

    let with = |impact: &str| format!("{RULES}\n== crimes\nname,impact\ntheft,{impact}");
    let last_build = stored::tres_text(&database(&with("-20")), None);
    assert_eq!(
        places(&compile_over(&with("-2O"), Some(&last_build))),
        ["bad-number crimes.csv:B2"]
    );
}

#[test]
fn totals_and_fences_are_no_definitions() {
    let with = |rest: &str| {
        format!("{RULES}\n== deeds\nname,impact,blame\ntheft,-20,0.5\nrescue,-15,\n{rest}")
    };
    for rest in [
        "Total,-35,0.5",
        "SUM:,-35",
        "Subtotal,-35\nGrand Total,-35",
        "合計,,0.5",
        "```",
        "````",
        "~~~",
        "```csv deeds.csv",
    ] {
        assert_eq!(all_places(&compile(&with(rest))), NOTHING, "{rest}");
        assert_eq!(database(&with(rest)), database(&with("")), "{rest}");
    }
    let one_row = format!("{RULES}\n== actors\nname,mood\nMimi,50");
    assert_eq!(database(&format!("{one_row}\nTotal,50")), database(&one_row));
    let german = "name;concept;response;delay\nA;hit;Au;800,5\n;;Oh;699,5";
    assert_eq!(database(&format!("{german}\nSumme;;;1.500")), database(german));
    let lines = "concept,name,response,delay\nhit,A,Ow,1.5\n,,Oh,2";
    assert_eq!(database(&format!("{lines}\nTotal,,,3.5")), database(lines));
}

#[test]
fn a_row_named_total_stays_if_it_sums_nothing_or_is_in_use() {
    let deeds = format!("{RULES}\n== deeds\nname,impact\ntheft,-20\ntotal,-90");
    assert_eq!(all_places(&compile(&deeds)), ["suspect-cell deeds.csv:A3"]);
    assert_eq!(database(&deeds).social.deeds.len(), 2);
    for (sheets, count) in [
        ("facts\nname,default\nkills,0\ndeaths,0\ntotal,0", 3),
        ("facts\nname,default\nkills,1\ntotal,1", 2),
        (
            "facts\nname,default\nkills,1\ndeaths,1\ntotal,2\n== more rules\nname,response\nB,{total}",
            3,
        ),
    ] {
        let sheets = format!("{RULES}\n== {sheets}");
        assert!(places(&compile(&sheets))[0].starts_with("suspect-cell facts.csv"), "{sheets}");
        assert_eq!(database(&sheets).facts.len(), count, "{sheets}");
    }
    let lines = compile("name,concept,response,weight\nA,hi,One,1\n,,Two,1\n,,Total,2");
    assert_eq!((crate::texts(&lines).len(), all_places(&lines)), (3, vec![]));
    let facts = "name,criteria\nA,total>$gold\n== facts\nname,default\ngold,0\ntotal,0";
    assert_eq!((all_places(&compile(facts)), database(facts).facts.len()), (vec![], 2));
}
