# A side-on character, which runner.lua translates. It knows nothing of the recorder.
extends CharacterBody2D

var coyote: float = 0.0


func _physics_process(delta: float) -> void:
	var push: float = Input.get_axis("move_left", "move_right")
	velocity.x = move_toward(velocity.x, push * 144.0, (800.0 if push != 0.0 else 1000.0) * delta)
	coyote = 0.09 if is_on_floor() else coyote - delta
	velocity.y += 900.0 * delta
	if Input.is_action_just_pressed("jump") and coyote > 0.0:
		velocity.y = -310.0
		coyote = 0.0
	if Input.is_action_just_released("jump") and velocity.y < 0.0:
		velocity.y *= 0.5
	move_and_slide()
