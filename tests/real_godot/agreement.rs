//! Holds `grs simulate` and both modes of the Playground to what a real game says on the same seed.

use std::rc::Rc;
use std::sync::Arc;

use grs_studio::library::Library;
use grs_studio::playground::Playground;
use grs_studio::project::Project;
use grs_studio::story_playground::StoryPlayground;
use grs_studio::view::Paragraph;
use serde_json::{Value, json};
use xtask::process;

use crate::scratch::Scratch;

const CAST: [&str; 6] = ["Al", "Bo", "Cy", "Em", "Marta", "Player"];

const SHEETS: [(&str, &str); 7] = [
    ("actors", "name,talk_group,channels\nEm,squad,radio\nBo,squad,\nAl,,radio\nCy,,\n"),
    ("concepts", "name,priority,channel\nreport,,radio\ncopy,,radio\nalarm,5,\n"),
    (
        "rules",
        "name,concept,criteria,response,odds,then\n\
         Idle,idle,,I hum.,80,any nod 0.3\n,,,I roll {randomnum}.,,all nod\n,,,I yawn at length.,,\n\
         Hurt,idle,health<30,It hurts.,,\n\
         Nod,nod,,Yes.,,\n,,,Quite so.,,\nShrug,nod,,So what {from}?,,\n\
         Alarm,alarm,,Look out!,,all duck\nDuck,duck,,Down!,,\n,,,Not again!,,\n\
         Report,report,,All quiet here.,,all copy\nCopy,copy,,Copy that.,,\n,,,Roger.,,\n",
    ),
    (
        "conversations",
        "conversation,concept,speaker,say\nSoup,banter,Em,Who had the soup?\n,,Bo,It was cold.\n",
    ),
    (
        "dialog",
        "npc,node,criteria,say,option,reply,effects,next,ends\n\
         Marta,start,,Evening.,,,,,\n,,,Hello there.,,,,,\n,,randomnum<50,,Toss a coin.,Heads.,,,\n\
         ,,has.coal>0,,Here is coal.,Thanks.,take coal,,yes\n,,,,Any news?,,,news,\n,,,,Bye.,,,,yes\n\
         ,news,,None.,,,,start,\n,,,Plenty.,,,,start,\n",
    ),
    ("items", "id,name,description\ncoal,Coal,Black.\n"),
    ("stocks", "id,contents\ncrate,coal:3\n"),
];

fn project() -> Scratch {
    let project = Scratch::new();
    SHEETS.iter().for_each(|(name, text)| project.write(&format!("talk/{name}.csv"), text));
    project.import_cleanly();
    project.bring("games/replayed.gd", "game.gd");
    project.add_game_scene();
    project
}

/// Returns what the game says. `plan` holds the keys in which it differs from the usual one.
fn heard_in_game(project: &Scratch, plan: Value) -> Vec<String> {
    let mut whole =
        json!({"cast": CAST, "talk_groups": {}, "channels": {}, "is_timed": false, "seconds": 0});
    whole.as_object_mut().unwrap().extend(plan.as_object().unwrap().clone());
    project.write("plan.json", &whole.to_string());
    project.headless(&["res://game.tscn"]).unwrap().clean().unwrap();
    serde_json::from_str(&project.read("heard.json")).unwrap()
}

fn library(project: &Scratch) -> Rc<Library> {
    let compiled = grs_import::compile(&grs_import::DiskFolder(project.folder.join("talk")));
    let mut studio = Project::default();
    studio.update(
        "res://talk",
        Some((Arc::new(compiled.database.unwrap()), compiled.sources)),
        &[],
    );
    studio.library().clone()
}

/// Returns the lines of a transcript, each of which follows its speaker's name.
fn said(transcript: &[Paragraph]) -> Vec<String> {
    let line = |paragraph: &Paragraph| {
        let is_said = |it: &&[grs_studio::view::Span]| {
            it[0].text.ends_with("  ") && CAST.contains(&it[0].text.trim())
        };
        let pair = paragraph.spans.windows(2).find(is_said)?;
        Some(format!("{}: {}", pair[0].text.trim(), pair[1].text))
    };
    transcript.iter().filter_map(line).collect()
}

