-- The world that a script lives in: what it may call, and what keeps one run from leaving anything for the next.
-- `host` holds the functions written in C++. This chunk alone sees Lua's own libraries.
local host, library = ...

local LONGEST_LOOP = 1e6 -- items that a function of Lua's library may visit, since nothing can stop it midway
local MOST_BYTES = 64 << 20
local LONGEST_MATCH = 1e8 -- steps that a string pattern may take at worst

local contents = {} -- of each read-only table
local sealed = false -- the file has run

--- Lua's own order of keys changes from one process to the next.
local function precedes(a, b) return type(a) == type(b) and a < b or type(a) < type(b) end

--- A field of the metatable.
local function event_of(value, name)
  local meta = type(value) == "table" and debug.getmetatable(value)
  return meta and rawget(meta, name)
end

local function copy_of(t)
  local copy = {}
  for key, value in next, contents[t] or t or {} do copy[key] = value end
  return copy
end

local function keys_of(t)
  local keys = {}
  for key in next, contents[t] or t do
    local kind = type(key)
    if kind ~= "string" and kind ~= "number" then error("only tables with names and numbers as keys can be walked") end
    keys[#keys + 1] = key
  end
  table.sort(keys, precedes)
  return keys
end

--- Reading a name that `t` lacks is an error with a suggestion.
local function strict(t, kind, advice)
  return setmetatable(t, {__metatable = false, __index = function(_, key)
    error(host.unknown(kind, tostring(key), keys_of(t), advice))
  end})
end

--- Makes `view` show `held`, and refuse to be written.
local function protect(view, held, refusal)
  local meta = copy_of(debug.getmetatable(view))
  meta.__index, meta.__metatable = held, false
  meta.__len = function() return #held end
  meta.__newindex = function(_, key) error(refusal(tostring(key))) end
  contents[view] = held
  return debug.setmetatable(view, meta)
end

local function carry_over(name)
  return ("%s would carry over to later frames and runs; make it a local inside the function, or list it in `memory` "
    .. "and keep it in `body`"):format(name)
end

local function view_of(held, name, kind, advice, view)
  return protect(view or {}, held, function(key)
    if rawget(held, key) == nil then return host.unknown(kind, key, keys_of(held), advice) end
    return ("%s.%s cannot be changed; copy it to a local, as in `local %s = %s.%s`"):format(name, key, key, name, key)
  end)
end

local function read_only(held, name, kind) return view_of(strict(held, kind), name, kind) end

--- The same, but quicker to read: where the script assigns none of its names, the table itself will do.
local function unwritten(held, name, kind, advice)
  strict(held, kind, advice)
  for key in next, held do
    if host.assigns(key) then return view_of(held, name, kind, advice) end
  end
  local meta = debug.getmetatable(held)
  meta.__newindex = meta.__index
  return held
end

--- An iterator remembers its place, so one that was made as the file ran must not go on in a frame.
local function for_now(iterator)
  if sealed then return iterator end
  return function()
    if sealed then error(carry_over("a loop begun outside any function")) end
    return iterator()
  end
end

local function pick(from, names, into)
  for name in names:gmatch("%S+") do into[name] = from[name] end
  return into
end

local function bounded_match(match)
  return function(text, pattern, ...)
    local length, source = #tostring(text), tostring(pattern)
    if #source > 1000 then error("this string pattern is too long") end
    local _, repeats = source:gsub("[*+%-]", "")
    local _, scans = source:gsub("%%[b%d]", "")
    local _, options = source:gsub("%?", "")
    local steps = #source * (1 << math.min(options, 40)) + 0.0
    for i = 1, repeats + scans + 1 do steps = steps * (length + i) / i end
    if steps > LONGEST_MATCH then error("this string pattern could take too long to end; use a simpler one") end
    return match(text, pattern, ...)
  end
end

local function require_short(count)
  if (tonumber(count) or 0) > LONGEST_LOOP then error("this would take too long or too much memory; use less") end
end

local function bounded_list(call)
  return function(list, ...)
    require_short(type(list) == "table" and #list)
    return call(list, ...)
  end
end

local function text_of(value)
  if event_of(value, "__tostring") then return tostring(value) end
  local kind = type(value)
  return (kind == "table" or kind == "function") and kind or tostring(value) -- an address would differ between runs
end

local strings = pick(string, "byte char len lower reverse sub upper", {})
for _, name in ipairs({"find", "gmatch", "gsub", "match"}) do strings[name] = bounded_match(string[name]) end
local gmatch = strings.gmatch
function strings.gmatch(...) return for_now(gmatch(...)) end
function strings.format(pattern, ...)
  local values = table.pack(...)
  if tostring(pattern):gsub("%%%%", ""):find("%%[-%d]*p") then error("%p is not available to a script") end
  for i = 1, values.n do
    if type(values[i]) == "table" or type(values[i]) == "function" then values[i] = text_of(values[i]) end
  end
  return string.format(pattern, table.unpack(values, 1, values.n))
end
function strings.rep(text, count, ...)
  if text == "" then require_short(count) end
  if #tostring(text) * (tonumber(count) or 0.0) > MOST_BYTES then
    error("this string would pass the limit of 64 MB of memory; keep it smaller")
  end
  return string.rep(text, count, ...)
end

local tables = pick(table, "pack unpack", {insert = bounded_list(table.insert), remove = bounded_list(table.remove)})
-- Ties keep their order. Lua's own sort leaves them to a pivot that it draws from the clock.
tables.sort = bounded_list(function(list, less)
  less = less or function(a, b) return a < b end
  local items, order = table.move(list, 1, #list, 1, {}), {}
  for i = 1, #list do order[i] = i end
  table.sort(order, function(i, j) return less(items[i], items[j]) or i < j and not less(items[j], items[i]) end)
  for place, i in ipairs(order) do list[place] = items[i] end
end)
function tables.concat(list, separator, first, last)
  require_short((last or #list) - (first or 1.0) + 0.0)
  return table.concat(list, separator, first, last)
end
function tables.move(list, first, last, ...)
  require_short(last + 0.0 - first)
  return table.move(list, first, last, ...)
end

pick(_G, "assert error ipairs select tonumber", library)
library.math = read_only(pick(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt "
  .. "tointeger type", library.math), "math", "function of math")
library.string = read_only(strings, "string", "function of string")
library.table = read_only(tables, "table", "function of table")

function library.type(value) return type(value) == "userdata" and "vec" or type(value) end

library.tostring = text_of

function library.print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = text_of(words[i]) end
  host.print(table.concat(words, "  "))
end

function library.pairs(t)
  if event_of(t, "__pairs") then return pairs(t) end
  local keys, i = keys_of(t), 0
  return for_now(function()
    repeat i = i + 1 until keys[i] == nil or rawget(contents[t] or t, keys[i]) ~= nil -- it may have been deleted
    if keys[i] ~= nil then return keys[i], t[keys[i]] end
  end)
end

function library.next(t, after)
  for _, key in ipairs(keys_of(t)) do
    if after == nil or precedes(after, key) then return key, t[key] end
  end
  return nil
end

function library.xpcall(call, handler, ...)
  local results = table.pack(library.pcall(call, ...))
  if results[1] then return table.unpack(results, 1, results.n) end
  return false, handler(results[2])
end

local function require_available(key)
  if key == "__gc" or key == "__mode" or key == "__len" or key == "__pow" then
    error(key .. " is not available to a script")
  end
end

-- Each table that serves as a metatable, with the one that the script gave it in turn, or false.
local guarded = setmetatable({}, {__mode = "k"})

--- Keeps what is not available from being added to `meta` later, by a copy of its own metatable that looks at each key.
local function guard(meta, its_own)
  local outer = copy_of(its_own)
  local write = outer.__newindex or rawset
  function outer.__newindex(t, key, value)
    require_available(key)
    if type(write) == "function" then write(t, key, value) else write[key] = value end
    for heir, base in next, guarded do
      if rawequal(base, t) then guard(heir, base) end
    end
  end
  guarded[debug.setmetatable(meta, outer)] = its_own or false
end

function library.setmetatable(t, meta)
  -- Lua would not find the fields of a read-only table, which never changes in any case.
  local is_read_only = type(meta) == "table" and event_of(meta, "__metatable") == false
  if is_read_only then meta = copy_of(meta) end
  for key in next, meta or {} do require_available(key) end
  setmetatable(t, meta)
  if guarded[t] ~= nil then guard(t, meta) end
  if meta and not is_read_only and guarded[meta] == nil then guard(meta, debug.getmetatable(meta)) end
  return t
end

setmetatable(library, {__index = function(_, key) error(host.unknown("global", tostring(key), keys_of(library))) end})
local globals = setmetatable(host.roomy, {__metatable = false, __index = library})
local world = {globals = globals, library = library, early_reads = {}} -- the line on which the file first reads each stat

--- While the file runs, `stats` holds only the defaults, so it notes which of them are read.
local function watch(stats)
  local held = copy_of(stats)
  for key in next, held do stats[key] = nil end
  contents[stats] = held
  setmetatable(stats, {__newindex = held, __index = function(_, key)
    if held[key] ~= nil then world.early_reads[key] = world.early_reads[key] or host.line() end
    return held[key]
  end})
  return function()
    contents[debug.setmetatable(stats, nil)] = nil
    for key, value in next, held do stats[key] = value end
  end
end

local unwatch
debug.getmetatable(globals).__newindex = function(_, key, value)
  local is_plain = type(value) == "table" and not debug.getmetatable(value)
  if key == "stats" and is_plain and not unwatch then unwatch = watch(value) end
  rawset(globals, key, value)
end

function world.stop_watching()
  if unwatch then unwatch() end
end

--- Makes every table that `value` leads to read-only, and lists each file-level local as a function and an index.
local function seal(value, name, locals, seen)
  if seen[value] or contents[value] or value ~= value or value == nil then return end
  if type(value) == "function" and debug.getinfo(value, "S").source == "=script" then
    seen[value] = true
    for index = 1, math.huge do
      local variable, held = debug.getupvalue(value, index)
      if not variable then break end
      if not seen[debug.upvalueid(value, index)] then
        seen[debug.upvalueid(value, index)] = true
        if held ~= held then error(('the file-level local "%s" is NaN; look for 0 / 0'):format(variable)) end
        locals[#locals + 1] = {value, index, carry_over("assigning the file-level local \"" .. variable .. '"')}
      end
      seal(held, variable, locals, seen)
    end
  elseif type(value) == "table" then
    seen[value] = true
    local meta = debug.getmetatable(value)
    local held = setmetatable({}, meta and copy_of(meta))
    for key, item in next, value do
      rawset(held, key, item)
      value[key] = nil
    end
    protect(value, held, function(key)
      if name == "memory" then return ("memory.%s is only its starting value; write body.%s"):format(key, key) end
      if value == globals then return carry_over('assigning the global "' .. key .. '"') end
      return carry_over("changing " .. name .. "." .. key)
    end)
    for key, item in next, held do
      seal(key, name, locals, seen)
      seal(item, value == globals and tostring(key) or name .. "." .. tostring(key), locals, seen)
    end
    if value ~= globals then seal(meta, name, locals, seen) end
  end
end

--- Called once the file has run.
function world.seal()
  local locals = {}
  seal(globals, "", locals, {[library] = true})
  sealed = true
  -- A global that nothing assigns may as well be found in one step.
  for _, source in ipairs({library, contents[globals]}) do
    for key, value in next, source do
      if type(key) == "string" and not host.assigns(key) then rawset(globals, key, value) end
    end
  end
  return locals
end

--- The tables that the host fills become the arguments of `start` and `step`. Returns `input` and `stats` as the script
--- sees them, those two functions, and one that unwraps a view.
function world.connect(body, fresh, values)
  local fields, known = keys_of(body), {}
  for _, name in ipairs(fields) do known[name] = true end
  local function require_known(_, key) -- one that is known had been set to nil
    if known[key] then return end
    error(host.unknown("field of body", tostring(key), fields, "to keep a value between frames, list it in `memory`"))
  end
  setmetatable(body, {__metatable = false, __index = require_known, __newindex = function(_, key, value)
    require_known(body, key)
    rawset(body, key, value)
  end})

  for _, name in ipairs({"held", "pressed", "released"}) do
    fresh[name] = unwritten(fresh[name], "input." .. name, "button")
  end
  fresh.surface = unwritten(fresh.surface, "input.surface", "multiplier")
  local input = unwritten(fresh, "input", "field of input")
  local advice = "list it in `stats` at the top of the script, which takes no `local`"
  local stats, declared = unwritten(values, "stats", "stat", advice), contents[globals]
  -- A function that is not handed `stats` finds the global, which must not go on showing the defaults.
  if rawget(declared, "stats") then view_of(values, "stats", "stat", advice, declared.stats) end

  return input, stats, rawget(declared, "start"), declared.step, function(t) return contents[t] or t end
end

-- Methods of strings must be bounded too, but this chunk needs the plain ones.
local plain_string = string
debug.setmetatable("", {__metatable = false, __pow = host.power, __index = function(_, key)
  return (debug.getinfo(2, "S").source == "=prelude" and plain_string or library.string)[key]
end})

return world
