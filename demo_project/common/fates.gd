extends Node
## Hides dead characters, and lays down a body made from each one's own figure.

const PALLOR := Color(0.72, 0.76, 0.86)

@export var story: GrsStory

var _bodies: Dictionary[String, Fixture] = {}


func _ready() -> void:
	story.npc_removed.connect(_set_shown.bind(false))
	story.npc_restored.connect(_set_shown.bind(true))
	story.body_laid.connect(_lay_body)


func _node_of(npc: String) -> Node2D:
	return story.actor_of(npc).get_parent()


func _set_shown(npc: String, is_shown: bool) -> void:
	_node_of(npc).visible = is_shown
	if _bodies.has(npc):
		_bodies[npc].queue_free()
		_bodies.erase(npc)


func _lay_body(npc: String, spot: Vector2, facing: Vector2) -> void:
	var figure: Node2D = _node_of(npc).get_node(^"Figure").duplicate()
	var side: float = -1.0 if facing.x > 0.0 else 1.0
	figure.rotation = side * PI / 2.0
	figure.position = Vector2(-side * 40.0, -14.0)
	figure.modulate = PALLOR
	figure.process_mode = Node.PROCESS_MODE_DISABLED
	if figure is Figure:
		(figure as Figure).resting_face = "gone"
	var body := Fixture.new()
	body.is_container = true
	body.id = npc
	body.position = spot
	body.add_child(figure)
	body.add_to_group(&"usable")
	add_sibling(body)
	_bodies[npc] = body
