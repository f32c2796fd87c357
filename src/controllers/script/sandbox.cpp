#include "controllers/script/sandbox.hpp"

#include <lualib.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/embedded.hpp"
#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::script {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostBytes = std::size_t{64} << 20U;
/// A call that grows by this much is probably running away.
constexpr std::size_t kSuspectGrowth = std::size_t{4} << 20U;
constexpr int kSuspectDepth = 10000;
constexpr auto kLongestCall = 1s;
/// Once one has overrun, so that a search through many such candidates still ends.
constexpr auto kLongestCallAfterOverrun = 20ms;
constexpr std::string_view kOverrun = "this does not end; look for a loop whose condition never turns false";

constexpr std::string_view kSwelling =
    "this does not end, and is on its way past the limit of 64 MB of memory; look for a table or a string that keeps "
    "growing";

constexpr std::string_view kTooDeep = "stack overflow";  // as Lua says it

bool isDeep(lua_State* lua) {
  lua_Debug where{};
  return lua_getstack(lua, kSuspectDepth, &where) != 0;
}

/// Of the innermost call that is the script's; 0 if there is none.
int lineInScript(lua_State* lua) {
  constexpr int kDeepestSearched = 100;
  lua_Debug where{};
  for (int level = 0; level < kDeepestSearched && lua_getstack(lua, level, &where) != 0; ++level) {
    lua_getinfo(lua, "Sl", &where);
    if (std::string_view(where.source) == "=script") return where.currentline;
  }
  return 0;
}

/// pcall, which lets a lack of memory through. An overrun needs no help, since it is raised again at each instruction.
int protectedCall(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
  if (status == LUA_ERRMEM) return lua_error(lua);
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

/// Of a kind of name, the name, a list of those that are known, and perhaps some advice.
int hostUnknown(lua_State* lua) {
  std::vector<std::string> words;
  for (int i = 1; lua_rawgeti(lua, 3, i) != LUA_TNIL; lua_pop(lua, 2), ++i)
    words.emplace_back(luaL_tolstring(lua, -1, nullptr));
  lua_pop(lua, 1);
  const std::vector<std::string_view> names(words.begin(), words.end());
  return pushText(lua, unknownField(lua_tostring(lua, 1), lua_tostring(lua, 2), names, luaL_optstring(lua, 4, "")));
}

int hostLine(lua_State* lua) {
  lua_pushinteger(lua, lineInScript(lua));
  return 1;
}

/// Splits "script:12: problem" into its line and its problem. The line of the prelude means nothing to a user.
std::string_view withoutPlace(std::string_view message, int& line) {
  for (const std::string_view chunk : {"script:", "prelude:", "host:"}) {
    const std::size_t end = message.find(": ");
    if (!message.starts_with(chunk) || end == kNotFound || end < chunk.size()) continue;
    const double number = parseNumber(message.substr(chunk.size(), end - chunk.size())).value_or(0);
    if (chunk == "script:" && number > 0 && number < kMaxMagnitude) line = static_cast<int>(number);
    return message.substr(end + 2);
  }
  return message;
}

}  // namespace

std::function<void(const std::string&)> printSink;

std::string kindAt(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? "nil"
         : isVec(lua, index)         ? "a vec"
                                     : "a " + std::string(luaL_typename(lua, index));
}

void raise(lua_State* lua, const std::string& message) {
  pushText(lua, message);
  lua_error(lua);
  std::abort();  // lua_error throws
}

Sandbox::Sandbox(std::string name, std::string_view source) : name_(std::move(name)), source_(source) {
  lua = lua_newstate(allocate, this);
  if (lua == nullptr) throw std::bad_alloc();
  *static_cast<void**>(lua_getextraspace(lua)) = nullptr;
}

