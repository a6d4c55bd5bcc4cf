//! From an `.xlsx` or `.ods` file to a table for each tab.

mod archive;
mod cells;
mod ods;
mod tabs;
mod xlsx;

use super::format::stem;
use crate::diagnostic::Fault;
use crate::schema::Schema;
use crate::table::raw::{Depth, Table};
use tabs::Tabs;

/// The file's contents decide between `.xlsx` and `.ods`, since people rename files.
pub(super) fn read(
    schema: &'static Schema,
    file_name: &str,
    bytes: &[u8],
    depth: Depth,
) -> Result<Vec<Table>, Fault> {
    let mut archive = archive::open(bytes)?;
    let mut tabs = Tabs::new(schema, stem(file_name), depth);
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(content, &mut tabs)?,
        Err(_) => xlsx::read(bytes, &mut tabs)?,
    }
    Ok(tabs.finish())
}
