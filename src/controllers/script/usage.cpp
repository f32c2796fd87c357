#include "controllers/script/usage.hpp"

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace locosim::script {
namespace {

static_assert(LUA_VERSION_NUM == 504, "the layout below is that of Lua 5.4's ldump.c and lopcodes.h");

enum Opcode : std::uint32_t {
  kCopy = 0,
  kSetUpvalue = 10,
  kGetUpvalueField = 11,
  kGetTable = 12,
  kGetField = 14,
  kSetUpvalueField = 15,
  kSetTable = 16,
  kSetField = 18,
  kCall = 68,
  kReturnNothing = 71,
};

struct Instruction {
  std::uint32_t bits;

  [[nodiscard]] std::uint32_t opcode() const { return bits & 0x7FU; }
  [[nodiscard]] std::uint32_t a() const { return (bits >> 7U) & 0xFFU; }
  [[nodiscard]] std::uint32_t b() const { return (bits >> 16U) & 0xFFU; }
  [[nodiscard]] std::uint32_t c() const { return bits >> 24U; }
};

/// Whether the code calls what its first instruction fetched, with one local, and then returns.
bool isLastCall(std::span<const Instruction> code) {
  return code.size() >= 4 && code[1].opcode() == kCopy && code[2].opcode() == kCall && code[2].a() == code[0].a() &&
         code[3].opcode() == kReturnNothing;
}

void readCode(std::span<const Instruction> code, std::span<const std::string_view> constants, bool isInner,
              Usage& found) {
  for (; !code.empty(); code = code.subspan(1)) {
    const std::uint32_t opcode = code[0].opcode();
    if (opcode == kGetTable) found.readsAny = true;
    if ((opcode == kGetUpvalueField || opcode == kGetField) && constants[code[0].c()] == "move" && !isLastCall(code))
      found.movesLast = false;
    if (opcode == kGetUpvalueField && constants[code[0].c()] == "move") found.callsMove = true;
    if (!isInner) continue;
    if (opcode == kSetUpvalue) found.assignsOuterLocals = true;
    if (opcode == kSetTable) found.assignsAny = true;
    if (opcode == kSetUpvalueField || opcode == kSetField) found.assigned.emplace(constants[code[0].b()]);
  }
}

/// Reads what lua_dump has just written, without its debug information.
class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_(dump) {
    constexpr std::size_t kHeaderSize = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
    bytes(kHeaderSize);
  }

  void readFunction(Usage& found, bool isInner) {  // NOLINT(misc-no-recursion): Lua nests at most 200 deep
    text();                                        // its source
    size();                                        // its first line
    size();                                        // its last
    bytes(3);                                      // its parameters and registers
    std::vector<Instruction> code(size());
    std::memcpy(code.data(), bytes(code.size() * sizeof(Instruction)).data(), code.size() * sizeof(Instruction));
    std::vector<std::string_view> constants(size());
    for (std::string_view& constant : constants) {
      const int type = bytes(1).at(0) & 0x0F;
      if (type == LUA_TSTRING) found.mentioned.emplace(constant = text());
      if (type == LUA_TNUMBER) bytes(sizeof(lua_Number));
    }
    bytes(size() * 3);  // its upvalues
    readCode(code, constants, isInner, found);
    for (std::size_t inner = size(); inner > 0; --inner) readFunction(found, true);
    bytes(4);  // four empty lists of debug information
  }

 private:
  std::string_view bytes(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_ = rest_.substr(count);
    return taken;
  }

  /// Seven bits to a byte, and the last byte has its top bit set.
  std::size_t size() {
    for (std::size_t value = 0;;) {
      const auto byte = static_cast<unsigned char>(bytes(1).at(0));
      value = value << 7U | (byte & 0x7FU);
      if (byte >= 0x80) return value;
    }
  }

  std::string_view text() {
    const std::size_t count = size();
    return bytes(count == 0 ? 0 : count - 1);
  }

  std::string_view rest_;
};

}  // namespace

Usage usageOf(lua_State* lua) {
  std::string dump;
  const lua_Writer append = [](lua_State* /*lua*/, const void* bytes, std::size_t count, void* into) {
    if (count > 0) static_cast<std::string*>(into)->append(static_cast<const char*>(bytes), count);
    return 0;
  };
  lua_dump(lua, append, &dump, 1);
  Usage found;
  DumpReader(dump).readFunction(found, false);
  // These functions of the library look up names that the script need not spell out.
  for (const char* reader : {"pairs", "next", "gsub"}) found.readsAny = found.uses(reader);
  found.movesLast = found.movesLast && !found.readsAny;
  return found;
}

}  // namespace locosim::script
