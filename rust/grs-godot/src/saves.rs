//! Writes and loads saves as dictionaries, as bytes and as files.

use std::io::ErrorKind;
use std::sync::{Mutex, PoisonError};

use godot::classes::FileAccess;
use godot::global::Error;
use godot::prelude::*;
use grs_core::{Engine, Packed, SaveCopy, SaveError};

use crate::runtime::RUNTIME;
use crate::{convert, disk, engine, json, process, voice};

/// Takes a copy of the state, and converts it once the engine is free for the game again.
fn save<T>(finish: fn(SaveCopy) -> Result<T, String>) -> Option<T> {
    if !process::on_main_thread() {
        RUNTIME.with(|engine| engine.work_ahead_of_save())();
    }
    convert::or_report(engine::read_between_steps(Engine::copy_for_save).and_then(finish))
}

pub fn to_dictionary() -> VarDictionary {
    save(SaveCopy::into_json).map(|state| json::to_variant(&state).to()).unwrap_or_default()
}

pub fn to_bytes() -> Option<Vec<u8>> {
    Some(save(SaveCopy::into_packed)?.to_bytes())
}

fn load(restore: impl FnOnce(&mut Engine) -> Result<(), SaveError>) -> Result<(), String> {
    engine::update_between_steps(restore)
        .ok_or("calls nest too deep")?
        .map_err(|error| error.to_string())?;
    voice::silence_all();
    Ok(())
}

fn code(what: &str, loaded: Result<(), String>) -> Error {
    convert::error_code(loaded.map_err(|why| format!("{what} was not loaded, since {why}.")))
}

pub fn from_dictionary(state: &Variant) -> Error {
    code(
        "the save",
        json::from_variant(state).and_then(|state| load(|engine| engine.load_state(state))),
    )
}

fn load_bytes(bytes: &[u8]) -> Result<(), String> {
    let packed = Packed::from_bytes(bytes).map_err(|error| error.to_string())?;
    load(|engine| engine.load_packed(&packed))
}

pub fn from_bytes(bytes: &[u8]) -> Error {
    code("the save", load_bytes(bytes))
}

pub fn to_file(path: &GString) -> Error {
    // Threads save one at a time, so that the file ends up with the later state.
    static WRITING: Mutex<()> = Mutex::new(());
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(bytes) = to_bytes() else { return Error::FAILED };
    let Err(error) = disk::write_file(path, &bytes) else {
        return Error::OK;
    };
    let (code, why) = match error.kind() {
        ErrorKind::NotFound => (Error::ERR_FILE_BAD_PATH, "its folder does not exist".into()),
        ErrorKind::PermissionDenied => (Error::ERR_FILE_NO_PERMISSION, error.to_string()),
        _ => (Error::ERR_FILE_CANT_WRITE, error.to_string()),
    };
    godot_error!("GRS: {path} was not written, and any earlier file is as it was: {why}.");
    code
}

/// Loads a save file, which may also hold `save_state` as JSON. A missing file is not reported,
/// since a new game has none.
pub fn from_file(path: &GString) -> Error {
    if !FileAccess::file_exists(path) {
        return Error::ERR_FILE_NOT_FOUND;
    }
    let bytes = FileAccess::get_file_as_bytes(path);
    let loaded = match serde_json::from_slice(bytes.as_slice()) {
        Ok(state) => load(|engine| engine.load_state(state)),
        Err(_) => load_bytes(bytes.as_slice()),
    };
    code(&path.to_string(), loaded)
}
