@tool
extends RefCounted
## What the editor knows of the project's databases.

## They may be different now.
signal changed

## The library's side, which makes all that is shown.
var studio: RefCounted = GrsDatabase._new_studio()

var _is_stale: bool = true


func note_change() -> void:
	_is_stale = true
	changed.emit()


## The studio, once it knows of every database file. Those are looked for only when a view is open.
func current() -> RefCounted:
	if _is_stale:
		_is_stale = false
		var paths := PackedStringArray()
		_collect(EditorInterface.get_resource_filesystem().get_filesystem(), paths)
		studio.set_stored(paths)
	return studio


## `kind` is speaker, concept, fact or criterion.
func suggest(typed: String, kind: String) -> PackedStringArray:
	return current().suggest(typed, kind)


func _collect(directory: EditorFileSystemDirectory, paths: PackedStringArray) -> void:
	for index: int in directory.get_file_count():
		if directory.get_file_type(index) == &"GrsDatabase":
			paths.append(directory.get_file_path(index))
	for index: int in directory.get_subdir_count():
		_collect(directory.get_subdir(index), paths)