Sandbox& Sandbox::open(std::string name, std::string_view source, lua_CFunction move, lua_CFunction super) {
  Sandbox& sandbox = *new Sandbox(std::move(name), source);
  watch(sandbox);
  lua_State* lua = sandbox.lua;
  for (const luaL_Reg& library : std::array<luaL_Reg, 5>{{{LUA_GNAME, luaopen_base},
                                                          {LUA_STRLIBNAME, luaopen_string},
                                                          {LUA_TABLIBNAME, luaopen_table},
                                                          {LUA_MATHLIBNAME, luaopen_math},
                                                          {LUA_DBLIBNAME, luaopen_debug}}}) {
    luaL_requiref(lua, library.name, library.func, 1);
  }
  lua_settop(lua, 0);
  lua_pushcfunction(lua, placeError);

  const std::string_view prelude = embeddedFile("src/controllers/script/prelude.lua");
  luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=prelude", "t");
  const std::array<luaL_Reg, 5> host{
      {{"unknown", hostUnknown}, {"line", hostLine}, {"print", print}, {"assigns", assigns}, {}}};
  lua_newtable(lua);
  luaL_setfuncs(lua, host.data(), 0);
  lua_createtable(lua, 0, kRoomyTable);
  lua_setfield(lua, -2, "roomy");
  pushPower(lua);
  lua_setfield(lua, -2, "power");
  pushLibrary(lua);
  const std::array<luaL_Reg, 4> more{{{"move", move}, {"pcall", protectedCall}, {"super", super}, {}}};
  luaL_setfuncs(lua, more.data(), 0);
  sandbox.call(2, 1);

  const std::string text = withHostsPower(source);
  if (const int status = luaL_loadbufferx(lua, text.data(), text.size(), "=script", "t"); status != LUA_OK)
    sandbox.refuseAfter(status);
  sandbox.usage = usageOf(lua);
  lua_getfield(lua, kWorld, "globals");
  lua_setupvalue(lua, -2, 1);
  sandbox.call(0, 0);
  lua_getfield(lua, kWorld, "stop_watching");
  sandbox.call(0, 0);
  return sandbox;
}

void Sandbox::call(int arguments, int results) {
  const std::uint64_t before = calls_.load(std::memory_order_relaxed);
  bytesBeforeCall_ = bytes_;
  calls_.store(before + 1, std::memory_order_relaxed);
  const int status = lua_pcall(lua, arguments, results, 1);
  calls_.store(before + 2, std::memory_order_relaxed);
  if (suspect_.load(std::memory_order_relaxed)) {
    const std::lock_guard lock(hooking_);
    lua_sethook(lua, nullptr, 0, 0);
    suspect_ = false;
  }
  if (status != LUA_OK) refuseAfter(status);
  errorLine_ = 0;
}

void Sandbox::refuseAfter(int status) {
  if (status == LUA_ERRMEM) lua_gc(lua, LUA_GCCOLLECT);  // first, since the process itself may be out of memory
  int line = std::exchange(errorLine_, 0);
  std::string problem = "it stopped with error(), and no words to say why";
  if (lua_type(lua, -1) == LUA_TSTRING)
    problem = withoutPlace(std::string_view(lua_tostring(lua, -1)).substr(0, 600), line);
  for (const std::string_view internal : {"light userdata", "userdata"}) {
    if (const std::size_t at = problem.find(internal); at != kNotFound) problem.replace(at, internal.size(), "vec");
  }
  if (status == LUA_ERRMEM)
    problem = "it takes more memory than the limit of 64 MB; look for a table or a string that keeps growing";
  if (status == LUA_ERRMEM && wasDeep_) problem = kTooDeep;
  lua_pop(lua, 1);
  refuse(problem, line);
}

void Sandbox::refuse(std::string_view problem, int line) const { throw StepFailure(placed(problem, line)); }

std::string Sandbox::placed(std::string_view problem, int line) const {
  const std::vector<std::string> lines = split(source_, '\n');
  const auto textOf = [&](int number) {
    return number > 0 && static_cast<std::size_t>(number) <= lines.size() ? lines[static_cast<std::size_t>(number) - 1]
                                                                          : "";
  };
  const std::string advice = adviceOn(problem, textOf(line), textOf(line - 1));
  return fmt::format("{}{}: {}{}{}", printable(name_), line > 0 ? fmt::format(":{}", line) : "", printable(problem),
                     advice.empty() ? "" : "; ", advice);
}

Sandbox& Sandbox::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

void* Sandbox::allocate(void* self, void* block, std::size_t before, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  if (block == nullptr) before = 0;
  // The watchdog walks the list of calls as it sets the hook, so none of that may be freed meanwhile.
  std::unique_lock lock(sandbox.hooking_, std::defer_lock);
  if (sandbox.suspect_.load(std::memory_order_relaxed)) lock.lock();
  const bool limited = sandbox.calls_.load(std::memory_order_relaxed) % 2 == 1;
  if (limited && size > before && size - before > kMostBytes - std::min(sandbox.bytes_, kMostBytes)) {
    sandbox.wasDeep_ = isDeep(sandbox.lua);
    return nullptr;
  }
  void* moved = nullptr;
  if (size == 0) {
    std::free(block);
  } else if ((moved = std::realloc(block, size)) == nullptr) {
    return nullptr;
  }
  sandbox.bytes_ += size - before;
  // Lua gives no line for a lack of memory, so note each from here on.
  if (limited && sandbox.hasSwollen()) {
    if (!lock) lock.lock();
    sandbox.suspect_ = true;
    const int mask = lua_gethookmask(sandbox.lua);
    if ((mask & LUA_MASKLINE) == 0) lua_sethook(sandbox.lua, onHook, mask | LUA_MASKLINE, 1);
  }
  return moved;
}

