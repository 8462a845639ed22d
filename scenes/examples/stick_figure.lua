-- The matrix stack in 3D: a finger is drawn from the hand, the hand from the arm, the arm from
-- the body. Turning one joint carries everything beyond it. It waves; try --time 0.5.
local r = rastrum
local m, deg = r.model_view, r.degrees
require "parts.stage" { eye = { 2.5, 4, 11.5 }, target = { 0, 2.2, 0 }, radius = 1.9 }

-- Draws a bone along +Y with a ball at its start, and moves to its far end.
local function bone(length, radius)
  r.color "#e4572e"
  m:push():scale(1.45 * radius) r.draw(r.sphere()) m:pop()
  r.color "#35495e"
  m:push():translate(0, length / 2, 0):scale(radius, length, radius) r.draw(r.cylinder()) m:pop()
  m:translate(0, length, 0)
end

local function finger(spread, length)
  local _ <close> = m:scoped()
  m:rotate_z(deg(spread))
  bone(0.2, 0.02)
  for _ = 1, 2 do
    m:rotate_x(deg(15))
    bone(length, 0.02)
  end
end

local function hand()
  bone(0.02, 0.05)
  finger(70, 0.06)
  for i = 0, 3 do finger(27 - 20 * i, i == 3 and 0.08 or 0.11) end
end

local function limb(first, second, length, ending)
  local _ <close> = m:scoped()
  m:rotate_z(deg(first))
  bone(length, 0.06)
  m:rotate_z(deg(second))
  bone(length, 0.05)
  ending()
end

local function foot()
  m:rotate_x(deg(90))
  bone(0.35, 0.06)
end

local function side(mirror, shoulder, elbow)
  local _ <close> = m:scoped()
  m:scale(mirror, 1, 1)
  limb(-162, -12, 1.02, foot)
  m:translate(0, 1.2, 0):rotate_z(deg(-90))
  bone(0.35, 0.06)
  limb(shoulder, elbow, 0.7, hand)
end

r.animate(function(time)
  m:translate(0, 2.07, 0)
  side(1, 15, 50 + 25 * math.sin(2 * math.pi * time))
  side(-1, -55, 25)
  bone(1.2, 0.08)
  bone(0.3, 0.06)
  m:translate(0, 0.35, 0)
  r.color "#f3c969"
  r.draw(r.sphere(0.4))
  r.color "#35495e"
  for eye = -1, 1, 2 do
    m:push():translate(0.14 * eye, 0.06, 0.35) r.draw(r.sphere(0.05)) m:pop()
  end
end, 1)
