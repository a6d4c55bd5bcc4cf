//! Merges the loaded databases' social sheets, and applies them to the society without losing what
//! has happened in it.

use std::collections::BTreeMap;

use grs_core::Name;
use grs_core::database::Database;
use grs_core::database::social::{Affinity, Backstory, DeedKind, Faction};

use super::person::{Attributes, Provenance, Row};
use super::{Deed, Id, Society, Update};

pub(crate) struct Definitions {
    factions: BTreeMap<Name, Faction>,
    affinities: Vec<Affinity>,
    deeds: BTreeMap<Name, DeedKind>,
}

fn unless_empty<T: Clone>(later: &[T], earlier: &mut Vec<T>) {
    if !later.is_empty() {
        *earlier = later.to_vec();
    }
}

impl Definitions {
    /// Merges the databases. A later one replaces only the cells that it fills, so it can repeat a
    /// name just to refer to it.
    pub fn link(databases: &[&Database]) -> Self {
        let (mut factions, mut deeds) = (BTreeMap::new(), BTreeMap::new());
        for later in databases.iter().flat_map(|it| &it.social.factions) {
            let row = factions.entry(later.name.clone()).or_insert_with(|| later.clone());
            unless_empty(&later.parents, &mut row.parents);
            unless_empty(&later.motivations, &mut row.motivations);
            unless_empty(&later.knows, &mut row.knows);
            (row.power, row.is_crowd) =
                (later.power.or(row.power), later.is_crowd.or(row.is_crowd));
            row.is_trait = later.is_trait.or(row.is_trait);
            row.baseline = [0, 1, 2].map(|part| later.baseline[part].or(row.baseline[part]));
        }
        for later in databases.iter().flat_map(|it| &it.social.deeds) {
            let row = deeds.entry(later.name.clone()).or_insert_with(|| later.clone());
            unless_empty(&later.bearings, &mut row.bearings);
            (row.impact, row.blame) = (later.impact.or(row.impact), later.blame.or(row.blame));
            (row.reach, row.radius) = (later.reach.or(row.reach), later.radius.or(row.radius));
            (row.lasts, row.is_secret) =
                (later.lasts.or(row.lasts), later.is_secret.or(row.is_secret));
        }
        let affinities = databases.iter().flat_map(|it| &it.social.affinities).cloned().collect();
        Self { factions, affinities, deeds }
    }

    pub fn is_empty(&self) -> bool {
        self.factions.is_empty() && self.deeds.is_empty()
    }
}

impl Society {
    pub fn apply_definitions(&mut self, definitions: &Definitions, update: &mut Update) {
        self.people_mut().for_each(|person| person.row = Row::default());
        self.kinds.values_mut().for_each(|kind| *kind = None);
        self.kinds
            .extend(definitions.deeds.iter().map(|(name, it)| (name.clone(), Some(it.clone()))));
        // The rows are added before any reference to them, so that each name is spelt as its own
        // row has it.
        let ids: Vec<Id> = definitions.factions.keys().map(|name| self.find_or_add(name)).collect();
        for (&id, faction) in ids.iter().zip(definitions.factions.values()) {
            let Faction { motivations, power, baseline, .. } = faction;
            self[id].row = Row {
                exists: true,
                is_crowd: faction.is_crowd.unwrap_or_default(),
                is_trait: faction.is_trait.unwrap_or_default(),
                parents: faction.parents.iter().map(|parent| self.find_or_add(parent)).collect(),
                attributes: Attributes {
                    motivations: motivations.clone(),
                    power: *power,
                    baseline: *baseline,
                },
                ..Row::default()
            };
        }
        for Affinity { from, to, value } in &definitions.affinities {
            let (from, to) = (self.find_or_add(from), self.find_or_add(to));
            self[from].row.affinities.insert(to, *value);
        }
        self.rebuild_hierarchy();

        let mut knowers: Vec<_> = ids.into_iter().zip(definitions.factions.values()).collect();
        if !self.has_history {
            self.forget_backstory();
        }
        // Descendants judge first. Each then starts from what its ancestor felt before the deed,
        // and so does not count the deed twice.
        knowers.sort_by_key(|&(id, _)| std::cmp::Reverse(self[id].ancestors.len()));
        for (id, faction) in knowers {
            for backstory in &faction.knows {
                let deed = self.backstory_deed(backstory);
                if self.is_news_to(id, &deed) {
                    self.judge(id, deed, Provenance::first_hand(), update);
                }
            }
        }
    }

    fn forget_backstory(&mut self) {
        (self.deeds, self.backstory) = Default::default();
        for person in self.people_mut() {
            (person.feelings, person.memories, person.judged) = Default::default();
            person.unremembered = None;
        }
    }

    fn backstory_deed(&mut self, Backstory { kind, doer, target }: &Backstory) -> Deed {
        let deed = Deed {
            number: self.deeds + 1,
            kind: self.find_or_add_kind(kind),
            doer: self.find_or_add(doer),
            target: target.as_ref().map(|target| self.find_or_add(target)),
            at: None,
            until: None,
        };
        self.backstory.iter().find(|known| known.is_like(&deed)).copied().unwrap_or_else(|| {
            self.deeds = deed.number;
            self.backstory.push(deed);
            deed
        })
    }
}
