#include "controllers/script/bytecode.hpp"

#include <lua.h>
#include <cstring>
#include <map>
#include <string_view>

namespace locosim::script {
namespace {

static_assert(LUA_VERSION_NUM == 504);

/// It reads only what Lua has just written, so it checks nothing.
class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_(dump) {
    constexpr std::size_t kHeaderSize = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
    bytes(kHeaderSize);
  }

  Prototype function() {
    Prototype made;
    text();  // its source
    const auto firstLine = static_cast<int>(size());
    size();  // its last
    made.parameters = plain<std::uint8_t>();
    bytes(1);  // whether it takes more
    made.registers = plain<std::uint8_t>();
    for (std::size_t left = size(); left > 0; --left) made.code.push_back(plain<Bytecode>());
    for (std::size_t left = size(); left > 0; --left) made.constants.push_back(constant());
    for (std::size_t left = size(); left > 0; --left) {
      const std::string_view capture = bytes(3);
      made.captures.push_back({capture[0] != 0, static_cast<unsigned char>(capture[1])});
    }
    for (std::size_t left = size(); left > 0; --left) made.inner.push_back(function());
    made.lines = lines(firstLine);
    for (std::size_t locals = size(); locals > 0; --locals) {
      text();
      size();
      size();
    }
    for (std::size_t upvalues = size(); upvalues > 0; --upvalues) text();
    return made;
  }

 private:
  std::string_view bytes(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_ = rest_.substr(count);
    return taken;
  }

  template <class Plain>
  Plain plain() {
    Plain value{};
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  /// Seven bits to a byte, and the last byte has its top bit set.
  std::size_t size() {
    for (std::size_t value = 0;;) {
      const auto byte = plain<std::uint8_t>();
      value = value << 7U | (byte & 0x7FU);
      if (byte >= 0x80) return value;
    }
  }

  std::string_view text() {
    const std::size_t count = size();
    return bytes(count == 0 ? 0 : count - 1);
  }

  Constant constant() {
    const auto tag = plain<std::uint8_t>();
    const bool isVariant = tag > 0x0F;  // true, or a float
    switch (tag & 0x0FU) {
      case LUA_TBOOLEAN: return isVariant;
      case LUA_TNUMBER: return isVariant ? Constant(plain<double>()) : Constant(plain<std::int64_t>());
      case LUA_TSTRING: return std::string(text());
      default: return {};
    }
  }

  /// Each is a step from the last, but for a few that are given whole.
  std::vector<int> lines(int line) {
    const std::string_view steps = bytes(size());
    std::map<std::size_t, int> whole;
    for (std::size_t left = size(); left > 0; --left) {
      const std::size_t at = size();
      whole[at] = static_cast<int>(size());
    }
    std::vector<int> all;
    for (const char step : steps) {
      line = whole.contains(all.size()) ? whole[all.size()] : line + static_cast<signed char>(step);
      all.push_back(line);
    }
    return all;
  }

  std::string_view rest_;
};

}  // namespace

Prototype prototypeOf(lua_State* lua) {
  std::string dump;
  const lua_Writer append = [](lua_State* /*lua*/, const void* bytes, std::size_t count, void* into) {
    if (count > 0) static_cast<std::string*>(into)->append(static_cast<const char*>(bytes), count);
    return 0;
  };
  lua_dump(lua, append, &dump, 0);
  return DumpReader(dump).function();
}

}  // namespace locosim::script
