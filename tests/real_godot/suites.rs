//! Runs the GDScript suites in `godot_project`. `GRS_SUITES=actors` picks some.

use crate::scratch::Scratch;

#[test]
fn the_gdscript_suites_pass() {
    let project = Scratch::copy_of("tests/godot_project");
    project.import_cleanly();
    let chosen = std::env::var("GRS_SUITES").unwrap_or_default();
    let arguments = ["--fixed-fps", "60", "--"].into_iter().chain(chosen.split_whitespace());
    let transcript = project.headless(&arguments.collect::<Vec<_>>()).unwrap();
    println!("{}", transcript.text);
    assert_eq!(transcript.faults(), [""; 0]);
    assert!(transcript.passed_tests().unwrap() > 0);
}
