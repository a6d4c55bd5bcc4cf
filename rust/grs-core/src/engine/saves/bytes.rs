//! A save as bytes: a signature, the version, deflated MessagePack, and a CRC-32 of all that.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{SAVE_VERSION, SaveError};

const SIGNATURE: &[u8; 8] = b"GRSSAVE\0";
/// The fastest level of compression, since a game waits for the save.
const COMPRESSION_LEVEL: u8 = 1;
/// This limit and the next are far past any real save. They keep a forged one from exhausting the
/// memory or the stack.
const MOST_BYTES: usize = 1 << 30;
const DEEPEST: usize = 32;

/// A layer's section of a save, in the notation of the save around it.
pub enum Stored {
    Json(Json),
    Packed(Vec<u8>),
}

impl Stored {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        match self {
            Self::Json(json) => serde_path_to_error::deserialize(json).map_err(|it| it.to_string()),
            Self::Packed(bytes) => unpack(bytes),
        }
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Json(json) => json.serialize(serializer),
            Self::Packed(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => Json::deserialize(deserializer).map(Self::Json),
            false => serde_bytes::deserialize(deserializer).map(Self::Packed),
        }
    }
}

/// Reads MessagePack. The error has no path to the field: nobody edits these bytes, and tracking
/// the path would add a megabyte of code.
pub(super) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(DEEPEST);
    T::deserialize(&mut reader).map_err(|error| error.to_string())
}

/// A save in MessagePack. Converting it to or from bytes needs no engine, and so does not block the
/// game.
pub struct Packed(pub(super) Vec<u8>);

impl Packed {
    pub fn to_bytes(&self) -> Vec<u8> {
        let deflated = miniz_oxide::deflate::compress_to_vec(&self.0, COMPRESSION_LEVEL);
        let mut bytes = [&SIGNATURE[..], &SAVE_VERSION.to_le_bytes(), &deflated].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        if !bytes.starts_with(SIGNATURE) && !SIGNATURE.starts_with(bytes) {
            return Err(SaveError::NotBytesOfASave);
        }
        let is_whole =
            |(checked, sum): &(&[u8], &[u8; 4])| crc32fast::hash(checked).to_le_bytes() == **sum;
        let (checked, _) = bytes.split_last_chunk().filter(is_whole).ok_or(SaveError::Checksum)?;
        let contents = checked.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
        let (&version, deflated) = contents.ok_or(SaveError::Checksum)?;
        if u32::from_le_bytes(version) > SAVE_VERSION {
            return Err(SaveError::Newer(u32::from_le_bytes(version).into()));
        }
        let damaged = |cause: String| SaveError::Damaged { place: ".".into(), cause };
        let inflated = miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, MOST_BYTES);
        inflated.map(Self).map_err(|error| damaged(error.to_string()))
    }
}
