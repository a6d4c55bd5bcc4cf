extends RefCounted
## Counts what happens in the town, so that a feature cannot look cheap by doing nothing.

const Game := preload("game.gd")

const EVENTS: PackedStringArray = [
	"barks",
	"lines",
	"conversations",
	"deeds passed on",
	"quest stages",
	"goals off the screen",
	"goals on the screen",
	"autosaves",
]
## These are counted among the characters on the screen, in one frame out of `FRAMES_A_SAMPLE`.
const STATES: PackedStringArray = ["walking", "acting", "turning their heads", "with a bubble"]
const FRAMES_A_SAMPLE: int = 30

var _counts: Dictionary[String, int] = {}
var _actors: Array[GrsActor] = []
var _on_screen: Array[GrsDriver] = []
var _social: GrsSocial
var _frames: int = 0
var _save_size: int = 0


func watch(performer: GrsPerformer, is_on_screen: bool) -> void:
	_actors.append(performer.actor)
	var event: String = "goals on the screen" if is_on_screen else "goals off the screen"
	performer.behaviour_ended.connect(
		func(_goal: String, outcome: String) -> void: _add(event, int(outcome == "done"))
	)
	if is_on_screen:
		_on_screen.append(
			performer.actor.get_parent().find_children("*", "GrsDriver", false, false)[0]
		)


func start(game: Game) -> void:
	_counts.clear()
	_social = game.social
	game.barked.connect(_add.bind("barks", 1))
	GRS.conversation_ended.connect(
		func(_name: String, completed: bool) -> void: _add("conversations", int(completed))
	)
	_social.gossip_shared.connect(
		func(_teller: String, _listener: String, count: int) -> void: _add("deeds passed on", count)
	)
	game.story.quest_changed.connect(_add.bind("quest stages", 1).unbind(3))
	for actor: GrsActor in _actors:
		actor.said.connect(_add.bind("lines", 1).unbind(1))


func note_save(size: int) -> void:
	_save_size = size
	_add("autosaves", int(size > 0))


func sample() -> void:
	_frames += 1
	if _frames % FRAMES_A_SAMPLE != 0:
		return
	for driver: GrsDriver in _on_screen:
		var body: Node = driver.get_parent()
		var playing: StringName = driver.animation_player.current_animation
		_add("walking", int(playing == &"walk" and not body.get(&"velocity").is_zero_approx()))
		_add("acting", int(playing not in [&"", &"walk", &"idle"]))
		var turn: Variant = driver.head.get(&"rotation")
		_add("turning their heads", int(absf(turn if turn is float else turn.y) > 0.1))
		var labels: Array[Node] = body.find_children("*", "RichTextLabel", true, false)
		_add("with a bubble", int(labels.any(_is_in_view)))


## Prints the counts, and fails if any feature has not been used.
func report(seconds: float) -> void:
	for title: String in EVENTS + STATES:
		if _counts.get(title, 0) == 0:
			push_error("The town had none of these: %s." % title)
	for event: String in EVENTS:
		print("tally %s: %.2f a second" % [event, _counts.get(event, 0) / seconds])
	for state: String in STATES:
		print(
			(
				"tally %s: %.1f at once"
				% [state, float(_counts.get(state, 0)) * FRAMES_A_SAMPLE / _frames]
			)
		)
	var remembered: float = 0.0
	for actor: GrsActor in _actors:
		remembered += float(_social.memories(actor).size()) / _actors.size()
	print("tally deeds remembered: %.1f each\ntally save: %.1f MB" % [remembered, _save_size / 1e6])
	if remembered < 0.9 * _social.deeds_remembered:
		push_error("The characters' memories are not full.")


func _add(title: String, count: int) -> void:
	_counts[title] = _counts.get(title, 0) + count


func _is_in_view(label: Control) -> bool:
	return (
		label.is_visible_in_tree() and label.get_viewport_rect().encloses(label.get_global_rect())
	)
