extends "res://growth/subject.gd"
## The cases in which things come and go one at a time, so that memory should hardly grow.

const SHEETS: Dictionary[String, String] = {
	"rules":
	"""name,concept,response,applyactor
Greet,greet,Hello.,met:1
Mention,mention,{guest} is here.,
Say,say,Eh?,""",
	"factions": "name,crowd\nGuard,yes\nSam,",
	"deeds": "name,impact,reach,lasts\ninsult,-20,victim,1",
	"behaviours": "name,responsetype,response\nsit,wait,10",
	"dialog": "npc,node,say,option,ends\nGuard,start,Halt.,Goodbye.,yes",
	"quests": "quest,stage,journal,flags,awaits\nerrand,run,Run.,repeat,the game",
}

var _serial: int = 0
var _story: GrsStory
var _social: GrsSocial


func cases() -> Array[Case]:
	return [
		Case.new("Turn over n actors that are not remembered", 100, _repeat.bind(_visit)),
		Case.new("Turn over n actors that are forgotten", 100, _repeat.bind(_visit_and_forget)),
		Case.new("Turn over n members of a crowd", 100, _repeat.bind(_insult_guard)),
		Case.new("Turn over n performers and objects", 50, _repeat.bind(_sit)),
		Case.new("Turn over n minds", 50, _repeat.bind(_chat)),
		Case.new("Turn over n facts and texts", 500, _repeat.bind(_mention_guest)),
		Case.new("Turn over n talks and rounds of a quest", 100, _repeat.bind(_run_errand)),
		Case.new("Turn over n saves and databases", 20, _repeat.bind(_load_again)),
	]


## Each turn gets a name that no pass has used, so that whatever is kept by name adds up.
func _repeat(count: int, turn: Callable) -> bool:
	load_sheets(SHEETS)
	add_actor("Guard")
	_story = add_story()
	_social = GrsSocial.new()
	add_child(_social)
	var turns: int = 0
	start()
	for index: int in count:
		_serial += 1
		turns += int(turn.call("guest%d" % _serial))
		GRS.advance(0.1)
		if index % 10 == 0:
			await end_frame()
	stop()
	return turns == count


func _add_passer_by(title: String) -> GrsActor:
	var actor: GrsActor = new_actor(title)
	actor.remember = false
	add_child(actor.get_parent())
	actor.get_parent().queue_free()
	return actor


func _visit(title: String) -> bool:
	return greet(_add_passer_by(title))


func _visit_and_forget(title: String) -> bool:
	var actor: GrsActor = add_actor(title)
	var has_spoken: bool = greet(actor)
	actor.get_parent().free()
	GRS.forget(title)
	return has_spoken


func _insult_guard(_title: String) -> bool:
	var guard: GrsActor = _add_passer_by("Guard")
	return (
		_social.report_deed(&"insult", "Sam", guard) + _social.report_deed(&"insult", guard, "Sam")
		> 0
	)


func _sit(title: String) -> bool:
	var actor: GrsActor = _add_passer_by(title)
	var performer := GrsPerformer.new()
	var seat := GrsObject.new()
	seat.offers = ["sit"]
	seat.object_name = title
	actor.add_child(performer)
	actor.add_sibling(seat)
	return performer.set_goal("sit", seat)


func _chat(title: String) -> bool:
	var mind := GrsMind.new()
	_add_passer_by(title).add_child(mind)
	return mind.react(&"say", "Sam", title).rule == "Say"


func _mention_guest(title: String) -> bool:
	var guard: GrsActor = GRS.get_actor(&"Guard")
	guard.facts.set_fact(title, title, 1.0)
	guard.stop()
	return guard.dispatch(&"mention", {"guest": title})


func _run_errand(_title: String) -> bool:
	var has_talked: bool = _story.talk("Guard") and _story.choose(0)
	return has_talked and _story.move_quest("errand") and _story.move_quest("errand", "done")


func _load_again(_title: String) -> bool:
	var bytes: PackedByteArray = GRS.save_bytes()
	GRS.unload_database(compile(SHEETS))
	return GRS.load_database(compile(SHEETS)) == OK and GRS.load_bytes(bytes) == OK
