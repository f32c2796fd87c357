## The engine's main loop while locosim drives it. Orders come on standard input, one to a line:
##   + HEX                             more of a setup, which is JSON
##   start                             a fresh character by that setup, played until it is ready
##   look                              the same; the answer describes it and its game
##   play COUNT X Y HELD TAPS FLOOR    so many ticks with these hands, and no answer
##   sample                            where the character is
##   variables                         the values of its script's variables
## Each answer is one line that begins with MARK. Every other line of output is the game's.
extends SceneTree

const Hands := preload("hands.gd")
const Look := preload("look.gd")
const Stage := preload("stage.gd")
const MARK := "@locosim "
const HEARTBEAT_MS := 250

var _stage: Stage
var _hands := Hands.new()
var _heartbeat := Thread.new()
var _setup_hex := ""
var _ticks_left := 0
var _order := ""


func _initialize() -> void:
	_heartbeat.start(_beat)
	print(MARK, Engine.get_version_info().hex)


## With a fixed rate this runs once after each physics tick, and before the game's own _process.
func _process(_delta: float) -> bool:
	if _ticks_left > 0:
		_stage.observe()
		_ticks_left -= 1
		if _ticks_left == 0 and _order != "play":
			_stage.count_from_here()
			print(MARK, JSON.stringify(Look.describe(_stage)) if _order == "look" else "")
	while _ticks_left == 0:
		_obey(OS.read_string_from_stdin().strip_edges().split(" "))
	paused = false
	LocosimHost.ticks += 1
	return false


func _obey(words: PackedStringArray) -> void:
	_order = words[0]
	match _order:
		"+":
			_setup_hex += words[1]
		"start", "look":
			_start(JSON.parse_string(_setup_hex.hex_decode().get_string_from_utf8()))
			_setup_hex = ""
		"play":
			_ticks_left = int(words[1])
			_hands.hold(Vector2(float(words[2]), float(words[3])), int(words[4]), int(words[5]))
			_stage.set_floor(words[6] == "1")
		"sample":
			print(MARK, _stage.sample().to_byte_array().hex_encode())
		"variables":
			print(MARK, PackedFloat64Array(Look.variables(_stage.body).values()).to_byte_array().hex_encode())
		_:
			OS.kill(OS.get_process_id())  # the input has ended, so locosim has


func _start(setup: Dictionary) -> void:
	if _stage == null:
		_stage = Stage.new(self)
	_hands.let_go()
	_stage.build(setup)
	_hands.bind(setup.actions)
	_ticks_left = int(setup.settle)


## A game that hangs reads no order. Writing to a pipe that nobody reads then ends the engine.
func _beat() -> void:
	while true:
		OS.delay_msec(HEARTBEAT_MS)
		printerr("")
