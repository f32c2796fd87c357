collider = {width = 0.6, height = 1.8, snap = 0.3}
stats = {speed = 6, acceleration = 30, gravity = 24, jump_speed = 9, kick = 4}
function step(body, input, stats)
  body.velocity = move_toward(body.velocity, vec(input.stick.x * stats.speed, 0), stats.acceleration * input.dt)
  if not body.grounded then body.vel_y = body.vel_y - stats.gravity * input.dt end
  if input.pressed.jump and (body.grounded or body.on_wall) then
    body.vel_y = stats.jump_speed
    if not body.grounded then body.velocity = body.wall_normal * stats.kick end
  end
  move(body)
end
