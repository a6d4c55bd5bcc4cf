extends "res://growth/subject.gd"
## The cases for actors that come, go, pause and are remembered.

const RULES: String = (
	"name,concept,flags,response,applyactor,delay\n"
	+ "Greet,greet,norepeat peractor,Hello.,met:++1,5\nIdle,idle,,Hm.,idled:1,1"
)


func cases() -> Array[Case]:
	return [
		Case.new("Add n actors", 150, _add.bind("Npc#", true)),
		Case.new("Add n namesakes", 150, _add.bind("Guard", false)),
		Case.new("Add n namesakes that share a save id", 100, _add.bind("Guard", true)),
		Case.new("Free n speaking actors", 100, _free.bind("Npc#")),
		Case.new("Free n speaking namesakes", 100, _free.bind("Guard")),
		Case.new("Change scene with n remembered actors", 100, _change_scene),
		Case.new("Cross-fade with n remembered actors", 30, _cross_fade),
		Case.new("Reparent n speaking actors", 150, _reparent),
		Case.new("Pause and unpause n speaking actors", 300, _pause),
		Case.new("Disable, rename, regroup and enable n actors", 200, _change_settings),
		Case.new("Find each of n actors by name", 500, _find.bind("Npc#")),
		Case.new("Find a name n times among n namesakes", 500, _find.bind("Guard")),
		Case.new("Let n actors idle", 150, _idle),
		Case.new("Forget each of n actors", 300, _forget),
		Case.new("Reset n actors", 500, _reset),
		Case.new("Save and load n speaking actors", 200, _save),
		Case.new("Save and load n absent actors, as a dictionary and a file", 100, _save_absent),
	]


func _add_speakers(pattern: String, count: int) -> Array[GrsActor]:
	load_sheets({"rules": RULES})
	var actors: Array[GrsActor] = add_actors(pattern, count)
	actors.all(greet)
	await end_frame()
	return actors


func _has_met(actor: GrsActor) -> bool:
	return actor.facts.has_fact(&"met")


func _is_busy(actor: GrsActor) -> bool:
	return actor.is_busy()


func _add(count: int, pattern: String, is_remembered: bool) -> bool:
	load_sheets({"rules": RULES})
	var actors: Array[GrsActor] = new_actors(pattern, count)
	start()
	for actor: GrsActor in actors:
		actor.remember = is_remembered
		add_child(actor.get_parent())
	await end_frame()
	stop()
	return GRS.get_actors().size() == count


func _free(count: int, pattern: String) -> bool:
	var actors: Array[GrsActor] = await _add_speakers(pattern, count)
	var were_busy: bool = actors.all(_is_busy)
	await time_freeing(actors)
	return were_busy and GRS.get_actors().is_empty()


func _change_scene(count: int) -> bool:
	await _add_speakers("Npc#", count)
	var next: Array[GrsActor] = new_actors("Npc#", count)
	start()
	$Level.free()
	add_level(next)
	await end_frame()
	stop()
	return next.all(_has_met)


func _cross_fade(count: int) -> bool:
	await _add_speakers("Npc#", count)
	var next: Array[GrsActor] = new_actors("Npc#", count)
	start()
	add_level(next)
	await end_frame()
	$Level.free()
	await end_frame()
	stop()
	return next.all(_has_met)


func _reparent(count: int) -> bool:
	var actors: Array[GrsActor] = await _add_speakers("Npc#", count)
	start()
	for actor: GrsActor in actors:
		actor.get_parent().reparent(self)
	await end_frame()
	stop()
	return actors.all(_is_busy)


func _pause(count: int) -> bool:
	var actors: Array[GrsActor] = await _add_speakers("Npc#", count)
	start()
	$Level.process_mode = PROCESS_MODE_DISABLED
	GRS.advance(10.0)
	$Level.process_mode = PROCESS_MODE_INHERIT
	await end_frame()
	stop()
	return actors.all(_is_busy)


func _change_settings(count: int) -> bool:
	var change := func(actor: GrsActor) -> bool:
		actor.disabled = true
		actor.actor_name += "b"
		actor.talk_group = "crowd"
		actor.channels = ["radio"]
		actor.disabled = false
		return GRS.get_actor(actor.actor_name) == actor
	return time_each(await _add_speakers("Npc#", count), change)


func _find(count: int, pattern: String) -> bool:
	add_actors(pattern, count)
	return time_each(numbered(pattern, count), GRS.get_actor)


func _idle(count: int) -> bool:
	load_sheets({"rules": RULES})
	var actors: Array[GrsActor] = add_actors("Npc#", count)
	start()
	for actor: GrsActor in actors:
		actor.idle_concept = "idle"
		actor.idle_interval = 4.0
		actor.idle_jitter = 1.0
	GRS.set_seed(2)
	GRS.advance(10.0)
	stop()
	return actors.all(func(actor: GrsActor) -> bool: return actor.facts.has_fact(&"idled"))


func _forget(count: int) -> bool:
	var actors: Array[GrsActor] = await _add_speakers("Npc#", count)
	var forget := func(actor: GrsActor) -> bool:
		var had_met: bool = _has_met(actor)
		GRS.forget(actor.actor_name)
		return had_met and not _has_met(actor)
	return time_each(actors, forget)


func _reset(count: int) -> bool:
	var actors: Array[GrsActor] = await _add_speakers("Npc#", count)
	var have_met: bool = actors.all(_has_met)
	start()
	GRS.reset()
	stop()
	return have_met and not actors.any(_has_met)


func _save(count: int) -> bool:
	var actors: Array[GrsActor] = await _add_speakers("Npc#", count)
	return await time_save_and_load() and actors.all(_has_met)


func _save_absent(count: int) -> bool:
	await _add_speakers("Npc#", count)
	$Level.free()
	await end_frame()
	start()
	GRS.load_state(GRS.save_state())
	GRS.save_file("user://growth.save")
	GRS.reset()
	GRS.load_file("user://growth.save")
	stop()
	return add_actors("Npc#", count).all(_has_met)
