//! Sheets that change after players have saved.

use std::sync::Arc;

use grs_core::database::Database;
use grs_import::stored;
use grs_tests::{compile, compile_over, places};

use crate::*;

/// Builds each version over the last, and checks that a second build changes nothing. Returns the
/// last database, and the warnings of its first build.
pub fn build(versions: &[&str]) -> (Arc<Database>, Vec<String>) {
    let (mut file, mut built) = (None::<String>, None);
    for sheets in versions {
        let compiled = compile_over(sheets, file.as_deref());
        let of_patch = compiled.diagnostics.iter().filter(|it| it.code.is_of_patch());
        let warnings = of_patch
            .map(|it| format!("{}:{}{} {}", it.file, it.column, it.row, it.message))
            .collect();
        let database =
            compiled.database.unwrap_or_else(|| panic!("{:#?}\n{sheets}", compiled.diagnostics));
        let text = stored::tres_text(&database, None);
        let again = compile_over(sheets, Some(&text.replace('\n', "\r\n")));
        assert!(
            again.diagnostics.iter().all(|it| !it.code.is_of_patch()),
            "{:#?}",
            again.diagnostics
        );
        assert_eq!(again.database.as_ref(), Some(&database));
        assert_eq!(stored::decode("", 1, &stored::encode(&database)).as_ref(), Ok(&database));
        (file, built) = (Some(text), Some((Arc::new(database), warnings)));
    }
    built.unwrap()
}

/// Starts a game of the last version, from a save as the first release wrote it: without wordings.
fn patched(versions: &[&str], mut save: Json, cast: &[&str]) -> TestHost {
    let (host, (database, warnings)) =
        (TestHost::with_layers(1, &grs_import::LAYERS), build(versions));
    assert_eq!(warnings, NOTHING);
    save.as_object_mut().unwrap().remove("wordings");
    host.engine(|engine| engine.load("game", database)).unwrap();
    load(&host, &save);
    begin_scene(&host, cast);
    host
}

fn ada(options: &[&str]) -> String {
    format!(
        "== dialog\nnpc,node,say,option,criteria,effects,flags,id,was\nAda,start,Yes?,,,,,,\n,,,{}\n,,,Bye\n== items\nid,name\ncoin,Coin\ngem,Gem",
        options.join("\n,,,")
    )
}

fn after_choosing(sheets: &str, place: i64) -> Json {
    let host = game(sheets, &["Sam", "Ada"]);
    host.talk("Ada").unwrap();
    host.story(|story| story.choose(grs_story::Choice::At(place)).map(|()| story.end_talk()))
        .unwrap();
    saved(&host)
}

fn options_after(versions: &[&[&str]], chosen: i64) -> Vec<String> {
    let versions = Vec::from_iter(versions.iter().map(|options| ada(options)));
    let save = after_choosing(&versions[0], chosen);
    let host = patched(&Vec::from_iter(versions.iter().map(String::as_str)), save, &["Sam", "Ada"]);
    host.talk("Ada").unwrap();
    host.options()
}

const REWARD: &str = "My rewrd please.,,give coin 100,norepeat";

#[test]
fn a_spent_option_stays_spent_through_any_number_of_rewordings() {
    let later = [
        "My reward please.,,give coin 100,norepeat",
        "I'll have what I'm owed.,,give coin 100,norepeat",
        "I'll have what I am owed.,,give coin 80,norepeat",
        "I'll have what I am owed.,,give coin 80,norepeat,ada_reward",
        "Pay up.,,give gem,norepeat,ada_reward",
        "Pay up.,,give gem,norepeat,ada_pay",
        "Pay up.,,give gem,norepeat",
    ];
    let all = Vec::from_iter([REWARD].into_iter().chain(later).map(|it| [it]));
    let all = Vec::from_iter(all.iter().map(|it| &it[..]));
    (2..=all.len())
        .for_each(|count| assert_eq!(options_after(&all[..count], 0), ["Bye"], "{count}"));
    assert_eq!(options_after(&[&[REWARD], &[later[0]], &[REWARD]], 0), ["Bye"]);
}

#[test]
fn a_new_row_that_takes_the_old_words_of_another_is_new() {
    let (mended, other) =
        ("My reward please.,,give coin 100,norepeat", "My rewrd please.,,give gem,norepeat");
    assert_eq!(
        options_after(&[&[REWARD], &[mended], &[other, mended]], 0),
        ["My rewrd please.", "Bye"]
    );
}

#[test]
fn rows_with_the_same_words_keep_their_own_selves() {
    let (coin, gem, mended) =
        ("Gift,,give coin,norepeat", "Gift,,give gem,norepeat", "Gift!,,give coin,norepeat");
    assert_eq!(options_after(&[&[coin, gem], &[mended, gem]], 0), ["Gift", "Bye"]);
    assert_eq!(options_after(&[&[coin, gem], &[mended, gem]], 1), ["Gift!", "Bye"]);
    assert_eq!(options_after(&[&[coin, gem], &[gem]], 0), ["Gift", "Bye"]);
    assert_eq!(options_after(&[&[coin, gem], &[gem, coin], &[gem]], 1), ["Bye"]);
}

