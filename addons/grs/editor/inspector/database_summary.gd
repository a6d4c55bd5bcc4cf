@tool
extends MarginContainer
## Shows what a database holds, and whether it is up to date with its sheets.

signal opened(folder: String)

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Workspace := preload("../workspace.gd")

var figures := GridContainer.new()
var prose := Prose.new()
var open_button: Button = Look.button("Open in GRS", &"Search", "", _open)

var _workspace: Workspace
var _database: GrsDatabase
var _revision: int = -1


func _init(workspace: Workspace, database: GrsDatabase) -> void:
	_workspace = workspace
	_database = database
	theme_type_variation = &"MarginContainer4px"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	figures.columns = 2
	figures.add_theme_constant_override(&"v_separation", 0)
	open_button.theme_type_variation = &"InspectorActionButton"
	open_button.size_flags_horizontal = SIZE_SHRINK_CENTER
	add_child(Look.column([figures, prose, open_button]))
	workspace.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	if _revision == _workspace.current().revision():
		return
	_revision = _workspace.studio.revision()
	var summary: Dictionary = _workspace.studio.summary(_database)
	Look.empty(figures)
	for figure: Array in summary["figures"]:
		var count: Label = Look.label(figure[1], "strong")
		count.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		Look.fill(figures, [Look.clipped_label(figure[0]), count])
	prose.show_paragraphs(summary["paragraphs"])


func _open() -> void:
	opened.emit(_workspace.studio.identity(_database))