fn assert_varied(heard: &[String], parts: &[&str]) {
    for part in parts {
        assert!(heard.iter().any(|it| it.contains(part)), "no {part:?} in {heard:#?}");
    }
}

#[test]
fn simulate_says_what_the_game_says_at_the_same_times() {
    let project = project();
    for seed in [3, 4] {
        let mut command = process::cargo();
        command.args(["run", "--quiet", "--locked", "--package", "grs-cli", "--", "simulate"]);
        command.arg(project.folder.join("talk")).args(["--seed", &seed.to_string()]);
        command.args(
            "--minutes 10 --rate 40 --talk-group pair=Al,Cy --channel radio=Cy --format json"
                .split(' '),
        );
        let run: Value = serde_json::from_str(&process::stdout(&mut command).unwrap()).unwrap();
        let lines = run["transcript"].as_array().unwrap().iter().filter(|it| it["type"] == "say");
        let text = |it: &Value, key| it[key].as_str().unwrap().to_owned();
        let lines = lines.map(|it| {
            format!("{:.2} {}: {}", it["time"].as_f64().unwrap(), text(it, "who"), text(it, "text"))
        });
        let simulated = Vec::from_iter(lines);
        assert_varied(
            &simulated,
            &["Cy: Copy", "Al: Roger", "Heads", "Thanks", "It hurts", "cold", "I roll"],
        );
        let mut plan = json!({
            "seed": seed, "steps": run["steps"], "cast": run["actors"], "is_timed": true, "seconds": 600,
            "talk_groups": {"Al": "pair", "Cy": "pair"}, "channels": {"Cy": ["radio"]},
        });
        assert_eq!(heard_in_game(&project, plan.clone()), simulated);

        // The comparison would be worth little if it held without the talk group.
        plan["steps"]
            .as_array_mut()
            .unwrap()
            .retain(|it| it["step"].as_str().unwrap().starts_with("send"));
        let with_group = heard_in_game(&project, plan.clone());
        plan["talk_groups"] = json!({});
        assert_ne!(heard_in_game(&project, plan), with_group);
    }
}

#[test]
fn the_playground_says_what_the_game_says() {
    let project = project();
    let library = library(&project);
    let sends =
        [("idle", "Em"), ("alarm", "Al"), ("report", "Em"), ("banter", "Em"), ("idle", "Cy")];
    let send = |number: usize| format!("send {} to {}", sends[number % 5].0, sends[number % 5].1);

    let (mut story, mut steps) = (StoryPlayground::new(library.clone()), Vec::new());
    story.set_seed(7);
    for number in 0..90 {
        let rows = story.choices("", usize::MAX).rows;
        let open = Vec::from_iter(
            rows.into_iter().map(|it| it.key).filter(|it| !it.starts_with("closed")),
        );
        let is_send = !story.view().is_talking && number % 4 != 0;
        steps.push(if is_send { send(number) } else { open[number * 7 / 4 % open.len()].clone() });
        story.take_typed(&steps[number]);
        assert_eq!(story.view().steps_taken, steps.len(), "{:?}", story.view().headline);
    }
    let played = said(&story.view().transcript);
    assert_varied(
        &played,
        &["Marta: Evening", "Marta: Hello", "Al: Copy", "cold", "I roll", "Down"],
    );
    let as_json = |steps: Vec<String>| Vec::from_iter(steps.iter().map(|it| json!({"step": it})));
    assert_eq!(heard_in_game(&project, json!({"seed": 7, "steps": as_json(steps)})), played);

    let mut query = Playground::new(library, 1);
    query.set_seed(11);
    for (concept, who) in sends.iter().cycle().take(20) {
        query.ask(who, concept);
        query.view("", 10);
        query.play();
    }
    let played = said(query.transcript());
    assert_varied(&played, &["Al: Copy", "cold", "I roll", "Down"]);
    let plan =
        json!({"seed": 11, "steps": as_json((0..20).map(send).collect()), "cast": CAST[..5]});
    assert_eq!(heard_in_game(&project, plan), played);
}
