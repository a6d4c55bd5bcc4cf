//! Writes a database as text.

use grs_core::database::{Database, Listed};

use super::layout::{LAYOUT, ROWS};
use super::renames;
use crate::codec::Writer;

pub fn encode(database: &Database) -> String {
    let mut out = Writer::default();
    LAYOUT.before_renames.iter().for_each(|sheet| sheet.encode(database, &mut out));
    renames::encode(&database.renames, &mut out);
    LAYOUT.after_renames.iter().for_each(|sheet| sheet.encode(database, &mut out));
    let rows: Vec<u32> = database.rules.iter().map(|rule| rule.source.row).collect();
    out.start(ROWS, &Listed(&rows, " ").to_string());
    out.finish()
}
