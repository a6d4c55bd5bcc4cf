//! BBCode, read as Godot's `RichTextLabel` reads it.

mod inserting;
mod resources;

pub(crate) use inserting::insert;
pub use resources::{resource_paths, without_resources};

/// The tags that take no parameter, and that a closing tag ends.
const PLAIN: &[&str] = &[
    "b",
    "i",
    "u",
    "s",
    "code",
    "cell",
    "center",
    "fill",
    "left",
    "right",
    "ul",
    "ol",
    "indent",
    "p",
    "url",
    "ol type=1",
    "ol type=a",
    "ol type=A",
    "ol type=i",
    "ol type=I",
];
/// Any tag that starts with one of these is that tag, and a closing tag ends it too.
const STARTS: &[&str] = &[
    "table=",
    "cell=",
    "cell ",
    "u ",
    "s ",
    "ul bullet=",
    "lang=",
    "p ",
    "url ",
    "url=",
    "hint=",
    "dropcap",
    "img",
    "color=",
    "outline_color=",
    "font_size=",
    "opentype_features=",
    "otf=",
    "font=",
    "font ",
    "outline_size=",
    "bgcolor=",
    "fgcolor=",
];
const EFFECTS: &[&str] = &["fade", "shake", "wave", "tornado", "rainbow", "pulse"];
/// The tags for Unicode control characters. They need no closing tag and show no letter.
const CONTROLS: &[&str] = &[
    "lrm", "rlm", "lre", "rle", "lro", "rlo", "pdf", "alm", "lri", "rli", "fsi", "pdi", "zwj",
    "zwnj", "wj", "shy",
];

/// What Godot does with a tag that it knows.
enum Builtin {
    Opens,
    /// The tag needs no closing tag, and shows this character or none.
    Shows(Option<char>),
}

/// Returns what Godot does with a tag, or `None` if it has no such tag. `tag` is the text between
/// the brackets.
fn builtin(tag: &str) -> Option<Builtin> {
    let code = |hex: &str| u32::from_str_radix(hex.trim_start_matches("0x"), 16).ok();
    Some(match tag {
        "lb" => Builtin::Shows(Some('[')),
        "rb" => Builtin::Shows(Some(']')),
        "br" => Builtin::Shows(Some('\n')),
        _ if tag.starts_with("char=") => Builtin::Shows(code(&tag[5..]).and_then(char::from_u32)),
        _ if tag.starts_with("hr") || CONTROLS.contains(&tag) => Builtin::Shows(None),
        _ if PLAIN.contains(&tag) || EFFECTS.contains(&name_of(tag)) => Builtin::Opens,
        _ => STARTS.iter().any(|start| tag.starts_with(start)).then_some(Builtin::Opens)?,
    })
}

fn name_of(tag: &str) -> &str {
    tag.split([' ', '=']).next().unwrap_or(tag)
}

/// Returns the offsets at which `wanted` occurs outside quotes.
fn unquoted(text: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let mut quote = None;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match quote {
            Some(open) if byte == open => quote = None,
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            None if byte == wanted => return Some(at),
            _ => {}
        }
        None
    })
}

/// Returns the text between a `[` and its `]`, given the text after the `[`.
fn tag_at(after: &str) -> Option<&str> {
    unquoted(after, b']').next().map(|end| &after[..end])
}

/// The text that the player sees. A tag that Godot lacks is shown as it is written, unless the line
/// closes it too, which marks it as one of the game's own effects.
pub fn visible_text(text: &str) -> String {
    read(text, |_| {}).0
}

/// What is unusual about a text's tags.
#[derive(Default)]
pub struct Markup {
    /// What stands in brackets and reaches the player as it is.
    pub shown: Vec<String>,
    /// The names of the tags that Godot lacks and that the text closes.
    pub effects: Vec<String>,
    /// The names of the tags that are never closed.
    pub open: Vec<String>,
}

enum Oddity<'a> {
    Shown(&'a str),
    Effect(&'a str),
}

impl Markup {
    pub fn of(text: &str) -> Self {
        let mut markup = Self::default();
        let (_, open) = read(text, |oddity| match oddity {
            Oddity::Shown(text) => markup.shown.push(text.to_owned()),
            Oddity::Effect(name) => markup.effects.push(name.to_owned()),
        });
        Self { open: open.into_iter().map(str::to_owned).collect(), ..markup }
    }
}

/// Returns the visible text, and the tags that are still open at its end.
fn read<'a>(mut rest: &'a str, mut note: impl FnMut(Oddity<'a>)) -> (String, Vec<&'a str>) {
    let (mut shown, mut open) = (String::new(), Vec::new());
    while let Some((text, after)) = rest.split_once('[') {
        let Some(tag) = tag_at(after) else {
            note(Oddity::Shown(&rest[text.len()..]));
            break;
        };
        shown.push_str(text);
        let (whole, beyond) = rest[text.len()..].split_at(tag.len() + 2);
        let is_effect =
            || is_word(name_of(tag)) && beyond.contains(&format!("[/{}]", name_of(tag)));
        rest = match (tag.strip_prefix('/').filter(|_| !open.is_empty()), builtin(tag)) {
            (Some(name), _) => {
                if open.pop_if(|last| *last == name).is_none() {
                    shown.push_str(whole);
                    note(Oddity::Shown(whole));
                }
                beyond
            }
            (_, Some(Builtin::Shows(character))) => {
                shown.extend(character);
                beyond
            }
            (_, None) if !is_effect() => {
                shown.push('[');
                note(Oddity::Shown(whole));
                after
            }
            (_, known) => {
                known.is_none().then(|| note(Oddity::Effect(name_of(tag))));
                open.push(name_of(tag));
                let path = if tag.starts_with("img") {
                    beyond.find('[').unwrap_or(beyond.len())
                } else {
                    0
                };
                &beyond[path..]
            }
        };
    }
    (shown + rest, open)
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}
