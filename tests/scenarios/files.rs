//! Tests how a folder of files becomes one database.

use grs_core::Value;
use grs_core::database::Extra;
use grs_import::{MemoryFolder, sheet_kind};
use grs_tests::{TestHost, compile, database, facts, places};

use crate::{NOTHING, compile_file};

fn kind(file_name: &str, text: &str) -> Option<&'static str> {
    sheet_kind(&MemoryFolder(&[(file_name, text)]), file_name).map(|it| it.title())
}

#[test]
fn a_sheets_kind_comes_from_its_header() {
    assert_eq!(kind("a.csv", "name,priority,wait"), Some("concepts"));
    assert_eq!(kind("a.csv", "name,fact,match"), Some("criteria"));
    assert_eq!(kind("a.csv", "name,criteria,responses"), Some("rules"));
    assert_eq!(kind("a.csv", "name,who,concept,response"), Some("rules"));
    assert_eq!(kind("a.csv", "name,flags,response"), Some("responses"));
    assert_eq!(kind("rules.csv", "name,fact,match"), Some("criteria"));
}

#[test]
fn the_file_name_settles_what_the_header_leaves_open() {
    assert_eq!(kind("My game - rules.csv", "name,response"), Some("rules"));
    assert_eq!(kind("House rules - Responses.csv", "name,response"), Some("responses"));
    assert_eq!(kind("concepts.csv", "name,cooldown"), Some("concepts"));
    assert_eq!(kind("concepts.csv", "name"), Some("concepts"));
    assert_eq!(kind("rules.csv", "name,cooldown"), Some("rules"));
}

#[test]
fn translations_and_a_games_own_tables_are_no_sheets() {
    for text in ["keys,en,fr\nname,Name,Nom", "id,en,de", "name,en,id", ",en\nname,Name", ""] {
        assert_eq!(kind("text.csv", text), None, "{text}");
        assert_eq!(kind("responses.csv", text), None, "{text}");
    }
    assert_eq!(kind("items.csv", "name,weight,price"), None);
    assert_eq!(kind("spells.csv", "name,cooldown"), None);
    assert_eq!(kind("quests.csv", "name,who,reward,place"), None);
}

#[test]
fn a_folder_needs_a_rules_sheet() {
    assert_eq!(places(&compile("== criteria\nname,fact,match")), ["no-rules-sheet :0"]);
    assert_eq!(places(&compile("oops,,\n")), ["no-rules-sheet :0", "not-a-sheet rules.csv:0"]);
}

#[test]
fn other_files_and_lock_files_are_passed_over() {
    let files = [
        ("RULES.CSV", "name,concept,response\nA,hi,Hello"),
        ("~$RULES.CSV", "name,concept\nA,,,"),
        ("._RULES.CSV", "name,concept\nA,,,"),
        ("rules.txt", "name,concept\nA,,,"),
        ("text.csv", "keys,en\nHI,Hi"),
    ];
    let compiled = grs_import::compile(&MemoryFolder(&files));
    assert_eq!(places(&compiled), NOTHING);
    assert_eq!(compiled.database.unwrap().rules.len(), 1);
}

#[test]
fn the_original_plugins_files_are_sheets_until_they_are_saved_under_the_same_name() {
    let rules = "name,criteria,responses\nWave,Near,Waves";
    let files = [
        ("concepts.grsc-csv", "name,priority\nidle,2"),
        ("criteria.grsi-csv", "name,fact,match\nNear,gap,<5"),
        ("responses.grsr-csv", "name,responsetype,response\nWaves,say,Yoo-hoo"),
        ("rules.GRSU-CSV", rules),
        ("rules.csv", rules),
    ];
    for (count, sheet) in [(4, "rules.GRSU-CSV"), (5, "rules.csv")] {
        let compiled = grs_import::compile(&MemoryFolder(&files[..count]));
        assert_eq!((places(&compiled), crate::texts(&compiled)), (vec![], vec!["Yoo-hoo"]));
        let database = compiled.database.unwrap();
        assert_eq!((database.concepts.len(), &*database.rules[0].source.sheet), (1, sheet));
    }
    let namesakes = [("em.csv", "name,who,concept\nA,Em,idle"), ("em.grsc-csv", files[0].1)];
    assert_eq!(grs_import::compile(&MemoryFolder(&namesakes)).database.unwrap().concepts.len(), 1);
}

