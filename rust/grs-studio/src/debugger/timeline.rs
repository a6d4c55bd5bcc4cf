//! The timeline lists the game's queries, and explains the chosen one.

use grs_core::database::Listed;
use grs_core::{Name, QueryOutcome, Refusal, Snapshot};
use serde::{Deserialize, Serialize};

use super::log::{Interruption, Log, Record};
use crate::verdict::Verdict;
use crate::view::{Listing, Mark, Paragraph, Row, Span, Tone, Words};
use crate::wording::{self, clock, counted, number, with_code};

const REMARKS_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Spoke,
    Interrupted,
    Silent,
    NoMatch,
    Busy,
    CoolingDown,
    LostOdds,
    Unheard,
    Paused,
    Conversation,
    OffChannel,
}

impl Outcome {
    const ALL: [Self; 11] = [
        Self::Spoke,
        Self::Interrupted,
        Self::NoMatch,
        Self::Busy,
        Self::CoolingDown,
        Self::LostOdds,
        Self::Unheard,
        Self::Silent,
        Self::Paused,
        Self::OffChannel,
        Self::Conversation,
    ];

    fn look(self) -> (&'static str, Mark, Tone) {
        match self {
            Self::Spoke => ("Spoke", Mark::Speech, Tone::Good),
            Self::Interrupted => ("Interrupted", Mark::Interrupted, Tone::Doubtful),
            Self::Silent => ("Fired silently", Mark::Held, Tone::Faint),
            Self::NoMatch => ("No match", Mark::Failed, Tone::Bad),
            Self::Busy => ("Busy", Mark::Blocked, Tone::Doubtful),
            Self::CoolingDown => ("Cooling down", Mark::Waiting, Tone::Doubtful),
            Self::LostOdds => ("Lost its odds", Mark::Chance, Tone::Doubtful),
            Self::Paused => ("Paused", Mark::Waiting, Tone::Faint),
            Self::Unheard => ("Unheard", Mark::Neutral, Tone::Faint),
            Self::OffChannel => ("Off channel", Mark::Blocked, Tone::Doubtful),
            Self::Conversation => ("Conversation", Mark::Held, Tone::Plain),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TimelineFilter {
    pub text: String,
    /// The outcomes to hide, by their titles in [`Log::outcomes`].
    pub hidden: Vec<String>,
    /// The id of the first query to list, so that the list stays put. `None` lists the newest.
    pub from: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Detail {
    pub headline: Vec<Paragraph>,
    /// The actors that were asked, whose rules can be shown.
    pub speakers: Vec<String>,
    pub rules: Listing,
}

impl Record {
    fn outcome(&self) -> Outcome {
        let refusal = || self.trace.asked.first.first()?.refusal.as_ref();
        match &self.trace.outcome {
            _ if self.interruption.is_some() => Outcome::Interrupted,
            QueryOutcome::Fired(firing) if !firing.cast.is_empty() => Outcome::Conversation,
            QueryOutcome::Skipped { .. } | QueryOutcome::Changed(_) => Outcome::Conversation,
            QueryOutcome::Fired(firing) if firing.played.is_empty() => Outcome::Silent,
            QueryOutcome::Fired(_) => Outcome::Spoke,
            QueryOutcome::LostOdds { .. } => Outcome::LostOdds,
            QueryOutcome::NoMatch => Outcome::NoMatch,
            QueryOutcome::Refused => match refusal() {
                Some(Refusal::CoolingDown(_)) => Outcome::CoolingDown,
                Some(Refusal::Paused { .. }) => Outcome::Paused,
                Some(Refusal::OffChannel(_)) => Outcome::OffChannel,
                _ => Outcome::Busy,
            },
            QueryOutcome::Unheard => Outcome::Unheard,
        }
    }

    fn winner(&self) -> Option<&Name> {
        match &self.trace.outcome {
            QueryOutcome::Fired(firing) => Some(&firing.rule),
            QueryOutcome::LostOdds { rule } => Some(rule),
            _ => None,
        }
    }

    fn responses(&self) -> Vec<Span> {
        let QueryOutcome::Fired(firing) = &self.trace.outcome else { return Vec::new() };
        firing.played.iter().map(|it| wording::response(&it.kind, &it.text)).collect()
    }

    fn who(&self) -> String {
        let (asked, skipped) = (&self.trace.asked, &self.trace.skipped);
        match (asked.first.first(), skipped.first.first()) {
            (Some(first), _) if asked.count == 1 || self.winner().is_some() => {
                first.who.to_string()
            }
            (None, Some((only, _))) if skipped.count == 1 => only.to_string(),
            (Some(_), _) => counted(asked.count, "actor"),
            (None, _) if self.trace.conversation.is_some() => String::new(),
            (None, _) => "nobody".to_owned(),
        }
    }

    /// Returns the conversation that this is a turn of, or else the query's concept.
    fn subject(&self) -> &str {
        wording::concept(self.trace.conversation.as_ref().unwrap_or(&self.trace.concept))
    }

    /// Puts the titles of the story's rows in place of their names.
    fn titled(&self, text: &str) -> String {
        // The library is built only when it is needed, and a made-up name has a dot inside it.
        let may_have_name = text.split(' ').any(|word| word.trim_end_matches('.').contains('.'));
        if may_have_name {
            self.rules.library().titles.put_in_message(text)
        } else {
            text.to_owned()
        }
    }

    fn silence(&self) -> Option<String> {
        wording::silence(&self.trace).map(|text| self.titled(&text))
    }

    fn cells(&self) -> [Span; 5] {
        let (title, _, tone) = self.outcome().look();
        let reply = if self.trace.sender.is_some() || self.trace.conversation.is_some() {
            "↳ "
        } else {
            ""
        };
        let spoken = self.responses().into_iter().min_by_key(|it| it.tone != Tone::Plain);
        [
            Tone::Faint.of(clock(self.trace.at)),
            Tone::Plain.of(self.who()),
            Tone::Plain.of(format!("{reply}{}", self.subject())),
            tone.of(title),
            spoken.unwrap_or_else(|| Tone::Faint.of(self.silence().unwrap_or_default())),
        ]
    }

    fn has_words(&self, words: &Words) -> bool {
        let (asked, skipped) = (&self.trace.asked.first, &self.trace.skipped.first);
        let names = asked
            .iter()
            .map(|it| &it.who)
            .chain(skipped.iter().map(|it| &it.0))
            .chain(self.winner());
        let cells = self
            .cells()
            .into_iter()
            .chain(self.responses())
            .chain(names.map(|it| Tone::Plain.of(it)))
            .chain(
                asked.iter().filter_map(wording::stimulus).flatten().map(|it| Tone::Plain.of(it)),
            );
        words.are_in_cells(&cells.collect::<Vec<_>>())
    }

    /// Describes what happened in the query, for the speaker whose rules are shown.
    fn describe(&self, verdict: Option<&Verdict>, is_first: bool) -> Vec<Paragraph> {
        let (trace, (title, _, tone)) = (&self.trace, self.outcome().look());
        let sender = trace.sender.as_ref().map(|it| format!(", from {it}")).unwrap_or_default();
        let asked = format!("{}, “{}”{sender}", self.who(), self.subject());
        let asked = Tone::Strong.of(format!("   {}", asked.trim_start_matches(", ")));
        let mut paragraphs = vec![Paragraph::of([tone.of(title), asked])];
        let typed = trace.asked.first.first().and_then(wording::stimulus);
        paragraphs.extend(typed.into_iter().flatten().map(|text| Tone::Faint.of(text).into()));
        paragraphs.extend(self.responses().into_iter().map(Paragraph::from));
        paragraphs.extend(self.silence().map(|why| Tone::Plain.of(why).into()));
        let mut remarks =
            Vec::from_iter(self.interruption.as_ref().map(|Interruption { at, by }| match by {
                Some((who, rule)) => format!("Cut short at {} by {who}, with {rule}.", clock(*at)),
                None => {
                    format!("Stopped at {} by the game, or because the speaker left.", clock(*at))
                }
            }));
        remarks.extend(
            trace.counted.iter().take(REMARKS_SHOWN).map(|(who, it)| wording::written(who, it)),
        );
        if let Some(verdict) = verdict {
            let (who, best) = (&verdict.explanation.who, &verdict.explanation.best);
            remarks.extend(match (&best[..], &trace.outcome) {
                (_, QueryOutcome::Refused) if verdict.is_uncertain() => None,
                ([], _) => Some(verdict.nearest_miss()),
                (_, QueryOutcome::Refused) => {
                    Some(format!("Otherwise {} would have won.", Listed(best, " or ")))
                }
                _ => (!is_first)
                    .then(|| format!("{who} could have answered, and lost to {}.", self.who())),
            });
        }
        if let (QueryOutcome::Fired(firing), Some(speaker)) =
            (&trace.outcome, trace.asked.first.first())
        {
            let written: Vec<_> =
                firing.written.iter().map(|it| wording::written(&speaker.who, it)).collect();
            remarks.extend((!written.is_empty()).then(|| written.join(" ")));
            remarks.extend(firing.effects.iter().map(|it| wording::effect(it).replace('`', "'")));
        }
        // An unheard query's first skipped actor is left out, since the outcome already gives its
        // reason.
        let told =
            usize::from(matches!(trace.outcome, QueryOutcome::Unheard)).min(trace.skipped.count);
        let excuses = trace.skipped.first.iter().skip(told).take(REMARKS_SHOWN);
        remarks.extend(excuses.map(|(who, why)| wording::skip_reason(who, why)));
        if let more @ 1.. = trace.skipped.count.saturating_sub(told + REMARKS_SHOWN) {
            remarks.push(format!("{} more could not be asked.", number(more)));
        }
        paragraphs.extend(
            remarks
                .iter()
                .map(|remark| Paragraph::of(with_code(&self.titled(remark), Tone::Faint))),
        );
        paragraphs
    }
}

fn queries(count: usize) -> String {
    format!("{} {}", number(count), if count == 1 { "query" } else { "queries" })
}

impl Log {
    pub fn outcomes() -> [&'static str; 11] {
        Outcome::ALL.map(|outcome| outcome.look().0)
    }

    /// Lists the queries, oldest first. A row's key starts with its query's id.
    pub fn timeline(&self, filter: &TimelineFilter, limit: usize) -> Listing {
        let words = Words::new(&filter.text);
        let passes = |(_, record): &(usize, &Record)| {
            !filter.hidden.iter().any(|it| it == record.outcome().look().0)
                && (words.is_empty() || record.has_words(&words))
        };
        let found: Vec<_> = (self.first_id..).zip(&self.records).filter(passes).collect();
        let newest = found.len().saturating_sub(limit);
        let start =
            filter.from.map_or(newest, |from| found.partition_point(|it| it.0 < from).min(newest));
        let (shown, mut rows) =
            (&found[start..found.len().min(start.saturating_add(limit))], Vec::new());
        for (id, record) in shown {
            let gap = || Tone::Doubtful.of(format!("{} not recorded", queries(record.gap)));
            rows.extend((record.gap > 0).then(|| Row::new(format!("{id} gap"), None, [gap()])));
            rows.push(Row::new(id, record.outcome().look().1, record.cells()));
        }
        Listing { total: found.len() - shown.len() + rows.len(), rows }
    }

    /// Says how many queries are listed, and how many were missed, skipped or dropped.
    pub fn status(&self) -> String {
        let mut status = queries(self.records.len());
        for (count, outcome) in [
            (self.unwatched, "missed while hidden"),
            (self.skipped, "skipped in busy frames"),
            (self.dropped, "older dropped"),
        ] {
            status.extend((count > 0).then(|| format!(", {} {outcome}", number(count))));
        }
        status
    }

    /// Explains one query. `speaker` is an index into [`Detail::speakers`].
    pub fn detail(&self, id: usize, speaker: usize, search: &str, limit: usize) -> Option<Detail> {
        let record = self.record(id)?;
        let (asked, chosen) = (&record.trace.asked.first, record.winner().filter(|_| speaker == 0));
        // No rules compete for a conversation's turn.
        let verdict = asked
            .get(speaker)
            .filter(|_| record.trace.conversation.is_none())
            .and_then(|it| Verdict::new(record.rules.library(), it, chosen));
        Some(Detail {
            headline: record.describe(verdict.as_ref(), speaker == 0),
            speakers: asked.iter().map(|snapshot| snapshot.who.to_string()).collect(),
            rules: verdict.map(|it| it.rules(search, limit)).unwrap_or_default(),
        })
    }

    /// Returns what the playground needs to repeat a query: its snapshot, the game's folders, and
    /// notes on how the playground will differ from the game.
    pub fn for_playground(
        &self,
        id: usize,
        speaker: usize,
        is_in_project: impl Fn(&str) -> bool,
    ) -> Option<(&Snapshot, Vec<String>, Vec<Paragraph>)> {
        let record = self.record(id)?;
        let snapshot = record.trace.asked.first.get(speaker)?;
        let folders: Vec<String> = record.rules.texts.iter().map(|it| it.0.clone()).collect();
        let mut differences = Vec::from_iter(
            snapshot.refusal.iter().map(|it| record.titled(&wording::refusal(&snapshot.who, it))),
        );
        let rules =
            Verdict::new(record.rules.library(), snapshot, None).map(|it| it.explanation.rules);
        let matching = rules.iter().flatten().filter(|rule| rule.misses().next().is_none());
        let blocked =
            matching.filter_map(|rule| Some(format!("{}: {}.", rule.title, rule.block.as_ref()?)));
        differences.extend(blocked.take(REMARKS_SHOWN));
        if !snapshot.uncomputed.is_empty() {
            differences.push(format!(
                "The game never computed {}.",
                wording::some_of(&snapshot.uncomputed)
            ));
        }
        let foreign = folders.iter().filter(|folder| !is_in_project(folder));
        differences.extend(
            foreign.map(|it| format!("The game had loaded {it}, which is not in this project.")),
        );

        let unlike =
            if differences.is_empty() { "" } else { " The game differed from the Playground:" };
        let opening = format!("The facts are the game's at {}.{unlike}", clock(record.trace.at));
        let mut notes = vec![Tone::Faint.of(opening).into()];
        notes
            .extend(differences.iter().map(|it| Paragraph::from(Tone::Doubtful.of(it)).indented()));
        Some((snapshot, folders, notes))
    }
}
