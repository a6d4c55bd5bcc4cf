//! A compiled database as text, and the `.tres` file that holds it.
//!
//! The text has one definition a line: a keyword and a name, then `column: cell` fields between
//! tabs, in the notation of the sheets. Definitions are sorted by name and the rules' row numbers
//! stand together on the last line, so a diff shows only what a writer changed.

mod decode;
mod encode;
mod fields;
mod tres;

pub use decode::decode;
pub(crate) use decode::{damaged, expect_known, unique};
pub(crate) use encode::Writer;
pub use encode::encode;
pub(crate) use fields::Fields;
pub use tres::{contents_of, database_file_name, is_generated, tres_text, updated_text};

/// Raised whenever an older release could not read what this one writes.
pub const FORMAT_VERSION: i64 = 1;

/// These come before any effect that uses them.
const VERB: &str = "verb";
const ACTOR: &str = "actor";
const FACT: &str = "fact";
const CONCEPT: &str = "concept";
const CRITERION: &str = "criterion";
const RULE: &str = "rule";
const GROUP: &str = "group";
/// Starts a rules sheet; the rules that follow came from it.
const SHEET: &str = "sheet";
/// A response of the group above.
const LINE: &str = "line";
const ROWS: &str = "rows";
