//! Tests what `grs lines --strict` finds in translations.

use crate::{WorkDir, each};

const RULES: &str = "name,who,concept,criteria,response,id
Watch,Em,ff,mood>1,\"[b]Watch it[/b], {attacker}![mark=duck] [laughs]\",ff
Coins,Em,coins,,I have {n} coins.,coins
Dots,Em,dots,,{attacker}…,
";
const WATCH: &str = "[b]Uważaj[/b], {attacker}![mark=duck] [śmiech]";
const COINS: &str =
    "Mam {n, plural, one {# monetę} few {# monety} many {# monet} other {# monety}}.";

fn po(locale: &str, entries: &[(&str, &str)]) -> String {
    let entries =
        entries.iter().map(|(key, text)| format!("\nmsgid \"{key}\"\nmsgstr \"{text}\"\n"));
    format!("msgid \"\"\nmsgstr \"\"\n\"Language: {locale}\\n\"\n{}", String::from_iter(entries))
}

fn project(watch: &str, coins: &str) -> WorkDir {
    let polish = po("pl", &[("ff", watch), ("coins", coins)]);
    WorkDir::with(&[("project.godot", ""), ("talk/rules.csv", RULES), ("pl.po", &polish)])
}

fn causes(work_dir: &WorkDir) -> Vec<String> {
    each(&work_dir.json("lines talk --strict", 1)["broken_translations"], "cause")
}

#[test]
fn a_sound_translation_passes_with_facts_that_its_line_lacks() {
    let watch = format!(
        "{WATCH} {{gender, select, female {{{{mood}}}} other {{{{from.gender}}}}}} {{= n * 2}}"
    );
    project(&watch, COINS).expect("lines talk --strict", 0, &["The release check passes"]);
    project(WATCH, "Monet: {n}").expect("lines talk --strict", 0, &[]);
    project(WATCH, "Mam monety.").expect(
        "lines talk --strict",
        0,
        &["leave out a fact: 1", "no `{n}`"],
    );
}

#[test]
fn each_broken_placeholder_or_tag_fails_with_its_cause() {
    for (from, to, cause) in [
        (
            "{attacker}",
            "{atakujący}",
            "no sheet has the fact `atakujący`; did you mean `attacker`?",
        ),
        ("{attacker}", "{attacker", "opens no placeholder"),
        ("{attacker}", "｛attacker｝", "full-width braces"),
        ("{attacker}", "(attacker)", "`(attacker` is no placeholder; write `{attacker}`"),
        ("{attacker}", "%s", "`%s` is no placeholder"),
        ("{attacker}", "{attacker:up}", "unknown format"),
        ("{attacker}", "{= n *}", "{= n *}"),
        ("{attacker}", "{plec, select, other {a}}", "no sheet has the fact `plec`"),
        ("{attacker}", "{gender, select, female {a}}", "has no `other`"),
        ("[b]Uważaj[/b]", "[p0]Uważaj[/p0]", "`[p0]` is no tag of Godot's"),
        ("[/b]", "", "`[b]` is never closed"),
        ("[/b]", "[/i]", "`[/i]` is no tag here"),
        ("[/b]", "[/b] [krzyk]", "is no tag here"),
        ("[mark=duck]", "[mark=unik]", "`[mark=duck]` is in only one"),
        ("[mark=duck]", "[mark=duck][wait=x]", "does nothing"),
    ] {
        let causes = causes(&project(&WATCH.replace(from, to), COINS));
        assert!(causes.len() == 1 && causes[0].contains(cause), "{to}: {causes:?}");
    }
}

#[test]
fn a_missing_plural_form_fails_by_the_rules_of_each_language() {
    let two_forms = "{n, plural, one {a} other {b}}";
    for (locale, lacks) in [
        ("pl", Some("many")),
        ("ru", Some("many")),
        ("ar", Some("zero")),
        ("ja", None),
        ("tr", None),
    ] {
        let work_dir = project(WATCH, COINS);
        work_dir.write("pl.po", po(locale, &[("ff", WATCH), ("coins", two_forms)]));
        match lacks {
            Some(form) => {
                assert!(causes(&work_dir)[0].contains(&format!("lacks the form `{form}`")))
            }
            None => _ = work_dir.expect("lines talk --strict", 0, &[]),
        }
    }
    let gettext = |count: usize, last: &str| {
        let header =
            format!("\"Language: ru\\n\"\n\"Plural-Forms: nplurals={count}; plural=0;\\n\"");
        let forms =
            String::from_iter((0..count).map(|it| {
                format!("msgstr[{it}] \"{}\"\n", if it + 1 < count { "a" } else { last })
            }));
        let work_dir = project(WATCH, COINS);
        let file = po("ru", &[("ff", WATCH)]).replace("\"Language: ru\\n\"", &header);
        work_dir
            .write("pl.po", format!("{file}\nmsgid \"coins\"\nmsgid_plural \"coins\"\n{forms}"));
        work_dir
    };
    gettext(3, "c").expect("lines talk --strict", 0, &[]);
    assert_eq!(causes(&gettext(3, "")), ["its plural form 2 is empty"]);
    assert_eq!(causes(&gettext(2, "b")), ["it has 2 of the 3 plural forms that ru needs"]);
}

