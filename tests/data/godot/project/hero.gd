# The controller that docs/scripts.md translates.
extends KinematicBody

var speed = 6.0
var acceleration = 40.0
var gravity = 24.0
var jump_speed = 9.0
var air_jumps = 1
var coyote_time = 0.12
var dash_speed = 15.0
var dash_time = 0.21

var velocity = Vector3()
var jumps_left = 0
var coyote = 0.0
var dash = 0.0

onready var camera = get_node("../Camera")

func _physics_process(delta):
	var stick = Vector2(Input.get_action_strength("right") - Input.get_action_strength("left"),
			Input.get_action_strength("back") - Input.get_action_strength("forward"))
	var direction = Vector3(stick.x, 0, stick.y).rotated(Vector3.UP, camera.rotation.y).normalized()
	var flat = Vector3(velocity.x, 0, velocity.z)
	coyote -= delta
	dash -= delta
	if is_on_floor():
		coyote = coyote_time
		jumps_left = air_jumps
	if Input.is_action_just_pressed("dash") and dash <= 0 and direction != Vector3.ZERO:
		dash = dash_time
		flat = direction * dash_speed
	if dash <= 0:
		flat = flat.move_toward(direction * speed, acceleration * delta)
	velocity = Vector3(flat.x, velocity.y - gravity * delta, flat.z)
	if Input.is_action_just_pressed("jump") and (coyote > 0 or jumps_left > 0):
		if coyote <= 0:
			jumps_left -= 1
		coyote = 0
		velocity.y = jump_speed
	velocity = move_and_slide(velocity, Vector3.UP)
	$Recorder.record(delta, stick, camera.rotation.y, velocity, is_on_floor())
