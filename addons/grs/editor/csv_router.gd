@tool
extends RefCounted
## Sends the CSV files that are sheets to GRS's importer.

const ConfigWriter := preload("config_writer.gd")
const SheetImporter := preload("sheet_importer.gd")

const TRANSLATION_IMPORTER: String = "csv_translation"


static func is_csv(path: String) -> bool:
	return path.get_extension().to_lower() == "csv"


static func is_imported_as_sheet(path: String) -> bool:
	return _import_file(path).get_value("remap", "importer", "") == SheetImporter.NAME


## Gives each new sheet to GRS's importer. Godot treats any other file as it would without GRS.
static func claim_new_sheets(paths: PackedStringArray) -> void:
	for path: String in paths:
		var is_new_csv: bool = is_csv(path) and not FileAccess.file_exists(path + ".import")
		if is_new_csv and GrsDatabase._is_sheet(path):
			_claim(path, "")


## Takes over the sheets that Godot has imported as translations, and removes what that made.
static func adopt(sheets: PackedStringArray, files: EditorFileSystem) -> void:
	var adopted := PackedStringArray()
	for path: String in sheets:
		var config: ConfigFile = _import_file(path)
		if config.get_value("remap", "importer", "") != TRANSLATION_IMPORTER:
			continue
		for made: String in config.get_value("deps", "files", []):
			if made.get_extension() == "translation" and DirAccess.remove_absolute(made) == OK:
				files.update_file(made)
		_claim(path, str(config.get_value("remap", "uid", "")))
		adopted.append(path)
	if not adopted.is_empty():
		files.reimport_files(adopted)


static func _import_file(path: String) -> ConfigFile:
	var config := ConfigFile.new()
	if FileAccess.file_exists(path + ".import"):
		config.load(path + ".import")
	return config


static func _claim(path: String, uid: String) -> void:
	var config := ConfigFile.new()
	config.set_value("remap", "importer", SheetImporter.NAME)
	if not uid.is_empty():
		config.set_value("remap", "uid", uid)
	ConfigWriter.save(config, path + ".import")
