-- Immediate drawing in 2D. Each function draws one thing in its own coordinates, and its caller
-- places it with the matrix stack. Try --time 3.
local r = rastrum
local m, deg = r.stack_2d, r.degrees

r.window(0, 8, 0, 6)

local function fill(color, points)
  r.color(color)
  r.draw(r.polygon(points))
end

local function disc(color, x, y, radius)
  local _ <close> = m:scoped()
  m:translate(x, y):scale(radius)
  r.color(color)
  r.draw(r.disc())
end

local function band(bottom, top, below, above)
  r.begin "triangle_strip"
  r.color(below) r.vertex(-8, bottom) r.vertex(16, bottom)
  r.color(above) r.vertex(-8, top) r.vertex(16, top)
  r.end_()
end

local function spokes(color, count, from, to, width)
  local _ <close> = m:scoped()
  for _ = 1, count do
    m:rotate(deg(360 / count))
    fill(color, { { from, -width }, { to, -width }, { to, width }, { from, width } })
  end
end

local function sun(time)
  m:rotate(deg(-10 * time))
  spokes("#ffe08a", 14, 0.58, 0.85, 0.025)
  disc("#ffd04d", 0, 0, 0.48)
end

local function windmill(time)
  fill("#f6efe2", { { -0.28, 0 }, { 0.28, 0 }, { 0.14, 1.5 }, { -0.14, 1.5 } })
  fill("#7a4b35", { { -0.08, 0 }, { 0.08, 0 }, { 0.08, 0.3 }, { -0.08, 0.3 } })
  fill("#b5452f", { { -0.22, 1.5 }, { 0.22, 1.5 }, { 0, 1.85 } })
  m:translate(0, 1.5):rotate(deg(50 * time))
  for _ = 1, 4 do
    m:rotate(deg(90))
    fill("#e2714f", { { 0.22, 0 }, { 0.95, 0 }, { 0.95, 0.24 }, { 0.22, 0.14 } })
  end
  spokes("#5b3a29", 4, 0, 0.98, 0.015)
  disc("#5b3a29", 0, 0, 0.06)
end

local function wheel(turn)
  m:rotate(r.radians(turn))
  disc("#33261f", 0, 0, 0.3)
  disc("#e9d5a8", 0, 0, 0.24)
  spokes("#33261f", 8, 0, 0.26, 0.014)
  disc("#b5452f", 0, 0, 0.06)
end

local function place(x, y, size, thing, ...)
  m:push():translate(x, y):scale(size)
  thing(...)
  m:pop()
end

local function cart(distance)
  for i = -1, 1 do disc("#f2c14e", 0.42 * i, 0.8, 0.36 - 0.06 * math.abs(i)) end
  fill("#b5452f", { { -0.8, 0.3 }, { 0.8, 0.3 }, { 0.95, 0.85 }, { -0.95, 0.85 } })
  place(-0.5, 0.3, 1, wheel, -distance / 0.3) -- Distance over radius: it rolls without slipping.
  place(0.5, 0.3, 1, wheel, -distance / 0.3)
end

band(2, 6, "#fdeed3", "#6db3e8")
fill("#9cc5a1", { { -8, 1 }, { 16, 1 }, { 8, 3.1 }, { 6.3, 3.7 }, { 4.6, 2.9 }, { 2.4, 3.8 }, { 0, 2.8 } })
disc("#78b464", 6.6, -3.2, 6.2)
disc("#5fa352", 1.6, -4.6, 7.2)
band(0, 1.6, "#3f8544", "#5fa352")
band(0.45, 1.35, "#c7a878", "#dcc094")

r.animate(function(time)
  place(6.8, 4.9, 1, sun, time)
  place(6.2, 2.75, 0.6, windmill, time + 1.1)
  place(4.2, 1.95, 0.85, windmill, time + 0.3)
  place(1.6, 1.8, 1.25, windmill, time + 0.7)
  local distance = (4.4 + 1.25 * time) % 10 - 1
  place(distance, 0.7, 1, cart, distance)
end, 8)
