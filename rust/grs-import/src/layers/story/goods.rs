//! A list of items with their counts, as under `contents` and `carries`.

use grs_core::Name;
use grs_core::database::story::Goods;
use grs_story::MOST_OF_AN_ITEM;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::{self, Parser, split_list};

const GOODS: &str = "list items with spaces between, and a count after a colon: `key coin:3`";

/// An item that is listed twice counts twice.
pub(super) fn goods(parser: &mut Parser, text: &str) -> Result<Goods, Fault> {
    let (mut goods, mut places) = (Goods::new(), FxHashMap::default());
    for (item, count) in parser.each(split_list(text), stack) {
        let place = *places.entry(item.clone()).or_insert(goods.len());
        goods.extend((place == goods.len()).then_some((item, 0)));
        goods[place].1 += count;
        if goods[place].1 > MOST_OF_AN_ITEM {
            return Err(bad_count(text));
        }
    }
    Ok(goods)
}

fn stack(parser: &mut Parser, text: &str) -> Result<(Name, u32), Fault> {
    if !text.contains([':', '=']) {
        return Ok((syntax::word(text).map_err(|fault| fault.help(GOODS))?, 1));
    }
    let (item, count) = syntax::pair(text, GOODS)?;
    let count = parser
        .try_number(count)?
        .and_then(|it| it.whole()?.try_into().ok())
        .filter(|it| (1..=MOST_OF_AN_ITEM).contains(it));
    Ok((item, count.ok_or_else(|| bad_count(text))?))
}

pub(super) fn bad_count(text: &str) -> Fault {
    let cause =
        format!("the count in {} is not a whole number from 1 to {MOST_OF_AN_ITEM}", Shown(text));
    Fault::new(Code::BadNumber, cause)
}

pub(super) fn goods_text(goods: &Goods) -> String {
    Vec::from_iter(goods.iter().map(|(item, count)| format!("{item}:{count}"))).join(" ")
}
