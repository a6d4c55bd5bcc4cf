extends RichTextLabel
## A label for a response's BBCode, in the direction of its language.

static var _right_to_left := RegEx.create_from_string("[\\x{0590}-\\x{08ff}\\x{fb1d}-\\x{fdff}]")


func _init() -> void:
	bbcode_enabled = true
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	focus_mode = Control.FOCUS_NONE
	scroll_active = false
	fit_content = true
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	# The words keep their places while they are revealed.
	visible_characters_behavior = TextServer.VC_CHARS_AFTER_SHAPING
	# The text is translated already, and its facts are filled in.
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED


## A line of Hebrew may well start with a name in Latin letters, which would mislead Godot's guess.
func show_bbcode(bbcode: String) -> void:
	var is_mirrored: bool = is_layout_rtl() and _right_to_left.search(bbcode) != null
	text_direction = Control.TEXT_DIRECTION_RTL if is_mirrored else Control.TEXT_DIRECTION_AUTO
	text = bbcode


static func escaped(plain: String) -> String:
	return plain.replace("[", "[lb]")
