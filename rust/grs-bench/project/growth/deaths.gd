extends "res://growth/subject.gd"
## The cases for deaths and bodies.

var _story: GrsStory
var _bodies_laid: int = 0


func cases() -> Array[Case]:
	return [
		Case.new("Kill n npcs", 100, _kill.bind("Npc#")),
		Case.new("Kill n namesakes", 100, _kill.bind("Guard")),
		Case.new("Search n bodies", 100, _search),
		Case.new("Free n dead npcs", 200, _free),
		Case.new("Add n actors beside n bodies", 200, _add_living),
		Case.new("Change scene with n bodies", 100, _change_scene),
		Case.new("Forget n dead npcs", 200, _forget),
		Case.new("Save and load n bodies", 100, _save),
	]


func _add_npcs(count: int, pattern: String = "Npc#") -> Array[GrsActor]:
	var cast: String = sheet("name,carries,body_line\nGuard,coin,", "Npc#,coin,Cold.", count)
	load_sheets({"actors": cast, "items": "id,name,on_use\ncoin,Coin,"})
	var actors: Array[GrsActor] = add_actors(pattern, count)
	_story = add_story()
	_story.place = "town"
	_story.body_laid.connect(_count_body.unbind(3))
	await end_frame()
	return actors


func _add_dead(count: int) -> Array[GrsActor]:
	var actors: Array[GrsActor] = await _add_npcs(count)
	actors.all(_story.kill)
	await end_frame()
	_bodies_laid = 0
	return actors


func _count_body() -> void:
	_bodies_laid += 1


func _is_dead(npc: String) -> bool:
	return not _story.fate(npc).is_empty()


func _kill(count: int, pattern: String) -> bool:
	var actors: Array[GrsActor] = await _add_npcs(count, pattern)
	return time_each(actors, _story.kill)


func _search(count: int) -> bool:
	await _add_dead(count)
	var search := func(npc: String) -> bool:
		return (
			_is_dead(npc) and _story.actor_of(npc) and _story.open(npc) and _story.take(npc, "coin")
		)
	return time_each(numbered("Npc#", count), search)


func _free(count: int) -> bool:
	await time_freeing(await _add_dead(count))
	return numbered("Npc#", count).all(_is_dead)


func _add_living(count: int) -> bool:
	await _add_dead(count)
	var living: Array[GrsActor] = new_actors("Guest#", count)
	start()
	add_level(living)
	await end_frame()
	stop()
	return _is_dead("Npc0") and GRS.get_actors().size() > count


func _change_scene(count: int) -> bool:
	await _add_dead(count)
	var next: Array[GrsActor] = new_actors("Npc#", count)
	start()
	$Level.free()
	add_level(next)
	await end_frame()
	stop()
	return _bodies_laid == count


func _forget(count: int) -> bool:
	await _add_dead(count)
	var forget := func(npc: String) -> bool:
		var was_dead: bool = _is_dead(npc)
		GRS.forget(npc)
		return was_dead and not _is_dead(npc)
	return time_each(numbered("Npc#", count), forget)


func _save(count: int) -> bool:
	await _add_dead(count)
	return await time_save_and_load() and _bodies_laid == count
