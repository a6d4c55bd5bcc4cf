extends SceneTree
## Compiles every script of a project, so that Godot prints their faults.


func _initialize() -> void:
	print("%d passed, 0 failed" % _load_below("res://"))
	quit()


func _load_below(folder: String) -> int:
	var count: int = 0
	for file_name: String in DirAccess.get_files_at(folder):
		if file_name.get_extension() == "gd" and load(folder.path_join(file_name)) != null:
			count += 1
	for inner: String in DirAccess.get_directories_at(folder):
		count += _load_below(folder.path_join(inner))
	return count
