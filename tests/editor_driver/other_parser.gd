@tool
extends EditorPlugin
## A game's own parser for translation templates, which takes the same extensions as GRS's.


class Parser:
	extends EditorTranslationParserPlugin

	func _get_recognized_extensions():
		return ["tres", "csv"]

	func _parse_file(path) -> Array[PackedStringArray]:
		return [PackedStringArray(["Own text of " + path])]


var _parser = Parser.new()


func _enter_tree():
	add_translation_parser_plugin(_parser)


func _exit_tree():
	remove_translation_parser_plugin(_parser)
