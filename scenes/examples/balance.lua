-- The pans hang from the beam, so they move with it. Each turns back by the beam's own angle,
-- and so stays level.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 2.5, 4.2, 12 }, target = { 0, 1.8, 0 }, radius = 3.3, floor = "#6f5340" }

local brass = r.material { color = "#c9972f", specular = "#ffe9b0", shininess = 30 }

local function pan(x, load)
  local node = r.node {
    position = { x, 0 }, r.torus(0.1, 0.025), material = brass,
    r.node { r.lathe { { 0, 0 }, { 0.35, 0.02 }, { 0.65, 0.1 }, { 0.82, 0.24 } }, material = brass, position = { 0, -2.2 } },
    r.node { load, position = { 0, -2.17 } },
  }
  local cord = r.node { r.node { r.cylinder(0.012, 2.04), material = brass, position = { 0, -1.02 } }, rotation = deg(23) }
  for i = 0, 2 do node:add(r.node { cord, position = { 0, -0.1 }, rotation = { y = deg(120 * i + 15) } }) end
  return node
end

local weight = { { 0, 0 }, { 0.3, 0 }, { 0.3, 0.45 }, { 0.08, 0.5 }, { 0.08, 0.58 }, { 0.15, 0.66 }, { 0, 0.72 } }
local left = pan(-2, r.node { r.lathe(weight), material = "#4a5560" })
local right = pan(2, r.node { r.sphere(0.33), material = "#d8352a", position = { 0, 0.33 } })

local beam = r.node {
  position = { 0, 3.4, 0.2 }, joint = { z = { deg(-14), deg(14) } }, material = brass,
  r.prism({ { -2, -0.03 }, { 0, -0.14 }, { 2, -0.03 }, { 2, 0.03 }, { 0.06, 0.14 }, { 0, 0.8 }, { -0.06, 0.14 }, { -2, 0.03 } }, 0.08),
  r.sphere(0.15), left, right,
}
local column = {
  { 0, 0 }, { 0.9, 0 }, { 0.9, 0.1 }, { 0.5, 0.2 }, { 0.22, 0.38 }, { 0.12, 0.7 }, { 0.2, 1.1 },
  { 0.1, 1.7 }, { 0.07, 3.2 }, { 0.16, 3.35 }, { 0.12, 3.55 }, { 0, 3.62 },
}
r.scene:add(r.node { r.lathe(column), material = brass }, beam)

r.animate(function(time)
  local tilt = 12 * math.cos(math.pi * time / 2)
  beam:bend { z = deg(tilt) }
  left:set_rotation(deg(-tilt))
  right:set_rotation(deg(-tilt))
end, 4)