#[test]
fn there_may_be_several_sheets_of_a_kind() {
    let host = TestHost::new(
        "== em rules\nname,concept,criteria,responses\nEm,a,One,Lines
         == bo rules\nname,concept,criteria,responses\nBo,b,Two,More
         == criteria 1\nname,fact,match\nOne,x,missing
         == criteria 2\nname,fact,match\nTwo,y,missing
         == responses 1\nname,response\nLines,A
         == responses 2\nname,response\nMore,B",
    );
    let em = host.actor("em");
    assert_eq!([em.reply("a"), em.reply("b")], ["A", "B"]);
}

#[test]
fn columns_come_in_any_order_and_headers_ignore_case_and_separators() {
    let host = TestHost::new("Apply World, RESPONSE ,re_say-delay,Concept,NAME\nseen:1,Hi,5,hi,A");
    let em = host.actor("em");
    assert_eq!(em.replies("hi", 2), "Hi-");
    assert_eq!(host.world_fact("seen"), Some(Value::Int(1)));
}

#[test]
fn notes_and_descriptions_never_affect_play() {
    let noted = "name,notes,concept,description,response\nA,x<3,hi,first,Hi\n,a note alone,,,";
    assert_eq!(places(&compile(noted)), NOTHING);
    assert_eq!(database(noted), database("name,concept,response\nA,hi,Hi"));
}

#[test]
fn an_unknown_column_gets_a_warning_and_an_own_one_does_not() {
    let compiled = compile("name,concept,respnse,x_face,priority,flags\nA,hi,Hi,sad,1,");
    assert_eq!(places(&compiled), ["unknown-column rules.csv:C1", "unknown-column rules.csv:E1"]);
    assert!(compiled.diagnostics[0].message.ends_with("did you mean `response`?"));
    assert!(compiled.database.is_some());
}

#[test]
fn an_own_header_is_one_column_in_any_case_and_spacing() {
    for header in ["X_Walk_Speed", "x_ walk speed", "X Walk-Speed"] {
        let host = TestHost::new(&format!(
            "name,concept,responses,x_walk_speed\nA,hi,G,1\n== responses\nname,response,{header}\nG,Hi,2"
        ));
        host.actor("em").send("hi");
        let extra = host.responses.take()[0].extra.clone();
        let cells = extra.iter().map(|(header, cell)| format!("{} {cell}", Extra::key(header)));
        assert_eq!(Vec::from_iter(cells), ["x_walk_speed 2"]);
        let twice = compile(&format!("name,concept,x_walk_speed,{header}\nA,hi"));
        assert_eq!(places(&twice), ["duplicate-column rules.csv:D1"]);
    }
}

#[test]
fn essential_columns_must_be_there_once() {
    let compiled = compile("name,concept,Concept\n== criteria\nname,fact\n== responses\nname,odds");
    assert_eq!(
        places(&compiled),
        [
            "missing-column criteria.csv:A1",
            "missing-column responses.csv:A1",
            "duplicate-column rules.csv:C1"
        ]
    );
    let misspelt = compile("== barks\nnmae,who,concept,response");
    assert_eq!(places(&misspelt), ["unknown-column barks.csv:A1", "missing-column barks.csv:A1"]);
}

