@tool
extends RichTextLabel
## Shows paragraphs from the library. Their text is added as it is, and never parsed.

signal followed(link: Dictionary)

const Look := preload("look.gd")

var _paragraphs: Array = []


## Unless the label `scrolls`, it is as high as its text, and has no background.
func _init(scrolls: bool = false) -> void:
	selection_enabled = true
	context_menu_enabled = true
	fit_content = not scrolls
	size_flags_horizontal = SIZE_EXPAND_FILL
	custom_minimum_size.x = Look.px(120)
	add_theme_constant_override(&"line_separation", Look.px(3))
	if scrolls:
		Look.expand(self)
	else:
		var margins := StyleBoxEmpty.new()
		margins.set_content_margin_all(Look.px(4))
		add_theme_stylebox_override(&"normal", margins)
	meta_clicked.connect(followed.emit, CONNECT_DEFERRED)
	theme_changed.connect(_write, CONNECT_DEFERRED)


static func sentence(words: String, tone: String = "faint") -> Array:
	return [{"indent": 0, "is_apart": false, "spans": [{"text": words, "tone": tone}]}]


func show_paragraphs(paragraphs: Array) -> void:
	if paragraphs != _paragraphs:
		_paragraphs = paragraphs
		_write()


func _write() -> void:
	clear()
	for index: int in _paragraphs.size():
		var paragraph: Dictionary = _paragraphs[index]
		if index > 0:
			newline()
		if index > 0 and paragraph["is_apart"]:
			push_font_size(Look.px(4))
			add_text(" ")
			newline()
			pop()
		push_context()
		# One call of `push_indent` indents by one step, whatever level it is given.
		for step: int in paragraph["indent"]:
			push_indent(1)
		for span: Dictionary in paragraph["spans"]:
			_write_span(span)
		pop_context()


func _write_span(span: Dictionary) -> void:
	var tone: String = span["tone"]
	var link: Dictionary = span.get("link", {})
	push_context()
	push_font(Look.font(tone), Look.font_size(tone))
	var is_name: bool = link.has("name") and tone != "faint"
	push_color(Look.color("link" if is_name else tone))
	if not link.is_empty():
		push_meta(link, META_UNDERLINE_ALWAYS if tone == "faint" else META_UNDERLINE_ON_HOVER)
	add_text(span["text"])
	pop_context()
