//! `grs simulate` plays made-up events against the rules, and reports what was heard.

mod events;
mod findings;
mod game;
mod game_facts;
mod html;
mod layer_facts;
mod objects;
mod player;
mod record;
mod text;

use std::path::PathBuf;
use std::sync::Arc;

use events::EventGenerator;
use findings::Findings;
use game::Game;
use grs_core::database::Database;
use grs_core::{Name, Value};
use grs_import::path_text;
use grs_release::files;
use grs_studio::headless_host::HeadlessHost;
use grs_studio::playthrough::{self, Playthrough};
use grs_studio::vocabulary::unknown;
use player::Player;
use record::Record;

use crate::failure::Failure;
use crate::sheets::{self, PATH_HELP};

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
    /// The player's characters, for the talks [default: one made-up character]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    party: Vec<String>,
    /// Put actors in a talk group, as the game does. squad=Em,Bo has those two speak one at a time
    #[arg(long, value_name = "GROUP=NAMES", value_parser = members)]
    talk_group: Vec<(Name, Vec<Name>)>,
    /// Give a channel to these actors, as the game does, and to no others but the actors sheet's
    #[arg(long, value_name = "CHANNEL=NAMES", value_parser = members)]
    channel: Vec<(Name, Vec<Name>)>,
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

fn members(text: &str) -> Result<(Name, Vec<Name>), &'static str> {
    let (name, members) =
        text.split_once('=').ok_or("list the actors after the name, as in squad=Em,Bo")?;
    Ok((name.trim().into(), members.split(',').map(|it| it.trim().into()).collect()))
}

fn set_up<'a>(database: &'a Arc<Database>, arguments: &Arguments) -> Result<Game<'a>, Failure> {
    let player = Player::new(database, arguments.seed).filter(|_| arguments.concept.is_empty());
    let generator = EventGenerator::new(database, arguments, player.is_some())?;
    let mut party = Vec::from_iter(arguments.party.iter().map(|it| Name::new(it.trim())));
    party.extend((party.is_empty() && player.is_some()).then(playthrough::player));
    let mut cast = generator.cast.clone();
    party.iter().for_each(|name| cast.extend((!cast.contains(name)).then(|| name.clone())));
    let mut members = arguments.talk_group.iter().chain(&arguments.channel).flat_map(|it| &it.1);
    if let Some(message) = members.find_map(|name| unknown("actor", name, &cast)) {
        return Err(Failure::Usage(format!(
            "{} To add an actor, list everyone after --who",
            grs_studio::wording::sentence(&message)
        )));
    }
    let mut host =
        HeadlessHost::new(database.clone(), arguments.seed, Record::new(cast.clone(), database))?;
    (host.talk_groups, host.channels) = (arguments.talk_group.clone(), arguments.channel.clone());
    cast.iter().for_each(|name| _ = host.actor(name));
    if !party.is_empty() {
        let party = party.iter().map(|name| host.actor(name)).collect();
        host.change_story(|settings| settings.party = party);
    }
    let game = Game::new(Playthrough { host }, generator, player);
    game.set_facts(arguments.fact.iter().map(|(fact, value)| (fact, Some(value))));
    if !database.behaviours.is_empty() {
        objects::set_up(&game.play.host, database, &game.actors());
    }
    Ok(game)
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
    let mut game = set_up(&database, arguments)?;
    game.run(arguments.minutes);

    let title = sheets.full_path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let record = game.play.host.observer.into_inner();
    let mut findings = Findings::new(title, record, &database, &script.lines, arguments);
    if let Some(path) = &arguments.html {
        files::write(path, html::page(&findings))?;
        findings.html = Some(path_text(path));
    }
    if arguments.no_transcript {
        (findings.transcript, findings.steps) = Default::default();
    }
    Ok(findings)
}
