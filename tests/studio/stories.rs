use grs_studio::browse::{self, Search};
use grs_studio::playthrough::Action;
use grs_studio::story_playground::StoryPlayground;
use grs_studio::view::Link;

use crate::*;

pub const FORGE: &str = "npc,node,criteria,say,option,reply,locked,effects,flags,next,ends
    Marta,start,,Evening.,,,,,,,
    ,,quest.coal=“none”,,Any work?,,,,,work,
    ,,quest.coal=“open”,,Here is coal.,Good.,You have none.,take coal; quest coal done,,,yes
    ,,affinity>20,,A favour?,Anything.,,,norepeat,,
    ,,,,Bye.,,,,,,yes
    ,work,,I need coal.,,,,,,,
    ,,,,I'll go.,,,quest coal,,,yes
    ,,,,Not now.,,,,,start,
    == quests
    quest,title,stage,journal,done,effects,next
    coal,Coal,fetch,Find coal.,has.coal>0,,bring
    ,,bring,Bring it.,,give coin 5,
    == items
    id,name,description
    coal,Coal,Black.
    coin,Coin,Worn.
    == stocks
    id,contents
    crate,coal
    == factions
    name,parents
    Marta,
    == conversations
    conversation,concept,speaker,say
    Soup,banter,Em,Who had the soup?
    ,,Bo,It was cold.";

fn played(steps: &[&str]) -> StoryPlayground {
    let mut story = StoryPlayground::new(project(FORGE).library().clone());
    steps.iter().for_each(|step| story.take_typed(step));
    assert_eq!(story.view().steps_taken, steps.len(), "{:?}", texts(&story.view().headline));
    story
}

fn choices(story: &StoryPlayground) -> Vec<String> {
    lines(&story.choices("", ALL).rows)
}

fn value(story: &StoryPlayground, group: &str, name: &str) -> String {
    let group = story.state("", ALL).rows.into_iter().find(|it| it.key == group).unwrap();
    group.children.into_iter().find(|it| it.key == name).unwrap().cells[1].text.clone()
}

#[test]
fn each_closed_option_says_why_and_leads_to_its_cell() {
    let mut story = played(&["talk Marta", "choose Any work?", "choose I'll go.", "talk Marta"]);
    let rows = choices(&story);
    assert_eq!(rows[0], "Bye. | ");
    let starts = [
        "Any work? | Hidden: needs quest.coal",
        "Here is coal. | Locked with “You have none.”",
        "A favour? | Hidden: needs affinity>20",
    ];
    starts
        .iter()
        .for_each(|start| assert!(rows.iter().any(|it| it.starts_with(start)), "{rows:#?}"));
    let key = story.choices("any work", ALL).rows.remove(0).key;
    assert!(matches!(story.choose(&key), Some(Link::Row { row: 3, column, .. }) if column == "C"));
    assert_eq!(story.view().steps_taken, 4);
}

#[test]
fn edits_of_items_quests_and_feelings_change_the_offer_and_can_be_taken_back() {
    let mut story = played(&["talk Marta"]);
    story.edit("Quests", "coal", "fetch");
    story.edit("Items", "coal", "2");
    story.edit("Feelings", "Marta about Player", "50");
    assert_eq!(
        keys(&story.choices("", 3)),
        ["choose Here is coal.", "choose A favour?", "choose Bye."]
    );
    assert_eq!(value(&story, "Quests", "coal"), "bring");
    story.edit("Items", "coal", "many");
    assert_eq!((story.view().steps_taken, story.view().headline.len()), (4, 2));
    story.go_to(1);
    assert_eq!(
        [value(&story, "Items", "coal"), value(&story, "Feelings", "Marta about Player")],
        ["0", "0"]
    );
}

#[test]
fn stepping_back_restores_all_and_another_choice_drops_the_steps_ahead() {
    let steps = [
        "talk Marta",
        "choose Any work?",
        "choose I'll go.",
        "take coal from crate",
        "talk Marta",
        "choose Here is coal.",
    ];
    let mut story = played(&steps);
    let whole = texts(&story.view().transcript);
    assert_eq!(value(&story, "Items", "coin"), "5");
    for count in (0..steps.len()).rev() {
        story.go_to(count);
        let fresh = played(&steps[..count]);
        assert_eq!(choices(&story), choices(&fresh));
        assert_eq!(value(&story, "Quests", "coal"), value(&fresh, "Quests", "coal"));
    }
    while story.step_forward() {}
    assert_eq!(texts(&story.view().transcript), whole);
    story.go_to(2);
    story.choose("choose Not now.");
    assert_eq!(story.view().next_step, None);
}

#[test]
fn an_edited_sheet_is_played_as_far_as_the_steps_still_go() {
    let mut story = played(&["talk Marta", "choose Any work?", "choose I'll go."]);
    story.follow(project(&FORGE.replace("I need coal.", "Coal please.")).library());
    assert!(texts(&story.view().transcript).contains(&"Marta   Coal please.".to_owned()));
    story.follow(project(&FORGE.replace("I'll go.", "Right away.")).library());
    let view = story.view();
    assert_eq!(view.steps_taken, 2);
    assert!(
        view.headline[1]
            .text()
            .starts_with("The next step, choose I'll go., can no longer be taken.")
    );
}

#[test]
fn a_conversation_is_played_to_its_end() {
    let said = texts(&played(&["converse Soup"]).view().transcript);
    assert_eq!(said[1..3], ["Em   Who had the soup?", "Bo   It was cold."]);
}

#[test]
fn browse_shows_no_internal_name() {
    let project = project(FORGE);
    let rows = browse::search(project.library(), &Search::default(), ALL).listing.rows;
    assert!(lines(&rows).iter().any(|it| it.starts_with("Marta, work: “I'll go.”")));
    for row in &rows {
        let place = browse::find(project.library(), &row.key).unwrap();
        let (page, chain) =
            (browse::page(project.library(), place), browse::chain(project.library(), place).nodes);
        let boxes =
            chain.iter().flat_map(|it| it.body.iter().map(|it| &it.text).chain([&it.title]));
        let shown = [
            vec![line(row), page.title.text()],
            texts(&page.asks),
            texts(&page.does),
            boxes.cloned().collect(),
        ]
        .concat()
        .join("\n");
        assert!(
            !shown.contains("story.")
                && (!row.key.contains('.')
                    || !shown.to_lowercase().contains(&row.key.to_lowercase())),
            "{shown}"
        );
    }
}

#[test]
fn each_step_reads_back_as_it_is_printed() {
    let steps = [
        "talk Old Tom:work as Lise",
        "choose Yes. #2",
        "choose Room #2 #1",
        "choose Go to Bo as you are",
        "leave",
        "open crate",
        "take coal from Old Tom",
        "use tonic",
        "read letter",
        "wait 1.5",
        "set map:\"a for b\" for Em",
        "unset night",
        "send hit to Old Tom",
        "converse Soup",
        "kill Wolf as slain",
        "quest coal done",
        "put coal at none",
        "hold coin 5",
        "feel -30 by Marta about Sam",
        "party Sam, Lise",
    ];
    for step in steps {
        assert_eq!(Action::parse(step).unwrap().to_string(), step);
    }
    for step in ["", "choose", "hold coin -1", "take coal", "wait soon", "feel x by A about B"] {
        assert!(Action::parse(step).is_err(), "{step}");
    }
}