#[test]
fn where_it_cannot_be_told_the_cell_is_named_and_was_settles_it() {
    let (before, after) = (ada(&[REWARD]), ada(&["Got anything for me?,,give gem,norepeat"]));
    let (_, warnings) = build(&[&before, &after]);
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(warning.starts_with("dialog.csv:D3 this may be `My rewrd please.`"), "{warning}");
    let key = warning.split('`').find(|it| it.starts_with("ada.")).unwrap();
    let settled = format!("Got anything for me?,,give gem,norepeat,,{key}");
    assert_eq!(options_after(&[&[REWARD], &[&settled]], 0), ["Bye"]);
    let host =
        patched(&[&before, &after, &ada(&[&settled])], after_choosing(&before, 0), &["Sam", "Ada"]);
    host.talk("Ada").unwrap();
    assert_eq!(host.options(), ["Bye"]);

    let harmless = build(&[&ada(&["Who are you?,,,norepeat"]), &ada(&["Nice hat.,,,norepeat"])]);
    assert_eq!(harmless.1, NOTHING);
}

fn in_two_nodes(first: &str, second: &str) -> String {
    let more = format!("More,,,,,,more\n,more,Well?\n,,,{second}\n,,,Back,,,,,,start");
    ada(&[first, &more]).replace("id,was", "id,was,next").replace("\n,,,\n", "\n")
}

#[test]
fn a_spent_option_that_moves_to_another_node_stays_spent() {
    let (first, mended) = (in_two_nodes(REWARD, ""), REWARD.replace("rewrd", "reward"));
    let (cut, pasted) = (in_two_nodes("", ""), in_two_nodes("", REWARD));
    let retyped = in_two_nodes("", &mended);
    for later in [
        vec![&retyped],
        vec![&cut, &pasted],
        vec![&cut, &cut, &first],
        vec![&cut, &pasted, &cut, &first, &cut, &pasted],
    ] {
        let versions = Vec::from_iter([&first].into_iter().chain(later).map(String::as_str));
        let host = patched(&versions, after_choosing(&first, 0), &["Sam", "Ada"]);
        host.talk("Ada").unwrap();
        assert_eq!(host.options(), ["More"], "{}", versions.len());
        host.choose("More");
        host.listen();
        assert_eq!(host.options(), ["Back", "Bye"], "{}", versions.len());
    }
    let (_, warnings) = build(&[&first, &in_two_nodes("", "Pay up.,,give coin 100,norepeat")]);
    assert!(
        matches!(&warnings[..], [only] if only.contains("this may be `My rewrd")),
        "{warnings:?}"
    );
}

#[test]
fn a_spent_row_stays_spent_as_it_gains_or_loses_its_words() {
    let sheets = |say: &str| {
        format!(
            "== dialog\nnpc,node,say,option,effects,flags\nAda,start,{say},,give coin,norepeat
            ,,Yes?,,,\n,,,Bye,,\n== items\nid,name\ncoin,Coin"
        )
    };
    for words in
        [&["", "Here."][..], &["Here.", ""], &["", "Here.", ""], &["Here.", "", "Take it."]]
    {
        let versions = Vec::from_iter(words.iter().map(|say| sheets(say)));
        let save = after_choosing(&versions[0], 0);
        let host =
            patched(&Vec::from_iter(versions.iter().map(String::as_str)), save, &["Sam", "Ada"]);
        host.talk("Ada").unwrap();
        assert_eq!(host.items(), "coin:1", "{words:?}");
    }
}

#[test]
fn with_no_last_build_the_save_itself_tells_a_reworded_option() {
    let sheets =
        ada(&["A gem please.,,give gem,norepeat", "My reward please.,,give coin 100,norepeat"]);
    let (host, live) = (game(&sheets, &["Sam", "Ada"]), game(&ada(&[REWARD]), &["Sam", "Ada"]));
    for host in [&host, &live] {
        load(host, &after_choosing(&ada(&[REWARD]), 0));
        host.load("game", &sheets);
        host.talk("Ada").unwrap();
        assert_eq!(host.options(), ["A gem please.", "Bye"]);
    }
}

#[test]
fn a_groups_spent_lines_and_its_place_follow_rewording_and_renaming() {
    let sheets = |name: &str, was: &str, lines: &str| {
        format!(
            "name,concept,responses\nTell,tell,{name}\n== responses\nname,flags,response,was\n{name},sequential norepeat,,{was}\n,,{lines}"
        )
    };
    let before = sheets("Tale", "", "Once upn a time.\n,,There was a kng.\n,,The end.");
    let host = game(&before, &["Em"]);
    host.with_id("Em").replies("tell", 2);
    let after = sheets("Saga", "Tale", "Once upon a time.\n,,There was a king.\n,,The end.");
    assert_eq!(
        patched(&[&before, &after], saved(&host), &["Em"]).with_id("Em").replies("tell", 2),
        "The end.-"
    );
}

