-- The scene that docs/pipeline.md follows through the stages. It has few triangles, so that they show.
local r = rastrum
r.image { background = "#20262e" }
r.camera { eye = { 3.2, 3.6, 8 }, target = { -0.15, 0.3, 0 }, fov = r.degrees(32) }
r.light { kind = "ambient", intensity = 0.18 }
r.light { kind = "directional", color = "#fff1dc", intensity = 0.9, position = { -4, 6, 5 } }

r.scene:add(
  r.node { r.plane(5, 4), material = { texture = "checks.png" }, rotation = { x = r.degrees(-90) } },
  r.node { r.sphere(0.8, 20), material = "#e4572e", position = { -1.2, 0.8, 0.7 } },
  r.node { r.torus(0.8, 0.27, 20), material = "#f3c14b", position = { 0.1, 1.07, -0.9 } },
  r.node { r.box(1), material = "#3d85c6", position = { 1.3, 0.5, 0.6 } }
)
