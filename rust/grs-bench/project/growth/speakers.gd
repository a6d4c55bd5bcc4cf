extends "res://growth/subject.gd"
## The cases for many actors who speak at once: talk groups, waiting queries and follow-ups.

const SHEETS: Dictionary[String, String] = {
	"rules":
	"""name,concept,criteria,flags,response,delay,then,applyworld
Greet,greet,,,Hello.,1,,
Queue,queue,,,My turn.,1,,answers:++1
Count,count,speakers_nearby>=0,,Noisy.,1,,
Near,near,,,Anyone?,1,any answer 0.5,
Named,named,,,Guard!,1,Guard answer 0.5,
Self,self,,,Well.,1,self answer 0.5,
Once,once,,norepeat peractor,Listen.,1,self answer 0.5,
Shout,shout,,,Everyone!,1,all answer,
Answer,answer,,,Yes.,0,,answers:++1""",
	"concepts":
	"name,wait\ngreet,\nqueue,100000\ncount,\nnear,\nnamed,\nself,\nonce,\nshout,\nanswer,",
}


func cases() -> Array[Case]:
	return [
		Case.new("Have n members of a talk group speak far apart", 100, _speak_apart),
		Case.new("Queue n waiting queries in one talk group, and play them", 100, _queue_in_group),
		Case.new("Queue a waiting query for each of n actors, and play them", 200, _queue_apart),
		Case.new("Count the speakers near each of n actors", 100, _count_speakers),
		Case.new("Send n follow-ups to `self`", 200, _follow_up.bind("Npc#", &"self")),
		Case.new("Send n follow-ups to `any`", 100, _follow_up.bind("Npc#", &"near")),
		Case.new("Send n follow-ups among n namesakes", 30, _follow_up.bind("Guard", &"named")),
		Case.new("Send one follow-up to all of n actors", 500, _shout),
		Case.new("Finish n lines, and stop their follow-ups", 500, _finish),
		Case.new("Change scene with n one-off follow-ups", 100, _change_scene),
		Case.new("Free n actors with waiting queries in one talk group", 200, _free_waiting),
		Case.new("Save and load n waiting queries and follow-ups", 100, _save),
	]


func _add_speakers(count: int, group: String = "", pattern: String = "Npc#") -> Array[GrsActor]:
	load_sheets(SHEETS)
	var actors: Array[GrsActor] = add_actors(pattern, count)
	for actor: GrsActor in actors:
		actor.talk_group = group
	return actors


func _ask_all(actors: Array[GrsActor], concept: StringName) -> void:
	for actor: GrsActor in actors:
		actor.dispatch(concept)


func _answers() -> int:
	return GRS.facts.get_fact(&"answers", 0)


func _speak_apart(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count, "crowd")
	for actor: GrsActor in actors:
		actor.talk_radius = SPACING / 2.0
	return time_each(actors, greet)


func _queue_in_group(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count, "crowd")
	start()
	_ask_all(actors, &"queue")
	GRS.advance(count)
	stop()
	return _answers() == count


func _queue_apart(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count)
	actors.all(greet)
	start()
	_ask_all(actors, &"queue")
	GRS.advance(3.0)
	stop()
	return _answers() == count


func _count_speakers(count: int) -> bool:
	var ask := func(actor: GrsActor) -> bool: return actor.dispatch(&"count")
	return time_each(_add_speakers(count), ask)


func _follow_up(count: int, pattern: String, concept: StringName) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count, "", pattern)
	start()
	_ask_all(actors, concept)
	GRS.advance(10.0)
	stop()
	return _answers() == count


func _shout(count: int) -> bool:
	var crier: GrsActor = _add_speakers(count)[0]
	crier.nearby_radius = count * SPACING
	start()
	crier.dispatch(&"shout")
	GRS.advance(3.0)
	stop()
	return _answers() == count - 1


func _finish(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count)
	_ask_all(actors, &"self")
	var finish := func(actor: GrsActor) -> bool:
		var was_busy: bool = actor.is_busy()
		actor.finish()
		return was_busy and not actor.is_busy()
	var have_finished: bool = time_each(actors, finish)
	start()
	GRS.stop_all()
	stop()
	GRS.advance(3.0)
	return have_finished and _answers() == 0


func _change_scene(count: int) -> bool:
	_ask_all(_add_speakers(count), &"once")
	await end_frame()
	var next: Array[GrsActor] = new_actors("Npc#", count)
	start()
	$Level.free()
	await end_frame()
	add_level(next)
	await end_frame()
	GRS.advance(5.0)
	stop()
	return _answers() == count


func _free_waiting(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count, "crowd")
	_ask_all(actors, &"queue")
	await time_freeing(actors)
	return _answers() > 0 and GRS.get_actors().is_empty()


func _save(count: int) -> bool:
	var actors: Array[GrsActor] = _add_speakers(count)
	_ask_all(actors, &"self")
	_ask_all(actors, &"queue")
	await time_save_and_load()
	GRS.advance(5.0)
	return _answers() >= count
