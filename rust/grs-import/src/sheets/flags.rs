//! The `flags` of rules, groups and responses, whose meaning depends on the row.

use grs_core::database::{Order, Tier};

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::schema::FLAGS;
use crate::syntax::{Parser, split_list};
use crate::table::Record;

const NOREPEAT: &str = "norepeat";
const PERACTOR: &str = "peractor";
const FIRST: &str = "first";
const LAST: &str = "last";
const SEQUENTIAL: &str = "sequential";
const PERMITREPEATS: &str = "permitrepeats";
const OPTIONAL: &str = "optional";
const SPOKEN: &str = "spoken";
const ALL: &[&str] = &[NOREPEAT, PERACTOR, FIRST, LAST, SEQUENTIAL, PERMITREPEATS];

/// What the flags of a row apply to.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Rule,
    /// An option of a dialog.
    Option,
    Group,
    /// A named row that is also its group's first response.
    GroupAndResponse,
    Response,
    /// A conversation's named row, which is also its first line.
    Conversation,
    /// A later row of a conversation.
    Speech,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub no_repeat: bool,
    pub per_actor: bool,
    pub tier: Tier,
    pub order: Order,
    pub optional: bool,
    pub spoken: bool,
}

impl Flags {
    /// Parses any of the flags, whatever row they are meant for.
    pub fn parse(parser: &mut Parser, text: &str) -> Result<Self, Fault> {
        parse(parser, text, Owner::GroupAndResponse)
    }

    pub fn parse_of_speech(parser: &mut Parser, text: &str) -> Result<Self, Fault> {
        parse(parser, text, Owner::Speech)
    }

    pub fn parse_of_option(parser: &mut Parser, text: &str) -> Result<Self, Fault> {
        parse(parser, text, Owner::Option)
    }

    pub fn has_spoken(text: &str) -> bool {
        Self::parse_of_option(&mut Parser::default(), text).is_ok_and(|it| it.spoken)
    }

    /// Writes the flags as a cell has them.
    pub fn text(self) -> String {
        let flags = [
            (FIRST, self.tier == Tier::First),
            (LAST, self.tier == Tier::Last),
            (SEQUENTIAL, self.order == Order::Sequential),
            (PERMITREPEATS, self.order == Order::Independent),
            (NOREPEAT, self.no_repeat),
            (PERACTOR, self.per_actor),
            (OPTIONAL, self.optional),
            (SPOKEN, self.spoken),
        ];
        Vec::from_iter(flags.into_iter().filter(|&(_, is_set)| is_set).map(|(word, _)| word))
            .join(" ")
    }
}

impl Owner {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Rule => &[NOREPEAT, FIRST, LAST, PERACTOR],
            Self::Option => &[NOREPEAT, FIRST, LAST, PERACTOR, SPOKEN],
            Self::Group => &[PERMITREPEATS, SEQUENTIAL, NOREPEAT, PERACTOR],
            Self::GroupAndResponse => ALL,
            Self::Response => &[FIRST, LAST, NOREPEAT],
            Self::Conversation => &[NOREPEAT, FIRST, LAST, PERACTOR, OPTIONAL],
            Self::Speech => &[OPTIONAL],
        }
    }

    fn flag(self, word: &str) -> Result<&'static str, Fault> {
        let find =
            |flags: &[&'static str]| flags.iter().copied().find(|it| it.eq_ignore_ascii_case(word));
        find(self.flags()).ok_or_else(|| {
            if find(ALL).or(find(&[SPOKEN])).is_none() {
                return Fault::new(Code::BadFlag, format!("there is no flag {}", Shown(word)))
                    .help(format!("this row takes {}, separated by spaces", self.flags().join(" ")))
                    .did_you_mean(grs_core::nearest(word, self.flags().iter().copied()));
            }
            let help = match self {
                _ if find(&[SPOKEN]).is_some() => "put it on an option's row in a dialog sheet",
                Self::Group => "put it on the row of a response",
                Self::Speech => "put it on the conversation's named row",
                Self::Conversation => "a conversation's rows are always said in order",
                _ => "put it on a group's named row in a responses sheet",
            };
            Fault::new(Code::BadFlag, format!("the flag {} cannot stand on this row", Shown(word)))
                .help(help)
        })
    }
}

pub(super) fn read(row: Record, owner: Owner, report: &mut Report) -> Flags {
    row.parse(FLAGS, report, |parser, text| parse(parser, text, owner)).unwrap_or_default()
}

fn parse(parser: &mut Parser, text: &str, owner: Owner) -> Result<Flags, Fault> {
    let flags = parser.each(split_list(text), |_, word| owner.flag(word));
    let has = |flag| flags.contains(&flag);
    let tier = match (has(FIRST), has(LAST)) {
        (true, true) => {
            return Err(Fault::new(Code::BadFlag, "nothing can be both `first` and `last`"));
        }
        (true, false) => Tier::First,
        (false, true) => Tier::Last,
        (false, false) => Tier::Plain,
    };
    if has(SEQUENTIAL) && has(PERMITREPEATS) {
        let cause = "`permitrepeats` does nothing in a `sequential` group";
        parser.note(Fault::new(Code::IgnoredFlag, cause));
    }
    let order = match (has(SEQUENTIAL), has(PERMITREPEATS)) {
        (true, _) => Order::Sequential,
        (false, true) => Order::Independent,
        (false, false) => Order::Shuffled,
    };
    Ok(Flags {
        no_repeat: has(NOREPEAT),
        per_actor: has(PERACTOR),
        tier,
        order,
        optional: has(OPTIONAL),
        spoken: has(SPOKEN),
    })
}
