-- Joints with limits. The same pose is asked of three clones at different moments of a stride,
-- and no knee can bend forwards, whatever it is asked.
local r = rastrum
local deg = r.degrees
require "parts.stage" { eye = { 2, 3.5, 12.5 }, target = { 0, 1.65, 0 }, radius = 3.7 }

local function joint(name, position, least, most, radius, ...)
  return r.node {
    name = name, position = position, joint = { z = { deg(least), deg(most) } },
    r.node { r.sphere(radius), material = "#35495e" }, ...
  }
end

local function limb(length, radius)
  local profile = {}
  for i = 0, 24 do
    local t = i / 24
    profile[i + 1] = { radius * (0.5 + 0.5 * math.sin(math.pi * t ^ 1.6 * 0.85)), length * (t - 1) }
  end
  return r.node { r.lathe(profile), material = "#e0a96d" }
end

local shoe = { { -0.2, -0.3 }, { 0.75, -0.3 }, { 0.72, -0.16 }, { 0.15, 0 }, { -0.17, 0 } }
local ankle = joint("ankle", { 0, -1.4 }, -35, 20, 0.16, r.node { r.prism(shoe, 0.36), material = "#e4572e" })
local knee = joint("knee", { 0, -1.55 }, -130, 0, 0.22, limb(1.4, 0.25), ankle)
local leg = r.node { joint("hip", { 0, 3.25 }, -30, 100, 0.33, limb(1.55, 0.35), knee) }

local legs = {}
for i = 1, 3 do
  legs[i] = leg:clone():set_position(2.1 * i - 4.2, 0, 0)
  r.scene:add(legs[i])
end

r.animate(function(time)
  for i, each in ipairs(legs) do
    local phase = 2 * math.pi * (time / 2 + i / 4) + 2.6
    each:find("hip"):bend { z = deg(12 + 28 * math.sin(phase)) }
    each:find("knee"):bend { z = deg(-15 - 55 * math.cos(phase)) }
    each:find("ankle"):bend { z = deg(15 * math.cos(phase)) }
  end
end, 2)
