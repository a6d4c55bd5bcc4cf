//! Links `grs-godot` without its editor tools, for exported games.

use grs_godot as _;
