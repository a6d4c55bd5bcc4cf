@tool
extends EditorExportPlugin
## Keeps sheets and editor code out of an export, and brings in the clips that its databases name.

const CsvRouter := preload("csv_router.gd")
const DatabaseKeeper := preload("database_keeper.gd")
const ExportLibraries := preload("export_libraries.gd")

const EDITOR_FOLDERS: Array[String] = ["res://addons/grs/editor/", "res://addons/grs/icons/"]
## Godot does not follow a script's `preload`s when it exports only chosen files.
const PRELOADED: Array[String] = [
	"res://addons/grs/display/balloon.gd",
	"res://addons/grs/display/text_box.gd",
	"res://addons/grs/driver/poses.gd",
	"res://addons/grs/driver/rig.gd",
	"res://addons/grs/driver/rig_2d.gd",
	"res://addons/grs/driver/rig_3d.gd",
	"res://addons/grs/driver/walk.gd",
]
const EXTENSION: String = ExportLibraries.EXTENSION
const REMAPS_SETTING: String = "internationalization/locale/translation_remaps"

var keeper: DatabaseKeeper

## Whether the preset exports only chosen files and what they depend on. Godot cannot see that a
## game depends on a clip, or on a database that only the project settings list.
var _is_selective: bool = false
## Whether the export is only a pack, such as a patch, which holds no library.
var _is_pack: bool = false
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
	_features: PackedStringArray, _is_debug: bool, out_path: String, _flags: int
) -> void:
	_is_pack = out_path.get_extension() == "pck"
	keeper.sync(EditorInterface.get_resource_filesystem())
	for folder: String in keeper.errors_by_folder:
		var has_older: bool = FileAccess.file_exists(GrsDatabase._database_path(folder))
		var outcome: String = "an older database" if has_older else "no database for them"
		var summary: String = (
			"The sheets in %s have errors, so the game gets %s." % [folder, outcome]
		)
		var errors: String = "\n".join(keeper.errors_by_folder[folder])
		_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, summary + "\n" + errors)
	_exported.clear()
	_is_selective = (
		get_export_preset().get_export_filter()
		in [EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES]
	)
	if _is_selective:
		for path: String in PRELOADED:
			_add(path)
		for listed: String in GrsDatabase._listed_paths():
			_add(ResourceUID.ensure_path(listed))
			_add_clips_of(ResourceUID.ensure_path(listed))


func _export_file(path_or_uid: String, type: String, features: PackedStringArray) -> void:
	var path: String = ResourceUID.ensure_path(path_or_uid)
	var is_sheet: bool = CsvRouter.is_csv(path) and CsvRouter.is_imported_as_sheet(path)
	if is_sheet or path in _exported or EDITOR_FOLDERS.any(path.begins_with):
		skip()
		return
	_exported[path] = true
	if type == "GrsDatabase":
		_add_clips_of(path)
	elif path == EXTENSION and not _is_pack:
		var platform: String = get_export_platform().get_os_name()
		for problem: String in ExportLibraries.problems(platform, features):
			_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, problem)


# Godot loads only the extensions that the preset itself names, so this one cannot be added here.
func _export_end() -> void:
	if EXTENSION not in _exported and "res://addons/grs/grs.gd" in _exported:
		_report(
			EditorExportPlatform.EXPORT_MESSAGE_ERROR,
			(
				"The preset leaves out %s, so the game will not start. " % EXTENSION
				+ "Add *.gdextension to its filters for files to export."
			)
		)


func _add_clips_of(path: String) -> void:
	var database := load(path) as GrsDatabase if ResourceLoader.exists(path) else null
	if database == null:
		return
	var setting: Variant = ProjectSettings.get_setting(REMAPS_SETTING)
	# Until a remap is added, this setting is an empty array.
	var remaps: Dictionary = setting if setting is Dictionary else {}
	for named: String in database._audio_paths():
		var clip: String = ResourceUID.ensure_path(named)
		if not FileAccess.file_exists(clip):
			var cause: String = "%s names the audio clip %s, which does not exist." % [path, named]
			_report(EditorExportPlatform.EXPORT_MESSAGE_WARNING, cause)
		elif _is_selective:
			_add(clip)
			# Each remap is "PATH:LOCALE".
			for remap: String in remaps.get(clip, []):
				_add(ResourceUID.ensure_path(remap.rsplit(":", true, 1)[0]))


## Adds a resource as Godot would: an imported one as what was made of it, and with all it needs.
func _add(path: String) -> void:
	if path in _exported or not FileAccess.file_exists(path):
		return
	_exported[path] = true
	var config := ConfigFile.new()
	var files: Array = [path]
	if FileAccess.file_exists(path + ".import") and config.load(path + ".import") == OK:
		files = [path + ".import"] + config.get_value("deps", "dest_files", [])
	for file: String in files:
		add_file(file, FileAccess.get_file_as_bytes(file), false)
	for dependency: String in ResourceLoader.get_dependencies(path):
		_add(ResourceUID.ensure_path(dependency.get_slice("::", 0)))


func _report(type: EditorExportPlatform.ExportMessageType, text: String) -> void:
	get_export_platform().add_message(type, "GRS", text)
