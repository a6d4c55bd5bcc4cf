extends Node
## Makes the calls that a busy game makes. Each rate is for one character, and for one second.

## Emitted when a rule has answered one of the queries in `queries.txt`.
signal barked

const Sheets := preload("sheets.gd")
const Builder := preload("builder.gd")

const DEEDS: float = 10.0 / 1800.0
## A meeting takes two, so each character has one every 10 seconds.
const MEETINGS: float = 1.0 / 10.0 / 2.0
const BARKS: float = 1.0 / 30.0
const CONVERSATIONS: float = 1.0 / 300.0
const FACTS: float = 1.0 / 5.0
## These two rates are for the whole town.
const QUEST_STAGES: float = 1.0
const CLOCK_TICKS: float = 1.0
const METRES_TO_MEET: float = 2.0

var actors: Array[GrsActor] = []
var social := GrsSocial.new()
var story := GrsStory.new()

var _queries: Array = str_to_var(FileAccess.get_file_as_string("res://queries.txt"))
## For each kind of call, the fraction of one that is still owed.
var _owed: Dictionary[Callable, float] = {}
## The steps that end in each coming frame. Each array alternates performers and tokens.
var _steps_due: Dictionary[int, Array] = {}
var _frame: int = 0


func _ready() -> void:
	add_child(social)
	add_child(story)


## Starts the quests and the chance meetings.
func open(metre: float) -> void:
	social.meet_radius = METRES_TO_MEET * metre
	for index: int in Sheets.QUESTS:
		story.move_quest("q%d" % index)


## Ends each step of a performer after a while, as a game does for one that is off the screen.
func act_for(performer: GrsPerformer) -> void:
	performer.step_started.connect(_on_step_started.bind(performer))


func gossip(seconds: float) -> void:
	_repeat(_do_deed, DEEDS * actors.size() * seconds)
	_repeat(_meet, MEETINGS * actors.size() * seconds)


func play(seconds: float) -> void:
	gossip(seconds)
	_repeat(_bark, BARKS * actors.size() * seconds)
	_repeat(_start_conversation, CONVERSATIONS * actors.size() * seconds)
	_repeat(_set_fact, FACTS * actors.size() * seconds)
	_repeat(_move_quest, QUEST_STAGES * seconds)
	_repeat(_tick_clock, CLOCK_TICKS * seconds)
	_frame += 1
	var steps: Array = _steps_due.get(_frame, [])
	_steps_due.erase(_frame)
	for index: int in range(0, steps.size(), 2):
		(steps[index] as GrsPerformer).finish(steps[index + 1])


func _repeat(action: Callable, times: float) -> void:
	var owed: float = _owed.get(action, 0.0) + times
	while owed >= 1.0:
		action.call()
		owed -= 1.0
	_owed[action] = owed


func _neighbour(index: int) -> GrsActor:
	var step: int = randi_range(-3, 3) * Builder.COLUMNS + randi_range(1, 3) * (randi() % 2 * 2 - 1)
	return actors[posmod(index + step, actors.size())]


func _do_deed() -> void:
	var doer: int = randi() % actors.size()
	social.report_deed(Sheets.DEEDS[randi() % Sheets.DEEDS.size()], actors[doer], _neighbour(doer))


func _meet() -> void:
	var one: int = randi() % actors.size()
	social.meet(actors[one], _neighbour(one))


func _bark() -> void:
	var query: Array = _queries.pick_random()
	if (actors.pick_random() as GrsActor).dispatch(query[0], query[1]):
		barked.emit()


func _start_conversation() -> void:
	(actors.pick_random() as GrsActor).dispatch(&"banter")


func _set_fact() -> void:
	(actors.pick_random() as GrsActor).facts.set_fact(&"stamina", randi() % 100)


func _move_quest() -> void:
	var index: int = randi() % Sheets.QUESTS
	var fact: String = "found%d" % index
	var is_last_stage: bool = GRS.facts.get_fact(fact) == 1
	GRS.facts.set_fact(fact, 0 if is_last_stage else 1)
	if is_last_stage:
		story.move_quest("q%d" % index)


## Changes a fact that every quest tests.
func _tick_clock() -> void:
	GRS.facts.set_fact(&"hour", fmod(GRS.get_time() / 60.0, 24.0))


func _on_step_started(step: GrsStep, performer: GrsPerformer) -> void:
	if step.type != "wait":
		var frames: int = randi_range(120, 480) if step.type == "move" else 60
		var steps: Array = _steps_due.get_or_add(_frame + frames, [])
		steps.append_array([performer, step.token])
