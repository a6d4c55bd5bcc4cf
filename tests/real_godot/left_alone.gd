extends Node
## Insults one villager, whom nobody else sees, and then leaves the village alone for ten minutes.

const SECONDS = 600.0
## No step of the village takes longer than this, but for Hob's sitting.
const LONGEST_STEP = 30.0

var _last_step = {}
var _troubles = {}


func _ready():
	GRS.set_seed(1)
	var village = load("res://village/village.tscn").instantiate()
	add_child(village)
	var social = village.get_node("GrsSocial")
	var performers = village.find_children("*", "GrsPerformer")
	for performer in performers:
		_troubles[performer] = []
		_last_step[performer] = 0.0
		performer.step_started.connect(func(_step): _last_step[performer] = GRS.get_time())
		performer.behaviour_ended.connect(_on_ended.bind(performer))
	social.report_deed("insult", "Sam", OS.get_cmdline_user_args()[0], [])
	while GRS.get_time() < SECONDS:
		await get_tree().create_timer(1.0).timeout
		for performer in performers:
			var is_seated = performer.step and performer.step.type == "hold"
			if GRS.get_time() - _last_step[performer] > LONGEST_STEP and not is_seated:
				_troubles[performer].append("stands still")
	for performer in performers:
		var villager = performer.actor.actor_name
		var has_heard = social.affinity(villager, "Sam") < 0.0
		print(social.why(villager, "Sam").text, " ", _troubles[performer].slice(0, 5))
		if has_heard and _troubles[performer].is_empty():
			print(villager, " has heard, and is not stuck")
	get_tree().quit()


func _on_ended(behaviour, outcome, performer):
	if outcome == "failed":
		_troubles[performer].append(behaviour + " failed")
