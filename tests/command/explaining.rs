use serde_json::json;

use crate::{WorkDir, each};

const RULES: &str = "name,who,concept,criteria,response
BoHit,Bo,hit,,Oof
EmHit,Em,hit,,Hey!
EmHurt,Em,hit,health<30,\"That hurt, {attacker}.\"
EmDrowning,Em,hit,health<5 map=“sea”,Glub
";

#[test]
fn it_gives_the_winner_its_lines_and_the_speakers_own_near_misses_first() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    work_dir.expect(
        "explain . em hit health=12 attacker:Sam",
        0,
        &[
            "EmHurt wins",
            "\"That hurt, Sam.\"",
            "loses with score 2",
            "needs health<5 (health is 12, from the query)",
        ],
    );
    let explained = work_dir.json("explain . em hit health=12", 0);
    assert_eq!(
        (&explained["outcome"], &explained["best"]),
        (&json!("would_fire"), &json!(["EmHurt"]))
    );
    assert_eq!(each(&explained["rules"], "name"), ["EmHurt", "EmHit", "EmDrowning", "BoHit"]);
    assert_eq!(
        explained["rules"][2]["terms"][2]["facts"],
        json!([{"name": "health", "value": 12, "origin": "query"}])
    );
}

#[test]
fn a_slip_in_any_name_is_pointed_out() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    work_dir.expect(
        "explain . Emm hti helth=1",
        0,
        &["no rule can fire", "mean `hit`?", "mean `Em`?", "mean `health`?"],
    );
    work_dir.expect("explain . Em hit health", 2, &["gives no value"]);
}
