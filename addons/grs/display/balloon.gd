extends Control
## Draws an actor's line in a box, with a tail whose tip is the origin. The 2D and 3D speech bubbles
## share this.

signal line_changed

const Layout := preload("bubble_layout.gd")
const TextBox := preload("text_box.gd")

const THEME_TYPE: StringName = &"GrsSpeechBubble"
const TAIL := Vector2(9.0, 12.0)
## The balloons that have a line are in this group. Its first member places them all.
const GROUP: StringName = &"_grs_balloons"

var max_width: float
var show_talks: bool = true

var _chosen: GrsActor
var _actor: GrsActor
var _box: TextBox
## When the line started, in microseconds.
var _started: int
## How far the box is from its usual place, in pixels of the screen.
var _shift: Vector2
var _defaults: Theme = TextBox.default_theme(THEME_TYPE, Color.WHITE, Color("22232f"))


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
	return _box != null


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		# Connect now, for a line from `_ready`, and again later, for an actor that is added after
		# the bubble.
		_reconnect()
		_reconnect_or_warn.call_deferred()
	elif what == NOTIFICATION_THEME_CHANGED and has_line():
		_box.restyle.call_deferred()
	elif (
		what == NOTIFICATION_INTERNAL_PROCESS and get_tree().get_first_node_in_group(GROUP) == self
	):
		# The speakers and the camera have all moved by the time that a deferred call runs.
		_place_all.call_deferred()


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


func _place_all() -> void:
	if not is_inside_tree():
		return
	var balloons: Array[Node] = get_tree().get_nodes_in_group(GROUP)
	balloons = balloons.filter(func(it: CanvasItem) -> bool: return it.is_visible_in_tree())
	balloons.sort_custom(func(a: Node, b: Node) -> bool: return a._started < b._started)
	var layouts: Dictionary[Viewport, Layout] = {}
	for balloon: Node in balloons:
		var viewport: Viewport = balloon.get_viewport()
		if not layouts.has(viewport):
			layouts[viewport] = Layout.new(viewport.get_visible_rect())
		layouts[viewport].add_tip(balloon.get_global_transform_with_canvas().origin)
	for balloon: Node in balloons:
		balloon._place(layouts[balloon.get_viewport()])
	for balloon: Node in balloons:
		# A long tail passes behind the other boxes.
		balloon._box.z_index = int(layouts[balloon.get_viewport()].is_crowded)


func _place(layout: Layout) -> void:
	var to_screen: Transform2D = get_global_transform_with_canvas()
	if not is_zero_approx(to_screen.determinant()):
		_shift = layout.shift_for(to_screen * _usual_rect(), to_screen.origin, _shift)
		_move_box(to_screen.affine_inverse().basis_xform(_shift))


func _usual_rect() -> Rect2:
	var box_size: Vector2 = _box.get_combined_minimum_size()
	return Rect2(Vector2(-box_size.x / 2.0, -box_size.y - TAIL.y), box_size)


func _move_box(by: Vector2) -> void:
	var usual: Rect2 = _usual_rect()
	_box.position = usual.position + by
	_box.size = usual.size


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
	_box = TextBox.new(response, false, _text_width(), THEME_TYPE, _defaults)
	_box.grow_horizontal = Control.GROW_DIRECTION_BOTH
	_box.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_box.theme_changed.connect(queue_redraw)
	_box.item_rect_changed.connect(queue_redraw)
	add_child(_box)
	_started = Time.get_ticks_usec()
	_shift = Vector2.ZERO
	_move_box(Vector2.ZERO)
	add_to_group(GROUP)
	set_process_internal(true)
	line_changed.emit()
	if is_inside_tree() and get_tree().get_node_count_in_group(GROUP) == 1:
		_place_all.call_deferred()


func _on_finished(response: GrsResponse) -> void:
	if has_line() and _box.response == response:
		_clear()


func _clear() -> void:
	if has_line():
		_box.dismiss()
		_box = null
		remove_from_group(GROUP)
		set_process_internal(false)
		line_changed.emit()
	queue_redraw()
