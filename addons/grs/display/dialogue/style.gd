extends RefCounted
## Makes the theme of a dialogue box's parts from the game's theme type [code]GrsDialogueBox[/code].
## Whatever the game leaves out has a default that grows with the window.

const TYPE: StringName = &"GrsDialogueBox"
const PANEL: StringName = &"GrsDialoguePanel"
const HISTORY: StringName = &"GrsDialogueHistory"
const SPEAKER: StringName = &"GrsDialogueSpeaker"
const OPTION: StringName = &"GrsDialogueOption"
const SELECTED: StringName = &"GrsDialogueSelected"

const _DESIGNED_FOR := Vector2(1152.0, 648.0)
const _FONT_SIZES: Array[StringName] = [
	&"normal_font_size",
	&"bold_font_size",
	&"italics_font_size",
	&"bold_italics_font_size",
	&"mono_font_size",
]
const _BUTTON_STATES: Array[StringName] = [
	&"normal", &"hover", &"pressed", &"hover_pressed", &"disabled"
]
const _BUTTON_COLORS: Array[StringName] = [
	&"font_color",
	&"font_hover_color",
	&"font_pressed_color",
	&"font_hover_pressed_color",
	&"font_focus_color",
	&"font_disabled_color",
	&"font_outline_color",
]
const _DARK := Color(0.075, 0.085, 0.125, 0.985)

var theme := Theme.new()
var scale: float
var font_size: int
var font_color: Color
var accent_color: Color
var speaker_color: Color
var locked_color: Color
var max_width: int
var portrait_size: int
var margin: int

var _box: Control
var _themes: Array[Theme] = []


func _init(box: Control, area: Vector2) -> void:
	_box = box
	scale = scale_for(area)
	var holder: Node = box
	while holder:
		if holder is Control or holder is Window:
			_themes.append(holder.get(&"theme"))
		holder = holder.get_parent()
	_themes.append(ThemeDB.get_project_theme())
	font_size = _item(Theme.DATA_TYPE_FONT_SIZE, &"font_size", pixels(21.0))
	font_color = _item(Theme.DATA_TYPE_COLOR, &"font_color", Color("f1f2f6"))
	accent_color = _item(Theme.DATA_TYPE_COLOR, &"accent_color", Color("f2b866"))
	speaker_color = _item(Theme.DATA_TYPE_COLOR, &"speaker_color", accent_color)
	locked_color = _item(Theme.DATA_TYPE_COLOR, &"locked_color", Color(font_color, 0.5))
	max_width = _item(Theme.DATA_TYPE_CONSTANT, &"max_width", pixels(900.0))
	portrait_size = _item(Theme.DATA_TYPE_CONSTANT, &"portrait_size", pixels(116.0))
	margin = _item(Theme.DATA_TYPE_CONSTANT, &"margin", pixels(20.0))
	_style_text()
	_style_panels()
	_style_options()
	_style_bars()


## A small window keeps a size that can be read, as far as its pixels allow.
static func scale_for(area: Vector2) -> float:
	var fitting: float = minf(area.x / _DESIGNED_FOR.x, area.y / _DESIGNED_FOR.y)
	return maxf(fitting, clampf(minf(area.x, area.y) / 420.0, 0.25, 0.78))


func pixels(designed: float) -> int:
	return maxi(roundi(designed * scale), 1)


func _item(kind: Theme.DataType, item: StringName, default: Variant) -> Variant:
	var lists: PackedStringArray = ["colors", "constants", "fonts", "font_sizes", "icons", "styles"]
	var own: Variant = _box.get("theme_override_%s/%s" % [lists[kind], item])
	if own != null:
		return own
	for type: StringName in [_box.theme_type_variation, TYPE]:
		for candidate: Theme in _themes:
			if candidate and item in candidate.get_theme_item_list(kind, type):
				return candidate.get_theme_item(kind, item, type)
	return default


