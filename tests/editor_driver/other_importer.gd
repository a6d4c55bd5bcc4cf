@tool
extends EditorPlugin
## A game's own importer for CSV files, which outranks Godot's.


class Importer:
	extends EditorImportPlugin

	func _get_importer_name():
		return "other"

	func _get_visible_name():
		return "Other"

	func _get_recognized_extensions():
		return ["csv"]

	func _get_save_extension():
		return ""

	func _get_resource_type():
		return ""

	func _get_priority():
		return 1.5

	func _get_import_options(_path, _preset):
		return [{"name": "scale", "default_value": 1}]

	func _import(_source, _path, _options, _variants, _files):
		return OK


var _importer = Importer.new()


func _enter_tree():
	add_import_plugin(_importer)


func _exit_tree():
	remove_import_plugin(_importer)
