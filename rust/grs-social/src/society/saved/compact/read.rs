//! Reads what [`super::write`] writes, in the same order.

use grs_core::{Name, Time};

use super::bits::{BitReader, Read, TOO_LARGE, width_of};
use super::guesses::{self, Expiries, Subject, origin};
use crate::society::judged::{Entry, Judged, MOST_DEEDS};
use crate::society::person::{Feeling, Ids, Memory, Provenance};
use crate::society::{Deed, Id, KindId, Person, Society};

/// No more room than this is made for a list before its items have been read.
const MOST_RESERVED: usize = 256;

struct Reader<'a> {
    input: BitReader<'a>,
    society: Society,
    names: Vec<Id>,
    kinds: Vec<KindId>,
    deeds: Vec<Deed>,
    /// The numbers of `deeds`, which are quicker to search apart.
    deed_numbers: Vec<u64>,
    subjects: Vec<Subject>,
    shared_origin: Option<(Id, Id)>,
    expiries: Expiries,
}

impl Society {
    /// Reads a society. [`Society::apply_definitions`] must run on it afterwards.
    pub fn from_compact(bytes: &[u8]) -> Result<Self, String> {
        let mut input = BitReader::new(bytes);
        let (has_history, latest) = (input.flag()?, input.large()?);
        if latest > MOST_DEEDS {
            return Err(TOO_LARGE.into());
        }
        let mut reader = Reader {
            input,
            society: Self { deeds: latest, has_history, ..Self::default() },
            names: Vec::new(),
            kinds: Vec::new(),
            deeds: Vec::new(),
            deed_numbers: Vec::new(),
            subjects: Vec::new(),
            shared_origin: None,
            expiries: Expiries::new(latest),
        };
        for _ in 0..reader.input.count()? {
            reader.add_deed()?;
        }
        for _ in 0..reader.input.count()? {
            let id = reader.name()?;
            let person = reader.character(id)?;
            reader.society.put_loaded(id, Ok(person))?;
        }
        reader.input.finish()?;
        Ok(reader.society)
    }
}

fn room_for(count: usize) -> usize {
    if count == 0 { 0 } else { count.min(MOST_RESERVED).next_power_of_two() }
}