const QUEST: &str = "== quests\nquest,stage,done,effects,was\nson,back,given=true,give coin,
    == items\nid,name,was\ncoin,Coin,\n== dialog\nnpc,node,say,effects,ends\nAda,start,Hi.,quest son; flag given,yes";

#[test]
fn a_name_that_vanishes_is_told_of_at_its_likely_successor() {
    let warnings = |edits: &[(&str, &str)]| {
        build(&[
            QUEST,
            &edits.iter().fold(QUEST.to_owned(), |sheets, (old, new)| sheets.replace(old, new)),
        ])
        .1
    };
    let gone = "is gone since the last build, and players' saves may hold it";
    assert_eq!(
        warnings(&[("back", "return"), ("coin", "penny")]),
        [
            format!(
                "items.csv:A2 the item `coin` {gone}; if it is now `penny`, write `coin` under `was` on its row"
            ),
            format!(
                "quests.csv:B2 the stage `back` of `son` {gone}; if it is now `return`, write `back` under `was` on its row"
            ),
        ]
    );
    assert_eq!(warnings(&[("son", "boy")]).len(), 1, "its stages are not told of");
    assert!(warnings(&[("given", "handed")])[0].contains("the fact `given`"));
    assert!(warnings(&[("Ada", "Eda")])[0].starts_with("dialog.csv:A2 the character `Ada`"));
    assert_eq!(
        warnings(&[("son,back,given=true,give coin,", "son,return,given=true,give coin,back")]),
        NOTHING
    );
}

#[test]
fn a_stage_that_is_lost_says_how_to_follow_it() {
    let before = game(QUEST, &["Sam"]);
    before.story(|story| story.move_quest(&"son".into(), None)).unwrap();
    let host = game(&QUEST.replace("back", "return"), &["Sam"]);
    load(&host, &saved(&before));
    let why = host.story(|story| story.explain_quest(&"son".into())).err().unwrap();
    assert!(why.contains("write `back` under its `was`"), "{why}");
}

#[test]
fn with_no_last_build_a_former_name_serves_for_the_quest_or_its_stage() {
    let before = game(QUEST, &["Sam"]);
    before.story(|story| story.move_quest(&"son".into(), None)).unwrap();
    for (row, now) in [("son,return", "back"), ("boy,back", "son"), ("boy,return", "son back")] {
        let sheets = QUEST.replace(
            "son,back,given=true,give coin,",
            &format!("{row},given=true,give coin,{now}"),
        );
        let host = game(&sheets.replace("quest son; ", ""), &["Sam"]);
        load(&host, &saved(&before));
        assert_eq!(host.quests(), [row.replace(',', " open ")]);
    }
}

#[test]
fn a_former_name_that_is_in_use_or_claimed_twice_is_an_error() {
    let items =
        |rows: &str| places(&compile(&format!("name,concept\nA,a\n== items\nid,name,was\n{rows}")));
    assert_eq!(items("key,Key,\ngate_key,Key,key"), ["bad-was items.csv:C3"]);
    assert_eq!(items("red,Key,key\nblue,Key,key"), ["bad-was items.csv:C3"]);
    assert_eq!(items("red,Key,\"key, Red\"\n#blue,Key,key"), NOTHING);
}

#[test]
fn a_name_with_spaces_needs_no_quotes_and_stands_for_the_new_one_as_an_id() {
    let before = game("name,concept\nA,a", &["Old Tom"]);
    before.with_id("Old Tom").knowing(grs_tests::facts! { gold: 3 });
    let host = TestHost::new("name,concept\nA,a\n== actors\nname,was\nThomas,\"Tommy, Old Tom\"");
    load(&host, &saved(&before));
    assert_eq!(enter(&host, "Tom").fact("gold"), None);
    let kept_its_id =
        ActorProfile { memory_id: Some("Old Tom".into()), ..ActorProfile::named("Thomas") };
    assert_eq!(host.actor_with(kept_its_id).fact("gold"), Some(Value::Int(3)));
}

#[test]
fn a_database_with_a_merge_conflict_still_hands_its_former_names_on() {
    let mended = ada(&["My reward please.,,give coin 100,norepeat"]);
    let (database, _) = build(&[&ada(&[REWARD]), &mended]);
    let conflicted = stored::tres_text(&database, None)
        .replace("\nrows", "\n<<<<<<< ours\n=======\n>>>>>>> theirs\nrows");
    assert_eq!(database.renames.len(), 1);
    assert_eq!(compile_over(&mended, Some(&conflicted)).database.as_ref(), Some(&*database));
}
