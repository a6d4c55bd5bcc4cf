extends "res://growth/subject.gd"
## The cases for many conversations at once, each between two actors of its own.

const HEADER: String = "conversation,concept,speaker,say,applyworld"
const NAMED: String = "Chat#,greet,Left#,One.,\n,,Right#,Two.,\n,,Left#,Three.,ended:++1"
const OPEN: String = "Chat#,chat#,self,One.,\n,,any,Two.,\n,,self,Three.,ended:++1"
const RULES: String = "name,concept,response\nHit,hit,Ouch."


func cases() -> Array[Case]:
	return [
		Case.new("Play n conversations at once", 100, _play),
		Case.new("Cast n conversations from whoever is near", 100, _cast),
		Case.new("Start and stop n conversations by name", 100, _start_and_stop),
		Case.new("Interrupt and resume n conversations", 100, _interrupt),
		Case.new("Change scene during n conversations", 50, _change_scene),
		Case.new("Pause and unpause n conversations", 100, _pause),
		Case.new("Save and load n conversations", 100, _save),
	]


## Returns the first actor of each pair.
func _add_pairs(count: int, row: String = NAMED) -> Array[GrsActor]:
	var concepts: String = "name,priority\nhit,10"
	load_sheets({"conversations": sheet(HEADER, row, count), "rules": RULES, "concepts": concepts})
	return _add_casts(count)


func _add_casts(count: int) -> Array[GrsActor]:
	var left: Array[GrsActor] = new_actors("Left#", count)
	var everyone: Array[GrsActor] = left + new_actors("Right#", count)
	for actor: GrsActor in everyone:
		actor.nearby_radius = SPACING / 2.0
	add_level(everyone)
	return left


func _play_to_end(count: int) -> bool:
	GRS.advance(30.0)
	return GRS.facts.get_fact(&"ended", 0) == count


func _time_playing_to_end(count: int) -> bool:
	start()
	var have_ended: bool = _play_to_end(count)
	stop()
	return have_ended


func _play(count: int) -> bool:
	return time_each(_add_pairs(count), greet) and _time_playing_to_end(count)


func _cast(count: int) -> bool:
	var actors: Array[GrsActor] = _add_pairs(count, OPEN)
	var ask := func(index: int) -> bool: return actors[index].dispatch("chat%d" % index)
	return time_each(range(count), ask)


func _start_and_stop(count: int) -> bool:
	_add_pairs(count)
	var titles: Array[String] = numbered("Chat#", count)
	var have_started: bool = time_each(titles, GRS.start_conversation)
	start()
	for title: String in titles:
		GRS.stop_conversation(title)
	stop()
	return have_started and _play_to_end(0)


func _interrupt(count: int) -> bool:
	var actors: Array[GrsActor] = _add_pairs(count)
	var hit := func(actor: GrsActor) -> bool: return actor.dispatch(&"hit")
	return actors.all(greet) and time_each(actors, hit) and _time_playing_to_end(count)


func _change_scene(count: int) -> bool:
	_add_pairs(count).all(greet)
	await end_frame()
	start()
	$Level.free()
	await end_frame()
	_add_casts(count)
	await end_frame()
	stop()
	return _time_playing_to_end(count)


func _pause(count: int) -> bool:
	_add_pairs(count).all(greet)
	start()
	$Level.process_mode = PROCESS_MODE_DISABLED
	var is_held: bool = _play_to_end(0)
	$Level.process_mode = PROCESS_MODE_INHERIT
	await end_frame()
	stop()
	return is_held and _play_to_end(count)


func _save(count: int) -> bool:
	return _add_pairs(count).all(greet) and await time_save_and_load() and _play_to_end(count)
