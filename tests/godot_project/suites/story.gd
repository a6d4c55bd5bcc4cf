extends TestCase
## Tests GrsStory.

const SHEETS = """
	name,concept,criteria,effects
	Axe,arm,strong=true,stock axe
	Pay,pay,,share xp 10
	== dialog
	npc,node,criteria,say,option,reply,effects,next,ends,id,x_face
	Em,start,,"Hello, {from}.",,,,,,hello_01,glad
	,,shop!=false,,Buy,Here.,give coin 2,,,,
	,,,,Help,Go.,quest bell; fate old; share xp 5,,yes,,
	,,,,Bye,,,,yes,,
	== items
	id,name,description,read,on_read,on_use,x_icon
	coin,Coin,[b]{owner}[/b]'s,,,take coin; gain luck 1,coin.png
	axe,Axe,,,,,
	note,Note,,Ring it.,gain notes 1,,
	bell,Bell,,,,,
	== stocks
	id,contents,per_member
	chest,note bell:3,arm
	== actors
	name,carries,dead,death_line,body_line
	Em,axe,,Em falls.,
	Guard,coin,drowned,,He is cold.
	== quests
	quest,title,stage,journal,done,next,awaits
	bell,The bell,find,Find it.,has.bell>0,ring,
	,,ring,Ring it.,rung=true,,the game
"""
const SIGNALS = [
	"talk_started",
	"line_started",
	"options_offered",
	"talk_ended",
	"fate_shown",
	"npc_removed",
	"body_laid",
	"npc_restored",
	"stocking",
	"container_opened",
	"note_opened",
	"inventory_changed",
	"quest_changed",
]

var _story
var _ann
var _em
var _told = []


class Pouch:
	extends RefCounted
	signal changed(item)
	var items = {}

	func count_item(id):
		return items.get(id, 0)

	func add_item(id, count):
		items[id] = count_item(id) + count
		changed.emit(id)

	func remove_item(id, count):
		add_item(id, -count)

	func has_room(_id, count):
		return count < 3


class Ledger:
	extends RefCounted
	signal item_changed(id)
	var items = {}
	var asked = []

	func count_item(id):
		asked.append(id)
		return items.get(id, 0)

	func add_item(id, count):
		items[id] = items.get(id, 0) + count
		item_changed.emit(id)

	func remove_item(id, count):
		add_item(id, -count)


class Clumsy:
	extends RefCounted

	func count_item(_id):
		return 0

	func add_item(_id):
		pass


func _begin():
	use(SHEETS)
	GRS.facts.set_fact("owner", "[i]Al")
	_ann = spawn("Ann")
	var body = Node2D.new()
	body.position = Vector2(5, 6)
	body.rotation = PI
	_em = spawn("Em", {}, body)
	await _add_story()


func _add_story():
	_story = GrsStory.new()
	_story.party = [_ann.get_parent()]
	_story.waits_for_player = true
	for title in SIGNALS:
		_story.connect(title, func(...all): _told.append([title] + all.map(_plain)))
	add_child(_story)
	await frames(1)


func _plain(value):
	if value is Array:
		return Array(value.duplicate(), TYPE_NIL, "", null).map(_plain)
	if value is Vector2 or value is Vector3:
		return value.round()
	return value.text if value is GrsResponse else value


func _news():
	var told = _told
	_told = []
	return told


func _ids(stacks):
	return " ".join(stacks.map(func(it): return "%s:%d" % [it.id, it.count]))


func test_a_talk_leads_to_a_death_a_body_and_a_quest():
	await _begin()
	var signals = watch(_em)
	check(_story.talk(_em))
	same(
		_news(),
		[
			["talk_started", "Em"],
			["line_started", "Hello, Ann."],
			["options_offered", ["Buy", "Help", "Bye"]]
		]
	)
	same([_story.talking_to(), signals[1], _story.next_line()], [_em, "said Hello, Ann.", false])
	check(_story.choose(_story.options()[1]))
	same(_news(), [["line_started", "Go."], ["quest_changed", "bell", "open", "find"]])
	same([_story.fate("Em").is_standing, GRS.get_actor("Em")], [true, _em])
	check(_story.next_line())
	same(
		_news(),
		[
			["talk_ended", "Em"],
			["fate_shown", "Em", "old", "Em falls."],
			["npc_removed", "Em"],
			["body_laid", "Em", Vector2(5, 6), Vector2(-1, 0)]
		]
	)
	check(GRS.get_actor("Em") == null)
	same([_story.actor_of("Em"), _ann.facts.get_fact("xp")], [_em, 5])
	same([_story.fate(_ann), _ids(_story.contents(_em))], [{}, "axe:1"])


