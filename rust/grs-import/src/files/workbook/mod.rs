//! From an `.xlsx` or `.ods` file to a table for each tab.

mod archive;
mod cells;
mod ods;
mod repack;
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
    match archive.index_for_name("content.xml") {
        Some(content) => ods::read(archive::entry(&mut archive, content)?, &mut tabs)?,
        None => xlsx::read(&repack::for_calamine(&mut archive)?, &mut tabs)?,
    }
    Ok(tabs.finish())
}
