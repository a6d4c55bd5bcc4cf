//! The one runtime of a game. It lives outside the nodes, so that none must be borrowed to use it.

use grs_core::Runtime;
use once_cell::sync::Lazy;

pub static RUNTIME: Lazy<Runtime> = Lazy::new(|| Runtime::new(rand::random(), &grs_import::LAYERS));
