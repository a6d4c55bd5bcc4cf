//! Phrases that several views share.

use grs_core::database::{Listed, Literal, Priority, ResponseKind};
use grs_core::{
    BlockingResponse, ConversationChange, Cutoff, Name, QueryOutcome, Refusal, SkipReason,
    Snapshot, Span as Lifetime, Time, Trace, Value, Written,
};

use crate::view::{Span, Tone};

const NAMES_LISTED: usize = 4;

pub fn number(count: usize) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// Formats seconds rounded up to tenths, so that time that is still left never reads as 0.
pub fn seconds(time: Time) -> String {
    format!("{} s", ((time.seconds() * 10.0 - 1e-6).ceil() / 10.0).max(0.0).abs())
}

pub fn lifetime(span: Lifetime) -> String {
    match span {
        Lifetime::Seconds(time) => seconds(time),
        Lifetime::Turns(count) => counted(count as usize, "turn"),
    }
}

pub fn clock(time: Time) -> String {
    let tenths = (time.seconds() * 10.0) as i64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// Formats a value. A text gets quotes, so that `"5"` can be told from 5.
pub fn value(value: &Value) -> String {
    match value {
        Value::Text(_) | Value::Bool(_) => Literal(value).to_string(),
        Value::Float(number) if number.is_infinite() => number.to_string().replace("inf", "∞"),
        &Value::Float(number) if number.fract() != 0.0 && f64::from(number as f32) == number => {
            (number as f32).to_string()
        }
        Value::Int(_) | Value::Float(_) => value.to_string(),
    }
}

pub fn some_of(names: &[Name]) -> String {
    match names.len().saturating_sub(NAMES_LISTED) {
        0 => Listed(names, ", ").to_string(),
        more => format!("{} and {} more", Listed(&names[..NAMES_LISTED], ", "), number(more)),
    }
}

/// Shows speech and a story's texts as they are, and any other response with its type in front.
pub fn response(kind: &str, text: &str) -> Span {
    match [ResponseKind::Say, ResponseKind::Label].iter().any(|it| it.as_str() == kind) {
        true => Tone::Plain.of(text),
        false => Tone::Faint.of(format!("[{kind}] {text}")),
    }
}

/// Returns a concept's name, or plain words for one that only the story itself sends.
pub fn concept(concept: &Name) -> &str {
    use grs_story::names::{EXIT, LOCKED, OPTION, PART, SAY, SPEECH};
    let words = [
        (&SAY, "line of a talk"),
        (&SPEECH, "line of a talk"),
        (&OPTION, "option"),
        (&LOCKED, "locked option"),
        (&EXIT, "quest"),
        (&PART, "text or effects"),
    ];
    words.into_iter().find(|it| **it.0 == *concept).map_or(concept.as_str(), |it| it.1)
}

pub fn written(who: &Name, written: &Written) -> String {
    let (owner, fact) =
        (if written.is_of_world { "The world" } else { who.as_str() }, &written.fact);
    match (&written.value, written.lifetime) {
        (None, _) => format!("{owner} forgets {fact}."),
        (Some(it), Lifetime::ZERO) => format!("{owner} remembers {fact} = {}.", value(it)),
        (Some(it), left) => {
            format!("{owner} remembers {fact} = {} for {}.", value(it), lifetime(left))
        }
    }
}

pub fn effect((verb, arguments): &(Name, Vec<Value>)) -> String {
    let arguments: String = arguments.iter().map(|it| format!(" {}", value(it))).collect();
    format!("Effect: {verb}{arguments}")
}

/// Describes the text that was typed at a mind, and its tags. Returns `None` for any other query.
pub fn stimulus(snapshot: &Snapshot) -> Option<[String; 2]> {
    let fact = |name: &Name| snapshot.options.iter().find(|it| it.0 == *name).map(|it| &it.1);
    let (text, from) = (fact(&grs_mind::names::TEXT)?, fact(&grs_core::supplied::FROM)?);
    let tags = grs_mind::tags_among(&snapshot.options);
    // A question's query is left out, since it only repeats the facts of the stimulus before it.
    (snapshot.concept != *grs_mind::names::ASKING)
        .then(|| [format!("{from} types “{text}”"), format!("Tags: {}", grs_mind::Tags(&tags))])
}

pub fn refusal(who: &Name, refusal: &Refusal) -> String {
    let BlockingResponse { speaker, channel, rule, priority, query_priority, wait } = match refusal
    {
        Refusal::CoolingDown(left) => {
            return format!("The concept had {} of cooldown left.", seconds(*left));
        }
        Refusal::Paused { wait } => {
            let kept = wait.map(|_| " The query waits.").unwrap_or_default();
            return format!("{who} was paused, since its node could not process.{kept}");
        }
        Refusal::OffChannel(channel) => {
            return format!("{who} did not have the channel {channel}.");
        }
        Refusal::Busy(obstacle) => obstacle,
    };
    let busy = match (speaker, channel) {
        (None, _) => format!("{who} was busy with {rule}"),
        (Some(other), Some(channel)) => format!("{other} held the channel {channel} with {rule}"),
        (Some(other), None) => {
            format!("{other}, of the same talk group as {who}, was busy with {rule}")
        }
    };
    let rank = match query_priority {
        Priority::Background => "and a nopriority concept interrupts nothing".to_owned(),
        own => format!("at priority {priority}, and this concept has {own}"),
    };
    let kept = wait.map(|wait| format!(" The query waits up to {}.", seconds(wait)));
    format!("{busy}, {rank}.{}", kept.unwrap_or_default())
}

pub fn skip_reason(who: &Name, skip_reason: &SkipReason) -> String {
    match skip_reason {
        SkipReason::Refused(why) => refusal(who, why),
        SkipReason::OutOfReach => format!("{who} was too far away."),
        SkipReason::Absent => format!("{who} was not in the scene."),
    }
}

/// Says what has become of a conversation.
pub fn change(name: &Name, change: &ConversationChange) -> String {
    let cause = |why: &Cutoff| match why {
        Cutoff::Speaker(who) => format!("{who} has something else to say"),
        Cutoff::Cast(who, obstacle) => obstacle.of(who),
        Cutoff::Game => "the game has stopped it".to_owned(),
        Cutoff::OutOfPatience => "its cast was not together and free in time".to_owned(),
        Cutoff::Removed => "it was taken out of the sheets, or was part of a loop".to_owned(),
    };
    match change {
        ConversationChange::Started => format!("{name} starts."),
        ConversationChange::Paused(why) => format!("{name} pauses, since {}.", cause(why)),
        ConversationChange::Resumed => format!("{name} picks up again."),
        ConversationChange::Completed => format!("{name} is over."),
        ConversationChange::Lost(why) => format!("{name} ends early, since {}.", cause(why)),
    }
}

/// Says why a query led to no response. Returns `None` if it had one.
pub fn silence(trace: &Trace) -> Option<String> {
    let first = trace.asked.first.first();
    Some(match &trace.outcome {
        QueryOutcome::Fired(firing) if !firing.played.is_empty() => return None,
        QueryOutcome::Fired(firing) if !firing.cast.is_empty() => {
            let member = |(part, actor): &(Name, Name)| {
                if part == actor { actor.to_string() } else { format!("{actor} as {part}") }
            };
            format!(
                "{} starts, with {}.",
                firing.rule,
                Vec::from_iter(firing.cast.iter().map(member)).join(", ")
            )
        }
        QueryOutcome::Skipped { text, why } => format!("“{text}” is skipped, since {why}."),
        QueryOutcome::Changed(what) => change(trace.conversation.as_ref()?, what),
        QueryOutcome::Fired(firing) => format!("{} fired, and has no response.", firing.rule),
        QueryOutcome::LostOdds { rule } => {
            format!("{rule} won, but the line that it drew lost its odds.")
        }
        QueryOutcome::NoMatch => match (first, trace.asked.count) {
            (Some(Snapshot { mistype: Some(mistype), .. }), _) => {
                with_quotes(&sentence(&mistype.to_string()))
            }
            (Some(only), 1) => format!("No rule could fire for {}.", only.who),
            (_, count) => format!("No rule could fire for any of {}.", counted(count, "actor")),
        },
        QueryOutcome::Refused => refusal(&first?.who, first?.refusal.as_ref()?),
        QueryOutcome::Unheard => match trace.skipped.first.first() {
            Some((who, why)) => skip_reason(who, why),
            None => "Nobody was there to ask.".to_owned(),
        },
    })
}

pub fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    let stop = (!clause.trim_end_matches('”').ends_with(['.', '?', '!', '…'])).then_some('.');
    first.chain(letters).chain(stop).collect()
}

/// Splits a message into spans, and shows the parts between backticks as code.
pub fn with_code(message: &str, tone: Tone) -> Vec<Span> {
    let tones = [tone, Tone::Code].into_iter().cycle();
    message.split('`').zip(tones).map(|(text, tone)| tone.of(text)).collect()
}

/// Replaces a message's backticks with curly quotes, for places that can show only one tone.
pub fn with_quotes(message: &str) -> String {
    let marks = ["", "“"].into_iter().chain(["”", "“"].into_iter().cycle());
    marks.zip(message.split('`')).flat_map(|(mark, text)| [mark, text]).collect()
}
