//! The demo, played with the player's controls.

use grs_import::stored;
use xtask::demo::SCRIPTED_RUN;
use xtask::paths;

use crate::scratch::Scratch;

/// Returns a copy of the demo project that has been imported.
fn demo() -> Scratch {
    let project = Scratch::copy_of("demo_project");
    project.import_cleanly();
    project
}

fn tour(folder: &str, flags: &[&str]) -> String {
    let scene = format!("res://{folder}/tour.tscn");
    let arguments = [&["--fixed-fps", "60", &scene, "--"], flags].concat();
    demo().headless(&arguments).unwrap().clean().unwrap().text
}

#[test]
fn the_committed_databases_are_those_of_the_sheets() {
    let project = demo();
    let files = project.files_in("");
    let databases =
        Vec::from_iter(files.iter().filter(|it| it.ends_with(".tres") && !it.starts_with('.')));
    for file in &databases {
        let committed = std::fs::read_to_string(paths::root().join("demo_project").join(file));
        assert_eq!(
            project.read(file),
            committed.unwrap(),
            "run `cargo xtask demo` to refresh {file}"
        );
    }
    assert!(databases.len() >= 13);
}

#[test]
fn in_the_village_an_insult_runs_through_every_layer() {
    let transcript = demo().headless(SCRIPTED_RUN).unwrap().clean().unwrap().text;
    assert_in_order(
        &transcript,
        &[
            "Hob (sit: hold seated)",
            "Sam types: Your ale is dishwater",
            "Hob: Today, of all days?",
            "Hob (get_up: anim get_up)",
            "Hob (swing: anim swing)",
            "Wyn (tell: move)",
            "Wyn: You should have heard what Sam called Hob!",
            "Marta: I know how you talk to people. I have no work for you. []",
            "Sam types: Sorry",
            "Wyn: Sam has begged Hob's pardon.",
            "[\"Is there any work?\", \"Good night.\"]",
            "Journal: Coal for the forge (done)",
            "Hob: Hm. Nutty.",
            "On the bench: []. With Hob: [].",
            "(sit: anim sit_down)",
            "On the bench: [\"Hob\"]",
            "Sam types: Du Trottel!",
            "Hob: Ausgerechnet heute?",
            "Marta: Ich weiß, wie du mit Leuten redest.",
        ],
    );
    let while_dead = transcript.split("On the bench").nth(1).unwrap();
    assert!(!while_dead.contains("\nHob") && !while_dead.contains("Chin up"), "{while_dead}");
    let heir = transcript.split("On the bench: ").nth(2).unwrap();
    assert!(heir.starts_with("[\"Wyn\"]") || heir.starts_with("[\"Marta\"]"), "{heir}");
}

