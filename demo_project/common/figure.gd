class_name Figure
extends Node2D
## Draws a person. It knows nothing of GRS.

const SKIN := Color("f0c8a0")
const INK := Color("2b2d42")
const CUP := Color("d9e2ec")
const APRON := Color("efe6d2")
const SHOULDER := Vector2(0, -44)
const HEAD := Vector2(0, -70)

@export var coat: Color = Color.WHITE
@export var hat: Color = Color.WHITE
## Whether the figure wears a hat. Without one, `hat` is the colour of its hair.
@export var has_hat: bool = true
@export var has_apron: bool = false
@export var has_beard: bool = false

## The usual face: "happy", "glum", "cross" or "gone". Any other text gives a plain face.
var resting_face: String = ""
## The face while one line plays. If it is empty, the resting face is shown.
var face: String = ""
var is_talking: bool = false
var is_walking: bool = false
var is_flinching: bool = false
## The direction in which the figure points, or zero while it does not.
var pointing: Vector2 = Vector2.ZERO

## An AnimationPlayer moves these two from 0 to 1, to seat the figure and to raise its hand.
var crouch: float = 0.0
var raise: float = 0.0
var holds_cup: bool = false

var _time: float = 0.0

## The figure's eyes follow this node's rotation, if there is such a node.
@onready var _head: Node2D = get_node_or_null(^"Head")


func _process(delta: float) -> void:
	_time += delta
	queue_redraw()


func _draw() -> void:
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(1.0, 0.3))
	draw_circle(Vector2.ZERO, 26.0, Color(INK, 0.0 if resting_face == "gone" else 0.18))
	var sway: float = sin(_time * 40.0) * 0.16 if is_flinching else 0.0
	draw_set_transform(Vector2(0.0, sin(_time * 2.5 + coat.h * 9.0) + crouch * 9.0), sway)
	_draw_body()
	_draw_head()


func _draw_body() -> void:
	var stride: float = sin(_time * 14.0) * 4.0 if is_walking else 0.0
	for side: float in [-1.0, 1.0]:
		var foot := Vector2(side * 7.0 + crouch * 13.0, -4.0 + side * stride - crouch * 7.0)
		_draw_limb(Vector2(side * 7.0, -20.0), foot, INK)
		var shoulder: Vector2 = SHOULDER + Vector2(side * 15.0, 0.0)
		var hand: Vector2 = shoulder + Vector2(side * 8.0, 20.0)
		if side > 0.0:
			hand = hand.lerp(HEAD + Vector2(24, 12), raise)
		if pointing.x * side > 0.0:
			hand = shoulder + pointing.normalized() * 36.0
		_draw_limb(shoulder, hand, coat.darkened(0.15))
		if holds_cup and side > 0.0:
			draw_rect(Rect2(hand + Vector2(-7, -14), Vector2(14, 17)), CUP)
		draw_circle(hand, 5.5, SKIN, true, -1.0, true)
	draw_circle(SHOULDER + Vector2(0, 4), 17.0, coat, true, -1.0, true)
	draw_rect(Rect2(-17, -40, 34, 24), coat)
	if has_apron:
		draw_rect(Rect2(-8, -48, 16, 14), APRON)
		draw_rect(Rect2(-13, -35, 26, 22), APRON)


func _draw_head() -> void:
	var shown: String = face if face else resting_face
	var turn := Vector2.ZERO
	if _head:
		turn = Vector2.from_angle(_head.rotation) * Vector2(6, 2)
	draw_circle(HEAD, 18.0, SKIN, true, -1.0, true)
	if has_beard:
		draw_circle(HEAD + turn / 2.0 + Vector2(0, 16), 12.0, Color("f4f4f4"), true, -1.0, true)
	draw_arc(HEAD + Vector2(0, -6), 9.5, PI, TAU, 20, hat, 19.0, true)
	if has_hat:
		_draw_limb(HEAD + Vector2(-16, -8), HEAD + Vector2(16, -8), hat.darkened(0.2))
		draw_circle(HEAD + Vector2(0, -27), 5.0, hat.lightened(0.5), true, -1.0, true)
	else:
		_draw_limb(HEAD + Vector2(-15, -8), HEAD + Vector2(-17, 2), hat)
		_draw_limb(HEAD + Vector2(-12, -10), HEAD + Vector2(14, -10), hat)
	for side: float in [-1.0, 1.0]:
		var eye: Vector2 = HEAD + turn + Vector2(side * 6.5, 2.0)
		if shown == "gone":
			draw_line(eye - Vector2(3, 0), eye + Vector2(3, 0), INK, 1.5, true)
		else:
			draw_circle(eye, 2.0, INK, true, -1.0, true)
		if shown == "cross":
			draw_line(eye + Vector2(side * 4, -6), eye + Vector2(side * -3, -3), INK, 1.5, true)
	var mouth: Vector2 = HEAD + turn + Vector2(0, 10)
	if shown == "happy":
		draw_arc(mouth + Vector2(0, -3), 5.5, 0.3, PI - 0.3, 10, INK, 2.0, true)
	elif shown == "glum" or (shown == "cross" and not is_talking):
		draw_arc(mouth + Vector2(0, 5), 5.5, PI + 0.5, TAU - 0.5, 10, INK, 2.0, true)
	elif is_talking:
		draw_circle(mouth, 2.5 + sin(_time * 18.0), INK, true, -1.0, true)
	else:
		draw_line(mouth + Vector2(-3, 0), mouth + Vector2(3, 0), INK, 1.5, true)


func _draw_limb(from: Vector2, to: Vector2, colour: Color) -> void:
	draw_line(from, to, colour, 9.0, true)
	draw_circle(from, 4.5, colour, true, -1.0, true)
	draw_circle(to, 4.5, colour, true, -1.0, true)
