extends Control
## Draws an actor's line in a box, with a tail whose tip is the origin. The 2D and 3D speech bubbles
## share this.

signal line_changed

const Placer := preload("bubble_placer.gd")
const TextBox := preload("text_box.gd")

const THEME_TYPE: StringName = &"GrsSpeechBubble"
const TAIL := Vector2(9.0, Placer.TAIL_LENGTH)
## Only the latest speakers keep their box for their next line, since each box takes over 200 KB.
const MOST_SPARE_BOXES: int = 16

static var _defaults: Theme = TextBox.default_theme(THEME_TYPE, Color.WHITE, Color("22232f"))
## The instance ids of the spare boxes, from the one that has been spare the longest.
static var _spare_boxes: Array[int] = []

var max_width: float
var show_talks: bool = true

var _chosen: GrsActor
var _actor: GrsActor
var _box: TextBox
var _line: Placer.Line
## The placer of the line, while the balloon has one and is in the tree.
var _placer: Placer


func _init() -> void:
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	# The text stays upright and readable when its character is flipped, turned or scaled.
	top_level = true
	# Godot would mirror the position in a right-to-left language. The text finds its own direction.
	layout_direction = Control.LAYOUT_DIRECTION_LTR
	# A camera can move, and a window can change its size, while the game is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS


## Listens to `chosen`, or else to the actor nearest to the bubble.
func listen_to(chosen: GrsActor) -> void:
	_chosen = chosen
	if is_inside_tree():
		_reconnect()


func has_line() -> bool:
	return _line != null


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_INTERNAL_PROCESS:
			_placer.place_later()
		NOTIFICATION_ENTER_TREE:
			# Connect now, for a line from `_ready`, and again later, for an actor that is added
			# after the bubble.
			_reconnect()
			_reconnect_or_warn.call_deferred()
			_join_placer()
		NOTIFICATION_EXIT_TREE:
			_leave_placer()
		NOTIFICATION_THEME_CHANGED:
			if is_instance_valid(_box):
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
	if panel == null or _box.get_rect().grow(1.0).has_point(Vector2.ZERO):
		return
	# The tail starts on the side that faces the tip, clear of the rounded corners.
	var box: Rect2 = _box.get_rect()
	var is_beside: bool = box.position.y <= 0.0 and box.end.y >= 0.0
	var along := Vector2(0.0, TAIL.x * 0.6) if is_beside else Vector2(TAIL.x, 0.0)
	var inset: Vector2 = (along * 2.0).min(box.size / 2.0)
	var root: Vector2 = Vector2.ZERO.clamp(box.position + inset, box.end - inset)
	draw_colored_polygon(
		[root - along, root + along, Vector2.ZERO],
		panel.border_color if panel.border_width_bottom else panel.bg_color
	)


func _join_placer() -> void:
	if has_line() and is_inside_tree():
		_placer = Placer.of(get_viewport())
		_placer.add(_line)
		set_process_internal(true)


func _leave_placer() -> void:
	if _placer:
		_placer.remove(_line)
		_placer = null
		set_process_internal(false)


## Returns the width at which the text wraps, which is less than `max_width` on a narrow screen.
func _text_width() -> float:
	if not is_inside_tree():
		return max_width
	var zoom: float = maxf(get_global_transform_with_canvas().get_scale().x, 0.01)
	return clampf(get_viewport_rect().size.x / zoom - 4.0 * TAIL.y, 1.0, max_width)


func _on_responded(response: GrsResponse) -> void:
	if not TextBox.is_shown(response, show_talks):
		return
	_clear()
	if is_instance_valid(_box) and not _box.is_queued_for_deletion():
		_spare_boxes.erase(_box.get_instance_id())
		_box.show_line(response, _text_width())
	else:
		_box = TextBox.new(response, false, _text_width(), THEME_TYPE, _defaults)
		_box.grow_horizontal = Control.GROW_DIRECTION_BOTH
		_box.grow_vertical = Control.GROW_DIRECTION_BEGIN
		_box.theme_changed.connect(queue_redraw)
		_box.item_rect_changed.connect(queue_redraw)
		add_child(_box)
	_line = Placer.Line.new(_box)
	_join_placer()
	line_changed.emit()


func _on_finished(response: GrsResponse) -> void:
	if has_line() and _box.response == response:
		_clear()


func _clear() -> void:
	if has_line():
		_leave_placer()
		_line = null
		_keep_spare(_box)
		line_changed.emit()
	queue_redraw()


static func _keep_spare(box: TextBox) -> void:
	box.put_away()
	_spare_boxes.append(box.get_instance_id())
	if _spare_boxes.size() > MOST_SPARE_BOXES:
		var oldest := instance_from_id(_spare_boxes.pop_front()) as Node
		if oldest:
			oldest.queue_free()
