//! A save as bytes: a signature, the version, the layers' compact sections, the rest as deflated
//! MessagePack, and a CRC-32 of all that.
//!
//! A compact section is its layer's name and its bytes, each after its length. An empty name ends the
//! sections. Version 1 has no sections, and nothing to end them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{BYTES_VERSION, SaveError, damaged};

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
    /// The bytes that a [`Compact`] wrote, which only its layer can read.
    Compact(Vec<u8>),
}

/// A copy of a section that writes its own bytes, since it is too large for MessagePack to be quick.
pub trait Compact: Send {
    /// Appends the section. Equal sections must give equal bytes.
    fn write(&self, bytes: &mut Vec<u8>);
}

impl Compact for Vec<u8> {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self);
    }
}

impl Stored {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        match self {
            Self::Json(json) => serde_path_to_error::deserialize(json).map_err(|it| it.to_string()),
            Self::Packed(bytes) => unpack(bytes),
            Self::Compact(_) => Err("it is in a form that this GRS cannot read".into()),
        }
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Json(json) => json.serialize(serializer),
            Self::Packed(bytes) | Self::Compact(bytes) => serializer.serialize_bytes(bytes),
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

/// A save on its way to or from bytes. That conversion needs no engine, and so does not block the
/// game.
pub struct Packed {
    /// The layers' compact sections, by the layer's name.
    pub(super) sections: Vec<(String, Box<dyn Compact>)>,
    /// All the rest, in MessagePack.
    pub(super) rest: Vec<u8>,
}

/// Appends the length of what `write` appends, and then that.
fn put_part(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let place = bytes.len()..bytes.len() + size_of::<u32>();
    bytes.resize(place.end, 0);
    write(bytes);
    let length = (bytes.len() - place.end) as u32;
    bytes[place].copy_from_slice(&length.to_le_bytes());
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], SaveError> {
    let split =
        |(&length, rest): (_, &'a [u8])| rest.split_at_checked(u32::from_le_bytes(length) as usize);
    let parts = bytes.split_first_chunk().and_then(split);
    let (part, rest) = parts.ok_or_else(|| damaged("layers", "a section ends too soon"))?;
    *bytes = rest;
    Ok(part)
}

impl Packed {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&SIGNATURE[..], &BYTES_VERSION.to_le_bytes()].concat();
        for (layer, section) in &self.sections {
            put_part(&mut bytes, |bytes| bytes.extend_from_slice(layer.as_bytes()));
            put_part(&mut bytes, |bytes| section.write(bytes));
        }
        put_part(&mut bytes, |_| {});
        bytes.append(&mut miniz_oxide::deflate::compress_to_vec(&self.rest, COMPRESSION_LEVEL));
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
        let (&version, mut rest) = contents.ok_or(SaveError::Checksum)?;
        let (version, mut sections) = (u32::from_le_bytes(version), Vec::new());
        if version > BYTES_VERSION {
            return Err(SaveError::NewerBytes(version));
        }
        while version > 1
            && let layer @ [_, ..] = take_part(&mut rest)?
        {
            let section: Box<dyn Compact> = Box::new(take_part(&mut rest)?.to_vec());
            sections.push((String::from_utf8_lossy(layer).into_owned(), section));
        }
        let rest = miniz_oxide::inflate::decompress_to_vec_with_limit(rest, MOST_BYTES);
        Ok(Self { sections, rest: rest.map_err(|error| damaged(".", &error.to_string()))? })
    }
}
