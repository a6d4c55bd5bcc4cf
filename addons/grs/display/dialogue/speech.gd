extends PanelContainer
## The panel with the speaker's portrait, name and line.

signal tapped(spot: Vector2)

const _Controls := preload("controls.gd")
const _Icon := preload("icon.gd")
const _Style := preload("style.gd")
const _Tap := preload("tap.gd")
const _Text := preload("text.gd")

var history_switch := _Icon.new(_Icon.Picture.HISTORY, "History")
var auto_switch := _Icon.new(_Icon.Picture.AUTO, "Advance automatically")
## Whether an arrow shows that a press goes on.
var is_prompting: bool = false:
	set(value):
		if value != is_prompting:
			is_prompting = value
			queue_redraw()

var _portrait := TextureRect.new()
var _speaker := Label.new()
var _scroll := ScrollContainer.new()
var _text := _Text.new()
var _style: _Style
var _tap := _Tap.new()


func _init() -> void:
	theme_type_variation = _Style.PANEL
	focus_mode = Control.FOCUS_ALL
	accessibility_live = DisplayServer.LIVE_POLITE
	_portrait.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_portrait.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_portrait.size_flags_vertical = Control.SIZE_SHRINK_BEGIN
	_speaker.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_speaker.theme_type_variation = _Style.SPEAKER
	_speaker.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_speaker.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.add_child(_text)
	var heading := HBoxContainer.new()
	heading.add_theme_constant_override(&"separation", 0)
	var words := VBoxContainer.new()
	words.add_theme_constant_override(&"separation", 0)
	words.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	var columns := HBoxContainer.new()
	for part: Control in [_portrait, heading, words, columns]:
		part.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_scroll.mouse_filter = Control.MOUSE_FILTER_PASS
	for part: Control in [_speaker, history_switch, auto_switch]:
		heading.add_child(part)
	words.add_child(heading)
	words.add_child(_scroll)
	columns.add_child(_portrait)
	columns.add_child(words)
	add_child(columns)


func _gui_input(event: InputEvent) -> void:
	if _Controls.acts_on_focus(event):
		accept_event()
	elif _tap.ends_with(event, self):
		tapped.emit(get_global_transform_with_canvas() * event.get(&"position"))


func _draw() -> void:
	if not is_prompting:
		return
	var unit: float = _style.font_size * 0.3
	var inset: float = unit * 4.3
	var tip := Vector2(inset if is_layout_rtl() else size.x - inset, size.y - unit * 1.1)
	var corners: PackedVector2Array = [tip, tip + Vector2(unit, -unit * 1.3)]
	corners.append(tip + Vector2(-unit, -unit * 1.3))
	draw_colored_polygon(corners, _style.accent_color)


func restyle(style: _Style) -> void:
	_style = style
	history_switch.restyle(style)
	auto_switch.restyle(style)
	queue_redraw()


## Shows a line with none of its characters yet, and returns how many it has.
func start(line: GrsResponse) -> int:
	_speaker.text = line.display_name
	_portrait.texture = line.load_portrait()
	_portrait.visible = _portrait.texture != null
	_text.show_bbcode(line.bbcode)
	_text.visible_characters = 0
	_scroll.scroll_vertical = 0
	# A screen reader gets the whole line at once.
	accessibility_name = "%s: %s" % [_speaker.text, _text.get_parsed_text()]
	return _text.get_total_character_count()


## Shows this many characters, or all for -1. With [param follows], the last is scrolled into view.
## Returns whether that has changed anything.
func reveal(count: int, follows: bool) -> bool:
	if count == _text.visible_characters:
		return false
	_text.visible_characters = count
	if follows and count > 0 and can_scroll_on():
		var row: int = _text.get_character_line(count - 1)
		var bottom: float = _text.get_line_offset(row) + _text.get_line_height(row)
		_scroll.scroll_vertical = maxi(_scroll.scroll_vertical, ceili(bottom - _scroll.size.y))
	return true


func can_scroll_on() -> bool:
	var unseen: float = _text.size.y - _scroll.scroll_vertical - _scroll.size.y
	return unseen > _style.font_size * 0.4


func scroll_pages(pages: int) -> void:
	var row: float = _row_height()
	_scroll.scroll_vertical += roundi(pages * maxf(_scroll.size.y - row, row))


## Returns how much of the line has been in view, from 0 to 1.
func share_seen() -> float:
	return minf((_scroll.scroll_vertical + _scroll.size.y) / maxf(_text.size.y, 1.0), 1.0)


## The panel has room for three lines, so that it keeps its height through most talks.
func fit(room: Vector2) -> void:
	var side: float = minf(_style.portrait_size, room.x * 0.22)
	_portrait.custom_minimum_size = Vector2.ONE * minf(side, room.y * 0.6)
	var row: float = _row_height()
	var frame: float = get_theme_stylebox(&"panel").get_minimum_size().y + _speaker.size.y
	var wanted: float = maxf(_text.get_combined_minimum_size().y, _style.font_size * 4.4)
	# Whole rows are shown, so that none is cut in half.
	var height: float = ceilf(minf(wanted, maxf(floorf((room.y - frame) / row), 1.0) * row))
	var lost: float = _scroll.custom_minimum_size.y - height
	if lost > 0.0 and _text.visible_characters < 0 and not can_scroll_on():
		_keep_end_in_view(roundi(lost))
	_scroll.custom_minimum_size.y = height


## The container can scroll further only once it has shrunk.
func _keep_end_in_view(lost: int) -> void:
	var scroll := func() -> void: _scroll.scroll_vertical += lost
	_scroll.sort_children.connect(scroll, CONNECT_ONE_SHOT | CONNECT_DEFERRED)


func _row_height() -> float:
	var measured: float = _text.get_line_offset(1) if _text.get_line_count() > 1 else 0.0
	return measured if measured > 0.0 else _style.font_size * 1.45
