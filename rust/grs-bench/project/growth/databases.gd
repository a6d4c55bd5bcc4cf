extends "res://growth/subject.gd"
## The cases for compiling, loading and unloading databases.

const RULES: int = 100


func cases() -> Array[Case]:
	return [
		Case.new("Load n databases of 100 rules, then query", 10, _load_then_query),
		Case.new("Unload n databases of 100 rules, then query", 10, _unload_then_query),
		Case.new("Load n databases of 100 rules, with a query after each", 10, _load_and_query),
		Case.new("Compile and load a database of n rules", 300, _compile_rules),
		Case.new("Compile a database of n rules with a warning each", 100, _compile_warnings),
		Case.new("Compile and load a database of n npcs, items and quests", 30, _compile_story),
		Case.new("Compile and load a database of n factions", 300, _compile_factions),
		Case.new("Load a database of n rules again, among n actors", 300, _load_again),
	]


## Only the database with a given index answers a query whose fact `pack` is that index.
func _compile_packs(count: int) -> Array[GrsDatabase]:
	var packs: Array[GrsDatabase] = []
	for pack: int in count:
		var row: String = "Pack%dRule#,topic#,pack=%d,Hello." % [pack, pack]
		packs.append(compile({"rules": sheet("name,concept,criteria,response", row, RULES)}))
	return packs


func _answers(actor: GrsActor, pack: int) -> bool:
	actor.stop()
	return actor.dispatch(&"topic0", {"pack": pack})


func _load_then_query(count: int) -> bool:
	var packs: Array[GrsDatabase] = _compile_packs(count)
	var actor: GrsActor = add_actor("Em")
	start()
	for pack: GrsDatabase in packs:
		GRS.load_database(pack)
	var has_last: bool = _answers(actor, count - 1)
	stop()
	return has_last and _answers(actor, 0)


func _unload_then_query(count: int) -> bool:
	var packs: Array[GrsDatabase] = _compile_packs(count)
	var actor: GrsActor = add_actor("Em")
	for pack: GrsDatabase in packs:
		GRS.load_database(pack)
	var had_last: bool = _answers(actor, count - 1)
	start()
	for pack: GrsDatabase in packs:
		GRS.unload_database(pack)
	var has_last: bool = _answers(actor, count - 1)
	stop()
	return had_last and not has_last


func _load_and_query(count: int) -> bool:
	var packs: Array[GrsDatabase] = _compile_packs(count)
	var actor: GrsActor = add_actor("Em")
	var answers: int = 0
	start()
	for index: int in count:
		GRS.load_database(packs[index])
		answers += int(_answers(actor, index))
	stop()
	return answers == count


func _time_compiling(sheets: Dictionary[String, String]) -> bool:
	var folder: String = write_sheets(sheets)
	start()
	var database: GrsDatabase = GrsDatabase.from_folder(folder)
	var error: Error = GRS.load_database(database)
	stop()
	GRS.unload_database(database)
	return error == OK and not database.has_errors()


func _compile_rules(count: int) -> bool:
	var row: String = "Rule#,greet,met#=1,Hello #.,met#:2"
	return _time_compiling(
		{"rules": sheet("name,concept,criteria,response,applyactor", row, count)}
	)


func _compile_warnings(count: int) -> bool:
	var rules: String = sheet("name,concept,response,then", "Rule#,topic#,Hi.,self tropic#", count)
	var folder: String = write_sheets({"rules": rules})
	start()
	var diagnostics: Array[Dictionary] = GrsDatabase.from_folder(folder).get_diagnostics()
	stop()
	return diagnostics.size() >= count


func _compile_story(count: int) -> bool:
	var talk: String = "Npc#,start,Hello.,Help.,give item#; quest quest#,yes"
	var sheets: Dictionary[String, String] = {
		"dialog": sheet("npc,node,say,option,effects,ends", talk, count),
		"items": sheet("id,name,on_use", "item#,Thing,take item#", count),
		"quests": sheet("quest,stage,journal,done", "quest#,find,Find it.,has.item#>0", count),
	}
	return _time_compiling(sheets)


func _compile_factions(count: int) -> bool:
	var sheets: Dictionary[String, String] = {
		"factions": sheet("name,parents\nTown,", "Clan#,Town\nNpc#,Clan#", count),
		"affinities": sheet("from,to,value", "Npc#,Clan#,50", count),
	}
	return _time_compiling(sheets)


func _load_again(count: int) -> bool:
	var header: String = "name,who,concept,flags,response"
	var row: String = "Rule#,Npc#,greet,norepeat peractor,Hello."
	var database: GrsDatabase = compile({"rules": sheet(header, row, count)})
	GRS.load_database(database)
	var actors: Array[GrsActor] = add_actors("Npc#", count)
	var have_spoken: bool = actors.all(greet)
	start()
	var error: Error = GRS.load_database(database)
	var is_spent: bool = not greet(actors[0])
	stop()
	return have_spoken and error == OK and is_spent
