@tool
extends Tree
## Shows a listing from the library, a page at a time. Rows that stay keep their selection, their
## folding and an edit in progress.
##
## Its signals are deferred, since a Tree cannot be changed in the middle of a click.

signal chosen(key: String)
signal activated(key: String)
signal edited(parent_key: String, key: String, text: String)

const Look := preload("look.gd")
const Marks := preload("marks.gd")

## The key of the "Show more" row. No row from the library has this key.
const MORE_KEY: String = " more"

## Takes a number of rows, and returns a listing of at most that many.
var source: Callable
var page_size: int = 100
## Whether the rows that are left out come before those that are shown.
var grows_upward: bool = false
var is_editable: bool = true:
	set(value):
		if is_editable != value:
			is_editable = value
			_repaint()
var placeholder: Label = Look.wrapped_label("", "faint")

var _pages: int = 1
var _rows: Array = []
var _marks := Marks.new()


## Each entry of `layout` is a column's title, its share of the spare width, and its least width.
func _init(layout: Array[Array] = [["", 1, 0]]) -> void:
	Look.expand(self)
	hide_root = true
	hide_folding = true
	select_mode = Tree.SELECT_ROW
	scroll_horizontal_enabled = false
	theme_type_variation = &"TreeSecondary"
	columns = layout.size()
	for index: int in columns:
		column_titles_visible = column_titles_visible or layout[index][0] != ""
		set_column_title(index, layout[index][0])
		set_column_title_alignment(index, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand(index, layout[index][1] > 0)
		set_column_expand_ratio(index, maxi(layout[index][1], 1))
		set_column_custom_minimum_width(index, Look.px(layout[index][2]))
		set_column_clip_content(index, true)
	create_item()
	placeholder.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	placeholder.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	add_child(placeholder)
	placeholder.set_anchors_and_offsets_preset(PRESET_FULL_RECT, PRESET_MODE_MINSIZE, Look.px(24))
	item_selected.connect(_on_selected, CONNECT_DEFERRED)
	item_activated.connect(_on_activated, CONNECT_DEFERRED)
	item_edited.connect(_on_edited)
	theme_changed.connect(_repaint, CONNECT_DEFERRED)


func refresh() -> void:
	var listing: Dictionary = source.call(_pages * page_size)
	_rows = listing["rows"]
	var more: int = listing["total"] - _rows.size()
	if more > 0:
		var cell: Dictionary = {"text": "Show more (%d left)" % more, "tone": "link"}
		_rows.insert(
			0 if grows_upward else _rows.size(),
			{"key": MORE_KEY, "cells": [cell], "is_open": false}
		)
	placeholder.visible = _rows.is_empty()
	_fill(get_root(), _rows, false)


## Shows the first page from the top, as after a new search.
func restart() -> void:
	_pages = 1
	refresh()
	if not _rows.is_empty() and not grows_upward:
		scroll_to_item(get_root().get_first_child())


## Returns the key of the selected row's top-level row, or an empty text if nothing is selected.
func selected_key() -> String:
	var item: TreeItem = get_selected()
	while item != null and item.get_parent() != get_root():
		item = item.get_parent()
	return "" if item == null or _key_of(item) == MORE_KEY else _key_of(item)


## Selects a row without emitting a signal. Returns whether the row is listed.
func select_key(key: String) -> bool:
	set_block_signals(true)
	deselect_all()
	for item: TreeItem in get_root().get_children():
		if _key_of(item) == key:
			item.select(0)
			scroll_to_item(item)
	set_block_signals(false)
	return get_selected() != null


## Selects the first row if nothing is selected, and returns the selected key.
func ensure_selection() -> String:
	if selected_key().is_empty() and not _rows.is_empty():
		select_key(_rows[0]["key"])
	return selected_key()


func _key_of(item: TreeItem) -> String:
	return item.get_meta(&"row", {}).get("key", "")


func _fill(parent: TreeItem, rows: Array, paints_all: bool) -> void:
	var spare: Dictionary[String, TreeItem] = {}
	var wanted: Dictionary[String, bool] = {}
	for row: Dictionary in rows:
		wanted[row["key"]] = true
	for item: TreeItem in parent.get_children():
		if _key_of(item) in wanted and _key_of(item) not in spare:
			spare[_key_of(item)] = item
		else:
			item.free()
	var next: TreeItem = parent.get_first_child()
	for row: Dictionary in rows:
		var item: TreeItem = spare.get(row["key"])
		spare.erase(row["key"])
		if item == null:
			item = parent.create_child()
		if item == next:
			next = next.get_next()
		elif next != null:
			item.move_before(next)
		if paints_all or item.get_meta(&"row", {}) != row:
			_paint(item, row)
			_fill(item, row.get("children", []), paints_all)


func _paint(item: TreeItem, row: Dictionary) -> void:
	if item.get_meta(&"row", {}).get("is_open") != row["is_open"]:
		item.collapsed = not row["is_open"]
	item.set_meta(&"row", row)
	hide_folding = hide_folding and not row.has("children")
	_marks.put(row.get("mark", ""), item)
	var cells: Array = row["cells"]
	var field: Array = row.get("field", [-1, ""])
	for index: int in columns:
		var cell: Dictionary = cells[index] if index < cells.size() else {"text": "", "tone": ""}
		item.set_text(index, field[1] if index == field[0] else cell["text"])
		item.set_editable(index, is_editable and index == field[0])
		item.set_text_overrun_behavior(index, TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE)
		item.set_expand_right(index, index == cells.size() - 1 and index != field[0])
		item.set_custom_color(index, Look.color(cell["tone"]))
		if cell["tone"] in Look.FONTS or item.get_custom_font(index) != null:
			item.set_custom_font(index, Look.font(cell["tone"]))
			item.set_custom_font_size(index, Look.font_size(cell["tone"]))


func _repaint() -> void:
	_fill(get_root(), _rows, true)


func _on_selected() -> void:
	if get_selected() != null and _key_of(get_selected()) == MORE_KEY:
		deselect_all()
		_pages += 1
		refresh()
	elif not selected_key().is_empty():
		chosen.emit(selected_key())


func _on_activated() -> void:
	if not selected_key().is_empty():
		activated.emit(selected_key())


func _on_edited() -> void:
	var item: TreeItem = get_edited()
	var text: String = item.get_text(get_edited_column())
	# The cell shows its old text until the source says that the edit has been made.
	_repaint.call_deferred()
	edited.emit.call_deferred(_key_of(item.get_parent()), _key_of(item), text)
