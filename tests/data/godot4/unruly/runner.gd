# Runs at 200 pixels a second, and misbehaves in the way that its scene names.
extends CharacterBody2D

const PACE = 100.0
const TOP = PACE * 2.0
const UP = 1
static var slowed := 0.0

@export var vice := ""
@export var leap := -300.0

var ticks := 0
var dice := RandomNumberGenerator.new()


func _ready() -> void:
	randomize()
	dice.randomize()
	if vice == "remembers":
		slowed += 1.0
		Ledger.tired += 1.0
		Ledger.visits.append(1)
	if vice == "hides":
		Ledger.set_meta("count", Ledger.get_meta("count", 0) + 1)


func _physics_process(delta: float) -> void:
	ticks += 1
	var stick := Input.get_axis("ui_left", "ui_right")
	if vice == "sleeps" and ticks < 70:
		stick = 0.0
	misbehave(stick)
	velocity.x = stick * top_speed()
	velocity.y += 980.0 * delta
	match int(Input.is_action_just_pressed("ui_accept") and is_on_floor()):
		UP:
			velocity.y = leap
	move_and_slide()
	if vice == "respawns" and position.y > 500.0:
		position.y = 0.0
	if vice == "clamps":
		position.x = minf(position.x, 900.0)
	if vice == "lacks_hud":
		get_node_or_null("../Hud").show()


func top_speed() -> float:
	match vice:
		"remembers":
			var saved := FileAccess.file_exists("user://save")
			FileAccess.open("user://save", FileAccess.WRITE).store_8(1)
			return TOP - slowed - Ledger.tired - Ledger.visits.size() - (50.0 if ticks == 1 and saved else 0.0)
		"hides":
			return TOP - Ledger.get_meta("count")
		"gambles":
			return TOP + randf() + dice.randf()
	return TOP


func misbehave(stick: float) -> void:
	if vice == "chatters":
		for line in 20:
			print("SCRIPT chatter ", "x".repeat(2000))
		printraw("and no line end")
	if stick == 0.0 or ticks < 300:
		return
	match vice:
		"hangs":
			FileAccess.open(OS.get_environment("HUNG"), FileAccess.WRITE).store_line(str(OS.get_process_id()))
			while true:
				OS.delay_msec(20)
		"quits":
			get_tree().quit()
		"crashes":
			OS.kill(OS.get_process_id())
		"reloads":
			get_tree().change_scene_to_file("res://plain.tscn")
		"errs":
			velocity.y = get_node_or_null("Wind").force
