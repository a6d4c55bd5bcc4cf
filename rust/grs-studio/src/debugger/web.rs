//! Collects in the game who feels what about whom, for as many characters as can be drawn.

use grs_core::{Engine, Name};
use grs_social::{Basis, Cause, Emotion, View, Who, Why};
use serde::{Deserialize, Serialize};

const MOST_DRAWN: usize = 10;
const MOST_LISTED: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeelingsReport {
    /// The name that the editor asked about. An unknown name gives a view of everyone.
    pub(super) centre: String,
    /// The characters for the list, each with its parents.
    pub(super) listed: Vec<(Name, Vec<Name>)>,
    pub(super) total: usize,
    /// The characters for the graph. The centre comes first, and the rest are grouped by parent.
    pub(super) drawn: Vec<Character>,
    pub(super) feelings: Vec<Why>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Character {
    pub name: Name,
    pub parents: Vec<Name>,
    pub has_members: bool,
    /// The emotion and the memories are filled in only for the centre. The emotion is rounded, so
    /// that its fading seldom causes a new report.
    pub emotion: Emotion,
    pub memories: Vec<Cause>,
}

impl FeelingsReport {
    /// Collects the feelings around `centre`. The result is empty in a game without the Social
    /// layer.
    pub fn of(engine: &mut Engine, centre: &str) -> Self {
        let web = View::with(engine, |view| Self::seen(view, &centre.into())).unwrap_or_default();
        Self { centre: centre.to_owned(), ..web }
    }

    fn seen(view: &mut View, centre: &Name) -> Result<Self, String> {
        let (named, everyone) =
            (|name: &Name| Who::Named(name.clone()), view.everyone(Some(centre)));
        let centre = everyone.iter().map(|(name, _)| name).find(|&name| name == centre);
        let parents = centre.map(|it| view.parents(&named(it))).transpose()?.unwrap_or_default();
        let rank = |name| (Some(name) == centre, parents.contains(name));
        let mut ranked =
            Vec::from_iter(everyone.iter().map(|(name, weight)| (rank(name), *weight, name)));
        ranked.retain(|&(rank, weight, _)| {
            centre.is_none() || rank != (false, false) || weight > 0.0
        });
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));

        let mut web = Self { total: everyone.len(), ..Self::default() };
        for (name, _) in everyone.iter().take(MOST_LISTED) {
            web.listed.push((name.clone(), view.parents(&named(name))?));
        }
        for ((is_centre, _), _, name) in ranked.into_iter().take(MOST_DRAWN) {
            let who = named(name);
            web.drawn.push(Character {
                name: name.clone(),
                parents: view.parents(&who)?,
                has_members: view.has_members(&who)?,
                emotion: if is_centre { view.emotion(&who)?.map(f64::round) } else { [0.0; 3] },
                memories: if is_centre { view.memories(&who)? } else { Vec::new() },
            });
        }
        web.drawn.sort_by_key(|it| {
            let kin = it.parents.first().filter(|_| !it.has_members).unwrap_or(&it.name);
            (Some(&it.name) != centre, kin.clone(), it.name.clone())
        });
        let names = || web.drawn.iter().map(|it| &it.name);
        for (judge, subject) in names().flat_map(|a| names().map(move |b| (a, b))) {
            let why = view.why(&named(judge), &named(subject))?;
            let is_felt = why.basis != Basis::Nothing
                || why.affinity != 0.0
                || !why.causes.is_empty()
                || !why.traits.is_empty();
            let is_shown =
                centre.map_or(why.inheritance().is_none(), |it| it == judge || it == subject);
            web.feelings.extend((is_felt && is_shown && judge != subject).then_some(why));
        }
        Ok(web)
    }
}