func test_refusals_warn_and_say_why():
	await _begin()
	_story.talk("Em")
	var stale = _story.options()[0]
	GRS.facts.set_fact("shop", false)
	for call in [
		[_story.choose.bind(stale), "that option no longer holds."],
		[_story.choose.bind(stale), "that option is not from the present offer."],
		[_story.choose.bind("Bye"), "an option is an index or a GrsResponse"],
		[_story.talk.bind("Guard"), "Guard is dead (drowned)."],
		[_story.talk.bind(null), "a character is a name or a GrsActor, not null."],
		[_story.take.bind("chest", "axe"), "`chest` holds no `axe`."],
		[_story.give.bind("coin", -2), "a count is from 1"],
		[_story.use.bind("coin"), "the party has no `coin`."],
	]:
		expect(call[1])
		same([call[0].call(), _story.refusal.begins_with(call[1])], [false, true])
	same([_story.items().size(), _story.options().size()], [0, 2])
	same([_story.end_talk(), _story.refusal, _story.end_talk()], [true, "", false])
	same([_story.can_talk("Guard"), _story.refusal], [false, "Guard is dead (drowned)."])
	expect("in item(), no loaded sheet has the item `con`. Did you mean `coin`?")
	same(_story.item("con"), {})


func test_a_chest_is_stocked_and_its_note_opens_after_it():
	await _begin()
	_story.stocking.connect(func(_id): _ann.facts.set_fact("strong", true))
	_story.open("chest")
	same(_ids(_story.contents("chest")), "note:1 bell:3 axe:1")
	_story.take("chest", "note")
	_story.take("chest", "bell", 2)
	same(_news().slice(0, 2), [["stocking", "chest"], ["container_opened", "chest", null]])
	_story.set_screen_open(false)
	same([_news(), _story.is_screen_open()], [[["note_opened", "note", "Ring it."]], true])
	check(_story.read("note"))
	same([_ann.facts.get_fact("notes"), _ids(_story.items())], [1, "note:1 bell:2"])


func test_items_and_the_journal_keep_inserted_text_as_text():
	await _begin()
	_story.give("coin")
	var coin = _story.item("coin")
	same(
		[coin.name, coin.bbcode, coin.extra],
		["Coin", "[b][lb]i[rb]Al[/b]'s", {"x_icon": "coin.png"}]
	)
	same([_story.use("coin"), _ann.facts.get_fact("luck"), _story.items().size()], [true, 1, 0])
	same([_story.move_quest("bell"), _story.move_quest("bell")], [true, false])
	_story.give("bell")
	var entry = _story.journal()[0]
	same([entry.title, entry.text, entry.earlier[0].text], ["The bell", "Ring it.", "Find it."])
	check("rung" in str(_story.explain_quest("bell")))
	same(
		[_story.explain_line("Em").rules.size(), _story.explain_options("Em").rules.size()], [1, 3]
	)
	_news()
	GRS.facts.set_fact("rung", true)
	same(_news(), [["quest_changed", "bell", "done", "ring"]])


func test_a_bound_fact_is_seen_at_a_recheck():
	await _begin()
	var rung = [false]
	GRS.facts.bind_fact("rung", func(): return rung[0])
	_story.move_quest("bell", "ring")
	rung[0] = true
	await frames(2)
	same(_story.journal()[0].status, "open")
	_story.recheck_quests()
	same(_story.journal()[0].status, "done")
	GRS.facts.erase_fact("rung")


func test_every_text_is_translated():
	await _begin()
	var german = Translation.new()
	german.locale = "de"
	var words = {"hello_01": "Hallo.", "Buy": "Kaufen", "Coin": "Münze", "Find it.": "Suche."}
	words.merge({"Em falls.": "Em fällt.", "Ring it.": "Läute.", "The bell": "Die Glocke"})
	for key in words:
		german.add_message(key, words[key])
	TranslationServer.add_translation(german)
	TranslationServer.set_locale("de")
	_story.talk("Em")
	_story.choose(1)
	_story.next_line()
	_story.give("note")
	var entry = _story.journal()[0]
	var all = str([_news(), entry.title, entry.text, _story.item("coin").name])
	for word in words.values():
		check(word in all, word)


func test_loading_removes_the_dead_restores_the_living_and_resumes_a_talk():
	await _begin()
	_story.talk("Em")
	_story.choose(0)
	var talking = through_json(GRS.save_state())
	_story.choose(1)
	var dying = through_json(GRS.save_state())
	_news()
	GRS.load_state(dying)
	await frames(1)
	same(
		_news().map(func(it): return it[0]),
		["talk_ended", "fate_shown", "npc_removed", "body_laid"]
	)
	same(_ann.facts.get_fact("xp"), 5)
	GRS.load_state(talking)
	await frames(1)
	same(
		_news().slice(0, 3),
		[["npc_restored", "Em"], ["talk_started", "Em"], ["line_started", "Here."]]
	)
	same([_ids(_story.items()), _story.options().size(), _story.journal().size()], ["coin:2", 3, 0])


