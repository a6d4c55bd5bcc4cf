extends TestCase
## Verbs that a talk waits for.

signal landed

const SHEETS = """
	name,concept
	A,a
	== dialog
	npc,node,say,effects,next
	Em,start,,open_gate 3; flag opened,two
	,two,There.,,
	== verbs
	name,arguments,waits
	open_gate,frames,yes
"""

var story = GrsStory.new()


class Gate:
	extends Node

	func open(_speaker, count):
		for frame in count:
			await get_tree().process_frame


func _talk(verb):
	GRS.auto_advance = true
	use(SHEETS)
	story.party = [spawn("Sam")]
	spawn("Em")
	add_child(story)
	GRS.register_effect("open_gate", verb)
	story.talk("Em")


func _state():
	return [story.is_waiting(), GRS.facts.has_fact("opened"), heard()]


func clean_up():
	GRS.register_effect("open_gate", Callable())
	super()


func test_a_verb_that_returns_at_once_holds_nothing():
	_talk(func(_speaker, _count): pass)
	same(_state(), [false, true, ["There."]])


func test_a_talk_waits_through_every_await_of_its_verb():
	var gate = Gate.new()
	add_child(gate)
	_talk(gate.open)
	await frames(2)
	same(_state(), [true, false, []])
	await frames(3)
	same(_state(), [false, true, ["There."]])


func test_a_verb_may_return_a_signal_to_wait_for():
	_talk(func(_speaker, _count): return landed)
	await frames(10)
	same(_state(), [true, false, []])
	landed.emit()
	await frames(2)
	same(_state(), [false, true, ["There."]])


func test_a_verb_whose_node_is_freed_does_not_hold_the_talk_for_ever():
	var gate = Gate.new()
	add_child(gate)
	_talk(gate.open)
	gate.free()
	await frames(5)
	same(_state(), [false, true, ["There."]])


func test_a_verb_that_awaits_a_node_that_is_freed_does_not_either():
	var timer = Timer.new()
	_talk(func(_speaker, _count): await timer.timeout)
	await frames(2)
	timer.free()
	await frames(2)
	same(_state(), [false, true, ["There."]])


func test_a_save_made_meanwhile_goes_on_after_the_verb():
	_talk(func(_speaker, _count): await landed)
	GRS.load_state(through_json(GRS.save_state()))
	await frames(3)
	same(_state(), [false, true, ["There."]])
	landed.emit()
	await frames(2)
	same(heard(), [])
