//! The optional layers. Each folder declares one: its sheets, its checks, and its hints for the
//! core's lints. The registry lists them.

pub(crate) mod mind;
pub(crate) mod performer;
pub(crate) mod social;
pub(crate) mod story;
