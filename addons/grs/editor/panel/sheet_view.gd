@tool
extends VBoxContainer
## Shows a few rows of a sheet as a spreadsheet would, with one row or one cell marked.

const Look := preload("../widgets/look.gd")
const Workspace := preload("../workspace.gd")

const WIDEST_CELL: int = 200
const WIDEST_MARKED_CELL: int = 420

## The marked cell, or the first cell of the marked row.
var marked: Label
var mark_tone: String = "bad"

var _workspace: Workspace
var _place: Array = []
var _path: String
var _title: Label = Look.clipped_label("", "faint")
var _open: Button
var _scroll := ScrollContainer.new()
var _grid := GridContainer.new()


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	_open = Look.flat_button(
		"Open", &"ExternalLink", "Opens the file in your spreadsheet program.", _open_file
	)
	var reveal: Button = Look.flat_button(
		"", &"Filesystem", "Shows the file in the file manager.", _reveal_file
	)
	_grid.add_theme_constant_override(&"h_separation", 1)
	_grid.add_theme_constant_override(&"v_separation", 1)
	_scroll.add_child(_grid)
	Look.fill(self, [Look.row([_title, _open, reveal]), Look.expand(_scroll)])
	_scroll.resized.connect(_bring_into_view, CONNECT_DEFERRED)
	theme_changed.connect(_draw_place, CONNECT_DEFERRED)


## Shows a cell of a sheet. With no column the whole row is marked, and with row 0 nothing is.
func show_place(folder: String, sheet: String, row: int, column: String = "") -> void:
	_place = [folder, sheet, row, column]
	_draw_place()


## Shows the row or the cell that one of the library's links leads to.
func show_link(link: Dictionary) -> void:
	show_place(link["folder"], link["sheet"], link["row"], link["column"])


func _draw_place() -> void:
	if _place.is_empty():
		return
	Look.empty(_grid)
	marked = null
	var excerpt: Variant = _workspace.studio.callv(&"excerpt", _place)
	_path = _place[0].path_join(_place[1] if excerpt == null else excerpt["file_name"])
	_title.text = _place[0].path_join(_place[1])
	_open.visible = FileAccess.file_exists(_path)
	if excerpt != null:
		_lay_out(excerpt)
		_scroll.scroll_horizontal = 0
		# The grid has its size only after it has been laid out.
		if is_inside_tree() and not get_tree().process_frame.is_connected(_bring_into_view):
			get_tree().process_frame.connect(_bring_into_view, CONNECT_ONE_SHOT | CONNECT_DEFERRED)


func _lay_out(excerpt: Dictionary) -> void:
	var letters: Array = excerpt["letters"]
	var column: int = -1 if excerpt["marked_column"] == null else excerpt["marked_column"]
	_grid.columns = letters.size() + 1
	_add_margin_cell("", false)
	for index: int in letters.size():
		_add_margin_cell(letters[index], index == column)
	for row: Dictionary in excerpt["rows"]:
		_add_margin_cell(str(row["number"]), row["is_marked"])
		for index: int in letters.size():
			var is_marked: bool = row["is_marked"] and index == column
			var tone: String = (
				"strong" if row["is_header"] else "plain" if row["is_marked"] else "faint"
			)
			var tint: Color = Color(Look.color("link"), 0.14) if row["is_marked"] else _shade(0.04)
			var cell: Label = _add_cell(row["cells"][index], tone, tint, is_marked)
			if is_marked or (row["is_marked"] and marked == null):
				marked = cell


func _shade(strength: float) -> Color:
	return Color(Look.color("plain"), strength)


func _add_margin_cell(text: String, is_marked: bool) -> void:
	var cell: Label = _add_cell(text, "link" if is_marked else "faint", _shade(0.1), false)
	cell.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER


func _add_cell(text: String, tone: String, tint: Color, is_marked: bool) -> Label:
	var box := StyleBoxFlat.new()
	box.bg_color = Color(Look.color(mark_tone), 0.2) if is_marked else tint
	box.border_color = Look.color(mark_tone)
	box.set_border_width_all(Look.px(2) if is_marked else 0)
	box.set_content_margin_all(Look.px(3))
	box.content_margin_left = Look.px(7)
	box.content_margin_right = Look.px(7)
	var width: float = Look.font(tone).get_string_size(text, 0, -1, Look.font_size(tone)).x
	var widest: int = Look.px(WIDEST_MARKED_CELL if is_marked else WIDEST_CELL)
	var cell: Label = Look.label(text, tone)
	cell.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	cell.custom_minimum_size.x = minf(width, widest) + Look.px(18)
	cell.size_flags_vertical = SIZE_FILL
	cell.mouse_filter = MOUSE_FILTER_PASS
	cell.tooltip_text = text if width > widest else ""
	cell.add_theme_stylebox_override(&"normal", box)
	_grid.add_child(cell)
	return cell


func _bring_into_view() -> void:
	if marked != null and is_visible_in_tree():
		_scroll.ensure_control_visible(marked)


func _open_file() -> void:
	if OS.shell_open(ProjectSettings.globalize_path(_path)) != OK:
		EditorInterface.get_editor_toaster().push_toast(
			"No program is set up to open %s." % _path, EditorToaster.SEVERITY_WARNING
		)


func _reveal_file() -> void:
	OS.shell_show_in_file_manager(ProjectSettings.globalize_path(_path))
