extends "res://growth/subject.gd"
## The cases for factions, affinities and deeds.

const DEEDS: String = """name,impact,reach,radius
insult,-20,victim,
theft,-40,sight,20
raid,-60,hive,"""

var _social: GrsSocial


func cases() -> Array[Case]:
	return [
		Case.new("Add and free n members of a crowd", 50, _add_crowd),
		Case.new("Set and explain an affinity for each of n characters", 200, _set_affinities),
		Case.new("Set one character's affinity for n others", 300, _set_many_of_one),
		Case.new("Have n characters join and leave a faction", 200, _join_and_leave),
		Case.new("Move and read the emotions of n characters", 300, _feel),
		Case.new("Report n deeds, each with its bystanders", 100, _report_seen),
		Case.new("Report one deed to a faction of n", 500, _report_to_all),
		Case.new("Report n deeds against one character", 200, _report_to_one),
		Case.new("Let n deeds expire", 1000, _expire),
		Case.new("Broadcast a deed to a faction of n", 1600, _broadcast),
		Case.new("Forget the feelings of n characters", 500, _forget_feelings),
		Case.new("Forget n characters that others have feelings about", 200, _forget_wholly),
	]


func _add_town(count: int) -> Array[String]:
	var header: String = "name,parents,crowd\nTown,,\nGuild,,\nGuard,Town,yes"
	load_sheets({"factions": sheet(header, "Npc#,Town,", count), "deeds": DEEDS})
	_social = GrsSocial.new()
	add_child(_social)
	add_actors("Npc#", count)
	return numbered("Npc#", count)


## Has each character insult the next.
func _insult_round(names: Array[String]) -> void:
	for index: int in names.size():
		_social.report_deed(&"insult", names[index - 1], names[index])


func _has_memories(character: String) -> bool:
	return not _social.memories(character).is_empty()


func _add_crowd(count: int) -> bool:
	_add_town(1)
	var guards: Array[GrsActor] = new_actors("Guard", count)
	var enter := func(guard: GrsActor) -> bool:
		guard.remember = false
		add_child(guard.get_parent())
		_social.report_deed(&"insult", "Npc0", guard)
		return _social.actor_of(_social.name_of(guard)) == guard
	var have_entered: bool = time_each(guards, enter)
	await time_freeing(guards)
	return have_entered


func _set_affinities(count: int) -> bool:
	var like := func(judge: String) -> bool:
		_social.set_affinity(judge, "Guild", 30.0)
		var is_unproven: bool = _social.certainty(judge, "Guild") < 100.0
		return is_unproven and _social.why(judge, "Guild")["affinity"] == 30.0
	return time_each(_add_town(count), like)


func _set_many_of_one(count: int) -> bool:
	var like := func(subject: String) -> bool:
		_social.set_affinity("Guild", subject, 30.0)
		return _social.affinity("Guild", subject) == 30.0
	return time_each(_add_town(count), like)


func _join_and_leave(count: int) -> bool:
	var names: Array[String] = _add_town(count)
	var join := func(character: String) -> bool:
		_social.join(character, "Guild")
		return _social.is_in(character, "Guild") and "Guild" in _social.parents(character)
	return time_each(names, join) and time_each(names, _social.leave.bind("Guild"))


func _feel(count: int) -> bool:
	var feel := func(character: String) -> bool:
		_social.feel(character, 10.0, 10.0)
		var is_thinking: bool = _social.seconds_between_thoughts(character) > 0.0
		return is_thinking and _social.emotion(character)["pleasure"] > 0.0
	return time_each(_add_town(count), feel)


func _report_seen(count: int) -> bool:
	var steal := func(doer: String) -> bool: return _social.report_deed(&"theft", doer) > 0
	return time_each(_add_town(count), steal)


func _report_to_all(count: int) -> bool:
	_add_town(count)
	start()
	var judges: int = _social.report_deed(&"raid", "Npc0", "Npc1", [])
	stop()
	return judges >= count - 1


func _report_to_one(count: int) -> bool:
	var insult := func(doer: String) -> bool:
		return _social.report_deed(&"insult", doer, "Npc0") > 0
	return time_each(_add_town(count).slice(1), insult)


func _expire(count: int) -> bool:
	var names: Array[String] = _add_town(count)
	_social.deed_lifetime = 5.0
	_insult_round(names)
	var were_known: bool = names.all(_has_memories)
	start()
	GRS.advance(10.0)
	var are_known: bool = names.any(_has_memories)
	stop()
	return were_known and not are_known


func _broadcast(count: int) -> bool:
	_add_town(count)
	_social.report_deed(&"insult", "Npc0", "Npc1")
	start()
	var deeds: int = _social.broadcast("Npc1", "Town")
	stop()
	return deeds == 1


func _time_forgetting(names: Array[String], forget: Callable) -> bool:
	_insult_round(names)
	var were_known: bool = names.all(_has_memories)
	start()
	for character: String in names:
		forget.call(character)
	stop()
	return were_known and not names.any(_has_memories)


func _forget_feelings(count: int) -> bool:
	var names: Array[String] = _add_town(count)
	return _time_forgetting(names, _social.forget)


func _forget_wholly(count: int) -> bool:
	return _time_forgetting(_add_town(count), GRS.forget)
