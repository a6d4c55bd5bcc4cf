//! A compiled database as text, and the `.tres` file that holds it.
//!
//! The text has one definition a line: a keyword and a name, then `column: cell` fields between
//! tabs, in the notation of the sheets. Definitions are sorted by name and the rules' row numbers
//! stand together on the last line, so a diff shows only what a writer changed.
//!
//! One blank line stands between definitions, so two in a row show that a definition was lost. A
//! count or a checksum would show that too, but would be wrong after every merge.

mod decode;
mod encode;
mod layout;
pub(crate) mod renames;
mod tres;

pub use decode::decode;
pub use encode::encode;
pub use layout::FORMAT_VERSION;
pub use tres::{contents_of, is_generated, is_replaceable, tres_text, updated_text};

pub use crate::files::database_file_name;
