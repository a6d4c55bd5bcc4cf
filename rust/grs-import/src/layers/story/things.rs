//! The rows of items and stocks, and what an actor's row says of its death.

use grs_core::Name;
use grs_core::database::Line;
use grs_core::database::story::{Goods, Item, Remains, Stock};

use super::cells;
use super::rules::{label, text_in};
use crate::column::Column;
use crate::diagnostic::{Code, Fault, Report};
use crate::layers::made_rules::stem;
use crate::read::Draft;
use crate::sheet::Record;

impl<'a> Draft<'a> {
    pub fn add_item(&mut self, id: Name, row: Record<'a>, report: &mut Report) {
        if row.text(Column::OnRead).is_some() && row.text(Column::Read).is_none() {
            let cause = "this item has nothing under `read`, so these effects never run";
            let fault = Fault::new(Code::MisplacedValue, cause)
                .help("give it a text, or move them to `on_use`");
            report.add(row.place(Column::OnRead), fault);
        }
        let (owner, named) = (["item", id.as_str()], row.with_roles(text_in!(Name)));
        let name = Line {
            text: row.text(Column::Name).unwrap_or(id.as_str()).to_owned(),
            ..label(named, report)
        };
        let item = Item {
            name: self.add_label(&stem(&["item", id.as_str(), "name"]), name, named, report),
            description: self.add_cell(&owner, row, text_in!(Description), report),
            read: self.add_cell(&owner, row, text_in!(Read), report),
            on_read: self.add_cell(&owner, row, &[(Column::Effects, Some(Column::OnRead))], report),
            on_use: self.add_cell(&owner, row, &[(Column::Effects, Some(Column::OnUse))], report),
            id: id.clone(),
        };
        self.database.story.items.push(item);
    }

    pub fn add_stock(&mut self, id: Name, row: Record<'a>, report: &mut Report) {
        let per_member = row.parse(Column::PerMember, report, cells::concepts).unwrap_or_default();
        let place = row.place(Column::PerMember);
        self.story.concepts_listed.extend(per_member.iter().map(|it| (it.clone(), place)));
        let contents = self.read_goods(row, Column::Contents, report);
        self.database.story.stocks.push(Stock { id, contents, per_member });
    }

    pub fn remains(&mut self, name: &Name, row: Record<'a>, report: &mut Report) -> Remains {
        Remains {
            carries: self.read_goods(row, Column::Carries, report),
            dead: row.parse(Column::Dead, report, cells::dead).flatten(),
            death_line: self.add_cell(&[name.as_str()], row, text_in!(DeathLine), report),
            body_line: self.add_cell(&[name.as_str()], row, text_in!(BodyLine), report),
        }
    }

    fn read_goods(&mut self, row: Record<'a>, column: Column, report: &mut Report) -> Goods {
        let goods = row.parse(column, report, cells::goods).unwrap_or_default();
        self.story
            .items_listed
            .extend(goods.iter().map(|(item, _)| (item.clone(), row.place(column))));
        goods
    }
}
