//! Prints results as Markdown tables, a row at a time.

pub fn start(title: &str, headers: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", headers.join(" | "), "---|".repeat(headers.len()));
}

pub fn row(cells: &[&dyn std::fmt::Display]) {
    println!("| {} |", cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | "));
}
