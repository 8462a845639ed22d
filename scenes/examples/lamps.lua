-- A desk lamp, and a clone of it scaled down and posed differently. The light hangs in the
-- hierarchy, so it follows the shade and is cloned with it.
local r = rastrum
local deg = r.degrees

r.image { width = 1024, height = 768, background = "#141821" }
r.camera { eye = { 0.5, 4, 12.5 }, target = { 0, 1.6, 0 } }
r.light { kind = "ambient", color = "#b8c8ff", intensity = 0.1 }
r.light { kind = "directional", color = "#dfe6ff", intensity = 0.55, position = { -3, 5, 6 } }

local steel = r.material { color = "#8a93a0", specular = { 0.7, 0.7, 0.7 }, shininess = 60 }
local enamel = r.material { color = "#e9edf2", specular = { 0.5, 0.5, 0.5 }, shininess = 80 }

local function hinge(name, height, ...)
  return r.node {
    name = name, position = { 0, height }, joint = { z = { deg(-130), deg(130) } },
    r.node { r.cylinder(0.13, 0.34), material = enamel, rotation = { x = deg(90) } }, ...
  }
end

local rod = r.node { r.cylinder(0.035, 1.7), material = steel, position = { 0, 0.85 } }
local arm = r.node { r.node { rod, position = { -0.07, 0, 0.1 } }, r.node { rod, position = { 0.07, 0, -0.1 } } }

local bell = { { 0, 0 }, { 0.22, 0.02 }, { 0.25, 0.4 }, { 0.42, 0.52 }, { 0.56, 0.74 }, { 0.66, 1.1 } }
local shade = r.node {
  r.lathe(bell), material = enamel,
  r.node { r.sphere(0.24), material = { color = "#000000", emissive = "#fff3c4" }, position = { 0, 0.95 } },
  r.light { -- Just beyond the bulb, which would shadow it.
    kind = "spot", color = "#ffdf9e", intensity = 1.8, falloff = { 1, 0, 0.1 },
    position = { 0, 1.22, 0 }, target = { 0, 2, 0 }, inner_cone = deg(18), outer_cone = deg(34),
  },
}
local base = { { 0, 0 }, { 0.8, 0 }, { 0.8, 0.1 }, { 0.6, 0.17 }, { 0.15, 0.24 }, { 0, 0.24 } }
local parent = r.node {
  r.lathe(base), material = enamel,
  hinge("foot", 0.3, arm, hinge("elbow", 1.7, arm, hinge("head", 1.7, shade))),
}
local child = parent:clone():set_scale(0.52):set_position(2.7, 0, 0.3):set_rotation { y = deg(205) }
parent:set_position(-2.3, 0, 0):set_rotation { y = deg(-15) }

local function pose(lamp, foot, elbow, head)
  lamp:find("foot"):bend { z = deg(foot) }
  lamp:find("elbow"):bend { z = deg(elbow) }
  lamp:find("head"):bend { z = deg(head) }
end

r.scene:add(parent, child,
  r.node { r.box(40, 0.2, 9), material = "#8b6544", position = { 0, -0.1, 1.5 } },
  r.node { r.sphere(0.42), material = "#3d9be9", position = { 0.7, 0.42, 0.9 } })

r.animate(function(time)
  pose(parent, 20, -70, -88 + 6 * math.sin(math.pi * time))
  pose(child, 30, -75 + 15 * math.sin(2 * math.pi * time), -72)
end, 2)
