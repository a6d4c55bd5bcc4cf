//! The society as `save_bytes` holds it: what [`super::format`] holds, as a stream of bits.
//!
//! A name is spelt out where it first appears, and numbered from then on. Most values can be guessed
//! from earlier ones, and a right guess takes a bit or two. The stream does not name its fields, so
//! any change to it or to the guesses needs a new `BYTES_VERSION`.

mod amounts;
mod bits;
mod guesses;
mod read;
mod write;
