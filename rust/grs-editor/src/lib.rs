//! Links `grs-godot` with its editor tools, for the editor and the games that it runs.

use grs_godot as _;
