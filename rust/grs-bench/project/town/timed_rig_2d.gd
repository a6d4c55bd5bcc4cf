extends "res://addons/grs/driver/rig_2d.gd"
## The driver's 2D rig, with its calls to Godot's physics and path finding timed apart.

const Stopwatch := preload("stopwatch.gd")

var stopwatch: Stopwatch


func walk(velocity: Vector3, delta: float) -> void:
	var start: int = Time.get_ticks_usec()
	super(velocity, delta)
	stopwatch.note_moving(start)


func meets_character(offset: Vector3) -> bool:
	var start: int = Time.get_ticks_usec()
	var meets: bool = super(offset)
	stopwatch.note_moving(start)
	return meets


func next_corner() -> Vector3:
	var start: int = Time.get_ticks_usec()
	var corner: Vector3 = super()
	stopwatch.note_moving(start)
	return corner
