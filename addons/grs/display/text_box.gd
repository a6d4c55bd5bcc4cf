extends Panel
## Shows one response in a panel that fits its text, styled by a theme type of GRS's own.
##
## This is no `PanelContainer`, since a release export may print errors as a container is freed.

const FONT_SIZES: Array[StringName] = [
	&"normal_font_size", &"bold_font_size", &"italics_font_size", &"bold_italics_font_size"
]

var response: GrsResponse

var _label := RichTextLabel.new()
var _has_name: bool
var _max_width: float
var _theme_type: StringName
var _defaults: Theme
var _panel: StyleBox


func _init(
	shown: GrsResponse, has_name: bool, max_width: float, theme_type: StringName, defaults: Theme
) -> void:
	response = shown
	_has_name = has_name
	_max_width = max_width
	_theme_type = theme_type
	_defaults = defaults
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	_label.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_label.fit_content = true
	_label.scroll_active = false
	_label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	# The text is translated already, and its facts are filled in.
	_label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_label.minimum_size_changed.connect(update_minimum_size)
	add_child(_label)


func _ready() -> void:
	restyle()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED and is_node_ready():
		restyle()
	elif what == NOTIFICATION_RESIZED and _panel:
		_place_label()


func _get_minimum_size() -> Vector2:
	return (
		_label.get_combined_minimum_size() + _panel.get_minimum_size() if _panel else Vector2.ZERO
	)


## Returns whether a response has words for a bubble or a subtitle.
static func is_shown(line: GrsResponse, show_talks: bool) -> bool:
	return line.type == "say" and not line.text.is_empty() and (show_talks or not line.is_of_talk)


## Returns the theme to use for any item of `type` that the game's theme leaves out.
static func default_theme(type: StringName, background: Color, text: Color) -> Theme:
	var panel := StyleBoxFlat.new()
	panel.bg_color = background
	panel.set_corner_radius_all(10)
	panel.set_content_margin_all(7.0)
	panel.content_margin_left = 14.0
	panel.content_margin_right = 14.0
	var defaults := Theme.new()
	defaults.set_stylebox(&"panel", type, panel)
	defaults.set_color(&"font_color", type, text)
	defaults.set_color(&"speaker_color", type, Color("f2b866"))
	return defaults


## Hides the box and frees it later, since a response may end while the whole scene is leaving the
## tree.
func dismiss() -> void:
	hide()
	queue_free()


## Hides the box, and keeps it for `show_line`. Building a new box takes much longer.
func put_away() -> void:
	hide()
	response = null
	_label.clear()


func show_line(shown: GrsResponse, max_width: float) -> void:
	response = shown
	_max_width = max_width
	show()
	if is_node_ready():
		_write()


func restyle() -> void:
	var has_panel: bool = has_theme_stylebox(&"panel", _theme_type)
	var themed: StyleBox = get_theme_stylebox(&"panel", _theme_type)
	_panel = themed if has_panel else _defaults.get_stylebox(&"panel", _theme_type)
	add_theme_stylebox_override(&"panel", _panel)
	_label.begin_bulk_theme_override()
	_label.add_theme_color_override(&"default_color", _color(&"font_color"))
	_label.add_theme_font_override(&"normal_font", get_theme_font(&"font", _theme_type))
	for item: StringName in FONT_SIZES:
		_label.add_theme_font_size_override(item, get_theme_font_size(&"font_size", _theme_type))
	_label.end_bulk_theme_override()
	if response:
		_write()


func _color(item: StringName) -> Color:
	if has_theme_color(item, _theme_type):
		return get_theme_color(item, _theme_type)
	return _defaults.get_color(item, _theme_type)


func _write() -> void:
	_label.clear()
	var speaker: String = response.display_name if _has_name else ""
	if not speaker.is_empty():
		_label.push_color(_color(&"speaker_color"))
		_label.add_text(speaker + ": ")
		_label.pop()
	_label.append_text(response.bbcode)
	_fit()


func _fit() -> void:
	_label.autowrap_mode = TextServer.AUTOWRAP_OFF
	_label.custom_minimum_size.x = 0.0
	if _label.get_content_width() > _max_width:
		_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		_label.custom_minimum_size.x = _max_width
		_label.size.x = _max_width
	_label.update_minimum_size()
	update_minimum_size()
	_place_label()


func _place_label() -> void:
	_label.size = size - _panel.get_minimum_size()
	_label.position = _panel.get_offset()
