//! Tests the text that a database is stored as in a `.tres`.

use grs_import::stored::{
    FORMAT_VERSION, contents_of, database_file_name, decode, encode, is_generated, is_replaceable,
    tres_text,
};
use grs_tests::database;

const ROWS: [&str; 2] =
    ["B,em,hi,hp<3,\"Say \"\"ow\"\" \\ now.\"", "A,,bye,,\"Two\nlines\tand a tab\""];

fn tres(rows: &[&str]) -> String {
    tres_text(&database(&format!("name,who,concept,criteria,response\n{}", rows.join("\n"))), None)
}

#[test]
fn a_tres_reads_as_one_definition_a_line() {
    let expected = r#"[gd_resource type="GrsDatabase" format=3]

[resource]
format_version = 1
_content = "
sheet rules.csv

rule A→criteria: concept=\"bye\"→responses: A

rule B→criteria: concept=\"hi\" who=\"em\" hp<3→responses: B

group A

line Two\\nlines\\9;and a tab

group B

line Say \"ow\" \\\\ now.

rows 3 2
"
"#;
    assert_eq!(tres(&ROWS), expected.replace('→', "\t"));
}

#[test]
fn sorting_a_sheet_changes_only_the_line_of_row_numbers() {
    let (before, after) = (tres(&ROWS), tres(&[ROWS[1], ROWS[0]]));
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(a, b)| a != b).collect();
    assert_eq!(changed, [("rows 3 2", "rows 2 3")]);
}

#[test]
fn a_uid_that_the_editor_gave_is_kept() {
    let previous = tres(&ROWS).replace("format=3", "format=3 uid=\"uid://abc\"");
    let text = tres_text(&database("name,who\nA,em"), Some(&previous));
    assert!(text.starts_with("[gd_resource type=\"GrsDatabase\" format=3 uid=\"uid://abc\"]\n"));
}

#[test]
fn only_our_own_files_count_as_generated() {
    assert!(is_generated(&tres(&ROWS)));
    assert!(is_generated(&format!("<<<<<<< HEAD\r\n{}", tres(&ROWS).replace('\n', "\r\n"))));
    assert!(!is_generated("[gd_resource type=\"Theme\" format=3]\n[resource]\n_content = \"\""));
    assert!(!is_generated("[gd_resource type=\"GrsDatabase\" format=3]\n[resource]\n"));
}

#[test]
fn the_file_is_named_after_its_folder() {
    assert_eq!(
        ["res://a/talk", "res://talk/", "res://"].map(database_file_name),
        ["talk.tres", "talk.tres", "grs.tres"]
    );
}

#[test]
fn a_newer_or_damaged_database_is_refused_with_the_reason() {
    let text = encode(&database("name,concept,response\nA,hi,Hello"));
    let refusal = |version, text: &str| decode("a.tres", version, text).unwrap_err().message;
    assert!(refusal(FORMAT_VERSION + 1, &text).ends_with("update GRS"));
    assert!(refusal(1, &text.replace("rows 2", "")).contains("its end is missing"));
    assert!(refusal(1, &text.replace("rows 2", "rows 2 3")).contains("row numbers"));
    assert!(refusal(1, &format!("=======\n{text}")).contains("`=======` makes no sense"));
    assert!(refusal(1, &text.replace("group A", "group B")).contains("no group is named `A`"));
    assert!(
        refusal(1, &text.replace("group A", "group a\ngroup A")).contains("`A` is in it twice")
    );
    assert!(
        refusal(1, &text.replace("line Hello", "line Hello\todds: lots")).contains("`lots` is not")
    );
    assert!(
        refusal(1, &text.replace("line Hello", "line Hello\tfact: x")).contains("makes no sense")
    );
}

#[test]
fn the_quick_reader_takes_only_files_that_hold_nothing_else() {
    let file = tres(&ROWS);
    let text =
        encode(&database(&format!("name,who,concept,criteria,response\n{}", ROWS.join("\n"))));
    assert_eq!(contents_of(file.clone().into()), Some((1, text.clone())));
    assert_eq!(
        contents_of(file.replace('\n', "\r\n").into()),
        Some((1, text.replace('\n', "\r\n")))
    );
    let others = [
        format!("{file}metadata/note = 1\n"),
        file.replace("[resource]\n", "[resource]\nresource_name = \"x\"\n"),
        file.replace("Two", "\\u0054wo"),
        file.replace("GrsDatabase", "Theme"),
        file[..file.len() - 3].to_owned(),
    ];
    others.into_iter().for_each(|other| assert_eq!(contents_of(other.into()), None));
}

#[test]
fn declared_facts_are_stored_before_all_else() {
    let text = "\nfact hp\ttype: number\tdefault: 5\n\nfact map\tdefault: \"old town\"\n\nrows\n";
    let declared = database("name,who\n== facts\nname,type,default\nmap,,old town\nhp,int,5");
    assert_eq!((encode(&declared).as_str(), decode("a.tres", 1, text)), (text, Ok(declared)));
}

const OF_MANY_KINDS: &str =
    "name,concept,criteria,response,x_face\nA,hi,Hurt,One,sad\n,,,Two\n,,,Three
    == criteria\nname,fact,match\nHurt,hp,<5\nUnused,hp,>5\n== concepts\nname,priority\nhi,3
    == facts\nname,type\nhp,number\n== deeds\nname,impact\ntheft,-20";

#[test]
fn line_ends_and_blank_lines_between_definitions_do_not_change_a_database() {
    let database = database(OF_MANY_KINDS);
    let text = encode(&database);
    for line_end in ["\n", "\r\n", "\r\r\n"] {
        for text in [&text, &text.replace("\n\n", "\n")] {
            assert_eq!(decode("a.tres", 1, &text.replace('\n', line_end)).as_ref(), Ok(&database));
        }
    }
}

#[test]
fn a_file_that_lacks_any_line_is_refused_and_may_be_built_again() {
    let file = tres_text(&database(OF_MANY_KINDS), None);
    for line_end in ["\n", "\r\n"] {
        for lost in file.lines().filter(|line| !line.is_empty()) {
            let rest = Vec::from_iter(file.lines().filter(|&line| line != lost)).join(line_end);
            assert!(is_replaceable(&rest), "{lost}");
            let read = contents_of(rest.into()).map(|(version, text)| decode("", version, &text));
            assert!(read.is_none_or(|it| it.is_err()), "{lost}");
        }
    }
}

#[test]
fn what_a_failed_write_leaves_may_be_replaced() {
    let file = tres(&ROWS);
    assert!(["", "\0\0\0", &file[..file.len() / 2]].into_iter().all(is_replaceable));
    assert!(!is_replaceable("[gd_resource type=\"Theme\" format=3]\n_content = \"\nrows\n\""));
}
