#include "controllers/script/usage.hpp"

#include <span>

#include "controllers/script/bytecode.hpp"

namespace locosim::script {
namespace {

/// Whether the code calls what its first instruction fetched, with one local, and then returns.
bool isLastCall(std::span<const Bytecode> code) {
  return code.size() >= 4 && code[1].opcode() == Opcode::move && code[2].opcode() == Opcode::call &&
         code[2].a() == code[0].a() && code[3].opcode() == Opcode::return0;
}

void readFunction(const Prototype& function, bool isInner, Usage& found) {
  using enum Opcode;
  for (const Constant& constant : function.constants) {
    if (const auto* text = std::get_if<std::string>(&constant)) found.mentioned.insert(*text);
  }
  const auto nameAt = [&](std::size_t index) { return std::get<std::string>(function.constants[index]); };
  for (std::span<const Bytecode> code = function.code; !code.empty(); code = code.subspan(1)) {
    const Opcode opcode = code[0].opcode();
    if (opcode == getTable) found.readsAny = true;
    if ((opcode == getTabUp || opcode == getField) && nameAt(code[0].c()) == "move") {
      found.callsMove = found.callsMove || opcode == getTabUp;
      found.movesLast = found.movesLast && isLastCall(code);
    }
    if (!isInner) continue;
    if (opcode == setUpval) found.assignsOuterLocals = true;
    if (opcode == setTable) found.assignsAny = true;
    if (opcode == setTabUp || opcode == setField) found.assigned.insert(nameAt(code[0].b()));
  }
  for (const Prototype& inner : function.inner) readFunction(inner, true, found);
}

}  // namespace

Usage usageOf(lua_State* lua) {
  Usage found;
  readFunction(prototypeOf(lua), false, found);
  // These functions of the library look up names that the script need not spell out.
  for (const char* reader : {"pairs", "next", "gsub"}) found.readsAny = found.uses(reader);
  found.movesLast = found.movesLast && !found.readsAny;
  return found;
}

}  // namespace locosim::script
