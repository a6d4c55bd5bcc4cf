extends ScrollContainer
## The options on offer, of which one is selected. A list that is too long for its room scrolls.

signal picked(option: GrsResponse, spot: Vector2)

const _Guard := preload("guard.gd")
const _Option := preload("option.gd")
const _Style := preload("style.gd")
const _Tap := preload("tap.gd")

const _REFUSED := Color(1.0, 0.35, 0.35)

var guard: _Guard

var _rows := VBoxContainer.new()
var _options: Array[_Option] = []
var _selected: _Option
var _natural_width: float = 0.0


func _init() -> void:
	horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	size_flags_horizontal = Control.SIZE_SHRINK_END
	_rows.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	add_child(_rows)


func is_empty() -> bool:
	return _options.is_empty()


func can_choose() -> bool:
	return _options.any(func(it: _Option) -> bool: return not it.disabled)


## Returns the selected option's button, or null.
func selected() -> _Option:
	return _selected


func offer(options: Array[GrsResponse], style: _Style) -> void:
	for option: _Option in _options:
		_rows.remove_child(option)
		option.queue_free()
	_options.clear()
	_selected = null
	scroll_vertical = 0
	for response: GrsResponse in options:
		var option := _Option.new(response)
		option.gui_input.connect(_on_input.bind(option, _Tap.new()))
		option.focus_entered.connect(_select.bind(option))
		# Screen readers press a button without any event.
		option.pressed.connect(picked.emit.bind(response, Vector2.INF))
		_rows.add_child(option)
		_options.append(option)
		if _selected == null and not option.disabled:
			_select(option)
	restyle(style)


func restyle(style: _Style) -> void:
	_natural_width = 0.0
	for option: _Option in _options:
		option.restyle(style)
		_natural_width = maxf(_natural_width, option.natural_width())


## Moves the selection, and goes round at the ends.
func move(steps: int) -> void:
	if not is_empty():
		_select(_options[posmod(_options.find(_selected) + steps, _options.size())])
		ensure_control_visible(_selected)
		guard.lift()


## An option with no [code]locked[/code] text may still cost more than the party has.
func show_refusal() -> void:
	if _selected:
		var flash: Tween = _selected.create_tween().set_ignore_time_scale()
		flash.tween_property(_selected, ^"modulate", Color.WHITE, 0.5).from(_REFUSED)


func show_time_left(seconds: float) -> void:
	for option: _Option in _options:
		option.show_time_left(seconds)


func has_timer() -> bool:
	return _options.any(func(it: _Option) -> bool: return it.response.timeout > 0.0)


func fit(room: Vector2) -> void:
	var height: float = minf(_rows.get_combined_minimum_size().y, room.y)
	custom_minimum_size = Vector2(clampf(_natural_width, room.x * 0.4, room.x), height).floor()


func _select(option: _Option) -> void:
	var had_focus: bool = _selected != null and _selected.has_focus()
	if _selected:
		_selected.set_selected(false)
	_selected = option
	option.set_selected(true)
	if had_focus:
		option.grab_focus()


func _on_input(event: InputEvent, option: _Option, tap: _Tap) -> void:
	var motion := event as InputEventMouseMotion
	if motion and not option.disabled and motion.device != InputEvent.DEVICE_ID_EMULATION:
		_select(option)
	if not _Tap.is_pointer(event):
		return
	var spot: Vector2 = option.get_global_transform_with_canvas() * event.get(&"position")
	if event.is_pressed() and guard.blocks_pointer(event, spot):
		tap.cancel()
	elif tap.ends_with(event, option) and not option.disabled:
		picked.emit(option.response, spot)
