-- A double jump, coyote time and a dash
stats = {
  speed = 6, acceleration = 40, gravity = 24, jump_speed = 9,
  air_jumps = {1, whole = true},
  coyote_time = {0.12, unit = "s"},
  dash_speed = 15, dash_time = {0.21, unit = "s"},
}
memory = {jumps_left = 0, coyote = 0, dash = 0}

function step(body, input, stats)
  body.coyote = body.coyote - input.dt
  body.dash = body.dash - input.dt
  if body.grounded then
    body.coyote = stats.coyote_time
    body.jumps_left = stats.air_jumps
  end
  if input.pressed.dash and body.dash <= 0 and input.tilt > 0 then
    body.dash = stats.dash_time
    body.velocity = input.direction * stats.dash_speed
  end
  if body.dash <= 0 then
    body.velocity = move_toward(body.velocity, input.direction * stats.speed, stats.acceleration * input.dt)
  end
  body.vel_y = body.vel_y - stats.gravity * input.dt
  if input.pressed.jump and (body.coyote > 0 or body.jumps_left > 0) then
    if body.coyote <= 0 then body.jumps_left = body.jumps_left - 1 end
    body.coyote = 0
    body.vel_y = stats.jump_speed
  end
  move(body)
end
