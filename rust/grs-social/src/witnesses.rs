//! Finds who learns of a deed as it happens.

use grs_core::database::social::{DeedKind, Reach};
use grs_core::layer::{LayerContext, PositionCache};
use grs_core::{ActorId, Engine, Position, distance};

use crate::settings::Workspace;
use crate::society::{Deed, Id, Society};

/// How many radii are searched, since an actor may have come nearer after its position was cached.
const MARGIN: f64 = 2.0;

pub(crate) struct Witness {
    pub id: Id,
    /// The actor that saw or heard the deed. With `None`, all the character's actors are asked.
    pub actor: Option<ActorId>,
    pub by: Reach,
}

/// An actor near a deed.
pub(crate) struct Bystander {
    actor: ActorId,
    distance: f64,
    by: Reach,
}

/// Finds the actors near `sites`, the actors at whom the deed happens. If `looks`, this calls the
/// game's line-of-sight test.
pub(crate) fn bystanders(
    context: &LayerContext,
    kind: &DeedKind,
    sites: &[ActorId],
    looks: bool,
) -> Vec<Bystander> {
    let (host, hears) = (context.host, kind.reach.unwrap_or_default() >= Reach::Shout);
    if sites.is_empty() || kind.reach == Some(Reach::Victim) || !(looks || hears) {
        return Vec::new();
    }
    let mut sites = Vec::from_iter(sites.iter().map(|&site| (site, host.position(site))));
    let places: Vec<Position> = sites.iter().filter_map(|&(_, place)| place).collect();
    sites.retain(|(_, place)| place.is_some() || places.is_empty());
    let usual = || places.first().map_or(f64::INFINITY, |place| host.default_radius(place.space));
    let radius = kind.radius.unwrap_or_else(usual);
    let mut near = Vec::new();
    let members = |engine: &Engine| {
        let (society, mut actors) = (Society::of(engine), engine.present_actors());
        actors.retain(|&actor| society.is_some_and(|it| it.is_member(engine, actor)));
        actors
    };
    for actor in PositionCache::candidates(
        context,
        Workspace::position_cache,
        members,
        &places,
        radius * MARGIN,
    ) {
        let here = host.position(actor);
        let apart = sites.iter().map(|&(site, there)| (site, distance(here, there)));
        let mut within = apart.filter(|&(_, apart)| apart <= radius);
        let Some(distance) = within.clone().map(|(_, apart)| apart).reduce(f64::min) else {
            continue;
        };
        let sees = looks && within.any(|(site, _)| site == actor || host.can_see(actor, site));
        let by = if sees { Reach::Sight } else { Reach::Shout };
        near.extend((sees || hears).then_some(Bystander { actor, distance, by }));
    }
    near
}

impl Society {
    /// Returns a deed's witnesses in order: the target, those whom the game named, the bystanders
    /// from the nearest, and then the rest within the deed's reach.
    pub(crate) fn witnesses(
        &self,
        engine: &Engine,
        deed: &Deed,
        named: Vec<Witness>,
        mut bystanders: Vec<Bystander>,
    ) -> Vec<Witness> {
        let Some(kind) = self.kind(deed.kind) else { return Vec::new() };
        let reach = kind.reach.unwrap_or_default();
        let victim = deed
            .target
            .filter(|&it| kind.is_secret != Some(true) && self.is_individual(engine, it));
        let mut all =
            Vec::from_iter(victim.map(|id| Witness { id, actor: None, by: Reach::Victim }));
        all.extend(named.into_iter().filter(|_| reach > Reach::Victim));
        bystanders.retain(|it| engine.is_present(it.actor) && self.is_member(engine, it.actor));
        let name = |it: &Bystander| engine.identity(it.actor);
        bystanders
            .sort_by(|a, b| a.distance.total_cmp(&b.distance).then_with(|| name(a).cmp(&name(b))));
        all.extend(bystanders.into_iter().filter_map(|Bystander { actor, by, .. }| {
            Some(Witness { id: self.find_actor(engine, actor)?, actor: Some(actor), by })
        }));
        if let Some(target) = deed.target {
            let squad = self.first_parent(target).filter(|_| self.is_individual(engine, target));
            let groups = [
                (Reach::Radio, squad.unwrap_or(target)),
                (Reach::Hive, self.whole_faction(target)),
            ];
            for (by, group) in groups.into_iter().filter(|&(by, _)| by <= reach) {
                let members = [group].into_iter().chain(self.members(group));
                let members = members.filter(|&it| self.is_individual(engine, it));
                let members = members.filter(|&it| it != target || kind.is_secret != Some(true));
                all.extend(members.map(|id| Witness { id, actor: None, by }));
            }
        }
        all.retain(|it| self[it.id].takes_part() && !self.is_disabled(engine, it.id));
        all
    }
}
