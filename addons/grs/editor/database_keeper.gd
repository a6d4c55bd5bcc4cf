@tool
extends RefCounted
## Keeps FOLDER/FOLDER.tres in step with the sheets in each folder.

const ConfigWriter := preload("config_writer.gd")
const CsvRouter := preload("csv_router.gd")
const Workspace := preload("workspace.gd")

## More warnings than this would bury the rest of the editor's output.
const WARNINGS_SHOWN: int = 50

## The errors that keep each folder's database out of date, for the folders that have any.
var errors_by_folder: Dictionary[String, PackedStringArray] = {}

## The state of each folder's files when it was last looked at.
var _fingerprints: Dictionary[String, String] = {}
## The folders with a file that could not be read. They are built once it can, changed or not.
var _unread: Dictionary[String, bool] = {}
## The folders whose database could not be written. Each sync tries again.
var _unwritten: Dictionary[String, bool] = {}
## The folders that name a file in the wrong case. Renaming the file mends that too.
var _miscased: Dictionary[String, bool] = {}
## A hash of what was last printed about each folder, and of the files that it was about.
var _reports: Dictionary[String, int] = {}
## The folders that had a rules sheet on this machine. A database that came without its sheets is
## never among them, and so is never removed.
var _built := ConfigFile.new()
var _built_path: String
var _workspace: Workspace


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	var editor_folder: String = EditorInterface.get_editor_paths().get_project_settings_dir()
	_built_path = editor_folder.path_join("grs_folders.cfg")
	_built.load(_built_path)


## Marks the folders of reimported files for a new look, since a file that is given to another
## importer does not itself change.
func mark_changed(paths: PackedStringArray) -> void:
	for path: String in paths:
		if CsvRouter.is_csv(path):
			_fingerprints.erase(path.get_base_dir())
	for folder: String in _miscased:
		_fingerprints.erase(folder)


## Whether a folder has a file that could not be read.
func is_waiting() -> bool:
	return not _unread.is_empty()


## Whether a folder that could not be read now can.
func can_go_on() -> bool:
	return _unread.keys().any(GrsDatabase._is_readable)


func sync(files: EditorFileSystem) -> void:
	var folders: PackedStringArray = _built_folders().duplicate()
	for folder: String in _fingerprints:
		if folder not in folders:
			folders.append(folder)
	_collect_folders(files.get_filesystem(), folders)
	for folder: String in folders:
		var stamp: String = GrsDatabase._stamp(folder)
		var is_freed: bool = folder in _unread and GrsDatabase._is_readable(folder)
		var has_changed: bool = _fingerprints.get(folder) != _fingerprint(folder, stamp)
		if has_changed or is_freed or folder in _unwritten:
			_update(folder, files)
			_fingerprints[folder] = _fingerprint(folder, stamp)
	_workspace.note_change()


## Collects the folders that may have sheets. Godot does not list workbooks, so this looks at the
## disk. An importer would make Godot list them, but would also take a game's other workbooks away
## from its exports.
func _collect_folders(directory: EditorFileSystemDirectory, folders: PackedStringArray) -> void:
	var folder: String = directory.get_path().simplify_path()
	if not GrsDatabase._stamp(folder).is_empty() and folder not in folders:
		folders.append(folder)
	for index: int in directory.get_subdir_count():
		_collect_folders(directory.get_subdir(index), folders)


func _fingerprint(folder: String, stamp: String) -> String:
	var path: String = GrsDatabase._database_path(folder)
	if not FileAccess.file_exists(path):
		return stamp
	return str([stamp, FileAccess.get_modified_time(path), FileAccess.get_size(path)])


func _update(folder: String, files: EditorFileSystem) -> void:
	var survey: Dictionary = GrsDatabase._survey(folder)
	var sheets: PackedStringArray = survey["sheets"]
	var has_database: bool = GrsDatabase._is_generated(GrsDatabase._database_path(folder))
	CsvRouter.adopt(sheets, files)
	errors_by_folder.erase(folder)
	_unwritten.erase(folder)
	_miscased.erase(folder)
	_mark(_unread, folder, survey["has_unreadable"])
	var is_expected: bool = has_database or not sheets.is_empty() or folder in _built_folders()
	if survey["has_rules"] or (survey["has_trouble"] and is_expected):
		_set_built(folder, true)
		_build(folder, files)
		return
	_workspace.studio.forget(folder)
	if folder in _built_folders():
		_set_built(folder, false)
		_remove_database(folder, files)
	elif not sheets.is_empty():
		var cause: String = "is not used, since its folder has no rules sheet."
		push_warning("GRS: " + _note(sheets[0], "no-rules-sheet", cause))


