//! `grs simulate` plays made-up events against the rules, and reports what was heard.

mod events;
mod findings;
mod game_facts;
mod html;
mod layer_facts;
mod record;
mod text;

use std::path::PathBuf;
use std::sync::Arc;

use grs_core::{ActorId, Engine, Name, Query, StoreId, Time, Value, supplied};

use crate::failure::Failure;
use crate::sheets::{self, PATH_HELP};
use events::{EventGenerator, GameEvent};
use findings::Findings;
use grs_import::path_text;
use grs_release::files;
use grs_studio::headless_host::HeadlessHost;
use record::Record;

/// How many seconds a `manual` response plays before the simulation ends it.
const MANUAL_SECONDS: f64 = 3.0;
/// A run is stopped as endless once it has this many queries beyond 100 for each event.
const RUNAWAY_QUERIES: usize = 200_000;

#[derive(clap::Args)]
#[command(
    after_help = "In three events out of four, the speaker and the facts are chosen so that one \
    of the concept's rules could match. In the fourth, they are random. Facts that rules write \
    are never made up."
)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
    /// A number that decides the random choices. The same seed gives the same run
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many minutes of play to simulate
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    minutes: u32,
    /// How many events happen in a minute, on average
    #[arg(long, default_value_t = 6.0, value_parser = rate)]
    rate: f64,
    /// The actors who take part [default: all that the sheets name]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    who: Vec<String>,
    /// The concepts to send. idle=5,hit sends idle five times as often as hit [default: every
    /// concept that is not a follow-up]
    #[arg(long, value_name = "NAME[=SHARE]", value_delimiter = ',', value_parser = share)]
    concept: Vec<(Name, f64)>,
    /// Give a fact this value for the whole run, unless a rule changes it
    #[arg(long, value_name = "FACT=VALUE", value_parser = grs_import::fact_from_text)]
    fact: Vec<(Name, Value)>,
    /// Report a line that is heard more than this many times an hour
    #[arg(long, value_name = "TIMES", default_value_t = 20)]
    too_often: u32,
    /// Also write the report as one web page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print only the findings, and not every line that was said
    #[arg(long)]
    no_transcript: bool,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.001..=6000.0).contains(rate));
    rate.ok_or("give a number from 0.001 to 6000")
}

fn share(text: &str) -> Result<(Name, f64), &'static str> {
    let (name, share) = text.split_once('=').unwrap_or((text, "1"));
    let share = share.parse().ok().filter(|&share| share > 0.0 && share <= 1e9);
    Ok((name.into(), share.ok_or("a share is a number above 0, as in hit=5")?))
}

pub fn run(arguments: &Arguments) -> Result<Findings, Failure> {
    if let Some(path) = arguments.html.as_ref().filter(|it| !html::may_write(it)) {
        return Err(Failure::Usage(format!(
            "{} exists and is not a web page; choose a name that ends in .html",
            path_text(path)
        )));
    }
    let sheets = sheets::open(&arguments.sheets)?;
    let script = grs_import::script(&sheets)?;
    let database = Arc::new(script.database);
    let mut generator = EventGenerator::new(&database, arguments)?;
    let host =
        HeadlessHost::new(database.clone(), arguments.seed, Record::new(generator.cast.clone()))?;
    generator.cast.iter().for_each(|name| _ = host.actor(name));
    play(&host, &mut generator, arguments);

    let title = sheets.full_path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let record = host.observer.into_inner();
    let mut findings = Findings::new(title, record, &database, &script.lines, arguments);
    if let Some(path) = &arguments.html {
        files::write(path, html::page(&findings))?;
        findings.html = Some(path_text(path));
    }
    if arguments.no_transcript {
        findings.transcript.clear();
    }
    Ok(findings)
}

fn play(host: &HeadlessHost<Record>, generator: &mut EventGenerator, arguments: &Arguments) {
    let end = f64::from(arguments.minutes) * 60.0;
    let progress = crate::output::progress_bar(arguments.minutes as usize, "minutes");
    set_facts(host, arguments.fact.iter().map(|(fact, value)| (fact, Some(value))));
    let (mut now, mut event_facts) = (0.0, Vec::new());
    while now < end {
        now = end.min(now + generator.pause());
        if !advance_to(host, now) {
            host.observer.borrow_mut().problems.push(format!(
                "the run was stopped after {} s, since its follow-ups go on without end",
                host.runtime.with(|engine| engine.clock())
            ));
            break;
        }
        if now < end {
            // The event's facts go into the world's facts, so that its follow-ups see them too.
            let GameEvent { who, concept, facts } = generator.next();
            set_facts(host, event_facts.iter().map(|(fact, _)| (fact, None)));
            let of_world = facts.iter().filter(|(fact, _)| !is_of_query(host, fact));
            set_facts(host, of_world.map(|(fact, value)| (fact, Some(value))));
            host.observer.borrow_mut().begin_event(&facts);
            event_facts = facts;
            send(host, host.actor(&who), concept, &event_facts);
        }
        progress.set_position((now / 60.0) as u64);
    }
    progress.finish_and_clear();
}

/// Whether a fact must be sent with the query, because the value that GRS or a layer supplies would
/// hide the world's.
fn is_of_query(host: &HeadlessHost<Record>, fact: &Name) -> bool {
    host.supplies(fact) || supplied::includes(fact)
}

/// Sends an event's query. A query with facts of its own counts as a turn.
fn send(host: &HeadlessHost<Record>, actor: ActorId, concept: Name, event_facts: &[(Name, Value)]) {
    let own = event_facts.iter().filter(|(fact, _)| is_of_query(host, fact)).cloned().collect();
    let query = Query::new(concept, own);
    let turn = (!query.facts.is_empty()).then(|| host.runtime.with(Engine::begin_turn));
    host.runtime.dispatch(host, actor, &query);
    turn.into_iter().for_each(|turn| host.runtime.with(|engine| engine.end_turn(actor, turn)));
}

fn set_facts<'a>(
    host: &HeadlessHost<Record>,
    facts: impl Iterator<Item = (&'a Name, Option<&'a Value>)>,
) {
    host.runtime.update(host, |engine| {
        for (fact, value) in facts {
            engine.write_fact(StoreId::DEFAULT_WORLD, fact.clone(), value.cloned(), Time::ZERO);
        }
    });
}

/// Advances the clock to `target`, and ends `manual` responses on the way as a game would. Returns
/// false if the run has passed its limit of queries.
fn advance_to(host: &HeadlessHost<Record>, target: f64) -> bool {
    let is_within_limit = || {
        let record = host.observer.borrow();
        record.queries < RUNAWAY_QUERIES + 100 * record.events
    };
    let clock = || host.runtime.with(|engine| engine.clock()).seconds();
    let first_manual = || host.observer.borrow().manual.first().copied();
    while is_within_limit() {
        let manual = first_manual();
        let due =
            manual.map(|(start, ..)| start.seconds() + MANUAL_SECONDS).filter(|&it| it <= target);
        let seconds = (due.unwrap_or(target) - clock()).max(0.0);
        host.runtime.advance(host, seconds, || is_within_limit() && first_manual() == manual);
        match (manual, due) {
            _ if first_manual() != manual => {}
            (Some((_, actor, _)), Some(_)) => _ = host.runtime.update(host, |it| it.finish(actor)),
            _ => break,
        }
    }
    is_within_limit()
}
