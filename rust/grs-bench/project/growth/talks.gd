extends "res://growth/subject.gd"
## The cases for talks.

const HEADER: String = "npc,node,say,option,next,ends"
const GREETING: String = "Npc#,start,Hello.,Goodbye.,,yes"


func cases() -> Array[Case]:
	return [
		Case.new("Talk to each of n npcs", 100, _talk_to_each),
		Case.new("Test and explain the talks of n npcs", 100, _explain),
		Case.new("Walk through a talk of n nodes", 100, _walk),
		Case.new("Say a talk's script of n lines", 200, _say_script),
		Case.new("Offer n options in a talk, and choose the last", 300, _offer),
		Case.new("Hold n talks at once", 20, _hold),
		Case.new("Set a fact 2,000 times during n talks", 20, _set_facts),
		Case.new("Save and load n talks", 20, _save),
	]


func _add_npcs(count: int) -> GrsStory:
	load_sheets({"dialog": sheet(HEADER, GREETING, count)})
	add_actors("Npc#", count)
	var story: GrsStory = add_story()
	await end_frame()
	return story


func _add_one_npc(dialog: String) -> GrsStory:
	load_sheets({"dialog": dialog})
	add_actor("Gus")
	var story: GrsStory = add_story()
	await end_frame()
	return story


func _start_talks(story: GrsStory, listeners: Array[GrsActor]) -> bool:
	for index: int in listeners.size():
		story.talk("Npc%d" % index, "", listeners[index])
	return story.listeners().size() == listeners.size()


func _talk_to_each(count: int) -> bool:
	var story: GrsStory = await _add_npcs(count)
	var talk := func(npc: String) -> bool: return story.talk(npc) and story.choose(0)
	return time_each(numbered("Npc#", count), talk)


func _explain(count: int) -> bool:
	var story: GrsStory = await _add_npcs(count)
	var explain := func(npc: String) -> bool:
		var line: GrsExplanation = story.explain_line(npc)
		var options: GrsExplanation = story.explain_options(npc)
		return story.can_talk(npc) and line and options and story.explain_speakers(npc)
	return time_each(numbered("Npc#", count), explain)


func _walk(count: int) -> bool:
	var rows: PackedStringArray = [HEADER]
	for index: int in count:
		rows.append("Gus,node%d,And then.,Go on.,node%d," % [index, index + 1])
	rows.append("Gus,node%d,The end.,,,yes" % count)
	var story: GrsStory = await _add_one_npc("\n".join(rows))
	return story.talk("Gus") and time_each(range(count), story.choose.bind(0).unbind(1))


func _say_script(count: int) -> bool:
	var dialog: String = sheet("npc,node,speaker,say", "Gus,start,Gus,Line #.", count)
	var story: GrsStory = await _add_one_npc(dialog)
	return story.talk("Gus") and time_each(range(count), story.next_line.unbind(1))


func _offer(count: int) -> bool:
	var dialog: String = sheet(HEADER + "\nGus,start,Well?,,,", ",,,Ware #.,,yes", count)
	var story: GrsStory = await _add_one_npc(dialog)
	start()
	var is_chosen: bool = story.talk("Gus") and story.choose(story.options()[count - 1])
	stop()
	return is_chosen


func _hold(count: int) -> bool:
	var story: GrsStory = await _add_npcs(count)
	var listeners: Array[GrsActor] = add_actors("Player#", count)
	start()
	var have_started: bool = _start_talks(story, listeners)
	stop()
	var leave := func(listener: GrsActor) -> bool:
		story.hold_timeout(true, listener)
		var is_idle: bool = story.time_left(listener) < 0.0 and not story.is_waiting(listener)
		var is_shown: bool = story.talking_to(listener) and story.current_line(listener)
		return is_idle and is_shown and story.end_talk(listener)
	return have_started and time_each(listeners, leave)


func _set_facts(count: int) -> bool:
	var story: GrsStory = await _add_npcs(count)
	var have_started: bool = _start_talks(story, add_actors("Player#", count))
	start()
	for day: int in 2000:
		GRS.facts.set_fact(&"day", day)
	await end_frame()
	stop()
	return have_started and GRS.facts.get_fact(&"day") == 1999


func _save(count: int) -> bool:
	var story: GrsStory = await _add_npcs(count)
	_start_talks(story, add_actors("Player#", count))
	return await time_save_and_load() and story.listeners().size() == count
