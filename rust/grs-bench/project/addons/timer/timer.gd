@tool
extends EditorPlugin
## Times the editor, from the start of its scan for changed files until it is idle again.

const Views := preload("views.gd")

const SHEET: String = "res://talk/responses.csv"
const DATABASE: String = "res://talk/talk.tres"

var _files: EditorFileSystem = EditorInterface.get_resource_filesystem()


func _ready() -> void:
	await _time_scan()
	var database: GrsDatabase = load(DATABASE)
	var original: String = FileAccess.get_file_as_string(SHEET)
	var best: float = INF
	for edit: int in 3:
		var marker: String = "Edit%d" % edit
		var row := PackedStringArray()
		for header: String in original.get_slice("\n", 0).split(","):
			row.append(marker if header == "response" else "")
		await _save(SHEET, original + ",".join(row))
		best = minf(best, await _time_scan())
		if marker not in str(database.get("_content")):
			push_error("the edit did not reach the database")
	print("| An edit to a sheet | %.0f ms |" % best)

	await _save("res://unrelated.txt", "Hello")
	print("| An edit to another file | %.0f ms |" % await _time_scan())
	for plugin: Node in get_parent().get_children():
		if plugin.has_method("_sync"):
			var start: int = Time.get_ticks_usec()
			plugin.call("_sync")
			print("| GRS's part in that | %.2f ms |" % ((Time.get_ticks_usec() - start) / 1e3))
			var views := Views.new()
			add_child(views)
			await views.run(plugin)
	get_tree().quit()


func _save(path: String, text: String) -> void:
	# Godot compares file times in whole seconds.
	await get_tree().create_timer(1.2).timeout
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _time_scan() -> float:
	var start: int = Time.get_ticks_usec()
	_files.scan_sources()
	await _files.sources_changed
	await get_tree().process_frame
	return (Time.get_ticks_usec() - start) / 1e3
