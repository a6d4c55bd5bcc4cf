//! The harness itself must notice what Godot's exit code hides.

use xtask::lint;

use crate::scratch::Scratch;

#[test]
fn a_script_error_a_leak_and_a_run_with_no_tests_all_fail() {
    let project = Scratch::new();
    project.import_cleanly();
    let run = |body: &str| {
        project.play(&format!("extends Node\nfunc _ready():\n\t{body}\n")).passed_tests()
    };
    assert_eq!(run("print('2 passed, 0 failed')").unwrap(), 2);
    let failures = [
        ("print('0 passed, 0 failed')", "ran no test"),
        ("print('2 passed, 1 failed')", "some failed"),
        ("print('2 passed, 0 failed'); get_node_or_null('x').free()", "SCRIPT ERROR"),
        ("print('2 passed, 0 failed'); GrsActor.new()", "leaked"),
        ("print('2 passed, 0 failed'); print('EXPECT: this')", "never printed"),
    ];
    for (body, reason) in failures {
        assert!(run(body).unwrap_err().to_string().contains(reason), "{body}");
    }
}

#[test]
fn an_untyped_declaration_fails_the_type_check_in_the_addon_too() {
    let project = Scratch::new();
    project.write("addons/grs/untyped.gd", "extends Node\nvar count = 1\n");
    let error = format!("{:#}", lint::check_types(&project).unwrap_err());
    assert!(error.contains("\"count\" has no static type"), "{error}");
}
