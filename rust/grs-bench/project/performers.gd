extends Node
## Measures what a crowd of performers costs a frame. This script ends each step after a while, in
## place of the driver.

## Each crowd's number of performers, number of objects, and metres between objects.
const CROWDS: Array[Vector3i] = [
	Vector3i(500, 2000, 4), Vector3i(500, 2000, 2), Vector3i(5000, 20_000, 4)
]
const FRAMES_UNTIMED: int = 1800
const FRAMES_TIMED: int = 3600
const OFFERS: PackedStringArray = ["sit", "drink", "read", "warm"]
const SHEETS: Dictionary[String, String] = {
	"rules":
	"""name,concept,criteria,responsetype,response
Thirsty,decide,offer=“drink” since>40 distance<8,,
Soft,decide,offer=“sit” object.soft=true streak<1,,
Pose,idle_pose,,anim,shift
Body,idle_body,,anim,scratch
Face,idle_face,,anim,blink""",
	"behaviours":
	"""name,criteria,responsetype,response,applyobject,exit,flags
sit,since>10,move,,,,
,,anim,sit_down,,get_up,atomic
,,wait,5 20,,get_up,idle
,,call,get_up,,,
get_up,,anim,get_up,,,
drink,since>20 object.sips>0,move,,,,
,,anim,sip,sips:--1,,
read,since>30,move,,,,
,,anim,open,,,
,,wait,3 9,,,
warm,since>30 distance<6,move,,,,
,,anim,rub_hands,,,""",
}

## The steps that end in each coming frame. Each array alternates performers and tokens.
var _due: Dictionary[int, Array] = {}
var _frame: int = 0
var _goals: int = 0


func run() -> void:
	GRS.auto_advance = false
	GRS.set_seed(10)
	seed(10)
	var crowd: Vector3i = CROWDS[int(OS.get_cmdline_user_args()[1])]
	DirAccess.make_dir_recursive_absolute("user://inn")
	for title: String in SHEETS:
		FileAccess.open("user://inn/%s.csv" % title, FileAccess.WRITE).store_string(SHEETS[title])
	GRS.load_database(GrsDatabase.from_folder("user://inn"))
	var side: float = sqrt(crowd.y) * crowd.z
	for index: int in crowd.y:
		_add_object(index, side)
	var offers: int = 0
	for index: int in crowd.x:
		offers += _add_performer(index, side).offers_nearby().size()
	for _untimed: int in FRAMES_UNTIMED:
		_play_frame()
	_goals = 0
	var times: Array[int] = []
	for _timed: int in FRAMES_TIMED:
		times.append(_play_frame())
	times.sort()
	var mean: float = (
		times.reduce(func(sum: int, time: int) -> int: return sum + time) / float(FRAMES_TIMED)
	)
	var counts: Array = [crowd.x, crowd.y, float(offers) / crowd.x, _goals * 60.0 / FRAMES_TIMED]
	var costs: Array = [mean, mean * 60.0 / 1e4, times[roundi(FRAMES_TIMED * 0.99)], times[-1]]
	print("| %d | %d | %.0f | %.0f | %.0f µs | %.1f%% | %d µs | %d µs |" % (counts + costs))


func _place(node: Node, title: String, side: float) -> void:
	var body := Node3D.new()
	body.name = title
	body.position = Vector3(randf(), 0.0, randf()) * side
	body.add_child(node)
	add_child(body)


func _add_object(index: int, side: float) -> void:
	var object := GrsObject.new()
	object.offers = [OFFERS[index % OFFERS.size()]]
	object.facts.set_fact("sips", 50)
	object.facts.set_fact("soft", index % 3 == 0)
	_place(object, "o%d" % index, side)


func _add_performer(index: int, side: float) -> GrsPerformer:
	var actor := GrsActor.new()
	var performer := GrsPerformer.new()
	performer.step_started.connect(_on_step.bind(performer))
	performer.gaze_changed.connect(func(_target: Variant, _reason: String) -> void: pass)
	performer.behaviour_ended.connect(func(_goal: String, _outcome: String) -> void: _goals += 1)
	actor.add_child(performer)
	_place(actor, "p%d" % index, side)
	return performer


func _on_step(step: GrsStep, performer: GrsPerformer) -> void:
	if step.type != "wait":
		var steps: Array = _due.get_or_add(_frame + randi_range(30, 240), [])
		steps.append_array([performer, step.token])


## Plays one frame, and returns how many microseconds it took.
func _play_frame() -> int:
	_frame += 1
	var steps: Array = _due.get(_frame, [])
	_due.erase(_frame)
	var start: int = Time.get_ticks_usec()
	for index: int in range(0, steps.size(), 2):
		(steps[index] as GrsPerformer).finish(steps[index + 1])
	GRS.advance(1.0 / 60.0)
	return Time.get_ticks_usec() - start
