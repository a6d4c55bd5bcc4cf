//! Release exports, built from the packaged addon and then run.

use std::time::Duration;

use xtask::transcript::Transcript;
use xtask::{paths, process};

use crate::scratch::Scratch;

const RULES: &str = "name,concept,response,audio\nHi,hi,Packed once.,res://voice/hello.wav\n";
const SETTINGS: &str = r#"[application]
run/main_scene="res://game.tscn"
[grs]
databases=PackedStringArray("res://listed/listed.tres")
[internationalization]
locale/translation_remaps={"res://voice/hello.wav": PackedStringArray("res://voice/hello_fr.wav:fr")}"#;

const EVERYTHING: &str = "export_filter=\"all_resources\"\ninclude_filter=\"\"";
const CHOSEN: &str = r#"export_filter="resources"
export_files=PackedStringArray("res://game.tscn", "res://talk/talk.tres",
"res://addons/grs/display/speech_bubble_2d.gd", "res://addons/grs/driver/driver.gd")
include_filter="*.gdextension""#;

fn game(filter: &str) -> Scratch {
    let project = Scratch::from_zip();
    project.write("talk/rules.csv", RULES);
    project.write("listed/rules.csv", "name,concept,response\nListed,listed,Listed once.\n");
    for clip in ["hello.wav", "hello_fr.wav", "ow.wav"] {
        project.bring(&format!("godot_project/fixtures/voice/{clip}"), &format!("voice/{clip}"));
    }
    project.import_cleanly();
    project.bring("games/exported.gd", "game.gd");
    project.add_game_scene();
    project.add_settings(SETTINGS);
    project.add_export_preset(filter).unwrap();
    project
}

/// Checks what holds for every export, and returns what the game printed.
fn export_and_run(project: &Scratch) -> String {
    project.export().unwrap().clean().unwrap();
    // With a debugger asked for, which GRS must not join.
    let (status, text) =
        process::capture(project.exported_command().arg("--debug"), Duration::from_secs(120))
            .unwrap();
    // Godot's own advice, for each handler that frees its actor or its body.
    let advice = "ALLOW: while a signal is being emitted\n".repeat(3 + 50)
        + "EXPECT: there is no audio clip at user://mod/trap.tres\n";
    // Debian's release template prints this as any container loses a child, with or without GRS.
    let quirk = "ALLOW: nonexistent connection from '@RichTextLabel\n".repeat(2);
    let text = Transcript::new(status.success(), &(advice + &quirk + &text)).clean().unwrap().text;

    let lines: Vec<&str> = text.lines().collect();
    for expected in [
        "debugged: true false",
        "Listed once.",
        "bubble: Listed once.",
        "en Packed once. 0.5",
        "fr Packed once. 0.75",
        "freed in responded: true 1",
        "freed in said: true 1",
        "freed in finished: true 1",
        "mod: Trap 1.24",
        "mod: Borrowed 0.75",
        "mod: Plain 2.0",
        "walkers freed",
    ] {
        assert!(lines.contains(&expected), "no `{expected}` in\n{text}");
    }
    for unwanted in
        [".csv", "addons/grs/editor", "addons/grs/icons", "addons/grs/docs", "has run its script"]
    {
        assert!(!text.contains(unwanted), "`{unwanted}` in\n{text}");
    }
    let pack = paths::read(&project.folder.join("out/game.pck")).unwrap();
    let pack = String::from_utf8_lossy(&pack);
    assert_eq!(["Packed once.", "Listed once."].map(|line| pack.matches(line).count()), [1, 1]);
    text
}

#[test]
fn an_export_of_everything_runs_and_holds_the_database_once_and_nothing_of_the_editor() {
    assert!(export_and_run(&game(EVERYTHING)).contains("ow.wav"));
}

#[test]
fn an_export_of_chosen_files_gets_the_clips_that_its_lines_name() {
    assert!(!export_and_run(&game(CHOSEN)).contains("ow.wav"));
}

#[test]
fn an_export_reports_broken_sheets_missing_clips_and_a_missing_extension() {
    let project = game(&CHOSEN.replace("*.gdextension", ""));
    project.write("listed/more.csv", "name,concept,response,odds\nBad,bad,Bad,often\n");
    project.remove("voice/hello.wav");
    // Most projects have no remaps.
    project.write(
        "project.godot",
        &project.read("project.godot").replace("translation_remaps", "unused"),
    );
    let text = project.export().unwrap().text;
    assert!(text.contains("The preset leaves out res://addons/grs/grs.gdextension"), "{text}");
    let (_, report) = text.split_once("The sheets in res://listed have errors").expect(&text);
    assert!(report.contains("res://listed/more.csv, cell D2"), "{text}");
    assert!(
        text.contains("names the audio clip res://voice/hello.wav, which does not exist"),
        "{text}"
    );
}