#[test]
fn blank_rows_are_skipped_but_counted() {
    let sheet = "Barks for the harbour\n\nname,concept,response,odds\n\nA,hi,\"two\nlines\",\n,,,\n\n,,B,much";
    for line_end in ["\n", "\r\n", "\r"] {
        let compiled = compile_file("rules.csv", sheet.replace('\n', line_end).as_bytes());
        assert_eq!(places(&compiled), ["bad-number rules.csv:D8"]);
    }
    let host = TestHost::new("name,concept,flags,response\nA,hi,,a\n\n,,,\n,,last,b");
    assert_eq!(host.actor("em").replies("hi", 4), "abab");
}

#[test]
fn a_hash_switches_off_a_row_and_the_nameless_rows_under_it() {
    let sheets =
        "name,concept,criteria,response\n#Off,hi,<<<,no\n,,,no,stray\n# a remark\nOn,hi,,yes";
    assert_eq!(places(&compile(sheets)), NOTHING);
    assert_eq!(TestHost::new(sheets).actor("em").replies("hi", 3), "yesyesyes");

    let compiled = compile("name,criteria\nA,Off\n== criteria\nname,fact,match\n#Off,x,1");
    assert!(compiled.diagnostics[0].message.contains("switched off"));
}

#[test]
fn names_facts_and_texts_ignore_case_accent_encoding_and_outer_spaces() {
    let host = TestHost::new(
        "name,concept,criteria,response\nA, Größe ,CAFÉ,Hi
         == criteria\nname,fact,match\n cafe\u{301} ,Ort,“ Straße ”",
    );
    let em = host.actor("em");
    assert_eq!(em.reply_with("GRO\u{308}SSE", facts! { ORT: "STRASSE " }), "Hi");
    assert_eq!(em.reply_with("grosse", facts! { ORT: "STRASSE" }), "");
}

#[test]
fn a_no_break_space_is_a_space() {
    let host = TestHost::new(
        "name,who,concept,criteria,response\nA\u{a0},Old\u{a0}Tom,hi,a=1\u{a0}b=2,Hi",
    );
    assert_eq!(host.actor("old tom").reply_with("hi", facts! { a: 1, b: 2 }), "Hi");
}

#[test]
fn names_hold_anything_but_the_reserved_characters() {
    let host = TestHost::new(
        "name,concept,criteria,response\nA.b-c's(1),hi,Chance5% 近い,Hi
         == criteria\nname,fact,match\nChance5%,x,missing\n近い,距離,missing",
    );
    assert_eq!(host.actor("em").reply("hi"), "Hi");
    for reserved in "|!=<>\":,;${} ".chars() {
        let name = format!("a{reserved}b").replace('"', "\"\"");
        let compiled = compile(&format!("name,concept\n\"{name}\",hi"));
        assert_eq!(places(&compiled), ["bad-name rules.csv:A2"], "{reserved}");
    }
}

#[test]
fn concepts_and_actors_may_have_spaces_quoted_in_a_list() {
    let host = TestHost::new(
        "name,who,concept,response,then
         A,em,got hit,Ow,“Old Tom” “saw hit”
         B,Old Tom,saw hit,Ha
         == concepts\nname,priority\ngot hit,3",
    );
    host.actor("Old Tom");
    host.actor("em").send("got hit");
    host.advance(10.0);
    assert_eq!(host.heard(), ["Ow", "Ha"]);
}

#[test]
fn each_kind_has_its_own_names() {
    let host = TestHost::new(
        "name,criteria,responses\nHi,Hi,Hi\n== criteria\nname,fact,match\nHi,concept,“hi”
         == responses\nname,response\nHi,Hello\n== concepts\nname\nHi",
    );
    assert_eq!(host.actor("em").reply("hi"), "Hello");
}

