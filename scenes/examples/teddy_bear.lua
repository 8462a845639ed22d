-- One sphere makes the whole bear. The left half is the right half again, under a mirror.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 3, 3.6, 9.5 }, target = { 0, 1.6, 0 }, radius = 2.1, floor = "#9db8c9" }

local fur = r.material { color = "#b9773e", specular = { 0.02, 0.02, 0.02 }, shininess = 4 }
local felt = r.material { color = "#f0d3a2", specular = { 0, 0, 0 } }
local button = r.material { color = "#1c1410", specular = { 0.9, 0.9, 0.9 }, shininess = 120 }

local function blob(material, position, scale)
  return r.node { r.sphere(), material = material, position = position, scale = scale }
end

local function both_sides(part) return r.node { part, r.node { part, scale = { -1, 1, 1 } } } end

local ear = r.node { blob(fur, { 0, 0, 0 }, { 0.32, 0.32, 0.16 }), blob(felt, { 0, 0, 0.08 }, { 0.2, 0.2, 0.1 }) }
local head = r.node {
  position = { 0, 2.55, 0.1 }, rotation = { z = deg(-8) },
  blob(fur, { 0, 0, 0 }, { 0.85, 0.75, 0.75 }),
  blob(felt, { 0, -0.2, 0.6 }, { 0.38, 0.3, 0.3 }),
  blob(button, { 0, -0.1, 0.88 }, { 0.13, 0.09, 0.07 }),
  both_sides(r.node { ear:set_position(0.64, 0.62, 0), blob(button, { 0.3, 0.16, 0.66 }, 0.075) }),
}
local arm = r.node {
  position = { 0.68, 1.62, 0.1 }, rotation = { x = deg(-35), z = deg(42) },
  blob(fur, { 0, -0.45, 0 }, { 0.3, 0.68, 0.3 }),
}
local leg = r.node {
  position = { 0.45, 0.42, 0.3 }, rotation = { y = deg(25) },
  blob(fur, { 0, 0, 0.45 }, { 0.38, 0.38, 0.7 }),
  blob(fur, { 0, 0.08, 1 }, { 0.38, 0.5, 0.26 }),
  blob(felt, { 0, 0.06, 1.16 }, { 0.25, 0.34, 0.12 }),
}
local bow = r.node {
  r.cone(0.2, 0.42), material = "#d1303f", position = { 0.2, 1.82, 0.66 }, rotation = deg(90), scale = { 1, 1, 0.5 },
}

r.scene:add(
  blob(fur, { 0, 1.05, 0 }, { 0.92, 1.05, 0.8 }),
  blob(felt, { 0, 1, 0.42 }, { 0.58, 0.66, 0.44 }),
  blob("#d1303f", { 0, 1.82, 0.7 }, 0.09),
  head, both_sides(r.node { arm, leg, bow })
)
