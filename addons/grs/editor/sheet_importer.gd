@tool
extends EditorImportPlugin
## Claims sheets, so that Godot does not take them for translations.
##
## An import cannot depend on the files beside it, so this yields only an empty resource. The
## database keeper compiles the folder. This class is in GDScript because Godot calls it from
## worker threads.

const NAME: String = "grs.sheet"


func _get_importer_name() -> String:
	return NAME


func _get_visible_name() -> String:
	return "GRS Sheet"


func _get_recognized_extensions() -> PackedStringArray:
	return PackedStringArray(["csv"])


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


# Godot must never choose this importer by itself. The router names it for each sheet.
func _get_priority() -> float:
	return 0.001


func _can_import_threaded() -> bool:
	return false


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset_index: int) -> Array[Dictionary]:
	return []


func _import(
	_source_file: String,
	save_path: String,
	_options: Dictionary,
	_platform_variants: Array[String],
	_gen_files: Array[String]
) -> Error:
	return ResourceSaver.save(Resource.new(), "%s.%s" % [save_path, _get_save_extension()])
