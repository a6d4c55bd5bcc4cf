extends RichTextLabel
## Lists every response with the rule that chose it. One connection hears all actors.


func _ready() -> void:
	GRS.responded.connect(_on_responded)


## Shows what the player typed. It is added as plain text, so that none of it is read as BBCode.
func show_typed(typed: String) -> void:
	if typed:
		push_color(Color("f2b866"))
		add_text("You: %s\n" % typed)
		pop()


func show_reaction(reaction: GrsReaction) -> void:
	var tags: String = ", ".join(reaction.tags) if reaction.tags else "no tags"
	_add_remark(reaction.error if reaction.error else "%s; mood %d" % [tags, reaction.mood])


func show_judgement(
	judge: String, deed: String, _doer: String, _target: String, judgement: float, teller: String
) -> void:
	var how: String = "hears of it from %s" % teller if teller else "sees it"
	_add_remark("%s: %s %s, and judges %+d" % [deed, judge, how, roundi(judgement)])


func _on_responded(response: GrsResponse) -> void:
	var words: String = response.bbcode
	if response.type != "say":
		words = "(%s%s)" % ["goes to " if response.type == "visit" else "", words]
	append_text("[color=#8fd3c7]%s:[/color] %s\n" % [response.actor.actor_name, words])
	_add_remark("%s > %s" % [response.concept, response.rule])


func _add_remark(remark: String) -> void:
	push_font_size(13)
	push_color(Color("93a4c0"))
	add_text(remark + "\n")
	pop_all()