impl Reader<'_> {
    fn name(&mut self) -> Read<Id> {
        let number = self.input.bits(width_of(self.names.len() as u64))? as usize;
        if number == self.names.len() {
            let id = self.society.find_or_add(&Name::new(&self.input.text()?));
            if id.place() != number {
                return Err("a name is listed twice");
            }
            self.names.push(id);
            self.subjects.push(Subject::new(id));
        }
        self.names.get(number).copied().ok_or("a name is missing")
    }

    fn optional_name(&mut self) -> Read<Option<Id>> {
        self.input.flag()?.then(|| self.name()).transpose()
    }

    fn names(&mut self) -> Read<Ids> {
        let mut ids = Ids::new();
        for _ in 0..self.input.count()? {
            ids.push(self.name()?);
        }
        Ok(ids)
    }

    fn time(&mut self) -> Read<Time> {
        Time::from_saved(self.input.large()?.cast_signed()).ok_or(TOO_LARGE)
    }

    fn optional_time(&mut self) -> Read<Option<Time>> {
        self.input.flag()?.then(|| self.time()).transpose()
    }

    fn tally(&mut self) -> Read<u32> {
        self.input.small()?.try_into().map_err(|_| TOO_LARGE)
    }

    fn deed_number(&mut self) -> Read<u64> {
        let number = self.input.bits(width_of(self.society.deeds))?;
        self.up_to_latest(Some(number))
    }

    fn up_to_latest(&self, number: Option<u64>) -> Read<u64> {
        number.filter(|&it| it <= self.society.deeds).ok_or("a deed is later than the latest")
    }

    fn add_deed(&mut self) -> Read<()> {
        let (number, kind) = (self.deed_number()?, self.tally()? as usize);
        if self.deeds.last().is_some_and(|last| last.number >= number) {
            return Err("the deeds are out of order");
        }
        if kind == self.kinds.len() {
            self.kinds.push(self.society.find_or_add_kind(&Name::new(&self.input.text()?)));
        }
        let deed = Deed {
            number,
            kind: *self.kinds.get(kind).ok_or("a kind of deed is missing")?,
            doer: self.name()?,
            target: self.optional_name()?,
            at: self.optional_time()?,
            until: self.optional_time()?,
        };
        *self.expiries.of(number) = deed.until.unwrap_or(Time::MAX);
        self.society.backstory.extend(deed.at.is_none().then_some(deed));
        self.deeds.push(deed);
        self.deed_numbers.push(number);
        Ok(())
    }

    fn deed(&mut self) -> Read<Deed> {
        let number = self.deed_number()?;
        let place = self.deed_numbers.binary_search(&number);
        Ok(self.deeds[place.map_err(|_| "a remembered deed is missing")?])
    }

    fn character(&mut self, id: Id) -> Read<Person> {
        let mut person = Person {
            crowd: self.optional_name()?,
            is_disabled: self.input.flag()?,
            joined: self.names()?.into_vec(),
            left: self.names()?.into_vec(),
            ..Person::default()
        };
        if let Some(at) = self.optional_time()? {
            let mut part = || self.input.amount(guesses::USUAL).map(|it| it.0);
            person.emotion = Some(([part()?, part()?, part()?], at));
        }
        let (count, mut since) = (self.input.count()?, 0);
        // A character may have one feeling more than its limit, which is usually a power of two.
        person.feelings.reserve_exact(room_for(count) + usize::from(count > 0));
        for _ in 0..count {
            let about = self.name()?;
            let feeling = self.feeling(id, about, since)?;
            since = feeling.since;
            person.feelings.insert(about, feeling);
        }
        let count = self.input.count()?;
        person.memories.reserve_exact(room_for(count));
        for _ in 0..count {
            person.memories.push(self.memory()?);
        }
        person.judged = self.judged()?;
        if self.input.flag()? {
            person.unremembered = Some((self.deed()?, self.tally()?));
        }
        for _ in 0..self.input.count()? {
            person.meetings.push((self.name()?, self.time()?));
        }
        Ok(person)
    }

    fn feeling(&mut self, own: Id, about: Id, earlier_since: u64) -> Read<Feeling> {
        let flags = self.input.bits(4)?;
        let (is_kept, has_traits) = (flags >> 2 & 1 == 1, flags >> 3 == 1);
        let origin = match flags & 3 {
            origin::NONE => None,
            origin::OWN => Some((own, self.subjects[about.place()].faction)),
            origin::SHARED => Some(self.shared_origin.ok_or("a feeling's origin is missing")?),
            _ => {
                let (holder, subject) = (self.name()?, self.name()?);
                match holder == own {
                    true => self.subjects[about.place()].faction = subject,
                    false => self.shared_origin = Some((holder, subject)),
                }
                Some((holder, subject))
            }
        };
        let since = earlier_since.wrapping_add(self.input.small()?);
        let source = &mut self.subjects[origin.map_or(about, |it| it.1).place()];
        let (start, start_amount) = self.input.amount(guesses::like(source.start))?;
        source.start = start_amount;
        let (value, value_amount) = self.input.amount(guesses::like(start_amount))?;
        let (certainty, _) = self.input.amount(guesses::certainty(start_amount, value_amount))?;
        let traits = if has_traits { self.input.amount(guesses::USUAL)?.0 } else { 0.0 };
        Ok(Feeling { value, traits, certainty, start, origin, since, is_kept })
    }

    fn memory(&mut self) -> Read<Memory> {
        let deed = self.deed()?;
        let (judgement, amount) = self.input.amount(guesses::USUAL)?;
        let (moved, _) = self.input.amount(guesses::moved(amount))?;
        let blamed = match self.optional_name()? {
            Some(parent) => Some((parent, self.input.amount(guesses::moved(amount))?.0)),
            None => None,
        };
        let (belief, _) = self.input.amount(guesses::BELIEF)?;
        let provenance = Provenance { belief, tellers: self.names()?, tellings: self.tally()? };
        Ok(Memory { deed, provenance, judgement, moved, blamed })
    }

    fn judged(&mut self) -> Read<Judged> {
        let (count, mut judged, mut next) = (self.input.count()?, Judged::default(), 0);
        judged.entries.reserve_exact(room_for(count));
        for _ in 0..count {
            let step = self.input.small()?;
            let number = self.up_to_latest(step.checked_add(next))?;
            next = number + 1;
            let details = self.input.bits(Entry::DETAILS_WIDTH + 1)?;
            if details & 1 == 1 {
                *self.expiries.of(number) = self.optional_time()?.unwrap_or(Time::MAX);
            }
            judged.entries.push(Entry::with_details(
                number,
                *self.expiries.of(number),
                details >> 1,
            ));
        }
        for _ in 0..self.input.count()? {
            judged.note_dropped(self.input.bits(u8::BITS)? as u8, self.deed_number()?);
        }
        Ok(judged)
    }
}
