local r = rastrum
local dart = { { 0, 0 }, { 2, 0 }, { 1, 0.5 }, { 0, 2 } }
local m = r.material { texture = "map.png", color = r.lab(50, 9, 9), opacity = 0.5, metallic = 1, sides = "front" }
r.image { width = 8, height = 8, background = "transparent" }
return r.node {
  r.polygon(dart), r.prism(dart, 1), r.lathe(dart, 3), r.torus(1, 0.2, 4), r.sphere(1, 4), r.cone(1, 1, 3), r.disc(1, 5),
  r.mesh { positions = { { 0, 0, 0 }, { 2, 0, 0 }, { 1, 0.5, 0 }, { 0, 2, 1 } }, faces = { { 1, 2, 3, 4 } }, uvs = dart }, material = m,
  matrix = r.translation(1, 2, 3) * r.quaternion(0, 0, 0, 1):inverse(),
}
