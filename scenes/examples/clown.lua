-- A juggling clown, from most of the shapes. CIELab gives the balls and the curls colours of
-- equal lightness round the wheel of hues.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 2, 4.4, 14 }, target = { 0, 2.85, 0 }, radius = 2.3, floor = "#8f6fb0" }

local function part(mesh, material, position, rotation, scale)
  return r.node { mesh, material = material, position = position, rotation = rotation, scale = scale }
end

local function hue(turns) return r.lab(66, 52 * math.cos(2 * math.pi * turns), 52 * math.sin(2 * math.pi * turns)) end
local function both_sides(half) return r.node { half, r.node { half, scale = { -1, 1, 1 } } } end

local half_face = r.node {
  part(r.sphere(0.14), "#5fb4f0", { 0.21, 0.15, 0.44 }, nil, { 1, 1.4, 0.7 }),
  part(r.sphere(0.06), "#101010", { 0.22, 0.15, 0.52 }),
}
for i = 0, 5 do
  half_face:add(part(r.sphere(0.2), hue(i / 6), { 0.6 + 0.1 * math.sin(2.4 * i), 0.36 - 0.1 * i, 0.1 * math.cos(2.4 * i) - 0.1 }))
end
for i = 0, 12 do -- The smile is a row of beads, each turned a little further round the head.
  half_face:add(r.node { part(r.sphere(0.05), "#d81e2c", { 0, 0, 0.58 }), rotation = { order = "yxz", y = deg(2.6 * i), x = deg(33 - 0.12 * i * i) } })
end

local head = r.node {
  position = { 0, 3.45 }, rotation = deg(6),
  part(r.sphere(0.6), "#fff6ee"), both_sides(half_face),
  part(r.sphere(0.15), { color = "#e8192c", specular = { 0.8, 0.8, 0.8 } }, { 0, -0.06, 0.62 }),
  part(r.cone(0.42, 1), "#2b6fd6", { 0, 0.95 }), part(r.sphere(0.12), "#ffd23f", { 0, 1.46 }),
  part(r.torus(0.4, 0.06), "#ffd23f", { 0, 0.47 }, { x = deg(90) }),
}

local forearm = r.node {
  position = { 0, -0.8 }, rotation = { x = deg(-25), z = deg(85) },
  part(r.sphere(0.18), "#2b6fd6"), part(r.cylinder(0.17, 0.6), "#2b6fd6", { 0, -0.3 }),
  part(r.torus(0.17, 0.06), "#ffd23f", { 0, -0.6 }, { x = deg(90) }), part(r.sphere(0.2), "#ffffff", { 0, -0.78 }),
}
local half_body = r.node {
  r.node { position = { 0.38, 2.6 }, rotation = deg(48), part(r.cylinder(0.18, 0.8), "#2b6fd6", { 0, -0.4 }), forearm },
  part(r.cylinder(0.24, 1), "#2b6fd6", { 0.36, 0.7 }),
  part(r.sphere(), "#d81e2c", { 0.55, 0.2, 0.3 }, { y = deg(30) }, { 0.32, 0.2, 0.65 }),
}

r.scene:add(head, both_sides(half_body), part(r.sphere(), "#ffd23f", { 0, 1.85 }, nil, { 0.85, 1.05, 0.75 }))
for i = 0, 13 do
  r.scene:add(r.node { part(r.sphere(0.16), "#ffffff", { 0, 2.84, 0.42 }), rotation = { y = deg(360 * i / 14) } })
end
for i = -1, 1 do r.scene:add(part(r.sphere(0.11), "#d81e2c", { 0, 1.9 + 0.4 * i, 0.76 - 0.06 * i * i })) end

r.animate(function(time)
  for i = 0, 5 do
    local t = (i + 0.5 + 3 * time) % 6 / 6
    local _ <close> = r.model_view:scoped()
    r.model_view:translate(1.75 * math.cos(math.pi * t), 2.7 + 3.1 * math.sin(math.pi * t), 0.5)
    r.color(hue(i / 6))
    r.draw(r.sphere(0.22))
  end
end, 2)
