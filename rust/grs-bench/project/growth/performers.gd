extends "res://growth/subject.gd"
## The cases for performers and the objects that they use.

const BEHAVIOURS: String = """name,responsetype,response,applyobject,exit
sit,anim,sit_down,uses:++1,get_up
,wait,1000,,get_up
get_up,anim,get_up,,
jump,wait,1000,,"""

var _objects: Array[GrsObject] = []


func cases() -> Array[Case]:
	return [
		Case.new("Add and free n objects", 200, _add_objects),
		Case.new("Add n performers, and let each choose among n objects", 100, _choose),
		Case.new("Send n performers to the nearest of n objects", 100, _send_to_nearest),
		Case.new("Send n performers to one object, and stop them", 100, _send_to_one),
		Case.new("Finish a step of each of n performers", 100, _finish),
		Case.new("Shock n performers, and turn their gaze", 100, _shock),
		Case.new("List the offers near each of n performers", 50, _list_offers),
		Case.new("Free n busy performers", 100, _free_performers),
		Case.new("Free n objects that are in use", 100, _free_objects),
		Case.new("Pause and unpause n busy performers", 100, _pause),
		Case.new("Change scene with n performers and n objects", 50, _change_scene),
		Case.new("Forget n busy performers", 100, _forget),
		Case.new("Save and load n performers and n objects", 50, _save),
	]


func _add_seats(count: int) -> void:
	_objects = []
	for id: String in numbered("seat#", count):
		var object := GrsObject.new()
		object.offers = ["sit"]
		object.object_name = "Seat"
		object.save_id = id
		new_body(place(_objects.size(), count)).add_child(object)
		_objects.append(object)
	add_level(_objects)


func _add_performers(count: int, is_autonomous: bool = false) -> Array[GrsPerformer]:
	var performers: Array[GrsPerformer] = []
	for actor: GrsActor in add_actors("Npc#", count):
		var performer := GrsPerformer.new()
		performer.autonomous = is_autonomous
		# Without a listener, nothing would be expected to finish a step.
		performer.step_started.connect(func(_step: GrsStep) -> void: pass)
		actor.add_child(performer)
		performers.append(performer)
	return performers


func _add_inn(count: int) -> Array[GrsPerformer]:
	load_sheets({"behaviours": BEHAVIOURS})
	_add_seats(count)
	var performers: Array[GrsPerformer] = _add_performers(count)
	await end_frame()
	return performers


func _add_seated(count: int) -> Array[GrsPerformer]:
	var performers: Array[GrsPerformer] = await _add_inn(count)
	for index: int in count:
		performers[index].set_goal("sit", _objects[index])
	return performers


func _sits(performer: GrsPerformer) -> bool:
	return performer.goal == "sit"


func _is_used(object: GrsObject) -> bool:
	return not object.users().is_empty()


func _add_objects(count: int) -> bool:
	load_sheets({"behaviours": BEHAVIOURS})
	var performer: GrsPerformer = _add_performers(1)[0]
	start()
	_add_seats(count)
	await end_frame()
	stop()
	var had_offers: bool = not performer.offers_nearby().is_empty()
	await time_freeing(_objects)
	return had_offers and performer.offers_nearby().is_empty()


func _choose(count: int) -> bool:
	load_sheets({"behaviours": BEHAVIOURS})
	_add_seats(count)
	start()
	var performers: Array[GrsPerformer] = _add_performers(count, true)
	await end_frame()
	GRS.advance(3.0)
	stop()
	return performers.filter(_sits).size() * 2 > count


func _send_to_nearest(count: int) -> bool:
	var send := func(performer: GrsPerformer) -> bool: return performer.set_goal("sit")
	return time_each(await _add_inn(count), send) and _objects.all(_is_used)


func _send_to_one(count: int) -> bool:
	var performers: Array[GrsPerformer] = await _add_inn(count)
	_objects[0].slots = 0
	var send := func(performer: GrsPerformer) -> bool: return performer.set_goal("sit", _objects[0])
	var dismiss := func(performer: GrsPerformer) -> bool: return performer.stop()
	return time_each(performers, send) and time_each(performers, dismiss)


func _finish(count: int) -> bool:
	var finish := func(performer: GrsPerformer) -> bool:
		var token: int = performer.step.token
		return performer.extend_step(token, 1.0) and performer.finish(token)
	return time_each(await _add_seated(count), finish)


func _shock(count: int) -> bool:
	var shock := func(performer: GrsPerformer) -> bool:
		performer.gaze_at(_objects[0])
		performer.shock(_objects[1], 2.0, "jump")
		return performer.gaze_reason == "shock"
	return time_each(await _add_inn(count), shock)


func _list_offers(count: int) -> bool:
	var list := func(performer: GrsPerformer) -> bool:
		return not performer.offers_nearby().is_empty() and not performer.describe().is_empty()
	return time_each(await _add_seated(count), list)


func _free_performers(count: int) -> bool:
	var performers: Array[GrsPerformer] = await _add_seated(count)
	var were_used: bool = _objects.all(_is_used)
	await time_freeing(performers.map(func(it: GrsPerformer) -> GrsActor: return it.actor))
	return were_used and not _objects.any(_is_used)


func _free_objects(count: int) -> bool:
	var performers: Array[GrsPerformer] = await _add_seated(count)
	var were_used: bool = _objects.all(_is_used)
	await time_freeing(_objects)
	return were_used and performers[0].step.behaviour == "get_up"


func _pause(count: int) -> bool:
	var performers: Array[GrsPerformer] = await _add_seated(count)
	start()
	process_mode = PROCESS_MODE_DISABLED
	GRS.advance(100.0)
	process_mode = PROCESS_MODE_INHERIT
	await end_frame()
	stop()
	return performers.all(_sits)


func _change_scene(count: int) -> bool:
	await _add_seated(count)
	_objects[-1].facts.set_fact(&"is_warm", true)
	start()
	for level: Node in get_children():
		level.free()
	_add_seats(count)
	_add_performers(count)
	await end_frame()
	stop()
	return _objects[-1].facts.has_fact(&"is_warm")


func _forget(count: int) -> bool:
	var forget := func(performer: GrsPerformer) -> bool:
		performer.actor.facts.set_fact(&"is_tired", true)
		GRS.forget(performer.actor.actor_name)
		return not performer.actor.facts.has_fact(&"is_tired")
	return time_each(await _add_seated(count), forget)


func _save(count: int) -> bool:
	var performers: Array[GrsPerformer] = await _add_seated(count)
	var is_loaded: bool = await time_save_and_load()
	start()
	GRS.advance(0.1)
	stop()
	return is_loaded and performers.all(_sits)
