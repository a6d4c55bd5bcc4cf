//! Marks a WAV file as a placeholder.
//!
//! The mark is a last chunk with a checksum of the sound and one of the words. So it goes wherever the
//! file goes, and no longer counts once anyone has recorded over the sound.

const CHUNK_START: &[u8; 8] = b"GRSs\x08\0\0\0";
const CHUNK_LENGTH: usize = 16;
/// The `RIFF` and the length before this are not part of the checksum.
const SOUND_START: usize = 8;

pub(super) fn checksum(words: &str) -> u32 {
    crc32fast::hash(words.as_bytes())
}

/// Returns the file with its mark, or `None` if it is no WAV file.
pub fn marked(mut wav: Vec<u8>, words: &str) -> Option<Vec<u8>> {
    (wav.starts_with(b"RIFF") && wav.get(SOUND_START..)?.starts_with(b"WAVE")).then_some(())?;
    // A chunk starts at an even place.
    wav.resize(wav.len().next_multiple_of(2), 0);
    let sums = [crc32fast::hash(&wav[SOUND_START..]), checksum(words)];
    wav.extend(CHUNK_START.iter().copied().chain(sums.into_iter().flat_map(u32::to_le_bytes)));
    let length = u32::try_from(wav.len() - SOUND_START).ok()?;
    wav[4..SOUND_START].copy_from_slice(&length.to_le_bytes());
    Some(wav)
}

/// Returns the checksum of a placeholder's words, or `None` for any other file.
pub(super) fn checksum_of_words(file: &[u8]) -> Option<u32> {
    let (sound, chunk) = file.get(SOUND_START..)?.split_last_chunk::<CHUNK_LENGTH>()?;
    let (of_sound, of_words) = chunk.strip_prefix(CHUNK_START)?.split_first_chunk::<4>()?;
    (crc32fast::hash(sound).to_le_bytes() == *of_sound)
        .then_some(u32::from_le_bytes(of_words.try_into().ok()?))
}

pub fn is_marked(file: &[u8]) -> bool {
    checksum_of_words(file).is_some()
}