func _mark(folders: Dictionary[String, bool], folder: String, is_among: bool) -> void:
	if is_among:
		folders[folder] = true
	else:
		folders.erase(folder)


## Lists a problem with a whole file in the panel, and returns it as a message.
func _note(path: String, code: String, cause: String, is_error: bool = false) -> String:
	var problem: Dictionary = {
		"folder": path.get_base_dir(),
		"sheet": path.get_file(),
		"code": code,
		"cause": "this file " + cause,
		"is_error": is_error
	}
	_workspace.studio.note(problem)
	return "%s %s" % [path, cause]


func _build(folder: String, files: EditorFileSystem) -> void:
	var path: String = GrsDatabase._database_path(folder)
	var result: Dictionary = _workspace.studio.compile(folder)
	var warnings: PackedStringArray = result["warnings"]
	var errors: PackedStringArray = result["errors"]
	_mark(_unread, folder, "unreadable" in result["codes"])
	_mark(_miscased, folder, "wrong-case" in result["codes"])
	if GrsDatabase._is_in_the_way(path):
		var cause: String = "was not written by GRS, and is in the way. Move or rename it."
		errors.append(_note(path, "in-the-way", cause, true))
	var failure: String = ""
	if errors.is_empty() and result.has("tres"):
		failure = _workspace.studio.write_file(path, result["tres"])
	if not failure.is_empty():
		var cause: String = "cannot be written, and any earlier version is unchanged: %s." % failure
		errors.append(_note(path, "unwritable", cause, true))
		_unwritten[folder] = true
	# A new folder is built twice: as it is found, and as Godot imports its files.
	var report: int = [GrsDatabase._stamp(folder), warnings, errors].hash()
	if _reports.get(folder) != report:
		_reports[folder] = report
		_report(folder, warnings, errors)
	if not errors.is_empty():
		errors_by_folder[folder] = errors
	elif result.has("tres"):
		_announce(path, result["database"], files)
	_warn_of_leftovers(folder, path)


func _report(folder: String, warnings: PackedStringArray, errors: PackedStringArray) -> void:
	for warning: String in warnings.slice(0, WARNINGS_SHOWN):
		push_warning("GRS: " + warning)
	if warnings.size() > WARNINGS_SHOWN:
		var more: int = warnings.size() - WARNINGS_SHOWN
		push_warning(
			"GRS: %s has %d more warnings. The GRS screen lists them all." % [folder, more]
		)
	for error: String in errors:
		push_error("GRS: " + error)
	if not errors.is_empty():
		var path: String = GrsDatabase._database_path(folder)
		push_error("GRS: %s is not updated until the errors above are fixed." % path)


func _announce(path: String, database: GrsDatabase, files: EditorFileSystem) -> void:
	# Update any loaded copy, or the editor keeps the old database and may save it over this one.
	var loaded := ResourceLoader.get_cached_ref(path) as GrsDatabase
	if loaded != null:
		loaded._take_contents(database)
	files.update_file(path)
	print("GRS: updated ", path)


func _remove_database(folder: String, files: EditorFileSystem) -> void:
	var path: String = GrsDatabase._database_path(folder)
	if GrsDatabase._is_generated(path) and DirAccess.remove_absolute(path) == OK:
		files.update_file(path)
		print("GRS: removed %s, since its folder has no rules sheet any more" % path)


## Renaming a folder leaves its database behind under the old name, where it would go stale.
func _warn_of_leftovers(folder: String, current: String) -> void:
	for file_name: String in DirAccess.get_files_at(folder):
		var path: String = folder.path_join(file_name)
		var is_other: bool = path.get_extension() == "tres" and path != current
		if is_other and GrsDatabase._is_generated(path):
			var cause: String = "is not kept up to date. Load %s instead." % current
			push_warning("GRS: " + _note(path, "leftover", cause))


func _built_folders() -> PackedStringArray:
	return _built.get_value("databases", "folders", PackedStringArray())


func _set_built(folder: String, is_built: bool) -> void:
	var folders: PackedStringArray = _built_folders()
	if is_built == (folder in folders):
		return
	if is_built:
		folders.append(folder)
	else:
		folders.erase(folder)
	_built.set_value("databases", "folders", folders)
	ConfigWriter.save(_built, _built_path)
