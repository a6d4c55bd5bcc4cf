//! Which databases the views show, and what the inspector says.

use std::collections::BTreeMap;
use std::sync::Arc;

use grs_studio::project::Project;
use grs_studio::{summary, vocabulary};

use crate::{YARD, project, texts, update};

const OTHER: &str = "name,concept,response\nOther,hi,Hi";

fn rules(project: &Project) -> Vec<String> {
    project.library().entries.iter().map(|entry| entry.name.to_string()).collect()
}

#[test]
fn sheets_with_errors_leave_their_last_good_rules_in_view() {
    let mut project = project(OTHER);
    update(&mut project, "res://talk", "name,concept,odds,response\nNew,hi,x,Hi");
    assert_eq!(rules(&project), ["Other"]);
    assert!(project.overview().folders[0].is_behind);
    project.forget("res://talk");
    assert!(rules(&project).is_empty() && project.overview().errors == 0);
}

#[test]
fn a_database_without_sheets_is_read_once_for_each_change() {
    let (mut project, reads) = (Project::default(), std::cell::Cell::new(0));
    for stamp in ["first", "first", "second"] {
        project.set_stored(&[("res://bought".into(), stamp.into())].into(), |_| {
            reads.update(|count| count + 1);
            Some(Arc::new(grs_tests::database(OTHER)))
        });
    }
    assert_eq!((reads.get(), rules(&project)), (2, vec!["Other".into()]));
    project.set_stored(&BTreeMap::new(), |_| None);
    assert!(rules(&project).is_empty());
}

#[test]
fn databases_load_in_the_order_of_the_setting_and_a_choice_hides_no_problem() {
    let mut project = project("name,concept,response,colour\nFirst,hi,Hi,red");
    update(&mut project, "res://extra", OTHER);
    project.set_listed(vec!["res://talk".into()]);
    assert_eq!(rules(&project), ["First", "Other"]);
    project.choose(vec!["res://extra".into()]);
    assert_eq!((rules(&project), project.overview().warnings), (vec!["Other".into()], 1));
}

#[test]
fn a_summary_counts_what_is_there_and_says_if_it_is_out_of_date() {
    let (mut project, database) = (project(OTHER), grs_tests::database(YARD));
    let summary = summary::of(&project, "res://talk", Ok(&database));
    let counts: Vec<&str> = summary.figures.iter().map(|(_, count)| count.as_str()).collect();
    assert_eq!(counts, ["6", "7", "0", "0", "1", "4", "2"]);
    assert_eq!(
        texts(&summary.paragraphs),
        ["Up to date with its sheets.", "Speakers: Bo, Em", "Concepts: hit, idle, saw_hit, thanks"]
    );
    update(&mut project, "res://talk", "name,concept,odds,response\nNew,hi,x,Hi");
    let status = |folder| summary::of(&project, folder, Ok(&database)).paragraphs[0].text();
    assert_eq!(status("res://talk"), "Out of date: its sheets have 1 error.");
    assert_eq!(status("res://bought"), "Its sheets are not in this project.");
}

#[test]
fn an_unknown_concept_is_doubted_and_an_unknown_speaker_only_if_it_looks_like_a_slip() {
    let project = project("name,who,concept,response\nA,Emily,greet,Hi");
    let known = project.vocabulary();
    let concept =
        |name: &str| vocabulary::unknown_name_warning("concept", &name.into(), &known.concepts);
    let speaker =
        |name: &str| vocabulary::unknown_name_warning("speaker", &name.into(), &known.actors);
    assert_eq!(concept("dance").unwrap(), "The sheets name no concept “dance”.");
    assert!(speaker("Emliy").unwrap().ends_with("did you mean “Emily”?"));
    assert_eq!([concept("GREET"), concept(""), speaker("Guard")], [None, None, None]);
}
