@tool
extends RefCounted
## Saves a ConfigFile whole or not at all, and reports a failure.


static func save(config: ConfigFile, path: String) -> void:
	var bytes: PackedByteArray = config.encode_to_text().to_utf8_buffer()
	var failure: String = GrsDatabase._new_studio().write_file(path, bytes)
	if not failure.is_empty():
		push_error("GRS: %s cannot be written: %s." % [path, failure])
