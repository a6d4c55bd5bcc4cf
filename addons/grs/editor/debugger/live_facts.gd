@tool
extends HSplitContainer
## Shows the facts of the running game's world and actors, and lets the user change them.

signal owner_changed
signal requested(request: PackedByteArray)

const Look := preload("../widgets/look.gd")
const Table := preload("../widgets/table.gd")

## This view's controls in the tab's toolbar.
var tools: HBoxContainer
var actor_search: LineEdit = Look.search_field("Filter actors", _show_rows)
var fact_search: LineEdit = Look.search_field("Filter facts", _show_rows)
var owners := Table.new([["", 2, 80], ["", 3, 40]])
var table := Table.new([["", 1, 100], ["", 1, 80], ["", 1, 60]])
var new_name := LineEdit.new()
var new_value := LineEdit.new()
var set_button: Button = Look.button(
	"Set", &"Add", "Sets the new fact in the selected dictionary, or else in the first one.", _add
)
var remark: Label = Look.clipped_label("", "faint")

var _log: RefCounted
var _is_live: bool = false
var _owner: String = "world"
var _problem: String = ""


func _init(debug_log: RefCounted) -> void:
	_log = debug_log
	Look.expand(self)
	tools = Look.row([actor_search, fact_search])
	tools.size_flags_horizontal = SIZE_EXPAND_FILL
	new_name.placeholder_text = "New fact"
	new_value.placeholder_text = "Value"
	for field: LineEdit in [new_name, new_value]:
		field.custom_minimum_size.x = Look.px(120)
		field.text_submitted.connect(_add.unbind(1))
	remark.mouse_filter = MOUSE_FILTER_PASS
	var adding: Control = Look.row([new_name, new_value, set_button, remark])
	Look.fill(self, [owners, Look.expand(Look.column([table, adding]), 2.0)])

	owners.source = func(limit: int) -> Dictionary: return _log.owners(actor_search.text, limit)
	owners.chosen.connect(_on_owner_chosen)
	table.source = func(limit: int) -> Dictionary:
		return _log.facts(_owner, fact_search.text, limit)
	table.edited.connect(_edit)


func owner_key() -> String:
	return _owner


func refresh(is_live: bool) -> void:
	_is_live = is_live
	set_button.disabled = not is_live
	table.is_editable = is_live
	table.placeholder.text = (
		"Asking the game..." if is_live else "Run the game to see and change its facts."
	)
	_show_rows()
	# An actor that has left the scene is listed no longer.
	if (
		owners.selected_key().is_empty()
		and not owners.select_key(_owner)
		and actor_search.text.is_empty()
	):
		_on_owner_chosen(owners.ensure_selection())


func _show_rows() -> void:
	owners.refresh()
	table.refresh()
	var advice: String = (
		"Click a value to change it. Leave it blank to erase the fact."
		if _is_live
		else "The game is not running."
	)
	remark.text = advice if _problem.is_empty() else _problem
	remark.tooltip_text = remark.text
	remark.label_settings.font_color = Look.color("faint" if _problem.is_empty() else "bad")


func _on_owner_chosen(key: String) -> void:
	_owner = key
	_problem = ""
	_show_rows()
	owner_changed.emit()


func _edit(store: String, fact: String, text: String) -> void:
	var request: Variant = _log.edit_request(store, fact, text)
	_problem = request if request is String else "" if _is_live else "The game is not running."
	if _problem.is_empty():
		requested.emit(request)
	_show_rows()


func _add() -> void:
	if not table.ensure_selection().is_empty():
		_edit(table.selected_key(), new_name.text, new_value.text)
		if _problem.is_empty():
			new_name.clear()
			new_value.clear()
