use grs_core::{Position, Space};

use crate::*;

fn section(host: &TestHost) -> serde_json::Value {
    fn find(value: &serde_json::Value) -> Option<&serde_json::Value> {
        value.get("performer").or_else(|| value.as_object()?.values().find_map(find))
    }
    find(&saved(host)).expect("a performer is saved").clone()
}

#[test]
fn an_actor_without_a_goal_holds_no_behaviour_state() {
    let host = room("");
    let (ann, _) = seated(&host);
    assert!(section(&host)["act"].is_object());
    ann.stop_acting();
    host.play(2.0);
    assert!(section(&host)["act"].is_null());
    assert!(ann.report().steps.is_empty());
}

#[test]
fn a_load_restarts_the_step_and_drops_what_was_under_way() {
    let host = room("");
    let (ann, chair) = seated(&host);
    let save = saved(&host);
    ann.set_goal("wave");
    host.play(2.0);
    host.acts();
    load(&host, &save);
    assert_eq!(
        deeds(&host),
        ["Ann: cancel anim wave", "Ann: wave stopped", "Ann: goal sit at chair", "Ann: hold"]
    );
    assert_eq!(chair.users(), ["Ann"]);
    assert_eq!(saved(&host)["actors"], save["actors"]);
}

#[test]
fn an_ending_and_the_goal_after_it_are_saved() {
    let before = room("");
    let point = Mark::Point(Position { space: Space::Solid, point: [1.0, 2.5, 3.0] });
    seated(&before).0.try_goal("go_to", Some(point)).unwrap();
    let host = room("");
    let (ann, _) = (host.performer("Ann", false), host.object("chair", "sit", 2.0));
    load(&host, &saved(&before));
    host.play(1.5);
    assert_eq!(
        deeds(&host)[1..],
        ["Ann: anim get_up", "Ann: sit stopped", "Ann: goal go_to at a point", "Ann: move"]
    );
    assert_eq!(ann.report().goal.unwrap().1, Some(point));
}

#[test]
fn a_save_may_be_loaded_before_its_scene_is_built() {
    let before = room("");
    seated(&before);
    let host = room("");
    load(&host, &saved(&before));
    host.play(1.0);
    let (ann, _) = (host.performer("Ann", false), host.object("chair", "sit", 2.0));
    host.play(0.1);
    assert_eq!(ann.doing(), "sit at chair: hold");
}

#[test]
fn if_its_object_is_gone_a_loaded_actor_takes_its_exit() {
    let before = room("");
    seated(&before);
    let host = room("");
    host.performer("Ann", false);
    load(&host, &saved(&before));
    host.play(2.0);
    assert_eq!(deeds(&host), ["Ann: goal sit", "Ann: anim get_up", "Ann: sit stopped"]);
}

#[test]
fn a_step_is_found_again_in_edited_sheets_and_a_lost_one_ends_the_goal_by_its_exit() {
    for (old, new, doing) in [
        (",,hold,", ",,anim,fidget,,,,,\n,,hold,", "sit at chair: hold"),
        (",,hold,", ",,wait,9", "sit at chair: anim get_up"),
        ("sit,,call", "perch,,call", "sit at chair: anim get_up"),
    ] {
        let (host, edited) = (room(""), sheets("").replace(old, new));
        let (ann, chair) = seated(&host);
        let save = saved(&host);
        host.load("game", &edited);
        host.play(0.1);
        assert_eq!((ann.doing(), chair.users().len()), (doing.into(), 1));
        load(&host, &save);
        assert_eq!((ann.doing(), chair.users().len()), (doing.into(), 1));
    }
}

#[test]
fn when_an_offer_was_last_used_is_saved() {
    const NOD: &str = "nod,since>=30,anim,nod,,,,nowait,";
    let before = room(NOD);
    before.performer("Ann", false).set_goal("nod");
    before.play(20.0);
    let host = room(NOD);
    host.performer("Ann", true);
    host.object("shrine", "nod", 1.0);
    load(&host, &saved(&before));
    host.play(9.0);
    assert_eq!(host.acts(), NOTHING);
    host.play(2.0);
    assert_eq!(deeds(&host)[0], "Ann: goal nod at shrine");
}

#[test]
fn a_save_from_a_game_without_performers_leaves_everyone_idle() {
    let host = room("");
    let (ann, chair) = seated(&host);
    load(&host, &saved(&TestHost::new("name,concept,response\nA,hi,Hi")));
    assert_eq!((ann.doing(), chair.users()), ("idle".into(), vec![]));
}

#[test]
fn a_loaded_step_that_ends_with_no_exit_is_not_taken_up_again() {
    const PLAIN: &str = "go,,move,,,,,,9";
    let before = room(PLAIN);
    let (ann, _) = (before.performer("Ann", false), before.object("gate", "go", 2.0));
    ann.set_goal("go");
    for (has_gate, ending) in [(false, "Ann: go stopped"), (true, "Ann: go failed")] {
        let host = room(PLAIN);
        let ann = host.performer("Ann", false);
        has_gate.then(|| host.object("gate", "go", 2.0));
        load(&host, &saved(&before));
        _ = ann
            .report()
            .cue
            .map(|cue| host.engine(|it| grs_performer::finish(it, ann.id, cue.token, false)));
        host.play(1.0);
        let deeds = deeds(&host);
        assert!(deeds.len() <= 3 && deeds.last().unwrap() == ending, "{deeds:?}");
        assert_eq!((ann.doing(), host.problems.take()), ("idle".into(), vec![]));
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