func test_a_new_scene_is_told_of_its_dead_once_it_is_ready():
	await _begin()
	_story.kill(_em, "slain")
	_story.free()
	_em.get_parent().free()
	_news()
	spawn("Em")
	var body = Node3D.new()
	body.position = Vector3(1, 2, 3)
	spawn("Guard", {}, body)
	await _add_story()
	same(
		_news(),
		[
			["npc_removed", "Em"],
			["body_laid", "Em", Vector2(5, 6), Vector2(-1, 0)],
			["npc_removed", "Guard"],
			["body_laid", "Guard", Vector3(1, 2, 3), Vector3(0, 0, -1)]
		]
	)
	body.free()
	_story.open("Guard")
	same(_news(), [["container_opened", "Guard", "He is cold."]])


func test_handlers_may_choose_at_once_and_free_anything():
	await _begin()
	_story.options_offered.connect(func(options): _story.choose(options[1]))
	_story.line_started.connect(func(_line): _story.next_line())
	_story.npc_removed.connect(func(npc): _story.actor_of(npc).get_parent().free())
	_story.body_laid.connect(func(..._all): _story.queue_free())
	check(_story.talk("Em"))
	same(_news().back()[0], "body_laid")
	same([is_instance_valid(_em), _ann.facts.get_fact("xp")], [false, 5])


func test_a_games_own_inventory_stands_in():
	await _begin()
	var pouch = Pouch.new()
	_story.inventory = pouch
	_story.talk("Em")
	_story.choose(0)
	_story.choose(1)
	_story.next_line()
	_story.use("coin")
	same(
		[pouch.items, _told.filter(func(it): return it[0] == "inventory_changed").size()],
		[{"coin": 1}, 2]
	)
	expect("the party has no room for 3 of `bell`.")
	same([_story.take("chest", "bell"), _ids(_story.contents("chest"))], [false, "note:1 bell:3"])
	pouch.add_item("bell", 1)
	same(_story.journal()[0].stage, "ring")
	expect("this one lacks count_item()")
	_story.inventory = RefCounted.new()
	expect("this one's add_item() takes other arguments")
	_story.inventory = Clumsy.new()
	same(_story.inventory, pouch)
	_story.inventory = null
	same([_story.items().size(), pouch.changed.get_connections()], [0, []])


func test_an_inventory_that_names_what_changed_is_asked_for_only_that():
	await _begin()
	var ledger = Ledger.new()
	_story.inventory = ledger
	await frames(1)
	ledger.asked.clear()
	_told.clear()
	ledger.add_item("coin", 3)
	ledger.add_item("lint", 1)
	same(ledger.asked, ["coin"])
	ledger.items.bell = 1
	ledger.item_changed.emit(7)
	var changes = _told.filter(func(it): return it[0] == "inventory_changed")
	same(changes.map(func(it): return it[1]), ["coin", "bell"])
	_story.inventory = null
	same(ledger.item_changed.get_connections(), [])


func test_the_party_may_change_in_place_and_lose_members():
	await _begin()
	var bo = spawn("Bo")
	_story.party.append(bo)
	await frames(1)
	_ann.dispatch("pay")
	bo.get_parent().free()
	_ann.dispatch("pay")
	same([_ann.facts.get_fact("xp"), _story.talk("Em")], [15, true])


func test_a_line_ends_by_the_clock_unless_it_waits_for_the_player():
	await _begin()
	GRS.auto_advance = true
	_story.waits_for_player = false
	_story.talk("Em")
	_story.choose(1)
	get_tree().paused = true
	await frames(200)
	same(_story.talking_to(), _em)
	get_tree().paused = false
	await frames(200)
	check(_story.talking_to() == null)


func test_no_signal_comes_between_effects_or_for_a_restored_inventory():
	await _begin()
	var pouch = Pouch.new()
	_story.inventory = pouch
	_story.give("coin")
	var luck = []
	_story.inventory_changed.connect(func(..._all): luck.append(_ann.facts.get_fact("luck")))
	_story.use("coin")
	same(luck, [1])
	GRS.load_state(GRS.save_state())
	pouch.add_item("coin", 5)
	await frames(1)
	same([luck, _ids(_story.items())], [[1], "coin:5"])


func test_a_trade_that_the_games_inventory_cannot_pay_is_refused_and_signalled():
	use(SHEETS.replace("Here.,give coin 2", "Here.,give axe; take coin 2"))
	var pouch = Pouch.new()
	var story = GrsStory.new()
	var refusals = []
	story.inventory = pouch
	story.party = [spawn("Ann")]
	story.trade_refused.connect(func(item, needed, held): refusals.append([item, needed, held]))
	spawn("Em")
	add_child(story)
	story.give("coin")
	story.talk("Em")
	expect("`take` needs 2 of `coin`, and the party has 1")
	same([story.choose(0), refusals, pouch.count_item("axe")], [false, [["coin", 2, 1]], 0])
	story.give("coin")
	same([story.choose(0), pouch.count_item("axe"), pouch.count_item("coin")], [true, 1, 0])
	var verdicts = str(story.explain_options("Em", "start"))
	check("offered" in verdicts and "loses" not in verdicts, verdicts)
