//! The suites, a seeded game and the demo, each exported and run on other platforms.

use xtask::paths;

use crate::engines::{Engine, copy_of};
use crate::scratch::Scratch;
use crate::{ZIP, browser};

/// Runs the GDScript suites in an export. `GRS_SUITES=actors` picks some of them.
fn the_suites_pass(engine: Engine) {
    let project = copy_of("tests/godot_project");
    project.add_driver("raw_files", &["grs"]);
    project.import_cleanly();
    engine.export(&project);
    let chosen = std::env::var("GRS_SUITES").unwrap_or_default();
    let transcript = engine.run(&project, &Vec::from_iter(chosen.split_whitespace()));
    println!("{}", transcript.text);
    assert_eq!(transcript.faults(), [""; 0]);
    assert!(transcript.passed_tests().unwrap() > 0);
}

/// Makes a project with the sheets of the demo's village.
pub fn with_village() -> Scratch {
    let project = Scratch::with_addon_from(&ZIP);
    let village = paths::root().join("demo_project/village");
    for file in paths::files_below(&village).unwrap() {
        if file.extension() == Some("csv".as_ref()) {
            paths::write(
                &project.folder.join("village").join(&file),
                paths::read(&village.join(&file)).unwrap(),
            )
            .unwrap();
        }
    }
    project.import_cleanly();
    project
}

/// Makes a project with the village's sheets, whose main scene runs a script from `tests/games`.
fn game(script: &str) -> Scratch {
    let project = with_village();
    project.bring(&format!("games/{script}"), "game.gd");
    project.add_game_scene();
    project.add_settings("[application]\nrun/main_scene=\"res://game.tscn\"");
    project
}

/// Each half of the game prints its transcript and ends with a save. The second loads the first's.
fn it_plays_and_saves_as_linux_does(engine: Engine) {
    let project = game("random_play.gd");
    let play = |engine: Engine, save: &[&str]| {
        let text = engine.run(&project, save).clean().unwrap().text;
        let lines = text.lines().filter_map(|line| line.strip_prefix("> "));
        Vec::from_iter(lines.map(str::to_owned))
    };
    let same = |theirs: &[String], ours: &[String]| {
        assert!(ours.len() > 500, "{}", ours.len());
        assert_eq!(theirs.iter().zip(ours).find(|(theirs, ours)| theirs != ours), None);
        assert_eq!(theirs.len(), ours.len());
    };
    Engine::Linux.export(&project);
    let first = play(Engine::Linux, &[]);
    let save = [first.last().unwrap().as_str()];
    let second = play(Engine::Linux, &save);
    assert_ne!(first, second);
    engine.export(&project);
    // With equal bytes, any platform loads any other's save as it does Linux's.
    same(&play(engine, &[]), &first);
    same(&play(engine, &save), &second);
    println!("{} and {} lines agree", first.len(), second.len());
}

macro_rules! on {
    ($module:ident, $engine:expr) => {
        mod $module {
            #[test]
            fn the_suites_pass() {
                super::the_suites_pass($engine);
            }

            #[test]
            fn it_plays_and_saves_as_linux_does() {
                super::it_plays_and_saves_as_linux_does($engine);
            }
        }
    };
}

on!(windows, super::Engine::Windows);
on!(arm64, super::Engine::Arm64);
on!(web, super::Engine::Web);

#[test]
fn a_file_saved_on_the_web_outlasts_the_page() {
    let project = game("reloaded.gd");
    Engine::Web.export(&project);
    let text = Engine::Web.run(&project, &[]).clean().unwrap().text;
    assert!(text.contains("after the reload: OK 7"), "{text}");
}

#[test]
fn the_demo_exports_for_the_web_with_its_own_preset_and_plays_its_tour() {
    let project = copy_of("demo_project");
    let template = format!("custom_template/release={:?}\n", Engine::Web.template());
    project.write("export_presets.cfg", &(project.read("export_presets.cfg") + &template));
    project.add_settings("[application]\nrun/main_scene=\"res://village/tour.tscn\"");
    // A small engine may have no WebP.
    project.add_settings("[rendering]\ntextures/lossless_compression/force_png=true");
    project.import_cleanly();
    project.write("out/.gdignore", "");
    project.editor(&["--export-release", "Web", "out/index.html"]).unwrap().clean().unwrap();
    let played = browser::run(
        &project.folder.join("out/index.html"),
        &["--display-driver", "headless", "--fixed-fps", "60"],
    );
    let here = project.headless(&["--fixed-fps", "60"]).unwrap().clean().unwrap().text;
    let ending = Vec::from_iter(here.lines().skip(4)).join("\n");
    let played = played.clean().unwrap().text;
    assert!(ending.len() > 500 && played.contains(&ending), "{played}\nshould hold\n{ending}");
}
