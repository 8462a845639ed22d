-- Runs before every scene file. It replaces the parts of Lua's library that reach outside the
-- script, or that differ from run to run.

local host = _host
_host = nil

local error, rawget, select, type = error, rawget, select, type
local concat, pack, unpack = table.concat, table.pack, table.unpack
local find, format, gmatch, gsub, sub = string.find, string.format, string.gmatch, string.gsub, string.sub
local raw_load, raw_next, raw_setmetatable, raw_tostring = load, next, setmetatable, tostring

-- Scenes from the days of Lua 5.1 use these names.
_G.unpack, string.gfind = unpack, gmatch

-- Code is loaded only as text.

string.dump = nil

function load(source, _, _, ...) return raw_load(source, "=(load)", "t", ...) end

function loadfile(name)
  local ok, result = pcall(host.compile, name)
  if ok then return result end
  return nil, result
end

function dofile(name) return host.compile(name)() end

package = { path = "?.lua;?/init.lua", loaded = { math = math, string = string, table = table } }
local loaded, loading = package.loaded, {}

function require(name)
  if type(name) ~= "string" then error("require needs the name of a module") end
  if loaded[name] then return loaded[name] end
  if loading[name] then error(format("module '%s' requires itself", name)) end
  local stem = gsub(name, "%.", "/")
  for template in gmatch(package.path, "[^;]+") do
    local file = gsub(template, "%?", function() return stem end)
    if host.exists(file) then
      loading[name] = true
      local _ <close> = raw_setmetatable({}, { __close = function() loading[name] = nil end })
      loaded[name] = host.compile(file)(name) or loaded[name] or true
      return loaded[name]
    end
  end
  error(format("module '%s' was not found in the folders that may be read", name))
end

-- A finalizer would run where no limit applies.
function setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("a scene file cannot use __gc")
  end
  return raw_setmetatable(object, metatable)
end

-- Files can only be read.

local File = {}
File.__index = File

local function read_one(file, what)
  local text, from = file.text, file.position
  if type(what) == "number" then
    if from > #text then return nil end
    file.position = from + what
    return sub(text, from, from + what - 1)
  end
  local kind = sub(gsub(what, "^%*", ""), 1, 1)
  if kind == "a" then
    file.position = #text + 1
    return sub(text, from)
  elseif kind == "n" then
    local _, last, digits = find(text, "^%s*([-+.%xXxPp]*)", from)
    file.position = (last or #text) + 1
    return tonumber(digits or "")
  elseif kind ~= "l" and kind ~= "L" then
    error(format("'%s' is not a format to read", what))
  elseif from <= #text then
    local newline = find(text, "\n", from, true) or #text + 1
    file.position = newline + 1
    return sub(text, from, kind == "L" and newline or newline - 1)
  end
  return nil
end

function File:read(what, ...)
  if not self.text then error("attempt to use a closed file") end
  local value = read_one(self, what or "l")
  if value == nil or select("#", ...) == 0 then return value end
  return value, self:read(...)
end

function File:lines(...)
  local formats = pack(...)
  return function() return self:read(unpack(formats, 1, formats.n)) end
end

function File:close()
  self.text = nil
  return true
end
File.__close = File.close

io = {}

function io.open(name, mode)
  if mode and mode ~= "r" and mode ~= "rb" then error("a scene file cannot write files") end
  local text, cause = host.read(name, mode or "r")
  if not text then return nil, cause end
  return raw_setmetatable({ text = text, position = 1 }, File)
end

function io.lines(name, ...)
  local file, cause = io.open(name)
  if not file then error(cause) end
  return file:lines(...)
end

function io.close(file) return file:close() end
function io.write(...) host.print(concat({ ... })) end

function print(...)
  local words = pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  host.print(concat(words, "\t") .. "\n")
end

-- Every run is the same: the clock stands still, and nothing shows an address.

os = { time = function() return 0 end, clock = function() return 0 end }

local raw_randomseed = math.randomseed
function math.randomseed(seed, more) return raw_randomseed(seed or 0, more or 0) end
raw_randomseed(0)

local has_address = { table = true, ["function"] = true, thread = true, userdata = true }

function tostring(value)
  local text = raw_tostring(value)
  if not has_address[type(value)] then return text end
  return (gsub(text, format("%p", value), format("#%d", host.serial(value))))
end

function string.format(template, ...)
  if find(gsub(template, "%%%%", ""), "%%[-%d]*p") then error("a scene file cannot use %p") end
  local values = pack(...)
  for i = 1, values.n do
    if has_address[type(values[i])] then values[i] = tostring(values[i]) end
  end
  return format(template, unpack(values, 1, values.n))
end

local function first_present(object, keys, position)
  for i = position, #keys do
    local value = rawget(object, keys[i])
    if value ~= nil then return keys[i], value, i end
  end
  return nil
end

local raw_pairs = pairs

function pairs(object)
  if type(object) ~= "table" then error(format("pairs needs a table, not a %s value", type(object))) end
  local step, state, start = raw_pairs(object)
  if step ~= raw_next then return step, state, start end
  local keys, position = host.sorted_keys(object), 0
  return function()
    local key, value, found = first_present(object, keys, position + 1)
    position = found or #keys
    return key, value
  end, object, nil
end

-- For each table that `next` is walking, its keys and the position of each.
local walks = raw_setmetatable({}, { __mode = "k" })

function next(object, key)
  if type(object) ~= "table" then error(format("next needs a table, not a %s value", type(object))) end
  if key == nil then
    walks[object] = nil
    key = host.first_key(object)
    if key == nil then return nil end
    return key, rawget(object, key)
  end
  local walk = walks[object]
  if not (walk and walk.positions[key]) then
    local present = {}
    for other in raw_next, object do present[other] = true end
    -- A key may be cleared during a walk, and must keep its place.
    present[key] = true
    walk = { keys = host.sorted_keys(present), positions = present }
    for i = 1, #walk.keys do present[walk.keys[i]] = i end
    walks[object] = walk
  end
  local found, value = first_present(object, walk.keys, walk.positions[key] + 1)
  return found, value
end

-- Lua's own sort takes its pivots from the clock, which reorders equal items. This one is stable.
function table.sort(list, before)
  before = before or function(a, b) return a < b end
  local count, from, to, width = #list, table.move(list, 1, #list, 1, {}), {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      local left_end, right_end = right, math.min(right + width, count + 1)
      for i = first, right_end - 1 do
        if right < right_end and (left >= left_end or before(from[right], from[left])) then
          to[i], right = from[right], right + 1
        else
          to[i], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  table.move(from, 1, count, 1, list)
end

-- A frame's random numbers must not depend on the frames before it.
local animate = rastrum.animate
function rastrum.animate(pose, duration)
  animate(type(pose) == "function" and function(seconds)
    raw_randomseed(0)
    pose(seconds)
  end or pose, duration)
end
