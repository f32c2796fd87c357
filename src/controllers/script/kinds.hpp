// What kinds of value the parts of a script can have, and the slips that Lua lets pass for want of knowing them.
#pragma once

#include "controllers/script/declarations.hpp"

namespace locosim::script {

/// A set of the bits in `kind`.
using Kinds = unsigned;

namespace kind {
inline constexpr Kinds nil = 1U << 0U;
inline constexpr Kinds flag = 1U << 1U;
inline constexpr Kinds number = 1U << 2U;
inline constexpr Kinds reading = 1U << 3U;  ///< A number straight from `input`, `body` or a vec.
inline constexpr Kinds vec = 1U << 4U;
inline constexpr Kinds text = 1U << 5U;
inline constexpr Kinds state = 1U << 6U;  ///< One of the script's states.
inline constexpr Kinds function = 1U << 7U;
inline constexpr Kinds table = 1U << 8U;  ///< Of the script's own. Those that follow are the host's.
inline constexpr Kinds body = 1U << 9U;
inline constexpr Kinds input = 1U << 10U;
inline constexpr Kinds stats = 1U << 11U;
inline constexpr Kinds buttons = 1U << 12U;
inline constexpr Kinds surface = 1U << 13U;
inline constexpr Kinds numeric = number | reading;
inline constexpr Kinds any = (1U << 14U) - 1;
}  // namespace kind

/// Whether there are some, and no others.
inline bool areAll(Kinds kinds, Kinds allowed) { return kinds != 0 && (kinds & ~allowed) == 0; }

/// What is known of an expression.
struct Expression {
  Kinds kinds = kind::any;
  std::string_view spelling = {};
  bool isLiteral = false;
  std::optional<StatId> stat = {};  ///< The one that it is.
};

/// A function of the library that a script has not replaced.
struct Signature {
  std::string_view name;
  std::string_view parameters;  ///< All that it reads, between commas; or empty, if it takes any number.
  Kinds result;                 ///< kind::nil for one that is called for what it does.
};

/// Null if nothing is known of it.
const Signature* signatureOf(std::string_view name);
Expression fieldOf(Kinds owner, std::string_view name, const Declarations& script);

// Each of these gives a slip with its fix, or nothing.

/// As a test, it is always true.
std::string slipInTest(const Expression& tested);
/// The two can never be equal.
std::string slipInComparison(const Expression& one, const Expression& other, const Description& description);
/// `isUsed` is false if the result is thrown away.
std::string slipInCall(const Signature& called, std::size_t arguments, bool isUsed);

}  // namespace locosim::script
