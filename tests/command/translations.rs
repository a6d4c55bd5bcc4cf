//! Tests how `grs lines` reads translations, and which it reports as stale or unused.

use crate::{Desk, each};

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

fn project(name: &str, translations: &str) -> Desk {
    let desk =
        Desk::with(&[("project.godot", ""), ("talk/rules.csv", RULES), (name, translations)]);
    assert_eq!(stale(&desk), [""; 0]);
    desk
}

fn stale(desk: &Desk) -> Vec<String> {
    let stale = desk.json("lines talk", 0)["stale_translations"].take();
    let pairs = each(&stale, "locale").into_iter().zip(each(&stale, "translated_from"));
    pairs.map(|(locale, earlier)| format!("{locale}: {earlier}")).collect()
}

#[test]
fn a_po_file_tells_by_its_comment_its_key_or_its_fuzzy_flag() {
    let desk = project("text/lines.po", FRENCH);
    desk.edit("talk/rules.csv", "Good morning.", "Morning!");
    desk.edit("talk/rules.csv", "weather today", "weather out today");
    assert_eq!(stale(&desk), ["fr: Good morning.", "fr: Lovely weather today."]);
    desk.expect(
        "lines talk --strict",
        1,
        &["rules.csv row 2: \"Morning!\" in fr", "was translated from \"Good morning.\""],
    );

    desk.edit("text/lines.po", "Good morning.", "Morning!");
    desk.edit(
        "text/lines.po",
        "msgid \"Lovely weather today",
        "#, fuzzy\nmsgid \"Lovely weather out today",
    );
    assert_eq!(stale(&desk), ["fr: null"]);
}

#[test]
fn a_csv_table_tells_by_its_column_of_source_texts() {
    let desk = project(
        "text.csv",
        "keys;de;en_GB;_notes\nmorning;Guten Morgen.;Good morning.;\nnight;;Good night.;x\n",
    );
    desk.edit("talk/rules.csv", "Good morning.", "Morning!");
    assert_eq!(stale(&desk), ["de: Good morning.", "en_GB: Good morning."]);
}

#[test]
fn once_accepted_a_translation_is_stale_until_it_changes_whatever_the_comments_say() {
    let desk = project("fr.po", FRENCH);
    desk.expect("lines talk --accept-translations", 0, &["translations.lock"]);
    desk.edit("talk/rules.csv", "Good morning.", "Morning!");
    desk.edit("fr.po", "Good morning.", "Morning!");
    assert_eq!(stale(&desk), ["fr: Good morning."]);
    desk.edit("fr.po", "jour.", "jour !");
    assert_eq!(stale(&desk), [""; 0]);

    desk.write("talk/translations.lock", "<<<<<<< HEAD");
    desk.expect("lines talk", 1, &["translations.lock: this is damaged"]);
}

#[test]
fn a_broken_file_is_named_and_passed_over() {
    let desk = project("fr.po", "msgid \"a\"\nmsgstr \"\n");
    desk.expect("lines talk", 0, &["fr.po was passed over: line 2 makes no sense"]);
    desk.expect("lines talk --translations talk/rules.csv", 2, &["is no .po file"]);
}
