@tool
extends EditorPlugin
## Adds the GRS autoload, keeps each folder of sheets compiled, joins in exports and translation
## templates, and adds the GRS screen, the debugger tab and the inspector's help.

const SheetImporter := preload("sheet_importer.gd")
const CsvRouter := preload("csv_router.gd")
const DatabaseKeeper := preload("database_keeper.gd")
const Exporter := preload("exporter.gd")
const TranslationParser := preload("translation_parser.gd")
const Workspace := preload("workspace.gd")
const Look := preload("widgets/look.gd")
const GrsPanel := preload("panel/panel.gd")
const DebuggerPlugin := preload("debugger/debugger_plugin.gd")
const InspectorPlugin := preload("inspector/inspector_plugin.gd")

const AUTOLOAD_NAME: String = "GRS"
const AUTOLOAD_PATH: String = "res://addons/grs/grs.gd"
const CLIP_TYPES: Array[String] = ["ogg", "wav", "mp3"]
const ICON_PATH: String = "res://addons/grs/icons/actor.svg"
const ICON_COLOR: Color = Color("e8963c")
const RETRY_SECONDS: float = 1.0

var _importer: SheetImporter
var _keeper: DatabaseKeeper
var _exporter: Exporter
var _translation_parser := TranslationParser.new()
var _workspace: Workspace
## The GRS screen, which is made when it is first shown.
var _panel: GrsPanel
var _debugger: DebuggerPlugin
var _inspector: InspectorPlugin
var _retry_timer := Timer.new()
var _is_syncing: bool = false
## Clips that arrive during a scan wait here, since the folders of sheets are not yet known.
var _new_clips := PackedStringArray()


func _enable_plugin() -> void:
	_add_autoload()


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD_NAME)
	TranslationParser.remove_stand_in()
	ProjectSettings.save()


func _enter_tree() -> void:
	GrsDatabase._declare_settings()
	_importer = SheetImporter.new()
	add_import_plugin(_importer)
	_workspace = Workspace.new()
	_keeper = DatabaseKeeper.new(_workspace)
	_exporter = Exporter.new()
	_exporter.keeper = _keeper
	add_export_plugin(_exporter)
	add_translation_parser_plugin(_translation_parser)
	_debugger = DebuggerPlugin.new()
	_debugger.playground_wanted.connect(_show_query)
	_debugger.rule_wanted.connect(_show_rule)
	add_debugger_plugin(_debugger)
	_inspector = InspectorPlugin.new(_workspace)
	_inspector.database_wanted.connect(_show_database)
	add_inspector_plugin(_inspector)
	_inspector.redraw()
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimporting.connect(CsvRouter.claim_new_sheets)
	files.resources_reimported.connect(_on_reimported)
	files.filesystem_changed.connect(_sync)
	# This signal comes whenever the editor regains the focus. Nothing else tells of a changed
	# workbook.
	files.sources_changed.connect(_on_sources_scanned)
	# The source language decides how a sheet in a legacy encoding is read.
	ProjectSettings.settings_changed.connect(_sync)
	_retry_timer.one_shot = true
	_retry_timer.timeout.connect(_retry)
	add_child(_retry_timer)
	_sync.call_deferred()


func _exit_tree() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimporting.disconnect(CsvRouter.claim_new_sheets)
	files.resources_reimported.disconnect(_on_reimported)
	files.filesystem_changed.disconnect(_sync)
	files.sources_changed.disconnect(_on_sources_scanned)
	ProjectSettings.settings_changed.disconnect(_sync)
	remove_import_plugin(_importer)
	remove_export_plugin(_exporter)
	remove_translation_parser_plugin(_translation_parser)
	_debugger.shut_down()
	remove_debugger_plugin(_debugger)
	remove_inspector_plugin(_inspector)
	_inspector.redraw()
	if _panel != null:
		_panel.queue_free()


func _has_main_screen() -> bool:
	return true


func _get_plugin_name() -> String:
	return "GRS"


# The icon is drawn from its source, since the plugin may be enabled before it has been imported.
func _get_plugin_icon() -> Texture2D:
	var grey: Color = Look.color("plain")
	return DPITexture.create_from_string(
		FileAccess.get_file_as_string(ICON_PATH),
		EditorInterface.get_editor_scale(),
		1.0,
		{ICON_COLOR: Color(grey, 1.0)}
	)


func _make_visible(is_visible: bool) -> void:
	if is_visible and _panel == null:
		_panel = GrsPanel.new(_workspace)
		_panel.debugger_wanted.connect(_debugger.reveal)
		EditorInterface.get_editor_main_screen().add_child(_panel)
		_panel.refresh()
	if _panel != null:
		_panel.visible = is_visible


# Godot calls this as it starts the game, which may be before the editor has noticed an edit.
func _build() -> bool:
	_sync()
	return true


func _run_scene(_scene: String, arguments: PackedStringArray) -> PackedStringArray:
	_debugger.prepare_for_run()
	return arguments


func _open_panel() -> GrsPanel:
	EditorInterface.set_main_screen_editor(_get_plugin_name())
	_make_visible(true)
	return _panel


func _show_query(debug_log: RefCounted, id: int, speaker: int) -> void:
	if _workspace.current().take_query(debug_log, id, speaker):
		_open_panel().show_playground()


func _show_rule(rule: String) -> void:
	_open_panel().show_rule(rule)


func _show_database(folder: String) -> void:
	_open_panel().show_database(folder)


func _add_autoload() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD_NAME):
		add_autoload_singleton(AUTOLOAD_NAME, AUTOLOAD_PATH)
		ProjectSettings.save()


func _on_reimported(paths: PackedStringArray) -> void:
	_keeper.mark_changed(paths)
	for path: String in paths:
		if path.get_extension().to_lower() in CLIP_TYPES:
			_new_clips.append(path)
	_sync()


func _on_sources_scanned(_have_changed: bool) -> void:
	_sync.call_deferred()


func _sync() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	if _is_syncing or not is_inside_tree() or files.is_scanning():
		return
	_is_syncing = true
	# A plugin that was switched on by editing project.godot never sees `_enable_plugin`.
	_add_autoload()
	TranslationParser.add_stand_in()
	_keeper.sync(files)
	if not _new_clips.is_empty():
		_workspace.current().note_clips(_new_clips)
		_new_clips.clear()
	_is_syncing = false
	if _keeper.is_waiting():
		_retry_timer.start(RETRY_SECONDS)


## Nothing tells the editor that another program has let go of a file.
func _retry() -> void:
	if _keeper.can_go_on():
		_sync()
	if _keeper.is_waiting():
		_retry_timer.start(RETRY_SECONDS)
