//! Saves and loads the society. A save omits what the sheets say, so edits to them reach a saved
//! game.

mod format;
mod load;
mod save;
