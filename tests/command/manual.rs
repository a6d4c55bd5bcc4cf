use crate::Desk;

/// Writes each `csv FILE` block, runs each `$ grs` line, and holds it to the output below it.
/// Returns how many outputs were compared.
fn follow(page: &str) -> usize {
    let (desk, mut compared) = (Desk::with(&[]), 0);
    let blocks = page.split("```").skip(1).step_by(2);
    for (label, body) in blocks.filter_map(|block| block.split_once('\n')) {
        if let Some(file) = label.strip_prefix("csv ") {
            desk.write(file, body);
        }
        for (command, output) in body.split("$ grs ").skip(1).filter_map(|it| it.split_once('\n')) {
            desk.expect(command, 0, &[output]);
            compared += usize::from(!output.is_empty());
        }
    }
    compared
}

#[test]
fn the_examples_in_the_manual_print_what_it_says() {
    assert_eq!(follow(include_str!("../../docs/command.md")), 2);
    assert_eq!(follow(include_str!("../../docs/mind.md")), 1);
}
