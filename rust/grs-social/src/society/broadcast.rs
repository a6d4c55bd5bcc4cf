//! A faction judges the deeds that a crier tells it, and its members take on those judgements.

use grs_core::layer::round_to_millionths;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::affinity::Reading;
use super::person::{Feeling, Ids, Memory};
use super::telling::Tale;
use super::{Deed, Id, Society, Update};
use crate::within_scale;

/// A deed that has mattered to the faction.
struct News {
    deed: Deed,
    blamed: Option<Id>,
    /// The faction's memory of the deed, unless the faction had no room for it.
    memory: Option<Memory>,
}

/// What a member felt about a doer, or about a doer's faction, before the broadcast.
struct View {
    subject: Id,
    reading: Reading,
    /// How far each deed had moved the feeling, or `None` if the member has forgotten that.
    moved: SmallVec<[Option<f64>; 2]>,
}

impl News {
    fn bears_on(&self, subject: Id) -> bool {
        self.deed.doer == subject || self.blamed == Some(subject)
    }
}

impl Society {
    /// Has a faction judge the deeds that the crier knows, with the crier's own belief. Returns how
    /// many were new to the faction.
    pub fn broadcast(&mut self, crier: Id, faction: Id, update: &mut Update) -> usize {
        let tales = self.tales(crier, faction, 1.0, update);
        let deeds = Vec::from_iter(tales.iter().map(|tale| tale.deed));
        let blamed = |society: &Self, deed: &Deed| society.blamed_for(deed).map(|it| it.0);
        let mut subjects = Ids::new();
        for subject in deeds.iter().flat_map(|it| [Some(it.doer), blamed(self, it)]).flatten() {
            subjects.extend((!subjects.contains(&subject)).then_some(subject));
        }
        // Ancestors go first: once a squad has taken on the faction's view, its members can too.
        let mut members = if deeds.is_empty() { Vec::new() } else { self.members(faction) };
        members.sort_by_key(|&member| self[member].ancestors.len());
        let views_of = |id| Vec::from_iter(subjects.iter().map(|&it| self.view(id, it, &deeds)));
        let earlier = Vec::from_iter(members.into_iter().map(|it| (it, views_of(it))));
        let before = Vec::from_iter(subjects.iter().map(|&it| self.read(faction, it).base));

        let (mut count, mut news) = (0, Vec::new());
        for Tale { deed, provenance, .. } in tales {
            count += usize::from(self.judge(faction, deed, provenance, update).is_some());
            // If the deed did not matter to the faction, its members have nothing to take on in
            // place of their own view.
            let memory = self[faction].memories.last().filter(|it| it.deed.number == deed.number);
            let item = News { deed, blamed: blamed(self, &deed), memory: memory.cloned() };
            news.push((self.has_mattered(faction, &deed) == Some(true)).then_some(item));
        }
        let shifts =
            subjects.iter().zip(before).map(|(&it, before)| self.read(faction, it).base - before);
        let shifts = Vec::from_iter(shifts);
        let mut followed = FxHashSet::from_iter(subjects.iter().map(|&subject| (faction, subject)));
        for (member, views) in earlier {
            let grudges = self.grudges(member, update);
            let mut own = Ids::new();
            for (view, shift) in views.iter().zip(&shifts) {
                let Some(base) = view.without(&news, &grudges).map(|rest| rest + shift) else {
                    continue;
                };
                if self.adopt(member, view, base, &followed, update) {
                    followed.insert((member, view.subject));
                    own.extend(
                        self[member].feelings.contains_key(&view.subject).then_some(view.subject),
                    );
                }
            }
            for item in
                news.iter().flatten().filter(|it| followed.contains(&(member, it.deed.doer)))
            {
                self.adopt_memory(member, faction, item, &own, update);
            }
        }
        count
    }

    fn view(&self, member: Id, subject: Id, deeds: &[Deed]) -> View {
        let reading = self.read(member, subject);
        let is_earned = reading
            .source
            .is_some_and(|(holder, about)| self[holder].feelings.contains_key(&about));
        let moved = |deed: &Deed| {
            let share = |(holder, about): (Id, Id)| {
                let memory =
                    self[holder].memories.iter().find(|it| it.deed.number == deed.number)?;
                let blame = memory.blamed.filter(|it| it.0 == about && subject != deed.doer);
                (about == deed.doer).then_some(memory.moved).or(blame.map(|it| it.1))
            };
            let is_forgotten = || {
                self.has_mattered(member, deed) == Some(true)
                    && self[member].feelings.contains_key(&subject)
                    && self[member].memories.iter().all(|it| it.deed.number != deed.number)
                    && (deed.doer == subject
                        || self.blamed_for(deed).is_some_and(|it| it.0 == subject))
            };
            self.sources(member, subject, deed)
                .find_map(share)
                .or_else(|| (!is_forgotten()).then_some(0.0))
        };
        let moved = deeds.iter().map(|deed| if is_earned { moved(deed) } else { Some(0.0) });
        View { subject, reading, moved: moved.collect() }
    }

