// Lua 5.4's compiled functions, read back from what lua_dump writes. The layout is that of ldump.c and lopcodes.h.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

struct lua_State;

namespace locosim::script {

// clang-format off
/// As Lua names them, and in its order.
enum class Opcode : std::uint8_t {
  move, loadI, loadF, loadK, loadKx, loadFalse, lFalseSkip, loadTrue, loadNil, getUpval, setUpval,
  getTabUp, getTable, getI, getField, setTabUp, setTable, setI, setField, newTable, self,
  addI, addK, subK, mulK, modK, powK, divK, idivK, bandK, borK, bxorK, shrI, shlI,
  add, sub, mul, mod, pow, div, idiv, band, bor, bxor, shl, shr, mmBin, mmBinI, mmBinK,
  unm, bnot, logicalNot, len, concat, close, tbc, jmp,
  eq, lt, le, eqK, eqI, ltI, leI, gtI, geI, test, testSet,
  call, tailCall, returnMany, return0, return1, forLoop, forPrep, tforPrep, tforCall, tforLoop,
  setList, closure, vararg, varargPrep, extraArg,
};
// clang-format on

/// One instruction, with its operands as Lua names them.
struct Bytecode {
  std::uint32_t bits;

  [[nodiscard]] Opcode opcode() const { return static_cast<Opcode>(bits & 0x7FU); }
  [[nodiscard]] std::size_t a() const { return (bits >> 7U) & 0xFFU; }
  [[nodiscard]] bool k() const { return ((bits >> 15U) & 1U) != 0; }
  [[nodiscard]] std::size_t b() const { return (bits >> 16U) & 0xFFU; }
  [[nodiscard]] std::size_t c() const { return bits >> 24U; }
  [[nodiscard]] std::size_t bx() const { return bits >> 15U; }
  [[nodiscard]] int sb() const { return static_cast<int>(b()) - 0x7F; }
  [[nodiscard]] int sc() const { return static_cast<int>(c()) - 0x7F; }
  [[nodiscard]] int sbx() const { return static_cast<int>(bx()) - 0xFFFF; }
  [[nodiscard]] int sj() const { return static_cast<int>(bits >> 7U) - 0xFFFFFF; }
};

using Constant = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// The code of a function, which its closures share.
struct Prototype {
  /// Where a closure finds an upvalue as it is made: in the registers of the function that makes it, or in its
  /// upvalues.
  struct Capture {
    bool isRegister;
    std::size_t index;
  };

  std::size_t parameters = 0;
  std::size_t registers = 0;
  std::vector<Bytecode> code;
  std::vector<int> lines;  ///< Of each instruction.
  std::vector<Constant> constants;
  std::vector<Capture> captures;
  std::vector<Prototype> inner;
};

/// Of the Lua function on top of the stack.
Prototype prototypeOf(lua_State* lua);

}  // namespace locosim::script
