extends Node
## Plays the village's sheets at random through all four layers, with no physics. It prints all that
## happens and then a save, and starts from a save if one is given after `--`.

const CAST = ["Hob", "Wyn", "Marta", "Sam"]
const TEXTS = ["hello", "you stupid oaf", "sorry", "thanks, friend", "ünknown wörds 寒い", "hello"]
const OFFERS = ["sit", "forge", "draw_water"]

var dice = RandomNumberGenerator.new()
var social = GrsSocial.new()
var story = GrsStory.new()
var minds = {}
var performers = []


func _ready():
	GRS.auto_advance = false
	GRS.load_database(load("res://village/village.tres"))
	GRS.responded.connect(func(it): _note([it.actor.actor_name, it.rule, it.text, it.duration]))
	for title in CAST:
		_add_character(title)
	for offer in OFFERS:
		var object = GrsObject.new()
		object.offers = [offer]
		_add_body(offer.capitalize(), object)
	story.party = [get_node("Sam")]
	story.options_offered.connect(func(options): _note(options.map(func(it): return it.text)))
	story.quest_changed.connect(func(quest, status, stage): _note([quest, status, stage]))
	social.affinity_changed.connect(func(judge, subject, value): _note([judge, subject, value]))
	add_child(social)
	add_child(story)
	dice.seed = 5
	GRS.set_seed(7)
	for save in OS.get_cmdline_user_args():
		_note([GRS.load_bytes(Marshalls.base64_to_raw(save))])
	await get_tree().process_frame
	for turn in 600:
		_act()
		GRS.advance(dice.randi_range(1, 40) / 10.0)
		await get_tree().process_frame
	print("> ", Marshalls.raw_to_base64(GRS.save_bytes()))
	get_tree().quit()


func _add_body(title, child):
	var body = Node2D.new()
	body.name = title
	body.position = Vector2(37 * get_child_count(), 90 * (get_child_count() % 3))
	body.add_child(child)
	add_child(body)


func _add_character(title):
	var actor = GrsActor.new()
	actor.actor_name = title
	if title != "Sam":
		actor.idle_concept = "idle"
		actor.idle_jitter = 6.0
		minds[title] = GrsMind.new()
		var performer = GrsPerformer.new()
		performer.step_started.connect(func(it): _note([title, it.type, it.text, it.duration]))
		performer.step_timeout = 0.0
		performers.append(performer)
		actor.add_child(minds[title])
		actor.add_child(performer)
	_add_body(title, actor)


func _pick(choices):
	return choices[dice.randi() % choices.size()]


func _act():
	var one = _pick(minds.keys())
	var other = _pick(CAST.filter(func(it): return it != one))
	match dice.randi() % 7:
		0:
			var reaction = minds[one].react("say", "Sam", _pick(TEXTS))
			_note([reaction.tags, reaction.confidence, reaction.mood, reaction.error])
		1:
			_note([social.report_deed(_pick(["insult", "apology"]), other, one)])
		2:
			_note([social.meet(one, other), social.emotion(one).values()])
		3:
			if story.options():
				story.choose(_pick(story.options()))
			elif not story.talking_to() and story.can_talk(one):
				story.talk(one)
		4:
			story.give(_pick(["coal", "mushrooms"]))
		_:
			var performer = _pick(performers)
			if performer.step:
				performer.finish(performer.step.token)


## Prints the values with a hash of their bytes, so that a number's last digit counts.
func _note(values):
	print("> ", GRS.get_time(), " ", values, " ", var_to_bytes(values).hex_encode().md5_text())
