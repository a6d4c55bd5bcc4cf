//! Saves and loads the society. A save omits what the sheets say, so edits to them reach a saved
//! game.

mod compact;
mod format;
mod load;
mod ranges;
mod save;
