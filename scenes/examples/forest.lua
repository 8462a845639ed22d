-- Forest, tree, branch, twig, leaf. Each level is stored once and placed many times, so these few
-- lines draw over 10 million instances and 2 billion triangles.
local r = rastrum
local deg, random = r.degrees, math.random

-- Puts `count` copies of a part in a spiral along +Y. The higher ones are smaller and steeper.
local function sprout(stem, part, count, from, to, taper)
  for i = 1, count do
    local t = (i - 1) / (count - 1)
    stem:add(r.node { part, position = { 0, from + (to - from) * t }, scale = 1 - taper * t,
                      rotation = { order = "yzx", y = deg(137.5 * i), z = deg(75 - 55 * t) } })
  end
  return stem
end

local function wood(radius, length)
  return r.node { r.node { r.cone(radius, length, 8), material = "#5d4330", position = { 0, length / 2 } } }
end

local function tree(color)
  local green = r.material { color = color, specular = { 0.03, 0.03, 0.02 }, sides = "front" }
  local leaf = r.node { r.node { r.sphere(1, 16), material = green, position = { 0, 0.24 }, scale = { 0.05, 0.25, 0.16 } } }
  local twig = sprout(wood(0.03, 1), leaf, 6, 0.3, 0.95, 0)
  local branch = sprout(wood(0.09, 2.4), twig, 8, 0.8, 2.3, 0.2)
  local root = wood(0.2, 1.1)
  local trunk = sprout(wood(0.32, 7), branch, 20, 2.6, 6.4, 0.4)
  for i = 1, 4 do
    trunk:add(r.node { root, position = { 0, 0.3 }, rotation = { y = deg(90 * i), z = deg(110) } })
  end
  return trunk
end

local trees = { tree "#3f7d33", tree "#5c9a36", tree "#2f6b3c", tree "#86ad3a", tree "#4a8a3a", tree "#dba12c", tree "#c9622a" }
local side, ground = 96, { positions = {}, faces = {} }
for i = 0, side * side - 1 do
  local x, z = 6.5 * (i % side - side / 2), -6.5 * (i // side)
  local y = z * z / 7000 + z / 22 * math.sin(x / 60 + 1) * math.sin(z / 75)
  ground.positions[i + 1] = { x, y, z }
  if i % side > 0 and i > side then table.insert(ground.faces, { i + 1, i, i - side, i + 1 - side }) end
  r.scene:add(r.node { trees[random(random(4, #trees))], position = { x + 4 * random() - 2, y, z + 4 * random() - 2 },
                       rotation = { y = deg(360 * random()) }, scale = 0.75 + 0.5 * random() })
end
r.scene:add(r.node { r.mesh(ground), material = { color = "#3b5226", specular = { 0, 0, 0 } } })

r.image { width = 1920, height = 1080, background = "#c4dff5" }
r.camera { eye = { 0, 17, 4 }, target = { 0, 8, -100 }, fov = deg(30) }
r.light { kind = "ambient", color = "#cfe0ff", intensity = 0.25 }
r.light { kind = "directional", color = "#fff0d0", intensity = 1.3, position = { -5, 6, 3 } }
