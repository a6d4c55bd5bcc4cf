//! How each of Godot's types is spelt and converted in C#.

use anyhow::{Result, bail};

/// A type of GRS's API. Each conversion is C# with `$` for the value.
pub struct Type {
    pub name: String,
    to_variant: String,
    from_variant: String,
    is_object: bool,
}

/// Engine classes that the API uses. Any other type is an error, and not a guess that may not
/// compile.
const ENGINE_CLASSES: [&str; 10] = [
    "AnimationPlayer",
    "AnimationTree",
    "AudioStream",
    "Control",
    "Node",
    "Node2D",
    "Node3D",
    "Resource",
    "Texture2D",
    "Theme",
];

impl Type {
    pub fn of(godot: &str) -> Result<Self> {
        let new = |name: &str, to: &str, from: &str| Self {
            name: name.to_owned(),
            to_variant: to.to_owned(),
            from_variant: from.to_owned(),
            is_object: false,
        };
        let plain = |name: &str| new(name, "Variant.From($)", &format!("$.As<{name}>()"));
        Ok(match (godot, godot.strip_suffix("[]")) {
            (_, Some(item)) if item.starts_with("Grs") => new(
                &format!("{item}[]"),
                "Interop.ToArray($)",
                &format!("Interop.FromArray($, {item}.From)"),
            ),
            (_, Some(item)) => plain(&format!("Godot.Collections.Array<{}>", Self::of(item)?.name)),
            ("Array" | "Dictionary", _) => plain(&format!("Godot.Collections.{godot}")),
            ("void" | "Variant", _) => new(godot, "$", "$"),
            ("bool" | "Callable" | "Error" | "StringName" | "Vector2" | "Vector3", _) => {
                plain(godot)
            }
            ("int", _) => plain("long"),
            ("float", _) => plain("double"),
            ("String", _) => plain("string"),
            ("PackedByteArray", _) => plain("byte[]"),
            ("PackedStringArray", _) => plain("string[]"),
            _ if godot.starts_with("Grs") => Self {
                is_object: true,
                ..new(godot, "(Variant)$", &format!("{godot}.From($.AsGodotObject())"))
            },
            _ if ENGINE_CLASSES.contains(&godot) => Self {
                is_object: true,
                ..new(godot, "Interop.ToVariant($)", &format!("$.As<{godot}>()"))
            },
            _ => bail!("the C# generator does not know the type {godot}; add it to {}", file!()),
        })
    }

    pub fn to_variant(&self, value: &str) -> String {
        self.to_variant.replace('$', value)
    }

    pub fn read_from(&self, variant: &str) -> String {
        self.from_variant.replace('$', variant)
    }

    /// Returns a default as C# can write it, and the argument that is then passed for `name`.
    pub fn optional(&self, name: &str, default: &str) -> Result<(String, String)> {
        let or_else =
            |fallback: &str| ("null".into(), self.to_variant(&format!("{name} ?? {fallback}")));
        Ok(match (self.name.as_str(), default) {
            ("bool" | "long" | "double" | "string", _) => (default.into(), self.to_variant(name)),
            ("Variant", "null") => ("default".into(), name.into()),
            (_, "null") if self.is_object => ("null".into(), self.to_variant(name)),
            ("StringName", _) => {
                or_else(&format!("new StringName({})", default.trim_start_matches('&')))
            }
            (_, "{}" | "[]") => or_else(&format!("new {}()", self.name)),
            (_, "PackedStringArray()") => or_else("Array.Empty<string>()"),
            _ => bail!("the C# generator cannot write the default {default} of `{name}`"),
        })
    }
}