bool Sandbox::hasSwollen() const { return bytes_ > bytesBeforeCall_ + kSuspectGrowth; }

/// Notes the line while the stack is still there.
int Sandbox::placeError(lua_State* lua) {
  if (const int line = lineInScript(lua); line != 0) of(lua).errorLine_ = line;
  return 1;
}

void Sandbox::noteWildLerp(lua_State* lua, WildLerp lerp) {
  constexpr std::size_t kMostKept = 8;
  if (of(lua).wildLerps.size() == kMostKept) return;
  lerp.line = lineInScript(lua);
  of(lua).wildLerps.push_back(lerp);
}

int Sandbox::print(lua_State* lua) {
  constexpr std::size_t kLongestLine = 1000;
  if (printSink && !of(lua).onLine_)
    printSink(printable(std::string_view(lua_tostring(lua, 1)).substr(0, kLongestLine)));
  return 0;
}

int Sandbox::assigns(lua_State* lua) {
  lua_pushboolean(lua, of(lua).usage.assigns(lua_tostring(lua, 1)) ? 1 : 0);
  return 1;
}

void Sandbox::followLines(std::function<void(int)> onLine) {
  onLine_ = std::move(onLine);
  const std::lock_guard lock(hooking_);
  lua_sethook(lua, onHook, onLine_ ? LUA_MASKLINE : 0, 0);
}

void Sandbox::onHook(lua_State* lua, lua_Debug* where) {
  if (where->event == LUA_HOOKCOUNT) return of(lua).checkTime();
  lua_getinfo(lua, "S", where);
  if (std::string_view(where->source) != "=script") return;
  of(lua).errorLine_ = where->currentline;
  if (of(lua).onLine_) of(lua).onLine_(where->currentline);
}

void Sandbox::checkTime() {
  // A longer gap between instructions is the machine's doing, as when the process was suspended.
  constexpr Clock::duration kLongestGap = 100ms;
  const Clock::time_point now = Clock::now();
  const Clock::duration gap = now - std::exchange(lastCheck_, now);
  const bool sameCall = std::exchange(timedCall_, calls_.load()) == calls_;
  spent_ = sameCall ? spent_ + std::min(gap, hasOverrun_ ? kLongestGap / 50 : kLongestGap) : Clock::duration{};
  if (spent_ <= (hasOverrun_ ? kLongestCallAfterOverrun : kLongestCall)) return;
  hasOverrun_ = true;
  raise(lua, std::string(isDeep(lua) ? kTooDeep : hasSwollen() ? kSwelling : kOverrun));
}

/// A hook that counted instructions all the time would halve the speed of every script. So a thread looks in now and
/// then, and sets the hook only on a call that it finds running three times in a row.
void Sandbox::watch(Sandbox& sandbox) {
  struct Watched {
    std::mutex mutex;
    std::vector<Sandbox*> all;
  };
  static Watched& watched = *new Watched;
  const std::lock_guard lock(watched.mutex);
  if (watched.all.empty()) {
    std::thread([] {
      for (bool used = true;; std::this_thread::sleep_for(used ? 5ms : 100ms)) {
        const std::lock_guard looking(watched.mutex);
        used = false;
        for (Sandbox* one : watched.all) used = one->look() || used;
      }
    }).detach();
  }
  watched.all.push_back(&sandbox);
}

bool Sandbox::look() {
  const std::uint64_t calls = calls_.load(std::memory_order_relaxed);
  if (std::exchange(callsSeen_, calls) != calls) return true;
  if (calls % 2 == 0) return false;
  const std::lock_guard lock(hooking_);
  if (suspect_.exchange(true) && (lua_gethookmask(lua) & LUA_MASKCOUNT) == 0)
    lua_sethook(lua, onHook, lua_gethookmask(lua) | LUA_MASKCOUNT, 1);
  return true;
}

}  // namespace locosim::script
