@tool
extends VBoxContainer
## Lists every line of the running game, with how often it has played in this run.

signal rule_wanted(rule: String)

const Look := preload("../widgets/look.gd")
const Table := preload("../widgets/table.gd")

## This view's controls in the tab's toolbar.
var tools: HBoxContainer
var search: LineEdit = Look.search_field("Filter lines", _apply_filter)
var which := OptionButton.new()
var summary: Label = Look.clipped_label("", "faint")
var table := Table.new([["Heard", 0, 110], ["Line", 6, 120], ["Speaker", 2, 60], ["Rule", 3, 60]])

var _log: RefCounted


func _init(debug_log: RefCounted) -> void:
	_log = debug_log
	Look.expand(self)
	for title: String in ["All lines", "Heard", "Not heard"]:
		which.add_item(title)
	tools = Look.row([search, which, summary])
	tools.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(table)
	table.source = _list
	table.activated.connect(func(key: String) -> void: rule_wanted.emit(key.get_slice(" ", 0)))
	which.item_selected.connect(_apply_filter.unbind(1))


func refresh(is_live: bool) -> void:
	table.placeholder.text = (
		"No line to show."
		if is_live
		else "Run the game, and open this tab before it ends, to see which lines have played."
	)
	table.refresh()


func _apply_filter() -> void:
	table.restart()


func _list(limit: int) -> Dictionary:
	var filter: Dictionary = {
		"text": search.text,
		"hides_unheard": which.selected == 1,
		"hides_heard": which.selected == 2
	}
	var heard: Dictionary = _log.heard(filter, limit)
	summary.text = heard["summary"]
	return heard["listing"]
