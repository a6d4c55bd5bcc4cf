//! Tests the files that `grs lines` writes for translators.

use crate::{WorkDir, each};

const RULES: &str = "name,who,concept,criteria,response,id,then,notes
Ask,Em,greet,health<30,Can you help me?,ask,Bo reply,Weakly
Reply,Bo,reply,,I am on my way over.,
Coins,Bo,coins,,I have {n} coins.,coins
Gift,Bo,gift,gift=\"a rose\",- Take {gift:tr}.,
";

fn project() -> WorkDir {
    WorkDir::with(&[
        ("project.godot", ""),
        ("talk/rules.csv", RULES),
        ("talk/facts.csv", "name,type,default\nn,number,\nhealth,number,\ngift,text,\n"),
        ("talk/actors.csv", "name,display_name\nEm,Emily\n"),
        (
            "talk/dialog.csv",
            "npc,node,say,option,reply,next,ends\nBo,start,Yes?,,,,\n,,,News?,Plenty.,news,\n,news,The ferry sank.,,,,yes\n",
        ),
    ])
}

fn translate(work_dir: &WorkDir, key: &str, text: &str) {
    let entry = format!("msgid \"{key}\"\nmsgstr ");
    work_dir.edit("pl.po", &format!("{entry}\"\""), &format!("{entry}\"{text}\""));
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn a_template_gives_the_source_the_speaker_the_situation_and_the_line_before() {
    let work_dir = project();
    work_dir.expect("lines talk --template text/lines.pot", 0, &["11 new"]);
    assert_has(
        &work_dir.read("text/lines.pot"),
        &[
            "#. Speaker: Em\n#. Text: Can you help me?\n#. Situation: On greet; when health<30\n#. Note: Weakly\n#: talk/rules.csv:2\nmsgid \"ask\"",
            "#. After: Em: \"Can you help me?\"\n#: talk/rules.csv:3\nmsgid \"I am on my way over.\"",
            "#. After: Bo: \"Yes?\"\n#: talk/dialog.csv:3\nmsgid \"News?\"",
            "#. After: Bo: \"Plenty.\"\n#: talk/dialog.csv:4\nmsgid \"The ferry sank.\"",
            "msgid \"coins\"\nmsgid_plural \"coins\"",
            "msgid \"Emily\"",
            "msgid \"Bo\"",
            "msgid \"a rose\"",
        ],
    );
    let before = work_dir.read("text/lines.pot");
    work_dir.expect("lines talk --out text/lines.pot", 0, &["0 new, 0 changed, 0 no longer"]);
    assert_eq!(work_dir.read("text/lines.pot"), before);
}

#[test]
fn a_value_that_is_also_a_lines_id_has_a_key_of_its_own() {
    let work_dir = project();
    work_dir.edit("talk/rules.csv", "a rose", "coins");
    work_dir.expect("lines talk --template a.pot", 0, &[]);
    assert_has(&work_dir.read("a.pot"), &["#. Text: coins\n", "msgid \"coins:tr\""]);
}

#[test]
fn display_names_beside_an_unknown_column_get_a_warning_that_names_it() {
    let work_dir = project();
    work_dir.write("talk/actors.csv", "name,display_name,Remarks\nEm,Emily,a\n");
    work_dir.expect("check talk --strict", 1, &["`Remarks` is no column of that sheet"]);
}

#[test]
fn a_new_po_file_has_the_plural_forms_of_its_language() {
    let work_dir = project();
    for (locale, forms) in [("ja", 1), ("tr", 2), ("pl", 3), ("ru", 3), ("ar", 6)] {
        work_dir.expect(&format!("lines talk --template {locale}.po"), 0, &[]);
        let last = format!("msgstr[{}] \"\"\n\n", forms - 1);
        let parts = [&format!("Language: {locale}"), &format!("nplurals={forms};"), &last];
        assert_has(&work_dir.read(&format!("{locale}.po")), &parts.map(String::as_str));
    }
    assert_has(&work_dir.read("tr.po"), &["plural=(n==1 ? 0 : 1);"]);
    work_dir.expect("lines talk --template polish.po", 2, &["say which language"]);
}

#[test]
fn updating_a_po_file_loses_no_work() {
    let work_dir = project();
    work_dir.expect("lines talk --template pl.po", 0, &[]);
    for (key, text) in [
        ("ask", "Pomożesz?"),
        ("I am on my way over.", "Idę."),
        ("Yes?", "Tak?"),
        ("Plenty.", "Sporo."),
    ] {
        translate(&work_dir, key, text);
    }
    let theirs = "\n# Ask marketing.\n#: menu.tscn\nmsgid \"Quit\"\nmsgstr \"Wyjdź\"\n\n\
        msgctxt \"Bo\"\nmsgid \"Yes?\"\nmsgstr \"No?\"\n";
    work_dir.write("pl.po", work_dir.read("pl.po") + theirs);
    work_dir.edit("talk/rules.csv", "Can you help me?", "Help!");
    work_dir.edit("talk/rules.csv", "on my way over.", "on my way over now.");
    work_dir.edit("talk/dialog.csv", "Plenty.", "");
    work_dir.expect("lines talk --fill-ids", 0, &[]);
    work_dir.expect("lines talk --update-translations", 0, &["2 changed"]);

    let file = work_dir.read("pl.po");
    assert_has(
        &file,
        &[
            "#. Was: Can you help me?\n#: talk/rules.csv:2\n#, fuzzy\nmsgid \"ask\"\nmsgstr \"Pomożesz?\"",
            "#. Was: I am on my way over.\n",
            "# Ask marketing.\n#: menu.tscn\nmsgid \"Quit\"\nmsgstr \"Wyjdź\"",
            "#~ msgid \"Plenty.\"\n#~ msgstr \"Sporo.\"",
            "msgctxt \"Bo\"\nmsgid \"bo.start.",
        ],
    );
    let script = work_dir.json("lines talk --locale pl --who Bo", 0);
    assert_eq!(each(&script["speakers"][0]["lines"], "text")[0], "No?");
    let stale = work_dir.json("lines talk", 0)["stale_translations"].take();
    assert_eq!(each(&stale, "text"), ["Help!", "I am on my way over now."]);
    work_dir.expect("lines talk --update-translations", 0, &["0 new, 0 changed, 0 no longer"]);
    assert_eq!(work_dir.read("pl.po"), file);

    work_dir.write("talk/more.csv", "name,concept,response\nBack,back,Plenty.\n");
    work_dir.expect("lines talk --update-translations", 0, &[]);
    assert_has(&work_dir.read("pl.po"), &["\nmsgid \"Plenty.\"\nmsgstr \"Sporo.\""]);
}

#[test]
fn a_table_keeps_its_translations_and_the_teams_own_cells() {
    let work_dir = project();
    work_dir
        .write("text.csv", "keys;pl;_mine\nQUIT;Wyjdź;x\nask;\"Pomożesz; tak?\";y\nYes?;Tak?\n");
    work_dir.expect("lines talk --table text.csv --locale ru", 0, &["9 new"]);
    let table = work_dir.read("text.csv");
    assert_has(
        &table,
        &[
            r#""keys";"pl";"_mine";"_source";"ru";"_speaker";"_situation";"_line_before""#,
            r#""QUIT";"Wyjdź";"x";"";"";"#,
            r#""ask";"Pomożesz; tak?";"y";"Can you help me?";"";"Em";"On greet; when health<30""#,
            r#""'- Take {gift:tr}.""#,
        ],
    );
    assert!(!table.contains("\"- Take"), "a spreadsheet would run this key");

    work_dir.edit("talk/rules.csv", "Can you help me?", "Help!");
    work_dir.expect("lines talk --fill-ids", 0, &[]);
    work_dir.expect("lines talk --table text.csv", 0, &["0 new, 1 changed, 0 no longer"]);
    assert_has(
        &work_dir.read("text.csv"),
        &["pl was translated from: Can you help me?", "\"Tak?\""],
    );
    assert_has(&work_dir.read("text.csv"), &["\n\"Yes?\";\"Tak?\"", "delete this one unless"]);
    assert!(!work_dir.read("text.csv").contains("\n\"News?\""));
    let stale = || each(&work_dir.json("lines talk", 0)["stale_translations"], "translated_from");
    assert_eq!(stale(), ["Can you help me?"]);
    work_dir.edit("text.csv", "Pomożesz; tak?", "Pomocy!");
    assert_eq!(stale(), [""; 0]);

    work_dir.edit("talk/dialog.csv", "Bo,start,Yes?,,,,,bo.start.", "Bo,start,Hm.,,,,,x.");
    work_dir.expect("lines talk --table text.csv", 0, &["1 no longer"]);
    assert_has(&work_dir.read("text.csv"), &["\"Tak?\"", "No longer in the sheets"]);
}

#[test]
fn a_table_beside_the_sheets_is_no_sheet_and_never_replaces_one() {
    let work_dir = project();
    work_dir.expect("lines talk --table talk/text.csv --locale pl,ja", 0, &[]);
    work_dir.expect("check talk --strict", 0, &[]);
    assert_has(&work_dir.read("talk/text.csv"), &[r#""grs.locale","","pl","ja""#]);
    work_dir.expect("lines talk --table talk/rules.csv", 1, &["not a table of translations"]);
    assert_eq!(work_dir.read("talk/rules.csv"), RULES);
    work_dir.write("moved.csv", "_source,pl,keys\nHi.,Hej.,hi\n");
    work_dir.expect("lines talk --table moved.csv", 1, &["move the column `keys` back"]);
    assert_eq!(work_dir.read("moved.csv"), "_source,pl,keys\nHi.,Hej.,hi\n");
    work_dir.write("de.po", "msgid \"a\"\n<<<<<<< HEAD\n");
    work_dir.expect("lines talk --template de.po", 1, &["line 2", "left alone"]);
}

#[test]
fn a_file_that_is_not_in_utf8_is_never_rewritten_by_a_guess() {
    let (work_dir, table) = (project(), b"keys,pl\nask,Id\x9f w lewo\n");
    work_dir.write("text.csv", table);
    work_dir.expect("lines talk --update-translations", 1, &["not in UTF-8"]);
    assert_eq!(std::fs::read(work_dir.path("text.csv")).unwrap(), table);
}

#[test]
fn two_folders_and_the_game_share_a_table() {
    let work_dir = project();
    work_dir.write("cave/rules.csv", "name,concept,response,id\nEcho,echo,-Echo!,1002\n");
    work_dir.write("text.csv", "keys,_source,pl\nQUIT,Quit,\n");
    for folder in ["cave", "talk", "cave"] {
        work_dir.expect(&format!("lines {folder} --table text.csv"), 0, &["0 no longer"]);
    }
    work_dir.write("cave/more.csv", "name,concept,criteria\nA,a,Nope\n");
    work_dir.expect("lines talk --table text.csv", 0, &["0 no longer"]);
    assert_has(&work_dir.read("text.csv"), &["\n\"QUIT\"", "\n\"1002\"", "\n\"ask\""]);
}
