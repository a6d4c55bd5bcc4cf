//! From a folder's CSV files and workbooks to tables and sheets.

mod contents;
pub(crate) mod csv;
mod encoding;
mod folder;
mod format;
mod grid;
mod project_files;
mod snapshot;
mod survey;
mod tables;
mod workbook;
mod write;

pub use self::csv::{QuoteStyle, as_text_cell, csv_text, is_formula, text_of_cell};
pub(crate) use contents::{Contents, Doubtful, read_sheets};
pub use encoding::decode_text;
pub(crate) use folder::path_in;
pub use folder::{
    DEFAULT_LANGUAGE, DiskFolder, Folder, Imported, MemoryFolder, database_file_name, path_text,
};
pub use format::Format;
pub use grid::Grid;
pub(crate) use grid::grid;
pub use project_files::ProjectFiles;
pub(crate) use snapshot::Snapshot;
pub use survey::Survey;
pub(crate) use survey::{first_layout, survey};
pub(crate) use tables::read_whole;
pub use write::{replace_file, write_file};
