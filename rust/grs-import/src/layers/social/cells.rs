//! The kinds of cell that several of the Social layer's sheets have.

use grs_core::Name;
use grs_social::{SCALE, names};

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::{self, Parser};

pub(super) fn faction_name(text: &str) -> Result<Name, Fault> {
    let name = syntax::spaced_name(text)?;
    match names::is_party(&name) {
        true => {
            Err(Fault::new(Code::BadName, format!("GRS itself gives {} a meaning", Shown(text)))
                .help("choose another name"))
        }
        false => Ok(name),
    }
}

pub(super) fn faction(_: &mut Parser, text: &str) -> Result<Name, Fault> {
    faction_name(text)
}

pub(super) fn amount(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a number from -100 to 100", |it| SCALE.contains(&it).then_some(it))
}

pub(super) fn share(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.fraction(text, "a share from 0 to 1, such as `0.5` or `50%`", |it| {
        (0.0..=1.0).contains(&it)
    })
}
