extends Button
## A small switch that draws its own picture, and so needs no translation and no file.

enum Picture { HISTORY, AUTO }

const _Style := preload("style.gd")
const _Tap := preload("tap.gd")

var _picture: Picture
var _style: _Style
var _tap := _Tap.new()


func _init(picture: Picture, title: String) -> void:
	_picture = picture
	tooltip_text = title
	accessibility_name = title
	toggle_mode = true
	flat = true
	button_mask = 0 as MouseButtonMask
	focus_mode = Control.FOCUS_ACCESSIBILITY
	mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	size_flags_vertical = Control.SIZE_SHRINK_CENTER


func _gui_input(event: InputEvent) -> void:
	if _tap.ends_with(event, self):
		button_pressed = not button_pressed


func _draw() -> void:
	if _style == null:
		return
	var color: Color = _style.font_color if is_hovered() else _style.locked_color
	color = _style.accent_color if button_pressed else color
	var unit: float = size.y * 0.27
	var across := Vector2(-unit if is_layout_rtl() else unit, 0.0)
	var down := Vector2(0.0, unit)
	var middle: Vector2 = size / 2.0
	if _picture == Picture.HISTORY:
		for row: float in [-0.8, 0.0, 0.8]:
			var end: Vector2 = middle + across * (0.2 if row > 0.0 else 1.0)
			draw_line(middle - across + down * row, end + down * row, color, unit * 0.26, true)
	else:
		for back: Vector2 in [middle - across * 1.05, middle + across * 0.1]:
			draw_colored_polygon([back - down * 0.9, back + across * 1.1, back + down * 0.9], color)


func restyle(style: _Style) -> void:
	_style = style
	custom_minimum_size = Vector2(1.6, 1.35) * style.font_size
	for state: StringName in [&"normal", &"hover", &"pressed", &"hover_pressed", &"focus"]:
		add_theme_stylebox_override(state, StyleBoxEmpty.new())
	add_theme_font_size_override(&"font_size", 1)
	queue_redraw()
