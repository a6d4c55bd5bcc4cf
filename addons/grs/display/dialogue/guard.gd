extends RefCounted
## Keeps a double click, or a key that is hammered, from answering a menu that the player has yet to
## see.

const _CLICK_SECONDS: float = 0.5
const _KEY_SECONDS: float = 0.3
const _SAME_SPOT: float = 12.0

var _since: float = INF
var _spot: Vector2 = Vector2.INF


func advance(delta: float) -> void:
	_since += delta


## Notes a press that has moved the talk on. [param spot] is infinite for a key or a gamepad.
func note(spot: Vector2) -> void:
	_since = 0.0
	_spot = spot


## The player has shown that they have seen the menu, by moving in it.
func lift() -> void:
	_since = INF


func blocks_key() -> bool:
	return _since < _KEY_SECONDS


## The system's own verdict counts too, since a player may have set a slow double click.
func blocks_pointer(event: InputEvent, spot: Vector2) -> bool:
	var is_double: bool = event.get(&"double_click" if event is InputEventMouse else &"double_tap")
	var is_same_spot: bool = _spot.distance_to(spot) <= _SAME_SPOT
	return is_same_spot and (is_double or _since < _CLICK_SECONDS)