#[test]
fn an_untranslated_line_fails_only_in_a_language_that_ships() {
    let work_dir = project(WATCH, COINS);
    work_dir.write("ja.po", po("ja", &[("ff", WATCH)]));
    work_dir.write("pl_PL.po", po("pl_PL", &[("ff", WATCH)]));
    work_dir.write("en_GB.po", po("en_GB", &[("ff", WATCH)]));
    work_dir.write("addons/other/de.po", po("de", &[("ff", "{")]));
    let untranslated = |options: &str, code| {
        let report = work_dir.json(&format!("lines talk --strict{options}"), code);
        let pairs = each(&report["untranslated"], "locale")
            .into_iter()
            .zip(each(&report["untranslated"], "id"));
        Vec::from_iter(pairs.map(|(locale, id)| format!("{locale} {id}")))
    };
    assert_eq!(untranslated("", 1), ["ja coins"]);
    assert_eq!(untranslated(" --locale pl", 0), [""; 0]);

    work_dir.write("ui.csv", "keys,tr\nQUIT,Çık\n");
    let listed = |files: &str| {
        work_dir.write(
            "project.godot",
            format!("[internationalization]\nlocale/translations=PackedStringArray({files})\n"),
        );
    };
    listed("\"res://pl.po\"");
    work_dir.expect("lines talk --strict", 0, &["ja.po (ja) is not under Project Settings"]);
    listed("\"res://pl.po\", \"res://ui.tr.translation\"");
    assert_eq!(untranslated("", 1), ["tr ff", "tr coins"]);
    work_dir.expect("lines talk --strict --language tr", 0, &[]);
}

#[test]
fn only_the_files_that_the_game_loads_count() {
    let work_dir = project(WATCH, COINS);
    let listed = "[internationalization]\nlocale/translations=PackedStringArray(\"res://pl.po\", \"res://ru.po\")\n";
    work_dir.write("project.godot", listed);
    work_dir.expect("lines talk --strict", 1, &["res://ru.po is under Project Settings"]);
    work_dir.write("ru.po", work_dir.read("pl.po"));
    work_dir.expect("lines talk --strict", 1, &["ru.po: Godot takes it for pl"]);
    work_dir.write("ru.po", po("ru", &[("ff", ""), ("coins", "")]));
    work_dir.write("inbox/ru.po", po("ru", &[("ff", WATCH), ("coins", COINS)]));
    work_dir.expect("lines talk --strict", 1, &["Untranslated lines: 2", "so it was not checked"]);
    work_dir.write("ru.po", work_dir.read("inbox/ru.po"));
    work_dir.write("inbox/ru.po", po("ru", &[("ff", "{")]));
    work_dir.write("inbox/ja.po", "<<<");
    work_dir.expect("lines talk --strict", 0, &[]);
}

#[test]
fn accepting_one_language_leaves_the_others_stale() {
    let table = "keys,_source,pl,ru\ngo,Go left.,Lewo,Налево\n";
    let work_dir = WorkDir::with(&[
        ("rules.csv", "name,concept,response,id\nA,a,Go right.,go\n"),
        ("t.csv", table),
    ]);
    work_dir.expect("lines --accept-translations --locale pl", 0, &[]);
    assert_eq!(each(&work_dir.json("lines --strict", 1)["stale_translations"], "locale"), ["ru"]);
    work_dir.expect("lines --strict --locale pl", 0, &[]);
}

#[test]
fn a_file_that_cannot_be_read_fails() {
    let work_dir = project(WATCH, COINS);
    work_dir.write("ru.po", "msgid \"ff\"\n<<<<<<< HEAD\n");
    work_dir.expect("lines talk --strict", 1, &["ru.po was skipped: line 2"]);
}

#[test]
fn every_printed_id_is_a_key_before_and_after_the_ids_are_filled_in() {
    let dialog = "npc,node,say,option,reply,ends\nBo,start,Yes?,Bye,Mind the step.,yes\n";
    let work_dir =
        WorkDir::with(&[("talk/dialog.csv", dialog), ("talk/items.csv", "id,name\nkit,Medkit\n")]);
    let ids = || {
        let speakers = work_dir.json("lines talk", 0)["speakers"].take();
        Vec::from_iter(speakers.as_array().unwrap().iter().flat_map(|it| each(&it["lines"], "id")))
    };
    let before = ids();
    work_dir.write(
        "talk/pl.po",
        po("pl", &Vec::from_iter(before.iter().map(|id| (id.as_str(), "Tak")))),
    );
    work_dir.expect("lines talk --strict --locale pl", 0, &[]);
    work_dir.expect("lines talk --fill-ids", 0, &["Filled in 3 ids"]);
    assert_eq!(ids(), before);
    work_dir.expect("lines talk --strict --locale pl", 0, &[]);
}

#[test]
fn the_sheets_language_decides_the_plurals_that_the_commands_show() {
    let sheet =
        "name,concept,response\nA,hi,\"{n, plural, one {a} few {kilka} many {c} other {d}}\"\n";
    let work_dir = WorkDir::with(&[("talk/rules.csv", sheet)]);
    assert!(!work_dir.expect("explain talk Em hi n=3", 0, &[]).contains("kilka"));
    work_dir.expect("explain talk Em hi n=3 --language pl", 0, &["kilka"]);
    work_dir.write("project.godot", "[grs]\nsource_language=\"pl\"\n");
    work_dir.expect("explain talk Em hi n=3", 0, &["kilka"]);
}
