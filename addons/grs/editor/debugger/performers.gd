@tool
extends HSplitContainer
## Shows what each performer of the running game is doing, and why.

signal choice_changed
signal rule_wanted(rule: String)

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")

## This view's controls in the tab's toolbar.
var tools: LineEdit = Look.search_field("Filter performers", _show)
var table := Table.new([["Actor", 2, 60], ["Goal", 3, 80], ["Step", 3, 80]])
var account := Prose.new(true)

var _log: RefCounted
var _is_live: bool = false
## The chosen performer's key. The game takes any key that it does not know for its first performer.
var _chosen: String = "0"


func _init(debug_log: RefCounted) -> void:
	_log = debug_log
	Look.expand(self)
	Look.fill(self, [table, Look.expand(account, 1.3)])
	table.source = func(limit: int) -> Dictionary: return _log.performers(tools.text, limit)
	table.chosen.connect(_choose)
	account.followed.connect(func(link: Dictionary) -> void: rule_wanted.emit(link["name"]))


func chosen() -> String:
	return _chosen


func refresh(is_live: bool) -> void:
	_is_live = is_live
	_show()


func _show() -> void:
	table.refresh()
	var shown: Variant = _log.performance()
	var advice: String = "Asking the game..." if _is_live else "Run the game to see its performers."
	account.show_paragraphs(shown if shown != null else Prose.sentence(advice))


func _choose(key: String) -> void:
	_chosen = key
	choice_changed.emit()
