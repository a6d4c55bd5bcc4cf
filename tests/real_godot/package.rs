//! The zip, used as the README and the tutorial tell a new user to.

use xtask::{package, paths};

use crate::scratch::Scratch;

/// The fenced blocks of a page, each with the words after its opening fence.
fn examples(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(paths::root().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(label, body)| (label.to_owned(), body.to_owned())).collect()
}

/// Writes each `csv FILE` block, plays each `gdscript` block, and holds it to the `text` block
/// after it. Returns how many outputs were compared.
fn follow(page: &str) -> usize {
    let project = Scratch::from_zip();
    let (mut printed, mut compared) = (String::new(), 0);
    for (label, body) in examples(page) {
        if let Some(file) = label.strip_prefix("csv ") {
            project.write(file, &body);
        } else if label == "gdscript" {
            project.import_cleanly();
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
fn the_tutorial_prints_what_it_says() {
    assert_eq!(follow("docs/tutorial.md"), 4);
}

#[test]
fn the_minds_page_builds_the_demos_character() {
    assert_eq!(follow("docs/mind.md"), 1);
    let sheets = examples("docs/mind.md").into_iter();
    let last: std::collections::BTreeMap<_, _> =
        sheets.filter(|it| it.0.starts_with("csv ")).collect();
    assert_eq!(last.len(), 4);
    for (label, body) in last {
        let file = paths::root().join("demo_project").join(&label["csv ".len()..]);
        assert_eq!(std::fs::read_to_string(file).unwrap(), body);
    }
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