    /// Returns those about whom the member keeps its own view, since it remembers a grave deed.
    fn grudges(&self, member: Id, update: &Update) -> Ids {
        let grave = self[member].remembered(update.now);
        let grave = grave.filter(|memory| memory.judgement.abs() >= update.settings.grudge);
        grave.flat_map(|it| [it.deed.doer].into_iter().chain(it.blamed.map(|it| it.0))).collect()
    }

    /// Gives the member the feeling `base`, by inheriting it if that comes to the same. Returns false
    /// if the member keeps its own view, or inherits one from a parent that has not `followed` the
    /// faction.
    fn adopt(
        &mut self,
        member: Id,
        &View { subject, reading: before, .. }: &View,
        base: f64,
        followed: &FxHashSet<(Id, Id)>,
        update: &mut Update,
    ) -> bool {
        let earned = self[member].feelings.get(&subject).copied();
        let keeps_its_own = member == subject
            || earned.is_some_and(|it| it.is_kept)
            || self[member].row.affinities.contains_key(&subject);
        let inherited = self.inherited(member, subject).filter(|_| !keeps_its_own);
        let Some(inherited) =
            inherited.filter(|it| it.source.is_some_and(|it| followed.contains(&it)))
        else {
            return false;
        };
        let value = within_scale(base + before.traits);
        let is_inherited = round_to_millionths(base - inherited.base) == 0.0;
        if is_inherited {
            self[member].feelings.shift_remove(&subject);
            self[member].clear_causes(|it| it == subject);
        } else {
            let fresh = || Feeling {
                value,
                traits: before.traits,
                certainty: 0.0,
                start: before.base,
                origin: before.source,
                since: self.deeds,
                is_kept: false,
            };
            let feeling = earned.unwrap_or_else(fresh);
            let certainty = feeling.certainty.max(inherited.certainty);
            if earned.is_none() {
                self.make_room_for_feeling(
                    member,
                    base - before.base,
                    update.settings.most_feelings,
                );
            }
            self[member]
                .feelings
                .insert(subject, Feeling { value, traits: before.traits, certainty, ..feeling });
        }
        if earned.is_some() || !is_inherited {
            self.note_affinity((member, subject), before.value(), value, update);
        }
        true
    }

    /// Replaces the member's memory of a deed. If it has `own` feelings that now count the faction's
    /// judgement, it keeps a copy of the faction's memory to explain them.
    fn adopt_memory(&mut self, member: Id, faction: Id, news: &News, own: &[Id], update: &Update) {
        let News { deed, memory, .. } = news;
        self[member].memories.retain(|memory| memory.deed.number != deed.number);
        if own.iter().any(|&subject| news.bears_on(subject)) {
            let weight = self.weight(member, deed).unwrap_or_default();
            self[member].judged.add(deed, weight, true, update.now);
            let Some(memory) = memory else { return };
            let copy = Memory {
                provenance: memory.provenance.retold(faction, 1.0),
                moved: if own.contains(&deed.doer) { memory.moved } else { 0.0 },
                blamed: memory.blamed.filter(|it| own.contains(&it.0)),
                ..*memory
            };
            self.remember(member, copy, update);
        }
    }
}

impl View {
    /// Returns the feeling without what the news had moved. Returns `None` if no news is about the
    /// subject, or if the member's view is not to be replaced.
    fn without(&self, news: &[Option<News>], grudges: &[Id]) -> Option<f64> {
        let mut about_subject = news.iter().flatten().filter(|it| it.bears_on(self.subject));
        let is_open = about_subject.any(|it| !grudges.contains(&it.deed.doer))
            && !grudges.contains(&self.subject);
        let moved = news.iter().zip(&self.moved).filter(|it| it.0.is_some()).map(|it| *it.1);
        Some(self.reading.base - moved.sum::<Option<f64>>().filter(|_| is_open)?)
    }
}
