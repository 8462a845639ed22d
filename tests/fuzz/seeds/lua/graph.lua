local r, deg = rastrum, rastrum.degrees
local shin = r.node { r.cylinder(0.2, 1, 4), name = "shin", pivot = { 0, 1, 0 }, joint = { x = { deg(0), deg(90) } } }
local left = r.node { r.box(1, 2, 3), shin, material = "#e4572e", rotation = { y = deg(9), order = "zyx" } }
local right = left:clone():set_position(1, 0, 0):set_scale(2):look_at({ 0, 0, 9 }, { 0, 1, 0 })
r.scene:add(left, right, r.load "part.obj"):remove(left)
r.camera { eye = { 0, 1, 9 }, fov = deg(40), near = 1, far = 99 }
r.light { kind = "spot", position = { 1, 4, 4 }, falloff = { 1, 0, 0 }, outer_cone = deg(50) }
r.animate(function(t) right:find("shin"):bend { x = deg(t) } end, 1)
