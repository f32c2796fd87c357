-- runner.gd, line for line
fixed_fps = 50
tile_size = 18

stats = {speed = 144, acceleration = 800, friction = 1000, gravity = 900, jump_speed = 310, cut = 0.5, coyote_time = 0.09}
memory = {coyote = 0}

function step(body, input, stats)
  local push = input.stick.x
  local rate = push ~= 0 and stats.acceleration or stats.friction
  body.velocity = vec(move_toward(body.velocity.x, push * stats.speed, rate * input.dt), 0)
  body.coyote = body.grounded and stats.coyote_time or body.coyote - input.dt
  body.vel_y = body.vel_y - stats.gravity * input.dt
  if input.pressed.jump and body.coyote > 0 then body.vel_y, body.coyote = stats.jump_speed, 0 end
  if input.released.jump and body.vel_y > 0 then body.vel_y = body.vel_y * stats.cut end
  move(body)
end
