# Presses the actions and turns the camera at random, in place of a player.
extends Node

const CHANCES = {"left": 0.02, "right": 0.02, "forward": 0.02, "back": 0.02, "jump": 0.08, "dash": 0.04}

var random = RandomNumberGenerator.new()
var frame = 0

func _ready():
	random.seed = 3
	for action in CHANCES:
		InputMap.add_action(action)

func _physics_process(_delta):
	frame += 1
	if frame == 1200:
		get_tree().quit()
	if frame < 10:
		return
	get_node("../Camera").rotation.y += 0.01 if frame % 200 < 50 else 0.0
	for action in CHANCES:
		if random.randf() >= CHANCES[action]:
			continue
		if Input.is_action_pressed(action):
			Input.action_release(action)
		else:
			Input.action_press(action)
