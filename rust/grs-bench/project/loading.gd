extends Node
## Prints the milliseconds to load, to link and to parse the same as JSON, and the megabytes kept.


func run() -> void:
	var before: float = _resident_megabytes()
	var start: int = Time.get_ticks_usec()
	var database: GrsDatabase = load("res://talk/talk.tres")
	var loaded: int = Time.get_ticks_usec()
	if GRS.load_database(database) != OK:
		return
	var linked: int = Time.get_ticks_usec()
	var kept: float = _resident_megabytes() - before

	var json: String = FileAccess.get_file_as_string("res://as_json.txt")
	var read: int = Time.get_ticks_usec()
	var parsed: Dictionary = JSON.parse_string(json)
	var parsing: int = Time.get_ticks_usec() - read
	if not parsed.is_empty():
		prints("figures", (loaded - start) / 1e3, (linked - loaded) / 1e3, parsing / 1e3, kept)


## Returns the process's memory, or 0 outside Linux. Godot's own figure omits what Rust allocates.
func _resident_megabytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line: String = status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024 / 1e6
	return 0.0
