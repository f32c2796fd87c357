-- The characters of above.tscn and solid.tscn
stats = {speed = 5, acceleration = 30}

function step(body, input, stats)
  body.velocity = move_toward(body.velocity, turn(input.stick, input.camera_yaw) * stats.speed, stats.acceleration * input.dt)
  move(body)
end
