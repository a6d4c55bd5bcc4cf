//! Release exports, built from the packaged addon and then run.

use std::io::Write;
use std::time::Duration;

use xtask::transcript::Transcript;
use xtask::{paths, process};

use crate::scratch::Scratch;

const RULES: &str = "name,concept,response,audio\nHi,hi,Packed once.,res://voice/hello.wav\n";
const SETTINGS: &str = r#"[application]
run/main_scene="res://game.tscn"
run/flush_stdout_on_print=true
[grs]
databases=PackedStringArray("res://full/full.tres")
databases.Trial=PackedStringArray("res://listed/listed.tres")
nearby_radius_2d.Trial=5.0
[internationalization]
locale/translation_remaps={"res://voice/hello.wav": PackedStringArray("res://voice/hello_fr.wav:fr")}"#;

const EVERYTHING: &str = "export_filter=\"all_resources\"\ninclude_filter=\"\"";
const CHOSEN: &str = r#"export_filter="resources"
export_files=PackedStringArray("res://game.tscn", "res://talk/talk.tres")
include_filter="*.gdextension""#;

fn game(filter: &str) -> Scratch {
    let project = Scratch::from_zip();
    project.write("talk/rules.csv", RULES);
    project.write("listed/rules.csv", "name,concept,response\nListed,listed,Listed once.\n");
    project.write("full/rules.csv", "name,concept,response\nFull,listed,Only in the full game.\n");
    project.write(
        "talk/more.csv",
        "name,who,concept,response,then\nCall,,call,Hey,any answer\nAnswer,Far,answer,Yes\n",
    );
    for clip in ["hello.wav", "hello_fr.wav", "ow.wav"] {
        project.bring(&format!("godot_project/fixtures/voice/{clip}"), &format!("voice/{clip}"));
    }
    project.import_cleanly();
    project.bring("games/exported.gd", "game.gd");
    project.add_game_scene();
    project.add_settings(SETTINGS);
    project.add_export_preset(&format!("{filter}\ncustom_features=\"Trial\"")).unwrap();
    // Git may check a database out with Windows line ends.
    for database in ["talk/talk.tres", "listed/listed.tres"] {
        project.write(database, &project.read(database).replace('\n', "\r\n"));
    }
    project
}

/// Checks what holds for every export, and returns what the game printed.
fn export_and_run(project: &Scratch) -> String {
    project.export().unwrap().clean().unwrap();
    // `--debug` asks for a debugger, which GRS must not join.
    let (status, text) =
        process::capture(project.exported_command().arg("--debug"), Duration::from_secs(120))
            .unwrap();
    // Godot prints this advice for each handler that frees its actor or its body.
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
        "heard from 4 and 6 away: true false",
        "subtitles: true",
    ] {
        assert!(lines.contains(&expected), "no `{expected}` in\n{text}");
    }
    for unwanted in
        [".cs", "addons/grs/editor", "addons/grs/icons", "addons/grs/docs", "has run its script"]
    {
        assert!(!text.contains(unwanted), "`{unwanted}` in\n{text}");
    }
    let libraries = project.files_in("out").into_iter().filter(|it| it.ends_with(".so"));
    assert_eq!(Vec::from_iter(libraries), ["libgrs_runtime.so"]);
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
    let text = export_and_run(&game(CHOSEN));
    assert!(!text.contains("ow.wav") && !text.contains("full.tres"), "{text}");
}

#[test]
fn an_export_of_chosen_files_gets_each_take_and_plays_it_in_the_players_language() {
    let project = Scratch::from_zip();
    project.write("talk/rules.csv", "name,concept,response,id\nHi,hi,Hi.,hi\n");
    for (clip, take) in [("hello", "en/em/hi"), ("hello_fr", "fr/em/hi"), ("ow", "en/em/gone")] {
        project.bring(
            &format!("godot_project/fixtures/voice/{clip}.wav"),
            &format!("voice/{take}.wav"),
        );
    }
    project.import_cleanly();
    project.bring("games/voiced.gd", "game.gd");
    project.add_game_scene();
    project.add_settings(
        "[application]\nrun/main_scene=\"res://game.tscn\"\n[grs]\nvoice_path=\"res://voice/{locale}/{who}/{id}.ogg\"",
    );
    project.add_export_preset(CHOSEN).unwrap();
    project.export().unwrap().clean().unwrap();
    let (status, text) =
        process::capture(&mut project.exported_command(), Duration::from_secs(120)).unwrap();
    let text = Transcript::new(status.success(), &text).clean().unwrap().text;
    assert!(text.contains("en true 0.5\nfr true 0.75\nja true 0.5\nunused false"), "{text}");
}

