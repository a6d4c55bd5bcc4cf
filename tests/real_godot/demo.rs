//! The demo, played with the player's controls.

use xtask::demo::SCRIPTED_RUN;

use crate::scratch::Scratch;

#[test]
fn the_characters_idle_notice_answer_are_interrupted_and_remember() {
    let project = Scratch::copy_of("demo_project");
    let committed = project.read("dialogue/dialogue.tres");
    project.import_cleanly();
    assert_eq!(
        project.read("dialogue/dialogue.tres"),
        committed,
        "run `cargo xtask demo` to refresh it"
    );

    let transcript = project.headless(SCRIPTED_RUN).unwrap().clean().unwrap().text;
    assert_in_order(
        &transcript,
        &[
            "Em       Quiet today.",
            "Em       You must be Sam.",
            "Em       (point)",
            "Em       Listen, the radio works!",
            "Old Tom  Noise.",
            "Old Tom  -- cut off --",
            "Old Tom  Oof!",
            "Bo       I've wanted to do that for years.",
            "Old Tom  I haven't forgotten, Sam. Snowballs so far: 2.",
            "Bo       Hello, Sam!",
            "Bo       What's your favourite food?",
            "Bo       Ooh, pancakes! I won't forget that.",
            "Bo       [happy]",
            "Bo       That was colder than the snow.",
            "Bo       [calm]",
            "Bo       Bye! I'll save you some pancakes.",
            "Em       [Sam -42]",
            "Em       That was Old Tom's snowman!",
            "Bo       [Sam -26]",
            "Em       Sam kicked Old Tom's snowman over.",
            "Bo       No!",
            "Old Tom  [Sam -40]",
            "Old Tom  Not Gerald! If that's true, Bo...",
            "Bo       I'm not sharing my soup with you.",
        ],
    );
    assert!(!transcript.contains("Show us"), "the interrupted line was answered:\n{transcript}");
}

#[test]
fn the_cellar_plays_through_by_keyboard_mouse_and_gamepad() {
    let project = Scratch::copy_of("demo_project");
    let committed = project.read("story/story.tres");
    project.import_cleanly();
    assert_eq!(project.read("story/story.tres"), committed, "run `cargo xtask demo` to refresh it");
    for device in ["--by=keyboard", "--by=mouse", "--by=gamepad"] {
        let arguments = ["--fixed-fps", "60", "res://cellar/tour.tscn", "--", device];
        assert_in_order(
            &project.headless(&arguments).unwrap().clean().unwrap().text,
            &[
                "The body of Porter lies at (820.0, 385.0).",
                "Sam: 0 grit    Pip: 0 grit    Carrying: nothing",
                "Take Boat hook. Longer than Sam.\", \"Take Sling.",
                "Ilse: You came down with empty hands, Sam?",
                "Ilse is drowned: Ilse lets go of the rail.",
                "The body of Ilse lies at (640.0, 300.0).",
                "Journal: Let the river go (open)",
                "Porter: His fist is still closed. [\"Take Sluice key.",
                "Porter: Empty.",
                "Porter's slip: If I'm not back by the bell",
                "The clock has moved by 0.0 s.",
                "Tallow is pushed: Tallow goes out.",
                "The body of Tallow lies at (1130.0, 450.0).",
                "Sam: 31 grit    Pip: 21 grit",
                "Journal: Let the river go (done)",
                "Sam: 10 grit    Pip: 0 grit",
                "Tallow is snuffed",
                "Sam: 23 grit    Pip: 12 grit",
                "The body of Ilse lies at (640.0, 300.0).",
                "Sam: 23 grit    Pip: 12 grit    Carrying: Nettle tonic, Boat hook, Sling",
            ],
        );
    }
}

#[test]
fn guests_use_whatever_is_dropped_into_the_parlour() {
    let project = Scratch::copy_of("demo_project");
    let committed = project.read("habits/habits.tres");
    project.import_cleanly();
    assert_eq!(
        project.read("habits/habits.tres"),
        committed,
        "run `cargo xtask demo` to refresh it"
    );
    let run = project.headless(&["--fixed-fps", "60", "res://parlour/tour.tscn"]);
    let transcript = run.unwrap().clean().unwrap().text;
    assert!(transcript.find("-- drop_cup") < transcript.find(": move"), "{transcript}");
    assert_in_order(
        &transcript,
        &[
            "-- drop_cup",
            "Otto: Is that for me?",
            "-- drop_chair",
            "Otto (drink: anim sip)",
            "Nell (sit: wait",
            "-- throw",
            "Nell (get_up:",
            "Nell (jump:",
            "That was the last of it.",
            "-- take",
            "(get_up:",
        ],
    );
    assert_eq!(transcript.matches("anim sip").count(), 3);
}

fn assert_in_order(transcript: &str, parts: &[&str]) {
    let mut lines = transcript.lines();
    for part in parts {
        assert!(lines.any(|line| line.contains(part)), "no `{part}` in its place:\n{transcript}");
    }
}
