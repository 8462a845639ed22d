-- Transforms accumulate. Stepping along X makes a straight fence; turning a little at each step
-- makes the same code draw a curved one.
local r = rastrum
local m, deg = r.model_view, r.degrees
require "parts.stage" { eye = { 3, 7, 14.5 }, target = { 0, 0, 0 }, radius = 4.8, floor = "#7fae62", sky = "#8fbfe6" }

local picket = r.prism({ { -0.1, 0 }, { 0.1, 0 }, { 0.1, 1.15 }, { 0, 1.35 }, { -0.1, 1.15 } }, 0.04)
local rail = r.box(0.33, 0.1, 0.04)

local function fence(pickets, turn)
  for i = 1, pickets do
    r.draw(picket)
    m:rotate_y(deg(turn / 2))
    for _, height in ipairs(i < pickets and { 0.3, 0.9 } or {}) do
      m:push():translate(0.16, height, -0.04) r.draw(rail) m:pop()
    end
    m:translate(0.32, 0, 0):rotate_y(deg(turn / 2))
  end
end

r.color "#ffffff"
m:push():translate(-3.5, 0, -2.6)
fence(23, 0)
m:pop()

r.color "#e8a15c"
m:push():translate(-3.3, 0, 0.6):rotate_y(deg(-82))
fence(30, 5.6)
m:pop()
