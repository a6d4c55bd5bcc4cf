extends Node
## Takes the steps in plan.json as a game would, and writes what is said to heard.json.

var plan = JSON.parse_string(FileAccess.get_file_as_string("res://plan.json"))
var story = GrsStory.new()
var actors = {}
var heard = []


func _ready():
	GRS.auto_advance = false
	GRS.load_database(load("res://talk/talk.tres"))
	GRS.responded.connect(_note)
	for actor_name in plan.cast:
		var actor = GrsActor.new()
		actor.actor_name = actor_name
		actor.talk_group = plan.talk_groups.get(actor_name, "")
		actor.channels = plan.channels.get(actor_name, [])
		add_child(actor)
		actors[actor_name] = actor
	story.party = [actors.Player] if "Player" in actors else []
	story.waits_for_player = not plan.is_timed
	add_child(story)
	await get_tree().process_frame
	GRS.set_seed(plan.seed)
	for step in plan.steps:
		if plan.is_timed:
			GRS.advance(step.time - GRS.get_time())
		_take(step.step.get_slice(" ", 0), step.step.substr(step.step.find(" ") + 1), step)
		if not plan.is_timed:
			_play_on()
	GRS.advance(maxf(plan.seconds - GRS.get_time(), 0.0))
	FileAccess.open("res://heard.json", FileAccess.WRITE).store_string(JSON.stringify(heard))
	get_tree().quit()


func _note(response):
	if response.type == "say":
		var line = "%s: %s" % [response.actor.actor_name, response.text]
		heard.append("%.2f %s" % [GRS.get_time(), line] if plan.is_timed else line)


func _take(verb, rest, step):
	match verb:
		"send":
			var actor = actors[rest.get_slice(" to ", 1)]
			actor.dispatch(rest.get_slice(" to ", 0), step.get("facts", {}))
		"set":
			GRS.facts.set_fact(rest.get_slice(":", 0), str_to_var(rest.get_slice(":", 1)))
		"unset":
			GRS.facts.erase_fact(rest)
		"converse":
			GRS.start_conversation(rest)
		"talk":
			story.talk(rest)
		"choose":
			story.choose(story.options().find_custom(func(option): return option.text == rest))
		"take":
			story.open(rest.get_slice(" from ", 1))
			story.take(rest.get_slice(" from ", 1), rest.get_slice(" from ", 0))
			story.set_screen_open(false)
		_:
			push_error("No such step: " + step.step)


func _play_on():
	while story.talking_to() != null and story.options().is_empty():
		story.next_line()
	if story.talking_to() == null:
		GRS.advance(60.0)
