@tool
extends EditorExportPlugin
## Keeps sheets and editor code out of an export, brings in the files that its databases name, and
## fails an export that would give a broken game.

const CsvRouter := preload("csv_router.gd")
const DatabaseKeeper := preload("database_keeper.gd")
const ExportLibraries := preload("export_libraries.gd")
const ExportSelection := preload("export_selection.gd")

const EXTENSION: String = ExportLibraries.EXTENSION
const AUTOLOAD: String = ExportSelection.ADDON + "grs.gd"
const GAME_ARGUMENTS: Array[String] = ["--export-release", "--export-debug"]
const PACK_ARGUMENTS: Array[String] = ["--export-pack", "--export-patch"]

var keeper: DatabaseKeeper

var _selection: ExportSelection
## Whether the export is only a pack, such as a patch, which holds no library.
var _is_pack: bool = false
## Whether the export is a game that can start, and not an addition to one.
var _is_game: bool = false
var _has_scripts: bool = false
var _main_scene: String
var _exported: Dictionary[String, bool] = {}


# Plugins run in order of name, and Godot's "GDScript" would take the editor's scripts first.
func _get_name() -> String:
	return "0 GRS"


# Godot's usual web engine cannot load an extension, and the export would not say so.
func _get_export_options_overrides(platform: EditorExportPlatform) -> Dictionary:
	return {"variant/extensions_support": true} if platform.get_os_name() == "Web" else {}


func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _export_begin(
	features: PackedStringArray, _is_debug: bool, out_path: String, _flags: int
) -> void:
	keeper.sync(EditorInterface.get_resource_filesystem())
	_selection = ExportSelection.new(get_export_preset(), features)
	_is_pack = out_path.get_extension() == "pck" or _has_argument(PACK_ARGUMENTS)
	_is_game = false
	_has_scripts = false
	_main_scene = ResourceUID.ensure_path(_selection.setting("application/run/main_scene"))
	_exported.clear()
	# The export dialog may make a zip as a game or as a pack.
	if not _is_pack and (out_path.get_extension() != "zip" or _has_argument(GAME_ARGUMENTS)):
		_begin_game()


func _export_file(path_or_uid: String, type: String, features: PackedStringArray) -> void:
	var path: String = ResourceUID.ensure_path(path_or_uid)
	var is_sheet: bool = CsvRouter.is_csv(path) and CsvRouter.is_imported_as_sheet(path)
	if is_sheet or path in _exported or ExportSelection.is_for_editor(path):
		skip()
		return
	_exported[path] = true
	# A pack that can start by itself needs all that a game does.
	if _main_scene in _exported and EXTENSION in _exported:
		_begin_game()
	if type == "GrsDatabase":
		_follow_database(path)
	elif path == EXTENSION and not _is_pack:
		var platform: String = get_export_platform().get_os_name()
		for problem: String in ExportLibraries.problems(platform, features):
			_fail(problem)
	elif type == "GDScript" and path.begins_with(ExportSelection.ADDON) and path != AUTOLOAD:
		_add_scripts()


func _export_end() -> void:
	for folder: String in keeper.errors_by_folder:
		var path: String = GrsDatabase._database_path(folder)
		var has_older: bool = FileAccess.file_exists(path)
		# A database that was never built may be one that the export should have had.
		if path in _exported or not (has_older or _selection.is_excluded(path)):
			var outcome: String = "an older database" if has_older else "no database for them"
			var errors: String = "\n".join(keeper.errors_by_folder[folder])
			_fail(
				"The sheets in %s have errors, so the game gets %s.\n%s" % [folder, outcome, errors]
			)
	for listed: String in _selection.listed_databases() if _is_game else PackedStringArray():
		var path: String = ResourceUID.ensure_path(listed).simplify_path()
		if path.begins_with("res://") and path not in _exported:
			_fail("The setting grs/databases lists %s, which is not in the export." % path)
	# Godot loads only the extensions that the preset itself names, so this one cannot be added.
	if _is_game and EXTENSION not in _exported and AUTOLOAD in _exported:
		_fail(
			(
				"The preset leaves out %s, so the game will not start. " % EXTENSION
				+ "Add *.gdextension to its filters for files to export."
			)
		)


func _begin_game() -> void:
	if _is_game:
		return
	_is_game = true
	_add_scripts()
	for listed: String in _selection.listed_databases():
		# Windows and macOS would find the file in any case, and the game would then miss it.
		var path: String = ResourceUID.ensure_path(listed)
		if GrsDatabase._spellings([path])[0] == path:
			_add(path)


func _add_scripts() -> void:
	if not _has_scripts:
		_has_scripts = true
		for script: String in ExportSelection.runtime_scripts():
			_add(script)


## Checks an exported database, and brings in the files that it names.
func _follow_database(path: String) -> void:
	var database := load(path) as GrsDatabase
	if database == null or database.has_errors():
		_fail("%s is damaged, so the game cannot load it. Build it again from its sheets." % path)
		return
	var named := PackedStringArray()
	var voice_path: Variant = _selection.setting("grs/voice_path")
	for written: String in database._named_paths(voice_path if voice_path is String else ""):
		named.append(ResourceUID.ensure_path(written) if written.begins_with("uid:") else written)
	var spellings: PackedStringArray = GrsDatabase._spellings(named)
	for index: int in named.size():
		var file: String = named[index]
		if spellings[index] == file and not file.is_empty():
			var local: String = file if file.is_absolute_path() else "res://" + file
			for version: String in _selection.remaps_of(local) + PackedStringArray([local]):
				_add(version)
		elif not spellings[index].is_empty():
			var cause: String = "%s names %s, but the file is %s. An exported game tells them apart."
			_fail(cause % [path, file, spellings[index]])
		elif not file.begins_with("user://"):
			get_export_platform().add_message(
				EditorExportPlatform.EXPORT_MESSAGE_WARNING,
				"GRS",
				"%s names the file %s, which does not exist." % [path, file]
			)


## Adds a resource to an export of chosen files as Godot would: an imported one as what was made of
## it, and with all it needs.
func _add(path_or_uid: String) -> void:
	var path: String = ResourceUID.ensure_path(path_or_uid).simplify_path()
	if not _selection.is_selective or path in _exported or _selection.is_excluded(path):
		return
	if not FileAccess.file_exists(path):
		return
	_exported[path] = true
	var config := ConfigFile.new()
	var files: Array = [path]
	if FileAccess.file_exists(path + ".import") and config.load(path + ".import") == OK:
		var is_kept: bool = config.get_value("remap", "importer", "") == "keep"
		files = (
			files if is_kept else [path + ".import"] + config.get_value("deps", "dest_files", [])
		)
	for file: String in files:
		add_file(file, FileAccess.get_file_as_bytes(file), false)
	for dependency: String in ResourceLoader.get_dependencies(path):
		_add(dependency.get_slice("::", 0))
	if EditorInterface.get_resource_filesystem().get_file_type(path) == "GrsDatabase":
		_follow_database(path)


func _fail(text: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "GRS", text)
	if not (_has_argument(GAME_ARGUMENTS) or _has_argument(PACK_ARGUMENTS)):
		return
	# Godot sets the exit code to 0 after the export, and unloads the plugins. The scene tree ends
	# later still, and needs no script to set the code again.
	var tree := Engine.get_main_loop() as SceneTree
	if not tree.root.tree_exiting.is_connected(tree.quit.bind(1)):
		tree.root.tree_exiting.connect(tree.quit.bind(1))


func _has_argument(arguments: Array[String]) -> bool:
	return Array(OS.get_cmdline_args()).any(arguments.has)
