//! To a save and back. What the sheets say is not in it, so edits to them reach a saved game.

mod format;
mod load;
mod save;
