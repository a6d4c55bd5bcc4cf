use crate::Desk;

/// Writes each `csv FILE` block, runs each `$ grs` line, and holds it to the output below it.
#[test]
fn the_examples_on_the_commands_page_print_what_it_says() {
    let (desk, mut compared) = (Desk::with(&[]), 0);
    let blocks = include_str!("../../docs/command.md").split("```").skip(1).step_by(2);
    for (label, body) in blocks.filter_map(|block| block.split_once('\n')) {
        if let Some(file) = label.strip_prefix("csv ") {
            desk.write(file, body);
        }
        for (command, output) in body.split("$ grs ").skip(1).filter_map(|it| it.split_once('\n')) {
            desk.expect(command, 0, &[output]);
            compared += usize::from(!output.is_empty());
        }
    }
    assert_eq!(compared, 2);
}
