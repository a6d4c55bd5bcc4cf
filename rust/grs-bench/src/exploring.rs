//! Measures `grs explore` on stories of 50 quests and 2,000 rows of dialog.

use std::fmt::Write as _;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use grs_explore::{Progress, Settings};
use grs_import::{Code, DiskFolder};

use crate::table;

const QUESTS: usize = 50;
const ROWS_PER_QUEST: usize = 40;
/// The quest whose key the pedlar buys.
const FAULTY_QUEST: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Each quest has an npc of its own.
    Apart,
    /// One npc's menu leads to every quest.
    OneNpc,
    /// Each quest is offered only once the one before it is done.
    Chain,
}

pub fn run() -> Result<()> {
    table::start("grs explore", &["Story", "Quests", "Rows", "States", "Findings", "Time"]);
    let shapes = [
        ("An npc for each quest", Shape::Apart),
        ("One npc for all quests", Shape::OneNpc),
        ("Each quest needs the one before", Shape::Chain),
    ];
    for (title, shape) in shapes {
        let folder = tempfile::tempdir()?;
        for (name, text) in sheets(shape)? {
            std::fs::write(folder.path().join(name), text)?;
        }
        let began = Instant::now();
        let compiled = grs_import::compile(&DiskFolder(folder.path().to_owned()));
        let database =
            compiled.database.ok_or_else(|| anyhow!("{title}: {:?}", compiled.diagnostics))?;
        let report = grs_explore::explore(
            &Arc::new(database),
            &compiled.sources,
            &Settings::default(),
            &Progress::default(),
        );
        let (report, time) = (
            report.map_err(|why| anyhow!(why))?,
            format!("{:.1} s", began.elapsed().as_secs_f64()),
        );
        let codes = Vec::from_iter(report.findings.iter().map(|it| it.code));
        ensure!(
            report.complete && codes == [Code::Softlock],
            "{title}: {codes:?} {:?}",
            report.undecided
        );
        table::row(&[&title, &report.quests, &report.rows, &report.states, &codes.len(), &time]);
    }
    Ok(())
}

/// Every quest has two routes and pays coins and experience. A pedlar buys and sells for those coins.
fn sheets(shape: Shape) -> Result<[(&'static str, String); 4]> {
    let mut dialog = "npc,node,criteria,say,option,effects,flags,next,ends\n".to_owned();
    let mut quests = "quest,stage,done,effects,next\n".to_owned();
    let mut items = "id,name,description\ncoin,Coin,Round.\napple,Apple,Red.\n".to_owned();
    let mut stocks = "id,contents\n".to_owned();
    for quest in 0..QUESTS {
        add_dialog(&mut dialog, quest, shape)?;
        writeln!(quests, "q{quest},find,has.key{quest}>0,,bring\n,,bribed{quest}=true,,bring")?;
        writeln!(quests, ",bring,settled{quest}=true,give coin 5; share xp 10,")?;
        writeln!(items, "key{quest},Key {quest},Iron.")?;
        writeln!(stocks, "chest{quest},key{quest} coin:2")?;
    }
    dialog += "Giver,start,,Who is next?,,,,,\nGiver,start,,,Goodbye.,,,,yes\nPedlar,start,,Wares!,,,,,\n";
    dialog += ",,,,Buy an apple.,take coin 3; give apple,,,\n,,,,Sell an apple.,take apple; give coin 2,,,\n";
    writeln!(
        dialog,
        ",,,,Sell the key.,take key{FAULTY_QUEST}; give coin 9,,,\n,,,,Goodbye.,,,,yes"
    )?;
    Ok([
        ("dialog.csv", dialog),
        ("quests.csv", quests),
        ("items.csv", items),
        ("stocks.csv", stocks),
    ])
}

fn add_dialog(dialog: &mut String, quest: usize, shape: Shape) -> Result<()> {
    let (npc, home) = match shape {
        Shape::OneNpc => ("Giver".to_owned(), format!("home{quest}")),
        _ => (format!("Giver{quest}"), "start".to_owned()),
    };
    let is = |status: &str| format!("quest.q{quest}=“{status}”");
    let gate = match quest.checked_sub(1).filter(|_| shape == Shape::Chain) {
        Some(earlier) => format!(" quest.q{earlier}=“done”"),
        None => String::new(),
    };
    let (none, open, done, bring) =
        (is("none"), is("open"), is("done"), format!("stage.q{quest}=“bring”"));
    let mut rows = vec![
        format!("{home},,Hello.,,,,,"),
        format!("{home},{open},Any luck?,,,,,"),
        format!("{home},{done},My hero.,,,,,"),
        format!("{home},{none}{gate},,Any work?,,,offer{quest},"),
        format!(
            "{home},{open} {bring},,Here is the key.,take key{quest}; flag settled{quest},,,yes"
        ),
        format!("{home},{open} bribed{quest}=true,,It is dealt with.,flag settled{quest},,,yes"),
        format!(
            "{home},{open} stage.q{quest}=“find”,,I know a locksmith.,flag bribed{quest},norepeat,,"
        ),
        format!("{home},,,Tell me a tale.,,,tale{quest}_0,"),
        format!("{home},,,Goodbye.,,,,yes"),
        format!("offer{quest},,I have lost my key.,,,,,"),
        format!("offer{quest},,,I will find it.,quest q{quest},,,yes"),
        format!("offer{quest},,,Not now.,,,{home},"),
    ];
    rows.extend(
        (shape == Shape::OneNpc).then(|| format!("start,,,About matter {quest}.,,,{home},")),
    );
    let tales = (ROWS_PER_QUEST - rows.len()).div_ceil(4);
    for tale in 0..tales {
        let (node, criteria) = (format!("tale{quest}_{tale}"), [&none, &open, &done][tale % 3]);
        let next =
            if tale + 1 < tales { format!("tale{quest}_{}", tale + 1) } else { home.clone() };
        rows.push(format!("{node},,Once upon a time.,,,,,"));
        rows.push(format!("{node},{criteria},,Is that true?,,norepeat,,"));
        rows.push(format!("{node},,,Go on.,,,{next},"));
        rows.push(format!("{node},,,Enough.,,,{home},"));
    }
    rows.iter().try_for_each(|row| writeln!(dialog, "{npc},{row}"))?;
    Ok(())
}
