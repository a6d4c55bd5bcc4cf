//! What a sheet and a layer implement to be imported. The passes know them only through these
//! traits.

mod layer;
mod sheet;

pub(crate) use layer::{LayerImport, Speakers};
pub(crate) use sheet::{ActorColumns, SheetImport};
