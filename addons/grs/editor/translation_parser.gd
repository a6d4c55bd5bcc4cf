@tool
extends EditorTranslationParserPlugin
## Puts the lines of a database, or of one sheet, into the editor's translation template.


func _get_recognized_extensions() -> PackedStringArray:
	return PackedStringArray(["tres", "csv"])


func _parse_file(path: String) -> Array[PackedStringArray]:
	return GrsDatabase._translation_entries(path)
