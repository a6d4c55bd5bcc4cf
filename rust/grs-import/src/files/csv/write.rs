//! Writes tables that a spreadsheet program opens with every text intact.

pub use csv::QuoteStyle;

/// Whether a spreadsheet would run the cell as a formula.
pub fn is_formula(cell: &str) -> bool {
    cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Puts `'` before a cell that a spreadsheet would run as a formula, and blanks control characters.
pub fn as_text_cell(cell: &str) -> String {
    let cell = cell.replace(|it: char| it.is_control() && it != '\n', " ");
    if is_formula(&cell) { format!("'{cell}") } else { cell }
}

/// Returns a cell's text without the `'` that keeps it from being a formula.
pub fn text_of_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|it| is_formula(it)).unwrap_or(cell)
}

/// Returns the rows as a CSV file. Quote every cell of a table that holds users' text, so that a
/// spreadsheet that splits at `;` finds no formula inside a line.
pub fn csv_text<Row: IntoIterator<Item: AsRef<[u8]>>>(
    rows: impl IntoIterator<Item = Row>,
    delimiter: u8,
    quotes: QuoteStyle,
) -> String {
    // Without the byte order mark, Excel opens a CSV file in the system's own encoding.
    let mut bytes = Vec::from("\u{feff}");
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(quotes)
        .flexible(true)
        .from_writer(&mut bytes);
    // Writing to memory cannot fail, and rows may have any length.
    rows.into_iter().for_each(|row| _ = writer.write_record(row));
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}
