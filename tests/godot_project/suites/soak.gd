extends TestCase
## 1,000 actors chatter while their own handlers spawn, free, reparent, save, load and reload.
## `GRS_SOAK_MINUTES` sets how much game time passes.

const ACTORS = 1000
const SHEETS = """
	name,concept,criteria,flags,cooldown,applyactor,applyworld,responses
	Idle,idle,,,,n:++1 bored:1:20,lines:++1,Nod Idle
	Rare,idle,randomnum<5,peractor,60,,,Call
	Reply,reply,,,,heard:1:5,,Reply
	Hit,hit,,,,hits:++1,,Hit
	== responses
	name,flags,responsetype,response,delay,then
	Nod,,anim,nod,0,
	Idle,peractor,,Quiet.,,
	,,,I am {who}.,,self reply 1
	,,,Anyone?,,pal reply 0.5
	Call,,,Hey!,1,any reply
	Reply,,,"Yes, {from}.",,
	Hit,,,Ow.,0.5,
	== concepts
	name,priority,wait
	idle,nopriority,
	reply,1,2
	hit,5,
"""

var dice = RandomNumberGenerator.new()
var bodies = []
var shelves = [Node2D.new(), Node2D.new()]
var versions = []
var saved
var playing = {}
var started = 0
var finished_twice = 0
var deeds = {}
var is_meddling = false


func _hear(_response):
	pass


func _hire(slot):
	var actor = GrsActor.new()
	actor.actor_name = "pal" if slot % 100 == 0 else "guard"
	actor.save_id = "id%d" % slot
	actor.remember = slot % 2 == 0
	actor.talk_group = "squad%d" % (slot / 5) if slot < ACTORS / 2 else ""
	actor.idle_concept = "idle"
	actor.idle_jitter = 5.0
	actor.responded.connect(_on_responded)
	actor.finished.connect(_on_finished)
	bodies[slot] = Node2D.new()
	bodies[slot].position = Vector2(dice.randf(), dice.randf()) * 1500.0
	bodies[slot].add_child(actor)
	shelves[0].add_child(bodies[slot])


func _on_responded(response):
	started += 1
	playing[response] = true
	_meddle(response)


func _on_finished(response):
	finished_twice += 0 if playing.erase(response) else 1
	_meddle(response)


func _meddle(response):
	var roll = dice.randi_range(0, 9999)
	# What a deed sets off does not meddle in turn, since Godot forbids changing a tree in
	# mid-change.
	if is_meddling or roll >= 403:
		return
	is_meddling = true
	var deed = ["free", "queue_free", "reparent", "dispatch", "save"][roll / 100]
	deed = {401: "load", 402: "reload"}.get(roll, deed)
	var slot = dice.randi_range(0, ACTORS - 1)
	if deed == "free" and response.actor and bodies[slot] == response.actor.get_parent():
		deed = "queue_free"
	deeds[deed] = deeds.get(deed, 0) + 1
	_do(deed, slot)
	is_meddling = false


func _do(deed, slot):
	match deed:
		"free":
			bodies[slot].free()
			_hire(slot)
		"queue_free":
			bodies[slot].queue_free()
			_hire(slot)
		"reparent":
			bodies[slot].reparent(shelves[1 - shelves.find(bodies[slot].get_parent())])
		"dispatch":
			bodies[slot].get_child(0).dispatch("hit")
		"save":
			saved = JSON.stringify(GRS.save_state())
		"load":
			same(GRS.load_state(JSON.parse_string(saved)), OK)
		"reload":
			same(GRS.load_database(versions[slot % 2]), OK)


func _run(minutes):
	for second in minutes * 60:
		GRS.advance(1.0)
		# Queued nodes are freed between frames.
		is_meddling = true
		await frames(1)
		is_meddling = false
	is_meddling = true
	GRS.stop_all()
	await frames(2)
	is_meddling = false
	return memory_in_use()


func test_a_long_and_meddlesome_game():
	var minutes = maxi(int(OS.get_environment("GRS_SOAK_MINUTES")), 4)
	dice.seed = 1
	use(SHEETS)
	versions = [compile(SHEETS), compile(SHEETS.replace("Quiet.", "Calm."))]
	shelves.map(func(shelf): add_child(shelf))
	bodies.resize(ACTORS)
	range(ACTORS).map(func(slot): _hire(slot))
	saved = JSON.stringify(GRS.save_state())

	var readings = []
	for stretch in [0, minutes / 2, minutes / 2]:
		readings.append(await _run(stretch))
	var halfway = readings[1]
	var end = readings[2]
	is_meddling = true
	print("%d minutes, %d responses, %s" % [minutes, started, deeds])
	print("objects, Godot's bytes and resident bytes: %s halfway, then %s" % [halfway, end])
	same([playing.size(), finished_twice, deeds.size(), GRS.get_actors().size()], [0, 0, 7, ACTORS])
	same(end[0], halfway[0])
	check(end[1] <= halfway[1] * 1.03 and end[2] <= halfway[2] * 1.03, "memory is flat")
