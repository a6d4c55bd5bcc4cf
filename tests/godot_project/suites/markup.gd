extends TestCase
## GRS's BBCode, as a real RichTextLabel reads it.

const SCRAPS = [
	"[", "]", "/", "b", "lb", "=", '"', "'", " ", "color=red", "font_size=900", "url", "img", "x"
]


func _say(actor, concept, facts = {}):
	var response = response_to(actor, concept, facts)
	actor.finish()
	return response


func _label(bbcode):
	var label = RichTextLabel.new()
	label.bbcode_enabled = true
	label.size = Vector2(100000, 500)
	add_child(label)
	label.text = bbcode
	return label


func _scraps(random):
	var text = ""
	for count in random.randi_range(0, 4):
		text += SCRAPS[random.randi() % SCRAPS.size()]
	return text


func _use_lines(lines):
	var sheet = "name,concept,response"
	for index in lines.size():
		sheet += '\nR%d,c%d,"%s"' % [index, index, lines[index].replace('"', '""')]
	use(sheet)


func test_no_value_alone_or_with_its_neighbours_starts_completes_or_alters_a_tag():
	# Each case has what the writer wrote, and what the player must see.
	var cases = [
		["[{a}] has joined.", "[{a}] has joined."],
		["[{a}{b}]x", "[{a}{b}]x"],
		["[b]{a}[/b]{b}]", "{a}{b}]"],
		["[b]x[/{a}]y[/b]", "x[/{a}]y"],
		["[co{a}]x{b}", "[co{a}]x{b}"],
		["[url=player:{a}]{b}[/url] waves.", "{b} waves."],
		['[hint="{a} and {b}"]x[/hint]', "x"],
		["[color={a}]x[/color]{b}", "x{b}"],
		["[wave amp={a} freq={b}]x[/wave]", "x"],
	]
	_use_lines(cases.map(func(it): return it[0]))
	var em = spawn("Em")
	var label = _label("")
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for attempt in 150:
		var facts = {"a": _scraps(random), "b": _scraps(random)}
		for index in cases.size():
			label.text = _say(em, "c%d" % index, facts).bbcode
			same(label.get_parsed_text(), cases[index][1].format(facts))


func test_a_value_cannot_add_a_parameter_to_the_writers_tag():
	_use_lines(["[font glyph_spacing={a}]x[/font]"])
	var em = spawn("Em")
	var heights = ["0", "0 size=200"].map(
		func(it): return _label(_say(em, "c0", {"a": it}).bbcode).get_content_height()
	)
	same(heights[1], heights[0])
	check(_label("[font glyph_spacing=0 size=200]x[/font]").get_content_height() > heights[0])


func test_a_lines_time_counts_the_letters_that_the_label_shows():
	var lines = [
		"[b]Look[/b] [color=red]out[/color]!",
		"[sighs] Fine.",
		"[url=https://example.org/long/path]Here[/url]",
		'[hint="a ] b"]Here[/hint]',
		"[lb]b[rb] [char=41]",
		"[b]Crossed[/i] tags[/b]",
		"[/b] alone, and 1 [ 2",
		"[wave amp=5]Boo[/wave] [font_size=20]now[/font_size]",
	]
	_use_lines(lines)
	var em = spawn("Em")
	for index in lines.size():
		var line = _say(em, "c%d" % index)
		var seen = _label(line.bbcode).get_parsed_text()
		check(is_equal_approx(line.duration, 1.0 + 0.06 * seen.length()), seen)


func test_the_path_of_an_image_takes_no_time_to_read():
	_use_lines(["Press", "Press[img=24x24]res://addons/grs/icons/driver.svg[/img]"])
	var em = spawn("Em")
	same(_say(em, "c1").duration, _say(em, "c0").duration)
