extends "res://growth/subject.gd"
## The cases for quests and the journal.

const HEADER: String = "quest,stage,journal,done,fail,awaits"
const QUEST: String = "quest#,hunt,Hunt.,kills#>0,day<0,the game"


func cases() -> Array[Case]:
	return [
		Case.new("Set a fact that n open quests test, 10 times", 1000, _set_shared_fact),
		Case.new("Open n quests", 200, _open),
		Case.new("Complete n quests by a fact each", 200, _complete_each),
		Case.new("Fail n quests by one fact", 200, _fail_all),
		Case.new("Read a journal of n quests", 300, _read_journal),
		Case.new("Recheck n quests, and explain each", 100, _recheck),
		Case.new("Move one quest through n stages", 200, _move_through_stages),
		Case.new("Give an item n times, with n quests open", 200, _give),
		Case.new("Save and load n quests", 300, _save),
	]


func _open_quests(count: int) -> GrsStory:
	load_sheets({"quests": sheet(HEADER, QUEST, count)})
	var story: GrsStory = add_story()
	for quest: String in numbered("quest#", count):
		story.move_quest(quest)
	await end_frame()
	return story


func _count_quests(story: GrsStory, status: String) -> int:
	var entries: Array[Dictionary] = story.journal()
	return entries.filter(func(entry: Dictionary) -> bool: return entry["status"] == status).size()


func _set_shared_fact(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	start()
	for day: int in 10:
		GRS.facts.set_fact(&"day", day)
	stop()
	# Failing the quests shows that they were open, and did test the fact.
	GRS.facts.set_fact(&"day", -1)
	GRS.advance(1.0)
	return _count_quests(story, "failed") == count


func _open(count: int) -> bool:
	load_sheets({"quests": sheet(HEADER, QUEST, count)})
	return time_each(numbered("quest#", count), add_story().move_quest)


func _complete_each(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	var facts: Array[String] = numbered("kills#", count)
	start()
	for fact: String in facts:
		GRS.facts.set_fact(fact, 1)
	stop()
	return _count_quests(story, "done") == count


func _fail_all(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	start()
	GRS.facts.set_fact(&"day", -1)
	GRS.advance(1.0)
	stop()
	return _count_quests(story, "failed") == count


func _read_journal(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	start()
	var entries: Array[Dictionary] = story.journal()
	stop()
	return entries.size() == count


func _recheck(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	start()
	story.recheck_quests()
	stop()
	return time_each(numbered("quest#", count), story.explain_quest)


func _move_through_stages(count: int) -> bool:
	load_sheets({"quests": sheet(HEADER, "epic,stage#,Go on.,,,the game", count)})
	var story: GrsStory = add_story()
	var move := func(stage: String) -> bool: return story.move_quest("epic", stage)
	return time_each(numbered("stage#", count), move)


func _give(count: int) -> bool:
	load_sheets({"quests": sheet(HEADER, QUEST, count), "items": "id,name,on_use\ncoin,Coin,"})
	var story: GrsStory = add_story()
	var are_open: bool = numbered("quest#", count).all(story.move_quest)
	return are_open and time_each(numbered("coin", count), story.give)


func _save(count: int) -> bool:
	var story: GrsStory = await _open_quests(count)
	return await time_save_and_load() and _count_quests(story, "open") == count
