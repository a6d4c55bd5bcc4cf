//! The small languages inside cells.

mod action;
mod amounts;
mod decimals;
mod effect;
mod fact;
mod follow_up;
mod full_width;
mod number;
mod parser;
mod pattern;
mod sum;
mod term;
mod translated_bool;
mod words;
mod write;

pub use action::Action;
pub(crate) use amounts::{amounts_text, each_once, pair};
pub(crate) use decimals::Decimals;
pub use fact::{fact_from_text, value_from_text};
pub(crate) use follow_up::part;
pub(crate) use parser::Parser;
pub(crate) use sum::length_of_braces;
pub(crate) use term::KnownTerms;
pub(crate) use words::{
    Spaces, in_list, name, names, spaced_name, split_items, split_list, unquoted, word,
};
