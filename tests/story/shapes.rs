//! Sheets in the shapes that writers give them before they have read the manual.

use grs_tests::{all_places, compile};

use crate::*;

#[test]
fn one_speaker_to_a_row_with_numbered_nodes_plays_as_a_script() {
    let sheet =
        "== dialog\nnode,npc,say,next\n10,Ada,Is it far?,20\n20,Ned,A mile.,30\n30,Ada,Lead on.,";
    assert_eq!(all_places(&compile(sheet)), NOTHING);
    assert_eq!(
        play(&scene(sheet, &["Ada", "Ned"]), "Ada", &[]),
        ["Ada: Is it far?", "Ned: A mile.", "Ada: Lead on."]
    );
}

#[test]
fn a_choice_beside_its_line_plays_as_a_question_and_an_answer() {
    let sheet =
        "== dialog\nnpc,node,say,option,next\nAda,1,Soup?,Gladly.,2\nAda,2,Mind the bowl.,,";
    assert_eq!(all_places(&compile(sheet)), NOTHING);
    assert_eq!(
        play(&scene(sheet, &["Ada"]), "Ada", &["Gladly."]),
        ["Ada: Soup?", "Ada: Mind the bowl."]
    );
}
