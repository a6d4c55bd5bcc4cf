@tool
extends HSplitContainer
## Shows who feels what about whom in the running game, and why.

signal centre_changed

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const FeelingGraph := preload("feeling_graph.gd")

## The key of the list's first row.
const EVERYONE: String = "|"

## This view's controls in the tab's toolbar.
var tools: LineEdit = Look.search_field("Filter characters", _show)
var characters := Table.new([["", 1, 70], ["", 1, 30]])
var graph := FeelingGraph.new()
var reasons := Prose.new(true)

var _log: RefCounted
var _is_live: bool = false
var _centre: String = EVERYONE
## The judge and the subject of the chosen feeling.
var _feeling: PackedStringArray = ["", ""]


func _init(debug_log: RefCounted) -> void:
	_log = debug_log
	Look.expand(self)
	Look.fill(self, [characters, Look.expand(graph, 3.0), Look.expand(reasons, 1.7)])
	characters.source = func(limit: int) -> Dictionary: return _log.characters(tools.text, limit)
	characters.chosen.connect(_choose_centre)
	graph.character_chosen.connect(_choose_centre)
	graph.feeling_chosen.connect(_choose_feeling)
	reasons.followed.connect(
		func(link: Dictionary) -> void: _choose_feeling(link["judge"], link["subject"])
	)


func centre() -> String:
	return _centre


func refresh(is_live: bool) -> void:
	_is_live = is_live
	_show()


func _show() -> void:
	characters.refresh()
	if characters.selected_key() != _centre:
		characters.select_key(_centre)
	var shown: Variant = _log.feelings(_centre)
	var advice: String = "Asking the game..." if _is_live else "Run the game to see its feelings."
	graph.show_graph(shown if shown != null else {"remark": advice}, _feeling)
	reasons.show_paragraphs(_log.reasons(_centre, _feeling[0], _feeling[1]))


func _choose_centre(key: String) -> void:
	_centre = key
	_choose_feeling("", "")
	centre_changed.emit()


func _choose_feeling(judge: String, subject: String) -> void:
	_feeling = [judge, subject]
	_show()
