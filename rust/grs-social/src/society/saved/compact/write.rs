//! Writes the society's stream of bits. Equal saves give equal bits, since no [`Id`] shows in them.

use std::hint::select_unpredictable;

use grs_core::Time;
use grs_core::layer::Compact;

use super::amounts::Amount;
use super::bits::{BitWriter, width_of};
use super::guesses::{self, Expiries, Subject, origin};
use crate::society::judged::{Entry, Judged};
use crate::society::person::{Feeling, Memory};
use crate::society::{Deed, Id, KindId, Person, Society};

const UNNAMED: u32 = u32::MAX;

struct Writer<'a> {
    out: BitWriter<'a>,
    society: &'a Society,
    /// Each name's number in the stream, by its id.
    numbers: Vec<u32>,
    named: u32,
    name_width: u32,
    kinds: Vec<KindId>,
    subjects: Vec<Subject>,
    shared_origin: Option<(Id, Id)>,
    expiries: Expiries,
}

impl Compact for Society {
    fn write(&self, bytes: &mut Vec<u8>) {
        let mut characters = Vec::from_iter(self.saved_ids());
        self.sort_by_name(&mut characters);
        bytes.reserve(characters.iter().map(|&id| likely_size(&self[id])).sum());
        let mut writer = Writer {
            out: BitWriter::new(bytes),
            society: self,
            numbers: vec![UNNAMED; self.people.len()],
            named: 0,
            name_width: 0,
            kinds: Vec::new(),
            subjects: self.ids().map(Subject::new).collect(),
            shared_origin: None,
            expiries: Expiries::new(self.deeds),
        };
        writer.out.flag(self.has_history);
        writer.out.large(self.deeds);
        writer.deeds(&self.saved_deeds());
        writer.out.count(characters.len());
        characters.into_iter().for_each(|id| writer.character(id));
        writer.out.finish();
    }
}

fn likely_size(person: &Person) -> usize {
    64 + 10 * person.feelings.len() + 24 * person.memories.len() + 4 * person.judged.entries.len()
}

