//! The effects that rules can have. Each means the speaker, unless it names someone.

use grs_core::layer::Parameter::{Named, Number, Optional};
use grs_core::layer::{Call, FactRequest, LayerContext, VerbKind};
use grs_core::{Engine, Name, Query, Value, supplied};

use crate::Who;
use crate::actions::{self, DeedReport};
use crate::names::{A_DEED, A_DOER, A_FACTION, A_TARGET, SOMEONE};

pub(crate) const VERBS: &[VerbKind] = &[
    VerbKind { name: "deed", parameters: &[Named(A_DEED), Named(A_DOER), Optional(A_TARGET)] },
    VerbKind { name: "feel", parameters: &[Number, Number, Number] },
    VerbKind { name: "affinity", parameters: &[Named(SOMEONE), Number] },
    VerbKind { name: "gossip", parameters: &[Optional(SOMEONE)] },
    VerbKind { name: "broadcast", parameters: &[Named(A_FACTION)] },
    VerbKind { name: "join", parameters: &[Named(A_FACTION)] },
    VerbKind { name: "leave", parameters: &[Named(A_FACTION)] },
];

fn name(value: &Value) -> Name {
    Name::new(&value.to_string())
}

pub(crate) fn run(context: &LayerContext, call: &Call, cause: &Query) -> Result<(), String> {
    let meant = |fact: Option<&Name>, value: &Value| match fact {
        Some(fact) => context.with(|engine| {
            crate::characters::meant(
                FactRequest { engine, actor: call.actor, query: Some(cause) },
                fact,
                name(value),
            )
        }),
        None => Who::Named(name(value)),
    };
    let who = |place: usize| {
        let named = meant(call.origins[place].as_ref(), &call.arguments[place]);
        crate::characters::nearest(context, named, call.actor)
    };
    let number = |value| call.number(value);
    let speaker = Who::Actor(call.actor);
    let with_faction = |change: fn(&mut Engine, &Who, &Who) -> Result<bool, String>| {
        let faction = who(0);
        context.with(|engine| change(engine, &speaker, &faction)).map(drop)
    };
    match (call.verb.folded(), &call.arguments[..]) {
        ("deed", [kind, _, target @ ..]) => {
            let target = target.first().map(|_| who(2));
            let report = DeedReport { kind: name(kind), doer: who(1), target, witnesses: None };
            actions::report_deed(context, &report).map(drop)
        }
        ("feel", [pleasure, arousal, dominance]) => {
            let steps = [number(pleasure)?, number(arousal)?, number(dominance)?];
            context.with(|engine| actions::feel(engine, &speaker, steps))
        }
        ("affinity", [_, step]) => {
            let (subject, step) = (who(0), number(step)?);
            context.with(|engine| actions::move_affinity(engine, &speaker, &subject, step))
        }
        ("gossip", [_]) => actions::converse(context, [&speaker, &who(0)], false).map(drop),
        ("gossip", []) => {
            let from = cause.brings(&supplied::FROM);
            let from = from.ok_or("`gossip` needs a name, since the query is from nobody.")?;
            actions::converse(context, [&speaker, &meant(Some(&supplied::FROM), &from)], false)
                .map(drop)
        }
        ("broadcast", [_]) => {
            with_faction(|it, crier, all| actions::broadcast(it, crier, all).map(|it| it > 0))
        }
        ("join", [_]) => with_faction(actions::join),
        ("leave", [_]) => with_faction(actions::leave),
        (_, arguments) => {
            Err(format!("`{}` does not take {} arguments.", call.verb, arguments.len()))
        }
    }
}
