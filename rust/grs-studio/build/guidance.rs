//! What the starter workbook tells a writer about each column.

pub enum Choices {
    Free,
    Words(&'static [&'static str]),
    /// The names on another tab.
    NamesOf(&'static str),
}

pub fn choices(sheet: &str, header: &str) -> Choices {
    match (sheet, header) {
        ("rules", "flags") => Choices::Words(&["norepeat", "first", "last", "norepeat peractor"]),
        ("responses", "flags") => Choices::Words(&[
            "sequential",
            "permitrepeats",
            "norepeat",
            "peractor",
            "first",
            "last",
        ]),
        (_, "responsetype") => Choices::Words(&["say", "log", "group", "anim", "sound"]),
        (_, "delay") => Choices::Words(&["manual"]),
        (_, "priority") => Choices::Words(&["nopriority", "0", "1", "5", "10"]),
        (_, "optional") => Choices::Words(&["yes", "no"]),
        (_, "type") => Choices::Words(&["number", "text", "bool"]),
        (_, "concept") => Choices::NamesOf("concepts"),
        (_, "criteria") => Choices::NamesOf("criteria"),
        (_, "responses") => Choices::NamesOf("responses"),
        (_, "fact") => Choices::NamesOf("facts"),
        (_, "rule") => Choices::NamesOf("rules"),
        _ => Choices::Free,
    }
}

pub fn note(sheet: &str, header: &str) -> &'static str {
    match (sheet, header) {
        ("rules", "name") => {
            "Names the rule, with no spaces. Rows below with no name are more lines for it. A # before \
             the name switches it off."
        }
        ("responses", "name") => "Names a group of lines. Rows below with no name belong to it.",
        ("criteria", "name") => "Names a test that rules can list, with no spaces.",
        ("concepts", "name") => "Something that happens in the game.",
        ("facts", "name") => {
            "A fact that the game supplies. Any other that no rule writes gets a warning."
        }
        ("tests", "name") => "Starts a test afresh. Rows below with no name go on from it.",
        ("rules", "who") => "Who may say it. Blank is anyone; Em|Bo is either.",
        ("tests", "who") => "Who is asked.",
        (_, "concept") => "What has happened, such as hit.",
        (_, "criteria") => {
            "What must be true, with spaces between: Hurt !Met health<30 map=\"old town\". The rule \
             that tests the most wins."
        }
        ("rules", "flags") => {
            "norepeat: only once. first or last: before or after all other rules. On a row with no \
             name, they are that line's."
        }
        ("responses", "flags") => {
            "For the group: sequential, permitrepeats, norepeat, peractor. For a line: first, last, \
             norepeat."
        }
        (_, "response") => "The line. {health} becomes that fact's value.",
        (_, "then") => {
            "Who is asked next, and about what: Bo introduce. Also self, from, any or all. Seconds \
             to wait may follow."
        }
        (_, "responses") => "Groups from the responses tab, in place of lines on this one.",
        (_, "applyactor") => {
            "Facts for the speaker to remember: met:1, seen:++1, or alert:1:30 for 30 seconds."
        }
        (_, "applyworld") => "Facts for everyone to remember, written like applyactor.",
        ("rules", "cooldown") => "Seconds before the rule can fire again.",
        ("concepts", "cooldown") => "Seconds before anyone answers this concept again.",
        (_, "id") => {
            "A lasting key for recordings, translations and saves. Without one, a reworded line is a new line."
        }
        (_, "audio") => "The recording, as in res://voice/hello.ogg.",
        (_, "responsetype") => {
            "Blank is say. group draws from another group. Any other word is for the game."
        }
        (_, "delay") => {
            "Seconds that the line lasts, or manual. Blank goes by its audio or its length."
        }
        (_, "odds") => "The percent chance that it plays once drawn. Blank is 100.",
        (_, "resaydelay") => "Seconds before this line can play again.",
        ("responses", "weight") => "Its share of the draw. Blank is 1.",
        ("criteria", "weight") => "What it adds to a rule's score. Blank is 1.",
        (_, "fact") => "The fact to test.",
        (_, "match") => {
            "Such as 5, <30, >30,<50, \"rain\"|\"snow\", !=\"Em\", exists or missing. Text needs quotes."
        }
        (_, "optional") => "If yes, it adds to the score when it holds, and never stops a rule.",
        (_, "priority") => {
            "A higher number interrupts a lower. nopriority is for background chatter."
        }
        (_, "wait") => "Seconds that a busy actor keeps this in mind.",
        (_, "type") => "number, text or bool.",
        (_, "default") => "The value while the game has not set the fact.",
        (_, "facts") => "The situation: health:20 map:\"old town\".",
        (_, "rule") => "The rule that should win, or none for silence.",
        (_, "line") => "A line that the winning rule should have, or its id.",
        _ => "For people. It never affects play.",
    }
}

/// In characters.
pub fn width(header: &str) -> f64 {
    match header {
        "notes" | "description" => 64.0,
        "response" | "line" => 38.0,
        "name" | "criteria" | "then" | "facts" | "rule" => 18.0,
        "who" | "odds" | "delay" | "wait" => 9.0,
        _ => 14.0,
    }
}
