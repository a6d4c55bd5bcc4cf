//! The editor plugin beside other plugins, and beside programs that hold its files.

use crate::scratch::Scratch;

const RULES: &str = "name,concept,response\nHello,hi,Hello there.\n";

/// Adds a script from `editor_driver` as a plugin of the game's own.
fn add_plugin(project: &Scratch, name: &str) {
    project.bring(&format!("editor_driver/{name}.gd"), &format!("addons/{name}/plugin.gd"));
    let about = "description=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"plugin.gd\"";
    project.write(
        &format!("addons/{name}/plugin.cfg"),
        &format!("[plugin]\nname=\"{name}\"\n{about}"),
    );
}

#[test]
fn a_csv_file_that_is_no_sheet_is_imported_as_it_is_without_grs() {
    let import = |plugins: &[&str]| {
        let project = Scratch::new();
        add_plugin(&project, "other_importer");
        project.enable(plugins);
        project.add_settings(
            "[importer_defaults]\ncsv_translation={\"delimiter\": 2}\nother={\"scale\": 3}",
        );
        for number in 1..=3 {
            project.write(
                &format!("talk/rules {number}.csv"),
                &RULES.replace("Hello,", &format!("R{number},")),
            );
        }
        project.write("talk/text.csv", "keys\tnl\nYES\tJa\n");
        project.write("talk/jobs.csv", "Name,Priority\nWrite Bo,High\n");
        project.write("data/threats.csv", "name,priority\nwolf,2\n");
        project.import().unwrap();
        let is_claimed = project.read("talk/rules 2.csv.import").contains("grs.sheet");
        assert_eq!(
            [is_claimed, project.folder.join("talk/talk.tres").exists()],
            [plugins.contains(&"grs"); 2]
        );
        // A new file's uid differs from project to project.
        let settings = |file| {
            project
                .read(&format!("{file}.csv.import"))
                .lines()
                .filter(|it| !it.starts_with("uid="))
                .collect::<String>()
        };
        ["talk/text", "talk/jobs", "data/threats"].map(settings)
    };
    let (godots, others) = (import(&[]), import(&["other_importer"]));
    assert!(godots[0].contains("delimiter=2") && godots[0].contains("text.nl.translation"));
    assert!(others[0].contains("importer=\"other\"") && others[0].contains("scale=3"));
    assert_eq!(import(&["grs"]), godots);
    assert_eq!(import(&["grs", "other_importer"]), others);
}

#[test]
fn a_template_has_the_texts_of_grs_and_of_the_games_own_parser() {
    for plugins in [["grs", "other_parser"], ["other_parser", "grs"]] {
        let project = Scratch::new();
        add_plugin(&project, "other_parser");
        project.write("talk/rules.csv", RULES);
        project.write("more/rules.csv", &RULES.replace("there", "again"));
        project.write("axe.tres", "[gd_resource type=\"Resource\" format=3]\n[resource]\n");
        project.write("names.csv", "keys,en\nAXE,Axe\n");
        project.import_cleanly();
        project.drive("templates", &plugins);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_could_not_be_read_or_written_is_tried_again() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use grs_tests::workbooks::{xlsx, xlsx_rows};
    use xtask::paths;

    let project = Scratch::new();
    for text in ["One", "Two", "Three"] {
        let book = xlsx(&[("rules", xlsx_rows(&RULES.replace("there.", text)))]);
        paths::write(&project.folder.join(format!("{text}.bin")), book).unwrap();
    }
    project.write("talk/.keep", "");
    project.bring("games/locked.gd", "game.gd");
    project.add_game_scene();
    project.add_driver("retrying", &["grs"]);
    // Permissions stand in for another program's lock, and root must give up its right to ignore them.
    let is_root = project.folder.metadata().unwrap().uid() == 0;
    let plainly =
        if is_root { "setpriv --bounding-set=-dac_override,-dac_read_search" } else { "" };
    project.write(".plainly", &format!("#!/bin/sh\nexec {plainly} {:?} \"$@\"\n", project.godot));
    let godot = project.folder.join(".plainly");
    std::fs::set_permissions(&godot, PermissionsExt::from_mode(0o755)).unwrap();
    let project = xtask::project::Project { folder: project.folder.clone(), godot };
    project.editor(&["--quit-after", "15000"]).unwrap().passed_tests().unwrap();
    let text = project.headless(&["res://game.tscn"]).unwrap().clean().unwrap().text;
    assert!(text.contains("locked: Hello Three") && text.contains("free: Hello One"), "{text}");
}
