//! Saving and loading all that the engine remembers.

mod bytes;
mod exact;
pub(super) mod format;
mod load;
mod queries;
mod save;

pub use bytes::{Compact, Packed, Stored};
pub(super) use exact::ActorName;
pub use exact::{AsText, Exact};
pub use save::SaveCopy;

/// The version of the save format. Raise it whenever an older release could not read what this one
/// writes.
pub const SAVE_VERSION: u32 = 1;
/// The version of a save as bytes. Raise it with [`SAVE_VERSION`], and for any change to a layer's
/// [`Compact`] form.
const BYTES_VERSION: u32 = 2;

const VERSION_KEY: &str = "version";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SaveError {
    #[error("it has no `version`, so it is not a GRS save")]
    NotASave,
    #[error("it is text. If it is JSON, pass it through `JSON.parse_string` first")]
    Unparsed,
    #[error("it has version {0}, and this GRS reads up to {SAVE_VERSION}. Update GRS")]
    Newer(f64),
    #[error("it has version {0}, and this GRS reads up to {BYTES_VERSION}. Update GRS")]
    NewerBytes(u32),
    #[error("it does not start as a save from `save_bytes` or `save_file` does")]
    NotBytesOfASave,
    #[error("it is damaged or cut short (its checksum does not match)")]
    Checksum,
    #[error("it is damaged at `{place}`: {cause}")]
    Damaged { place: String, cause: String },
}

fn damaged(place: &str, cause: &str) -> SaveError {
    SaveError::Damaged { place: place.into(), cause: cause.into() }
}