func _style_text() -> void:
	var font: Font = _item(Theme.DATA_TYPE_FONT, &"font", _box.get_theme_default_font())
	var bold := FontVariation.new()
	bold.base_font = font
	bold.variation_embolden = 0.7
	var italic := FontVariation.new()
	italic.base_font = font
	italic.variation_transform = Transform2D(Vector2(1.0, 0.2), Vector2.DOWN, Vector2.ZERO)
	var both: FontVariation = italic.duplicate()
	both.variation_embolden = bold.variation_embolden
	var fonts: Dictionary[StringName, Font] = {
		&"normal_font": font,
		&"bold_font": bold,
		&"italics_font": italic,
		&"bold_italics_font": both
	}
	for item: StringName in fonts:
		theme.set_font(item, &"RichTextLabel", _item(Theme.DATA_TYPE_FONT, item, fonts[item]))
	for item: StringName in _FONT_SIZES:
		theme.set_font_size(item, &"RichTextLabel", font_size)
	theme.set_color(&"default_color", &"RichTextLabel", font_color)
	theme.set_constant(&"line_separation", &"RichTextLabel", roundi(font_size * 0.08))
	for item: StringName in [&"normal", &"focus"]:
		theme.set_stylebox(item, &"RichTextLabel", StyleBoxEmpty.new())
	theme.set_type_variation(SPEAKER, &"Label")
	theme.set_font(&"font", SPEAKER, theme.get_font(&"bold_font", &"RichTextLabel"))
	theme.set_font_size(&"font_size", SPEAKER, font_size)
	theme.set_color(&"font_color", SPEAKER, speaker_color)
	theme.set_constant(&"separation", &"VBoxContainer", pixels(5.0))
	theme.set_constant(&"separation", &"HBoxContainer", pixels(18.0))


func _flat(color: Color, radius: float, margins: Vector2) -> StyleBoxFlat:
	var flat := StyleBoxFlat.new()
	flat.bg_color = color
	flat.set_corner_radius_all(pixels(radius))
	flat.set_content_margin_all(pixels(margins.y))
	flat.content_margin_left = pixels(margins.x)
	flat.content_margin_right = pixels(margins.x)
	return flat


func _framed(color: Color, radius: float, margins: Vector2) -> StyleBoxFlat:
	var flat: StyleBoxFlat = _flat(color, radius, margins)
	flat.set_border_width_all(pixels(1.0))
	flat.border_color = Color(color.lightened(0.18), color.a)
	return flat


func _style_panels() -> void:
	var panel: StyleBoxFlat = _framed(_DARK, 14.0, Vector2(22.0, 16.0))
	panel.shadow_color = Color(0.0, 0.0, 0.0, 0.3)
	panel.shadow_size = pixels(10.0)
	var themed: StyleBox = _item(Theme.DATA_TYPE_STYLEBOX, &"panel", panel)
	theme.set_type_variation(PANEL, &"PanelContainer")
	theme.set_stylebox(&"panel", PANEL, themed)
	theme.set_type_variation(HISTORY, &"PanelContainer")
	theme.set_stylebox(&"panel", HISTORY, _item(Theme.DATA_TYPE_STYLEBOX, &"history", themed))
	theme.set_stylebox(&"panel", &"ScrollContainer", StyleBoxEmpty.new())


func _style_options() -> void:
	var margins := Vector2(16.0, 6.0)
	var lit: StyleBoxFlat = _framed(_DARK.lerp(accent_color, 0.2), 9.0, margins)
	lit.set_border_width_all(pixels(2.0))
	lit.border_color = accent_color
	var styles: Dictionary[StringName, StyleBox] = {
		OPTION: _item(Theme.DATA_TYPE_STYLEBOX, &"option", _framed(_DARK, 9.0, margins)),
		SELECTED: _item(Theme.DATA_TYPE_STYLEBOX, &"option_selected", lit),
	}
	for type: StringName in styles:
		theme.set_type_variation(type, &"Button")
		theme.set_stylebox(&"focus", type, StyleBoxEmpty.new())
		theme.set_font_size(&"font_size", type, 1)
		for state: StringName in _BUTTON_STATES:
			theme.set_stylebox(state, type, styles[type])
		# A label draws the text, since a button cannot show BBCode.
		for item: StringName in _BUTTON_COLORS:
			theme.set_color(item, type, Color.TRANSPARENT)


func _style_bars() -> void:
	var groove: StyleBoxFlat = _flat(Color(font_color, 0.16), 3.0, Vector2(3.0, 2.0))
	var fill: StyleBoxFlat = _flat(accent_color, 3.0, Vector2(3.0, 2.0))
	theme.set_stylebox(&"background", &"ProgressBar", groove)
	theme.set_stylebox(&"fill", &"ProgressBar", _item(Theme.DATA_TYPE_STYLEBOX, &"timer", fill))
	var track: StyleBoxFlat = _flat(_DARK.lightened(0.12), 3.0, Vector2(3.0, 2.0))
	for item: StringName in [&"scroll", &"scroll_focus"]:
		theme.set_stylebox(item, &"VScrollBar", track)
	for item: StringName in [&"grabber", &"grabber_highlight", &"grabber_pressed"]:
		theme.set_stylebox(item, &"VScrollBar", fill)
	theme.set_constant(&"scrollbar_h_separation", &"ScrollContainer", pixels(6.0))
