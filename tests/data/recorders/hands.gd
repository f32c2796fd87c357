# Presses actions in place of a player: first a drill, and then at random.
extends Node

const ACTIONS: Array[String] = ["move_left", "move_right", "move_up", "move_down", "jump"]
# From each of these ticks on, the actions that are held.
const DRILL: Dictionary = {
	20: ["jump"], 25: [], 90: ["move_right"], 170: ["move_right", "jump"], 220: ["move_right"], 270: ["move_left"], 350: [],
}
const RANDOM_FROM: int = 400
const LAST_TICK: int = 1500

var random: RandomNumberGenerator = RandomNumberGenerator.new()
var tick: int = 0


func _ready() -> void:
	random.seed = 5
	for action: String in ACTIONS:
		InputMap.add_action(action)


# Between ticks, as a player's events arrive.
func _process(_delta: float) -> void:
	tick += 1
	if tick == LAST_TICK:
		get_tree().quit()
	for action: String in ACTIONS:
		var held: bool = Input.is_action_pressed(action)
		var wanted: bool = action in DRILL[tick] if DRILL.has(tick) else held
		if tick >= RANDOM_FROM and random.randf() < (0.08 if action == "jump" else 0.02):
			wanted = not held
		if wanted and not held:
			Input.action_press(action)
		elif held and not wanted:
			Input.action_release(action)
