//! GRS's public classes, as Godot itself reports them.

use std::collections::HashMap;

use anyhow::Result;
use roxmltree::{Document, Node};

use crate::project::Project;
use crate::{addon, paths};

const DUMP_HELP: &str = include_str!("../../dump_help.gd");

pub struct Class {
    pub name: String,
    pub base: String,
    pub help: String,
    /// The file of a class that is written in GDScript.
    pub script: Option<String>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Property { is_writable: bool },
    Method { is_static: bool },
    Signal,
}

pub struct Member {
    pub kind: Kind,
    pub name: String,
    /// The type of a property, or the type that a method returns.
    pub type_name: String,
    pub parameters: Vec<Parameter>,
    pub help: String,
}

pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub default: Option<String>,
}

fn attribute(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

fn child<'a>(node: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|it| it.has_tag_name(tag))
}

fn type_name(node: Node) -> String {
    node.attribute("enum").or(node.attribute("type")).unwrap_or("void").to_owned()
}

/// Returns the key of a class or a member, as `Class.tag.name`.
fn key(node: Node) -> String {
    let class = attribute(node.document().root_element(), "name");
    format!("{class}.{}.{}", node.tag_name().name(), attribute(node, "name"))
}

fn help_of(node: Node) -> String {
    let parts = [Some(node), child(node, "brief_description"), child(node, "description")];
    let texts = parts.into_iter().flatten().filter_map(|it| it.text());
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

fn member(node: Node, is_script: bool, help: &HashMap<String, String>) -> Option<Member> {
    let kind = match node.tag_name().name() {
        "member" => {
            Kind::Property { is_writable: is_script || !attribute(node, "setter").is_empty() }
        }
        "method" => Kind::Method { is_static: attribute(node, "qualifiers").contains("static") },
        "signal" => Kind::Signal,
        _ => return None,
    };
    let parameters = node.children().filter(|it| it.has_tag_name("param")).map(|it| Parameter {
        name: attribute(it, "name"),
        type_name: type_name(it),
        default: it.attribute("default").map(str::to_owned),
    });
    Some(Member {
        kind,
        name: Some(attribute(node, "name")).filter(|it| !it.starts_with('_'))?,
        type_name: type_name(child(node, "return").unwrap_or(node)),
        parameters: parameters.collect(),
        help: help.get(&key(node)).cloned().unwrap_or_else(|| help_of(node)),
    })
}

/// Asks Godot for the classes in a scratch project that has the addon, and sorts them by name.
pub fn read(project: &Project) -> Result<Vec<Class>> {
    let text = |file: &str| std::fs::read_to_string(project.folder.join(file));
    project.import()?.clean()?;
    paths::write(&project.folder.join("dump_help.gd"), DUMP_HELP)?;
    project.headless(&["--script", "res://dump_help.gd"])?.clean()?;
    let mut help = HashMap::new();
    for page in serde_json::from_str::<Vec<String>>(&text("help.json")?)? {
        let page = Document::parse(page.trim())?;
        help.extend(page.descendants().map(|node| (key(node), help_of(node))));
    }

    let addon = project.folder.join(addon::FOLDER);
    let mut scripts = HashMap::new();
    for file in
        paths::files_below(&addon)?.iter().filter(|it| it.extension() == Some("gd".as_ref()))
    {
        let file = format!("{}/{}", addon::FOLDER, file.to_string_lossy().replace('\\', "/"));
        let name =
            text(&file)?.lines().find_map(|it| Some(it.strip_prefix("class_name ")?.to_owned()));
        scripts.extend(name.map(|name| (name, format!("res://{file}"))));
    }

    let out = project.folder.join("api");
    std::fs::create_dir_all(&out)?;
    let doctool = ["--doctool", &out.to_string_lossy()];
    project.headless(&[&doctool[..], &["--gdextension-docs"]].concat())?;
    project.headless(&[&doctool[..], &["--gdscript-docs", "res://addons/grs"]].concat())?;
    let mut classes = Vec::new();
    for file in paths::files_below(&out)? {
        let page = text(&format!("api/{}", file.display()))?;
        let page = Document::parse(&page)?;
        let (root, name) = (page.root_element(), attribute(page.root_element(), "name"));
        // A script's inner classes have a dot in their name.
        if name.starts_with("Grs") && !name.contains('.') {
            let script = scripts.get(&name).cloned();
            let members = root.descendants().filter_map(|it| member(it, script.is_some(), &help));
            classes.push(Class {
                base: attribute(root, "inherits"),
                help: help.get(&key(root)).cloned().unwrap_or_else(|| help_of(root)),
                members: members.collect(),
                script,
                name,
            });
        }
    }
    classes.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(classes)
}
