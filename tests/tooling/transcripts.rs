use xtask::transcript::Transcript;

#[test]
fn a_panic_is_a_fault_even_if_it_was_announced() {
    let text = "EXPECT: ERROR\n\u{1b}[1;31mERROR:\u{1b}[0m [panic src/lib.rs:1]\n";
    assert!(
        Transcript::new(true, text).faults().contains(&"ERROR: [panic src/lib.rs:1]".to_owned())
    );
}

#[test]
fn an_announced_error_is_allowed_once() {
    let once = "EXPECT: bad cell\nERROR: GRS: a bad cell\n";
    assert_eq!(Transcript::new(true, once).faults(), [""; 0]);
    assert_eq!(Transcript::new(true, &format!("{once}ERROR: GRS: a bad cell")).faults().len(), 1);
    assert_eq!(Transcript::new(false, once).faults(), ["Godot exited with an error"]);
}

#[test]
fn an_allowed_error_need_not_come() {
    assert_eq!(Transcript::new(true, "ALLOW: freed").faults(), [""; 0]);
    assert_eq!(Transcript::new(true, "ALLOW: freed\nERROR: freed\nERROR: freed").faults().len(), 1);
}
