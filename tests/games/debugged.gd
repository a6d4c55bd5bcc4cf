extends Node
## Does what `editor_driver/debugger.gd` asks, and answers two frames later.

var em = GrsActor.new()
var changes = []
var computations = 0


func _ready():
	GRS.load_database(load("res://talk/talk.tres"))
	GRS.facts.set_fact("map", "yard")
	em.actor_name = "Em"
	add_child(em)
	em.facts.set_fact("health", 80)
	em.facts.bind_fact("distance", _compute_distance)
	for facts in [GRS.facts, em.facts]:
		facts.fact_changed.connect(func(fact, value): changes.append([str(fact), value]))
	em.dispatch("hello")
	em.finish()
	EngineDebugger.register_message_capture("test", _on_message)
	_answer(null)


func _exit_tree():
	EngineDebugger.unregister_message_capture("test")


func chat():
	em.dispatch("chat")
	em.finish()


func hit():
	em.finish()
	return em.dispatch("hit", {"damage": 9})


func meet_every_fate():
	hit()
	for concept in ["rare", "chat", "hit", "shout"]:
		em.dispatch(concept)


func gossip():
	var social = GrsSocial.new()
	social.report_deed("shove", "Sam", em)
	social.meet(em, "Bo")
	social.free()


func furnish():
	for title in ["stool", "sofa"]:
		var seat = GrsObject.new()
		seat.object_name = title
		seat.offers = ["sit"]
		add_child(seat)
	var performer = GrsPerformer.new()
	performer.name = "Performer"
	em.add_child(performer)


func sit_down():
	em.get_node("Performer").finish(em.get_node("Performer").step.token)


func chat_and_break():
	em.finish()
	chat()
	breakpoint


func count_computations():
	return computations


func take_changes():
	var taken = changes
	changes = []
	return taken


func quit():
	get_tree().quit()


func _compute_distance():
	computations += 1
	return 2.5


func _on_message(method, _data):
	_perform.call_deferred(method)
	return true


func _perform(method):
	_answer(call(method))


func _answer(result):
	for frame in 2:
		await get_tree().process_frame
	EngineDebugger.send_message("test:answer", [result])
