@tool
extends VBoxContainer
## Searches rules and lines, and shows one rule, its follow-ups or its row.

signal tried(rule: String)
signal graph_wanted(key: String, rule: String)

const Look := preload("../widgets/look.gd")
const NameField := preload("../widgets/name_field.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const ChainGraph := preload("chain_graph.gd")
const SheetView := preload("sheet_view.gd")

## The search fields, by what each searches for. That key is also the kind of link that fills the
## field.
var fields: Dictionary[String, LineEdit] = {}
var summary := Prose.new()
var table := Table.new([["Rule", 2, 90], ["Asked", 2, 80], ["Line", 5, 90]])
var tabs := TabBar.new()
## `asks` and `does` are the two halves of a rule's page.
var asks := Prose.new(true)
var does := Prose.new(true)
var graph := ChainGraph.new()
var sheet: SheetView
var try_button: Button = Look.flat_button(
	"Try It", &"Play", "Sets up this rule's query or talk in the Playground.", _try
)
var graph_button: Button = Look.flat_button(
	"Graph", &"GraphEdit", "Shows this row in the graph of its talk or quest.", _want_graph
)

var _workspace: Workspace
var _key: String = ""
## The row that a link has led to, in place of the rule's own.
var _linked_row: Dictionary = {}
var _page: Control
var _title := Prose.new()


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	fields["text"] = Look.search_field("Search lines and rules", _apply_filter)
	fields["text"].size_flags_stretch_ratio = 1.8
	for kind: String in ["speaker", "concept", "fact", "criterion"]:
		var field := NameField.new(kind.capitalize(), workspace.suggest.bind(kind))
		field.clear_button_enabled = true
		field.tooltip_text = kind.capitalize()
		field.changed.connect(_apply_filter.unbind(1))
		fields[kind] = field
	var strip: Control = Look.tab_strip(tabs, ["Rule", "Follow-ups", "Sheet"])
	_title.size_flags_vertical = SIZE_SHRINK_CENTER
	_page = Look.expand(Look.row([asks, does]))
	var detail: Control = Look.column(
		[Look.row([strip, _title, graph_button, try_button]), _page, graph, sheet]
	)
	var bar := HBoxContainer.new()
	for field: LineEdit in fields.values():
		bar.add_child(field)
	var split: Control = Look.fill(
		VSplitContainer.new(), [Look.column([summary, table]), Look.expand(detail, 1.1)]
	)
	Look.fill(self, [bar, Look.expand(split)])

	table.source = _search
	table.placeholder.text = "Nothing fits the search."
	table.chosen.connect(_show_entry)
	table.activated.connect(_try.unbind(1))
	tabs.tab_changed.connect(_show_detail.unbind(1))
	for prose: Prose in [summary, _title, asks, does]:
		prose.followed.connect(_follow)
	graph.rule_chosen.connect(show_rule, CONNECT_DEFERRED)


func refresh() -> void:
	table.refresh()
	var is_still_there: bool = not _key.is_empty() and _workspace.studio.page(_key) != null
	_show_entry(_key if is_still_there else table.ensure_selection())


## Shows a rule. The search stays as it is, even if it does not find that rule.
func show_rule(rule: String) -> void:
	table.select_key(rule)
	_show_entry(rule)


func _apply_filter() -> void:
	table.restart()
	_show_entry(table.ensure_selection())


func _search(limit: int) -> Dictionary:
	var search: Dictionary = {}
	for kind: String in fields:
		search[kind] = fields[kind].text
	var found: Dictionary = _workspace.current().search(search, limit)
	summary.show_paragraphs(found["summary"])
	table.set_column_title(
		1, "Asked" if fields["fact"].text.strip_edges().is_empty() else "The fact"
	)
	return found["listing"]


func _show_entry(key: String) -> void:
	_key = key
	_linked_row = {}
	_show_detail()


func _show_detail() -> void:
	var entry: Variant = _workspace.studio.page(_key)
	var row: Variant = _linked_row if not _linked_row.is_empty() or entry == null else entry["row"]
	graph.visible = tabs.current_tab == 1 and entry != null
	sheet.visible = tabs.current_tab == 2 and row != null and not row.is_empty()
	_page.visible = not graph.visible and not sheet.visible
	try_button.disabled = entry == null or not entry["can_be_tried"]
	graph_button.visible = entry != null and entry["graph"] != null
	var absence: Array = Prose.sentence("These databases have no rule %s." % _key if _key else "")
	_title.show_paragraphs(absence if entry == null else [entry["title"]])
	if graph.visible:
		graph.show_chain(_workspace.studio.chain(_key))
	elif sheet.visible:
		sheet.show_link(row)
	else:
		asks.show_paragraphs([] if entry == null else entry["asks"])
		does.show_paragraphs([] if entry == null else entry["does"])


func _follow(link: Dictionary) -> void:
	if link["kind"] == "rule":
		show_rule(link["name"])
		return
	if link["kind"] == "row":
		_linked_row = link
		tabs.current_tab = 2
		_show_detail()
		return
	for kind: String in fields:
		fields[kind].text = link["name"] if kind == link["kind"] else ""
	_apply_filter()


func _want_graph() -> void:
	graph_wanted.emit(_workspace.studio.page(_key)["graph"], _key)


func _try() -> void:
	if not try_button.disabled:
		tried.emit(_key)
