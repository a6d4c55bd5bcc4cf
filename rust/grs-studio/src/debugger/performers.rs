//! The Performers view shows each actor's goal and step, and why that offer won.

use grs_core::layer::LayerContext;
use grs_core::{ActorId, Engine, Name};
use grs_performer::{Candidate, Mark as Target, Standing};
use serde::{Deserialize, Serialize};

use super::Log;
use crate::view::{Link, Listing, Mark, Paragraph, Row, Span, Tone, Words};

const MOST_PERFORMERS: usize = 2000;
const MOST_OFFERS: usize = 20;

/// The performers of a running game, as it sends them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PerformerReport {
    members: Vec<Member>,
    chosen: Option<PerformerDetail>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Member {
    id: u64,
    name: Name,
    goal: String,
    step: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PerformerDetail {
    id: u64,
    why: String,
    rivals: Vec<Offer>,
    steps: Vec<(Name, String)>,
    remark: Option<String>,
    gaze: Option<String>,
    /// The current offers. They are `None` at a breakpoint, since scoring them may run game code.
    offers: Option<Vec<Offer>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Offer {
    title: String,
    verdict: String,
    can_be_taken: bool,
    rule: Option<Name>,
}

fn offer((bid, verdict): (Candidate, String)) -> Offer {
    let (title, can_be_taken) = (bid.to_string(), bid.can_be_taken());
    let rule = if let Standing::Favoured(rule, _) = bid.standing { Some(rule) } else { None };
    Offer { title, verdict, can_be_taken, rule }
}

impl PerformerReport {
    /// Lists all performers, with the details of the `chosen` one, or else of the first.
    pub fn of(engine: &Engine, chosen: u64) -> Self {
        let all = grs_performer::performers(engine);
        let member = |&id: &ActorId| {
            let report = grs_performer::report(engine, id)?;
            let at = if report.object.is_empty() {
                String::new()
            } else {
                format!(" at {}", report.object)
            };
            let goal = report.goal.map(|(goal, _)| format!("{goal}{at}")).unwrap_or_default();
            let step = report.steps.last().map(|it| it.1.clone()).unwrap_or_default();
            Some(Member { id: id.0, name: engine.actor_name(id)?.clone(), goal, step })
        };
        let chosen = all.iter().find(|it| it.0 == chosen).or(all.first());
        Self {
            members: all.iter().take(MOST_PERFORMERS).filter_map(member).collect(),
            chosen: chosen.and_then(|&id| PerformerDetail::of(engine, id)),
        }
    }

    pub fn weigh_offers(&mut self, context: &LayerContext) {
        if let Some(detail) = &mut self.chosen {
            let offers = grs_performer::offers(context, ActorId(detail.id), MOST_OFFERS);
            detail.offers = Some(offers.into_iter().map(offer).collect());
        }
    }
}

impl PerformerDetail {
    fn of(engine: &Engine, id: ActorId) -> Option<Self> {
        let report = grs_performer::report(engine, id)?;
        let gaze = report.gaze.map(|(target, reason)| {
            let name = Target::thing(target).and_then(|it| engine.actor_name(it));
            format!("{} ({})", name.map_or("a point", Name::as_str), reason.as_str())
        });
        let worded = |bid: Candidate| offer((bid.clone(), bid.standing.to_string()));
        let rivals = report.rivals.into_iter().map(worded).collect();
        Some(Self {
            id: id.0,
            why: report.why,
            rivals,
            steps: report.steps,
            remark: report.remark,
            gaze,
            offers: None,
        })
    }
}

fn heading(title: &str) -> Paragraph {
    Paragraph::from(Tone::Strong.of(title)).apart()
}

fn item(spans: impl IntoIterator<Item = Span>) -> Paragraph {
    Paragraph::of(spans).indented()
}

impl Offer {
    fn paragraph(&self) -> Paragraph {
        let (title, verdict) = if self.can_be_taken {
            (Tone::Plain, Tone::Faint)
        } else {
            (Tone::Faint, Tone::Doubtful)
        };
        let link = self.rule.clone().map(|name| Link::Rule { name });
        item([title.of(format!("{}: ", self.title)), verdict.of(&self.verdict).to(link)])
    }
}

impl Log {
    /// Lists the performers. A row's key is its actor's id.
    pub fn performers(&self, search: &str, limit: usize) -> Listing {
        let words = Words::new(search);
        let rows = self.company.iter().flat_map(|it| &it.members).map(|member| {
            let goal = if member.goal.is_empty() {
                Tone::Faint.of("idle")
            } else {
                Tone::Plain.of(&member.goal)
            };
            Row::new(
                member.id,
                Mark::Actor,
                [Tone::Plain.of(&member.name), goal, Tone::Code.of(&member.step)],
            )
        });
        Listing::of(rows.filter(|row| words.are_in_cells(&row.cells)), limit, |row| row)
    }

    /// Describes the performer whose details the game sent last. Returns `None` until it has sent
    /// any.
    pub fn performance(&self) -> Option<Vec<Paragraph>> {
        let company = self.company.as_ref()?;
        let Some(detail) = &company.chosen else {
            return Some(vec![Tone::Faint.of("No actor in the scene has a GrsPerformer.").into()]);
        };
        let member = company.members.iter().find(|it| it.id == detail.id)?;
        let goal = if member.goal.is_empty() { "idle" } else { &member.goal };
        let mut page = vec![
            Tone::Title.of(format!("{}: {goal}", member.name)).into(),
            Tone::Plain.of(&detail.why).into(),
        ];
        page.extend(detail.rivals.iter().map(Offer::paragraph));
        page.extend((!detail.steps.is_empty()).then(|| heading("Steps")));
        page.extend(detail.steps.iter().map(|(behaviour, step)| {
            item([Tone::Faint.of(format!("{behaviour}: ")), Tone::Code.of(step)])
        }));
        page.extend(detail.remark.iter().map(|remark| item([Tone::Doubtful.of(remark)])));
        page.extend([
            heading("Gaze"),
            item([Tone::Plain.of(detail.gaze.as_deref().unwrap_or("straight ahead"))]),
        ]);
        if let Some(offers) = &detail.offers {
            page.push(heading("On offer now"));
            page.extend(offers.iter().map(Offer::paragraph));
            page.extend(offers.is_empty().then(|| {
                item([Tone::Faint.of("No GrsObject within its radius offers anything.")])
            }));
        }
        Some(page)
    }
}
