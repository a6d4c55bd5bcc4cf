//! The optional layers, and what is checked alike for all of them.
//!
//! A layer's module reads, checks and stores its sheets. Its facts and verbs come from its
//! [`LayerKind`].

pub(crate) mod made_rules;
pub(crate) mod mind;
pub(crate) mod performer;
pub(crate) mod social;
pub(crate) mod story;

use std::cell::LazyCell;

use grs_core::Name;
use grs_core::database::{Effect, Listed, Operand, Verb};
use grs_core::layer::{FactFamily, LayerKind, Parameter};

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::lint::mentions::{self, Mentions};
use crate::read::Draft;

/// Every layer that GRS has.
pub static LAYERS: [&LayerKind; 4] =
    [&grs_mind::MIND, &grs_social::SOCIAL, &grs_story::STORY, &grs_performer::PERFORMER];

type Check = for<'a> fn(&'a Draft<'a>, &Mentions<'a>, &[SheetKind], &mut Report);

/// The layers that a folder has sheets or effects of.
pub(crate) struct InUse(Vec<&'static LayerKind>);

impl InUse {
    pub fn of(draft: &Draft) -> Self {
        let layers = [
            (&grs_mind::MIND, draft.mind.has_sheets),
            (&grs_social::SOCIAL, draft.social.has_sheets),
            (&grs_story::STORY, draft.story.has_sheets),
            (&grs_performer::PERFORMER, draft.performer.has_sheets),
        ];
        Self(
            layers
                .into_iter()
                .filter(|(kind, has_sheets)| *has_sheets || kind.is_used_by(&draft.database))
                .map(|it| it.0)
                .collect(),
        )
    }

    pub fn has(&self, layer: &LayerKind) -> bool {
        self.0.iter().any(|kind| kind.name == layer.name)
    }

    /// The layer that supplies a fact, and how.
    pub fn supplier(&self, fact: &Name) -> Option<(&'static LayerKind, &'static FactFamily)> {
        self.0.iter().find_map(|&kind| Some((kind, kind.family(fact)?)))
    }

    pub fn families(&self) -> impl Iterator<Item = &'static FactFamily> {
        self.0.iter().flat_map(|kind| kind.facts)
    }
}

pub(crate) fn check(draft: &Draft, lost_kinds: &[SheetKind], report: &mut Report) {
    for (effect, place) in draft.effects().filter(|_| !lost_kinds.contains(&SheetKind::Verbs)) {
        if let Err(fault) = check_effect(effect, &draft.database.verbs) {
            let is_off = draft.verbs.switched_off.contains(&effect.verb);
            report.add(
                place,
                if is_off { fault.help("its row is switched off with `#`") } else { fault },
            );
        }
    }
    let in_use = InUse::of(draft);
    check_writes(draft, &in_use, report);
    let checks: [(_, Check); 4] = [
        (&grs_mind::MIND, mind::check),
        (&grs_social::SOCIAL, social::check),
        (&grs_story::STORY, story::check),
        (&grs_performer::PERFORMER, performer::check),
    ];
    let mentions = LazyCell::new(|| mentions::gather(draft));
    for (_, check) in checks.into_iter().filter(|(layer, _)| in_use.has(layer)) {
        check(draft, &mentions, lost_kinds, report);
    }
}

pub(crate) fn check_effect(effect: &Effect, declared: &[Verb]) -> Result<(), Fault> {
    let (count, shown) = (effect.arguments.len(), Shown(effect.verb.as_str()));
    let misused = |cause: String, form: String| {
        let form = format!("{} {form}", effect.verb);
        Err(Fault::new(Code::BadEffect, cause)
            .help(format!("write {}, with `;` before the next effect", Shown(form.trim_end()))))
    };
    let miscount =
        || format!("{shown} does not take {count} argument{}", if count == 1 { "" } else { "s" });
    if let Some(verb) = declared.iter().find(|verb| verb.name == effect.verb) {
        let form = || Listed(&verb.parameters, " ").to_string().to_uppercase();
        return match verb.takes(count) {
            true => Ok(()),
            false if verb.parameters.is_empty() => Err(Fault::new(Code::BadEffect, miscount())
                .help("list them under `arguments` in the verbs sheet, or put `;` before the next effect")),
            false => misused(miscount(), form()),
        };
    }
    let Some(verb) = LAYERS.iter().find_map(|layer| layer.verb(&effect.verb)) else {
        let built_in = LAYERS.iter().flat_map(|layer| layer.verbs).map(|verb| verb.name);
        let known = built_in.chain(declared.iter().map(|verb| verb.name.as_str()));
        let synonym =
            matches!(effect.verb.folded(), "kill" | "die").then_some(grs_story::names::FATE_VERB);
        return Err(Fault::new(Code::UnknownVerb, format!("no verb is named {shown}"))
            .help("if the game has it, list it in a verbs sheet; a fact is set under `applyactor`")
            .did_you_mean(synonym.or_else(|| grs_core::nearest(effect.verb.as_str(), known))));
    };
    let title = |parameter: &Parameter| match parameter {
        Parameter::Number => "NUMBER".to_owned(),
        Parameter::Named(item) => item.to_uppercase(),
        Parameter::Optional(item) | Parameter::Count(item) => format!("{}?", item.to_uppercase()),
    };
    let form = || verb.parameters.iter().map(title).collect::<Vec<_>>().join(" ");
    let is_mistyped = |(parameter, argument): (&Parameter, &Operand)| matches!((parameter, argument), (Parameter::Number | Parameter::Count(_), Operand::Literal(it)) if it.number().is_none());
    if !verb.takes(count) {
        misused(miscount(), form())
    } else if verb.parameters.iter().zip(&effect.arguments).any(is_mistyped) {
        misused(format!("{} gives text for a number", Shown(&effect.to_string())), form())
    } else {
        Ok(())
    }
}

/// A layer's facts go before stored ones.
fn check_writes(draft: &Draft, in_use: &InUse, report: &mut Report) {
    for (rule, row) in draft.database.rules.iter().zip(&draft.rule_rows) {
        let columns =
            [(&rule.actor_writes, Column::ApplyActor), (&rule.world_writes, Column::ApplyWorld)];
        for (write, column) in
            columns.iter().flat_map(|(writes, column)| writes.iter().map(move |it| (it, *column)))
        {
            let Some((layer, _)) = in_use.supplier(&write.fact) else { continue };
            let fact = Shown(write.fact.as_str());
            let cause = format!(
                "a {} supplies {fact} itself, which hides what is written here",
                layer.node
            );
            let help = match layer.verb(&write.fact) {
                Some(verb) if verb.parameters == [Parameter::Number] => {
                    format!("change it under `effects`, as in `{} 5`", verb.name)
                }
                Some(verb) => format!("change it under `effects`, with the verb `{}`", verb.name),
                None if write.fact.as_str().contains('.')
                    && layer.name == grs_story::STORY.name =>
                {
                    "change it under `effects`, with `fate`, `give`, `take`, `quest` or `share`"
                        .to_owned()
                }
                None if write.fact.folded().starts_with(grs_performer::names::OF_OBJECT) => {
                    "change an object's fact under a step's `applyobject`, without `object.`"
                        .to_owned()
                }
                None => "choose another name".to_owned(),
            };
            report.add(row.place(column), Fault::new(Code::HiddenFact, cause).help(help));
        }
    }
}
