//! Tests reading a CSV sheet, as people type it and as spreadsheets save it.

use std::io::{self, Read};

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use grs_import::{Folder, Imported, MemoryFolder};
use grs_tests::{all_places, compile, database, places};

use crate::{NOTHING, compile_file, texts};

const CLEAN: &str = "name,concept,criteria,response,odds\nA,hi,hp<4.5,\"Grüß dich, “Em”\nWie geht’s?\",50\n,,,Café,\n";

fn saying(text: &str) -> String {
    format!("name,concept,response\nA,hi,{text}\n")
}

fn encoded(text: &str, encoding: &'static Encoding) -> grs_import::Compiled {
    compile_file("rules.csv", encoding.encode(&saying(text)).0)
}

#[test]
fn every_ordinary_way_of_saving_gives_the_same_database() {
    let separated = |by: &str| CLEAN.replace(',', by).replace(&format!("dich{by}"), "dich,");
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replacen('\n', "\r\n", 2),
        CLEAN.trim_end().trim_end_matches(',').to_owned(),
        separated(";").replace("4.5", "4,5"),
        separated("\t"),
        separated(", "),
        separated(" , "),
        format!("sep=;\r\n{}", separated(";")),
        format!("\u{feff}\"SEP=,\"\r{CLEAN}"),
        CLEAN.replace("50", "50%").replace(",\n", ",,,,,\n,,,\n  \n"),
        CLEAN.replace('ü', "u\u{308}").replace('é', "e\u{301}"),
        CLEAN.replace("hi,", "\u{a0}hi\u{200b},"),
        format!("{CLEAN}name,concept,criteria,response,odds\n```\n"),
    ];
    let bytes: [Vec<u8>; 3] = [
        utf16(format!("\u{feff}{}", separated("\t").replace('\n', "\r\n")), u16::to_le_bytes),
        utf16(format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        WINDOWS_1252.encode(CLEAN).0.into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(bytes) {
        let compiled = compile_file("rules.csv", &bytes);
        let shown = String::from_utf8_lossy(&bytes);
        assert_eq!(all_places(&compiled), NOTHING, "{shown}");
        assert_eq!(compiled.database, Some(database(CLEAN)), "{shown}");
    }
}

#[test]
fn rows_above_the_header_are_passed_over_and_counted() {
    for above in
        ["Barks\n\n", "Exported,2026-01-02\nby,Sam\n", "```csv\n\n", "\nRule,,Criteria,Response\n"]
    {
        let compiled = compile_file("RULES.TSV", format!("{above}{CLEAN}").replace(',', "\t"));
        assert_eq!(all_places(&compiled), NOTHING, "{above}");
        assert_eq!(compiled.database.unwrap().rules[0].source.row, 4);
    }
}

#[test]
fn western_and_japanese_encodings_are_read_without_a_word() {
    let western = [
        "Très bien",
        "¿Qué pasa, señor?",
        "It’s… fine",
        "Größe",
        "Ça va",
        "Não",
        "Blåbær",
        "è",
        "5 €",
        "That’ll be £5, I don’t know",
        "naïve",
        "Sì",
        "Ações",
        "Bien sûr",
        "½ price, 3×4 m², 5 m³, ¥100, don´t, §3, ±2, 5½in",
    ];
    let japanese = ["こんにちは", "表が出た。ソースは？", "寒いね"];
    let cases =
        western.map(|it| (it, WINDOWS_1252)).into_iter().chain(japanese.map(|it| (it, SHIFT_JIS)));
    for (text, encoding) in cases {
        let compiled = encoded(&format!("\"{text}\""), encoding);
        assert_eq!((texts(&compiled), all_places(&compiled)), (vec![text], vec![]));
    }
}

#[test]
fn any_other_encoding_is_guessed_and_the_guess_is_shown() {
    let cases = [
        ("Привет! Как твои дела сегодня?", WINDOWS_1251),
        ("Dzień dobry! Cześć. Już późno. Jak się masz? Dziękuję. Uważaj!", WINDOWS_1250),
        ("Příliš pozdě. Děkuji. Dveře jsou zamčené. Přijď zítra ráno", WINDOWS_1250),
        ("Günaydın! Nasılsın? Teşekkür ederim. Düşman arkanda", encoding_rs::WINDOWS_1254),
        ("你好。今天的天气怎么样", GBK),
        ("안녕하세요. 오늘 날씨가 좋네요", EUC_KR),
    ];
    for (text, encoding) in cases {
        let compiled = encoded(text, encoding);
        assert_eq!(all_places(&compiled), ["guessed-encoding rules.csv:C2"], "{text}");
        assert_eq!(texts(&compiled), [text]);
        assert!(compiled.diagnostics[0].message.contains(encoding.name()));
    }
}

#[test]
fn a_text_that_is_too_short_to_outweigh_the_western_hint_is_an_error() {
    for (text, encoding) in [
        ("Uważaj!", WINDOWS_1250),
        ("Błąd", WINDOWS_1250),
        ("Oni są tu", encoding_rs::ISO_8859_2),
        ("Dziś nie", encoding_rs::ISO_8859_2),
        ("Előre! Tűz!", WINDOWS_1250),
        ("はい", SHIFT_JIS),
        ("オレ", SHIFT_JIS),
        ("I don’t know", encoding_rs::MACINTOSH),
    ] {
        assert_eq!(all_places(&encoded(text, encoding)), ["bad-encoding rules.csv:C2"], "{text}");
    }
}

struct InLanguage(&'static str, Vec<u8>);

impl Folder for InLanguage {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        Ok(vec!["rules.csv".into()])
    }

    fn open(&self, _: &str) -> io::Result<(impl Read, u64)> {
        Ok((&self.1[..], self.1.len() as u64))
    }

    fn source_language(&self) -> String {
        self.0.into()
    }
}

#[test]
fn the_source_language_settles_the_encoding_of_a_short_text() {
    for (language, text, encoding) in [
        ("hu", "Előre! Tűz!", WINDOWS_1250),
        ("cs_CZ", "Děkuji", WINDOWS_1250),
        ("ru", "Нет", WINDOWS_1251),
        ("ja", "今日天気晴朗", SHIFT_JIS),
        ("zh", "你好", GBK),
        ("zh-Hant-TW", "你好", encoding_rs::BIG5),
        ("ko", "안녕", EUC_KR),
        ("tr", "Teşekkür", encoding_rs::WINDOWS_1254),
        ("pl", "Dzień dobry! Cześć. Jak się masz?", WINDOWS_1250),
        ("it", "è è è è è è è è è", WINDOWS_1252),
        ("et", "Tõsi", WINDOWS_1252),
        ("pt_BR", "Não", WINDOWS_1252),
        ("ja", "Café", encoding_rs::UTF_8),
        ("", "Café", WINDOWS_1252),
        ("No. such 言語", "Café", WINDOWS_1252),
    ] {
        let folder = InLanguage(language, encoding.encode(&saying(text)).0.into());
        assert_eq!(texts(&grs_import::compile(&folder)), [text], "{language}");
    }
}

#[test]
fn utf16_with_no_mark_is_an_error_that_says_so() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(bytes));
        let compiled = compile_file("barks.csv", utf16(CLEAN));
        assert_eq!(all_places(&compiled), ["bad-encoding barks.csv:A1"]);
        assert!(compiled.diagnostics[0].message.contains("UTF-16 with no byte order mark"));

        let files = [("rules.csv", CLEAN.into()), ("loot.csv", utf16("thing,price\nsword,5"))];
        assert_eq!(all_places(&grs_import::compile(&MemoryFolder(&files))), NOTHING);
    }
}

