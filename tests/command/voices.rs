//! Tests `grs voice`, and the takes in a recording script.

use serde_json::Value;

use crate::{WorkDir, each};

const SETTINGS: &str = "[grs]\nvoice_path=\"res://voice/{locale}/{who}/{id}.ogg\"\n";
const RULES: &str = "name,who,concept,criteria,response,id,audio
Dog,Em,dog,,I [b]love[/b] dogs.,dog,
Down,,down,who!=\"Al\",I'm down!,down,
Hi,Gate Guard,hi,,\"Halt, {name}!\",hi,
Cat,Al,cat,,I keep a cat at my house.,,
";
const POLISH: &str =
    "msgid \"\"\nmsgstr \"Language: pl\\n\"\n\nmsgid \"dog\"\nmsgstr \"Kocham psy.\"\n";
const DOG: &str = "voice/en/em/dog.ogg";

fn project() -> WorkDir {
    WorkDir::with(&[("project.godot", SETTINGS), ("talk/rules.csv", RULES)])
}

fn takes(report: &Value) -> Vec<String> {
    let take =
        |it: &Value| format!("{} {}", it["audio"].as_str().unwrap(), it["state"].as_str().unwrap());
    report["takes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| take(it).replace("res://voice/", ""))
        .collect()
}

fn state(work_dir: &WorkDir, options: &str) -> String {
    each(&work_dir.json(&format!("voice talk {options}"), 0)["takes"], "state").remove(0)
}

#[test]
fn a_shared_line_has_a_take_for_each_speaker_who_could_say_it() {
    let work_dir = project();
    work_dir.write("voice/en/extra/down.ogg", "a");
    let script = work_dir.json("lines talk", 0);
    assert_eq!(each(&script["speakers"], "speaker"), ["Al", "Em", "extra", "Gate Guard"]);
    let guard = &script["speakers"][3]["lines"];
    assert_eq!(
        each(guard, "audio"),
        ["res://voice/en/gate_guard/down.ogg", "res://voice/en/gate_guard/hi.ogg"]
    );
    assert_eq!(each(guard, "facts"), ["null", "[\"name\"]"]);
    assert_eq!(each(guard, "concepts"), ["[\"down\"]", "[\"hi\"]"]);
    assert_eq!(script["speakers"][0]["lines"].as_array().unwrap().len(), 1);
    work_dir.expect("lines talk --out script", 0, &[]);
    assert!(work_dir.read("script/Gate Guard.csv").contains("not recorded; holds {name}"));
    work_dir.expect("lines talk --strict", 0, &["Not recorded yet: 5 takes"]);
    work_dir.expect("voice talk --complete", 1, &["Unrecorded: 5"]);
}

#[test]
fn a_spoken_option_is_a_take_of_each_possible_listener() {
    let work_dir = project();
    let dialog = "npc,node,option,flags,criteria,ends,id\nAl,start,Hello.,spoken,,yes,a\n,,Psst.,spoken,from=\"Em\",yes,b\n";
    work_dir.write("talk/dialog.csv", dialog);
    let expected = ["en/em/a.ogg", "en/gate_guard/a.ogg", "en/em/b.ogg"];
    assert_eq!(
        takes(&work_dir.json("voice talk", 0))[..3],
        expected.map(|it| format!("{it} unrecorded"))
    );
}

#[test]
fn a_clip_is_a_retake_from_a_change_of_its_words_until_it_is_replaced_or_accepted() {
    let work_dir = project();
    work_dir.write(DOG, "first");
    assert_eq!(state(&work_dir, "--who Em"), "recorded");
    work_dir.edit("talk/rules.csv", "[b]love[/b]", "love[wait=1]");
    assert_eq!(state(&work_dir, "--who Em"), "recorded");
    work_dir.edit("talk/rules.csv", "love", "hate");
    for command in ["voice", "lines"] {
        work_dir.expect(
            &format!("{command} talk --strict"),
            1,
            &["To record again: 1", "says \"I love dogs.\""],
        );
    }
    work_dir.write(DOG, "other");
    assert_eq!(state(&work_dir, "--strict"), "recorded");

    work_dir.edit("talk/rules.csv", "dogs.", "dogs!");
    work_dir.write(DOG, "version https://git-lfs.github.com/spec/v1");
    assert_eq!(state(&work_dir, "--who Em"), "retake");
    work_dir.write(DOG, "other");
    work_dir.expect("voice talk --accept=dgo", 2, &["did you mean `dog`?"]);
    assert_eq!(state(&work_dir, "--accept=hi"), "retake");
    assert_eq!(state(&work_dir, "--accept=dog"), "recorded");
    work_dir.expect("lines talk --strict", 0, &[]);
}

#[test]
fn a_clip_says_what_its_script_asked_for_whatever_the_sheet_says_by_then() {
    let work_dir = project();
    work_dir.expect("lines talk --out script.xlsx", 0, &["voice.lock"]);
    work_dir.edit("talk/rules.csv", "love", "hate");
    work_dir.write(DOG, "first");
    assert_eq!(state(&work_dir, "--who Em"), "retake");
    work_dir.expect("lines talk --out script.xlsx --replace", 0, &[]);
    work_dir.write(DOG, "second");
    assert_eq!(state(&work_dir, "--who Em"), "recorded");
}

#[test]
fn rewording_a_line_with_no_id_is_a_retake_too() {
    let work_dir = project();
    let audio = each(&work_dir.json("voice talk --who Al", 0)["takes"], "audio").remove(0);
    work_dir.write(&audio.replace("res://", ""), "a");
    assert_eq!(state(&work_dir, "--who Al"), "recorded");
    work_dir.edit("talk/rules.csv", "my house", "my houses");
    work_dir.expect("voice talk --strict", 1, &["a clip under an earlier name says", &audio]);
}

#[test]
fn each_language_has_its_own_takes_and_script() {
    let work_dir = project();
    work_dir.write("pl.po", POLISH);
    work_dir.write("voice/pl/em/dog.ogg", "a");
    let report = work_dir.json("voice talk --who Em", 0);
    assert_eq!(takes(&report)[..2], ["en/em/dog.ogg unrecorded", "pl/em/dog.ogg recorded"]);
    assert_eq!(report["languages"]["pl"]["Em"].to_string(), r#"{"recorded":1,"unrecorded":1}"#);
    work_dir.edit("pl.po", "Kocham", "Lubię");
    assert_eq!(state(&work_dir, "--locale pl"), "retake");
    work_dir.expect(
        "lines talk --locale pl --who Em",
        0,
        &["\"Lubię psy.\"", "originally \"I [b]love", "not translated yet"],
    );
}

#[test]
fn a_remap_is_a_take_in_its_language() {
    let remaps = "[internationalization]\nlocale/translation_remaps={\n\
        \"res://v/dog.ogg\": PackedStringArray(\"res://v/pies.ogg:pl\")\n}\n";
    let rules = "name,who,concept,response,id,audio\nDog,Em,dog,Dogs.,dog,res://v/dog.ogg\n";
    let files = [
        ("project.godot", remaps),
        ("talk/rules.csv", rules),
        ("pl.po", POLISH),
        ("v/dog.ogg", "a"),
        ("v/pies.ogg", "b"),
    ];
    let report = WorkDir::with(&files).json("voice talk", 0);
    assert_eq!(takes(&report), ["res://v/dog.ogg recorded", "res://v/pies.ogg recorded"]);
    assert_eq!(each(&report["unused_clips"], "audio"), [""; 0]);
}

#[test]
fn clips_that_no_line_of_the_project_uses_are_listed() {
    let work_dir = project();
    work_dir.write("cave/rules.csv", "name,who,concept,response,id\nEcho,Em,echo,Echo!,echo\n");
    for clip in [
        "en/em/echo.ogg",
        "en/em/gone.ogg",
        "en/al/dog.ogg",
        "en/Gate_Guard/hi.ogg",
        "en/em/notes.txt",
    ] {
        work_dir.write(&format!("voice/{clip}"), "a");
    }
    let unused = &work_dir.json("voice talk", 0)["unused_clips"];
    let expected = ["en/Gate_Guard/hi.ogg", "en/al/dog.ogg", "en/em/gone.ogg"];
    assert_eq!(each(unused, "audio"), expected.map(|it| format!("res://voice/{it}")));
    assert_eq!(unused[0]["should_be"], "res://voice/en/gate_guard/hi.ogg");
}

#[test]
fn no_clip_counts_as_unused_while_another_folder_has_errors() {
    let work_dir = project();
    work_dir
        .write("cave/rules.csv", "name,concept,criteria,response,id\nEcho,echo,Nope,Echo!,echo\n");
    work_dir.write("voice/en/em/echo.ogg", "a");
    assert_eq!(each(&work_dir.json("voice talk", 0)["unused_clips"], "audio"), [""; 0]);
}

#[test]
fn another_folders_line_with_the_same_id_shares_a_file_only_with_the_same_speaker() {
    let work_dir = project();
    work_dir.write("cave/rules.csv", "name,who,concept,response,id\nEcho,Al,echo,Echo!,dog\n");
    work_dir.expect("voice talk --strict", 0, &[]);
    work_dir.write("pl.po", POLISH);
    work_dir.expect("lines talk --strict", 1, &["the folder cave has this id too, for \"Echo!\""]);
    work_dir.edit("cave/rules.csv", "Al", "Em");
    work_dir.expect("voice talk --strict", 1, &["en/em/dog.ogg: dog, dog in the folder cave"]);
}

#[test]
fn a_changed_id_asks_for_a_new_name_and_an_empty_file_is_named() {
    let work_dir = project();
    work_dir.write(DOG, "");
    work_dir.expect("voice talk --complete", 1, &["dog.ogg: the file is empty", "Unrecorded: 5"]);
    work_dir.edit("talk/rules.csv", "dogs.,dog", "dogs.,pup");
    work_dir.expect("voice talk", 0, &["rename its clip to res://voice/en/em/pup.ogg"]);
}

#[test]
fn a_clip_that_an_exported_game_would_lack_fails() {
    let work_dir = project();
    work_dir.write("pl.po", POLISH);
    work_dir.write("voice/PL/em/dog.ogg", "a");
    work_dir.expect("voice talk --strict", 1, &["the case differs from res://voice/PL/em/dog.ogg"]);
    std::fs::remove_dir_all(work_dir.path("voice")).unwrap();
    work_dir.write(DOG, "RIFF");
    work_dir.expect("voice talk", 0, &["another format than its name says"]);
    work_dir.write(&format!("{DOG}.import"), "[remap]\nvalid=false\n");
    work_dir.expect("voice talk --strict", 1, &["Godot could not import it"]);
}

#[test]
fn two_lines_that_would_share_a_file_fail() {
    let work_dir = project();
    work_dir
        .write("talk/more.csv", "name,who,concept,response,id\nA,Em,a,One.,a.b\nB,Em,b,Two.,a:b\n");
    work_dir.expect("lines talk --strict", 1, &["res://voice/en/em/a_b.ogg: a.b, a:b"]);
}

/// The command is a script that writes a WAV header, its arguments and its input to its file.
#[cfg(unix)]
mod scratch {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const SPEAK: &str = "#!/bin/sh\nout=$1\nshift\n[ \"$1\" = pl ] && echo 'no such voice' >&2 && exit 1\n\
        { printf 'RIFF....WAVE'; printf '<%s>' \"$@\"; cat; } > \"$out\"\n";

    fn speaking() -> WorkDir {
        let command = "scratch_command=\"./speak {out} {language} \\\"{who}\\\" {text}\"\n";
        let work_dir = project();
        work_dir.write("project.godot", [SETTINGS, command].concat());
        work_dir.write("speak", SPEAK);
        std::fs::set_permissions(work_dir.path("speak"), PermissionsExt::from_mode(0o755)).unwrap();
        work_dir
    }

    fn sound(work_dir: &WorkDir, clip: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(work_dir.path(clip)).unwrap()).into_owned()
    }

    #[test]
    fn a_line_reaches_the_command_as_data() {
        let work_dir = speaking();
        work_dir.edit("talk/rules.csv", "I [b]love[/b] dogs.", "-w $(touch x); `touch x` '{{out}}");
        work_dir.expect("voice talk --scratch", 0, &["Made 5 scratch clips"]);
        let said = "<en><em>< -w $(touch x); `touch x` 'out>-w $(touch x); `touch x` 'out\n";
        assert!(sound(&work_dir, "voice/en/em/dog.wav").contains(said));
        assert!(sound(&work_dir, "voice/en/gate_guard/hi.wav").contains("<Halt, name!>"));
        assert!(!work_dir.path("x").exists());
    }

    #[test]
    fn a_placeholder_fails_a_release_and_never_replaces_a_recording() {
        let work_dir = speaking();
        work_dir.write(DOG, "real");
        work_dir.write("voice/en/em/down.wav", "real");
        work_dir.expect("voice talk --scratch", 0, &["Made 3 scratch clips"]);
        std::fs::remove_file(work_dir.path("talk/voice.lock")).unwrap();
        work_dir.expect("voice talk --strict", 1, &["Scratch clips: 3"]);
        work_dir.expect("lines talk --strict", 1, &["Scratch clips: 3"]);
        assert!(!work_dir.expect("voice talk --scratch", 0, &[]).contains("Made"));

        // An audio editor keeps the mark as it records over the sound.
        let clip = "voice/en/gate_guard/down.wav";
        let mut recorded = std::fs::read(work_dir.path(clip)).unwrap();
        recorded[14] ^= 1;
        work_dir.write(clip, &recorded);
        work_dir.write("voice/en/gate_guard/hi.ogg", "real");
        work_dir.expect("voice talk", 0, &[]);
        for (from, to) in
            [("dogs", "pups"), ("down!", "hit!"), (",I keep a cat at my house.,", ",Meow.,cat")]
        {
            work_dir.edit("talk/rules.csv", from, to);
        }
        work_dir.expect(
            "voice talk --scratch",
            0,
            &["Made 1 scratch clip", "Removed 2 scratch clips"],
        );
        assert_eq!([work_dir.read(DOG), work_dir.read("voice/en/em/down.wav")], ["real"; 2]);
        assert_eq!(std::fs::read(work_dir.path(clip)).unwrap(), recorded);

        work_dir.edit("talk/rules.csv", "Meow.", "Purr.");
        work_dir.expect("voice talk --scratch", 0, &["Made 1 scratch clip"]);
        assert!(sound(&work_dir, "voice/en/al/cat.wav").contains("Purr."));
        work_dir.expect(
            "voice talk --remove-scratch --accept --strict",
            0,
            &["Removed 1 scratch clip"],
        );
        assert!(work_dir.path(clip).exists());
    }

    #[test]
    fn a_failure_names_its_cause_and_stops_no_other_take() {
        let work_dir = speaking();
        work_dir.write("pl.po", POLISH);
        work_dir.write(
            "talk/more.csv",
            "name,who,concept,response,audio\nA,Em,a,Out.,res://../out.wav\n",
        );
        let parts =
            ["pl/em/dog.ogg: ./speak failed", "no such voice", "no file of the project", "Made 5"];
        work_dir.expect("voice talk --scratch", 1, &parts);
        work_dir.expect("voice talk --scratch --tts say", 2, &["needs {out}"]);
        work_dir.edit("project.godot", "./speak", "./absent");
        work_dir.expect("voice talk --scratch", 1, &["./absent: this program cannot be started"]);
    }
}
