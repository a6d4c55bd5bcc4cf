@tool
extends RefCounted
## Draws the icons at the start of a table's rows. They are white, so that the theme's colours tint
## them.

const Look := preload("look.gd")

const RING: String = "M8 2.25a5.75 5.75 0 1 0 .01 0z"
## Each icon's tone and SVG path.
const SHAPES: Dictionary[String, Array] = {
	"winner": ["good", "M8 2l1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4 4.3 13.5l.8-4.2L2 6.4l4.2-.5z"],
	"held": ["good", "M3.5 8.5l3 3 6-7"],
	"failed": ["bad", "M4.5 4.5l7 7m0-7l-7 7"],
	"neutral": ["faint", "M5 8h6"],
	"blocked": ["doubtful", RING + "M4 12l8-8"],
	"waiting": ["doubtful", RING + "M8 5v3.2l2 1.3"],
	"interrupted": ["doubtful", "M9 1.75L3.5 9H8l-1 5.25L12.5 7H8z"],
	"chance": ["doubtful", "M2.75 2.75h10.5v10.5H2.75zM5.5 5.5h.1M8 8h.1m2.4 2.5h.1"],
	"speech": ["good", "M2.25 2.75h11.5v8H7.5l-3 3v-3H2.25z"],
	"actor": ["plain", "M8 2.25a2.75 2.75 0 1 0 .01 0zM3 14a5 4 0 0 1 10 0"],
	"world": ["plain", RING + "M2.5 8h11M8 2.25c-3.5 3-3.5 8.5 0 11.5c3.5-3 3.5-8.5 0-11.5"],
	"dictionary": ["plain", "M3 4h.1M3 8h.1M3 12h.1M6.5 4h7m-7 4h7m-7 4h7"],
}
const OF_EDITOR: Dictionary[String, StringName] = {
	"error": &"StatusError", "warning": &"NodeWarning"
}
const SVG: String = (
	'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><path d="%s" fill="none" '
	+ 'stroke="#fff" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)

var _drawn: Dictionary[String, Texture2D] = {}


func put(mark: String, item: TreeItem) -> void:
	if mark in SHAPES:
		if mark not in _drawn:
			_drawn[mark] = DPITexture.create_from_string(
				SVG % SHAPES[mark][1], EditorInterface.get_editor_scale()
			)
		item.set_icon(0, _drawn[mark])
		item.set_icon_modulate(0, Look.color(SHAPES[mark][0]))
	else:
		item.set_icon(0, Look.icon(OF_EDITOR[mark]) if mark in OF_EDITOR else null)
		item.set_icon_modulate(0, Color.WHITE)
