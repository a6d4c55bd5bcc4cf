@tool
extends RefCounted
## Holds what the editor knows of the project's databases.

## Emitted when the databases may have changed.
signal changed

## The library's `GrsStudio`, which makes everything that the views show.
var studio: RefCounted = GrsDatabase._new_studio()

var _is_stale: bool = true


func note_change() -> void:
	_is_stale = true
	changed.emit()


## Returns the studio, after telling it of every database file. The files are looked for only when a
## view needs them.
func current() -> RefCounted:
	if _is_stale:
		_is_stale = false
		var paths := PackedStringArray()
		_collect(EditorInterface.get_resource_filesystem().get_filesystem(), paths)
		studio.set_stored(paths)
	return studio


## Returns the known names that contain `typed`. `kind` is speaker, concept, fact or criterion.
func suggest(typed: String, kind: String) -> PackedStringArray:
	return current().suggest(typed, kind)


func _collect(directory: EditorFileSystemDirectory, paths: PackedStringArray) -> void:
	for index: int in directory.get_file_count():
		if directory.get_file_type(index) == &"GrsDatabase":
			paths.append(directory.get_file_path(index))
	for index: int in directory.get_subdir_count():
		_collect(directory.get_subdir(index), paths)


## Takes the studio's answer to saving a test, has Godot find the new sheet, and words the result.
func describe_saved_test(result: Dictionary) -> String:
	if result.has("problem"):
		return result["problem"]
	EditorInterface.get_resource_filesystem().scan()
	return "Saved as %s." % result["path"]
