-- What most of the examples share: a round floor, four lights and a camera.
local r = rastrum

return function(view)
  r.image { width = 1024, height = 768, background = view.sky or "#dfe7ee" }
  r.camera { eye = view.eye, target = view.target, fov = r.degrees(30) }
  r.light { kind = "ambient", color = "#dfe8ff", intensity = 0.2 }
  r.light { kind = "directional", color = "#fff1dc", intensity = 0.85, position = { -4, 6, 5 } }
  r.light { kind = "directional", color = "#cfe0ff", intensity = 0.22, position = { 6, 1, 3 } }
  r.light { kind = "directional", intensity = 0.25, position = { 3, 4, -6 } }
  r.scene:add(r.node {
    r.cylinder(view.radius, view.radius / 25, 128),
    material = { color = view.floor or "#b9b2a6", specular = { 0, 0, 0 } },
    position = { 0, -view.radius / 50, 0 },
  })
end
