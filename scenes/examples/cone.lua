-- A cone's origin is its middle. A pivot at its tip makes it turn about the tip instead, and it
-- rolls round the floor. The glassy copies show where it will be.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 0, 9, 7.5 }, target = { 0, 0, 0 }, radius = 3.2, floor = "#4c5b6b" }

local radius, height = 0.75, 2.6
local lying = r.radians(math.pi / 2 + math.atan(radius, height))

local function cone(material)
  local node = r.node {
    r.cone(radius, height), material = material,
    pivot = { 0, height / 2, 0 }, position = { 0, -height / 2, 0 },
  }
  r.scene:add(node)
  return node
end

local function turn(node, degrees) node:set_rotation { order = "yzx", y = deg(degrees), z = lying } end

local solid = cone { color = "#e4572e", specular = { 0.4, 0.4, 0.4 } }
for i = 1, 5 do
  turn(cone { color = r.lab(80, 35 - 14 * i, 75 - 20 * i), opacity = 0.6, sides = "front" }, 60 * i)
end
r.scene:add(r.node { r.sphere(0.09), material = "#ffffff" })

r.animate(function(time) turn(solid, 60 * time) end, 6)
