@abstract
extends RefCounted
## One playing of an animation, by an `AnimationPlayer` or by a node of an `AnimationTree`.

## The animation's keys, or null if a state blends several.
var animation: Animation
## Whether the clip plays on top of the body's pose, and leaves that as it is.
var is_overlay: bool = false
## Whether the clip has played to its end, or once round if it loops.
var is_over: bool = false


## Returns how long one round takes, as far as that is known beforehand.
func seconds() -> float:
	return animation.length if animation else 0.0


func loops() -> bool:
	return animation != null and animation.loop_mode != Animation.LOOP_NONE


## Whether the game has since played something else in the clip's place.
func is_replaced() -> bool:
	return false


## Skips the way to the clip, which a state machine would otherwise travel.
func cut_in() -> void:
	pass


## Puts the body into the clip's last pose at once.
func jump_to_end() -> void:
	pass


func stop() -> void:
	pass


## Starts the clip. If it is playing already, it goes on, unless it is to be played `from_start`.
@abstract func play(from_start: bool) -> void

## Follows the clip for one frame, and sets `is_over` once it is.
@abstract func advance(delta: float) -> void
