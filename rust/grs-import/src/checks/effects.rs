//! Every verb must exist and get its arguments, and no rule may write a fact that a layer supplies.

use grs_core::database::conversation::{self, CONVERSE};
use grs_core::database::{Effect, Listed, Operand, Verb};
use grs_core::layer::Parameter;

use super::mentions;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, SWITCHED_OFF};
use crate::registry::{LAYER_IMPORTS, LAYERS, LayersInUse};
use crate::sheets::{conversations, verbs};

pub(super) fn check_verbs(draft: &Draft, report: &mut Report) {
    for (effect, place) in draft.effects().filter(|_| !draft.is_lost(&verbs::SPEC)) {
        if let Err(fault) = check_effect(effect, &draft.database.verbs) {
            let is_off = draft.names(&verbs::SPEC).switched_off.contains(&effect.verb);
            report.add(place, if is_off { fault.help(SWITCHED_OFF) } else { fault });
        } else if let [Operand::Literal(name)] = &effect.arguments[..]
            && effect.verb == *CONVERSE
            && !effect.is_the_games
            && !draft.is_lost(&conversations::SPEC)
        {
            draft.names(&conversations::SPEC).expect(&name.to_name(), place, report);
        }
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
                .help("list its arguments under `arguments` in the verbs sheet, or put `;` before the next effect")),
            false => misused(miscount(), form()),
        };
    }
    let built_in = || LAYERS.iter().flat_map(|layer| layer.verbs).chain(conversation::VERBS);
    let Some(verb) = built_in().find(|verb| verb.name == effect.verb.folded()) else {
        let known =
            built_in().map(|verb| verb.name).chain(declared.iter().map(|verb| verb.name.as_str()));
        let synonym = LAYER_IMPORTS.iter().find_map(|layer| layer.verb_meant_by(&effect.verb));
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
    let is_mistyped = |(parameter, argument): (&Parameter, &Operand)| {
        matches!(parameter, Parameter::Number | Parameter::Count(_))
            && matches!(argument, Operand::Literal(it) if it.number().is_none())
    };
    if !verb.takes(count) {
        misused(miscount(), form())
    } else if verb.parameters.iter().zip(&effect.arguments).any(is_mistyped) {
        misused(format!("{} gives text for a number", Shown(&effect.to_string())), form())
    } else {
        Ok(())
    }
}

/// Reports writes to a layer's facts. They have no effect, since a layer's facts hide stored ones.
pub(super) fn check_writes(draft: &Draft, in_use: &LayersInUse, report: &mut Report) {
    for (write, place) in mentions::writes(draft) {
        let Some((layer, _)) = in_use.supplier(&write.fact) else { continue };
        let fact = Shown(write.fact.as_str());
        let cause = format!(
            "a {} supplies {fact} itself, which hides what is written here",
            layer.kind().node
        );
        let help = match layer.kind().verb(&write.fact) {
            Some(verb) if verb.parameters == [Parameter::Number] => {
                format!("change it under `effects`, as in `{} 5`", verb.name)
            }
            Some(verb) => format!("change it under `effects`, with the verb `{}`", verb.name),
            None => layer.advice_for_write(&write.fact).unwrap_or("choose another name").to_owned(),
        };
        report.add(place, Fault::new(Code::HiddenFact, cause).help(help));
    }
}
