extends "res://growth/subject.gd"
## The cases for queries, their rules and their effects.

signal door_opened

var _calls: int = 0


func cases() -> Array[Case]:
	return [
		Case.new("Ask each of n actors, with a rule for each", 300, _ask_each),
		Case.new("Ask 100 times among n rules that tie", 200, _ask_among_ties),
		Case.new("Say every line of a group of n", 100, _say_group),
		Case.new("Explain a query among n rules", 100, _explain),
		Case.new("Ask any of n actors, 10 times", 300, _ask_any),
		Case.new("Add and trigger n query nodes", 50, _trigger),
		Case.new("Register n verbs, and run each", 300, _run_verbs),
		Case.new("Wait for n verbs at once, over 10 frames", 100, _wait_for_verbs),
		Case.new("Play n responses from another peer", 200, _play_remote),
		Case.new("Save and load n spent rules", 700, _save_spent),
	]


func _time_asking(actor: GrsActor, values: Array) -> bool:
	var ask := func(value: Variant) -> bool:
		actor.stop()
		return actor.dispatch(&"greet", {"value": value})
	return time_each(values, ask)


func _load_ties(count: int) -> void:
	load_sheets({"rules": sheet("name,concept,criteria,response", "R#,greet,value>=0,Hi.", count)})


func _ask_each(count: int) -> bool:
	load_sheets({"rules": sheet("name,who,concept,response", "Rule#,Npc#,greet,Hi.", count)})
	return time_each(add_actors("Npc#", count), greet)


func _ask_among_ties(count: int) -> bool:
	_load_ties(count)
	return _time_asking(add_actor("Em"), range(100))


func _say_group(count: int) -> bool:
	load_sheets({"rules": sheet("name,concept,response\nGreet,greet,Hi.", ",,Hello #.", count)})
	return _time_asking(add_actor("Em"), range(count))


func _explain(count: int) -> bool:
	_load_ties(count)
	var actor: GrsActor = add_actor("Em")
	start()
	var explanation: GrsExplanation = actor.explain(&"greet", {"value": 1})
	var is_whole: bool = explanation.rules.size() == count and explanation.best.size() == count
	stop()
	return is_whole


func _ask_any(count: int) -> bool:
	load_sheets({"rules": "name,concept,response\nGreet,greet,Hello."})
	add_actors("Npc#", count)
	return time_each(numbered("greet", 10), GRS.dispatch_any)


func _trigger(count: int) -> bool:
	load_sheets({"rules": "name,concept,response\nGreet,greet,Hello."})
	var trigger := func(actor: GrsActor) -> bool:
		var query := GrsQuery.new()
		query.concept = "greet"
		actor.get_parent().add_child(query)
		query.trigger()
		actor.stop()
		return GRS.dispatch(query) and query.actor in [null, actor]
	return time_each(add_actors("Npc#", count), trigger)


func _run_verbs(count: int) -> bool:
	var rules: String = sheet("name,concept,effects", "Rule#,verb#,verb#", count)
	load_sheets({"rules": rules, "verbs": sheet("name,arguments", "verb#,", count)})
	var actor: GrsActor = add_actor("Em")
	var run := func(verb: String) -> bool:
		GRS.register_effect(verb, func(_speaker: GrsActor) -> void: _calls += 1)
		return actor.dispatch(verb)
	_calls = 0
	return time_each(numbered("verb#", count), run) and _calls == count


func _wait_for_verbs(count: int) -> bool:
	var rules: String = "name,concept,effects\nGreet,greet,open; enter"
	load_sheets({"rules": rules, "verbs": "name,arguments,waits\nopen,,yes\nenter,,"})
	GRS.register_effect(&"open", func(_speaker: GrsActor) -> Signal: return door_opened)
	GRS.register_effect(&"enter", func(_speaker: GrsActor) -> void: _calls += 1)
	_calls = 0
	var are_waiting: bool = time_each(add_actors("Npc#", count), greet) and _calls == 0
	start()
	for frame: int in 10:
		if frame == 5:
			door_opened.emit()
		GRS.advance(1.0 / 60.0)
		await end_frame()
	stop()
	return are_waiting and _calls == count


func _play_remote(count: int) -> bool:
	load_sheets({"rules": sheet("name,who,concept,response", "Rule#,Npc#,greet,Hi #.", count)})
	var actors: Array[GrsActor] = add_actors("Npc#", count)
	var responses: Dictionary[GrsActor, GrsResponse] = {}
	for actor: GrsActor in actors:
		var keep := func(response: GrsResponse) -> void: responses[actor] = response
		actor.responded.connect(keep, CONNECT_ONE_SHOT)
		greet(actor)
	GRS.stop_all()
	var play := func(actor: GrsActor) -> bool:
		return actor.play_remote(responses[actor].to_dictionary()) == OK
	return time_each(actors, play)


func _save_spent(count: int) -> bool:
	load_sheets({"rules": sheet("name,concept,flags,response", "R#,topic#,norepeat,Hi.", count)})
	var actor: GrsActor = add_actor("Em")
	for concept: String in numbered("topic#", count):
		actor.dispatch(concept)
		actor.stop()
	var is_spent: bool = await time_save_and_load() and not actor.dispatch(&"topic0")
	GRS.reset()
	return is_spent and actor.dispatch(&"topic0")
