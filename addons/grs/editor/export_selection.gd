@tool
extends RefCounted
## Knows what an export preset chooses, and what a game needs that Godot cannot see it depend on.

const ADDON: String = "res://addons/grs/"
const EDITOR_FOLDERS: Array[String] = [ADDON + "editor/", ADDON + "icons/"]
## A web game learns these feature tags only as it runs, so the export must serve them all.
const WEB_SYSTEMS: Array[String] = [
	"web_android", "web_ios", "web_linuxbsd", "web_macos", "web_windows"
]

## Whether the preset exports only chosen files and what they depend on.
var is_selective: bool

var _features: PackedStringArray
var _excluded: PackedStringArray


func _init(preset: EditorExportPreset, features: PackedStringArray) -> void:
	is_selective = (
		preset.get_export_filter()
		in [EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES]
	)
	# Godot looks an override's tag up in lower case here, but not in the game.
	_features = ",".join(features).to_lower().split(",")
	_excluded = preset.get_exclude_filter().split(",", false)


static func is_for_editor(path: String) -> bool:
	return EDITOR_FOLDERS.any(path.begins_with)


## Returns the addon's scripts that a game may use. Godot follows neither a script's preloads nor
## its class names.
static func runtime_scripts(folder: String = ADDON) -> PackedStringArray:
	var scripts := PackedStringArray()
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			scripts.append(folder + file)
	for inner: String in DirAccess.get_directories_at(folder):
		if not is_for_editor(folder + inner + "/"):
			scripts.append_array(runtime_scripts(folder + inner + "/"))
	return scripts


## Returns a project setting as the exported game will read it.
func setting(name: String, more_features: PackedStringArray = []) -> Variant:
	if not ProjectSettings.has_setting(name):
		return null
	return ProjectSettings.get_setting_with_override_and_custom_features(
		name, _features + more_features
	)


## Returns the databases that the game loads as it starts.
func listed_databases() -> PackedStringArray:
	var paths: PackedStringArray = GrsDatabase._listed_paths(setting("grs/databases"))
	if "web" in _features:
		for system: String in WEB_SYSTEMS:
			paths.append_array(GrsDatabase._listed_paths(setting("grs/databases", [system])))
	return paths


## Returns a file's versions for other languages.
func remaps_of(path: String) -> PackedStringArray:
	var remaps: Variant = setting("internationalization/locale/translation_remaps")
	var paths := PackedStringArray()
	# Until a remap is added, this setting is an empty array.
	if remaps is Dictionary:
		# Each remap is "PATH:LOCALE".
		for remap: String in remaps.get(path, []):
			paths.append(remap.rsplit(":", true, 1)[0])
	return paths


## Whether the preset's filter for files to leave out matches the path.
func is_excluded(path: String) -> bool:
	for filter: String in _excluded:
		var pattern: String = filter.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false
