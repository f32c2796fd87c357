-- A double jump, coyote time, a jump buffer and a dash, with timers that count down. godot/hero.gd has the same rules.
stats = {
  speed = 6, acceleration = 40, friction = 30, gravity = 24, fall_gravity = 36, jump_speed = 9.7,
  jumps = {2, whole = true}, coyote_time = 0.15, jump_buffer = 0.2,
  dash_speed = 16, dash_time = 0.25, dash_cooldown = 1,
}
memory = {air_jumps = 0, coyote = 0, buffer = 0, dash = 0, cooldown = 0, aim = vec(0, 1)}

function step(body, input, stats)
  local dt = input.dt
  body.coyote = body.grounded and stats.coyote_time or math.max(body.coyote - dt, 0)
  body.buffer = input.pressed.jump and stats.jump_buffer or math.max(body.buffer - dt, 0)
  body.dash = body.dash - dt
  body.cooldown = math.max(body.cooldown - dt, 0)
  if body.grounded then body.air_jumps = 0 end

  if input.pressed.dash and body.cooldown == 0 and input.tilt > 0 then
    body.dash, body.cooldown, body.aim = stats.dash_time, stats.dash_cooldown, input.direction
  end
  if body.dash > 0 then
    body.velocity = body.aim * stats.dash_speed
  else
    local rate = input.tilt > 0 and stats.acceleration or stats.friction
    body.velocity = move_toward(body.velocity, input.direction * stats.speed, rate * dt)
  end

  body.vel_y = body.vel_y - (body.vel_y > 0 and stats.gravity or stats.fall_gravity) * dt
  if body.buffer > 0 and (body.coyote > 0 or body.air_jumps < stats.jumps - 1) then
    if body.coyote == 0 then body.air_jumps = body.air_jumps + 1 end
    body.vel_y, body.buffer, body.coyote = stats.jump_speed, 0, 0
  end
  move(body)
end
