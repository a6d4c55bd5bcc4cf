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
    let mut lines = transcript.lines();
    for expected in [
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
    ] {
        assert!(
            lines.any(|line| line.contains(expected)),
            "no `{expected}` in its place:\n{transcript}"
        );
    }
    assert!(!transcript.contains("Show us"), "the interrupted line was answered:\n{transcript}");
}
