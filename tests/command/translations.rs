//! Tests how `grs lines` reads translations, and which it reports as stale or unused.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::Value;

use crate::{WorkDir, each};

const RULES: &str = "name,concept,response,id\nA,hi,Good morning.,morning\n,,Good night.,night\n,,Lovely weather today.,\n";
const FRENCH: &str = r#"msgid ""
msgstr ""
"Language: fr\n"

#. TRANSLATORS: Speaker: Em
#. Text: Good morning.
#. Note: Brightly
#: talk/talk.tres
msgid "morning"
msgstr ""
"Bon"
"jour."

msgid "Lovely weather today."
msgstr "Beau temps."
"#;

fn project(name: &str, translations: &str) -> WorkDir {
    let work_dir =
        WorkDir::with(&[("project.godot", ""), ("talk/rules.csv", RULES), (name, translations)]);
    assert_eq!(stale(&work_dir), [""; 0]);
    work_dir
}

fn stale(work_dir: &WorkDir) -> Vec<String> {
    let stale = work_dir.json("lines talk", 0)["stale_translations"].take();
    let pairs = each(&stale, "locale").into_iter().zip(each(&stale, "translated_from"));
    pairs.map(|(locale, earlier)| format!("{locale}: {earlier}")).collect()
}

#[test]
fn the_templates_way_of_writing_fuzzy_is_the_word_itself() {
    let work_dir = project("text/lines.po", FRENCH);
    work_dir.edit("talk/rules.csv", "Good morning.", "A fuzzy morning.");
    work_dir.edit("text/lines.po", "Good morning.", "A fuz\u{2060}zy morning.");
    assert_eq!(stale(&work_dir), [""; 0]);
    assert_eq!(work_dir.json("lines talk", 0)["unused_translations"].to_string(), "[]");
}

#[test]
fn a_po_file_tells_by_its_comment_its_key_or_its_fuzzy_flag() {
    let work_dir = project("text/lines.po", FRENCH);
    work_dir.edit("talk/rules.csv", "Good morning.", "Morning!");
    work_dir.edit("talk/rules.csv", "weather today", "weather out today");
    assert_eq!(stale(&work_dir), ["fr: Good morning.", "fr: Lovely weather today."]);
    work_dir.expect(
        "lines talk --strict",
        1,
        &["rules.csv row 2: \"Morning!\" in fr", "was translated from \"Good morning.\""],
    );

    work_dir.edit("text/lines.po", "Good morning.", "Morning!");
    work_dir.edit(
        "text/lines.po",
        "msgid \"Lovely weather today",
        "#, fuzzy\nmsgid \"Lovely weather out today",
    );
    assert_eq!(stale(&work_dir), ["fr: null"]);
}

#[test]
fn a_csv_table_tells_by_its_column_of_source_texts() {
    let work_dir = project(
        "text.csv",
        "keys;de;en_GB;_notes\nmorning;Guten Morgen.;Good morning.;\nnight;;Good night.;x\n",
    );
    work_dir.edit("talk/rules.csv", "Good morning.", "Morning!");
    assert_eq!(stale(&work_dir), ["de: Good morning.", "en_GB: Good morning."]);
}

#[test]
fn once_accepted_a_translation_is_stale_until_it_changes_whatever_the_comments_say() {
    let work_dir = project("fr.po", FRENCH);
    work_dir.expect("lines talk --accept-translations", 0, &["translations.lock"]);
    work_dir.edit("talk/rules.csv", "Good morning.", "Morning!");
    work_dir.edit("fr.po", "Good morning.", "Morning!");
    assert_eq!(stale(&work_dir), ["fr: Good morning."]);
    work_dir.edit("fr.po", "jour.", "jour !");
    assert_eq!(stale(&work_dir), [""; 0]);

    work_dir.write("talk/translations.lock", "<<<<<<< HEAD");
    work_dir.expect("lines talk", 1, &["translations.lock: this is damaged"]);
}

#[test]
fn a_broken_file_is_named_and_passed_over() {
    let work_dir = project("fr.po", "msgid \"a\"\nmsgstr \"\n");
    work_dir.expect("lines talk", 0, &["fr.po was skipped: line 2 lacks a quotation mark"]);
    work_dir.expect("lines talk --translations talk/rules.csv", 2, &["is neither a .po file nor"]);
}

const HEADER: &str = "msgid \"\"\nmsgstr \"\"\n\"Language: fr\\n\"\n";
const PLURAL_RULE: &str = "\"Plural-Forms: nplurals=2; plural=(n > 1);\\n\"\n";
/// An entry that was translated when the line `morning` read "Hello.".
const OLD_MORNING: &str = "\n#. Text: Hello.\nmsgid \"morning\"\nmsgstr \"Salut.\"\n";
const PLURAL_MORNING: &str = "\n#. Text: Hello.\nmsgid \"morning\"\nmsgid_plural \"mornings\"\n\
    msgstr[0] \"Salut.\"\nmsgstr[1] \"Saluts.\"\n";