impl Writer<'_> {
    #[inline(always)]
    fn subject(&mut self, id: Id) {
        match self.numbers[id.place()] {
            UNNAMED => self.new_name(id),
            number => self.out.bits(number.into(), self.name_width),
        }
    }

    #[inline(never)]
    fn name(&mut self, id: Id) {
        self.subject(id);
    }

    #[cold]
    fn new_name(&mut self, id: Id) {
        self.out.bits(self.named.into(), self.name_width);
        self.out.text(self.society.name(id).as_str());
        self.numbers[id.place()] = self.named;
        self.named += 1;
        self.name_width = width_of(self.named.into());
    }

    fn optional_name(&mut self, id: Option<Id>) {
        self.out.flag(id.is_some());
        id.into_iter().for_each(|id| self.name(id));
    }

    fn names(&mut self, ids: &[Id]) {
        self.out.count(ids.len());
        ids.iter().for_each(|&id| self.name(id));
    }

    fn time(&mut self, time: Time) {
        self.out.large(time.ticks().cast_unsigned());
    }

    #[inline(never)]
    fn optional_time(&mut self, time: Option<Time>) {
        self.out.flag(time.is_some());
        time.into_iter().for_each(|time| self.time(time));
    }

    #[inline(never)]
    fn amount(&mut self, number: f64, guesses: [Amount; 3]) -> Amount {
        let amount = Amount::of(number);
        self.out.amount(number, amount, guesses);
        amount
    }

    fn deed_number(&mut self, number: u64) {
        self.out.bits(number, width_of(self.society.deeds));
    }

    fn deeds(&mut self, deeds: &[&Deed]) {
        self.out.count(deeds.len());
        for deed in deeds {
            self.deed_number(deed.number);
            let known = self.kinds.iter().position(|&kind| kind == deed.kind);
            self.out.count(known.unwrap_or(self.kinds.len()));
            if known.is_none() {
                self.out.text(self.society.kind_name(deed.kind).as_str());
                self.kinds.push(deed.kind);
            }
            self.name(deed.doer);
            self.optional_name(deed.target);
            self.optional_time(deed.at);
            self.optional_time(deed.until);
            *self.expiries.of(deed.number) = deed.until.unwrap_or(Time::MAX);
        }
    }

    fn character(&mut self, id: Id) {
        let person = &self.society[id];
        self.name(id);
        self.optional_name(person.crowd);
        self.out.flag(person.is_disabled);
        self.names(&person.joined);
        self.names(&person.left);
        self.optional_time(person.emotion.map(|(_, at)| at));
        for part in person.emotion.iter().flat_map(|(parts, _)| parts) {
            self.amount(*part, guesses::USUAL);
        }
        self.feelings(id, person);
        self.out.count(person.memories.len());
        person.memories.iter().for_each(|memory| self.memory(memory));
        self.judged(&person.judged);
        self.out.flag(person.unremembered.is_some());
        if let Some((deed, count)) = person.unremembered {
            self.deed_number(deed.number);
            self.out.count(count as usize);
        }
        self.out.count(person.meetings.len());
        for &(other, at) in &person.meetings {
            self.name(other);
            self.time(at);
        }
    }

    #[inline(never)]
    fn feelings(&mut self, own: Id, person: &Person) {
        self.out.count(person.feelings.len());
        let mut since = 0;
        for (&about, feeling) in &person.feelings {
            let (start, value) = (Amount::of(feeling.start), Amount::of(feeling.value));
            let certainty = Amount::of(feeling.certainty);
            self.subject(about);
            self.origin(own, about, feeling);
            // Feelings are kept oldest first, so this difference is small.
            self.out.small(feeling.since.wrapping_sub(since));
            since = feeling.since;
            let source = &mut self.subjects[feeling.origin.map_or(about, |it| it.1).place()];
            let guess = std::mem::replace(&mut source.start, start);
            self.out.amount(feeling.start, start, guesses::like(guess));
            self.out.amount(feeling.value, value, guesses::like(start));
            self.out.amount(feeling.certainty, certainty, guesses::certainty(start, value));
            if feeling.traits != 0.0 {
                self.amount(feeling.traits, guesses::USUAL);
            }
        }
    }

    /// Writes the feeling's two flags, and its origin.
    #[inline(always)]
    fn origin(&mut self, own: Id, about: Id, feeling: &Feeling) {
        let flags = u64::from(feeling.is_kept) << 2 | u64::from(feeling.traits != 0.0) << 3;
        let Some((holder, subject)) = feeling.origin else {
            return self.out.bits(flags | origin::NONE, 4);
        };
        let is_own = (holder == own) & (subject == self.subjects[about.place()].faction);
        let is_shared = self.shared_origin.is_some_and(|it| (holder == it.0) & (subject == it.1));
        let way = select_unpredictable(is_shared, origin::SHARED, origin::NAMED);
        let way = select_unpredictable(is_own, origin::OWN, way);
        self.out.bits(flags | way, 4);
        if way == origin::NAMED {
            self.name(holder);
            self.name(subject);
            match holder == own {
                true => self.subjects[about.place()].faction = subject,
                false => self.shared_origin = feeling.origin,
            }
        }
    }

    fn memory(&mut self, memory: &Memory) {
        self.deed_number(memory.deed.number);
        let judgement = self.amount(memory.judgement, guesses::USUAL);
        self.amount(memory.moved, guesses::moved(judgement));
        self.optional_name(memory.blamed.map(|(parent, _)| parent));
        if let Some((_, moved)) = memory.blamed {
            self.amount(moved, guesses::moved(judgement));
        }
        self.amount(memory.provenance.belief, guesses::BELIEF);
        self.names(&memory.provenance.tellers);
        self.out.count(memory.provenance.tellings as usize);
    }

    #[inline(never)]
    fn judged(&mut self, judged: &Judged) {
        self.out.count(judged.entries.len());
        let mut next = 0;
        for entry in &judged.entries {
            self.out.small(entry.number() - next);
            next = entry.number() + 1;
            let guess = std::mem::replace(self.expiries.of(entry.number()), entry.until);
            let is_news = guess != entry.until;
            self.out.bits(entry.details() << 1 | u64::from(is_news), Entry::DETAILS_WIDTH + 1);
            if is_news {
                self.optional_time(entry.expiry());
            }
        }
        self.out.count(judged.old_news.len());
        for &(size, number) in &judged.old_news {
            self.out.bits(size.into(), u8::BITS);
            self.deed_number(number);
        }
    }
}
