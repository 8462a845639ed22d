-- One column, stored once and drawn thirty-four times.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 22, 7, 33 }, target = { 0, 2.4, 0 }, radius = 12, sky = "#bcd9f2", floor = "#b3a574" }

local marble = r.material { color = "#f2e6cf", specular = { 0.03, 0.03, 0.03 } }

local function slab(width, height, depth, bottom, material)
  return r.node { r.box(width, height, depth), material = material or marble, position = { 0, bottom + height / 2 } }
end

local flutes = {}
for i = 1, 96 do
  local angle = 2 * math.pi * i / 96
  local radius = 0.4 - 0.05 * math.abs(math.sin(8 * angle))
  flutes[i] = { radius * math.cos(angle), radius * math.sin(angle) }
end

local column = r.node {
  slab(1, 0.15, 1, 0),
  r.node { r.torus(0.38, 0.09), material = marble, position = { 0, 0.22 }, rotation = { x = deg(90) } },
  r.node { r.prism(flutes, 4), material = marble, position = { 0, 2.15 }, rotation = { x = deg(90) } },
  r.node { r.lathe { { 0.38, 4 }, { 0.48, 4.12 }, { 0.54, 4.3 } }, material = marble },
  slab(1.1, 0.2, 1.1, 4.3),
  slab(0.5, 0.5, 1.2, 5.05, "#3f6f9c"),
  slab(1.2, 0.5, 0.5, 5.05, "#3f6f9c"),
}

local top = r.node { position = { 0, 0.9 } }
for across = -2.5, 2.5 do
  for along = -6, 6 do
    if math.abs(across) == 2.5 or math.abs(along) == 6 then
      top:add(r.node { column, position = { 1.7 * across, 0, 1.35 * along } })
    end
  end
end

local roof = { { -5.3, 5.72 }, { 0, 7.4 }, { 5.3, 5.72 }, { 5.3, 5.95 }, { 0, 7.65 }, { -5.3, 5.95 } }
top:add(
  slab(5.2, 4.5, 12, 0, "#8f7c62"), slab(9.5, 1.1, 17.2, 4.5), slab(10.4, 0.18, 18, 5.55),
  r.node { r.prism({ { -5, 5.7 }, { 5, 5.7 }, { 0, 7.4 } }, 17.2), material = "#d9c7a3" },
  r.node { r.prism(roof, 18.2), material = "#b9593c" }
)
r.scene:add(top)
for step = 0, 2 do r.scene:add(slab(11.8 - 0.9 * step, 0.3, 19.5 - 0.9 * step, 0.3 * step)) end
