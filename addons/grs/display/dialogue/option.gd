extends Button
## One option. It is a button for screen readers, and its list handles the pointer and the keys.

const _Controls := preload("controls.gd")
const _Style := preload("style.gd")
const _Text := preload("text.gd")

var response: GrsResponse

var _padding := MarginContainer.new()
var _label := _Text.new()
var _timer := ProgressBar.new()


func _init(option: GrsResponse) -> void:
	response = option
	disabled = option.is_locked
	button_mask = 0 as MouseButtonMask
	clip_text = true
	mouse_filter = Control.MOUSE_FILTER_PASS
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	if not disabled:
		mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	var rows := VBoxContainer.new()
	_timer.show_percentage = false
	_timer.step = 0.0
	_timer.max_value = maxf(option.timeout, 0.001)
	_timer.value = option.timeout
	_timer.visible = option.timeout > 0.0
	_timer.accessibility_name = "Time left"
	for part: Control in [_padding, rows, _timer]:
		part.mouse_filter = Control.MOUSE_FILTER_IGNORE
	rows.add_child(_label)
	rows.add_child(_timer)
	_padding.add_child(rows)
	add_child(_padding)
	_padding.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	_padding.minimum_size_changed.connect(_fit)
	set_selected(false)


func _gui_input(event: InputEvent) -> void:
	if _Controls.acts_on_focus(event):
		accept_event()


func restyle(style: _Style) -> void:
	var frame: StyleBox = style.theme.get_stylebox(&"normal", _Style.OPTION)
	var sides: PackedStringArray = ["left", "top", "right", "bottom"]
	for side: int in sides.size():
		_padding.add_theme_constant_override(
			"margin_" + sides[side], roundi(frame.get_margin(side))
		)
	_label.show_bbcode(response.bbcode)
	text = _label.get_parsed_text()
	accessibility_description = response.locked_text
	if response.is_locked:
		_label.add_theme_color_override(&"default_color", style.locked_color)
		var small: int = roundi(style.font_size * 0.8)
		var form: String = "%s\n[font_size=%d][color=#%s]%s"
		var tint: String = style.locked_color.lerp(style.accent_color, 0.5).to_html()
		_label.show_bbcode(form % [response.bbcode, small, tint, response.locked_bbcode])
	_fit()


func set_selected(is_selected: bool) -> void:
	theme_type_variation = _Style.SELECTED if is_selected else _Style.OPTION


func show_time_left(seconds: float) -> void:
	_timer.value = seconds


## Returns the width that the text would need on one line.
func natural_width() -> float:
	var font: Font = _label.get_theme_font(&"bold_font")
	var font_size: int = _label.get_theme_font_size(&"normal_font_size")
	var whole: Vector2 = font.get_multiline_string_size(
		_label.get_parsed_text(), HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size
	)
	return whole.x + font_size * 3.0


func _fit() -> void:
	custom_minimum_size.y = _padding.get_combined_minimum_size().y
