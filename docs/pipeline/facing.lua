-- One cube twice: with only its front faces, and with only its back ones.
local r = rastrum
r.image { background = "#20262e" }
r.camera { eye = { 2.5, 3, 6 }, ortho = 2.6 }
for i, sides in ipairs { "front", "back" } do
  local side = 2 * i - 3
  r.scene:add(r.node {
    r.box(1), material = { color = "#3d85c6", sides = sides },
    position = { 0.82 * side, 0, -0.34 * side },
  })
end