#[test]
fn text_in_two_encodings_is_an_error_at_its_cell() {
    let joined = |start: &str| {
        places(&compile_file("rules.csv", [start.as_bytes(), b"B,hi,Gr\xfc\xdf dich"].concat()))
    };
    assert_eq!(joined("\u{feff}name,concept,response\nA,hi,Hi\n"), ["bad-encoding rules.csv:C3"]);
    assert_eq!(joined("name,concept,response\nA,hi,Café\n"), ["bad-encoding rules.csv:C2"]);
    for text in
        ["Привет! Как твои дела сегодня?", "こんにちは。今日は寒いね。", "Dziękuję, już późno"]
    {
        let found = joined(&format!("name,concept,response\nA,hi,\"{text}\"\n"));
        assert!(matches!(&found[..], [it] if it.starts_with("bad-encoding")), "{found:?}");
    }
}

#[test]
fn composing_accents_leaves_cjk_variants_alone() {
    let compiled = compile_file("rules.csv", saying("\u{fa19}か\u{3099}"));
    assert_eq!(texts(&compiled), ["\u{fa19}が"]);
}

#[test]
fn quotes_typed_by_hand_stay_in_the_text() {
    for text in ["\"Hello\" she said", "\"Hello, Em\" and \"bye\"", "Say \"hi\"", "5\" nails"] {
        assert_eq!(texts(&compile_file("rules.csv", saying(text))), [text]);
    }
    let typed = "name,concept,response,then\nA,got hit,Ow,\"Old Tom\" \"got hit\"
        == criteria\nname,fact,match\nWet,sky,\"rain\"|\"snow\"";
    assert_eq!(places(&compile(typed)), NOTHING);
    assert_eq!(database(typed).criteria[0].condition.to_string(), "sky=\"rain\"|\"snow\"");
}