#[test]
fn left_alone_the_village_spreads_the_news_by_chance_meetings_and_nobody_is_stuck() {
    let project = demo();
    project.write("left_alone.gd", include_str!("left_alone.gd"));
    let scene =
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://left_alone.gd\" id=\"1\"]
[node name=\"LeftAlone\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    project.write("left_alone.tscn", scene);
    for victim in ["Hob", "Marta"] {
        let arguments = ["--fixed-fps", "60", "res://left_alone.tscn", "--", victim];
        let report = project.headless(&arguments).unwrap().clean().unwrap().text;
        for villager in ["Hob", "Wyn", "Marta"] {
            assert!(
                report.contains(&format!("{villager} has heard, and is not stuck")),
                "{report}"
            );
        }
        assert!(report.contains("who told Wyn, who told"), "{report}");
    }
}

#[test]
fn all_that_is_said_in_the_village_has_a_translation() {
    let folder = paths::root().join("demo_project/village");
    let german = std::fs::read_to_string(folder.join("de.po")).unwrap();
    let (version, text) =
        stored::contents_of(paths::read(&folder.join("village.tres")).unwrap()).unwrap();
    let database = stored::decode("village.tres", version, &text).unwrap();
    let lines = Vec::from_iter(database.groups.iter().flat_map(|group| &group.lines));
    for line in &lines {
        assert!(german.contains(&format!("msgid \"{}\"\n", line.text)), "{}", line.text);
    }
    assert!(lines.len() > 40);
}

#[test]
fn the_menu_leads_to_each_lesson_and_each_does_what_it_says() {
    let transcript = tour("lessons", &[]);
    assert_in_order(
        &transcript,
        &[
            "1_bark",
            "Em: Hello there!",
            "2_criteria",
            "Lovely day.",
            "Wet out.",
            "Bleeding and soaked.",
            "I need a doctor.",
            "3_memory",
            "That's 4 already.",
            "4_replies",
            "Bo: Only my stomach, Em.",
            "Em: Again?",
            "5_priorities",
            "a turnip",
            "Em: Ow!",
            "6_typing",
            "Hello, Sam!",
            "Did you say pie?",
            "Try hello",
            "7_gossip",
            "Bo: Good to see you.",
            "Em: Sam shoved me!",
            "Bo: Go away.",
            "8_choices",
            "Thanks!",
            "I'll pay you back.",
            "9_objects",
            "sit: hold seated",
            "anim get_up",
            "yard.tscn",
            "cellar.tscn",
            "shop.tscn",
            "parlour.tscn",
            "squad.tscn",
            "village.tscn",
        ],
    );
    assert_eq!(
        transcript.matches("Hello there!").count(),
        1,
        "the tale was interrupted by a greeting"
    );
}

#[test]
fn in_the_yard_the_characters_idle_notice_answer_are_interrupted_and_remember() {
    let transcript = tour("yard", &[]);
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
    for device in ["--by=keyboard", "--by=mouse", "--by=gamepad"] {
        assert_in_order(
            &tour("cellar", &[device]),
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
fn the_shop_has_prices_locked_goods_and_a_companion_who_chips_in() {
    for device in ["--by=keyboard", "--by=mouse", "--by=gamepad"] {
        assert_in_order(
            &tour("shop", &[device]),
            &[
                "Gus: Welcome, Sam!",
                "Lise: He says that to everyone.",
                "Lise: Here are twelve coins. I have counted them.",
                "\"A lantern: 13 coins (locked)\", \"A map of the marsh: 1 coin (locked)\"",
                "Sam: That lantern is too dear.",
                "Gus: ...Four!",
                "\"A lantern: 9 coins\"",
                "Lise: Never pay the first price.",
                "Sam: I didn't.",
                "Sam: I didn't.",
                "Gus: Sold!",
                "Lise: 9 coins, for a candle in a jar.",
                "Gus: It is a very good jar.",
                "Gus: Your purse holds 3.",
                "Gus: Your purse holds 2. What will it be? [\"Three apples: 3 coins (locked)\"",
                "Map of the marsh",
            ],
        );
    }
}

#[test]
fn guests_use_whatever_is_dropped_into_the_parlour() {
    let transcript = tour("parlour", &[]);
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

#[test]
fn the_squad_picks_its_story_up_after_the_ambush() {
    let transcript = tour("squad", &[]);
    assert_in_order(
        &transcript,
        &[
            "Rook: Who had the last of the soup?",
            "Doc: Medically speaking",
            "Soup pauses",
            "Ambush! Get down!",
            "Raider: Your packs, now!",
            "I'm hit!",
            "They're running.",
            "Soup resumes",
            "Doc: Where was I? Oh yes.",
            "Doc: Medically speaking",
            "Moss: It was going cold!",
            "Rook: I had plans for that soup, Moss.",
            "Soup ends",
            "Doc: Let me see that arm, ",
            "Scratch ends",
            "Base: Copy that.",
            "Report ends",
        ],
    );
    assert_eq!(transcript.matches("Soup resumes").count(), 1, "{transcript}");
}

fn assert_in_order(transcript: &str, parts: &[&str]) {
    let mut lines = transcript.lines();
    for part in parts {
        assert!(lines.any(|line| line.contains(part)), "no `{part}` in its place:\n{transcript}");
    }
}
