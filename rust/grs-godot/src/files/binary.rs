//! Reads as much of Godot's binary resource format as an inspection needs.

use godot::classes::file_access::CompressionMode;
use godot::prelude::*;

const MOST_BYTES: usize = 256 << 20;
/// These bytes start an object that is given by its type and its path, as old versions of Godot
/// wrote them.
const INLINE_REFERENCE: [u8; 8] = [24, 0, 0, 0, 1, 0, 0, 0];

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*number) as usize)
}

/// Returns all that follows the file's first four bytes, unpacked, or `None` if the file is damaged
/// or big-endian.
pub fn body(file: &[u8]) -> Option<Vec<u8>> {
    let body = match file.split_first_chunk()? {
        (b"RSRC", plain) => plain.to_vec(),
        (b"RSCC", packed) => unpack(packed)?,
        _ => return None,
    };
    (take_number(&mut &body[..])? == 0).then_some(body)
}

fn unpack(mut packed: &[u8]) -> Option<Vec<u8>> {
    let mode = CompressionMode::try_from_ord(take_number(&mut packed)?.try_into().ok()?)?;
    let block_size = take_number(&mut packed).filter(|size| (1..=MOST_BYTES).contains(size))?;
    let total = take_number(&mut packed).filter(|&total| total <= MOST_BYTES)?;
    let sizes =
        (0..=total / block_size).map(|_| take_number(&mut packed)).collect::<Option<Vec<_>>>()?;
    let mut body = Vec::new();
    for size in sizes {
        let (block, wanted) = (packed.split_off(..size)?, block_size.min(total - body.len()));
        if wanted > 0 {
            let unpacked = PackedByteArray::from(block).decompress(wanted, mode).ok()?;
            body.extend_from_slice(Some(unpacked.as_slice()).filter(|it| it.len() == wanted)?);
        }
    }
    Some(body)
}

/// Returns whether a value may name a file that is not among the resource's listed dependencies.
pub fn has_unlisted_reference(body: &[u8]) -> bool {
    let has_path = |mut rest: &[u8]| {
        let type_length = take_number(&mut rest)?;
        rest = rest.get(type_length..)?;
        Some(take_number(&mut rest)? > 0 && *rest.first()? != 0)
    };
    let mut found = memchr::memmem::find_iter(body, &INLINE_REFERENCE);
    found.any(|at| has_path(&body[at + INLINE_REFERENCE.len()..]) == Some(true))
}
