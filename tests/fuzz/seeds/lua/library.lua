local r, t = rastrum, { 3, 1, a = 2, [print] = 4 }
r.window(-1, 1, -1, 1)
table.sort(t, function(a, b) return a < b end)
for k, v in pairs(t) do print(tostring(k), ("%s"):format(v), next(t)) end
for line in io.lines "part.obj" do io.write(line:gsub("%d", "n")) end
print(io.open("part.obj"):read("l"), pcall(require, "none"), load("return 1")(), math.random(9))
coroutine.wrap(function() r.draw(r.node { r.plane(1, 2) }) coroutine.yield() end)()
