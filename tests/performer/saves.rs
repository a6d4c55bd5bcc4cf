use grs_core::{Position, Space};

use crate::*;

fn section(stage: &TestHost) -> serde_json::Value {
    fn find(value: &serde_json::Value) -> Option<&serde_json::Value> {
        value.get("performer").or_else(|| value.as_object()?.values().find_map(find))
    }
    find(&saved(stage)).expect("a performer is saved").clone()
}

#[test]
fn an_actor_without_a_goal_holds_no_behaviour_state() {
    let stage = room("");
    let (ann, _) = seated(&stage);
    assert!(section(&stage)["act"].is_object());
    ann.stop_acting();
    stage.play(2.0);
    assert!(section(&stage)["act"].is_null());
    assert!(ann.report().steps.is_empty());
}

#[test]
fn a_load_restarts_the_step_and_drops_what_was_under_way() {
    let stage = room("");
    let (ann, chair) = seated(&stage);
    let save = saved(&stage);
    ann.set_goal("wave");
    stage.play(2.0);
    stage.acts();
    load(&stage, &save);
    assert_eq!(
        deeds(&stage),
        ["Ann: cancel anim wave", "Ann: wave stopped", "Ann: goal sit at chair", "Ann: hold"]
    );
    assert_eq!(chair.users(), ["Ann"]);
    assert_eq!(saved(&stage)["actors"], save["actors"]);
}

#[test]
fn an_ending_and_the_goal_after_it_are_saved() {
    let before = room("");
    let point = Mark::Point(Position { space: Space::Solid, point: [1.0, 2.5, 3.0] });
    seated(&before).0.try_goal("go_to", Some(point)).unwrap();
    let stage = room("");
    let (ann, _) = (stage.performer("Ann", false), stage.object("chair", "sit", 2.0));
    load(&stage, &saved(&before));
    stage.play(1.5);
    assert_eq!(
        deeds(&stage)[1..],
        ["Ann: anim get_up", "Ann: sit stopped", "Ann: goal go_to at a point", "Ann: move"]
    );
    assert_eq!(ann.report().goal.unwrap().1, Some(point));
}

#[test]
fn a_save_may_be_loaded_before_its_scene_is_built() {
    let before = room("");
    seated(&before);
    let stage = room("");
    load(&stage, &saved(&before));
    stage.play(1.0);
    let (ann, _) = (stage.performer("Ann", false), stage.object("chair", "sit", 2.0));
    stage.play(0.1);
    assert_eq!(ann.doing(), "sit at chair: hold");
}

#[test]
fn if_its_object_is_gone_a_loaded_actor_takes_its_exit() {
    let before = room("");
    seated(&before);
    let stage = room("");
    stage.performer("Ann", false);
    load(&stage, &saved(&before));
    stage.play(2.0);
    assert_eq!(deeds(&stage), ["Ann: goal sit", "Ann: anim get_up", "Ann: sit stopped"]);
}

#[test]
fn a_step_is_found_again_in_edited_sheets_and_a_lost_one_ends_the_goal_by_its_exit() {
    for (old, new, doing) in [
        (",,hold,", ",,anim,fidget,,,,,\n,,hold,", "sit at chair: hold"),
        (",,hold,", ",,wait,9", "sit at chair: anim get_up"),
        ("sit,,call", "perch,,call", "sit at chair: anim get_up"),
    ] {
        let (stage, edited) = (room(""), sheets("").replace(old, new));
        let (ann, chair) = seated(&stage);
        let save = saved(&stage);
        stage.load("game", &edited);
        stage.play(0.1);
        assert_eq!((ann.doing(), chair.users().len()), (doing.into(), 1));
        load(&stage, &save);
        assert_eq!((ann.doing(), chair.users().len()), (doing.into(), 1));
    }
}

#[test]
fn when_an_offer_was_last_used_is_saved() {
    const NOD: &str = "nod,since>=30,anim,nod,,,,nowait,";
    let before = room(NOD);
    before.performer("Ann", false).set_goal("nod");
    before.play(20.0);
    let stage = room(NOD);
    stage.performer("Ann", true);
    stage.object("shrine", "nod", 1.0);
    load(&stage, &saved(&before));
    stage.play(9.0);
    assert_eq!(stage.acts(), NOTHING);
    stage.play(2.0);
    assert_eq!(deeds(&stage)[0], "Ann: goal nod at shrine");
}

#[test]
fn a_save_from_a_game_without_performers_leaves_everyone_idle() {
    let stage = room("");
    let (ann, chair) = seated(&stage);
    load(&stage, &saved(&TestHost::new("name,concept,response\nA,hi,Hi")));
    assert_eq!((ann.doing(), chair.users()), ("idle".into(), vec![]));
}

#[test]
fn a_loaded_step_that_ends_with_no_exit_is_not_taken_up_again() {
    const PLAIN: &str = "go,,move,,,,,,9";
    let before = room(PLAIN);
    let (ann, _) = (before.performer("Ann", false), before.object("gate", "go", 2.0));
    ann.set_goal("go");
    for (has_gate, ending) in [(false, "Ann: go stopped"), (true, "Ann: go failed")] {
        let stage = room(PLAIN);
        let ann = stage.performer("Ann", false);
        has_gate.then(|| stage.object("gate", "go", 2.0));
        load(&stage, &saved(&before));
        _ = ann
            .report()
            .cue
            .map(|cue| stage.engine(|it| grs_performer::finish(it, ann.id, cue.token, false)));
        stage.play(1.0);
        let deeds = deeds(&stage);
        assert!(deeds.len() <= 3 && deeds.last().unwrap() == ending, "{deeds:?}");
        assert_eq!((ann.doing(), stage.problems.take()), ("idle".into(), vec![]));
    }
}

#[test]
fn a_step_knows_the_animations_since_the_last_move_and_so_does_a_loaded_one() {
    let sheets = "nap,,anim,yawn\n,,move,bed\n,,anim,lie\n,tired=1,anim,sigh\n,,call,wave
        ,,anim,lie\n,,wait,9";
    let poses = |ann: Actor| {
        let cue = ann.report().cue.unwrap();
        format!(
            "{}: {}",
            cue.text,
            Vec::from_iter(cue.poses.iter().map(|it| it.as_str())).join(" ")
        )
    };
    let before = room(sheets);
    let ann = before.performer("Ann", false);
    ann.set_goal("nap");
    before.play(0.5);
    for expected in ["yawn: ", "bed: ", "lie: ", "wave: lie", "lie: wave", "9: wave lie"] {
        assert_eq!(poses(ann), expected);
        let after = room(sheets);
        let loaded = after.performer("Ann", false);
        load(&after, &saved(&before));
        assert_eq!(poses(loaded), expected);
        before.play(1.0);
    }
}
