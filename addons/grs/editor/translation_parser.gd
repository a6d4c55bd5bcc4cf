@tool
extends EditorTranslationParserPlugin
## Puts the lines of a database, or of one sheet, into the editor's translation template.
##
## Godot gives all files with one extension to one parser, and a game may have its own for .tres or
## .csv. So this parser asks for an extension only while the list has no such file but GRS's own.
## The lines of any file that it does not get come from a stand-in, whose extension is GRS's alone.

const CsvRouter := preload("csv_router.gd")

const SOURCES_SETTING: String = "internationalization/locale/translations_pot_files"
const STAND_IN: String = "res://addons/grs/editor/lines.grs_template"
const SHARED_EXTENSIONS: Array[String] = ["tres", "csv"]

## The files that have been parsed since the stand-in last was.
var _parsed: Dictionary[String, bool] = {}
## Godot asks for the extensions twice for each file, so the answer is kept for a frame.
var _extensions := PackedStringArray()
var _extensions_key: Array = []


## Lists the stand-in, once the list has a file of GRS's.
static func add_stand_in() -> void:
	var sources: PackedStringArray = _sources()
	if STAND_IN not in sources and Array(sources).any(_is_ours):
		ProjectSettings.set_setting(SOURCES_SETTING, sources + PackedStringArray([STAND_IN]))


static func remove_stand_in() -> void:
	var sources: PackedStringArray = _sources().duplicate()
	if sources.erase(STAND_IN):
		ProjectSettings.set_setting(SOURCES_SETTING, sources)


static func _sources() -> PackedStringArray:
	return ProjectSettings.get_setting(SOURCES_SETTING, PackedStringArray())


static func _is_ours(path: String) -> bool:
	if CsvRouter.is_csv(path):
		return CsvRouter.is_imported_as_sheet(path) or GrsDatabase._is_sheet(path)
	return (
		path.get_extension() == "tres"
		and path == GrsDatabase._database_path(path.get_base_dir())
		and GrsDatabase._is_generated(path)
	)


func _get_recognized_extensions() -> PackedStringArray:
	var key: Array = [Engine.get_process_frames(), _sources().duplicate()]
	if key != _extensions_key:
		_extensions_key = key
		_parsed.clear()
		_extensions = PackedStringArray(SHARED_EXTENSIONS + [STAND_IN.get_extension()])
		for path: String in _sources():
			var extension: String = path.get_extension()
			if path != STAND_IN and extension in _extensions and not _is_ours(path):
				_extensions.erase(extension)
	return _extensions


func _parse_file(path: String) -> Array[PackedStringArray]:
	if path != STAND_IN:
		_parsed[path] = true
		return GrsDatabase._translation_entries(path)
	var entries: Array[PackedStringArray] = []
	for source: String in _sources():
		if source not in _parsed and _is_ours(source):
			entries.append_array(GrsDatabase._translation_entries(source))
	_parsed.clear()
	return entries
