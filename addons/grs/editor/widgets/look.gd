@tool
extends RefCounted
## Gives the editor's colours, fonts and scale for each tone of text that the library uses, and
## makes small controls that follow them.

const COLORS: Dictionary[String, StringName] = {
	"good": &"success_color",
	"doubtful": &"warning_color",
	"bad": &"error_color",
	"link": &"accent_color",
}
const FONTS: Dictionary[String, StringName] = {
	"strong": &"bold", "title": &"bold", "code": &"source"
}


static func px(size: float) -> int:
	return roundi(size * EditorInterface.get_editor_scale())


static func color(tone: String) -> Color:
	var found: Color = EditorInterface.get_editor_theme().get_color(
		COLORS.get(tone, &"font_color"), &"Editor"
	)
	return Color(found, found.a * 0.72) if tone == "faint" else found


static func font(tone: String) -> Font:
	return EditorInterface.get_editor_theme().get_font(FONTS.get(tone, &"main"), &"EditorFonts")


static func font_size(tone: String) -> int:
	var size: int = EditorInterface.get_editor_theme().get_font_size(&"main_size", &"EditorFonts")
	return size + px({"title": 3, "code": -1}.get(tone, 0))


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


static func button(
	text: String, icon_name: StringName, tooltip: String, action: Callable
) -> Button:
	var made := Button.new()
	made.text = text
	made.tooltip_text = tooltip
	made.pressed.connect(action)
	keep_icon(made, &"icon", icon_name)
	return made


static func flat_button(
	text: String, icon_name: StringName, tooltip: String, action: Callable
) -> Button:
	var made: Button = button(text, icon_name, tooltip, action)
	made.theme_type_variation = &"FlatButton"
	return made


## Makes a toggle button that starts pressed. `action` is called with no arguments.
static func toggle(icon_name: StringName, tooltip: String, action: Callable) -> Button:
	var made := Button.new()
	made.theme_type_variation = &"FlatButton"
	made.toggle_mode = true
	made.button_pressed = true
	made.tooltip_text = tooltip
	made.toggled.connect(action.unbind(1))
	made.add_theme_color_override(&"icon_pressed_color", Color.WHITE)
	keep_icon(made, &"icon", icon_name)
	return made


## Makes a search field. `action` is called with no arguments when the text changes.
static func search_field(placeholder: String, action: Callable) -> LineEdit:
	var made := LineEdit.new()
	made.placeholder_text = placeholder
	made.accessibility_name = placeholder
	made.clear_button_enabled = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.text_changed.connect(action.unbind(1))
	keep_icon(made, &"right_icon", &"Search")
	return made


## Fills `bar`, and returns it on a panel. Without that panel, the chosen tab looks like the others.
static func tab_strip(bar: TabBar, titles: Array[String]) -> Control:
	for title: String in titles:
		bar.add_tab(title)
	bar.theme_type_variation = &"TabBarInner"
	bar.clip_tabs = false
	var backing := PanelContainer.new()
	backing.theme_type_variation = &"PanelContainerTabbarInner"
	return fill(backing, [bar])


static func label(text: String, tone: String = "plain") -> Label:
	var made := Label.new()
	made.text = text
	made.label_settings = LabelSettings.new()
	made.theme_changed.connect(func() -> void: _style(made.label_settings, tone))
	return made


## Makes a label that is cut short rather than make its container wider.
static func clipped_label(text: String, tone: String = "plain") -> Label:
	var made: Label = label(text, tone)
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return made


static func wrapped_label(text: String, tone: String = "plain") -> Label:
	var made: Label = label(text, tone)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	made.custom_minimum_size.x = px(80)
	return made


static func keep_icon(control: Control, property: StringName, icon_name: StringName) -> void:
	control.theme_changed.connect(func() -> void: control.set(property, icon(icon_name)))


static func row(controls: Array[Control]) -> HBoxContainer:
	return fill(HBoxContainer.new(), controls)


static func column(controls: Array[Control]) -> VBoxContainer:
	return expand(fill(VBoxContainer.new(), controls))


static func fill(container: Control, controls: Array[Control]) -> Control:
	for control: Control in controls:
		container.add_child(control)
	return container


static func expand(control: Control, ratio: float = 1.0) -> Control:
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	control.size_flags_vertical = Control.SIZE_EXPAND_FILL
	control.size_flags_stretch_ratio = ratio
	return control


static func spacer() -> Control:
	var made := Control.new()
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return made


static func empty(container: Node) -> void:
	for child: Node in container.get_children():
		container.remove_child(child)
		child.queue_free()


static func _style(settings: LabelSettings, tone: String) -> void:
	settings.font = font(tone)
	settings.font_size = font_size(tone)
	settings.font_color = color(tone)
