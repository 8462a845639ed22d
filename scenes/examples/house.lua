-- One pane makes a window, and one window makes them all: a node may have many parents.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 11, 6, 17 }, target = { 0, 2, 0 }, radius = 5.6, floor = "#7fae62" }

local function block(color, size, position)
  return r.node { r.box(size), material = color, position = position }
end

local glass = r.material { color = "#4f86b0", specular = { 0.6, 0.6, 0.6 }, shininess = 12 }
local pane = r.node { r.box(0.32, 0.32, 0.12), material = glass }

local window = r.node { block("#ffffff", { 0.86, 1.24, 0.08 }), block("#e8e2d6", { 1, 0.08, 0.3 }, { 0, -0.64, 0 }) }
for row = -1, 1 do
  for column = -0.5, 0.5 do window:add(r.node { pane, position = { 0.38 * column, 0.38 * row } }) end
end
for side = -1, 1, 2 do window:add(block("#2f5d62", { 0.3, 1.24, 0.06 }, { 0.6 * side, 0, 0 })) end

local function wall(turn, distance, places)
  local node = r.node { rotation = { y = deg(turn) } }
  for _, at in ipairs(places) do node:add(r.node { window, position = { at[1], at[2], distance } }) end
  return node
end

local front = { { -1.9, 1.2 }, { 1.9, 1.2 }, { -1.9, 3 }, { 0, 3 }, { 1.9, 3 } }
local side = { { -0.95, 1.2 }, { 0.95, 1.2 }, { -0.95, 3 }, { 0.95, 3 } }
local gable = { { -2, 0 }, { 2, 0 }, { 2, 4 }, { 0, 5.5 }, { -2, 4 } }
local roof = { { -2.35, 3.74 }, { 0, 5.5 }, { 2.35, 3.74 }, { 2.35, 3.94 }, { 0, 5.72 }, { -2.35, 3.94 } }

r.scene:add(
  r.node { r.prism(gable, 6), material = "#f0d9a8", rotation = { y = deg(90) } },
  r.node { r.prism(roof, 6.6), material = "#b04a36", rotation = { y = deg(90) } },
  block("#8c5a48", { 0.6, 1.6, 0.6 }, { -1.7, 5.4, 0.6 }),
  block("#ffffff", { 1.2, 2, 0.08 }, { 0, 1, 2 }),
  block("#9c2f2f", { 0.95, 1.85, 0.14 }, { 0, 0.95, 2 }),
  r.node { r.sphere(0.06), material = "#ffd24d", position = { 0.33, 0.95, 2.1 } },
  block("#d6d0c4", { 1.6, 0.16, 0.8 }, { 0, 0.08, 2.4 }),
  block("#c9bfa8", { 1, 0.02, 2.7 }, { 0, 0.01, 4.15 }),
  wall(0, 2, front), wall(180, 2, front), wall(90, 3, side), wall(270, 3, side)
)