/// Makes a project whose file `de.po` is these parts, joined.
fn with_po(parts: &[&str]) -> WorkDir {
    WorkDir::with(&[("project.godot", ""), ("talk/rules.csv", RULES), ("de.po", &parts.concat())])
}

fn unused(work_dir: &WorkDir) -> Vec<String> {
    let unused = work_dir.json("lines talk", 0)["unused_translations"].take();
    let pairs = each(&unused, "text").into_iter().zip(each(&unused, "cause"));
    pairs.map(|(text, cause)| format!("{text} {cause}")).collect()
}

fn notes(work_dir: &WorkDir) -> Vec<String> {
    serde_json::from_value(work_dir.json("lines talk", 0)["notes"].take()).unwrap()
}

/// Returns the French translation of `morning` that goes into the lock file.
fn accepted(work_dir: &WorkDir) -> Option<String> {
    work_dir.expect("lines talk --accept-translations", 0, &[]);
    let lock: Value = serde_json::from_str(&work_dir.read("talk/translations.lock")).unwrap();
    lock["locales"]["fr"]["morning"]["translation"].as_str().map(str::to_owned)
}

#[test]
fn line_ends_a_byte_order_mark_and_escapes_do_not_change_what_is_read() {
    let text = [HEADER, OLD_MORNING].concat().replace("Salut.", r#"« \"Salut\"\n\\ »"#);
    for file in [text.clone(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
        let work_dir = with_po(&[&file]);
        assert_eq!((stale(&work_dir), notes(&work_dir)), (vec!["fr: Hello.".to_owned()], vec![]));
        assert_eq!(accepted(&work_dir).unwrap(), "« \"Salut\"\n\\ »");
    }
}

#[test]
fn a_source_comment_may_have_several_lines() {
    let entry = OLD_MORNING.replace("Hello.\n", "Hello,\n#. you.\n#. Note: Warmly\n");
    assert_eq!(stale(&with_po(&[HEADER, &entry])), ["fr: Hello,\nyou."]);
}

#[test]
fn a_file_with_no_language_is_read_by_its_name_with_a_note_on_what_godot_does() {
    let work_dir = with_po(&[OLD_MORNING]);
    assert_eq!(stale(&work_dir), ["de: Hello."]);
    assert_eq!(notes(&work_dir), ["de.po: Godot cannot load it, since it has no header"]);

    let work_dir = with_po(&[&HEADER.replace("Language: fr", "MIME-Version: 1.0"), OLD_MORNING]);
    assert_eq!(stale(&work_dir), ["de: Hello."]);
    assert_eq!(
        notes(&work_dir),
        ["de.po: Godot takes it for English, since its header has no `Language:` line"]
    );

    let work_dir = with_po(&[&HEADER.replace("Language", "X-Language"), OLD_MORNING]);
    assert_eq!((stale(&work_dir), notes(&work_dir)), (vec!["fr: Hello.".to_owned()], vec![]));
    assert_eq!(notes(&with_po(&["msgid \"Quit\"\nmsgstr \"Ende\"\n"])), [""; 0]);
}

#[test]
fn an_obsolete_entry_is_no_translation_but_shows_what_a_line_was() {
    let obsolete = "\n#~ msgid \"morning\"\n#~ msgstr \"Jadis.\"\n\n#, fuzzy\n\
        #~| msgid \"Fine.\"\n#~ msgid \"Lovely weather today!\"\n#~ msgstr \"\"\n#~ \"Beau.\"\n";
    let work_dir = with_po(&[HEADER, obsolete]);
    assert_eq!(stale(&work_dir), ["fr: Lovely weather today!"]);
    assert_eq!(accepted(&work_dir), None);
    for parts in [[HEADER, obsolete, OLD_MORNING], [HEADER, OLD_MORNING, obsolete]] {
        assert_eq!(accepted(&with_po(&parts)).unwrap(), "Salut.");
    }
}

#[test]
fn the_later_of_two_entries_counts_as_it_does_in_the_game() {
    let work_dir = with_po(&[HEADER, OLD_MORNING, &OLD_MORNING.replace("Salut.", "Coucou.")]);
    assert_eq!(accepted(&work_dir).unwrap(), "Coucou.");
}

#[test]
fn a_plural_entry_for_a_line_with_no_number_counts_by_its_first_form() {
    let work_dir = with_po(&[HEADER, PLURAL_RULE, PLURAL_MORNING]);
    assert_eq!((stale(&work_dir), notes(&work_dir)), (vec!["fr: Hello.".to_owned()], vec![]));
    assert_eq!(
        unused(&work_dir),
        ["Good morning. the game uses only the first plural form, \"Salut.\""]
    );
    assert_eq!(accepted(&work_dir).unwrap(), "Salut.");

    let work_dir = with_po(&[HEADER, PLURAL_RULE, &PLURAL_MORNING.replace("Salut.", "")]);
    assert_eq!(
        unused(&work_dir),
        ["Good morning. the game uses only the first plural form, which is empty"]
    );
    assert_eq!((stale(&work_dir), accepted(&work_dir)), (vec![], None));
}

#[test]
fn plural_forms_that_make_godot_refuse_the_file_are_named() {
    let refused = "de.po: Godot cannot load it, since \"morning\" has";
    assert_eq!(
        notes(&with_po(&[HEADER, PLURAL_MORNING])),
        [format!("{refused} plural forms and the header has no `Plural-Forms:`")]
    );
    assert_eq!(
        notes(&with_po(&[HEADER, &PLURAL_RULE.replace("=2", "=3"), PLURAL_MORNING])),
        [format!("{refused} 2 plural forms and the header asks for 3")]
    );
}

#[test]
fn an_entry_with_a_context_is_reported_unless_the_line_has_a_plain_one() {
    let in_menu = "\nmsgctxt \"menu\"\nmsgid \"morning\"\nmsgstr \"Matin\"\n";
    let by_text = in_menu.replace("morning", "Lovely weather today.");
    let work_dir = with_po(&[HEADER, in_menu, &by_text, &in_menu.replace("morning", "Quit")]);
    let cause =
        "a context must be the name of the line's speaker, as the sheets spell it; \"menu\" is not";
    assert_eq!(
        unused(&work_dir),
        [format!("Good morning. {cause}"), format!("Lovely weather today. {cause}")]
    );
    let row = format!("rules.csv row 2: \"Good morning.\" in fr (de.po): {cause}");
    work_dir.expect("lines talk", 0, &["Translations that the game will not use: 2", &row]);
    assert_eq!(accepted(&work_dir), None);

    let plain = by_text.replace("msgctxt \"menu\"\n", "");
    for parts in [[HEADER, &by_text, &plain], [HEADER, &plain, &by_text]] {
        assert_eq!(unused(&with_po(&parts)), [""; 0]);
    }
    let work_dir = with_po(&[HEADER, &in_menu.replace("menu", "")]);
    assert_eq!((unused(&work_dir), accepted(&work_dir)), (vec![], Some("Matin".to_owned())));
}

#[test]
fn the_word_fuzzy_in_a_comment_is_reported_since_godot_takes_it_for_the_flag() {
    let work_dir = with_po(&[HEADER, "\n#. Note: Still fuzzy from sleep", OLD_MORNING]);
    assert_eq!(
        unused(&work_dir),
        ["Good morning. Godot skips an entry that has the word \"fuzzy\" in a comment"]
    );
}

#[test]
fn each_kind_of_broken_line_is_named_by_its_number() {
    let cases = [
        ("msgstr \"Salut.", "lacks a quotation mark at the start or the end of its text"),
        ("msgstr \"a \"b\" c\"", "cannot be read: unescaped quote in string literal"),
        ("<<<<<<< HEAD", "cannot be read: unrecognized PO syntax"),
        ("msgstr[99999999999] \"a\"", "has more plural forms than any language"),
        ("\"Plural-Forms: nplurals=99999999999;\"", "has more plural forms than any language"),
        (
            "\"Plural-Forms: nplurals=9\"\n\"9999999999;\"",
            "has more plural forms than any language",
        ),
    ];
    let work_dir = with_po(&["# A comment\rmsgstr[99999999999] \"a\""]);
    assert_eq!(
        notes(&work_dir),
        ["de.po was skipped: line 2 has more plural forms than any language"]
    );
    for (line, cause) in cases {
        let work_dir = with_po(&[HEADER, "msgid \"morning\"\n", line]);
        assert_eq!(notes(&work_dir), [format!("de.po was skipped: line 5 {cause}")]);
    }
}

#[test]
fn a_mangled_file_is_read_or_skipped_with_a_note() {
    let obsolete =
        "\n#, fuzzy\n#~| msgid \"é\"\n#~ msgctxt \"c\"\n#~ msgid \"a\"\n#~ msgstr \"b\"\n";
    let sound = [HEADER, PLURAL_RULE, PLURAL_MORNING, obsolete, OLD_MORNING].concat();
    let scraps = ["", "\"", "\\", "\\é", "\\x", "\n", "\r", "#~", "[", "é", "\0", "99999999999"];
    let (work_dir, mut random) = (with_po(&[&sound]), Pcg32::seed_from_u64(1));
    for number in 0..1000 {
        let mut bytes = sound.clone().into_bytes();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..bytes.len());
            let end = bytes.len().min(start + random.random_range(0..6));
            bytes.splice(start..end, scraps.choose(&mut random).unwrap().bytes());
        }
        work_dir.write(&format!("mangled/{number}.po"), bytes);
    }
    let notes = notes(&work_dir);
    let skipped = Vec::from_iter(notes.iter().filter(|it| it.contains(" was skipped: ")));
    assert!((100..900).contains(&skipped.len()), "{}", skipped.len());
    assert!(skipped.iter().all(|it| it.contains(" was skipped: line ")), "{skipped:#?}");
}
