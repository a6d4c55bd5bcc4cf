extends RefCounted
## Finds a place on the screen for each speech bubble, where no other bubble covers it.

const MARGIN: float = 4.0
## A speaker may be in view while the point above its head is this far beyond the screen's edge.
const OVERHANG: float = 100.0
## More bubbles than this cannot be read at once, so the rest only stay on the screen.
const MOST_KEPT_APART: int = 16
## A bubble that has to give way goes up before it goes aside, and down over its speaker last.
const COST_ASIDE: float = 1.5
const COST_DOWN: float = 4.0
## A tail that passes behind another bubble no longer shows who is speaking.
const COST_HIDDEN_TAIL: float = 3.0
## How strongly a bubble holds on to its last place, so that it does not hop as speakers move.
const INERTIA: float = 0.5

## Whether any bubble has had to give way to another.
var is_crowded: bool = false

var _screen: Rect2
var _taken: Array[Rect2] = []


func _init(screen: Rect2) -> void:
	_screen = screen.grow(-MARGIN)


## Returns how far to move a bubble from its usual place above the `tip` of its tail. A bubble that
## is placed earlier never moves for a later one.
func shift_for(usual: Rect2, tip: Vector2, last_shift: Vector2) -> Vector2:
	if not usual.intersects(_screen) and not _screen.grow(OVERHANG).has_point(tip):
		return Vector2.ZERO
	var place: Rect2 = _kept_inside(usual)
	if _taken.size() < MOST_KEPT_APART:
		if not _is_free(place):
			is_crowded = true
			place = _nearest_free(place, tip, usual.position + last_shift)
		_taken.append(place.grow(MARGIN))
	return place.position - usual.position


func _kept_inside(rect: Rect2) -> Rect2:
	return Rect2(rect.position.min(_screen.end - rect.size).max(_screen.position), rect.size)


func _is_free(rect: Rect2) -> bool:
	for other: Rect2 in _taken:
		# Rounding must not make a bubble collide with the one that it was placed beside.
		if other.grow(-1.0).intersects(rect):
			return false
	return true


func _hidden_tail(place: Rect2, tip: Vector2) -> float:
	var tail: Rect2 = Rect2(tip, Vector2.ONE).expand(tip.clamp(place.position, place.end))
	var hidden: float = 0.0
	for other: Rect2 in _taken:
		hidden += other.intersection(tail).size.length()
	return hidden


func _nearest_free(wanted: Rect2, tip: Vector2, last: Vector2) -> Rect2:
	var best: Rect2 = wanted
	var least: float = INF
	for other: Rect2 in _taken:
		var before: Vector2 = other.position - wanted.size
		var corners: Array[Vector2] = [
			Vector2(wanted.position.x, before.y),
			Vector2(wanted.position.x, other.end.y),
			Vector2(before.x, wanted.position.y),
			Vector2(other.end.x, wanted.position.y),
			Vector2(before.x, other.position.y),
			Vector2(other.end.x, other.position.y),
		]
		for corner: Vector2 in corners:
			var place: Rect2 = _kept_inside(Rect2(corner, wanted.size))
			var step: Vector2 = place.position - wanted.position
			var cost: float = COST_ASIDE * absf(step.x) + maxf(-step.y, COST_DOWN * step.y)
			cost += INERTIA * place.position.distance_to(last)
			if cost >= least or not _is_free(place):
				continue
			cost += COST_HIDDEN_TAIL * _hidden_tail(place, tip)
			if cost < least:
				best = place
				least = cost
	return best
