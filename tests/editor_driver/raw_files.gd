@tool
extends EditorPlugin
## Also packs the suites' fixtures as they are on the disk, since some tests read the raw files.


class Exporter:
	extends EditorExportPlugin

	func _get_name():
		return "Raw files"

	func _export_begin(_features, _is_debug, _path, _flags):
		_add_below("res://fixtures")
		_add_below("res://frozen")

	func _add_below(folder):
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() not in ["import", "uid", "gd"]:
				var path = folder.path_join(file)
				add_file(path, FileAccess.get_file_as_bytes(path), false)
		for inner in DirAccess.get_directories_at(folder):
			_add_below(folder.path_join(inner))


var _exporter = Exporter.new()


func _enter_tree():
	add_export_plugin(_exporter)


func _exit_tree():
	remove_export_plugin(_exporter)