#[test]
fn a_quote_that_a_later_row_closes_by_chance_is_an_error_at_its_own_row() {
    let compiled = compile("name,concept,response\nA,hi,\"Hello\nB,hi,Bye\nC,hi,He is 6\"");
    assert_eq!(places(&compiled), ["unclosed-quote rules.csv:C2"]);
    for text in ["One\nwell, well, well", "One\n1,000,000", "一\n我,你,他"] {
        assert_eq!(texts(&compile_file("rules.csv", saying(&format!("\"{text}\"")))), [text]);
    }
}

#[test]
fn a_line_that_a_comma_spills_into_the_notes_is_an_error() {
    let with = |row: &str| places(&compile(&format!("name,concept,response,notes\n{row}")));
    for line in ["Well, hello", "Wait..., what", "Oh, hello \"friend\""] {
        assert_eq!(with(&format!("A,hi,{line}")), ["misplaced-value rules.csv:D2"], "{line}");
    }
    assert_eq!(with("A,hi,Look, res://a.ogg"), NOTHING);
    assert_eq!(with("A,hi,Room 1,101"), NOTHING);
    assert_eq!(with("A,hi,Well., a note"), ["stray-cell rules.csv:D2"]);
    assert_eq!(with("A,hi,Well,a note"), NOTHING);
    assert_eq!(with("A,hi,\"Well, hello\", a note"), NOTHING);
}

#[test]
fn a_spreadsheet_that_is_not_read_is_named_unless_there_are_rules() {
    let files =
        [("game.xls", "x"), ("rules.txt", CLEAN), ("readme.txt", "x"), ("rules.csv", CLEAN)];
    assert_eq!(
        places(&grs_import::compile(&MemoryFolder(&files[..3]))),
        ["no-rules-sheet :0", "not-a-sheet game.xls:0", "not-a-sheet rules.txt:0"]
    );
    assert_eq!(places(&grs_import::compile(&MemoryFolder(&files))), NOTHING);
}

#[test]
fn the_import_dock_can_leave_a_sheet_out_and_remembers_one_that_lost_its_header() {
    let with = |importer: &str, text: &str| {
        let settings = format!("[remap]\r\n\r\nimporter=\"{importer}\"\r\n");
        let files = [("rules.csv", CLEAN), ("more.csv", text), ("more.csv.import", &settings)];
        places(&grs_import::compile(&Imported(MemoryFolder(&files))))
    };
    assert_eq!(with("keep", CLEAN), NOTHING);
    assert_eq!(with("grs.sheet", CLEAN), ["duplicate-name rules.csv:A2"]);
    assert_eq!(with("grs.sheet", "B,hi,,Bye"), ["lost-header more.csv:0"]);
    assert_eq!(with("csv_translation", "keys,en"), NOTHING);
}

#[test]
fn a_column_under_an_everyday_name_is_pointed_to_the_right_one() {
    let compiled = compile("name,speaker,concept,line\nA,em,hi,Hi");
    let advice = compiled.diagnostics.iter().map(|it| it.message.rsplit("; ").next().unwrap());
    assert_eq!(advice.collect::<Vec<_>>(), ["did you mean `who`?", "did you mean `response`?"]);
}

#[test]
fn a_second_header_with_other_columns_is_an_error() {
    let compiled = compile("name,who,concept\nA,Em,hit\n\nname,concept,who\nB,hit,Bo");
    assert_eq!(places(&compiled), ["misplaced-value rules.csv:A4"]);
}
