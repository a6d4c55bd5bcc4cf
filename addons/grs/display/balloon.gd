extends Control
## Draws an actor's line above a tail whose tip is the origin. The 2D and 3D speech bubbles share
## this.

signal line_changed

const TextBox := preload("text_box.gd")

const THEME_TYPE: StringName = &"GrsSpeechBubble"
const TAIL := Vector2(9.0, 12.0)

var max_width: float

var _chosen: GrsActor
var _actor: GrsActor
var _box: TextBox
var _defaults: Theme = TextBox.default_theme(THEME_TYPE, Color.WHITE, Color("22232f"))


func _init() -> void:
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	# The text stays upright and readable when its character is flipped, turned or scaled.
	top_level = true


## Listens to `chosen`, or else to the actor nearest to the bubble.
func listen_to(chosen: GrsActor) -> void:
	_chosen = chosen
	if is_inside_tree():
		_reconnect()


func has_line() -> bool:
	return _box != null


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		# Connect now, for a line from `_ready`, and again later, for an actor that is added after
		# the bubble.
		_reconnect()
		_reconnect_or_warn.call_deferred()
	elif what == NOTIFICATION_THEME_CHANGED and has_line():
		_box.restyle.call_deferred()


func _reconnect_or_warn() -> void:
	if is_inside_tree():
		_reconnect()
		if _actor == null:
			push_warning(
				"GRS: the speech bubble %s has no GrsActor to listen to." % get_parent().name
			)


func _reconnect() -> void:
	var wanted: GrsActor = _chosen if is_instance_valid(_chosen) else GrsActor._nearest_to(self)
	if is_instance_valid(_actor):
		if _actor == wanted:
			return
		_actor.responded.disconnect(_on_responded)
		_actor.finished.disconnect(_on_finished)
	_clear()
	_actor = wanted
	if _actor != null:
		_actor.responded.connect(_on_responded)
		_actor.finished.connect(_on_finished)


func _draw() -> void:
	var panel := _box.get_theme_stylebox(&"panel") as StyleBoxFlat if has_line() else null
	if panel != null:
		var corners: Array[Vector2] = [
			Vector2(-TAIL.x, -TAIL.y), Vector2(TAIL.x, -TAIL.y), Vector2.ZERO
		]
		draw_colored_polygon(
			corners, panel.border_color if panel.border_width_bottom else panel.bg_color
		)


func _on_responded(response: GrsResponse) -> void:
	if response.type != "say" or response.text.is_empty():
		return
	_clear()
	_box = TextBox.new(response, "", max_width, THEME_TYPE, _defaults)
	_box.grow_horizontal = Control.GROW_DIRECTION_BOTH
	_box.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_box.offset_top = -TAIL.y
	_box.offset_bottom = -TAIL.y
	_box.theme_changed.connect(queue_redraw)
	add_child(_box)
	line_changed.emit()


func _on_finished(response: GrsResponse) -> void:
	if has_line() and _box.response == response:
		_clear()


func _clear() -> void:
	if has_line():
		_box.dismiss()
		_box = null
		line_changed.emit()
	queue_redraw()
