//! Writes and reads the lines of a database's stored text. Each sheet says what its lines hold.

mod decoder;
mod fields;
mod verify;
mod writer;

pub(crate) use decoder::Decoder;
pub(crate) use fields::Fields;
pub(crate) use verify::{Defined, damaged, expect_known, unique};
pub(crate) use writer::Writer;
