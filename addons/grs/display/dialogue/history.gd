extends PanelContainer
## Lists what has been said and chosen in a talk.

const _Style := preload("style.gd")
const _Text := preload("text.gd")

var responses: Array[GrsResponse] = []

var _scroll := ScrollContainer.new()
var _rows := VBoxContainer.new()
var _style: _Style
var _frames_to_follow: int = 0


func _init() -> void:
	theme_type_variation = _Style.HISTORY
	accessibility_name = "History"
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_rows.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_scroll.add_child(_rows)
	add_child(_scroll)
	hide()


func clear() -> void:
	responses.clear()
	hide()


func add(response: GrsResponse) -> void:
	# A spoken option comes again as a line.
	if responses and responses[-1].type != "say" and responses[-1].id == response.id:
		responses.pop_back()
	responses.append(response)
	if visible:
		_write()


func open() -> void:
	show()
	_write()


func restyle(style: _Style) -> void:
	_style = style
	if visible:
		_write()


func scroll_pages(pages: float) -> void:
	_scroll.scroll_vertical += roundi(pages * _scroll.size.y * 0.8)


func fit(room: Vector2) -> void:
	var frame: float = get_theme_stylebox(&"panel").get_minimum_size().y
	_scroll.custom_minimum_size.y = minf(_rows.get_combined_minimum_size().y, room.y - frame)
	# New text takes a few frames to find its height.
	if _frames_to_follow > 0:
		_frames_to_follow -= 1
		_scroll.scroll_vertical = ceili(_rows.size.y)


func _write() -> void:
	for row: Node in _rows.get_children():
		_rows.remove_child(row)
		row.queue_free()
	for index: int in responses.size():
		var row := _Text.new()
		_rows.add_child(row)
		var bbcode: String = responses[index].bbcode
		if responses[index].type != "say":
			row.show_bbcode("[color=#%s]› [i]%s" % [_style.locked_color.to_html(), bbcode])
		else:
			var speaker: String = _Text.escaped(responses[index].display_name)
			var tint: String = _style.speaker_color.to_html()
			row.show_bbcode("[color=#%s][b]%s[/b][/color]\n%s" % [tint, speaker, bbcode])
	_frames_to_follow = 5
