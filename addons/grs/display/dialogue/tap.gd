extends RefCounted
## Tells a click or a tap on one control from a drag, which scrolls.

const _SLACK: float = 14.0

var _start: Vector2
var _is_down: bool = false


## Returns whether the event is the left button or a finger going down or up. The copies that Godot
## makes of one as the other do not count.
static func is_pointer(event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	var is_left: bool = click != null and click.button_index == MOUSE_BUTTON_LEFT
	return (
		(is_left or event is InputEventScreenTouch)
		and event.device != InputEvent.DEVICE_ID_EMULATION
	)


## Returns whether the event, which the control has received, ends a tap on it.
func ends_with(event: InputEvent, control: Control) -> bool:
	if not is_pointer(event):
		return false
	var spot: Vector2 = event.get(&"position")
	var place: Vector2 = control.get_global_transform() * spot
	var was_down: bool = _is_down
	_is_down = event.is_pressed()
	if _is_down:
		_start = place
		return false
	var is_still: bool = event is InputEventMouse or _start.distance_to(place) <= _SLACK
	var is_inside: bool = Rect2(Vector2.ZERO, control.size).has_point(spot)
	return was_down and is_still and is_inside and not event.is_canceled()


func cancel() -> void:
	_is_down = false