#[test]
fn a_duplicate_is_an_error_that_shows_both_cells() {
    let compiled = compile(
        "name,concept,response\nA,hi,x\na,ho,y\n== more rules\nconcept,name\nhi,B\nhi,b
         == criteria\nname,fact,match\nC,x,1\nc,x,2\n== concepts\nname\nhi\nHI
         == responses\nname,response\nG,x\ng,y",
    );
    assert_eq!(
        places(&compiled),
        [
            "concepts.csv:A3",
            "criteria.csv:A3",
            "more rules.csv:B3",
            "responses.csv:A3",
            "rules.csv:A3"
        ]
        .map(|place| format!("duplicate-name {place}"))
    );
    assert!(compiled.diagnostics[2].message.contains("more rules.csv, cell B2 and cell B3"));
}

#[test]
fn true_and_false_have_several_spellings() {
    let is_optional = |word: &str| {
        database(&format!("name,who\n== criteria\nname,fact,match,optional\nC,x,1,{word}")).criteria
            [0]
        .optional
    };
    assert!(["true", "TRUE", "yes", "y", "x", "1"].into_iter().all(is_optional));
    assert!(!["", "false", "No", "n", "0"].into_iter().any(is_optional));
    let compiled = compile("name,who\n== criteria\nname,fact,match,optional\nC,x,1,maybe");
    assert_eq!(places(&compiled), ["bad-bool criteria.csv:D2"]);
}

#[test]
fn an_unclosed_quote_is_an_error_at_its_own_row() {
    for rest in ["B,hi,Bye", "B,hi,\"Well, bye\""] {
        let compiled = compile(&format!("name,concept,response\nA,hi,\"Hello\n{rest}"));
        assert_eq!(places(&compiled), ["unclosed-quote rules.csv:C2"]);
    }
}

#[test]
fn a_line_that_an_unquoted_comma_pushes_beyond_the_header_is_read_whole() {
    for (cells, line) in [
        ("Well, well, hello", "Well, well, hello"),
        ("Wait..., what", "Wait..., what"),
        ("He said \"no\", twice", "He said \"no\", twice"),
        ("Take 1,000 coins, then", "Take 1,000 coins, then"),
        ("Hi,note", "Hi"),
    ] {
        let compiled = compile(&format!("name,concept,response\nA,hi,{cells}"));
        assert_eq!(places(&compiled), ["stray-cell rules.csv:D2"]);
        assert_eq!(crate::texts(&compiled), [line]);
        let files = [("rules.csv", format!("name,concept,response\nA,hi,{cells}"))];
        let filled = grs_import::fill_ids(&MemoryFolder(&files)).unwrap().remove(0);
        let grs_import::Change::Bytes(after) = filled.change else { panic!() };
        assert_eq!(crate::texts(&compile_file("rules.csv", after)), [line]);
    }
}

#[test]
fn unknown_columns_never_hide_a_sheet() {
    let compiled =
        compile("== Game - Em\nname,who,concept,response,context,emotion,status,vo\nA,em,hi,Hi");
    assert_eq!((places(&compiled).len(), compiled.database.unwrap().rules.len()), (4, 1));
    assert_eq!(kind("barks.csv", "name,concept,respnse"), Some("rules"));
}

#[test]
fn a_table_that_might_be_the_games_own_counts_only_beside_a_rules_sheet() {
    assert_eq!(kind("achievements.csv", "id,name,criteria,description,points"), None);
    assert_eq!(kind("events.csv", "name,priority,reward"), None);
    assert_eq!(kind("events.csv", "name,priority"), None);
    let compiled = compile("name,concept\nA,hit\n== events\nname,priority,reward\nhit,5,1");
    assert_eq!(places(&compiled), ["unknown-column events.csv:C1"]);
    assert_eq!(compiled.database.unwrap().concepts.len(), 1);
}

#[test]
fn a_stray_column_does_not_turn_responses_into_rules() {
    for file in ["responses", "lines"] {
        let compiled = compile(&format!("name,concept\n== {file}\nname,response,cooldown\nG,Hi,5"));
        assert_eq!(places(&compiled), [format!("unknown-column {file}.csv:C1")]);
    }
}
