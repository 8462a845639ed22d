-- A scene in the gr format, in its new dialect: scale, then rotate, then translate.
local snow = gr.material({ 0.92, 0.94, 1.0 }, { 0.1, 0.1, 0.1 }, 10)
local coal = gr.material({ 0.1, 0.1, 0.12 }, { 0.6, 0.6, 0.6 }, 40)
local carrot = gr.material({ 1.0, 0.5, 0.1 }, { 0.1, 0.1, 0.1 }, 5)
local ribbon = gr.material({ 0.8, 0.15, 0.2 }, { 0.3, 0.3, 0.3 }, 20)

local snowman = gr.node("snowman")

local function add(node, material)
  node:set_material(material)
  snowman:add_child(node)
  return node
end

add(gr.nh_sphere("base", { 0, 0.85, 0 }, 1), snow)
add(gr.nh_sphere("chest", { 0, 2.15, 0 }, 0.72), snow)
add(gr.nh_sphere("head", { 0, 3.15, 0 }, 0.5), snow)
add(gr.nh_box("hat", { -0.3, 3.55, -0.3 }, 0.6), ribbon)
for side = -1, 1, 2 do add(gr.nh_sphere("eye", { 0.18 * side, 3.3, 0.42 }, 0.06), coal) end
for i = -1, 1 do add(gr.nh_sphere("button", { 0, 2.2 + 0.28 * i, 0.7 - 0.05 * i * i }, 0.07), coal) end

local nose = add(gr.sphere("nose"), carrot)
nose:scale(0.08, 0.08, 0.4)
nose:translate(0, 3.13, 0.5)

local scene = gr.node("scene")
for i, size in ipairs { 0.7, 1, 0.5 } do
  local placed = gr.node("placed")
  placed:add_child(snowman)
  placed:scale(size, size, size)
  placed:rotate("y", 60 - 32 * i)
  placed:translate(2.1 * i - 4.1, 0, 0)
  scene:add_child(placed)
end

local hill = gr.nh_sphere("hill", { 0, -60, 0 }, 60)
hill:set_material(snow)
scene:add_child(hill)

gr.render(scene, "gr_snowman.png", 1024, 768, { 0, 2.8, 9 }, { 0, -0.1, -1 }, { 0, 1, 0 }, 36, { 0.3, 0.33, 0.42 }, {
  gr.light({ -20, 25, 25 }, { 0.7, 0.65, 0.55 }, { 1, 0, 0 }),
})
