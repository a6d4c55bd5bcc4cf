//! Compares whole runs in separate processes, where addresses, instance ids and frame times all
//! differ.

use crate::scratch::Scratch;

const RULES: &str = "name,concept,criteria,response,odds,then
Idle,idle,,{who} hums.,80,any reply 0.3
,,,{who} rolls {randomnum}.,,all reply
Reply,reply,,{who} nods.,,
AlsoReply,reply,,{who} shrugs at {from}.,,
";

#[test]
fn one_seed_gives_one_transcript_at_any_frame_rate_and_no_seed_does_not() {
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.import_cleanly();
    project.bring("games/chatter.gd", "game.gd");
    project.add_game_scene();
    let run = |rate, seed| {
        let arguments = ["--fixed-fps", rate, "res://game.tscn", "--", seed];
        project.headless(&arguments).unwrap().clean().unwrap().text
    };
    let seeded = run("60", "7");
    assert!(seeded.lines().count() > 100);
    assert_eq!(run("144", "7"), seeded);
    assert_eq!(run("7", "7"), seeded);
    assert_ne!(run("60", "none"), run("60", "none"));
}
