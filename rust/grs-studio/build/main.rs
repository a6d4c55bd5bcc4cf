//! Writes the starter workbook now, so that no game has to ship a spreadsheet writer.

mod guidance;
#[path = "../starter/sheets.rs"]
mod sheets;
mod workbook;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=starter");
    let file = Path::new(&std::env::var("OUT_DIR")?).join("starter.xlsx");
    Ok(std::fs::write(file, workbook::write(&sheets::SHEETS)?)?)
}
