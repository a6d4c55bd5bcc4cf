extends "res://growth/subject.gd"
## The cases for minds.

const RULES: String = "name,concept,criteria,response\nHello,say,tag.hello>0,Hello.\nOther,say,,Eh?"
const QUESTIONS: String = "name,response,expect\nGreeting,Will you greet me?,hello"


func cases() -> Array[Case]:
	return [
		Case.new("Add n minds, have each react, and free them", 50, _add_and_free),
		Case.new("Have one mind react to n senders", 200, _react_to_senders),
		Case.new("Have a mind read a text of n words, 30 times", 40, _read_long_text),
		Case.new("Have a mind react n times, with n words in its lexicon", 200, _read_lexicon),
		Case.new("Have a mind remember n things, with a turn after each", 100, _remember),
		Case.new("Have n minds explain, ask and reset", 100, _ask),
		Case.new("Save and load n minds", 100, _save),
	]


func _load_lexicon(count: int) -> void:
	var lexicon: String = sheet("tag,word\nhello,hello", "thing#,word#", count)
	load_sheets({"rules": RULES, "lexicon": lexicon, "questions": QUESTIONS})


func _add_mind(actor: GrsActor) -> GrsMind:
	var mind := GrsMind.new()
	actor.add_child(mind)
	return mind


func _understands(mind: GrsMind, sender: String = "Sam", text: String = "hello") -> bool:
	mind.actor.stop()
	return mind.react(&"say", sender, text).rule == "Hello"


func _add_and_free(count: int) -> bool:
	_load_lexicon(1)
	var actors: Array[GrsActor] = add_actors("Npc#", count)
	var add := func(actor: GrsActor) -> bool: return _understands(_add_mind(actor))
	var have_reacted: bool = time_each(actors, add)
	await time_freeing(actors)
	return have_reacted


func _react_to_senders(count: int) -> bool:
	_load_lexicon(1)
	var mind: GrsMind = _add_mind(add_actor("Bo"))
	var react := func(sender: String) -> bool: return _understands(mind, sender)
	return time_each(numbered("Player#", count), react)


func _read_long_text(count: int) -> bool:
	_load_lexicon(100)
	var mind: GrsMind = _add_mind(add_actor("Bo"))
	var text: String = " ".join(numbered("word#", count)) + " hello"
	mind.text_limit = text.length()
	var read := func(sender: String) -> bool:
		return _understands(mind, sender, text) and not GrsMind.normalize(text).is_empty()
	return time_each(numbered("Player#", 30), read)


func _read_lexicon(count: int) -> bool:
	_load_lexicon(count)
	var mind: GrsMind = _add_mind(add_actor("Bo"))
	var react := func(text: String) -> bool: return _understands(mind, "Sam", text)
	return time_each(numbered("hello word#", count), react)


func _remember(count: int) -> bool:
	_load_lexicon(1)
	var mind: GrsMind = _add_mind(add_actor("Bo"))
	var remember := func(thing: String) -> bool:
		mind.remember(thing, 1, count)
		return _understands(mind) and mind.recall(thing) == 1
	return time_each(numbered("thing#", count), remember)


func _ask(count: int) -> bool:
	_load_lexicon(1)
	var ask := func(mind: GrsMind) -> bool:
		var has_asked: bool = mind.explain(&"say", "Sam", "hello") and mind.ask(&"Greeting")
		mind.reset()
		return has_asked and mind.pending_question.is_empty()
	return time_each(add_actors("Npc#", count).map(_add_mind), ask)


func _save(count: int) -> bool:
	_load_lexicon(1)
	var minds: Array = add_actors("Npc#", count).map(_add_mind)
	minds.all(_understands)
	minds[-1].mood = 7.0
	return await time_save_and_load() and minds[-1].mood == 7.0