#[test]
fn a_pack_of_chosen_files_holds_nothing_of_the_base_game() {
    let project = game(
        "export_filter=\"resources\"\nexport_files=PackedStringArray(\"res://more/more.tres\")\ninclude_filter=\"\"",
    );
    project
        .write("more/rules.csv", "name,concept,response,audio\nOw,ow,Added later.,voice/ow.wav\n");
    project
        .write("talk/rules.csv", &RULES.replace("audio", "audio,odds").replace("wav", "wav,often"));
    project.import().unwrap();
    for pack in ["out/more.pck", "out/more.zip"] {
        let export = project.editor(&["--export-pack", "Game", pack]).unwrap();
        assert!(export.exited_well, "{}", export.text);
    }
    let pack = paths::read(&project.folder.join("out/more.pck")).unwrap();
    let pack = String::from_utf8_lossy(&pack);
    assert!(pack.contains("Added later.") && !pack.contains("Listed once."));
    let zip = std::fs::File::open(project.folder.join("out/more.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(project.folder.join("out/unpacked")).unwrap();
    let mut files = project.files_in("out/unpacked");
    // Godot puts its own files and the autoloads into every pack.
    files.retain(|it| !it.starts_with(".godot") && !it.starts_with("addons/grs/grs.gd"));
    assert_eq!(files, ["more/more.tres.remap", "project.binary", "voice/ow.wav.import"]);
}

#[test]
fn an_export_that_would_give_a_broken_game_exits_with_a_failure() {
    let project = game(EVERYTHING);
    let failure = |arguments: &[&str]| {
        let export = project.editor(arguments).unwrap();
        assert!(!export.exited_well && !export.text.contains("crash"), "{}", export.text);
        export.text
    };
    project.write("new/rules.csv", "name,concept,criteria\nA,hi,Nope\n");
    for arguments in
        [["--export-release", "Game", "out/game"], ["--export-pack", "Game", "out/a.pck"]]
    {
        assert!(
            failure(&arguments).contains("res://new have errors, so the game gets no database")
        );
    }

    project.write("new/rules.csv", &RULES.replace("hello", "Hello"));
    project
        .write("bought/bought.tres", &project.read("talk/talk.tres").replace("line Packed", "#"));
    project.write(
        "project.godot",
        &project.read("project.godot").replace("res://listed/", "res://Listed/"),
    );
    let text = failure(&["--export-release", "Game", "out/game"]);
    for cause in [
        "lists res://Listed/listed.tres, which is not in the export",
        "warning[wrong-case]",
        "names res://voice/Hello.wav, but the file is res://voice/hello.wav",
        "res://bought/bought.tres is damaged",
    ] {
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn an_export_reports_broken_sheets_missing_clips_and_a_missing_extension() {
    let project = game(&CHOSEN.replace("*.gdextension", ""));
    project.write("listed/more.csv", "name,concept,response,odds\nBad,bad,Bad,often\n");
    project.remove("voice/hello.wav");
    // The remaps are switched off here, since most projects have none.
    project.write(
        "project.godot",
        &project.read("project.godot").replace("translation_remaps", "unused"),
    );
    let text = project.export().unwrap().text;
    assert!(text.contains("The preset leaves out res://addons/grs/grs.gdextension"), "{text}");
    let (_, report) = text.split_once("The sheets in res://listed have errors").expect(&text);
    assert!(report.contains("res://listed/more.csv, cell D2"), "{text}");
    assert!(text.contains("names the file res://voice/hello.wav, which does not exist"), "{text}");
}

/// Exports with a stand-in for the template, which Godot only copies.
fn export_for(project: &Scratch, platform: &str, options: &str, file: &str) -> Transcript {
    let template = project.folder.join("out/template.zip");
    project.add_preset_for(platform, &template, EVERYTHING, options).unwrap();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(template).unwrap());
    let mac = [
        "macos_template.app/Contents/Info.plist",
        "macos_template.app/Contents/MacOS/godot_macos_release.universal",
    ];
    for name in if platform == "Web" { &["godot.html"][..] } else { &mac } {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"$GODOT_CONFIG").unwrap();
    }
    zip.finish().unwrap();
    project.editor(&["--export-release", "Game", file]).unwrap()
}

#[test]
fn a_mac_export_gets_one_library_for_both_processors_or_an_error() {
    let project = Scratch::new();
    project.add_settings("[rendering]\ntextures/vram_compression/import_etc2_astc=true");
    let library = project.folder.join("addons/grs/bin/macos/libgrs_runtime.dylib");
    let export = |start: &[u8]| {
        paths::write(&library, start).unwrap();
        let options = "application/bundle_identifier=\"org.example.game\"\ncodesign/codesign=0";
        export_for(&project, "macOS", options, "out/Game.app").text
    };
    let universal = export(b"\xca\xfe\xba\xbe\0\0\0\x02");
    assert!(!universal.contains("library"), "{universal}");
    assert_eq!(project.files_in("out/Game.app/Contents/Frameworks"), ["libgrs_runtime.dylib"]);
    let arm64_only = export(b"\xcf\xfa\xed\xfe\x0c\0\0\x01");
    assert!(arm64_only.contains("no library for macOS on x86_64"), "{arm64_only}");
    assert!(!arm64_only.contains("on arm64"), "{arm64_only}");
}

#[test]
fn a_web_export_can_load_extensions_unasked_and_names_a_library_that_it_lacks() {
    let project = Scratch::new();
    let export = |options| export_for(&project, "Web", options, "out/game.html");
    let lacking = export("").text;
    assert!(lacking.contains("This copy of GRS has no library for Web on wasm32"), "{lacking}");
    project.editor(&["--export-pack", "Game", "out/patch.pck"]).unwrap().clean().unwrap();
    project.write("addons/grs/bin/web/grs_runtime.wasm", "stand-in");
    export("").clean().unwrap();
    assert!(project.read("out/game.html").contains(r#""gdextensionLibs":["grs_runtime.wasm"]"#));
    assert!(export("variant/thread_support=true").text.contains("Switch off Thread Support"));
}
