//! `GRS_PARSER` names the parser to fuzz.
#![no_main]

use grs_tests::parsers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match std::env::var("GRS_PARSER").as_deref() {
        Ok("sheet") => _ = parsers::sheet(bytes),
        Ok("workbook") => parsers::workbook(bytes),
        Ok("match") => _ = parsers::pattern(&text),
        Ok("then") => _ = parsers::then(&text),
        Ok("apply") => _ = parsers::apply(&text),
        Ok("effects") => _ = parsers::effects(&text),
        Ok("conversation") => parsers::conversation(&text),
        Ok("social") => parsers::social(&text),
        Ok("story") => parsers::story(&text),
        Ok("step") => parsers::step(&text),
        Ok("sum") => _ = parsers::sum(&text),
        Ok("template") => parsers::template(&text),
        Ok("save") => _ = serde_json::from_slice(bytes).map(parsers::save),
        Ok("save_bytes") => _ = parsers::save_bytes(bytes),
        _ => panic!("set GRS_PARSER to sheet, workbook, match, then, apply, effects, conversation, social, story, step, sum, template, save or save_bytes"),
    }
});
