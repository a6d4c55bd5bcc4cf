use crate::WorkDir;

/// Writes each file's block of a page, runs each `$ grs` line, and compares the result with the
/// output below it. Returns how many outputs were compared.
fn follow(page: &str, checks_each_sheet: bool) -> usize {
    let (work_dir, mut compared) = (WorkDir::with(&[]), 0);
    let blocks = page.split("```").skip(1).step_by(2);
    for (label, body) in blocks.filter_map(|block| block.split_once('\n')) {
        if let Some((_, file)) =
            label.split_once(' ').filter(|it| ["csv", "po", "ini"].contains(&it.0))
        {
            work_dir.write(file, body);
        }
        if label.starts_with("csv ") && checks_each_sheet {
            work_dir.expect("check dialogue --strict", 0, &["No errors"]);
        }
        for (command, output) in body.split("$ grs ").skip(1).filter_map(|it| it.split_once('\n')) {
            work_dir.expect(command, i32::from(output.starts_with("softlock")), &[output]);
            compared += usize::from(!output.is_empty());
        }
    }
    compared
}

#[test]
fn the_examples_in_the_manual_print_what_it_says() {
    assert_eq!(follow(include_str!("../../docs/command.md"), false), 2);
    assert_eq!(follow(include_str!("../../docs/conversations.md"), false), 1);
    assert_eq!(follow(include_str!("../../docs/mind.md"), false), 1);
    assert_eq!(follow(include_str!("../../docs/play-testing.md"), false), 2);
    assert_eq!(follow(include_str!("../../docs/recording.md"), false), 1);
    assert_eq!(follow(include_str!("../../docs/translating.md"), false), 2);
    assert_eq!(follow(include_str!("../../docs/writing.md"), true), 2);
}
