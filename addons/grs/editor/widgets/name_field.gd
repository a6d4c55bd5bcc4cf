@tool
extends LineEdit
## A field that offers names as they are typed, and takes any other text too.

## Emitted after each key that changes the text, and after a name is picked.
signal changed(text: String)

const Look := preload("look.gd")

const MOST_OFFERED: int = 300
const ROWS_IN_VIEW: int = 10

## Takes what is typed, and returns the names to offer.
var offers: Callable

## The list of names is not a popup, which would take the keyboard from the field.
var _list: ItemList


func _init(title: String = "", source: Callable = Callable()) -> void:
	placeholder_text = title
	accessibility_name = title
	offers = source
	select_all_on_focus = true
	keep_editing_on_text_submit = true
	size_flags_horizontal = SIZE_EXPAND_FILL
	Look.keep_icon(self, &"right_icon", &"GuiDropdown")
	text_changed.connect(_on_typed)
	focus_exited.connect(_close)
	set_notify_transform(true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED and _list != null:
		_place_list()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var is_on_icon: bool = click.position.x > size.x - Look.px(28)
		if _list != null:
			_close()
		elif text.is_empty() or is_on_icon != clear_button_enabled:
			_open("")
	elif event is InputEventKey and _handle_list_key(event):
		accept_event()


## Sets the text, unless the user is typing in the field.
func follow(value: String) -> void:
	if not has_focus() and text != value:
		text = value


## Moves through the list, or opens or closes it. Returns whether the key was used.
func _handle_list_key(key: InputEventKey) -> bool:
	var step: int = (
		int(key.is_action_pressed(&"ui_down", true, true))
		- int(key.is_action_pressed(&"ui_up", true, true))
	)
	if _list == null:
		if step > 0:
			_open("")
		return step > 0
	var current: int = _list.get_selected_items()[0] if _list.is_anything_selected() else -1
	if step != 0:
		_list.select(clampi(current + step, 0, _list.item_count - 1))
		_list.ensure_current_is_visible()
	elif key.is_action_pressed(&"ui_text_submit") and current >= 0:
		_pick(current)
	elif key.is_action_pressed(&"ui_cancel") or key.is_action_pressed(&"ui_text_submit"):
		_close()
		return key.is_action_pressed(&"ui_cancel")
	else:
		return false
	return true


func _on_typed(typed: String) -> void:
	changed.emit(typed)
	_close()
	if has_focus() and not typed.is_empty():
		_open(typed)


func _open(typed: String) -> void:
	var names: PackedStringArray = offers.call(typed)
	if names.is_empty() or (names.size() == 1 and names[0] == typed):
		return
	_list = ItemList.new()
	_list.top_level = true
	_list.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
	_list.focus_mode = FOCUS_NONE
	_list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_list.auto_width = true
	_list.add_theme_stylebox_override(&"panel", get_theme_stylebox(&"panel", &"PopupMenu"))
	for offered: String in names.slice(0, MOST_OFFERED):
		_list.add_item(offered.left(80))
		_list.set_item_metadata(-1, offered)
	if names.size() > MOST_OFFERED:
		_list.add_item("Type to find the other %d" % (names.size() - MOST_OFFERED))
		_list.set_item_disabled(-1, true)
	_list.item_selected.connect(_pick)
	add_child(_list)
	_place_list()


func _place_list() -> void:
	_list.size = Vector2(size.x, 0)
	_list.force_update_list_size()
	var rows: int = mini(_list.item_count, ROWS_IN_VIEW)
	var margins: float = _list.get_theme_stylebox(&"panel").get_minimum_size().y
	_list.size.y = _list.get_item_rect(0).size.y * rows + margins + 1
	var room: Vector2 = get_viewport_rect().size - _list.size
	var below: float = global_position.y + size.y
	_list.global_position = Vector2(
		minf(global_position.x, room.x),
		below if below <= room.y else global_position.y - _list.size.y
	)


func _pick(index: int) -> void:
	if not _list.is_item_disabled(index):
		text = _list.get_item_metadata(index)
		caret_column = text.length()
		_close()
		changed.emit(text)


func _close() -> void:
	if _list != null:
		_list.queue_free()
		_list = null
