@tool
extends ScrollContainer
## Shows a field for each fact that matters to the playground's query.

signal changed

const Look := preload("../widgets/look.gd")
const NameField := preload("../widgets/name_field.gd")
const Workspace := preload("../workspace.gd")

const HOLDERS: Array[String] = ["query", "actor", "world"]
const HOLDER_HELP: String = (
	"Where this fact is stored. A query's fact lasts for this query alone, an actor's belongs to "
	+ "the speaker, and everyone sees the world's."
)
## Making more fields than this at once would hold up typing.
const PAGE_SIZE: int = 30

## The value fields, by fact.
var fields: Dictionary[String, NameField] = {}
var holders: Dictionary[String, OptionButton] = {}

var _workspace: Workspace
var _rows: Dictionary[String, Control] = {}
var _list: VBoxContainer = Look.column([])
var _none: Label = Look.wrapped_label("No rule for this query looks at any fact.", "faint")
var _more: Button = Look.button("", &"GuiTreeArrowDown", "", _show_more)
var _described: Array = []
var _limit: int = PAGE_SIZE


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	follow_focus = true
	custom_minimum_size.x = Look.px(280)
	_list.size_flags_vertical = SIZE_FILL
	_more.theme_type_variation = &"FlatButton"
	add_child(Look.column([_list, _none, _more]))


func show_fields(described: Array) -> void:
	_described = described
	var shown: Array = []
	for field: Dictionary in described:
		if (
			shown.size() < _limit
			or not field["text"].is_empty()
			or field["fact"] in fields and fields[field["fact"]].has_focus()
		):
			shown.append(field)
	var facts: Array = shown.map(func(field: Dictionary) -> String: return field["fact"])
	for fact: String in _rows.keys():
		if fact not in facts:
			_list.remove_child(_rows[fact])
			_rows[fact].queue_free()
			for table: Dictionary in [_rows, fields, holders]:
				table.erase(fact)
	for index: int in shown.size():
		_show_field(shown[index], index)
	_none.visible = described.is_empty()
	_more.visible = described.size() > shown.size()
	_more.text = "%d more facts" % (described.size() - shown.size())


func _show_more() -> void:
	_limit += 3 * PAGE_SIZE
	show_fields(_described)


func _show_field(field: Dictionary, index: int) -> void:
	var fact: String = field["fact"]
	if fact not in _rows:
		_add_row(fact)
	_list.move_child(_rows[fact], index)
	_rows[fact].tooltip_text = fact + "\n" + field["help"]
	fields[fact].follow(field["text"])
	fields[fact].placeholder_text = field["placeholder"]
	fields[fact].tooltip_text = _rows[fact].tooltip_text
	holders[fact].select(HOLDERS.find(field["holder"]))
	holders[fact].disabled = field["is_supplied"]
	var problem: Label = _rows[fact].get_child(1)
	problem.text = field["problem"]
	problem.visible = not problem.text.is_empty()


func _add_row(fact: String) -> void:
	fields[fact] = NameField.new(fact, _offers.bind(fact))
	fields[fact].changed.connect(_on_typed.bind(fact))
	var holder := OptionButton.new()
	holder.flat = true
	holder.tooltip_text = HOLDER_HELP
	holder.accessibility_name = "Who has " + fact
	# The holder takes no keyboard focus, so that Tab goes from one value to the next.
	holder.focus_mode = FOCUS_CLICK
	for title: String in HOLDERS:
		holder.add_item(title)
	holder.item_selected.connect(_on_holder_chosen.bind(fact))
	holders[fact] = holder
	var label: Label = Look.clipped_label(fact)
	label.size_flags_stretch_ratio = 1.1
	_rows[fact] = Look.fill(
		VBoxContainer.new(),
		[Look.row([label, fields[fact], holder]), Look.wrapped_label("", "bad")]
	)
	_list.add_child(_rows[fact])


func _offers(typed: String, fact: String) -> PackedStringArray:
	var values: Array = _workspace.studio.offers(fact)
	# A number that is half typed is a number too, and the list would only hide the next field.
	if typed.is_valid_float():
		return PackedStringArray()
	return values.filter(
		func(value: String) -> bool: return typed.is_empty() or value.containsn(typed)
	)


func _on_typed(text: String, fact: String) -> void:
	_workspace.studio.set_fact(text, fact)
	changed.emit()


func _on_holder_chosen(index: int, fact: String) -> void:
	_workspace.studio.set_holder(HOLDERS[index], fact)
	changed.emit()
