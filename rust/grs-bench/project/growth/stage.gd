extends Node
## Builds the sheets and nodes that the cases need, and clears them away.

const NO_RULES: String = "name,concept\nNothing,nothing"
const SPACING: float = 12.0

var _compiled: Dictionary[Dictionary, GrsDatabase] = {}


## Lets the current frame end, because GRS puts some work off until then.
func end_frame() -> void:
	var frame: int = Engine.get_process_frames()
	while Engine.get_process_frames() == frame:
		await get_tree().process_frame


## Returns a sheet that repeats `row`, with the row's index in place of each `#`.
func sheet(header: String, row: String, count: int) -> String:
	return header + "\n" + "\n".join(numbered(row, count))


func numbered(pattern: String, count: int) -> Array[String]:
	var texts: Array[String] = []
	for index: int in count:
		texts.append(pattern.replace("#", str(index)))
	return texts


## Each set of sheets gets a folder of its own, because a folder's database replaces its last one.
func write_sheets(sheets: Dictionary[String, String]) -> String:
	var folder: String = "user://growth/%s" % str(sheets).md5_text()
	DirAccess.make_dir_recursive_absolute(folder)
	var files: Dictionary = sheets.merged({"rules": NO_RULES})
	for title: String in files:
		FileAccess.open("%s/%s.csv" % [folder, title], FileAccess.WRITE).store_string(files[title])
	return folder


func compile(sheets: Dictionary[String, String]) -> GrsDatabase:
	if not _compiled.has(sheets):
		_compiled[sheets] = GrsDatabase.from_folder(write_sheets(sheets))
	return _compiled[sheets]


func load_sheets(sheets: Dictionary[String, String]) -> void:
	var database: GrsDatabase = compile(sheets)
	if GRS.load_database(database) != OK:
		push_error("The sheets have errors: %s" % [database.get_diagnostics().slice(0, 3)])


## Returns an actor under a body that is not yet in the tree.
func new_actor(title: String, position := Vector3.ZERO) -> GrsActor:
	var actor := GrsActor.new()
	actor.actor_name = title
	new_body(position).add_child(actor)
	return actor


func new_body(position: Vector3) -> Node3D:
	var body := Node3D.new()
	body.position = position
	return body


func add_actor(title: String, position := Vector3.ZERO) -> GrsActor:
	var actor: GrsActor = new_actor(title, position)
	add_child(actor.get_parent())
	return actor


## Returns actors in a square, so that each has as many neighbours at every size.
func new_actors(pattern: String, count: int) -> Array[GrsActor]:
	var actors: Array[GrsActor] = []
	for title: String in numbered(pattern, count):
		actors.append(new_actor(title, place(actors.size(), count)))
	return actors


func add_actors(pattern: String, count: int) -> Array[GrsActor]:
	var actors: Array[GrsActor] = new_actors(pattern, count)
	add_level(actors)
	return actors


## Adds the bodies of the nodes under one new node, and returns that node.
func add_level(nodes: Array) -> Node:
	var level := Node.new()
	level.name = "Level"
	for node: Node in nodes:
		level.add_child(node.get_parent())
	add_child(level, true)
	return level


func place(index: int, count: int) -> Vector3:
	var side: int = ceili(sqrt(count))
	return Vector3(index % side, 0, floori(float(index) / side)) * SPACING


func greet(actor: GrsActor) -> bool:
	return actor.dispatch(&"greet")


## Adds a story whose party is one actor.
func add_story() -> GrsStory:
	var story := GrsStory.new()
	story.party = [add_actor("Sam")]
	story.waits_for_player = true
	add_child(story)
	return story


## Leaves the game empty for the next pass.
func clear() -> void:
	GRS.stop_all()
	for child: Node in get_children():
		child.free()
	for database: GrsDatabase in _compiled.values():
		GRS.unload_database(database)
	GRS.facts.clear()
	await end_frame()
	GRS.reset()
