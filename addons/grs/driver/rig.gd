@abstract
extends RefCounted
## A character's body and head, the same in 2D and 3D. A point in 2D is (x, 0, y).

## For a driver that leaves them at 0.
var usual_speed: float
var usual_reach: float


## A point, or a node's place. Anything else is not finite.
static func place_of(thing: Variant) -> Vector3:
	if typeof(thing) == TYPE_OBJECT:
		var is_placed: bool = is_instance_valid(thing) and (thing is Node2D or thing is Node3D)
		if not (is_placed and (thing as Node).is_inside_tree()):
			return Vector3.INF
		thing = thing.global_position
	if thing is Vector2:
		return Vector3(thing.x, 0.0, thing.y)
	return thing if thing is Vector3 else Vector3.INF


@abstract func place() -> Vector3

## As the body's own class and its navigation agent take it.
@abstract func native(vector: Vector3) -> Variant

## The way that one who stands on a spot faces.
@abstract func front_of(spot: Node) -> Vector3

## A character body stops at what is in its way.
@abstract func walk(velocity: Vector3, delta: float) -> void

@abstract func halt() -> void

## Through anything, as onto a seat.
@abstract func shift(offset: Vector3) -> void

## Returns whether the body now faces that way.
@abstract func turn_body(direction: Vector3, most_radians: float) -> bool

## A `target` that is not finite is straight ahead.
@abstract func turn_head(target: Vector3, limit: float, most_radians: float) -> void

@abstract func new_sound_player() -> Node

## Whether the agent's navigation map has been built. Until then, asking for a path is an error.
@abstract func has_map(agent: Node) -> bool
