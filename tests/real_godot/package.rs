//! The zip, used as the manual tells a new user to.

use xtask::{addon, csharp, package, paths};

use crate::libraries;
use crate::scratch::Scratch;

/// Returns the fenced blocks of a page, each with the words after its opening fence.
fn examples(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(paths::root().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(label, body)| (label.to_owned(), body.to_owned())).collect()
}

/// Writes each `csv FILE` and `po FILE` block, plays each `gdscript` block, and holds it to the `text` block
/// after it. Returns how many outputs were compared.
fn follow(page: &str) -> usize {
    let project = Scratch::from_zip();
    let (mut printed, mut compared) = (String::new(), 0);
    for (label, body) in examples(page) {
        if let Some(file) = label.strip_prefix("csv ").or(label.strip_prefix("po ")) {
            project.write(file, &body);
        } else if label == "gdscript" {
            // Each step of a guide replaces the sheets of the last.
            let vanished = Some("WARNING: GRS: warning[vanished-name]");
            project.import().and_then(|it| it.clean_but_for(vanished)).unwrap();
            printed = project.play(&body).clean().unwrap().text;
        } else if label == "text" {
            assert!(
                printed.trim_end().ends_with(body.trim_end()),
                "{printed}\nshould end with\n{body}"
            );
            compared += 1;
        }
    }
    compared
}

#[test]
fn in_an_empty_project_one_import_is_enough_to_hear_the_readmes_line() {
    assert_eq!(follow("README.md"), 1);
}

#[test]
fn the_guides_print_what_they_say() {
    assert_eq!(
        ["docs/programming.md", "docs/shipping.md", "docs/moving.md", "docs/translating.md"]
            .map(follow),
        [5, 1, 1, 1]
    );
}

/// Counts the page's sheets that equal the demo's, taking the page's last version of each.
fn sheets_shared_with_the_demo(page: &str) -> usize {
    let sheets = examples(page).into_iter().filter(|it| it.0.starts_with("csv "));
    let is_the_demos = |(label, body): &(String, String)| {
        let file = paths::root().join("demo_project").join(&label["csv ".len()..]);
        std::fs::read_to_string(file).is_ok_and(|it| it == *body)
    };
    std::collections::BTreeMap::from_iter(sheets).into_iter().filter(is_the_demos).count()
}

#[test]
fn the_conversations_page_builds_the_demos_squad() {
    let page = "docs/conversations.md";
    assert_eq!((follow(page), sheets_shared_with_the_demo(page)), (1, 5));
}

#[test]
fn the_minds_page_builds_the_demos_character() {
    assert_eq!((follow("docs/mind.md"), sheets_shared_with_the_demo("docs/mind.md")), (1, 4));
}

#[test]
fn the_factions_page_builds_the_demos_gossip() {
    assert_eq!((follow("docs/social.md"), sheets_shared_with_the_demo("docs/social.md")), (1, 3));
}

#[test]
fn the_story_page_builds_the_demos_cellar() {
    assert_eq!((follow("docs/story.md"), sheets_shared_with_the_demo("docs/story.md")), (2, 6));
}

#[test]
fn the_talks_page_builds_the_demos_shop() {
    assert_eq!((follow("docs/talks.md"), sheets_shared_with_the_demo("docs/talks.md")), (1, 7));
}

#[test]
fn one_sheet_three_nodes_and_one_line_put_a_talk_on_the_screen() {
    let project = Scratch::from_zip();
    for (label, body) in examples("docs/talks.md") {
        let file = label.split_once(' ').map(|it| it.1).filter(|it| it.starts_with("talk/"));
        file.into_iter().for_each(|file| project.write(file, &body));
    }
    project.import_cleanly();
    project.add_settings("[grs]\ndatabases=PackedStringArray(\"res://talk/talk.tres\")\n");
    project.bring("games/first_talk.tscn", "talk/main.tscn");
    project.bring("games/onlooker.gd", "game.gd");
    project.add_game_scene();
    let arguments = ["--fixed-fps", "60", "--quit-after", "1800", "res://game.tscn"];
    let printed = project.headless(&arguments).unwrap().clean().unwrap().text;
    let screens = "[\"Yes.\", \"No.\", \"Need the ferry?\"]\n[\"Hop in.\"]\n[]";
    assert!(printed.contains(screens), "{printed}");
}

#[test]
fn the_performers_page_builds_the_demos_parlour() {
    assert_eq!(
        (follow("docs/performer.md"), sheets_shared_with_the_demo("docs/performer.md")),
        (1, 2)
    );
}

#[test]
fn the_zip_holds_only_the_addon_with_its_licence_and_notices() {
    let project = Scratch::from_zip();
    assert_eq!(project.files_in("").len(), project.files_in("addons/grs").len() + 1);
    assert!(project.read("addons/grs/LICENSE").starts_with("MIT License"));
    let notices = project.read("addons/grs/THIRD-PARTY-NOTICES.txt");
    for expected in ["\ngodot 0.5", "MPL-2.0", "\ncsv 1.", "Andrew Gallant", "\nrand_pcg"] {
        assert!(notices.contains(expected), "{expected}");
    }
    assert!(
        project
            .read("addons/grs/plugin.cfg")
            .contains(&format!("version=\"{}\"", package::VERSION))
    );
}

#[test]
fn the_zip_has_a_library_for_the_editor_and_a_smaller_one_for_players() {
    let project = Scratch::from_zip();
    let [runtime, editor] = &libraries::check(&project.folder.join(addon::FOLDER))[..] else {
        panic!("{:?}", project.files_in("addons/grs/bin"))
    };
    assert_eq!(editor.tags, format!("{}.editor", runtime.tags));
    assert!(runtime.bytes.len() < editor.bytes.len());
    // Windows does not bring MSVC's runtime.
    assert!(!runtime.images[0].imports.iter().any(|it| it.starts_with("vcruntime")));
}

#[test]
fn the_csharp_wrappers_are_those_of_todays_classes() {
    let kept = std::fs::read_to_string(paths::root().join(csharp::FILE)).unwrap();
    assert!(kept == csharp::wrappers().unwrap(), "run `cargo xtask csharp`");
}
